//! A failing and a passing line for each check, judged by this crate and by llvm-mc.

use std::collections::BTreeSet;

use amdhsa_syntax::asm::Cursor;

use super::*;
use crate::testing::{Symbols, assemble, candidate};
use crate::{Fault, FaultKind, read};

/// A processor, and a line with `{failing|passing}` in it. A `^` marks the start of the text at fault.
const CASES: &str = "
gfx90a v_add_f32 v0, {^lds_direct|v2}, v1
gfx906 v_mov_b32_sdwa v0, {^lds_direct|v2}
gfx906 {v_subrev_f32|v_sub_f32} v0, ^lds_direct, v1
gfx906 v_add_f32_e64 v0, {v1, ^lds_direct|lds_direct, v1}
gfx906 v_fma_f32 v0, v1, v2, {^65|64}
gfx1250 v_lshl_add_u64 v[0:1], v[2:3], 1, {^0x123456789|0x12345678}
gfx906 s_add_u32 s0, 65, {^66|65}
gfx1030 v_fma_f32 v0, 65, v1, {^66|65}
gfx1030 v_fma_f32 v0, -1.5, v1, {^-0x40400000|0xbfc00000}
gfx1030 v_fmaak_f32 v0, 65, v1, {^66|65}
gfx1100 v_dual_mov_b32 v0, 65 :: v_dual_mov_b32 v1, {^66|65}
gfx906 v_add_f32_e64 v0, s0, {^s1|s0}
gfx906 v_cndmask_b32 v0, {^s0|0}, v1, vcc
gfx906 v_madak_f32 v0, {s0|v2}, v1, ^65
gfx906 v_div_fmas_f32 v0, {^s0|v3}, v1, v2
gfx906 v_writelane_b32 v0, s0, {^s1|m0}
gfx1030 v_fma_f32 v0, s0, s1, {^s2|null}
gfx1030 v_lshlrev_b64 v[0:1], s0, {^s[2:3]|v[2:3]}
gfx1250 {v_lshlrev|v_lshrrev}_b64 v[0:1], s0, ^s[2:3]
gfx1100 v_add_f32_e64_dpp v0, v1, {^s2|v2} row_shl:1
gfx1030 v_movrels_b32_sdwa v0, {^s0|v1}
gfx1250 v_dual_fma_f32 v0, {^abs(v1)|-v1}, v2, v3 :: v_dual_mov_b32 v4, 0
gfx1100 v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 {^v2|v1}, 0
gfx1250 v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 {^v0|v2}, 0
gfx1100 v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, {^v8|v9}
gfx1201 v_dual_mov_b32 v0, v4 :: {v_dual_add_f32 v1, ^v8, v2|v_dual_mov_b32 v1, v8}
gfx1100 v_dual_fmac_f32 v0, v4, v5 :: v_dual_fmamk_f32 v1, v6, 65, {^v2|v3}
gfx1250 v_dual_add_f32 v0, v4, v5 :: v_dual_add_f32 v1, {^v8|v4}, v6
gfx1100 v_fma_f16 v0.l, {v1.l|v1.h}, v2.l, v3.l ^op_sel:[1,0,0,0]
gfx700 v_mad_u32_u24 v0, 0, 0, 0 {^clamp|}
gfx1030 v_permlane16_b32 v0, v1, s0, s1 ^op_sel:[1,1,{1|0}]
gfx942 v_dot2_f32_f16 v0, 0, 0, 0 ^op_sel:[{1|0},0,0]
gfx1100 v_dot2_f16_f16 v0, v1, v2, v3 ^op_sel:[{1,0,0|0,0,1},0]
gfx1250 v_pk_add_f32 v[0:1], ^s[0:1], v[2:3] {|op_sel_hi:[0,1]}
gfx1201 v_dot4_f32_fp8_fp8 v0, v1, v2, v3 ^neg_lo:[{1,0,0|0,0,1}]
gfx1201 v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[10:11], v[0:7] ^neg_lo:[{0,0,1|1,1,0}]
gfx1100 v_wmma_i32_16x16x16_iu8 v[0:7], v[8:11], v[12:15], ^{v[0:3]|v[0:7]} neg_lo:[0,0,1]
gfx90a v_ceil_f64 v[0:1], v[2:3] {^row_shl|row_newbcast}:1
gfx950 v_cvt_pk_f32_fp8 v[0:1], v2 {^row_shl|row_newbcast}:1
gfx803 v_mac_f32_sdwa v0, v1, v2 ^dst_sel:{WORD_1|DWORD}
gfx906 v_div_scale_f32 v0, vcc, {^abs(v1)|-v1}, 0, 0
gfx700 image_load v0, v0, s[0:7] dmask:1 {^d16|}
gfx1030 ^image_load v0, v0, s[0:7] dmask:1 {|dim:1D}
gfx1030 image_msaa_load v0, v[0:2], s[0:7] dmask:1 ^dim:{3D|2D_MSAA}
gfx1250 tensor_load_to_lds s[0:3], s[4:11] {^r128|}
gfx906 image_atomic_add v0, v0, s[0:7] ^dmask:{2|1}
gfx906 image_gather4 v[0:3], v0, s[0:7], s[8:11] ^dmask:{3|2}
gfx906 image_load ^v0, v0, s[0:7] dmask:3 {|d16}
gfx1030 image_load v0, {^v0|v[0:1]}, s[0:7] dmask:1 dim:2D
gfx1030 image_sample_c_l v0, [^v0, v2, v4{|, v6}], s[0:7], s[8:11] dmask:1 dim:2D
gfx1030 image_bvh_intersect_ray v[0:3], ^v[0:7], s[0:3] {|a16}
gfx1030 global_load_dword v0, v[0:1], off ^offset:{2048|2047}
gfx906 flat_load_dword v0, v[0:1] ^offset:{-1|4095}
gfx803 flat_load_dword v0, v[0:1] ^offset:{4|0}
gfx906 s_load_dword s0, s[0:1], ^{0x100000|-4}
gfx906 s_buffer_load_dword s0, s[0:3], ^{-4|4}
gfx1201 buffer_load_b32 v0, off, s[0:3], s0 ^offset:{-1|65536}
gfx906 ds_read_b32 v0, v1 ^offset:{65536|65535}
gfx90a ds_add_u32 v0, v1 {^gds|}
gfx906 buffer_{store|load}_dword v[0:1], off, s[0:3], 0 ^tfe
gfx1100 s_waitcnt_vscnt {^s0|null}, 0
gfx906 s_load_dword s0, s[0:1], ^{scc|src_scc}
gfx908 v_accvgpr_write_b32 a0, {^s0|v0}
gfx908 v_mfma_f32_4x4x1f32 a[0:3], v0, v1, {^0|a[0:3]}
gfx950 v_mfma_f32_16x16x128_f8f6f4 v[0:3], ^v[0:{7|3}], v[0:7], 0 cbsz:4
gfx1250 v_wmma_f32_16x16x128_f8f6f4 v[0:7], ^v[8:15], v[16:31], 0 {|matrix_a_fmt:MATRIX_FMT_FP4}
gfx90a v_mfma_f32_16x16x1f32 a[0:15], v0, v1, ^a[{2:17|16:31}]
gfx942 v_mfma_f64_4x4x4_4b_f64 a[0:1], v[0:1], v[2:3], 0 ^{blgp:1|neg:[1,0,0]}
gfx1250 global_load_b32 v0, {v[0:1], off|v0, s[0:1]} ^scale_offset
gfx906 s_load_dword s0, s[0:1], 0 ^{slc|glc}
gfx700 s_load_dword s0, s[0:1], 0 {^glc|}
gfx906 flat_atomic_add ^v0, v[0:1], v2 {|glc}
gfx942 global_atomic_add v[0:1], v2, off ^{sc0|sc1}
gfx1201 global_atomic_add_u32 ^v0, v[0:1], v2, off {|th:TH_ATOMIC_RETURN}
gfx1201 global_load_b32 v0, v[0:1], off ^th:TH_{STORE|LOAD}_NT
gfx1201 global_load_b32 v0, v[0:1], off ^th:TH_LOAD_BYPASS {|scope:SCOPE_SYS}
gfx1201 s_load_b32 s0, s[0:1], 0 ^th:TH_LOAD_NT{_RT|}
gfx908 flat_atomic_add ^{a0, v[0:1], a2|v0, v[0:1], v2} glc
gfx908 ds_gws_init {^a0|v0} gds
gfx90a v_add_f64 ^v[{1:2|2:3}], 0, 0
gfx90a ds_gws_init ^{v1|v2} gds
";

struct Case {
    processor: &'static str,
    failing: String,
    blamed: usize,
    passing: String,
}

fn cases() -> impl Iterator<Item = Case> {
    CASES.lines().filter_map(|line| line.split_once(' ')).map(|(processor, line)| {
        let [before, failing, passing, after] = line.splitn(4, ['{', '|', '}']).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (failing, passing) = (format!("{before}{failing}{after}"), format!("{before}{passing}{after}"));
        Case {
            processor,
            blamed: failing.find('^').unwrap(),
            failing: failing.replace('^', ""),
            passing: passing.replace('^', ""),
        }
    })
}

fn faults(processor: &str, line: &str) -> Vec<Fault> {
    read(&mut Cursor::new(line, 0), &Symbols, candidate(processor).alone()).faults
}

#[test]
fn each_fault_is_on_its_operand_and_each_fix_cures_it() {
    let mut wrong = Vec::new();
    for Case { processor, failing, blamed, passing } in cases() {
        let found = faults(processor, &failing);
        let is_cured = |fix: &crate::Fix| faults(processor, &crate::testing::apply(&failing, fix)).is_empty();
        let is_right = |it: &Fault| it.kind.is_error() && it.range.start == blamed && it.fixes.iter().all(is_cured);
        if found.len() != 1 || !is_right(&found[0]) || !faults(processor, &passing).is_empty() {
            wrong.push(format!("{processor} {failing}: {found:?}, then {:?}", faults(processor, &passing)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_check_has_a_failing_line() {
    let mut failed = BTreeSet::new();
    for case in cases() {
        let alone = candidate(case.processor).alone();
        let Some(instruction) = read(&mut Cursor::new(&case.failing, 0), &Symbols, alone).instruction else { continue };
        for (index, check) in CHECKS.iter().enumerate().filter(|(_, check)| (check.applies)(instruction.opcode())) {
            let run = |trial: &trial::Trial| {
                (check.run)(&Subject { instruction: &instruction, text: &case.failing, trial, kind: check.kind })
            };
            if trial::run(&mut Verdict::new(alone), run).is_none() {
                failed.insert(index);
            }
        }
    }
    assert_eq!(failed, (0..CHECKS.len()).collect());
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_rejects_each_failing_line_and_accepts_each_passing_one() {
    for processor in cases().map(|case| case.processor).collect::<BTreeSet<_>>() {
        let own = cases().filter(|case| case.processor == processor);
        let lines: Vec<String> = own.flat_map(|case| [case.failing, case.passing]).collect();
        for (index, verdict) in assemble(processor, &lines).iter().enumerate() {
            assert_eq!(verdict.is_ok(), index % 2 == 1, "{processor} {}: {verdict:?}", lines[index]);
        }
    }
}

#[test]
fn an_outdated_line_is_no_error() {
    let kinds = |processor: &str, line: &str| faults(processor, line).iter().map(|it| it.kind).collect::<Vec<_>>();
    assert_eq!(kinds("gfx1201", "s_waitcnt vmcnt(0)"), [FaultKind::Outdated]);
    assert_eq!(kinds("gfx1100", "s_waitcnt vmcnt(0)"), []);
    assert_eq!(kinds("gfx1100", "s_or_b64 exec, exec, s[0:1]"), [FaultKind::Outdated]);
    assert_eq!(kinds("gfx1100", "s_or_b64 s[0:1], s[0:1], s[2:3]"), []);
    assert_eq!(kinds("gfx942", "s_or_b64 exec, exec, s[0:1]"), []);
}

#[test]
fn an_unknown_operand_silences_only_what_depends_on_it() {
    let errors = |line: &str| faults("gfx942", line).len();
    assert_eq!(errors("v_fma_f32 v0, s[unknown], s1, unknown"), 0);
    assert_eq!(errors("v_fma_f32 v[unknown], s0, s1, v2"), 1);
    assert_eq!(errors("global_load_dwordx2 v[unknown:unknown+1], v[0:1], off offset:unknown"), 0);
    assert_eq!(errors("global_load_dwordx2 v[1:2], v[0:1], off offset:unknown"), 1);
}
