//! Reads of a VGPR just after SDWA or `op_sel` has written part of it.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "partial-write-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx942 and gfx950, a result that `dst_sel` or `op_sel` moves to part of a VGPR is not forwarded. The \
        ISA requires one wait state before a VALU reads it. The assembler does not notice. Some shipping kernels \
        have fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32_sdwa v0, v0 dst_sel:WORD_1\n  v_add_u32 v1, v0, v0\n  s_endpgm",
        good: "  v_mov_b32_sdwa v0, v0 dst_sel:WORD_1\n  s_nop 0\n  v_add_u32 v1, v0, v0\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn only_a_moved_result_counts() {
        check(&RULE, "gfx942", "v_fma_f16 v1, v0, v0, v0 op_sel:[0,0,0,1] | !v_mov_b32 v2, v1", &["part of `v1`"]);
        check(&RULE, "gfx942", "v_fma_f16 v1, v0, v0, v0 op_sel:[1,1,1,0] | v_mov_b32 v2, v1", &[]);
        check(&RULE, "gfx942", "v_mov_b32_sdwa v1, v0 dst_sel:DWORD src0_sel:WORD_1 | v_mov_b32 v2, v1", &[]);
    }
}
