//! A kernel whose code or descriptor starts at an address that the hardware cannot use.
//! `binary/tests.rs` has the tests.

use crate::diagnostic::{Report, Severity};
use crate::rules::{Check, Example, Rule};
use crate::text::Span;

pub(crate) const RULE: Rule = Rule {
    name: "misaligned-kernel",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "A kernel's first instruction must lie at a multiple of 256 bytes, and its descriptor at a multiple \
        of 64. Neither the assembler nor the linker checks this, and it shows only in the code object. \
        Put `.p2align 8` before the kernel's label and `.p2align 6` before `.amdhsa_kernel`.",
    example: Example { replaces: ".p2align 8", bad: ".p2align 8\n  s_nop 0", good: ".p2align 8" },
};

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
