//! A key that a map has twice.

use crate::diagnostic::{Finding, Severity, TextEdit};
use crate::rules::{Check, Example, Rule};
use crate::source::{MappedText, line_around};

pub(crate) const RULE: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A map has the same key twice, often because the `-` that starts the next argument is missing. \
        LLVM 17 and later reject it. Older ones keep the last value, and so merge the two arguments without a word.",
    example: Example { replaces: ".vgpr_count: 8", bad: ".vgpr_count: 8\n    .vgpr_count: 8", good: ".vgpr_count: 8" },
};

pub(crate) const FIRST_LLVM_TO_REJECT: u8 = 17;

/// `at` and `first` are the offsets of the two keys. `merged` says that other keys repeat too.
pub(crate) fn offer_fix(source: &MappedText, at: usize, first: usize, merged: bool, finding: &mut Finding) {
    let (line, first_line) = (line_around(&source.text, at), line_around(&source.text, first));
    if at != line.start + line.indent() {
        return;
    }
    if merged && line.indent() >= 2 {
        finding.fix("Start a new entry here", [TextEdit::replace(source.span(at - 2..at), "- ")]);
    } else if !merged && !line.text.trim_end().ends_with([':', ',', '[', '{', '|', '>']) {
        let removal = [TextEdit::replace(source.span(line.start..line.next_start()), "")];
        let is_continued = line_around(&source.text, line.next_start()).indent() > line.indent();
        let has_comment = removal[0].at.range().len() != line.next_start() - line.start;
        match source.text.get(first..first_line.end()) == source.text.get(at..line.end()) {
            _ if is_continued => finding,
            true if !has_comment => finding.safe_fix("Remove the repeated line", removal),
            _ => finding.fix("Remove the repeated line", removal),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn a_missing_dash_is_one_mistake() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - .offset: 0
        .size: 8
        .value_kind: by_value
        .offset: 8
#       ^^^^^^^ error: is a `-` missing
        .size: 8
        .value_kind: by_value
",
        );
    }

    #[test]
    fn old_assemblers_keep_the_last() {
        check_rule(
            &RULE,
            "# --llvm 16\namdhsa.kernels:\n  - { .name: a, .name: b }\n#               ^^^^^ warning: the last one wins\n",
        );
    }
}
