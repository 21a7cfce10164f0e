//! Registers that are used while their load may still be in flight.

use super::{place, waits};
use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::CodeFacts;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "use-before-wait",
    severity: Severity::Warning,
    check: Check::Code(check),
    explanation: "An instruction reads or overwrites the destination of a load, and on no path from that load does a \
        wait complete it. The hardware does not hold the instruction back, so it may see the old value, or have its \
        own result overwritten. The assembler does not notice, and on a GPU the fault shows only now and then. Vector \
        and LDS loads finish in order, so a wait may leave as many operations as were issued after the load. Scalar \
        loads finish in any order, and need a count of 0.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32 v1, s6\n  s_endpgm",
        good: "  s_waitcnt lgkmcnt(0)\n  v_mov_b32 v1, s6\n  s_endpgm",
    },
};

fn check(model: &Model, code: &CodeFacts, report: &mut Report) {
    for missing in waits::distinct(model, &code.early_uses) {
        let Some(register) = missing.register else { continue };
        let verb = if missing.is_read { "read" } else { "overwritten" };
        let (others, load) = match missing.loads {
            1 => (String::new(), "the load".to_owned()),
            loads => {
                (format!(", the first of {loads},"), format!("the first of {loads} loads that are used too early"))
            }
        };
        let needed = waits::needed(missing);
        let message = format!("`{register}` is {verb} while its load{others} may be in flight; this needs {needed}");
        let finding = place::report(model, &RULE, [missing.load, missing.span], message, report);
        waits::mend(model, missing, finding.label(missing.load, load));
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_fixes};
    use super::RULE;

    const LOADS: &str = "global_load_dword v1, v0, s[0:1] | global_load_dword v2, v0, s[0:1]";

    #[test]
    fn a_wait_may_leave_what_was_issued_since() {
        check(&RULE, "gfx942", &format!("{LOADS} | s_waitcnt vmcnt(1) | v_mov_b32 v3, v1"), &[]);
        check(&RULE, "gfx942", &format!("{LOADS} | s_waitcnt vmcnt(1) | !v_mov_b32 v3, v2"), &["`v2` is read"]);
        check(&RULE, "gfx942", &format!("{LOADS} | !v_mov_b32 v1, 0"), &["needs `s_waitcnt vmcnt(1)`"]);
    }

    #[test]
    fn stores_share_the_counter_only_before_gfx10() {
        let code = "global_load_dword v1, v0, s[0:1] | global_store_dword v0, v0, s[0:1] | s_waitcnt vmcnt(1) | !v_mov_b32 v3, v1";
        check(&RULE, "gfx1030", code, &["vmcnt(0)"]);
        check(&RULE, "gfx900", &code.replace('!', ""), &[]);
        check(&RULE, "", &code.replace('!', ""), &[]);
        check(&RULE, "", &code.replace("vmcnt(1)", "vmcnt(2)"), &["vmcnt(0)"]);
    }

    #[test]
    fn scalar_loads_need_a_count_of_zero() {
        let code = "s_load_dword s4, s[0:1], 0 | ds_read_b32 v1, v0 | s_waitcnt lgkmcnt(1) | !s_mov_b32 s5, s4";
        check(&RULE, "gfx942", code, &["lgkmcnt(0)"]);
        check(
            &RULE,
            "gfx942",
            "ds_read_b32 v1, v0 | s_load_dword s4, s[0:1], 0 | s_waitcnt lgkmcnt(1) | !v_mov_b32 v2, v1",
            &["`v1`"],
        );
    }

    #[test]
    fn gfx12_has_a_counter_for_each_kind() {
        let loads = "s_load_b32 s4, s[0:1], 0 | ds_load_b32 v1, v0 | global_load_b32 v2, v0, s[0:1]";
        check(
            &RULE,
            "gfx1201",
            &format!("{loads} | s_wait_loadcnt_dscnt 0 | v_add_f32 v3, v1, v2 | !v_mov_b32 v3, s4"),
            &["`s_wait_kmcnt 0`"],
        );
        check(&RULE, "gfx1201", &format!("{loads} | s_wait_loadcnt 0 | !v_add_f32 v3, v1, v2"), &["`s_wait_dscnt 0`"]);
    }

    #[test]
    fn a_second_load_of_the_same_kind_may_follow_into_the_register() {
        check(&RULE, "gfx942", "ds_read_b32 v1, v0 | ds_read_b32 v1, v0", &[]);
        check(&RULE, "gfx942", "ds_read_b32 v1, v0 | !global_load_dword v1, v0, s[0:1]", &["overwritten"]);
    }

    #[test]
    fn a_scalar_load_may_be_repeated() {
        let load = "s_load_dword s4, s[0:1], 0";
        check(&RULE, "gfx942", &format!("{load} | {load}"), &[]);
        check(&RULE, "gfx942", &format!("{load} | !{load}x4"), &["overwritten"]);
        check(&RULE, "gfx942", &format!("{load} | s_add_u32 s0, s0, 4 | !{load}"), &["overwritten"]);
    }

    #[test]
    fn a_full_counter_stalls() {
        let code = |later: usize| {
            format!("ds_read_b32 v1, v0 | .rept {later} | ds_read_b32 v2, v0 | .endr | !v_mov_b32 v3, v1")
        };
        check(&RULE, "gfx942", &code(14), &["lgkmcnt(14)"]);
        check(&RULE, "gfx942", &code(15).replace('!', ""), &[]);
    }

    #[test]
    fn a_flat_load_is_done_by_either_counter() {
        check(&RULE, "gfx942", "flat_load_dword v2, v[0:1] | s_waitcnt lgkmcnt(0) | v_mov_b32 v3, v2", &[]);
        check(&RULE, "gfx942", "flat_load_dword v2, v[0:1] | !v_mov_b32 v3, v2", &["`s_waitcnt vmcnt(0) lgkmcnt(0)`"]);
    }

    #[test]
    fn a_load_that_is_waited_for_on_some_path_is_not_reported() {
        check(
            &RULE,
            "gfx942",
            "ds_read_b32 v1, v0 | s_cbranch_scc1 1f | s_waitcnt lgkmcnt(0) | 1: | v_mov_b32 v2, v1",
            &[],
        );
        check(&RULE, "gfx942", "s_cbranch_scc1 1f | ds_read_b32 v1, v0 | 1: | !v_mov_b32 v2, v1", &["`v1`"]);
        check(&RULE, "gfx942", "1: | !v_mov_b32 v2, v1 | ds_read_b32 v1, v0 | s_cbranch_scc1 1b", &["`v1`"]);
    }

    #[test]
    fn a_wait_further_down_a_loop_is_too_late_for_its_first_round() {
        let end = "v_mov_b32 v2, v1 | s_waitcnt 0 | s_cbranch_scc1 1b | 3:";
        for top in ["1:", "s_cbranch_scc1 3f | 1:", "1: | s_cbranch_scc0 3f"] {
            check(&RULE, "gfx942", &format!("ds_read_b32 v1, v0 | {top} | !{end}"), &["`v1`"]);
        }
        // The first round may be the one that skips the use.
        let skipped = "1: | s_cbranch_scc0 2f | v_mov_b32 v2, v1 | 2: | s_waitcnt 0 | s_cbranch_scc1 1b";
        check(&RULE, "gfx942", &format!("ds_read_b32 v1, v0 | {skipped}"), &[]);
    }

    #[test]
    fn the_rounds_of_a_repetition_are_one_mistake() {
        let rounds = |body: &str| format!("i = 0 | .rept 3 | {body} | i = i+1 | .endr");
        let uses = rounds("s_waitcnt lgkmcnt(2) | !v_mov_b32 v9, v[1+i]");
        let code = format!("{} | {uses}", rounds("ds_read_b32 v[1+i], v0"));
        check(&RULE, "gfx942", &code, &["needs `s_waitcnt lgkmcnt(0)`"]);
        check_fixes(&RULE, "gfx942", &code, &["3 | s_waitcnt lgkmcnt(0)", "(2) | s_waitcnt lgkmcnt(0)"]);
    }

    #[test]
    fn a_fix_suits_every_candidate_and_follows_a_label() {
        check_fixes(&RULE, "", "global_load_b32 v1, v0, s[0:1] | v_mov_b32 v2, v1", &["s_waitcnt vmcnt(0)"]);
        check_fixes(&RULE, "gfx942", "ds_read_b32 v1, v0 | l: v_mov_b32 v2, v1", &["l: s_waitcnt lgkmcnt(0) | v_mov"]);
    }

    #[test]
    fn long_jumps_are_followed() {
        let tensile = "s_add_i32 s6, far, 4 | s_add_u32 s4, s4, s6 | s_addc_u32 s5, s5, 0";
        let llvm = "after: | s_add_u32 s4, s4, (far-after)&4294967295 | s_addc_u32 s5, s5, (far-after)>>32";
        for sum in [tensile, llvm, "s_add_u32 s4, s4, 16 | s_addc_u32 s5, s5, 0"] {
            let jump = format!("s_getpc_b64 s[4:5] | {sum} | s_setpc_b64 s[4:5] | s_endpgm");
            check(&RULE, "gfx942", &format!("ds_read_b32 v1, v0 | {jump} | far: | !v_mov_b32 v2, v1"), &["`v1`"]);
        }
    }

    #[test]
    fn what_is_unknown_may_be_the_wait() {
        for unknown in ["s_waitcnt lgkmcnt(N)", "s_swappc_b64 s[4:5], s[6:7]", ".if SLOW | s_waitcnt 0 | .endif"] {
            check(&RULE, "gfx942", &format!("ds_read_b32 v1, v0 | {unknown} | v_mov_b32 v2, v1"), &[]);
        }
        check(&RULE, "gfx942", ".rept N | ds_read_b32 v1, v0 | .endr | v_mov_b32 v2, v1", &[]);
        check(&RULE, "gfx942", ".if A | ds_read_b32 v1, v0 | !v_mov_b32 v2, v1 | .endif", &["`v1`"]);
        check(&RULE, "gfx942", ".if A | ds_read_b32 v1, v0 | .endif | .if B | v_mov_b32 v2, v1 | .endif", &[]);
        check(
            &RULE,
            "gfx942",
            "ds_read_b32 v1, v0 | .if A | v_mov_b32 v[N], 0 | .endif | !v_mov_b32 v2, v1",
            &["`v1`"],
        );
    }

    #[test]
    fn loads_that_one_wait_completes_are_one_mistake() {
        let code = format!(
            "{LOADS} | ds_read_b32 v3, v0 | !v_mov_b32 v4, v1 | v_mov_b32 v4, v2 | !v_mov_b32 v4, v3 | v_mov_b32 v4, v1"
        );
        check(&RULE, "gfx942", &code, &["the first of 2, may be in flight; this needs `s_waitcnt vmcnt(0)`", "`v3`"]);
    }

    #[test]
    fn the_fixes_tighten_or_insert_the_weakest_wait() {
        let fixes = |processor, code: &str, expected: &[&str]| check_fixes(&RULE, processor, code, expected);
        fixes(
            "gfx942",
            &format!("{LOADS} | s_waitcnt lgkmcnt(0) & vmcnt(2) | v_mov_b32 v3, v1"),
            &["s_waitcnt lgkmcnt(0) & vmcnt(1) | v_mov", "vmcnt(2) | s_waitcnt vmcnt(1) | v_mov"],
        );
        fixes(
            "gfx942",
            "ds_read_b32 v1, v0 | s_waitcnt vmcnt(0) | v_mov_b32 v3, v1",
            &["vmcnt(0) lgkmcnt(0)", "s_waitcnt lgkmcnt(0)"],
        );
        fixes(
            "gfx1201",
            "ds_load_b32 v1, v0 | s_wait_loadcnt_dscnt 0x101 | v_mov_b32 v3, v1",
            &["dscnt 0x100", "s_wait_dscnt 0"],
        );
        fixes(
            "gfx942",
            "N = 1 | ds_read_b32 v1, v0 | s_waitcnt lgkmcnt(N) | v_mov_b32 v3, v1",
            &["(N) | s_waitcnt lgkmcnt(0)"],
        );
        fixes("gfx942", "ds_read_b32 v1, v0 | s_cbranch_scc1 1 | v_mov_b32 v3, v1", &[]);
    }

    #[test]
    fn a_use_in_a_macro_is_shown_and_mended_at_its_call() {
        let code = ".macro double r | v_add_u32 v2, \\r, \\r | .endm | double v0 | ds_read_b32 v1, v0 | !double v1";
        check(&RULE, "gfx942", code, &["`v1`"]);
        check_fixes(&RULE, "gfx942", code, &["s_waitcnt lgkmcnt(0) | double v1"]);
    }

    #[test]
    fn a_function_with_no_descriptor_is_checked_too() {
        let function = "s_endpgm | .type f,@function | f: | ds_read_b32 v1, v0 | !v_mov_b32 v2, v1";
        check(&RULE, "gfx942", function, &["`v1`"]);
    }

    #[test]
    fn the_count_suffices_on_the_path_with_the_fewest_loads() {
        let code =
            "ds_read_b32 v1, v0 | s_cbranch_scc1 1f | ds_read_b32 v2, v0 | 1: | ds_read_b32 v3, v0 | !v_mov_b32 v4, v1";
        check(&RULE, "gfx942", code, &["lgkmcnt(1)"]);
    }
}
