//! Routes each message of the protocol to the code that deals with it.

use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::{self, Abilities};
use super::server::Server;
use super::{publish, settings, watch};

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params.capabilities);
        let folders = params.workspace_folders.map(|folders| folders.into_iter().map(|folder| folder.uri).collect());
        let folders: Vec<Url> = folders.unwrap_or_else(|| params.root_uri.into_iter().collect());
        self.update(|workspace| {
            workspace.abilities = abilities;
            workspace.settings.change_folders(folders.into_iter(), &[]);
            workspace.settings.receive(&params.initialization_options.unwrap_or_default());
        });
        tokio::spawn(publish::publish_forever(self.clone()));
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
        self.update(|workspace| workspace.documents.clear());
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.update(|workspace| workspace.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.update(|workspace| workspace.change(params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.update(|workspace| workspace.saved(&params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(|workspace| workspace.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.update(|workspace| workspace.changed_on_disk(params.changes.into_iter().map(|change| change.uri)));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.workspace().settings.receive(&params.settings);
        settings::refresh(self);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        let removed: Vec<Url> = removed.into_iter().map(|folder| folder.uri).collect();
        self.workspace().settings.change_folders(added.into_iter().map(|folder| folder.uri), &removed);
        settings::refresh(self);
    }
}
