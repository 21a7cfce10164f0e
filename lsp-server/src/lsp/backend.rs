//! The notifications, and the requests that are about no one document. `routes` has the others.

use std::sync::Arc;

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::{self, Abilities};
use super::server::{Server, on_worker};
use super::snapshot::Snapshot;
use super::unit::Unit;
use super::{commands, publish, settings, users, watch};

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        // `session` has put the client's own parameters here.
        let params = params.initialization_options.unwrap_or_default();
        let abilities = Arc::new(Abilities::of(&params["capabilities"]));
        self.update(|workspace| {
            (workspace.is_running, workspace.abilities) = (true, abilities.clone());
            workspace.settings.change_folders(root_folders(&params).into_iter(), &[]);
            workspace.settings.receive(&params["initializationOptions"]);
        });
        tokio::spawn(publish::publish_forever(self.clone()));
        tokio::spawn(publish::refresh_forever(self.clone()));
        tokio::spawn(users::seek_forever(self.clone()));
        tokio::spawn(watch::poll_forever(self.clone()));
        Ok(InitializeResult {
            capabilities: capabilities::offered(&abilities).map_err(|_| Error::internal_error())?,
            server_info: Some(ServerInfo {
                name: "amdhsa-lsp".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        settings::refresh(self);
        if self.workspace().abilities.watchers {
            tokio::spawn(watch::register_forever(self.clone()));
        }
    }

    async fn shutdown(&self) -> Result<()> {
        // Cancels the analyses, and answers the requests that wait for them.
        self.update(|workspace| {
            workspace.is_running = false;
            workspace.units.clear();
            workspace.outbox = Default::default();
        });
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.update(|workspace| workspace.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.update(|workspace| workspace.change(params));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.update(|workspace| workspace.look_at_disk(std::iter::empty()));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(|workspace| workspace.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.update(|workspace| workspace.look_at_disk(params.changes.into_iter().map(|change| change.uri)));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.workspace().settings.receive(&params.settings);
        settings::refresh(self);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        let removed: Vec<Url> = removed.into_iter().map(|folder| folder.uri).collect();
        self.update(|workspace| {
            workspace.settings.change_folders(added.into_iter().map(|folder| folder.uri), &removed);
            workspace.users_may_differ = true;
        });
        settings::refresh(self);
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        let settled =
            self.when(|workspace| workspace.units.values().all(Unit::is_settled).then(|| Snapshot::of(workspace)));
        let index = self.symbols.clone();
        on_worker(settled.await, move |snapshot| Some(index.search(snapshot, &params.query))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let outcome = tokio::spawn(commands::execute(self.clone(), params)).await;
        outcome.map_err(|_| Error::internal_error())?.map(|()| None)
    }
}

/// From the newest of the three ways to name them that gives any.
fn root_folders(params: &Value) -> Vec<Url> {
    let uri = |value: &Value| Url::parse(value.as_str()?).ok();
    let listed = params["workspaceFolders"].as_array().into_iter().flatten();
    let listed: Vec<Url> = listed.filter_map(|folder| uri(&folder["uri"])).collect();
    let root = || uri(&params["rootUri"]).or_else(|| Url::from_file_path(params["rootPath"].as_str()?).ok());
    if listed.is_empty() { root().into_iter().collect() } else { listed }
}
