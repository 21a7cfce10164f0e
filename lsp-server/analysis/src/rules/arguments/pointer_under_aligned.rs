//! Pointer arguments at an offset that a host compiler would not give them.

use super::layout::report_pointers;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "pointer-under-aligned",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "The GPU reads a pointer at any multiple of 4, but a C compiler puts one at a multiple of 8. If the \
        host passes its arguments as one struct, that struct must be packed.",
    example: Example {
        replaces: "s[4:5], s[0:1], 0\n…\ns6, s[0:1], 8\n…\n.offset: 0, .size: 8\n…\n.offset: 8, .size: 4",
        bad: "s[4:5], s[0:1], 4\n…\ns6, s[0:1], 12\n…\n.offset: 4, .size: 8\n…\n.offset: 12, .size: 4",
        good: "s[4:5], s[0:1], 0\n…\ns6, s[0:1], 8\n…\n.offset: 0, .size: 8\n…\n.offset: 8, .size: 4",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    report_pointers(kernel, true, "so a struct on the host must be packed to match", report);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn only_pointers_of_8_bytes() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .offset: 4, .size: 8, .value_kind: global_buffer }
#                  ^ hint: must be packed
      - { .offset: 12, .size: 4, .value_kind: dynamic_shared_pointer }
      - { .offset: 20, .size: 8, .value_kind: by_value }
      - { .offset: AT, .size: 8, .value_kind: global_buffer }
",
        );
    }
}
