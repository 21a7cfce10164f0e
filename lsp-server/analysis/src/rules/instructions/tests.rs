//! Which of the instruction reader's findings a file gets. The reader has its own tests against LLVM.

use super::RULES;
use crate::rules::testing::{analyse, check_marks};

const HEADER: &str = ".amdhsa_code_object_version 5\n";

#[track_caller]
fn check(text: &str) {
    for ending in ["\n", " ; a comment\r\n"] {
        let is_plain = |line: &&str| !line.starts_with('#');
        let lines = text.lines().map(|line| format!("{line}{}", if is_plain(&line) { ending } else { "\n" }));
        let text = format!("{HEADER}{}", lines.collect::<String>());
        let mut diagnostics = analyse(&text).diagnostics();
        diagnostics.retain(|diagnostic| RULES.contains(&diagnostic.rule));
        check_marks(&text, &diagnostics);
    }
}

fn fitting(text: &str) -> String {
    analyse(&format!("{HEADER}{text}")).fitting_candidates().description()
}

#[test]
fn a_repeated_line_is_judged_with_the_values_that_it_has_there() {
    let line = "s_mov_b64 s[i:i+1], 0";
    let text =
        format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\ni = 2\n{line}\n{line}\ni = 3\n{line}\ni = 4\n{line}\n");
    let analysis = crate::Analysis::new("k.s".as_ref(), text.clone(), &Default::default(), &[]);
    let lines: Vec<_> = analysis.diagnostics().iter().map(|it| text[..it.at.start].lines().count()).collect();
    assert_eq!(lines, [6]);
}

#[test]
fn a_fault_lies_on_its_operand() {
    check(
        r"
# --mcpu gfx942
base = 1
  v_mov_b64 v[base:base+1], 0
#           ^^^^^^^^^^^^^^ error: v
  v_mov_b23 v0, 0
# ^^^^^^^^^ error: v_mov_b32
  v_mov_b64 v[unset:unset+1], 0
",
    );
}

#[test]
fn a_macro_is_reported_once_and_an_argument_at_its_call() {
    check(
        r"
# --mcpu gfx942
.macro clear pair
  v_mov_b64 \pair, 0
  s_nopp 0
# ^^^^^^ error: s_nop
.endm
  clear v[2:3]
  clear v[3:4]
#       ^^^^^^ error: v
",
    );
}

#[test]
fn with_no_processor_an_error_means_that_none_accepts_the_line() {
    check("v_add_nc_u32 v0, v1, v2\nv_accvgpr_read_b32 v0, a0\n  s_mov_b32 v0, 0\n#           ^^ error: v0\n");
}

#[test]
fn the_instructions_and_the_descriptor_narrow_the_processors() {
    assert_eq!(fitting("v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[4:7], a[0:3]\n"), "gfx950");
    assert_eq!(fitting("v_add_nc_u32 v0, v1, v2\nv_accvgpr_read_b32 v0, a0\n"), "no processor");
    let kernel = "k: v_accvgpr_read_b32 v0, a0\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n";
    assert_eq!(fitting(&format!("{kernel}.end_amdhsa_kernel\n")), "gfx908");
}

#[test]
fn the_wave_size_comes_from_the_flags_and_else_from_the_descriptor() {
    let (compare, mark) = ("k: v_cmp_eq_u32_e32 vcc, v0, v1\n", "#                   ^ error: vcc\n");
    let descriptor = |is_32| format!(".amdhsa_kernel k\n.amdhsa_wavefront_size32 {is_32}\n.end_amdhsa_kernel\n");
    check(&format!("# --mcpu gfx1100\n{compare}"));
    check(&format!("# --mcpu gfx1100\n{compare}{}", descriptor(0)));
    check(&format!("# --mcpu gfx1100\n{compare}{mark}{}", descriptor(1)));
    check(&format!("# --mcpu gfx1100 --mattr +wavefrontsize64\n{compare}{}", descriptor(1)));
}

#[test]
fn an_older_assembler_or_a_newer_processor_gets_no_error() {
    check("# --mcpu gfx942 --llvm 19\n  s_nopp 0\n# ^ warning: LLVM 19 may differ\n");
    check("# --mcpu gfx1310\n  s_nopp 0\n");
}

#[test]
fn an_undecidable_arm_is_judged_only_for_what_no_build_accepts() {
    check(
        r"
# --mcpu gfx942
n = 300
.if flag
  v_add_nc_u32 v0, v1, v2
  v_mov_b32 v[n * 9], 0
  s_nopp 0
# ^ warning: takes this arm
.endif
",
    );
}

#[test]
fn what_is_out_of_sight_may_define_macros_and_labels() {
    check(".include \"absent.inc\"\nv_helper v0\ns_branch elsewhere\n");
}

#[test]
fn a_symbol_that_is_set_too_late() {
    check("# --mcpu gfx942\nds_read_b32 v0, v1 offset:late\n#                         ^^^^ error: late\nlate = 4\n");
    check("# --mcpu gfx942\nds_read_b32 v0, v1 offset:from_the_build\ns_mov_b32 s0, vcc_l\nvcc_l = 4\n");
}

#[test]
fn branches_need_a_label_within_reach() {
    check(
        "1: s_branch 1b\n  s_branch 1f\n#          ^^ error: no label\n  s_branch next\n.type next,@function\nnext:\n",
    );
    let far = |words: usize, mark| format!("s_branch far\n{mark}.fill {words}, 4, 0\nfar:\n");
    check(&far(32_767, ""));
    check(&far(32_768, "#        ^^^ error: 32768 words ahead\n"));
    check("far: .rept 32767\ns_nop 0\n.endr\ns_branch far\ns_branch far\n#        ^^^ error: 32769 words back\n");
}

#[test]
fn a_branch_takes_no_sum() {
    check(
        "top: s_branch top+4\n#             ^^^^^ error: label alone\n  s_branch end - 4\n#          ^ error: label alone\nend:\n",
    );
    check("one: s_nop 0\ntwo: s_branch (one-two)/4\n");
}

#[test]
fn a_register_is_no_number() {
    check(
        "  s_sendmsg m0\n#           ^^ error: a number is needed\n  v_add_f32 v0, |-s2|, v1\n#                 ^^ error: `s2`\n",
    );
    check("ds_read_b32 v0, v1 offset:4*late\n#                           ^^^^ error: `late` is not set\nlate = 4\n");
}

#[test]
fn a_message_names_the_given_processor_and_rests_on_no_guess() {
    check("# --mcpu gfx1102\nflat_load_b32 v0, v[0:1] offset:-4\n#                        ^ error: on gfx1102, not\n");
    check("ds_load_b32 v0, v1\nv_accvgpr_read_b32 v[0:1], a0\n#                  ^ error: takes one VGPR\n");
}
