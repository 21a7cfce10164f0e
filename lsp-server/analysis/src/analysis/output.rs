//! Turns findings into diagnostics: located, at their final severity, once each, and in order.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::checks::Unit;
use crate::diagnostic::{Diagnostic, Finding, Fix, Label, Severity, TextEdit};
use crate::limits;
use crate::rules::reading::{block_structure, limit_exceeded, yaml_syntax};
use crate::text::{ExpansionKind, FileId, Location, Sources, Span};

/// Of a long chain of calls, the innermost few and the outermost are shown.
const CALLS_SHOWN: usize = 4;
/// Of a hint's repeats within a kernel, so many are labelled.
const REPEATS_SHOWN: usize = 8;

struct Placed<'a> {
    unit: Unit,
    finding: &'a Finding,
    at: Location,
    severity: Severity,
}

impl Analysis {
    /// In the order of the text, the main file first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics_up_to(limits::DIAGNOSTICS)
    }

    /// Past the limit that suits a reader, for a program that fixes them.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics_up_to(usize::MAX)
    }

    fn diagnostics_up_to(&self, limit: usize) -> Vec<Diagnostic> {
        let place =
            |(unit, finding)| Placed { unit, finding, at: self.locate(finding.at), severity: self.severity(finding) };
        let mut placed: Vec<_> = self.findings.all().map(place).collect();
        placed.sort_by_key(|it| (it.severity, it.at, it.finding.rule.name));

        let (mut first_expansions, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let mut comments = AllowComments { sources: self.sources(), last: None };
        let broken_lines: Vec<_> = placed
            .iter()
            .filter(|it| *it.finding.rule == block_structure::RULE)
            .map(|it| self.line_of(it.at))
            .collect();
        let mut kept = placed.into_iter().filter(|Placed { finding, at, .. }| {
            let (name, expansion) = (finding.rule.name, finding.at.expansion());
            let is_echo = *finding.rule == yaml_syntax::RULE
                && broken_lines.iter().any(|line| line.file == at.file && line.range().contains(&at.start));
            let mut places = [finding.at].into_iter().chain(self.sources().expansions(finding.at).map(|it| it.call));
            !is_echo
                && !places.any(|span| comments.allow(name, self.locate(span)))
                && *first_expansions.entry((name, *at)).or_insert(expansion) == expansion
                && seen.insert((name, *at, finding.message.as_str()))
        });
        let mut diagnostics = self.without_repeated_hints(kept.by_ref(), limit);
        diagnostics.sort_by_key(|it| (it.at, it.severity, it.rule.name));
        diagnostics.extend(kept.next().map(|Placed { at, severity, .. }| {
            let message =
                format!("the limit of {limit} diagnostics for a file is reached; this and more are not shown");
            Diagnostic::new(&limit_exceeded::RULE, severity, at, message)
        }));
        diagnostics.extend(self.of_later_parts(|part| part.diagnostics_up_to(limit)));
        diagnostics
    }

    /// Takes `limit` diagnostics. A hint that comes again in the same kernel becomes a label of the first.
    fn without_repeated_hints<'a>(
        &self,
        mut placed: impl Iterator<Item = Placed<'a>>,
        limit: usize,
    ) -> Vec<Diagnostic> {
        let (mut diagnostics, mut firsts) = (Vec::<Diagnostic>::new(), BTreeMap::new());
        while diagnostics.len() < limit
            && let Some(next) = placed.next()
        {
            if next.severity == Severity::Hint && matches!(next.unit, Unit::Kernel(_) | Unit::Descriptor(_)) {
                let key = (next.unit, next.finding.rule.name, wording(&next.finding.message));
                let (index, repeats) = firsts.entry(key).or_insert((diagnostics.len(), 0));
                if let Some(first) = diagnostics.get_mut(*index) {
                    *repeats += 1;
                    if *repeats <= REPEATS_SHOWN {
                        first.labels.push(Label { at: next.at, message: next.finding.message.clone() });
                    }
                    continue;
                }
            }
            diagnostics.push(self.diagnostic(&next));
        }
        for (index, repeats) in firsts.into_values().filter(|(_, repeats)| *repeats > 0) {
            diagnostics[index].message += &format!(" (and {repeats} more like it in this kernel)");
        }
        diagnostics
    }

    fn line_of(&self, at: Location) -> Location {
        let line = self.sources().line_at(at.file, at.start);
        Location { start: line.start, end: line.next_start(), ..at }
    }

    fn severity(&self, finding: &Finding) -> Severity {
        match self.options().rules.get(finding.rule.name) {
            Some(Some(chosen)) => *chosen,
            _ if finding.severity == Severity::Error
                && *finding.rule != limit_exceeded::RULE
                && self.may_be_unread(finding.at) =>
            {
                Severity::Warning
            }
            _ => finding.severity,
        }
    }

    fn diagnostic(&self, placed: &Placed<'_>) -> Diagnostic {
        let Placed { finding, at, severity, .. } = *placed;
        let label = |at: Span, message: &str| Label { at: self.locate(at), message: message.to_owned() };
        let mut calls: Vec<_> = self.sources().expansions(finding.at).collect();
        // A recursion makes the same call many times.
        calls.dedup_by_key(|expansion| self.locate(expansion.call));
        calls.retain(|expansion| self.locate(expansion.call) != at);
        if calls.len() > CALLS_SHOWN {
            calls.drain(CALLS_SHOWN - 1..calls.len() - 1);
        }
        let calls = calls.into_iter().map(|expansion| match expansion.kind {
            ExpansionKind::Macro => label(expansion.call, "in this call"),
            ExpansionKind::Repetition => label(expansion.call, "in this repetition"),
            ExpansionKind::Include => label(expansion.call, "included here"),
            ExpansionKind::UncalledMacro => label(expansion.call, "nothing calls this macro yet"),
        });
        let fix = |fix: &Fix<Span>| {
            let edits = fix.edits.iter().map(|edit| TextEdit { at: self.locate(edit.at), text: edit.text.clone() });
            Fix {
                title: fix.title.clone(),
                safe: fix.safe,
                respells: fix.respells,
                retargets: fix.retargets,
                edits: edits.collect(),
            }
        };
        Diagnostic {
            rule: finding.rule,
            severity,
            at,
            message: finding.message.clone(),
            labels: finding.labels.iter().map(|it| label(it.at, &it.message)).chain(calls).collect(),
            fixes: finding.fixes.iter().map(fix).collect(),
        }
    }
}

/// A message without its names and numbers.
fn wording(message: &str) -> String {
    message.split('`').step_by(2).flat_map(str::chars).filter(|character| !character.is_ascii_digit()).collect()
}

/// Reads `amdhsa-lsp: allow(rule, ...)` on a line, and on the comment lines just above it.
struct AllowComments<'a> {
    sources: &'a Sources,
    /// The line last asked about, which may be very long, and the rules allowed there.
    last: Option<(FileId, Range<usize>, Vec<&'a str>)>,
}

impl AllowComments<'_> {
    fn allow(&mut self, rule: &str, at: Location) -> bool {
        self.last.take_if(|(file, line, _)| *file != at.file || !line.contains(&at.start));
        let (.., allowed) = self.last.get_or_insert_with(|| {
            let mut lines = self.sources.lines_up(at.file, at.start);
            let own = lines.next();
            let is_comment = |text: &str| ["#", ";", "//", "/*"].iter().any(|mark| text.trim_start().starts_with(mark));
            let above = lines.take_while(|line| is_comment(line.text) && allowed_by(line.text).next().is_some());
            let allowed = own.into_iter().chain(above).flat_map(|line| allowed_by(line.text)).collect();
            (at.file, own.map_or(0..0, |line| line.start..line.next_start()), allowed)
        });
        allowed.contains(&rule)
    }
}

fn allowed_by(line: &str) -> impl Iterator<Item = &str> {
    let lists = line
        .split("amdhsa-lsp:")
        .skip(1)
        .filter_map(|rest| Some(rest.trim_start().strip_prefix("allow(")?.split_once(')')?.0));
    lists.flat_map(|list| list.split(',')).map(str::trim)
}
