//! A kernel whose code or descriptor starts at an address that the hardware cannot use.
//! `binary/tests.rs` has the tests for code objects.

use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};
use crate::text::Span;
use crate::{Language, Model};

pub(crate) const RULE: Rule = Rule {
    name: "misaligned-kernel",
    severity: Severity::Warning,
    check: Check::Descriptor(check_label),
    explanation: "A kernel's first instruction must lie at a multiple of 256 bytes, and its descriptor at a multiple \
        of 64. Neither the assembler nor the linker checks this. \
        Put `.p2align 8` before the kernel's label and `.p2align 6` before `.amdhsa_kernel`.",
    example: Example { replaces: ".p2align 8", bad: ".p2align 8\n  s_nop 0", good: ".p2align 8" },
};

fn check_label(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    let is_source = model.language() != Language::CodeObject && !descriptor.condition.is_uncalled();
    if let Some(label) = model.unaligned_entry(descriptor).filter(|_| is_source) {
        let edit = Editor::new(model).add_statement_above(label, ".p2align 8");
        report.at(label, "nothing aligns this kernel's entry to 256 bytes").fix("Add `.p2align 8`", edit);
    }
}

/// `alignment` is the largest power of two that is sure to divide the address.
pub(crate) fn check_entry(alignment: u64, at: Span, report: &mut Report) {
    if alignment < 256 {
        let message =
            format!("the code is aligned to {alignment} bytes, but needs 256; put `.p2align 8` before its label");
        report.by(&RULE, at, message);
    }
}

pub(crate) fn check_descriptor(alignment: u64, at: Span, report: &mut Report) {
    if alignment < 64 {
        let message =
            format!("the descriptor is aligned to {alignment} bytes, but needs 64; put `.p2align 6` before it");
        report.by(&RULE, at, message);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_sample};

    #[test]
    fn the_alignment_must_be_the_last_thing_before_the_label() {
        for before in ["", ".p2align 2", ".p2align 8\n  s_nop 0"] {
            check_sample(&[(".p2align 8", before)], &[(&RULE, "scale", "nothing aligns")]);
        }
        check_fix(&RULE, &[(".p2align 8\n", "")], 0, false, &[(".p2align 8\n", ""), ("scale:", ".p2align 8\nscale:")]);
    }

    #[test]
    fn whole_blocks_and_unknown_sizes_may_follow_it() {
        for before in
            [".balign 512", ".p2align POWER", ".p2align 8\n.rept 64\n  s_nop 0\n.endr", ".p2align 8\n.fill 64, 4"]
        {
            check_sample(&[(".p2align 8", before)], &[]);
        }
    }
}
