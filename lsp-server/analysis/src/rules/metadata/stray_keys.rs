//! Sorts the keys that a table lacks into slips, junk and extensions, each for its own rule.

use amdhsa_schemas::{Format, Key, Map};

use super::slips::{self, Guess};
use super::verifier::{KeySet, Verifier};
use super::{junk_key, missing_key, misspelt_key, unknown_key};
use crate::Analysis;
use crate::diagnostic::{Finding, Report, Severity, quoted};
use crate::edit::Edit;
use crate::source::Span;
use crate::yaml::{Entry, Kind, Node, Style, stray_text};

/// A key that is not in its table.
#[derive(Clone, Copy)]
pub(super) struct Stray<'a> {
    pub entry: Entry<'a>,
    pub cause: Cause,
    pub guess: Option<Guess<&'static Key>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Spelling,
    /// It is no pair of a key and a value at all.
    NoColon,
    /// A line with no colon has joined the key on the line below.
    JoinedLines,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strays {
    StandAlone,
    /// An error is reported that also explains why other keys are missing.
    HideKeys,
}

/// Reports each stray key of a map, and adds to `given` the required keys that it has spoken of.
pub(super) fn check(
    verifier: Verifier<'_>,
    node: Node<'_>,
    table: &'static Map,
    given: &mut KeySet,
    report: &mut Report,
) -> Strays {
    let mut effect = Strays::StandAlone;
    for entry in strays(node, table) {
        // The alias of a merge key is an error already.
        if entry.name() == "<<" && entry.value.kind() == Kind::Unknown && is_alias(verifier, entry.value) {
            effect = Strays::HideKeys;
            continue;
        }
        let is_lacking = |index| !given.contains(index) && table.keys.get(index).is_some_and(|key| key.required);
        let stray = Stray::new(verifier.analysis, entry, table, is_lacking);
        let index = stray.guess.and_then(|guess| table.position(&guess.meant.name));
        let lacking = stray.guess.filter(|_| index.is_some_and(is_lacking) && !node.is_damaged());
        let finding = match (lacking, stray.cause, stray.guess) {
            (Some(guess), ..) => missing_key::report_slip(&stray, guess.meant, report),
            (_, Cause::Spelling, Some(guess)) => misspelt_key::report(verifier, entry, guess.meant, report),
            (_, Cause::Spelling, None) => {
                unknown_key::check(verifier, entry, table, report);
                continue;
            }
            _ => junk_key::report(&stray, report),
        };
        if verifier.is_v2() {
            finding.severity(Severity::Error);
        }
        let is_absent = index.is_some_and(|index| !given.contains(index));
        stray.offer_fix(verifier, is_absent, finding);
        index.into_iter().for_each(|index| given.insert(index));
        // An indented `---` sets the margin of the document, so that the keys to its left fall out of it.
        if lacking.is_some() && entry.name().starts_with("--- ") {
            effect = Strays::HideKeys;
        }
    }
    effect
}

/// Whether a map surely lacks a key: it is not damaged, and holds no slip for that key, which would be
/// reported already. `path` leads to the map's table, and the key is named as in V3.
pub(in crate::rules) fn is_left_out(analysis: &Analysis, node: Node<'_>, path: &[&str], key: &str) -> bool {
    let Some(table) = amdhsa_schemas::map_at(Format::V3, path.iter().copied()) else { return false };
    let is_slip = |entry| Stray::new(analysis, entry, table, |_| false).guess.is_some_and(|it| it.meant.name == key);
    !node.is_damaged() && node.entry(key).is_none() && !strays(node, table).any(is_slip)
}

fn is_alias(verifier: Verifier<'_>, node: Node<'_>) -> bool {
    verifier.analysis.sources().text(node.written_span()).starts_with('*')
}

fn strays<'a>(node: Node<'a>, table: &Map) -> impl Iterator<Item = Entry<'a>> {
    node.entries().filter(|entry| entry.key.text().is_some_and(|name| table.key(name).is_none()))
}

impl<'a> Stray<'a> {
    fn new(analysis: &Analysis, entry: Entry<'a>, table: &'static Map, is_lacking: impl Fn(usize) -> bool) -> Self {
        let name = entry.name();
        let exactly = |name: &str| table.key(name).map(|meant| Guess { meant, is_sure: true });
        let is_joined = entry.key.style() == Style::Plain
            && analysis.sources().text(entry.key.written_span()).contains(['\n', '\r']);
        let (cause, guess) = if is_joined && entry.has_colon() {
            (Cause::JoinedLines, name.split_whitespace().next_back().and_then(exactly))
        } else if !entry.has_colon() {
            let starts = table.keys.iter().filter(|key| name.starts_with(&key.name));
            let longest = starts.max_by_key(|key| key.name.len()).map(|meant| Guess { meant, is_sure: true });
            (Cause::NoColon, longest.or_else(|| slips::key(name.split([':', ' ', '=']).next()?, table, is_lacking)))
        } else {
            let guess = slips::key(name, table, &is_lacking).filter(|guess| {
                let is_wanted = table.position(&guess.meant.name).is_some_and(&is_lacking);
                !unknown_key::has_vendor_prefix(name)
                    || !guess.meant.name.starts_with('.')
                    || (is_wanted && guess.is_sure)
            });
            (Cause::Spelling, guess)
        };
        Stray { entry, cause, guess }
    }

    /// Its first line, where the mistake is.
    pub fn span(&self) -> Span {
        if self.cause == Cause::Spelling { self.entry.key.span() } else { self.entry.key.first_line_span() }
    }

    /// What is wrong with text that is not a misspelt key.
    pub fn fault(&self) -> String {
        match (self.cause, self.entry.name().rsplit_once(char::is_whitespace)) {
            (Cause::JoinedLines, Some((first, last))) => {
                format!("{}, so it becomes part of the key {} below", stray_text(first), quoted(last))
            }
            _ => stray_text(self.entry.name()),
        }
    }

    fn offer_fix(&self, verifier: Verifier<'_>, is_absent: bool, finding: &mut Finding) {
        let (entry, editor) = (self.entry, verifier.editor());
        let Some(Guess { meant, is_sure }) = self.guess.filter(|_| is_absent) else {
            return junk_key::offer_fix(verifier, self, finding);
        };
        // A key that was being ignored would come into force.
        let is_safe = is_sure && (meant.required || (meant.unit.is_none() && meant.map.is_none()));
        let (title, edit) = match self.cause {
            Cause::Spelling => (format!("Change to `{}`", meant.name), editor.rename(entry, &meant.name)),
            Cause::NoColon => (format!("Put `: ` after `{}`", meant.name), add_colon(verifier, entry, meant)),
            Cause::JoinedLines => return junk_key::offer_fix(verifier, self, finding),
        };
        let is_well_typed = self.cause != Cause::Spelling || entry.value.kind() != Kind::Empty || meant.list;
        if is_safe && is_well_typed {
            finding.safe_fix(title, edit)
        } else {
            finding.fix(title, edit)
        };
    }
}

/// Mends `.size:8`, `.size 8` and `.size = 8`.
fn add_colon(verifier: Verifier<'_>, entry: Entry<'_>, key: &Key) -> Option<Edit> {
    let span = entry.key.written_span();
    let written = verifier.analysis.sources().text(span);
    let rest = written.strip_prefix(&key.name).filter(|rest| rest.starts_with([':', ' ', '\t', '=']))?;
    let value = rest.trim_start_matches([':', ' ', '\t', '=']);
    let gap = span.range().start + key.name.len()..span.range().end - value.len();
    (!value.contains(['\n', '\r'])).then(|| Edit::replace(span.with_range(gap), ": "))
}
