//! What the client can do, and what we tell it that we can.

use amdhsa_analysis::features;
use serde::Serialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::ServerCapabilities;

use super::positions::Encoding;
use super::{actions, colours, commands};

#[derive(Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub configuration: bool,
    pub watchers: bool,
    pub relative_patterns: bool,
    pub snippets: bool,
    pub inserts_as_is: bool,
    /// It has VS Code's command that opens the list of completions.
    pub trigger_suggest: bool,
    pub nested_symbols: bool,
    pub most_folds: Option<usize>,
    pub versioned_edits: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
    pub colour_refresh: bool,
    pub applies_edits: bool,
    pub creates_files: bool,
    /// It takes a code action with its edit, and not only a command.
    pub action_literals: bool,
    pub preferred_actions: bool,
    pub prepares_rename: bool,
    pub related_places: bool,
    pub markdown_hover: bool,
    pub markdown_completion: bool,
    pub markdown_signature: bool,
    pub parameter_offsets: bool,
    pub outline_kinds: Kinds,
    pub workspace_symbol_kinds: Kinds,
    pub completion_kinds: Kinds,
}

/// The kinds of symbol or of completion that a client lists.
#[derive(Default)]
pub struct Kinds(Vec<Value>);

impl Kinds {
    pub fn listed_or<Kind: Serialize>(&self, kind: Kind, fallback: Kind) -> Kind {
        if self.0.contains(&json!(kind)) { kind } else { fallback }
    }
}

impl Abilities {
    pub fn of(capabilities: &Value) -> Abilities {
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let lists =
            |path, item| capabilities.pointer(path).and_then(Value::as_array).is_some_and(|it| it.contains(&item));
        let kinds = |path| Kinds(capabilities.pointer(path).and_then(Value::as_array).cloned().unwrap_or_default());
        let takes_utf8 = lists("/general/positionEncodings", json!("utf-8"));
        Abilities {
            encoding: if takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            configuration: has("/workspace/configuration"),
            watchers: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            relative_patterns: has("/workspace/didChangeWatchedFiles/relativePatternSupport"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            inserts_as_is: lists("/textDocument/completion/completionItem/insertTextModeSupport/valueSet", json!(1)),
            // VS Code's many builds go by many names, but all have this Markdown parser.
            trigger_suggest: capabilities.pointer("/general/markdown/parser").is_some_and(|parser| parser == "marked"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            most_folds: capabilities
                .pointer("/textDocument/foldingRange/rangeLimit")
                .and_then(|it| it.as_u64()?.try_into().ok()),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            lens_refresh: has("/workspace/codeLens/refreshSupport"),
            hint_refresh: has("/workspace/inlayHint/refreshSupport"),
            creates_files: lists("/workspace/workspaceEdit/resourceOperations", json!("create")),
            colour_refresh: has("/workspace/semanticTokens/refreshSupport"),
            applies_edits: has("/workspace/applyEdit"),
            action_literals: capabilities
                .pointer("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some_and(Value::is_object),
            preferred_actions: has("/textDocument/codeAction/isPreferredSupport"),
            prepares_rename: has("/textDocument/rename/prepareSupport"),
            related_places: has("/textDocument/publishDiagnostics/relatedInformation"),
            markdown_hover: lists("/textDocument/hover/contentFormat", json!("markdown")),
            markdown_completion: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                json!("markdown"),
            ),
            markdown_signature: lists(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
                json!("markdown"),
            ),
            parameter_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            outline_kinds: kinds("/textDocument/documentSymbol/symbolKind/valueSet"),
            workspace_symbol_kinds: kinds("/workspace/symbol/symbolKind/valueSet"),
            completion_kinds: kinds("/textDocument/completion/completionItemKind/valueSet"),
        }
    }
}

pub fn offered(abilities: &Abilities) -> serde_json::Result<ServerCapabilities> {
    const INCREMENTAL: u8 = 2;
    // A client that lacks the ability may be told only that there is a provider.
    let options_if = |is_able: bool, options: Value| if is_able { options } else { json!(true) };
    let action_kinds = json!({ "codeActionKinds": ["quickfix", "refactor.rewrite", actions::FIX_ALL] });
    serde_json::from_value(json!({
        "positionEncoding": if abilities.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
        "completionProvider": { "triggerCharacters": features::TRIGGER_CHARACTERS },
        "signatureHelpProvider": { "triggerCharacters": features::SIGNATURE_TRIGGERS },
        "semanticTokensProvider": colours::capability(),
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": options_if(abilities.prepares_rename, json!({ "prepareProvider": true })),
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "inlayHintProvider": true,
        "codeLensProvider": {},
        "codeActionProvider": options_if(abilities.action_literals, action_kinds),
        "executeCommandProvider": { "commands": commands::ALL },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    }))
}
