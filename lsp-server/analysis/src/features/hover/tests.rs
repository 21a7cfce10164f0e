//! Each case also runs with CRLF and other scripts.

use super::*;
use crate::features::testing::{Fixture, V2, sample_with};

fn shown(fixture: &Fixture) -> Option<(String, String)> {
    hover(&fixture.analysis, fixture.position())
        .map(|hover| (fixture.text[hover.at.range()].to_owned(), hover.markdown))
}

/// Requires a hover on `word` that holds each of `parts`.
#[track_caller]
fn check_hover(text: &str, word: &str, parts: &[&str]) {
    let fixture = Fixture::new(text);
    let (marked, markdown) = shown(&fixture).expect("no hover");
    assert_eq!(marked, word);
    parts.iter().for_each(|part| assert!(markdown.contains(part), "no {part:?} in:\n{markdown}"));
    assert_eq!(shown(&fixture.variants()[0]), Some((marked, markdown)));
}

#[track_caller]
fn check_sample(old: &str, new: &str, word: &str, parts: &[&str]) {
    check_hover(&sample_with(&[(old, new)]), word, parts);
}

#[test]
fn a_key_is_explained_by_its_map() {
    check_sample(".size: 8", ".si$0ze: 8", ".size", &["required argument key", "in bytes", "When it is wrong"]);
    check_sample(".name: scale", "$0.name: scale", ".name", &["kernel key"]);
    check_sample(".name: data", ".name$0: data", ".name", &["optional argument key"]);
    check_sample("...", "amdhsa.globals:\n  - { .si$0ze: 4 }", ".size", &["global key", "redzone"]);
    check_hover(r#"{"amdhsa.kernels": [{".args": [{".si$0ze": 8}]}]}"#, "\".size\"", &["argument key"]);
    check_hover(&V2.replace("Align: 8", "Al$0ign: 8"), "Align", &["V2 has no offsets"]);
    check_hover(".if 0\n.amdgpu_metadata\namdhsa.ver$0sion: [\n", "amdhsa.version", &["root key"]);
}

#[test]
fn a_value_is_explained_with_what_it_says() {
    check_sample("by_value", "by_$0value", "by_value", &["value of `.value_kind`", "copied"]);
    check_sample("by_value", "hidden_$0heap_v1", "hidden_heap_v1", &["At byte 96", "LLVM 15"]);
    check_sample(".offset: 8", ".offset: $08", "8", &["`count` takes bytes 8 to 11", "`.offset`"]);
    check_sample(": 256", ": 0$0400", "0400", &["This is 256"]);
    check_sample("[ 1, 2 ]", "[ 1, $01 ]", "1", &["code object V4."]);
    check_sample("target: amdgcn-amd", "target: $0amdgcn-amd", "amdgcn-amd-amdhsa--gfx942", &["8 waves per SIMD"]);
    check_hover(&V2.replace("GlobalB", "$0GlobalB"), "GlobalBuffer", &["`global_buffer` from code object V3"]);
}

#[test]
fn a_printf_entry_is_decoded() {
    let entry = r#""7:2:4:8:a\\72 %d `%f`\n""#;
    let parts = ["ID 7", r"`` a: %d `%f`\n ``", "2 arguments, of 4, 8 bytes"];
    check_hover(&format!("amdhsa.printf:\n  - $0{entry}\n"), entry, &parts);
    check_hover("amdhsa.printf: [ '1:0:h$0i' ]\n", "'1:0:hi'", &["`hi`", "No arguments"]);
    check_hover("amdhsa.printf: [ '0:0:5e1f,h$0i' ]\n", "'0:0:5e1f,hi'", &["hash `5e1f`", "`hi`"]);
}

#[test]
fn a_directive_shows_its_range_default_and_value() {
    let parts = ["Range on gfx942: 4 or 8", "Required", "Value: 8"];
    check_sample("accum_offset 8", "accum_$0offset 2 * 4", ".amdhsa_accum_offset", &parts);
    let descriptor =
        ".set n, 3\n.if 0\n.amdhsa_kernel k\n.amdhsa_wavefront_si$0ze32 n - 3\n.end_amdhsa_kernel\n.endif\n";
    let name = ".amdhsa_wavefront_size32";
    check_hover(&format!("# --mcpu gfx1100\n{descriptor}"), name, &["Default on gfx1100: 1", "Value: 0"]);
    check_hover(&format!("# --mcpu gfx942\n{descriptor}"), name, &["Not on gfx942"]);
    check_hover(descriptor, name, &["Default: 1, or 0 with"]);
    check_sample(".end_amdgpu", ".end_$0amdgpu", ".end_amdgpu_metadata", &["MessagePack"]);
    check_hover(&V2.replace("byte_size", "byte$0_size"), "kernarg_segment_byte_size", &["Value: 8"]);
}

#[test]
fn a_directive_that_was_just_typed_has_its_value() {
    let [_, typed] = Fixture::new(".set n, 5\n.amdhsa_kernel k\n.amdhsa_next_free_v$0gpr n * 4\n").variants();
    assert!(shown(&typed).unwrap().1.ends_with("Value: 20 (0x14)"));
}

#[test]
fn a_load_names_its_arguments() {
    let parts =
        ["bytes 0 to 15", "`s[4:5]` **`data`**", "`s6` **`count`**: `by_value`, bytes 8 to 11", "`s7` no argument"];
    check_sample("s_load_dwordx2 s[4:5]", "s_load_$0dwordx4 s[4:7]", "s_load_dwordx4", &parts);
    let in_macro = ".macro get at\n s_lo$0ad_dword s6, s[0:1], \\at\n.endm\nget 4\nget 8";
    check_sample("s_load_dword s6, s[0:1], 8", in_macro, "s_load_dword", &["`data[4..8]`", "`count`"]);
    let other = Fixture::new(&sample_with(&[("s_load_dword s6, s[0:1]", "s_load$0_dword s6, s[4:5]")]));
    assert!(!shown(&other).unwrap().1.contains("Kernarg"));
}

#[test]
fn a_kernel_shows_its_registers_at_entry() {
    let parts = ["`s[0:1]` kernarg segment pointer", "`s2` work-group id X", "`v0` work-item id X", "8 of 8 waves"];
    check_sample("scale:", "sc$0ale:", "scale", &parts);
    check_sample(".amdhsa_kernel scale", ".amdhsa_$0kernel scale", ".amdhsa_kernel", &parts);
    let preloaded = "_kernel $0scale\n.amdhsa_user_sgpr_kernarg_preload_length 3";
    check_sample("_kernel scale", preloaded, "scale", &["`s[2:4]` preloaded arguments: `data`, `count`", "`s5` work"]);
}

#[test]
fn a_symbol_has_the_value_of_its_line() {
    let text = |lines: &str| {
        format!("# --defsym D=3\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.set n, 4\n{lines}\nn = 99\n.set k, 7\n")
    };
    check_hover(&text("s_mov_b32 s0, n$0"), "n", &["= 4"]);
    check_hover(&text(".set n$0, n + 12"), "n", &["= 16 (0x10)"]);
    check_hover(&text(".set n, $0n + 12"), "n", &["= 4"]);
    check_hover(&text("s_mov_b32 s0, $0k"), "k", &["= 7"]);
    check_hover(&text(".if $0D\n.endif"), "D", &["= 3, from `--defsym`"]);
    check_hover(&text(".if $0E\n.endif"), "E", &["No line", "`--defsym`"]);
    check_hover(&text(".macro m\ns_nop $0n\n.endm"), "n", &["depends on the call"]);
    check_hover(&text(".macro m a, b=2 ; c\n.endm\nm$0 1"), "m", &["`m a, b=2`"]);
    assert_eq!(shown(&Fixture::new(&text("s_nop 0 ; $0n"))), None);
}

#[test]
fn an_instruction_and_its_words_are_explained() {
    let on = |mcpu: &str, line: &str| format!(".amdgcn_target \"amdgcn-amd-amdhsa--{mcpu}\"\n{line}\n");
    check_hover(
        &on("gfx942", "ds_read$0_b64 v[0:1], v2"),
        "ds_read_b64",
        &["LDS", "On gfx942", "dst:v[2]", "Processors:"],
    );
    check_hover(&on("gfx1100", "s_load$0_dword s0, s[0:1]"), "s_load_dword", &["Another name for `s_load_b32`"]);
    check_hover(&on("gfx1100", "v_mfma_f32_32x32x8_f16$0"), "v_mfma_f32_32x32x8_f16", &["Not on gfx1100", "passes"]);
    check_hover(&on("gfx942", "S_ADD$0_U32 s0, s1, s2"), "S_ADD_U32", &["Also writes SCC"]);
    check_hover(&on("gfx942", "ds_read2_b32 v[0:1], v2 off$0set1:4"), "offset1", &["**`offset1`**", "0 to 255"]);
    check_hover(&on("gfx942", "s_waitcnt lgkm$0cnt(0)"), "lgkmcnt", &["**`lgkmcnt`**"]);
    check_hover(&on("gfx942", "s_mov_b32 m$00, -1"), "m0", &["**`m0`**"]);
    check_hover(&on("gfx942", ".P2A$0LIGN 8"), ".P2ALIGN", &["`.p2align"]);
    assert_eq!(shown(&Fixture::new(&on("gfx942", "/*\ns_n$0op 0\n*/"))), None);
}

#[test]
fn registers_and_symbols_have_the_values_of_each_round() {
    let text = |marked: &str, plain: &str| {
        let code = ".set c, 40\n.set i, 0\n.rept 4\nv_mov_b32 v[8+i], v[c+2]\n.set i, i+1\n.if i\n.endif\n.endr\n";
        format!(".amdhsa_code_object_version 5\n{}", code.replacen(plain, marked, 1))
    };
    check_hover(&text("v[$0c", "v[c"), "c", &["**`v[c+2]`** = `v42`", "**`c`** = 40"]);
    check_hover(&text("$0v[8", "v[8"), "v[8+i]", &["= `v8`, `v9`, `v10`, `v11`"]);
    check_hover(&text("8+$0i", "8+i"), "i", &["**`i`** = 0 to 3"]);
    check_hover(&text("i, $0i+1", "i, i+1"), "i", &["= 0 to 3"]);
    check_hover(&text("$0i, i+1", "i, i+1"), "i", &["= 1 to 4"]);
    check_hover(&text(".if $0i", ".if i"), "i", &["depends on the round"]);
}

#[test]
fn a_call_shows_its_expansion() {
    let start = ".amdhsa_code_object_version 5\n.macro m a\ns_nop \\a ; ```\n.if 0\ns_endpgm\n.endif\n.endm\nm 1\n";
    check_hover(&format!("{start}$0m 7\n"), "m", &["**`m a`** · macro", "```amdgpu\ns_nop 7\n```"]);
    check_hover(&format!("{start}.i$0rp n, 2, 3\nm \\n\n.endr\n"), ".irp", &["```amdgpu\ns_nop 2\ns_nop 3\n```"]);
}

#[test]
fn a_macro_shows_the_comment_above_it() {
    let text = ".amdhsa_code_object_version 5\n; Not this.\n\n; Rests.\n.macro m\n.endm\n$0m\n";
    check_hover(text, "m", &["macro\n\n```amdgpu\n; Rests.\n```"]);
}

#[test]
fn a_parameter_names_its_macro() {
    let text = |lines: &str| format!(".amdhsa_code_object_version 5\n.macro m a:req, b=-1 + 2, c d:vararg\n{lines}\n");
    check_hover(&text("s_nop \\$0a"), "a", &["**`a`** · parameter of the macro `m`", "- Required"]);
    check_hover(&text("s_nop 1 + \\b$0"), "b", &["- Default: `-1 + 2`"]);
    check_hover(&text(".endm").replace("d:", "$0d:"), "d", &["macro `m`", "remaining arguments"]);
    check_hover(&text(".irp n, 2, 3\ns_nop \\$0n"), "n", &["parameter of `.irp n, 2, 3`"]);
    let far = text(&format!("{}s_nop \\$0c", "s_nop 0\n".repeat(4_000)));
    assert_eq!(shown(&Fixture::new(&far)).unwrap().1, "**`c`** · parameter of the macro `m`");
    assert_eq!(shown(&Fixture::new(&text(".endm\n.macro other\ns_nop \\$0a\n.endm"))), None);
}

#[test]
fn the_operands_are_those_of_the_written_form() {
    let on = |mcpu: &str, line: &str| format!(".amdgcn_target \"amdgcn-amd-amdhsa--{mcpu}\"\n{line}\n");
    let load = "buffer_load_dword v0, v[2:3], s[0:3], 0 idxen offen";
    check_hover(&on("gfx942", &format!("$0{load}")), "buffer_load_dword", &["`vaddr`: 2 VGPRs"]);
    check_hover(&on("gfx942", "$0v_add_f32_dpp v0, v1, v2 row_shr:1"), "v_add_f32_dpp", &["`src0`: one VGPR\n"]);
    check_hover(&on("gfx942", &format!("{load} $0offset:4")), "offset", &["0 to 4095 on gfx942"]);
    check_hover(&on("gfx1030", "global_load_dword v0, v[0:1], off $0offset:4"), "offset", &["-2048 to 2047"]);
}

#[test]
fn a_macro_of_the_preprocessor_shows_its_definitions_and_its_expansion() {
    let hover = |line: &str| {
        let start = "#if 1\n#define N 4\n#else\n#define N 8\n#endif\n#define REST(n) s_nop n\n";
        shown(&Fixture::named("k.S", &format!(".amdhsa_code_object_version 5\n{start}{line}\n"))).unwrap().1
    };
    assert!(hover("s_nop $0N").contains("#define N 4\n#define N 8"));
    let call = hover("$0REST(N)");
    assert!(call.contains("`REST(n)`") && call.contains("s_nop 4"), "{call}");
}

#[test]
fn a_pasted_dump_reads_like_the_document() {
    let dump =
        "Displaying notes found in: .note\n  AMDGPU Metadata:\n        ---\namdhsa.kernels:\n  - .na$0me: k\n...\n";
    assert!(shown(&Fixture::named("dump.yaml", dump)).unwrap().1.contains("kernel key"));
    let indented = dump.replace("\na", "\n    a").replace("  - ", "      - ");
    assert!(shown(&Fixture::named("dump.yaml", &indented)).unwrap().1.contains("kernel key"));
}

#[test]
fn other_files_get_none() {
    assert_eq!(shown(&Fixture::named("ci.yaml", "jobs:\n  - .na$0me: a\n")), None);
    assert_eq!(shown(&Fixture::named("x86.s", ".set n, 4\nmovl $0n, %eax\n")), None);
}

#[test]
fn keys_of_pal_are_explained_whatever_their_names() {
    let block =
        |pipeline| format!(".amdgpu_pal_metadata\namdpal.pipelines:\n  - {pipeline}\n.end_amdgpu_pal_metadata\n");
    check_hover(
        &block(".hardware_stages: { .cs: { .lds_$0size: 0 } }"),
        ".lds_size",
        &["hardware stage key", "in bytes"],
    );
    check_hover(&block(".registers: { 0x2e$012: 0 }"), "0x2e12", &["offset in dwords"]);
}
