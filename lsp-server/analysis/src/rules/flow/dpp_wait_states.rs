//! DPP that follows a write to its source, or to EXEC, too soon.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "dpp-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx8 and gfx9, DPP reads its first source early. The ISA requires two wait states after a VALU writes \
        that VGPR, and five after one writes EXEC. The assembler does not notice. Some shipping kernels have \
        fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32 v1, v0\n  v_add_f32_dpp v2, v1, v0 row_shr:1\n  s_endpgm",
        good: "  v_mov_b32 v1, v0\n  s_nop 1\n  v_add_f32_dpp v2, v1, v0 row_shr:1\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn only_the_first_source_counts() {
        check(&RULE, "gfx900", "v_mov_b32 v1, 0 | v_nop | !v_add_f32_dpp v2, v1, v0 row_shr:1", &["but there is 1"]);
        check(&RULE, "gfx900", "v_mov_b32 v1, 0 | v_add_f32_dpp v1, v0, v1 row_shr:1", &[]);
        check(&RULE, "gfx900", "v_mov_b32 v[N], 0 | v_add_f32_dpp v2, v1, v0 row_shr:1", &[]);
    }
}
