//! What the client can do, and what we tell it that we can.

use amdhsa_analysis::features;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{ClientCapabilities, ServerCapabilities};

use super::positions::Encoding;
use super::{actions, commands};

#[derive(Clone, Copy, Default)]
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
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Abilities {
        let capabilities = json!(capabilities);
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let lists =
            |path, item| capabilities.pointer(path).and_then(Value::as_array).is_some_and(|it| it.contains(&item));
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
        }
    }
}

pub fn offered(abilities: &Abilities) -> serde_json::Result<ServerCapabilities> {
    const INCREMENTAL: u8 = 2;
    serde_json::from_value(json!({
        "positionEncoding": if abilities.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
        "completionProvider": { "triggerCharacters": features::TRIGGER_CHARACTERS },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "inlayHintProvider": true,
        "codeLensProvider": {},
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor.rewrite", actions::FIX_ALL] },
        "executeCommandProvider": { "commands": commands::ALL },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    }))
}
