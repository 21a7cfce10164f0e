//! Directives, labels and macro calls that the assembler cannot read.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "assembler-syntax",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The assembler or the C preprocessor rejects this statement: an operand of a directive is malformed \
        or out of range, a condition or a macro does not end as it must, or a macro's arguments do not fit its \
        parameters. A descriptor holds only `.amdhsa_` directives, each with one expression, so conditions and \
        `.set` belong outside it.",
    example: Example {
        replaces: ".amdhsa_next_free_vgpr 8",
        bad: ".amdhsa_next_free_vgpr: 8",
        good: ".amdhsa_next_free_vgpr 8",
    },
};
