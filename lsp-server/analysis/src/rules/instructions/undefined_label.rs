//! Labels that are used and never defined.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "undefined-label",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A branch names a label that the file does not define, which the assembler rejects when it writes the \
        object. `.globl` does not help, since a branch cannot be left to the linker. Nor can a size, or a name that \
        starts with `.L`.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  s_branch .Ldnoe\n.Ldone:\n  s_endpgm",
        good: "  s_branch .Ldone\n.Ldone:\n  s_endpgm",
    },
};
