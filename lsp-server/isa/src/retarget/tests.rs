//! Lines of one generation, and what they become on another.

use amdhsa_schemas::instructions::Name;
use amdhsa_schemas::retarget::retargeting;

use super::*;
use crate::read;
use crate::testing::{Symbols, apply, assemble, candidate};

/// A target, a line, and after `=>` its new lines with ` / ` between them. A `?` marks a fix that changes the meaning,
/// and `none` a line that has no fix.
const CASES: &str = "
gfx942 s_load_b64 s[0:1], s[2:3], 0x10 => s_load_dwordx2 s[0:1], s[2:3], 0x10
gfx942 v_max_num_f32_e32 v0, v1, v2 => v_max_f32_e32 v0, v1, v2
gfx90a global_atomic_max_num_f64 v[0:1], v[2:3], off => global_atomic_max_f64 v[0:1], v[2:3], off
gfx1030 v_add_u32 v0, v1, v2 => v_add_nc_u32 v0, v1, v2
gfx942 v_add_nc_u32 v0, v1, v2 => v_add_u32 v0, v1, v2
gfx803 v_add_nc_u32 v0, v1, v2 => ? v_add_u32 v0, vcc, v1, v2
gfx942 v_add_u32 v0, vcc, v1, v2 => v_add_co_u32 v0, vcc, v1, v2
gfx1201 v_add_co_u32_e32 v0, vcc, v1, v2 => v_add_co_u32 v0, vcc_lo, v1, v2
gfx1100 v_addc_co_u32 v0, s[four:four+1], v1, v2, vcc => v_add_co_ci_u32 v0, s[four], v1, v2, vcc_lo
gfx942 v_add_co_ci_u32_e64 v0, null, v1, v2, vcc_lo => ? v_addc_co_u32_e64 v0, vcc, v1, v2, vcc
gfx942 v_cmp_eq_u32 s4, v0, v1 => ? v_cmp_eq_u32 s[4:5], v0, v1
gfx942 v_cmp_eq_u32 s[four], v0, v1 => ? v_cmp_eq_u32 s[four:four+1], v0, v1
gfx942 s_and_saveexec_b32 s0, scc => none
gfx700 s_load_b32 s0, s[0:1], 0x10 => none
gfx942 v_cmp_eq_u32 s5, v0, v1 => none
gfx1100 v_cmpx_lt_u32 vcc, v0, v1 => v_cmpx_lt_u32 v0, v1 / s_mov_b32 vcc_lo, exec_lo
gfx942 v_cmpx_lt_u32_e64 v0, v1 => ? v_cmpx_lt_u32_e64 vcc, v0, v1
gfx1100 s_and_saveexec_b64 s[0:1], vcc => s_and_saveexec_b32 s0, vcc_lo
gfx1100 s_andn2_b64 exec, exec, s[2:3] => s_andn2_b32 exec_lo, exec_lo, s2
gfx942 s_and_saveexec_b32 s2, vcc_lo => ? s_and_saveexec_b64 s[2:3], vcc
gfx1100 v_mac_f32 v0, v1, v2 => ? v_fmac_f32 v0, v1, v2
gfx942 v_dot4_i32_iu8 v0, v1, v2, v3 => none
gfx1201 s_waitcnt vmcnt(0) lgkmcnt(0) => s_wait_loadcnt_dscnt 0x0 / s_wait_storecnt 0 / s_wait_kmcnt 0
gfx1250 s_waitcnt vmcnt(2) => s_wait_loadcnt 0 / s_wait_storecnt 0
gfx1201 s_waitcnt lgkmcnt(3) => s_wait_dscnt 3
gfx1201 s_waitcnt lgkmcnt(four) => s_wait_dscnt 0 / s_wait_kmcnt 0
gfx942 s_wait_loadcnt_dscnt 0x301 => s_waitcnt vmcnt(3) lgkmcnt(1)
gfx1100 s_wait_storecnt 0x2 => s_waitcnt_vscnt null, 2
gfx942 s_waitcnt_vscnt null, 0x0 => s_waitcnt vmcnt(0)
gfx942 s_wait_asynccnt 0 => none
gfx942 global_load_dword v0, v[0:1], off glc slc => global_load_dword v0, v[0:1], off sc0 nt sc1
gfx1030 global_load_dword v0, v[0:1], off sc1 => global_load_dword v0, v[0:1], off glc dlc
gfx1201 global_store_dword v[0:1], v2, off sc1 nt => global_store_dword v[0:1], v2, off th:TH_STORE_NT scope:SCOPE_DEV
gfx1201 global_atomic_add v0, v[0:1], v2, off sc0 => global_atomic_add v0, v[0:1], v2, off th:TH_ATOMIC_RETURN scope:SCOPE_DEV
gfx942 global_atomic_add_u32 v[0:1], v2, off scope:SCOPE_DEV => global_atomic_add v[0:1], v2, off
gfx1201 buffer_load_dword v0, v1, s[0:3], 0 offen nt => buffer_load_dword v0, v1, s[0:3], null offen th:TH_LOAD_NT
gfx942 buffer_load_b32 v0, v1, s[0:3], null offen => buffer_load_dword v0, v1, s[0:3], 0 offen
gfx942 buffer_load_b32 v0, v1, s[0:3], null offen offset:4096 => none
gfx1100 buffer_inv sc1 => buffer_gl1_inv / buffer_gl0_inv
gfx1201 s_barrier => s_barrier_signal -1 / s_barrier_wait -1
gfx942 s_barrier_signal -1 =>
gfx942 s_barrier_wait -1 => s_barrier
gfx942 s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) =>
gfx1100 s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP) => none
gfx942 s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME) => s_memrealtime s[0:1]
gfx1201 s_cmpk_lt_i32 s0, 0xfff0 => s_cmp_lt_i32 s0, -16
gfx1100 ds_cmpst_rtn_b32 v0, v1, v2, v3 offset:4 => ds_cmpstore_rtn_b32 v0, v1, v3, v2 offset:4
gfx1100 v_mov_b32_dpp v0, v1 row_newbcast:four => v_mov_b32_dpp v0, v1 row_share:four
gfx1100 v_mov_b64 v[four:four+1], -1 => v_mov_b32 v[four], -1 / v_mov_b32 v[four+1], -1
gfx1100 v_pk_mul_f32 v[0:1], v[0:1], v[2:3] op_sel_hi:[0,1] => v_mul_f32 v1, v0, v3 / v_mul_f32 v0, v0, v2
gfx1100 v_pk_mov_b32 v[0:1], v[0:1], v[0:1] op_sel:[1,0] => none
gfx1100 v_lshl_add_u64 v[0:1], s[0:1], 0, v[0:1] => ? v_add_co_u32 v0, vcc_lo, s0, v0 / v_add_co_ci_u32 v1, vcc_lo, s1, v1, vcc_lo
gfx942 s_load_b96 s[4:6], s[0:1], 0x10 => s_load_dword s6, s[0:1], 0x10+8 / s_load_dwordx2 s[4:5], s[0:1], 0x10
gfx942 v_dual_mov_b32 v0, 0 :: v_dual_add_nc_u32 v1, 1, v0 => v_add_u32 v1, 1, v0 / v_mov_b32 v0, 0
gfx942 v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0 => none
gfx1201 v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3] => none
";

fn cases() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    CASES.lines().filter_map(|case| {
        let (target, (line, expected)) =
            case.split_once(' ').and_then(|(it, rest)| Some((it, rest.split_once(" =>")?)))?;
        Some((target, line, expected.trim()))
    })
}

#[test]
fn a_line_with_a_fault_becomes_the_targets_own() {
    let mut wrong = Vec::new();
    for (target, line, expected) in cases() {
        let (cursor, candidates) = (Cursor::new(line, 0), candidate(target).alone());
        assert!(!read(&mut { cursor }, &Symbols, candidates).faults.is_empty(), "{target} accepts {line}");
        let shown =
            |fix: Fix| format!("{}{}", if fix.retargets { "" } else { "? " }, apply(line, &fix).replace('\n', " / "));
        let found = fix(cursor, &Symbols, candidates, false).map_or("none".to_owned(), shown);
        if found != expected {
            wrong.push(format!("{target} {line} => {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_accepts_each_result() {
    let targets: std::collections::BTreeSet<&str> = cases().map(|(target, ..)| target).collect();
    for target in targets {
        let results =
            cases().filter(|case| case.0 == target && case.2 != "none").map(|case| case.2.trim_start_matches('?'));
        let lines: Vec<&str> = [".set four, 4"].into_iter().chain(results.flat_map(|text| text.split(" / "))).collect();
        for (line, verdict) in lines.iter().zip(assemble(target, &lines)) {
            assert!(verdict.is_ok(), "{target} {line}: {verdict:?}");
        }
    }
}

#[test]
fn new_lines_are_laid_out_as_the_old_one() {
    let fixed = |text: &str, target: &str, has_images: bool| {
        let cursor = Cursor::new(text, text.find("s_").unwrap());
        apply(text, &fix(cursor, &Symbols, candidate(target).alone(), has_images).unwrap())
    };
    let barrier = "a:\ts_barrier_signal -1\r\n  \ts_barrier_wait -1 ; all\r\n";
    assert_eq!(fixed("a:\ts_barrier ; all\r\n", "gfx1201", false), barrier);
    assert_eq!(fixed("a:\n  s_clause 1\nb:\n", "gfx942", false), "a:\nb:\n");
    assert_eq!(fixed("  s_clause 1 ; why\n", "gfx942", false), "   ; why\n");
    assert!(fixed("s_waitcnt vmcnt(0)", "gfx1201", true).ends_with("s_wait_samplecnt 0\ns_wait_bvhcnt 0"));
}

#[test]
fn the_table_names_only_instructions_that_exist() {
    let table = retargeting();
    let results = table.sequences.iter().flat_map(|row| &row.to).filter_map(|line| line.split(' ').next());
    let names =
        table.sequences.iter().flat_map(|row| &row.from).chain(table.synonyms.iter().flat_map(|row| &row.names));
    let all = names.chain(&table.false_aliases).map(String::as_str).chain(results);
    assert_eq!(all.filter(|name| Name::find(name).is_none()).collect::<Vec<_>>(), [""; 0]);
}
