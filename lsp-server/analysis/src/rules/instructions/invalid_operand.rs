//! Operands that an instruction does not take.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "invalid-operand",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "An operand is of the wrong kind or width, is out of range, names a register that the processor lacks or \
        wants aligned, or is missing. The assembler rejects the line. With no processor named, this means that \
        none accepts it.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32 v[2:3], 0\n  s_endpgm",
        good: "  v_mov_b32 v2, 0\n  s_endpgm",
    },
};
