//! A word that is neither a mnemonic nor a macro.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "unknown-instruction",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "No processor has an instruction of this name, and no macro above has it either. The assembler rejects \
        the line. Nothing is said while an include is missing, since the macro may be there.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b23 v1, 0\n  s_endpgm",
        good: "  v_mov_b32 v1, 0\n  s_endpgm",
    },
};
