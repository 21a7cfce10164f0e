//! Turns what the analysis says into the protocol's types.

use std::collections::BTreeMap;
use std::ops::Range;

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Location, Position, Severity, TextEdit};
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::analysed::Analysed;
use super::buffer::DISASSEMBLY_SCHEME;
use super::capabilities::Abilities;
use super::positions::{Encoding, narrow};
use super::snapshot::Snapshot;
use crate::config::Mistake;

/// A file within one analysis: all that it takes to answer a request.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub abilities: &'a Abilities,
    pub analysed: &'a Analysed,
    pub analysis: &'a Analysis,
    /// The main file, or an include that is seen through it.
    pub file: FileId,
}

impl<'a> View<'a> {
    /// The request's document in each analysis that reads it, the best first.
    pub fn all(snapshot: &'a Snapshot) -> impl Iterator<Item = View<'a>> {
        snapshot.readings.iter().map(|(analysed, file)| View { file: *file, ..View::whole(snapshot, analysed) })
    }

    pub fn whole(snapshot: &'a Snapshot, analysed: &'a Analysed) -> View<'a> {
        View { snapshot, abilities: &snapshot.abilities, analysed, analysis: &analysed.analysis, file: FileId::MAIN }
    }

    pub fn uri(&self) -> &'a Url {
        &self.analysed.file(self.file).uri
    }

    pub fn cursor(&self, position: lsp::Position) -> Position {
        Position { file: self.file, offset: self.abilities.encoding.offset(self.analysed.text(self.file), position) }
    }

    /// The analysis or, in a text bundle, that of the part at `position`.
    pub fn part_at(&self, position: lsp::Position) -> &'a Analysis {
        self.analysis.part_at(self.cursor(position))
    }

    pub fn selection(&self, range: lsp::Range) -> Location {
        let Range { start, end } = self.offsets(range);
        Location { file: self.file, start, end }
    }

    pub fn offsets(&self, range: lsp::Range) -> Range<usize> {
        self.abilities.encoding.offsets(self.analysed.text(self.file), range)
    }

    pub fn position(&self, offset: usize) -> lsp::Position {
        self.abilities.encoding.position(self.analysed.text(self.file), offset)
    }

    pub fn require_source(&self) -> Result<(), Error> {
        match self.uri().scheme() == DISASSEMBLY_SCHEME {
            true => Err(refusal("a code object cannot be edited".to_owned())),
            false => Ok(()),
        }
    }

    pub fn range(&self, at: Location) -> lsp::Range {
        self.analysed.range(at, self.abilities.encoding)
    }

    pub fn location(&self, at: Location) -> lsp::Location {
        location(self.abilities, self.analysed, at)
    }

    pub fn edit(&self, edits: &[TextEdit]) -> lsp::WorkspaceEdit {
        workspace_edit(self.snapshot, edits.iter().map(|edit| (self.location(edit.at), edit.text.clone())))
    }

    pub fn diagnostic(&self, found: &Diagnostic) -> lsp::Diagnostic {
        diagnostic(self.abilities, self.analysed, found)
    }
}

fn location(abilities: &Abilities, analysed: &Analysed, at: Location) -> lsp::Location {
    lsp::Location::new(analysed.file(at.file).uri.clone(), analysed.range(at, abilities.encoding))
}

/// With the versions, where the client takes them, so that it refuses an edit for a text that has moved on.
pub fn workspace_edit(snapshot: &Snapshot, edits: impl Iterator<Item = (lsp::Location, String)>) -> lsp::WorkspaceEdit {
    let mut by_uri = BTreeMap::<Url, Vec<_>>::new();
    for (at, text) in edits {
        by_uri.entry(at.uri).or_default().push(lsp::TextEdit::new(at.range, text));
    }
    if !snapshot.abilities.versioned_edits {
        return lsp::WorkspaceEdit::new(by_uri.into_iter().collect());
    }
    let changes = by_uri.into_iter().map(|(uri, edits)| {
        let version = snapshot.files.buffers.get(&uri).map(|buffer| buffer.version);
        let text_document = lsp::OptionalVersionedTextDocumentIdentifier { uri, version };
        lsp::TextDocumentEdit { text_document, edits: edits.into_iter().map(lsp::OneOf::Left).collect() }
    });
    let document_changes = Some(lsp::DocumentChanges::Edits(changes.collect()));
    lsp::WorkspaceEdit { document_changes, ..lsp::WorkspaceEdit::default() }
}

pub fn diagnostic(abilities: &Abilities, analysed: &Analysed, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let related = diagnostic.labels.iter().map(|label| lsp::DiagnosticRelatedInformation {
        location: location(abilities, analysed, label.at),
        message: label.message.clone(),
    });
    let severity = match diagnostic.severity {
        Severity::Error => lsp::DiagnosticSeverity::ERROR,
        Severity::Warning => lsp::DiagnosticSeverity::WARNING,
        Severity::Hint => lsp::DiagnosticSeverity::HINT,
    };
    let range = analysed.range(diagnostic.at, abilities.encoding);
    lsp::Diagnostic {
        severity: Some(severity),
        related_information: (abilities.related_places && !diagnostic.labels.is_empty()).then(|| related.collect()),
        ..error(range, diagnostic.rule.name, diagnostic.message.clone())
    }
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
