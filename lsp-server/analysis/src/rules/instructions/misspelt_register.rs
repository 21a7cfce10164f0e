//! Slips for a register that the assembler takes for a symbol.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "misspelt-register",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "Where a literal is allowed, the assembler takes any unknown word for a symbol and leaves it to the \
        linker. The link then fails or, if undefined symbols are allowed, the instruction gets a constant in \
        place of the register.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32 v1, exec_l\n  s_endpgm",
        good: "  v_mov_b32 v1, exec_lo\n  s_endpgm",
    },
};
