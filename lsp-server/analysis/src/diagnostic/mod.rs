//! What a rule reports. Rules speak in [`Span`]s; callers receive [`Location`]s.

mod rule;

pub use amdhsa_model::Severity;
pub use amdhsa_syntax::fault::{Fix, Label, TextEdit};
pub use amdhsa_syntax::words::{listed, quoted};
pub(crate) use rule::Check;
pub use rule::{Example, Rule, SAMPLE};

use crate::limits;
use crate::text::{Location, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic<Place = Location> {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub at: Place,
    pub message: String,
    pub labels: Vec<Label<Place>>,
    /// Alternatives, the likeliest first.
    pub fixes: Vec<Fix<Place>>,
}

/// A diagnostic that stays valid while text elsewhere is edited.
pub type Finding = Diagnostic<Span>;

impl<Place> Diagnostic<Place> {
    pub(crate) fn new(rule: &'static Rule, severity: Severity, at: Place, message: String) -> Self {
        Diagnostic { rule, severity, at, message, labels: Vec::new(), fixes: Vec::new() }
    }
}

impl Finding {
    pub fn label(&mut self, at: Span, message: impl Into<String>) -> &mut Finding {
        self.labels.push(Label { at, message: message.into() });
        self
    }

    /// Every place that it speaks of.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let edits = self.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.at);
        self.labels.iter().map(|label| label.at).chain(edits).chain([self.at])
    }

    /// Departs from the rule's usual severity.
    pub fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    /// Offers a repair that a person must choose.
    pub fn fix(&mut self, title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit<Span>>) -> &mut Finding {
        self.fix_safe_if(false, title, edits)
    }

    /// Offers a repair that builds the file for another GPU.
    pub fn retargeting_fix(
        &mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = TextEdit<Span>>,
    ) -> &mut Finding {
        self.fixes.extend(Fix::of(title.into(), false, edits).map(|fix| Fix { retargets: true, ..fix }));
        self
    }

    /// Offers a repair that cannot change a layout or a size.
    pub fn safe_fix(
        &mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = TextEdit<Span>>,
    ) -> &mut Finding {
        self.fix_safe_if(true, title, edits)
    }

    pub fn fix_safe_if(
        &mut self,
        is_safe: bool,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = TextEdit<Span>>,
    ) -> &mut Finding {
        self.fixes.extend(Fix::of(title.into(), is_safe, edits));
        self
    }
}

/// Collects the findings of one run of checks.
#[derive(Debug)]
pub struct Report {
    rule: &'static Rule,
    findings: Vec<Finding>,
    /// How many of each severity have been kept.
    counts: [usize; 3],
    overflow: Option<Finding>,
}

impl Report {
    pub(crate) fn new(rule: &'static Rule) -> Report {
        Report { rule, findings: Vec::new(), counts: [0; 3], overflow: None }
    }

    /// Reports for the rule that is running.
    pub fn at(&mut self, at: Span, message: impl Into<String>) -> &mut Finding {
        self.by(self.rule, at, message)
    }

    /// Reports for `rule`, from a walk that serves several.
    pub fn by(&mut self, rule: &'static Rule, at: Span, message: impl Into<String>) -> &mut Finding {
        let finding = Finding::new(rule, rule.severity, at, message.into());
        // Counted by severity, so that a flood of hints hides no error, and one past the limit, so that it shows.
        let count = &mut self.counts[rule.severity as usize];
        if *count > limits::DIAGNOSTICS {
            return self.overflow.insert(finding);
        }
        *count += 1;
        self.findings.push_mut(finding)
    }

    /// Whether further findings of this severity would be dropped, so that working them out is a waste.
    pub fn is_full(&self, severity: Severity) -> bool {
        self.counts[severity as usize] > limits::DIAGNOSTICS
    }

    /// How many findings there are so far, for a rule whose fixes are too costly to work out for a flood.
    pub fn count(&self) -> usize {
        self.findings.len()
    }

    pub(crate) fn run(&mut self, rule: &'static Rule, check: impl FnOnce(&mut Report)) {
        self.rule = rule;
        check(self);
    }

    pub(crate) fn into_findings(self) -> Vec<Finding> {
        self.findings
    }
}

/// Explains a number of registers that stands nowhere in the file.
pub(crate) fn rounding(declared: u64, allocated: u64) -> String {
    if declared == allocated { String::new() } else { format!(" ({declared}, rounded up to whole blocks)") }
}
