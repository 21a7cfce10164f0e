//! Reads of one lane of a VGPR that a VALU has just written.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "readlane-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx942 and gfx950, the ISA requires one wait state between a VALU write to a VGPR and a \
        `v_readlane_b32` or `v_readfirstlane_b32` of it. \
        The assembler does not notice. Some shipping kernels have fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32 v1, v0\n  v_readfirstlane_b32 s8, v1\n  s_endpgm",
        good: "  v_mov_b32 v1, v0\n  s_nop 0\n  v_readfirstlane_b32 s8, v1\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn earlier_processors_need_none() {
        check(&RULE, "gfx942", "v_mov_b32 v1, 0 | !v_readlane_b32 s4, v1, 0", &["1 wait state"]);
        check(&RULE, "gfx90a", "v_mov_b32 v1, 0 | v_readlane_b32 s4, v1, 0", &[]);
    }
}
