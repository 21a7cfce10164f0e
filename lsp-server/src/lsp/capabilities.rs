//! What the client can do, and what we tell it that we can.

use serde_json::{Value, json};
use tower_lsp::lsp_types::{ClientCapabilities, ServerCapabilities};

use super::positions::Encoding;

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub configuration: bool,
    pub watchers: bool,
    pub relative_patterns: bool,
    pub snippets: bool,
    pub nested_symbols: bool,
    pub versioned_edits: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Abilities {
        let capabilities = json!(capabilities);
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let encodings = capabilities.pointer("/general/positionEncodings").and_then(Value::as_array);
        let takes_utf8 = encodings.is_some_and(|encodings| encodings.iter().any(|encoding| encoding == "utf-8"));
        Abilities {
            encoding: if takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            configuration: has("/workspace/configuration"),
            watchers: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            relative_patterns: has("/workspace/didChangeWatchedFiles/relativePatternSupport"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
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
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    }))
}
