//! Sorts the keys that a table lacks into slips, junk and extensions, each for its own rule.

use amdhsa_schemas::{Format, Key, Map};

use super::slips::{self, Guess};
use super::verifier::{KeySet, Value, Verifier};
use super::{junk_key, lookalikes, missing_key, misspelt_key, unknown_key};
use crate::Model;
use crate::diagnostic::{Finding, Report, Severity, quoted};
use crate::edit::Edit;
use crate::model::{Kernel, MOST_KEYS_SEARCHED};
use crate::text::Span;
use crate::yaml::{Entry, Kind, Node, Style, stray_text};

/// A key that is not in its table.
#[derive(Clone, Copy)]
pub(super) struct Stray<'a> {
    pub entry: Entry<'a>,
    pub cause: Cause,
    pub guess: Option<Guess<&'static Key>>,
    /// The key on the line below, which it has swallowed.
    pub swallowed: Option<&'static Key>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Spelling,
    /// It is no pair of a key and a value at all.
    NoColon,
    /// A line with no colon has joined the key on the line below.
    JoinedLines,
    /// It holds a character that only looks like a space or a mark.
    Lookalike,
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
    if table.name == "kernel" && is_argument(verifier, node) {
        missing_key::report_argument_as_kernel(node, report);
        return Strays::HideKeys;
    }
    let mut effect = Strays::StandAlone;
    for entry in strays(node, table) {
        if report.is_full(Severity::Hint) || report.is_full(Severity::Warning) {
            break;
        }
        // The alias of a merge key is an error already.
        if entry.name() == "<<" && entry.value.kind() == Kind::Unknown && is_alias(verifier, entry.value) {
            effect = Strays::HideKeys;
            continue;
        }
        let is_lacking = |key: &Key| key.required && !given.has(table, key);
        let stray = Stray::new(verifier.model, entry, table, is_lacking);
        let lacking = stray.meant().find(|key| is_lacking(key) && !node.is_damaged());
        let finding = match (lacking, stray.cause, stray.guess) {
            (Some(key), ..) => missing_key::report_slip(&stray, key, report),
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
        match stray.guess.filter(|guess| !given.has(table, guess.meant)) {
            _ if stray.cause == Cause::Lookalike => {
                lookalikes::offer_fix(verifier.model.sources(), stray.span(), finding)
            }
            Some(guess) => stray.offer_fix(verifier, guess, finding),
            None => junk_key::offer_fix(verifier, &stray, finding),
        }
        stray.meant().filter_map(|key| table.position(&key.name)).for_each(|index| given.insert(index));
        // An indented `---` sets the margin of the document, so that the keys to its left fall out of it.
        if lacking.is_some() && entry.name().starts_with("--- ") {
            effect = Strays::HideKeys;
        }
    }
    effect
}

/// Whether an item of the list of kernels is really an argument that is indented too little.
fn is_argument(verifier: Verifier<'_>, node: Node<'_>) -> bool {
    let keys = if verifier.is_v2() { ["ValueKind", "SymbolName"] } else { [".value_kind", ".symbol"] };
    keys.map(|key| node.entry(key).is_some()) == [true, false] && !node.is_damaged()
}

/// Whether part of a kernel's entry has slipped into another map, or is not written yet, so that
/// its arguments may be more than it shows.
pub(in crate::rules) fn may_be_cut_short(kernel: &Kernel<'_>) -> bool {
    let has_any = |node: Node<'_>, path: &[&str], own: &[&str]| {
        let tables = [path, own].map(|path| amdhsa_schemas::map_at(Format::V3, path.iter().copied()));
        let [Some(table), Some(own)] = tables else { return false };
        let mut names = node.entries().take(MOST_KEYS_SEARCHED).map(|entry| entry.name());
        names.any(|name| own.key(name).is_none() && table.key(name).is_some())
    };
    let (entry, argument) = (["amdhsa.kernels"], ["amdhsa.kernels", ".args"]);
    kernel.entry(".kernarg_segment_size").is_none()
        || has_any(kernel.node, &argument, &entry)
        || kernel.block.root().is_some_and(|root| has_any(root, &entry, &[]) || has_any(root, &argument, &[]))
}

/// Whether a map surely lacks a key: it is not damaged, and holds no slip for that key, which would be
/// reported already. `path` leads to the map's table, and the key is named as in V3.
pub(in crate::rules) fn is_left_out(model: &Model, node: Node<'_>, path: &[&str], key: &str) -> bool {
    let Some(table) = amdhsa_schemas::map_at(Format::V3, path.iter().copied()) else { return false };
    let is_slip = |entry| Stray::new(model, entry, table, |_| false).meant().any(|meant| meant.name == key);
    !node.is_damaged() && node.entry(key).is_none() && !strays(node, table).any(is_slip)
}

fn is_alias(verifier: Verifier<'_>, node: Node<'_>) -> bool {
    verifier.model.sources().text(node.written_span()).starts_with('*')
}

fn strays<'a>(node: Node<'a>, table: &Map) -> impl Iterator<Item = Entry<'a>> {
    node.entries().filter(|entry| entry.key.text().is_some_and(|name| table.key(name).is_none()))
}

impl<'a> Stray<'a> {
    fn new(model: &Model, entry: Entry<'a>, table: &'static Map, is_lacking: impl Fn(&Key) -> bool) -> Self {
        let name = entry.name();
        let is_joined =
            entry.key.style() == Style::Plain && model.sources().text(entry.key.written_span()).contains(['\n', '\r']);
        let (cause, guess) = match (entry.has_colon(), is_joined) {
            _ if lookalikes::describe(name).is_some() && !(entry.has_colon() && slips::has_vendor_prefix(name)) => {
                let mended = lookalikes::mended(name);
                (
                    Cause::Lookalike,
                    slips::key_without_colon(mended.trim_start_matches([' ', '-', '"', '\'']), table, is_lacking),
                )
            }
            (true, false) => (Cause::Spelling, slips::key(name, table, is_lacking)),
            (true, true) => (Cause::JoinedLines, slips::key_without_colon(name, table, is_lacking)),
            (false, _) => (Cause::NoColon, slips::key_without_colon(name, table, is_lacking)),
        };
        let last_word = name.split_whitespace().next_back().filter(|_| is_joined && entry.has_colon());
        Stray { entry, cause, guess, swallowed: last_word.and_then(|word| table.key(word)) }
    }

    /// The keys that it keeps from the map.
    fn meant(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.guess.map(|guess| guess.meant).into_iter().chain(self.swallowed)
    }

    /// Its first line, where the mistake is.
    pub fn span(&self) -> Span {
        if self.cause == Cause::Spelling { self.entry.key.span() } else { self.entry.key.first_line_span() }
    }

    /// What is wrong with text that is not a misspelt key.
    pub fn fault(&self) -> String {
        match (self.cause, self.entry.name().rsplit_once(char::is_whitespace)) {
            (Cause::Lookalike, _) => {
                format!("this holds {}", lookalikes::describe(self.entry.name()).unwrap_or_default())
            }
            (Cause::JoinedLines, Some((first, last))) => {
                format!("{}, so it becomes part of the key {} below", stray_text(first), quoted(last))
            }
            _ => stray_text(self.entry.name()),
        }
    }

    fn offer_fix(&self, verifier: Verifier<'_>, Guess { meant, is_sure }: Guess<&'static Key>, finding: &mut Finding) {
        let (title, edit) = match self.cause {
            Cause::Spelling => {
                (format!("Change to `{}`", meant.name), verifier.editor().rename(self.entry, &meant.name))
            }
            _ => (format!("Put `: ` after `{}`", meant.name), add_colon(verifier, self.span(), meant)),
        };
        // A key that was being ignored would come into force.
        let is_harmless = meant.required || (meant.unit.is_none() && meant.map.is_none() && meant.name != ".kind");
        // An ignored value may be anything, but one under a known key must be well formed.
        let is_sound = meant.required
            || (self.cause == Cause::Spelling
                && verifier.accepts(Value { key: meant, entry: self.entry, node: self.entry.value, is_item: false }));
        finding.fix_safe_if(is_sure && is_harmless && is_sound, title, edit);
    }
}

/// Mends `.size:8`, `.size 8` and `.size = 8`.
fn add_colon(verifier: Verifier<'_>, line: Span, key: &Key) -> Option<Edit> {
    const SEPARATORS: [char; 4] = [':', ' ', '\t', '='];
    let rest = verifier.model.sources().text(line).strip_prefix(&key.name)?;
    let value = rest.trim_start_matches(SEPARATORS);
    let gap = line.range().start + key.name.len()..line.range().end - value.len();
    (!gap.is_empty() && !value.is_empty()).then(|| Edit::replace(line.with_range(gap), ": "))
}
