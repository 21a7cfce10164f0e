//! One file, read and checked. `checks` runs the rules on its model, and `output` turns their findings into diagnostics.

mod bundle;
mod checks;
mod output;

use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use checks::{Findings, Unit};

use crate::diagnostic::Finding;
use crate::{CodeObjectInput, FileId, Host, Location, Model, Options};

/// A copy takes microseconds, so it can serve as a snapshot.
#[derive(Clone, Debug)]
pub struct Analysis {
    model: Model,
    findings: Findings,
    bundle: Option<Arc<bundle::Bundle>>,
}

impl Analysis {
    /// Reads and checks a text. `path` tells its language, and where its includes are.
    pub fn new(path: &Path, text: impl Into<Arc<String>>, options: &Options, host: &dyn Host) -> Analysis {
        let text = text.into();
        Analysis::of_bundle(path, &text, options, host)
            .unwrap_or_else(|| Analysis::of(Model::new(path, text, options, host), host))
    }

    /// `found` is what was wrong with the binary itself.
    pub(crate) fn of_code_object(
        path: &Path,
        input: CodeObjectInput,
        found: Vec<Finding>,
        options: &Options,
    ) -> Analysis {
        let mut analysis = Analysis::of(Model::of_code_object(path, input, options), &[]);
        analysis.findings.store(Unit::Binary, found, options);
        analysis
    }

    /// Checks a model.
    pub fn of(model: Model, host: &dyn Host) -> Analysis {
        let mut analysis = Analysis { model, findings: Findings::default(), bundle: None };
        if analysis.is_relevant() {
            analysis.check_everything(host);
        }
        analysis
    }

    /// False after an edit that needs a new analysis. The text is then up to date, but not the model.
    pub fn is_current(&self) -> bool {
        self.model.is_current() && !self.findings.is_outdated
    }

    /// Replaces `range` of one of its files, and returns [`Analysis::is_current`].
    pub fn apply(&mut self, file: FileId, range: Range<usize>, text: &str) -> bool {
        if let Some(changes) = self.model.apply(Location { file, start: range.start, end: range.end }, text) {
            self.check_again(&changes);
        }
        // The other parts of a bundle still hold the old text.
        self.findings.is_outdated |= self.bundle.take().is_some();
        self.is_current()
    }
}

impl Deref for Analysis {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}
