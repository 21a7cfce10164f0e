//! An instruction that only other processors have.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "unavailable-instruction",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The processor lacks this instruction, or this encoding of it, so the assembler rejects the line. The \
        message says which processors have it. Where this one does the same under another name, the fix respells \
        it, and one action does so for the whole file.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_add_nc_u32 v1, 1, v0\n  s_endpgm",
        good: "  v_add_u32 v1, 1, v0\n  s_endpgm",
    },
};
