//! Routes each message of the protocol to the code that deals with it.

use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::{self, Abilities};
use super::completion::completions;
use super::server::{Need, Server};
use super::{actions, commands, publish, requests, settings, symbols, watch};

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
        tokio::spawn(publish::refresh_forever(self.clone()));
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

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        self.answer(&text_document.uri, Need::Prompt, |view| Some(completions(view, position).into())).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.answer(&text_document.uri, Need::Prompt, |view| requests::hover(view, position)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.answer(&text_document.uri, Need::Prompt, |view| requests::definition(view, position)).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.answer(&text_document.uri, Need::Prompt, |view| Some(requests::highlights(view, position))).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        self.answer(&text_document.uri, Need::Exact, |view| {
            Some(requests::references(view, position, params.context.include_declaration))
        })
        .await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let TextDocumentPositionParams { text_document, position } = params;
        self.answer(&text_document.uri, Need::Exact, |view| Some(requests::prepare_rename(view, position)))
            .await?
            .transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        self.answer(&text_document.uri, Need::Exact, |view| Some(requests::rename(view, position, &params.new_name)))
            .await?
            .transpose()
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(&params.text_document.uri, Need::Exact, |view| Some(requests::inlay_hints(view, params.range)))
            .await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, Need::Latest, |view| Some(symbols::outline(view))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(&params.text_document.uri, Need::Latest, |view| Some(requests::folds(view))).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(&params.text_document.uri, Need::Latest, |view| Some(requests::lenses(view))).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        Ok(Some(symbols::in_workspace(self, params.query).await))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        actions::code_actions(self, params).await.map(Some)
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let outcome = tokio::spawn(commands::execute(self.clone(), params)).await;
        outcome.map_err(|_| Error::internal_error())?.map(|()| None)
    }
}
