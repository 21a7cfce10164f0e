//! Stray text that LLVM takes for a key.

use super::stray_keys::{Cause, Stray};
use super::verifier::Verifier;
use crate::diagnostic::{Finding, Report, Severity};
use crate::edit::Edit;
use crate::rules::{Check, Example, Rule};
use crate::text::line_around;
use crate::yaml::Entry;

pub(super) const RULE: Rule = Rule {
    name: "junk-key",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "LLVM takes any text that stands where a key should for a key with no value, and stores it. The \
        usual causes are a missing space after a colon, a directive such as `.if`, which does nothing inside a block, \
        and a comment one space after a closing `'`. In code object V2 it is an error.",
    example: Example {
        replaces: ".address_space: global",
        bad: ".address_space:global",
        good: ".address_space: global",
    },
};

pub(super) fn report<'r>(stray: &Stray<'_>, report: &'r mut Report) -> &'r mut Finding {
    let fate = if stray.cause == Cause::JoinedLines { "" } else { "; LLVM reads the text as an unknown key" };
    report.by(&RULE, stray.span(), stray.fault() + fate)
}

/// A known key with no colon passes for an empty list.
pub(super) fn report_bare(entry: Entry<'_>, report: &mut Report) {
    let span = entry.key.written_span();
    let finding = report.by(&RULE, span, format!("`{}` has no `:`, so LLVM reads it as empty", entry.name()));
    finding.safe_fix("Add the colon", [Edit::replace(span.end_point(), ":")]);
}

pub(super) fn offer_fix(verifier: Verifier<'_>, stray: &Stray<'_>, finding: &mut Finding) {
    let (entry, span) = (stray.entry, stray.entry.key.written_span());
    let before = verifier.model.sources().text_around(span).get(..span.range().start).unwrap_or_default();
    let is_comment = entry.name().starts_with(';') || entry.name().starts_with("//");
    if is_comment && before.trim_end_matches(' ').ends_with('\'') {
        finding.safe_fix("Put two spaces before the comment", [Edit::replace(span.start_point(), "  ")]);
    } else if entry.name().starts_with("--- ") {
        let indent = before.trim_end_matches([' ', '\t']).len()..before.len();
        finding.fix("Move `---` to the start of the line", [Edit::replace(span.with_range(indent), "")]);
    } else if stray.cause == Cause::JoinedLines {
        let line = line_around(verifier.model.sources().text_around(span), span.range().start);
        let removal = Edit::replace(span.with_range(line.start..line.next_start()), "");
        finding.fix("Remove the line", Some(removal).filter(|_| line.start + line.indent() == span.range().start));
    } else {
        finding.fix("Remove the line", verifier.editor().remove(entry));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_sample};

    #[test]
    fn the_cause_is_named() {
        let comment = (".symbol: scale.kd", ".symbol: 'scale.kd' ; note");
        check_sample(&[comment], &[(&RULE, "; note", "put two spaces before it")]);
        check_fix(&RULE, &[comment], 0, true, &[(".symbol: scale.kd", ".symbol: 'scale.kd'   ; note")]);

        let directive = ("    .args:", "    .endif\n    .args:");
        check_sample(&[directive], &[(&RULE, ".endif", "does not act on `.endif`")]);
        check_fix(&RULE, &[directive], 0, false, &[]);
    }

    #[test]
    fn a_list_key_without_its_colon() {
        let bare = ("...\n", "amdhsa.printf\n...\n");
        check_sample(&[bare], &[(&RULE, "amdhsa.printf", "has no `:`")]);
    }
}
