//! Text that the assembler takes for a comment.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "comment-cuts-text",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "The assembler removes everything after `;` or `//` before it reads the YAML, unless they stand in \
        double quotes. A string that holds one is silently cut short. Put it in double quotes.",
    example: Example {
        replaces: "amdhsa.kernels:",
        bad: "amdhsa.printf:\n  - 1:1:4:a;%d\namdhsa.kernels:",
        good: "amdhsa.printf:\n  - \"1:1:4:a;%d\"\namdhsa.kernels:",
    },
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn text_on_both_sides_of_the_mark() {
        check_rule(
            &RULE,
            r"
.amdgpu_metadata
amdhsa.printf:
  - 1:1:4:done; %d left
#             ^^^^^^^^^ warning: the text is only `1:1:4:done`
custom.path: a//b
#             ^^^ warning: the text is only `a`
.end_amdgpu_metadata
",
        );
    }

    #[test]
    fn real_comments_are_left_alone() {
        check_rule(
            &RULE,
            r#"
.amdgpu_metadata
amdhsa.kernels:
  - .name: scale ;the name
    .symbol: scale.kd; its descriptor
    .sgpr_count: 8;eight
    .language: HIP//really
    .vec_type_hint: "a;b"
.end_amdgpu_metadata
"#,
        );
    }
}
