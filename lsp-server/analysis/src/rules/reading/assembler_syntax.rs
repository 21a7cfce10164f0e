//! Statements around the metadata that the assembler cannot read.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "assembler-syntax",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The assembler stops at this statement: a condition or macro that is never closed, a malformed \
        expression in a descriptor, or a byte order mark. A descriptor holds only `.amdhsa_` directives, each with \
        one expression, so conditions and `.set` belong outside it. Instructions are not checked.",
    example: Example {
        replaces: ".amdhsa_next_free_vgpr 8",
        bad: ".amdhsa_next_free_vgpr: 8",
        good: ".amdhsa_next_free_vgpr 8",
    },
};
