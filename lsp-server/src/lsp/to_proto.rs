//! Turns what the analysis says into the protocol's types.

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Location, Severity};
use ropey::Rope;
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
