//! Vector instructions that read an SGPR which another has just written.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "sgpr-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx942 and gfx950, the ISA requires two wait states between a VALU write to an SGPR and a VALU that \
        reads it as data. A carry, or the mask of `v_cndmask_b32`, needs none. The assembler does not notice. \
        Some shipping kernels have fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_readfirstlane_b32 s8, v0\n  v_add_u32 v1, s8, v0\n  s_endpgm",
        good: "  v_readfirstlane_b32 s8, v0\n  s_nop 1\n  v_add_u32 v1, s8, v0\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn masks_and_carries_are_forwarded() {
        check(&RULE, "gfx942", "v_cmp_eq_u32 s[4:5], 0, v0 | !v_mov_b32 v1, s4", &["2 wait states"]);
        check(&RULE, "gfx942", "v_cmp_eq_u32 s[4:5], 0, v0 | v_cndmask_b32 v1, 0, 1, s[4:5]", &[]);
        check(&RULE, "gfx942", "v_add_co_u32 v1, vcc, v0, v0 | v_addc_co_u32 v2, vcc, 0, v0, vcc", &[]);
        check(&RULE, "gfx942", "v_cmp_eq_u32 s[4:5], 0, v0 | v_mov_b32 v1, s[N]", &[]);
    }
}
