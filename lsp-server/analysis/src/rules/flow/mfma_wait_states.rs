//! Instructions that touch the registers of an MFMA too soon, and MFMAs that follow a write too soon.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "mfma-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "An MFMA takes 2 to 16 passes, and the hardware holds back no instruction that touches its result or \
        overwrites its C. The ISA requires wait states that depend on the passes, and two between a VALU write \
        and an MFMA that reads it. Adding into the very same registers needs none, or few. The assembler does \
        not notice. Some shipping kernels have fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 0\n  v_mov_b32 v1, v4\n  s_endpgm",
        good: "  v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 0\n  s_nop 3\n  v_mov_b32 v1, v4\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_fixes};
    use super::RULE;

    const TILE: &str = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]";

    #[test]
    fn one_early_read_is_reported_for_all() {
        let code = format!("{TILE} | s_nop 1 | !v_accvgpr_read_b32 v4, a0 | v_accvgpr_read_b32 v5, a1");
        check(&RULE, "gfx942", &code, &["7 wait states between an MFMA of 4 passes that writes `a0` and a read of it"]);
        check(&RULE, "gfx950", &code, &["8 wait states"]);
        check_fixes(&RULE, "gfx942", &code, &["s_nop 1 | s_nop 4 | v_accvgpr_read"]);
    }

    #[test]
    fn a_long_shortage_takes_two_nops() {
        let code = "v_mfma_f32_32x32x2f32 a[0:15], v0, v1, 0 | v_accvgpr_read_b32 v4, a0";
        check_fixes(&RULE, "gfx90a", code, &["s_nop 15 | s_nop 2 | v_accvgpr_read"]);
    }

    #[test]
    fn accumulating_needs_none_and_the_next_mfma_stalls() {
        let other = TILE.replace("a[0:3]", "a[4:7]");
        check(&RULE, "gfx942", &format!("{TILE} | {TILE}"), &[]);
        check(&RULE, "gfx942", &format!("{TILE} | {other} | s_nop 2 | v_accvgpr_read_b32 v4, a0"), &[]);
        check(&RULE, "gfx942", &format!("{TILE} | {other} | s_nop 1 | !v_accvgpr_read_b32 v4, a0"), &["are 6"]);
    }

    #[test]
    fn with_no_processor_the_least_counts() {
        check(&RULE, "", &format!("{TILE} | s_nop 6 | v_accvgpr_read_b32 v4, a0"), &[]);
        check(&RULE, "", &format!("{TILE} | s_nop 5 | !v_accvgpr_read_b32 v4, a0"), &["7 wait states"]);
    }
}
