//! Runs every rule on the sample kernel after a few changes, so that a second diagnostic for one mistake shows.

use crate::rules::SAMPLE;
use crate::rules::testing::{analyse, render};

/// Pairs of a text in the sample, and what takes its place everywhere.
pub(super) type Changes<'a> = [(&'a str, &'a str)];

pub(super) const NO_PROCESSOR: [(&str, &str); 3] =
    [(".amdgcn_target", ";"), ("amdhsa.target", "#"), ("[ 1, 2 ]", "[ 1, 0 ]")];
pub(super) const NO_ACCUM_OFFSET: (&str, &str) = ("  .amdhsa_accum_offset 8\n", "");
/// Defines `UNKNOWN`, with a value that cannot be told.
pub(super) const UNKNOWN: (&str, &str) = (".rodata", ".if FLAG\nUNKNOWN = 0\n.else\nUNKNOWN = 1\n.endif\n.rodata");
/// The place at which to add directives, with this text after them.
pub(super) const END: &str = ".end_amdhsa_kernel";

pub(super) fn changed(changes: &Changes<'_>) -> String {
    changes.iter().fold(SAMPLE.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the sample has no {old}");
        text.replace(old, new)
    })
}

/// Requires one diagnostic, written `severity rule: part of the message`, or none if `expected` is empty.
#[track_caller]
pub(super) fn check(changes: &Changes<'_>, expected: &str) {
    let text = changed(changes);
    let diagnostics = analyse(&text).diagnostics();
    let is_expected = match (diagnostics.as_slice(), expected.split_once(": ")) {
        ([], None) => true,
        ([found], Some((kind, message))) => {
            kind == format!("{} {}", found.severity.name(), found.rule.name) && found.message.contains(message)
        }
        _ => false,
    };
    assert!(is_expected, "found:\n{}", render(&text, &diagnostics));
}
