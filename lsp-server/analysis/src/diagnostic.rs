//! What a rule reports. Rules speak in [`Span`]s; callers receive [`Location`]s.

use crate::limits;
use crate::rules::Rule;
use crate::source::{Location, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The assembler would reject the file.
    Error,
    /// It assembles, but can misbehave, or part of it is ignored.
    Warning,
    /// Harmless, stale or unusual.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "hint",
        }
    }
}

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

/// Another place that bears on a diagnostic.
#[derive(Clone, Debug, PartialEq)]
pub struct Label<Place = Location> {
    pub at: Place,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix<Place = Location> {
    pub title: String,
    /// It cannot change a layout or a size, so it may be applied unasked.
    pub safe: bool,
    pub edits: Vec<TextEdit<Place>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextEdit<Place = Location> {
    pub at: Place,
    pub text: String,
}

/// A diagnostic that stays valid while text elsewhere is edited.
pub type Finding = Diagnostic<Span>;

impl TextEdit<Span> {
    pub fn replace(at: Span, text: impl Into<String>) -> TextEdit<Span> {
        TextEdit { at, text: text.into() }
    }
}

impl Finding {
    pub fn label(&mut self, at: Span, message: impl Into<String>) -> &mut Finding {
        self.labels.push(Label { at, message: message.into() });
        self
    }

    /// Departs from the rule's usual severity.
    pub fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    /// Offers a repair that a person must choose.
    pub fn fix(&mut self, title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit<Span>>) -> &mut Finding {
        self.offer(title.into(), false, edits.into_iter().collect())
    }

    /// Offers a repair that cannot change a layout or a size.
    pub fn safe_fix(
        &mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = TextEdit<Span>>,
    ) -> &mut Finding {
        self.offer(title.into(), true, edits.into_iter().collect())
    }

    fn offer(&mut self, title: String, safe: bool, edits: Vec<TextEdit<Span>>) -> &mut Finding {
        if !edits.is_empty() && edits.iter().all(|edit| !edit.at.substituted) {
            self.fixes.push(Fix { title, safe, edits });
        }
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

impl Default for Report {
    fn default() -> Report {
        Report {
            rule: &crate::rules::reading::limit_exceeded::RULE,
            findings: Vec::new(),
            counts: [0; 3],
            overflow: None,
        }
    }
}

impl Report {
    /// Reports for the rule that is running.
    pub fn at(&mut self, at: Span, message: impl Into<String>) -> &mut Finding {
        self.by(self.rule, at, message)
    }

    /// Reports for `rule`, from a walk that serves several.
    pub fn by(&mut self, rule: &'static Rule, at: Span, message: impl Into<String>) -> &mut Finding {
        let (severity, message) = (rule.severity, message.into());
        let finding = Finding { rule, severity, at, message, labels: Vec::new(), fixes: Vec::new() };
        // Counted by severity, so that a flood of hints hides no error, and one past the limit, so that it shows.
        let count = &mut self.counts[severity as usize];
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

    /// What has been reported so far, for a rule that must not repeat another.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub(crate) fn run(&mut self, rule: &'static Rule, check: impl FnOnce(&mut Report)) {
        self.rule = rule;
        check(self);
    }

    pub(crate) fn into_findings(self) -> Vec<Finding> {
        self.findings
    }
}

/// A user's text in backticks, on one line and short enough for a message.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::from('`');
    for character in text.chars().take(LONGEST) {
        match character {
            crate::source::UNKNOWN => shown.push('…'),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown + "`"
}

/// Our own names in backticks, joined as in "`a`, `b` or `c`".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{} {conjunction} {last}", earlier.join(", ")),
        _ => names.concat(),
    }
}
