//! Each case also runs with CRLF and other scripts, and on an analysis that has not seen the cursor's line.

use super::*;
use crate::TextEdit;
use crate::features::testing::{Fixture, V2, faults, sample_with};

const ARGS: &str = "amdhsa.version: [1, 2]\namdhsa.kernels:\n  - .name: k\n    .args:\n";
const POINTER: &str = "      - .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n";

fn labels_in(fixture: &Fixture) -> Vec<String> {
    completions(&fixture.analysis, fixture.position()).into_iter().map(|it| it.label).collect()
}

#[track_caller]
fn labels(text: &str) -> Vec<String> {
    let fixture = Fixture::new(text);
    let labels = labels_in(&fixture);
    fixture.variants().iter().for_each(|variant| assert_eq!(labels_in(variant), labels, "{}", variant.text));
    labels
}

/// Requires that the offers start with `first`.
#[track_caller]
fn check_completion(text: &str, first: &[&str]) {
    let labels = labels(text);
    assert_eq!(labels.get(..first.len().max(1)).unwrap_or(&labels), first, "of {labels:?}");
}

#[track_caller]
fn accept_in(fixture: &Fixture, label: &str) -> String {
    let offers = completions(&fixture.analysis, fixture.position());
    let offer = offers.iter().find(|it| it.label == label).unwrap_or_else(|| panic!("{:?}", labels_in(fixture)));
    assert!(offer.replaces.touches(fixture.cursor));
    fixture.edited(&[TextEdit { at: offer.replaces, text: offer.text.clone() }])
}

#[track_caller]
fn accept(text: &str, label: &str) -> String {
    let fixture = Fixture::new(text);
    let [foreign, _] = fixture.variants();
    let result = accept_in(&fixture, label);
    assert!(accept_in(&foreign, label).ends_with(&result.replace('\n', "\r\n")));
    result
}

#[track_caller]
fn check_accepted(before: &str, typed: &str, label: &str, expected: &str) {
    assert_eq!(accept(&format!("{before}{typed}"), label), format!("{before}{expected}"));
}

#[test]
fn absent_keys_come_required_first() {
    for item in [
        "      - .size: 8\n        $0\n",
        "      - .va$0\n        .size: 8\n",
        "      - { .size: 8, $0 }\n",
        "      - { .size: 8, .$0\n",
        "      - { .o$0 .size: 8 }\n",
        "      - {\n          .size: 8,\n          $0\n        }\n",
        "      - .size: 8\n#----\n        $0\n",
        "      - { .name: a, .size: 4\n      - .size: 8 # .offset: 0\n        .$0\n",
        "    - .size : 8\n      $0\n    .sgpr_count: 8\n",
    ] {
        let labels = labels(&format!("{ARGS}{item}"));
        assert_eq!(labels[..3], [".offset", ".value_kind", ".name"], "{item}");
        assert!(!labels.contains(&".size".to_owned()), "{item}");
    }
}

#[test]
fn the_column_picks_the_map() {
    check_completion(&format!("{ARGS}{POINTER}        $0"), &[".name", ".address_space"]);
    check_completion(&format!("{ARGS}{POINTER}    $0\n    .symbol: k.kd\n"), &[".kernarg_segment_size"]);
    check_completion(&format!("{ARGS}{POINTER}$0"), &["amdhsa.target", "amdhsa.printf", "amdhsa.globals"]);
    check_completion(&format!("{ARGS}{POINTER}amdhsa.globals:\n  - $0"), &[".name", ".size", "global"]);
    check_completion(&format!("{ARGS}{POINTER}    custom.config:\n      $0"), &[]);
}

#[test]
fn a_key_is_written_in_the_style_around_it() {
    check_accepted(ARGS, "      - .val$0", ".value_kind", "      - .value_kind: ");
    check_accepted(ARGS, "      - .si$0se: 8", ".size", "      - .size: 8");
    check_accepted(ARGS, "      $0", ".size", "      - .size: ");
    check_accepted(ARGS, "      - { $0 .size: 8 }", ".offset", "      - { .offset: , .size: 8 }");
    check_accepted(ARGS, "    .re$0", ".reqd_workgroup_size", "    .reqd_workgroup_size: [256, 1, 1]");
    check_accepted("amdhsa.kernels:\n", "  - .ar$0", ".args", "  - .args:\n      - ");
    check_accepted("amdhsa.kernels: ", "[{ .ar$0 }]", ".args", "[{ .args: [] }]");
}

#[test]
fn json_gets_quotes_and_commas() {
    let start = "{\"amdhsa.kernels\": [{\"amdhsa\": 0,\n\".args\": [\n";
    check_accepted(start, r#"{".v$0"}]}]}"#, ".value_kind", r#"{".value_kind": ""}]}]}"#);
    check_accepted(start, "{\n$0\n\".size\":8}]}]}", ".offset", "{\n\".offset\": ,\n\".size\":8}]}]}");
    check_accepted(start, r#"{".value_kind":"by$0"}"#, "by_value", r#"{".value_kind":"by_value"}"#);
    check_accepted(start, r#"{".is_const": $0}"#, "true", r#"{".is_const": true}"#);
    let document = accept("{\n  $0\n}\n", "metadata");
    assert!(serde_json::from_str::<serde_json::Value>(&document).is_ok(), "{document}");
    assert_eq!(faults(&document), [""; 0]);
}

#[test]
fn values_that_suit_the_argument_come_first() {
    let argument = |keys: &str| format!("{ARGS}{POINTER}      - {{ {keys} }}\n");
    check_completion(&argument(".size: 4, .value_kind: $0"), &["by_value"]);
    check_completion(&argument(".value_kind: g$0, .size: 8"), &["global_buffer", "by_value"]);
    check_completion(&argument(".address_space: local, .value_kind:$0"), &["dynamic_shared_pointer"]);
    check_completion(&argument(".value_kind: dynamic_shared_pointer, .address_space: $0"), &["local", "global"]);
    check_completion(&argument(".value_kind: hidden_group_size_x, .size: $0"), &["2"]);
    check_completion(&argument(".is_const: $0"), &["true", "false"]);
    let hidden = argument(".offset: 8, .size: 4, .value_kind: hidden_block_count_x");
    check_completion(&format!("{hidden}      - .value_kind: $0"), &["hidden_block_count_y"]);
    check_completion(&format!("{hidden}      - {{ .offset: 88, .value_kind: $0"), &["hidden_hostcall_buffer"]);
    check_completion(&format!("{hidden}      - {{ .value_kind: hidden_grid_dims, .offset: $0"), &["72"]);
    assert_eq!(labels(&argument(".value_kind: $0")).len(), amdhsa_schemas::value_kinds().len());
}

#[test]
fn a_value_replaces_what_is_typed() {
    check_accepted(ARGS, "    .language: OpenCL $0", "OpenCL C", "    .language: OpenCL C");
    check_accepted(ARGS, "    .language:$0", "HIP", "    .language: HIP");
    check_accepted(ARGS, "    .language: 'H$0x' # c", "HIP", "    .language: 'HIP' # c");
    check_accepted(ARGS, "    .language:\n      $0", "HIP", "    .language:\n      HIP");
    check_completion(&format!("{ARGS}    .language: HIP # $0"), &[]);
    check_completion(&sample_with(&[(".sgpr_count: 22", ".sgpr_count: 22 ; .$0")]), &[]);
}

#[test]
fn the_next_free_offset_is_aligned() {
    let narrow = "      - { .offset: 8, .size: 2 }\n";
    check_completion(&format!("{ARGS}{POINTER}{narrow}      - .size: 4\n        .offset: $0"), &["12"]);
    check_completion(&format!("{ARGS}{POINTER}{narrow}      - {{ .offset: $0, .value_kind: image }}"), &["16"]);
    check_completion(&format!("{ARGS}{POINTER}      - {{ .offset: $0, .size: 8 }}\n{narrow}"), &["16", "8"]);
    check_completion(&format!("{ARGS}{POINTER}{narrow}    .kernarg_segment_size: $0"), &["10"]);
}

#[test]
fn the_file_supplies_names_and_figures() {
    check_completion(&sample_with(&[("scale.kd", "$0")]), &["scale.kd"]);
    check_completion(&sample_with(&[("scale.kd", "scale.$0")]), &["scale.kd"]);
    check_completion(&sample_with(&[(".name: scale", ".name: s$0")]), &["scale"]);
    check_completion(&sample_with(&[("count: 22", "count: $0")]), &["22"]);
    let odd = sample_with(&[("_kernel scale", "_kernel N"), (".name: scale", ".name: $0")]);
    assert_eq!(accept(&odd, "N"), odd.replace("$0", "!str \"N\""));
    let dollar = Fixture::new(&sample_with(&[("_kernel scale", "_kernel a$b"), ("scale.kd", "$0")]));
    assert_eq!(completions(&dollar.analysis, dollar.position())[0].snippet, r"a\$b.kd");
}

#[test]
fn targets_name_every_processor() {
    let target = "amdgcn-amd-amdhsa--gfx1100";
    assert!(accept("amdhsa.target: $0", target).ends_with(&format!(": {target}")));
    assert_eq!(accept(".amdgcn_target \"amd$0\"", target), format!(".amdgcn_target \"{target}\""));
    assert_eq!(accept(".amdgcn_target $0 ; c", target), format!(".amdgcn_target \"{target}\" ; c"));
}

#[test]
fn a_descriptor_offers_what_its_processor_has() {
    let descriptor =
        |mcpu: &str, line: &str| format!("# --mcpu {mcpu}\n.amdhsa_kernel k\n{line}\n.amdhsa_next_free_sgpr 8\n");
    let on_gfx942 = labels(&descriptor("gfx942", "  .amdhsa_$0"));
    assert_eq!(on_gfx942[..2], [".amdhsa_next_free_vgpr", ".amdhsa_accum_offset"]);
    assert!(!on_gfx942.iter().any(|label| label.contains("wavefront_size32") || label.contains("free_sgpr")));
    assert_eq!(on_gfx942.last().unwrap(), ".end_amdhsa_kernel");
    assert!(labels(&descriptor("gfx1100", "$0")).contains(&".amdhsa_wavefront_size32".to_owned()));
    assert_eq!(labels(&descriptor("gfx942", ".amdhsa_ieee_mode $0")), ["0", "1"]);
}

#[test]
fn v2_has_its_own_keys() {
    let with = |old: &str, new: &str| V2.replacen(old, new, 1);
    check_completion(&with("Align: 8", "$0"), &["Align", "AddrSpaceQual"]);
    check_completion(&with("GlobalBuffer", "$0"), &["GlobalBuffer", "ByValue"]);
    check_completion(&with("WavefrontSize: 64", "W$0"), &["WavefrontSize", "NumSGPRs"]);
    check_completion(&with("'old@kd'", "$0"), &["old@kd"]);
    assert!(
        accept(&with("size = 8", "size = 8\n    wavefront_si$0"), "wavefront_size").contains("wavefront_size = \n")
    );
    let argument = accept(&with("    CodeProps", "      $0\n    CodeProps"), "argument: value");
    assert_eq!(faults(&argument), ["code-object-v2", "arg-outside-segment"]);
}

#[test]
fn macro_bodies_and_skipped_arms_complete() {
    let block = format!(".amdgpu_metadata\n{ARGS}      - .size: \\size\n        .o$0\n.end_amdgpu_metadata\n");
    check_completion(&format!(".macro m size\n{block}.endm\n"), &[".offset"]);
    check_completion(&format!(".if 0\n{block}.endif\n"), &[".offset"]);
    check_completion(".if 0\n.amdhsa_kernel k\n$0\n.end_amdhsa_kernel\n.endif\n", &[".amdhsa_next_free_vgpr"]);
}

#[test]
fn snippets_build_a_sound_file_from_nothing() {
    let code = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.globl mine\n.p2align 8\nmine:\n  s_endpgm\n.rodata\n";
    let described = accept(&format!("{code}.amdh$0\n"), ".amdhsa_kernel");
    let whole = accept(&format!("{described}$0\n"), ".amdgpu_metadata");
    assert!(whole.contains(".symbol: mine.kd") && Fixture::new(&whole).analysis.diagnostics().is_empty(), "{whole}");
    assert_eq!(faults(&accept_in(&Fixture::named("a.amdhsa.yaml", "$0"), "metadata")), [""; 0]);
    assert!(accept(".amd$0", ".amdgpu_metadata").ends_with("...\n.end_amdgpu_metadata"));
}

#[test]
fn an_empty_file_is_offered_a_kernel_for_each_processor() {
    for text in ["$0", "; a comment\n.amd$0\n", "ker$0"] {
        check_completion(text, &["kernel for gfx942"]);
        assert_eq!(Fixture::new(&accept(text, "kernel for gfx1201")).analysis.diagnostics(), []);
    }
    assert_eq!(labels("# --mcpu gfx90a\n$0"), ["kernel for gfx90a"]);
}

#[test]
fn an_item_snippet_takes_its_neighbours_style() {
    let value = ".name: value, .offset: 8, .size: 4, .value_kind: by_value";
    let in_block = format!("      - {}", value.replace(", ", "\n        "));
    let start = format!("{ARGS}{POINTER}");
    for typed in ["      - $0", "      arg$0", "        $0"] {
        check_accepted(&start, typed, "argument: value", &in_block);
    }
    let start = format!("{ARGS}    - {{ .offset: 0, .size: 8 }}\n");
    for typed in ["    - $0", "    $0", "    - { $0 }"] {
        check_accepted(&start, typed, "argument: value", &format!("    - {{ {value} }}"));
    }
    let second = accept(&sample_with(&[("...\n", "  - $0\n...\n")]), "kernel");
    assert_eq!(faults(&second), ["undefined-symbol"]);
}

#[test]
fn mnemonics_are_those_of_the_processor() {
    let on = |mcpu: &str, typed: &str| labels(&format!(".amdgcn_target \"amdgcn-amd-amdhsa--{mcpu}\"\n{typed}$0\n"));
    assert!(on("gfx942", "v_mfma").contains(&"v_mfma_f32_32x32x8_f16".to_owned()));
    assert!(!on("gfx1100", "v_mfma").iter().any(|label| label.starts_with("v_mfma")));
    assert_eq!(on("gfx1201", "l: s_wait_loadc")[0], "s_wait_loadcnt");
    assert!(on("gfx942", ".p2").contains(&".p2align".to_owned()));
}

#[test]
fn an_operand_is_offered_what_fits() {
    let start = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.set base, 4\n.macro step\n.endm\nloop:\n";
    let check = |line: &str, offered: &[&str], left_out: &[&str]| {
        let labels = labels_in(&Fixture::new(&format!("{start}{line}\n")));
        assert!(offered.iter().all(|it| labels.contains(&(*it).to_owned())), "{line}: {labels:?}");
        assert!(!left_out.iter().any(|it| labels.contains(&(*it).to_owned())), "{line}: {labels:?}");
    };
    check("ste$0", &["step"], &["base"]);
    check("s_branch $0", &["loop"], &["base", "vcc"]);
    check("s_mov_b64 $0", &["s[N:N+1]", "vcc", "exec"], &["v[N]", "base", "m0"]);
    check("v_mov_b32 v[b$0", &["base"], &["loop", "vcc"]);
    check("global_load_dword v0, v[2:3], $0", &["off"], &["glc"]);
    check("global_load_dword v0, v[2:3], off $0", &["offset", "sc0"], &["glc", "base"]);
    check("s_waitcnt vmcnt(0) $0", &["lgkmcnt"], &["loop"]);
    check("s_getreg_b32 s0, hwreg($0)", &["HW_REG_MODE"], &["loop"]);
    check(".set top, 1 + $0", &["base", "loop"], &["vcc"]);
    check(".amdhsa_kernel k\n.amdhsa_next_free_vgpr ba$0\n.end_amdhsa_kernel", &["base"], &["loop"]);
    check(".macro m first\ns_nop \\$0\n.endm", &["\\first"], &["base"]);
    check("s_nop 0 ; $0", &[], &["base", "s_nop"]);
    check("v_add_f32 v0, $0", &["v[N]"], &["v[N:N+1]"]);
    check(".section $0", &[".rodata"], &["base"]);
    assert!(accept(&format!("{start}.type loop,@f$0\n"), "@function").ends_with("loop,@function\n"));
}

#[test]
fn the_names_of_a_register_file_come_first_in_its_brackets() {
    let start = ".amdhsa_code_object_version 5\n.set count, 4\n.set acc, 8\nv_mov_b32 v[acc], s[count]\n";
    check_completion(&format!("{start}v_mov_b32 v[$0]\n"), &["acc", "count"]);
    check_completion(&format!("{start}s_mov_b32 s[$0]\n"), &["count", "acc"]);
}

#[test]
fn other_files_get_nothing() {
    for (name, text) in [
        ("ci.yaml", "jobs:\n  - $0"),
        ("empty.yaml", "$0"),
        ("package.json", "{ \"$0\" }"),
        ("empty.inc", "$0"),
        ("x86.s", "main:\n  movl $1, %eax\n  ret\n.amd$0"),
    ] {
        assert_eq!(labels_in(&Fixture::named(name, text)), [""; 0], "{name}");
    }
}

#[test]
fn the_head_of_a_long_list_need_not_be_in_sight() {
    let check = |text: &str, first: &[&str]| assert_eq!(labels_in(&Fixture::new(text))[..first.len()], *first);
    let entry = format!("  - .name: k\n    .symbol: k.kd\n    .args:\n{}", POINTER.repeat(4));
    let around = |middle: &str| format!("amdhsa.version: [1, 2]\namdhsa.kernels:\n{0}{middle}{0}", entry.repeat(300));
    check(&around("    $0\n"), &[".kernarg_segment_size"]);
    check(&around("  - $0\n"), &[".name", ".symbol"]);
    check(&around("      - $0\n"), &[".offset"]);
    assert_eq!(labels_in(&Fixture::new(&(around("") + "$0"))), ["amdhsa.target", "amdhsa.printf", "amdhsa.globals"]);

    let entry = r#"{".name":"k",".args":[{".size":8,".offset":0}],".symbol":"k.kd"},"#.repeat(1_200);
    for (middle, first) in [(r#"{"$0"},"#, ".name"), (r#"{".args":[{".size":8,"$0"}]},"#, ".offset")] {
        let text = format!("{{\"amdhsa.kernels\":[{entry}{middle}{entry}{{}}]}}");
        check(&text, &[first]);
        check(&text.replace(',', ",\n").replace('{', "{\n"), &[first]);
    }
}

#[test]
fn pal_metadata_has_keys_and_values_too() {
    let block =
        |pipeline| format!(".amdgpu_pal_metadata\namdpal.pipelines:\n  - {pipeline}\n.end_amdgpu_pal_metadata\n");
    check_completion(&block(".hardware_stages:\n      .cs:\n        .$0"), &[".entry_point", ".entry_point_symbol"]);
    check_completion(&block(".shader_functions:\n      f:\n        .$0"), &[".vgpr_count"]);
    check_completion("amdpal.pipelines:\n  - .type: $0\n", &["Cs", "VsPs"]);
}
