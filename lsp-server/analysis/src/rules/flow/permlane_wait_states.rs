//! Swaps of lanes that follow a write to their registers, or to EXEC, too soon.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "permlane-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx950, the ISA requires two wait states between a VALU write to a VGPR and a `v_permlane16_swap_b32` \
        or `v_permlane32_swap_b32` of it, and four after a VALU write to EXEC. The assembler does not notice. \
        Some shipping kernels have fewer, so this has a name of its own.",
    example: Example {
        replaces: "amdhsa--gfx942\n…\n  s_endpgm\n…\namdhsa--gfx942",
        bad: "amdhsa--gfx950\n…\n  v_mov_b32 v1, v0\n  v_permlane32_swap_b32 v0, v1\n  s_endpgm\n…\namdhsa--gfx950",
        good: "amdhsa--gfx950\n…\n  v_mov_b32 v1, v0\n  s_nop 1\n  v_permlane32_swap_b32 v0, v1\n  s_endpgm\n…\namdhsa--gfx950",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn both_registers_are_read() {
        check(&RULE, "gfx950", "v_mov_b32 v1, 0 | !v_permlane16_swap_b32 v1, v0", &["2 wait states"]);
        check(&RULE, "gfx950", "v_mov_b32 v2, 0 | v_permlane16_swap_b32 v1, v0", &[]);
    }
}
