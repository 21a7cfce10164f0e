//! Blocks whose begin or end directive the assembler does not find.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "block-structure",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A metadata block or a descriptor runs from its begin directive to its end directive, both in lower \
        case and in the same macro body. The assembler reads a block by its own rules before it reads it as YAML: a \
        lone `\"` or `/*`, a label, or a `'` at the end of the line above hides the end directive.",
    example: Example {
        replaces: ".vgpr_count: 8",
        bad: ".vgpr_count: 8 # for a 2\" tile",
        good: ".vgpr_count: 8 ; for a 2\" tile",
    },
};
