//! Modifiers that an instruction does not take.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "invalid-modifier",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A modifier is unknown, belongs to another processor, is out of range or stands in the wrong order. The \
        assembler rejects the line. Cache policies are `glc` and `slc` on most processors, `sc0`, `sc1` and `nt` \
        on gfx942 and gfx950, and `th:` and `scope:` from gfx12.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_add_f32 v1, v0, v0 clmap\n  s_endpgm",
        good: "  v_add_f32 v1, v0, v0 clamp\n  s_endpgm",
    },
};
