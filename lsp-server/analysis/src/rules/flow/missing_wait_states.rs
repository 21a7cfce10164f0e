//! Instructions that follow one whose result the hardware does not hold them back for.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "missing-wait-states",
    severity: Severity::Warning,
    check: Check::Code(super::hazards::check),
    explanation: "For some pairs of instructions the hardware does not check the dependency, and the ISA requires a number \
        of other instructions between them. With fewer, the second may see an old value. `s_nop N` counts as N + \
        1 states, and any other instruction as one. The assembler does not notice, and unlike a compiler it adds \
        none.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_rcp_f32 v1, v0\n  v_mul_f32 v2, v1, v0\n  s_endpgm",
        good: "  v_rcp_f32 v1, v0\n  s_nop 0\n  v_mul_f32 v2, v1, v0\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_fixes};
    use super::RULE;

    const SELECT: &str = "v_readfirstlane_b32 s4, v0 | s_nop 1 | !v_readlane_b32 s5, v0, s4";

    #[test]
    fn it_says_how_many_are_needed_and_how_many_there_are() {
        check(
            &RULE,
            "gfx900",
            SELECT,
            &["4 wait states between a VALU write to `s4` and its use as the number of a lane, but there are 2"],
        );
        check_fixes(&RULE, "gfx900", SELECT, &["s_nop 1 | s_nop 1 | v_readlane"]);
        check(&RULE, "gfx1030", &SELECT.replace('!', ""), &[]);
    }

    #[test]
    fn with_no_processor_all_candidates_must_agree() {
        check(&RULE, "", &SELECT.replace('!', ""), &[]);
        check(&RULE, "", &format!("v_accvgpr_write_b32 a0, 0 | {SELECT}"), &["4 wait states"]);
    }

    #[test]
    fn a_scalar_write_ends_the_hazard() {
        check(&RULE, "gfx942", "v_cmpx_eq_u32 vcc, 0, v0 | s_mov_b64 exec, -1 | v_readfirstlane_b32 s4, v0", &[]);
        check(
            &RULE,
            "gfx942",
            "v_cmpx_eq_u32 vcc, 0, v0 | s_mov_b32 s5, -1 | !v_readfirstlane_b32 s4, v0",
            &["`exec`"],
        );
    }

    #[test]
    fn what_is_unknown_may_be_the_states() {
        for unknown in ["s_nop N", ".p2align 6", ".if SLOW | s_nop 7 | .endif"] {
            check(&RULE, "gfx900", &SELECT.replace("s_nop 1", unknown).replace('!', ""), &[]);
        }
    }

    #[test]
    fn only_a_vector_instruction_parts_two_wmmas() {
        let first = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], v[0:7] | s_nop 3";
        let code = format!("{first} | !v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]");
        check(&RULE, "gfx1100", &code, &["1 vector instruction"]);
        check_fixes(&RULE, "gfx1100", &code, &["s_nop 3 | v_nop | v_wmma"]);
    }
}
