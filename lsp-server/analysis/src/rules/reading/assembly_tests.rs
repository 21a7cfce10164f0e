use crate::Options;
use crate::rules::reading;
use crate::rules::testing::{Analysis, analyse_as, check_marks, options_in};

const TARGET: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n";

fn analyse(name: &str, text: &str) -> Analysis {
    let includes = [
        ("lib/sizes.inc", ".set from_include, 12\n"),
        ("sizes.h", "#ifndef H\n#define H\n#define FROM_HEADER 5\n#endif"),
    ];
    let options =
        Options { include_dirs: vec!["lib".into()], defines: vec![("GIVEN".into(), "3".into())], ..options_in(text) };
    analyse_as(name, text, &options, &includes)
}

/// The value of `x` at the end.
fn x_in(name: &str, text: &str) -> Option<i64> {
    let text = format!("{text}\n{TARGET}");
    analyse(name, &text).evaluate("x", crate::Position::in_main(text.len()))
}

fn x(text: &str) -> Option<i64> {
    x_in("k.s", text)
}

/// Compares the marks with what reading reports.
#[track_caller]
fn check_in(name: &str, text: &str) {
    let mut diagnostics = analyse(name, text).diagnostics();
    diagnostics.retain(|diagnostic| reading::RULES.contains(&diagnostic.rule));
    check_marks(text, &diagnostics);
}

#[track_caller]
fn check(text: &str) {
    check_in("k.s", text);
}

/// The text that each block gives under the key `a`.
fn values_in(name: &str, text: &str) -> Vec<String> {
    let analysis = analyse(name, text);
    analysis.blocks().iter().map(|block| format!("{:?}", block.root().unwrap().get("a").unwrap())).collect()
}

fn argument(parameters: &str, body: &str, call: &str) -> String {
    let text = format!(".macro m {parameters}\n.amdgpu_metadata\na: \"{body}\"\n.end_amdgpu_metadata\n.endm\n{call}\n");
    values_in("k.s", &text).concat().trim_matches('"').to_owned()
}

#[test]
fn expressions_are_not_c() {
    for (expression, value) in
        [("1+2&4", 1), ("1<<2+1", 5), ("1==1", -1), ("-8>>62", 3), ("010+0b11", 11), ("'a'", 97), ("!0 && 2", 1)]
    {
        assert_eq!(x(&format!("x = {expression}")), Some(value), "{expression}");
    }
    assert_eq!(x("x = 1/0"), None);
}

#[test]
fn functions_and_predefined_symbols_follow_a_target_that_is_named_later() {
    assert_eq!(x("x = max(3, or(4, 1), alignto(5, 4))"), Some(8));
    assert_eq!(x("x = totalnumvgprs(2, 5) + extrasgprs(1, 0, 0)"), Some(16));
    assert_eq!(x("x = .amdgcn.gfx_generation_number * 100 + .amdgcn.gfx_generation_minor"), Some(904));
}

#[test]
fn the_processor_symbols_of_v2_may_be_undefined() {
    assert_eq!(x("x = 1\n.ifdef .option.machine_version_major\n.end\n.endif\nx = 2"), Some(2));
}

#[test]
fn instructions_feed_the_register_counts() {
    assert_eq!(x("r = 6\nv_mov_b32 v[r+1], s3\nx = .amdgcn.next_free_vgpr * 100 + .amdgcn.next_free_sgpr"), Some(804));
    assert_eq!(x("v_mov_b32 v[unset], 0\nx = .amdgcn.next_free_vgpr"), None);
    assert_eq!(x("v_mov_b32 v9, 0\n.set .amdgcn.next_free_vgpr, 0\nv_nop\nx = .amdgcn.next_free_vgpr"), Some(0));
}

#[test]
fn symbols_have_a_time() {
    assert_eq!(x("y = 1\nx = y\ny = 2"), Some(1));
    assert_eq!(x("x = y + 1\ny = 2"), Some(3));
    let text = format!("x = 1\ns_nop x\nx = 2\n{TARGET}");
    assert_eq!(analyse("k.s", &text).evaluate("x", crate::Position::in_main(8)), Some(1));
}

#[test]
fn every_form_of_if() {
    let taken = [
        ".if 2", ".ifne 1", ".ifeq 0", ".ifgt 1", ".ifge 0", ".iflt -1", ".ifle 0", ".ifdef y", ".ifb", ".ifnb a",
        ".IF 1",
    ];
    for condition in
        taken.into_iter().chain([".ifc a b, a b", ".ifnc a,b", ".ifeqs \"a,\", \"a,\"", ".ifnes \"a\", \"b\""])
    {
        assert_eq!(x(&format!("y = 0\n{condition}\nx = 1\n.else\nx = 2\n.endif")), Some(1), "{condition}");
    }
    assert_eq!(x(".if 0\n.if 1\nx = 1\n.else\nx = 2\n.endif\n.elseif 1\nx = 3\n.else\nx = 4\n.endif"), Some(3));
}

#[test]
fn an_undecidable_condition_leaves_known_only_what_all_arms_agree_on() {
    assert_eq!(x("x = 1\n.if unset\nx = 2\n.endif"), None);
    assert_eq!(x(".if unset\nx = 2\n.else\nx = 2\n.endif"), Some(2));
    assert_eq!(x("x = 1\n.ifdef unset\ny = 2\n.endif"), Some(1));
    assert_eq!(x("# --defsym unset=0\nx = 1\n.if unset\nx = 2\n.endif"), Some(1));
}

#[test]
fn an_arm_does_not_see_what_another_sets() {
    let block = ".altmacro\n.macro m v\n.amdgpu_metadata\na: \\v\n.end_amdgpu_metadata\n.endm\n";
    assert_eq!(
        values_in("k.s", &format!("{block}y = 1\n.if unset\ny = 2\nm %y\n.else\nm %y\n.endif\nm %y\n")),
        ["\"2\"", "\"1\"", "Unknown"]
    );
}

#[test]
fn a_default_is_taken_unless_a_flag_gives_the_symbol() {
    assert_eq!(x(".ifndef x\n.set x, 64\n.endif"), Some(64));
    assert_eq!(x("# --defsym x=8\n.ifndef x\n.set x, 64\n.endif"), Some(8));
}

#[test]
fn arguments_split_as_the_assembler_splits_them() {
    assert_eq!(argument("p q", "\\p|\\q", "m 1 + 2 (3, 4)"), "1+2|(3, 4)");
    assert_eq!(argument("p, q=7", "\\p|\\q", "m \"a b\""), "a b|7");
    assert_eq!(argument("p:req, q", "\\p|\\q", "m q=1, p = 2 ; note"), "2|1");
    assert_eq!(argument("p, rest:vararg", "\\rest", "m 1, 2, 3 // note"), "2, 3");
    assert_eq!(argument("p q", "\\p\\().kd \\@ \\+ \\q", "m k,"), "k.kd 0 0 ");
}

#[test]
fn altmacro_evaluates_and_replaces_bare_names_from_llvm_19() {
    assert_eq!(argument("p q", "p&.kd \\q", ".altmacro\nm <a !> b>, %2*3"), "a > b.kd 6");
    assert_eq!(argument("p", "p", "# --llvm 18\n.altmacro\nm 1"), "p");
}

#[test]
fn repetitions_and_recursion() {
    assert_eq!(
        x("x = 0\n.rept 3\n.irp v, 10, 20\nx = x + \\v\n.endr\n.irpc d, 12\nx = x + \\d\n.endr\n.endr"),
        Some(99)
    );
    assert_eq!(
        x("x = 0\n.macro sum n\n.if \\n == 0\n.exitm\n.endif\nx = x + \\n\nsum (\\n-1)\n.endm\nsum 4"),
        Some(10)
    );
    assert_eq!(x("x = 0\n.rept unset\nx = x + 1\n.endr"), None);
    assert_eq!(x("x = 0\n.macro m\n.if unset\n.exitm\n.endif\nx = 1\n.endm\nm"), None);
    check(&format!("{TARGET}.macro down n\n.if \\n\ndown \\n-1\n.endif\n.endm\ndown unset\n"));
}

#[test]
fn each_arm_may_define_its_own_macro() {
    assert_eq!(x(".if unset\n.macro m\nx = 1\n.endm\n.else\n.macro m\nx = 2\n.endm\n.endif\nm"), None);
}

#[test]
fn includes_come_from_the_include_folders() {
    assert_eq!(x(".include \"sizes.inc\"\nx = from_include"), Some(12));
    check(&format!("{TARGET}.include \"gone.inc\"\n#         ^^^^^^^^ warning: `-I`\n"));
    assert_eq!(x(".include \"gone.inc\"\nx = 1"), Some(1));
    assert_eq!(x(".include \"gone.inc\"\nx = 1\nALLOCATE x"), None);
}

#[test]
fn the_preprocessor_reads_capital_s_files() {
    assert_eq!(
        x_in("k.S", "#include \"sizes.h\"\n#define SUM (FROM_HEADER + \\\n GIVEN) /* both */\nx = SUM"),
        Some(8)
    );
    assert_eq!(x_in("k.S", "#if GIVEN + 1 & 4 && defined(__ASSEMBLER__)\nx = 1\n#elif 1\nx = 2\n#endif"), Some(1));
    assert_eq!(x_in("k.S", "#ifdef UNSET\nx = 1\n#else\nx = 2\n#endif"), None);
    assert_eq!(x_in("k.S", "#define TWICE(v) 2 * v\nx = TWICE(1)"), Some(2));
    assert_eq!(x_in("k.s", "#if 0\nx = 1\n#endif"), Some(1));
}

#[test]
fn the_preprocessor_reaches_into_blocks() {
    let text = "#define N 4\n.amdgpu_metadata\na: N /* four */\n#ifdef UNSET\nb: 1\n#else\nb: 2\n#endif\n.end_amdgpu_metadata\n";
    assert_eq!(values_in("k.S", text), ["\"4\""]);
    check_in("k.S", text);
    assert!(analyse("k.S", text).blocks()[0].root().unwrap().is_damaged());
}

#[test]
fn a_fault_in_a_macro_is_shown_once_with_its_call() {
    let text = ".macro m\n.amdgpu_metadata\na: *b\n#  ^^ error: aliases\n.end_amdgpu_metadata\n.endm\nm\nm\n";
    check(text);
    let diagnostics = analyse("k.s", text).diagnostics();
    let alias = diagnostics.iter().find(|it| it.rule.name == "yaml-syntax").unwrap();
    assert_eq!(alias.labels.iter().map(|label| label.at.start).collect::<Vec<_>>(), [text.len() - 4]);
}

#[test]
fn a_fault_that_the_assembler_may_never_read_is_a_warning() {
    let block = ".amdgpu_metadata\na: *b\n#  ^^ warning: aliases\n.end_amdgpu_metadata\n";
    check(&format!(".macro never\n{block}.endm\n"));
    check(&format!(".ifdef UNSET\n{block}.endif\n"));
    check(&format!(".if unset\n{}.endif\n", block.replace("warning", "error")));
    check(&format!(".if 0\n{}.endif\n", block.replace("#  ^^", "#")));
}

#[test]
fn what_hides_the_end_directive_is_blamed() {
    check(".amdgpu_metadata\na: 1 # 2\" wide\n#       ^ error: this lone\nb: \"c\"\n.end_amdgpu_metadata\n");
    let hidden = analyse("k.s", ".amdgpu_metadata\na: 'word'\n  .end_amdgpu_metadata\n").diagnostics();
    assert!(matches!(hidden.as_slice(), [.., last] if last.at.start == 25 && last.message.contains("hides the end")));
    check(".amdgpu_metadata\na: 1\n  .END_AMDGPU_METADATA\n# ^ error: did you mean\n");
    check(".amdgpu_metadata\na: 1\nx: .end_amdgpu_metadata\n#  ^ error: alone on its line\n");
    check(".amdgpu_metadata\n#< error: has no `.end_amdgpu_metadata`\na: 1\n.end_amdgpu_metadat\n");
    check(".amdgpu_metdata\n#< error: did you mean `.amdgpu_metadata`\na: 1\n.end_amdgpu_metadata\n");
}

#[test]
fn a_descriptor_holds_only_directives() {
    check(
        r"
.amdhsa_kernel k
  .amdhsa_next_free_vgpr: 8
#                       ^ error: with no `:`
  .if 1
# ^^^ error: does not act on `.if`
  .amdhsa_next_free_sgpr 8 # eight
#                          ^ error: `#` starts a comment only
  .endif
  .amdhsa_accum_offset
# ^ error: needs a value
  .amdhsa_ieee_mode (1
#                     ^ error: expected `)`
.end_amdhsa_kernel
",
    );
    check(".amdhsa_kernel k\n#< error: has no `.end_amdhsa_kernel`\n  .amdhsa_next_free_vgpr 8\n.text\n");
    check("  .amdhsa_next_free_vgpr 8\n# ^ error: belongs between\n  .amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n");
}

#[test]
fn unclosed_conditions_and_macros() {
    check(&format!("{TARGET}.if 1\n#< error: no `.endif`\n"));
    check(&format!("{TARGET}.macro m\n#< error: no `.endm`\n"));
}

#[test]
fn an_open_comment_or_string_hides_nothing_in_silence() {
    check(&format!("{TARGET}s_nop 0\ns_nop 0 /* note\n#       ^ error: never closed\n.amdgpu_metadata\n"));
    check(&format!("{TARGET}.ascii \"text\n#      ^ error: never closed\n"));
    check(&format!("{TARGET}amd_rounds = 1 /* note\n#              ^ error: never closed\n"));
    check(&format!("{TARGET}s_nop 0 ; it's 2\" wide\n# and /* so\n"));
}

#[test]
fn punctuation_after_an_end_directive() {
    check(".amdhsa_kernel k@v\n.end_amdhsa_kernel,\n#                 ^ error: only a comment\n");
}

#[test]
fn other_architectures_raise_nothing() {
    let analysis =
        analyse("x86.s", "\u{feff}.include \"gone.inc\"\n.if 1\n.asciz \".amdgpu_metadata\" # .amdhsa_kernel\n");
    assert!(!analysis.is_relevant() && analysis.diagnostics().is_empty());
}

#[test]
fn allow_comments_cover_their_line_or_the_next() {
    check(&format!(
        "{TARGET}.include \"a\" ; amdhsa-lsp: allow(missing-include)\n.include \"b\"\n#         ^ warning: find\n"
    ));
    check(&format!("{TARGET}// amdhsa-lsp: allow(yaml-syntax, missing-include)\n.include \"a\"\n"));
}

fn loads(code: &str) -> Vec<(i64, u32, u32)> {
    let descriptor = ".amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n";
    let analysis = analyse("k.s", &format!("{TARGET}k:\n{}\n{descriptor}", code.replace(" | ", "\n")));
    analysis.descriptors()[0].code.loads.iter().map(|load| (load.start, load.bytes, load.read_dwords)).collect()
}

#[test]
fn the_kernarg_pointer_is_followed_through_copies() {
    assert_eq!(
        loads("s_and_b32 s1, s1, 0xffff | s_mov_b64 s[4:5], s[0:1] | s_load_dwordx2 s[0:1], s[4:5], 8"),
        [(8, 8, 0)]
    );
    assert_eq!(loads("s_add_u32 s2, s0, 16 | s_addc_u32 s3, s1, 0 | s_load_dword s4, s[2:3], 4"), [(20, 4, 0)]);
    assert_eq!(loads("s_load_dwordx2 s[0:1], s[0:1], 0 | s_load_dword s2, s[0:1], 64"), [(0, 8, 0b11)]);
    assert_eq!(loads("s_add_u32 s0, s0, s9 | s_load_dword s2, s[0:1], 64"), []);
}

#[test]
fn branches_are_followed() {
    assert_eq!(
        loads(
            "s_branch on | s_load_dword s2, s[0:1], 0 | on: s_load_dword s2, s[0:1], 4 | s_endpgm | s_load_dword s2, s[0:1], 8"
        ),
        [(4, 4, 0)]
    );
    assert_eq!(loads("1: s_load_dword s2, s[0:1], 0 | s_add_u32 s0, s0, 4 | s_cbranch_scc1 1b"), []);
    assert_eq!(
        loads("s_load_dwordx4 s[4:7], s[0:1], 0 | s_mov_b32 s4, 0 | s_branch 1f | 1: s_add_u32 s8, s4, s6"),
        [(0, 16, 0b100)]
    );
}
