//! A key that a map has twice.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A map has the same key twice, often because the `-` that starts the next argument is missing. \
        LLVM 17 and later reject it. Older ones keep the last value, and so merge the two arguments without a word.",
    example: Example { replaces: ".vgpr_count: 8", bad: ".vgpr_count: 8\n    .vgpr_count: 8", good: ".vgpr_count: 8" },
};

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
