//! `disassemble`, whose output must build to the same code object, and the code rules on binaries.

use serde_json::Value;

use super::{V2_FLAG, V2_KERNEL, assert_refused, inspect, succeeded, tool};
use crate::support::{KERNEL, Project, assemble, kernel_with};

/// A function, its data and what points at them, to go before [`KERNEL`]'s code.
const LINKED_PARTS: &str = r#"
.data
.p2align 3
.weak optional
table: .quad helper, message+2, optional
.globl shared
.type shared,@object
shared: .long 7, 7, 7, 7, 7
.size shared, 20
.rodata
message: .asciz "it's \"quoted\"\n"
.byte 1, 2
.bss
.zero 100
.text
.type helper,@function
helper:
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, table@rel32@lo+4
  s_addc_u32 s5, s5, table@rel32@hi+12
  s_getpc_b64 s[6:7]
  s_add_u32 s6, s6, shared@gotpcrel32@lo+4
  s_addc_u32 s7, s7, shared@gotpcrel32@hi+12
1:
  s_cbranch_scc0 1b
"odd name":
  s_cbranch_scc1 "odd name"
  .long 0xffffffff, 0x12345678
  .long 0xbf8cc0ff
  s_setpc_b64 s[30:31]
.size helper, .-helper
"#;

fn built(project: &Project, source: &str) {
    project.write("k.o", assemble(22, source, &["-mcpu=gfx942"]).unwrap());
    tool(project, "ld.lld-22 -shared k.o -o k.co");
}

/// Builds a disassembly as its first comment says, as the file `again`.
fn build_again(project: &Project, text: &str, links: bool) {
    project.write("again.s", text);
    let flags = text.split("To build it: llvm-mc").nth(1).unwrap().lines().next().unwrap();
    tool(project, &format!("llvm-mc-22 {flags} again.s -o {}", if links { "again.o" } else { "again" }));
    if links {
        tool(project, "ld.lld-22 -shared again.o -o again");
    }
}

/// Returns the disassembly.
#[track_caller]
pub fn assert_round_trip(project: &Project, file: &str) -> String {
    let output = succeeded(project.run(&["disassemble", file]));
    assert_eq!(output.stderr, "");
    build_again(project, &output.stdout, file.ends_with(".co"));
    let dump = |file: &str| {
        let sections = "-x .text -x .rodata -x .data -x .note";
        let printed = tool(project, &format!("llvm-readelf-22 --dyn-syms {sections} {file}")).stdout;
        // The order of symbols is the linker's own.
        let mut lines: Vec<String> =
            printed.lines().map(|it| it.split_once(": ").map_or(it, |it| it.1).into()).collect();
        lines.sort();
        lines
    };
    assert_eq!(dump(file), dump("again"), "{}", output.stdout);
    succeeded(project.run(&["diff", file, "again"]));
    output.stdout
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn branches_addresses_and_data_get_names() {
    let project = Project::new();
    built(&project, &kernel_with(&[(".text", LINKED_PARTS)]));
    for file in ["k.o", "k.co"] {
        let text = assert_round_trip(&project, file);
        for line in [
            "s_add_u32 s4, s4, table@rel32@lo+4",
            "s_addc_u32 s7, s7, shared@gotpcrel32@hi+12",
            "s_cbranch_scc0 .L",
            "s_cbranch_scc1 \"odd name\"",
            ".quad message@abs64+2",
            r#".asciz "it's \"quoted\"\n""#,
            ".long 0xffffffff, 0x12345678 ; no known instruction",
            ".long 0xbf8cc0ff ; s_waitcnt lgkmcnt(0)",
            ".weak optional",
            ".amdhsa_kernel ",
            " loads ",
        ] {
            assert!(text.contains(line), "{line} is not in {text}");
        }
        assert_eq!(project.check(&["again.s"]), [Value::Null; 0]);
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn a_descriptor_that_no_directives_give_stays_data() {
    let project = Project::new();
    built(&project, KERNEL);
    for file in ["k.o", "k.co"] {
        let sections = tool(&project, &format!("llvm-readelf-22 -S {file}")).stdout;
        let offset = sections.split(".rodata ").nth(1).unwrap().split_whitespace().nth(2).unwrap();
        let mut bytes = std::fs::read(project.path(file)).unwrap();
        bytes[usize::from_str_radix(offset, 16).unwrap() + 63] = 1;
        project.write(file, bytes);
        assert!(assert_round_trip(&project, file).contains(";   .amdhsa_next_free_vgpr"));
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn kernels_of_both_wave_sizes_share_a_source() {
    let project = Project::new();
    let kernel = |name: &str, is_32: u8, code: &str| {
        format!(
            ".text\n.globl {name}\n.p2align 8\n.type {name},@function\n{name}:\n{code}\ns_endpgm\n.rodata\n.p2align 6\n\
            .amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.amdhsa_wavefront_size32 {is_32}\n\
            .end_amdhsa_kernel\n"
        )
    };
    let source = kernel("narrow", 1, "v_cmp_eq_u32 vcc_lo, 0, v0") + &kernel("wide", 0, ".long 0x7c940080");
    project.write("k.o", assemble(22, source, &["-mcpu=gfx1100"]).unwrap());
    let text = succeeded(project.run(&["disassemble", "k.o"])).stdout;
    assert!(
        text.contains("  v_cmp_eq_u32_e32 vcc_lo, 0, v0") && text.contains("; v_cmp_eq_u32_e32 vcc, 0, v0"),
        "{text}"
    );
    build_again(&project, &text, false);
    let code = |file: &str| tool(&project, &format!("llvm-readelf-22 -x .text -x .rodata {file}")).stdout;
    assert_eq!(code("k.o"), code("again"));
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn one_kernel_or_code_object_can_be_chosen() {
    let project = Project::new();
    built(&project, &kernel_with(&[(".text", LINKED_PARTS)]));
    let name = inspect(&project, &["k.o"])[0]["kernels"][0]["name"].as_str().unwrap().to_owned();
    project.write("twin.o", assemble(22, KERNEL.replace(&name, "twin"), &["-mcpu=gfx942"]).unwrap());
    tool(&project, "ld.lld-22 -shared k.o twin.o -o both.co");
    let text = succeeded(project.run(&["disassemble", "both.co", "--kernel", "twi"])).stdout;
    assert!(!text.contains(&format!("{name}.kd")) && !text.contains("helper"), "{text}");
    build_again(&project, &text, true);
    succeeded(project.run(&["diff", "twin.o", "again"]));
    assert_refused(&project.run(&["disassemble", "both.co", "--kernel", "twim"]), 2, "did you mean `twin`?");

    tool(&project, "llvm-ar-22 rc all.a k.o twin.o");
    assert_refused(&project.run(&["disassemble", "all.a"]), 2, "1 (gfx942), 2 (gfx942)");
    assert_refused(&project.run(&["disassemble", "all.a", "--mcpu", "gfx90a"]), 2, "no code object for gfx90a");
    for choice in [["--object", "2"], ["--kernel", "twin"]] {
        assert!(succeeded(project.run(&[&["disassemble", "all.a"], &choice[..]].concat())).stdout.contains("twin:"));
    }
    assert_refused(&project.run(&["disassemble", "k.o", "-o", "./k.o"]), 2, "is an input");
    assert_refused(&project.run(&["disassemble", "again.s"]), 2, "is not a code object");
}

#[test]
#[ignore = "needs llc-22 and llvm-mc-22"]
fn a_shader_for_pal_builds_again() {
    let project = Project::new();
    project.write("p.ll", "define amdgpu_ps float @ps(float %a) { %b = fmul float %a, 2.5\n ret float %b }");
    tool(&project, "llc-22 -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -filetype=obj p.ll -o p.o");
    assert!(assert_round_trip(&project, "p.o").contains("v_mul_f32_e32 v0, 0x40200000, v0"));
}

#[test]
#[ignore = "needs llvm-mc-22 and llvm-mc-16"]
fn what_is_not_carried_over_is_listed() {
    let project = Project::new();
    project.write("k.o", assemble(22, KERNEL, &["-mcpu=gfx942", "-g"]).unwrap());
    assert!(succeeded(project.run(&["disassemble", "k.o"])).stderr.contains("`.debug_line` is left out"));

    project.write("old.o", assemble(16, V2_KERNEL, &["-mcpu=gfx900", V2_FLAG]).unwrap());
    let output = succeeded(project.run(&["disassemble", "old.o"]));
    assert!(output.stderr.contains("only LLVM 17 and older"), "{}", output.stderr);
    project.write("again.o", assemble(16, output.stdout, &["-mcpu=gfx900", V2_FLAG]).unwrap());
    let code = |file: &str| tool(&project, &format!("llvm-readelf-22 -x .text {file}")).stdout;
    assert_eq!(code("old.o"), code("again.o"));
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn a_source_its_words_and_its_object_get_the_same_warnings() {
    let faults = [
        ("use-before-wait", "s_load_dword s9, s[0:1], 0x0\n  s_mov_b32 s8, s9\n  s_endpgm"),
        ("readlane-wait-states", "v_mov_b32 v1, 0\n  v_readfirstlane_b32 s8, v1\n  s_endpgm"),
        ("unset-register", "s_cmp_eq_u32 s15, 0\n  s_cbranch_scc0 0\n  s_endpgm"),
        ("load-outside-segment", "s_load_dword s9, s[0:1], 0x400\n  s_waitcnt 0\n  s_mov_b32 s8, s9\n  s_endpgm"),
        ("missing-endpgm", "s_mov_b32 s8, 0"),
    ];
    let project = Project::new();
    let rules = |file: &str| Vec::from_iter(project.check(&[file]).iter().map(|it| it["rule"].clone()));
    for (rule, code) in faults {
        let source = kernel_with(&[("s_endpgm", code)]);
        project.write("k.s", &source);
        built(&project, &source);
        project.write("code.o", assemble(22, code, &["-mcpu=gfx942"]).unwrap());
        tool(&project, "llvm-objcopy-22 -O binary -j .text code.o code");
        let bytes = std::fs::read(project.path("code")).unwrap();
        let words = bytes.as_chunks().0.iter().map(|word| format!(".long {:#x}\n", u32::from_le_bytes(*word)));
        project.write("words.s", kernel_with(&[("s_endpgm", &words.collect::<String>())]));
        assert_eq!(["k.s", "words.s", "k.o", "k.co"].map(rules), [[rule]; 4]);
        let message = project.check(&["k.co"])[0]["message"].as_str().unwrap().to_owned();
        assert!(message.starts_with("kernel `") && message.contains(", at 0x"), "{message}");
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn damage_at_any_byte_is_survived() {
    use amdhsa_analysis::binary::Binary;
    use rayon::prelude::*;
    let project = Project::new();
    built(&project, &kernel_with(&[(".text", LINKED_PARTS)]));
    for file in ["k.o", "k.co"] {
        let sound = std::fs::read(project.path(file)).unwrap();
        // Damage to notes has tests of its own.
        let note = super::note(&sound);
        let start = sound.element_offset(&note[0]).unwrap();
        let is_worth_trying = |at: usize| sound[at] != 0 && !(start..start + note.len()).contains(&at);
        let disassembled = |at: usize| {
            assert!(!Binary::read(&sound[..at.max(4)]).damage(&Default::default()).is_empty());
            let mut bytes = sound.clone();
            bytes[at] ^= 1 << (at % 7) | 0x80;
            Binary::read(&bytes).code_objects().filter(|object| object.disassemble(None).is_ok()).count()
        };
        let count: usize = (0..sound.len()).into_par_iter().filter(|at| is_worth_trying(*at)).map(disassembled).sum();
        assert!(count > 300, "{count}");
    }
}
