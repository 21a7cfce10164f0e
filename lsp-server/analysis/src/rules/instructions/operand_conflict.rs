//! Operands that are each allowed, but not together.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "operand-conflict",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The operands fit one by one, but the hardware cannot supply them at once: too many scalar values for the \
        constant bus, two literals, two halves of a dual instruction in one register bank, or an image address \
        of the wrong size. The assembler rejects the line. Moving one operand to a VGPR mostly helps.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_add_f32 v1, s0, s1\n  s_endpgm",
        good: "  v_add_f32 v1, s0, v0\n  s_endpgm",
    },
};
