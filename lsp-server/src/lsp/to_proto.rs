//! Turns what the analysis says into the protocol's types.

use std::collections::BTreeMap;
use std::ops::Range;

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Location, Position, Severity, TextEdit};
use ropey::Rope;
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::document::{Analysed, Document, Include};
use super::positions::{Encoding, narrow};
use super::workspace::Workspace;
use crate::config::Mistake;

/// A document with its analysis: all that it takes to answer a request.
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub analysis: &'a Analysis,
    analysed: &'a Analysed,
}

impl<'a> View<'a> {
    pub fn new(workspace: &'a Workspace, document: &'a Document) -> Option<View<'a>> {
        let analysed = document.analysed.as_ref()?;
        Some(View { workspace, document, analysis: &analysed.analysis, analysed })
    }

    pub fn offset(&self, position: lsp::Position) -> usize {
        self.workspace.abilities.encoding.offset(&self.document.text, position)
    }

    pub fn cursor(&self, position: lsp::Position) -> Position {
        Position::in_main(self.offset(position))
    }

    pub fn selection(&self, range: lsp::Range) -> Location {
        let Range { start, end } = self.offsets(range);
        Location { file: FileId::MAIN, start, end }
    }

    pub fn offsets(&self, range: lsp::Range) -> Range<usize> {
        self.workspace.abilities.encoding.offsets(&self.document.text, range)
    }

    pub fn position(&self, offset: usize) -> lsp::Position {
        self.workspace.abilities.encoding.position(&self.document.text, offset)
    }

    pub fn require_source(&self) -> Result<(), Error> {
        match self.document.is_code_object() {
            true => Err(refusal("a code object's metadata cannot be edited".to_owned())),
            false => Ok(()),
        }
    }

    /// `None` for the document itself.
    pub fn include(&self, file: FileId) -> Option<&'a Include> {
        self.analysed.includes.get(&file)
    }

    pub fn range(&self, at: Location) -> lsp::Range {
        let whole = |file| Location { file, start: 0, end: self.analysis.sources().len(file) };
        let text = self.include(at.file).map_or(&self.document.text, |include| {
            include.text.get_or_init(|| Rope::from_str(&self.analysis.sources().slice(whole(at.file))))
        });
        self.workspace.abilities.encoding.range(text, at.range())
    }

    /// An include that is open goes by the URI that it was opened under.
    pub fn uri(&self, file: FileId) -> &'a Url {
        let Some(include) = self.include(file) else { return &self.document.uri };
        let open = self.workspace.documents.values().find(|document| document.identity == include.identity);
        open.map_or(&include.uri, |document| &document.uri)
    }

    pub fn location(&self, at: Location) -> lsp::Location {
        lsp::Location::new(self.uri(at.file).clone(), self.range(at))
    }

    /// With the versions, where the client takes them, so that it refuses an edit for a text that has moved on.
    pub fn edit(&self, edits: &[TextEdit]) -> lsp::WorkspaceEdit {
        let mut by_uri = BTreeMap::<&Url, Vec<_>>::new();
        for edit in edits {
            let converted = lsp::TextEdit::new(self.range(edit.at), edit.text.clone());
            by_uri.entry(self.uri(edit.at.file)).or_default().push(converted);
        }
        if !self.workspace.abilities.versioned_edits {
            return lsp::WorkspaceEdit::new(by_uri.into_iter().map(|(uri, edits)| (uri.clone(), edits)).collect());
        }
        let changes = by_uri.into_iter().map(|(uri, edits)| {
            let version = self.workspace.documents.get(uri).map(|document| document.version);
            let text_document = lsp::OptionalVersionedTextDocumentIdentifier { uri: uri.clone(), version };
            lsp::TextDocumentEdit { text_document, edits: edits.into_iter().map(lsp::OneOf::Left).collect() }
        });
        let document_changes = Some(lsp::DocumentChanges::Edits(changes.collect()));
        lsp::WorkspaceEdit { document_changes, ..lsp::WorkspaceEdit::default() }
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let related = diagnostic.labels.iter().map(|label| lsp::DiagnosticRelatedInformation {
            location: self.location(label.at),
            message: label.message.clone(),
        });
        let severity = match diagnostic.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Hint => lsp::DiagnosticSeverity::HINT,
        };
        lsp::Diagnostic {
            severity: Some(severity),
            related_information: Some(related.collect()).filter(|_| !diagnostic.labels.is_empty()),
            ..error(self.range(diagnostic.at), diagnostic.rule.name, diagnostic.message.clone())
        }
    }
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

/// A sound request that cannot be met, with the reason for the user.
pub fn refusal(message: String) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: without_links(&message).into(), data: None }
}

/// VS Code makes a link, which can run a command, of `[text](target)` in a notification.
pub fn without_links(message: &str) -> String {
    message.replace("](", "] (")
}

pub fn mistake(mistake: &Mistake, encoding: Encoding) -> lsp::Diagnostic {
    let start = lsp::Position::new(narrow(mistake.line), encoding.length(&mistake.before));
    let end = lsp::Position::new(start.line, start.character.saturating_add(encoding.length(&mistake.word)));
    error(lsp::Range::new(start, end), "configuration", mistake.message.clone())
}

pub fn internal_failure() -> lsp::Diagnostic {
    let message = "this file was not checked, because of a bug in amdhsa-lsp; the server's log has the details";
    let diagnostic = error(lsp::Range::default(), "internal-failure", message.to_owned());
    lsp::Diagnostic { severity: Some(lsp::DiagnosticSeverity::WARNING), ..diagnostic }
}

fn error(range: lsp::Range, code: &str, message: String) -> lsp::Diagnostic {
    lsp::Diagnostic {
        range,
        severity: Some(lsp::DiagnosticSeverity::ERROR),
        code: Some(lsp::NumberOrString::String(code.to_owned())),
        source: Some("amdhsa".to_owned()),
        message,
        ..lsp::Diagnostic::default()
    }
}
