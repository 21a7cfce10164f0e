//! Pointer arguments that a scalar load cannot read.

use super::layout::report_pointers;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "pointer-misaligned",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "A scalar load ignores the two lowest bits of its address, so it misreads a pointer whose offset is \
        not a multiple of 4. The assembler accepts any offset.",
    example: Example {
        replaces: ".offset: 0, .size: 8\n…\n.offset: 8, .size: 4",
        bad: ".offset: 2, .size: 8\n…\n.offset: 12, .size: 4",
        good: ".offset: 0, .size: 8\n…\n.offset: 8, .size: 4",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    report_pointers(kernel, false, "which is not a multiple of 4", report);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn only_pointers_need_alignment() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .offset: 1, .size: 8, .value_kind: by_value }
      - { .offset: 10, .size: 8, .value_kind: global_buffer }
#                  ^^ warning: at offset 10, which is not a multiple of 4
      - { .offset: 20, .size: 8, .value_kind: global_buffer }
      - { .offset: AT, .size: 8, .value_kind: global_buffer }
",
        );
    }
}
