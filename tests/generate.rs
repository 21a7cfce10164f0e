//! `new`, and the editor actions that write a kernel or one half of it, against the real tools.

use std::collections::BTreeMap;
use std::path::Path;

use amdhsa_analysis::generate::{self, Signature};
use amdhsa_analysis::model::Argument;
use amdhsa_analysis::{Analysis, Options, TextEdit};
use amdhsa_schemas::processors;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Project, applied, assemble, compiler_corpus, run};

const SAXPY: &str = "saxpy(float a, const float* x, float* y, int n)";

/// Parameter lists in OpenCL C.
const PARAMETERS: [&str; 8] = [
    "",
    "float a, __global const float* x, __global float* y, int n",
    "char a, short b, char c, long d, uchar e, double f, half g, unsigned h",
    "char a, float3 b, char3 c, int16 d, short2 e, double16 f, uchar g",
    "char a, __local float4* b, __local void* c, __constant int* d, __local char* e",
    "__global volatile int* restrict a, __global const void* b, unsigned long int c, signed char d",
    "int a, read_only image2d_t b, write_only image3d_t c, sampler_t d, read_write image1d_t e",
    "char a, queue_t b, read_only pipe int c, __global int* __global* d",
];

fn new(arguments: &[&str]) -> String {
    let output = run(&[&["new"], arguments].concat());
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

fn analyse(name: &str, text: &str, llvm: Option<u8>) -> Analysis {
    Analysis::new(Path::new(name), text.to_owned(), &Options { llvm, ..Options::default() }, &[])
}

#[track_caller]
fn assert_clean(name: &str, text: &str, llvm: Option<u8>) {
    let messages: Vec<_> = analyse(name, text, llvm).diagnostics().into_iter().map(|it| it.message).collect();
    assert!(messages.is_empty(), "{messages:#?} in\n{text}");
}

#[track_caller]
fn assert_sound(text: &str, llvm: u8, flags: &[&str]) {
    assert_clean("k.s", text, Some(llvm));
    assemble(llvm, text, flags).unwrap_or_else(|error| panic!("{error}\n{text}"));
}

#[test]
#[ignore = "needs llvm-mc-22, llvm-mc-19 and llvm-mc-16"]
fn a_new_kernel_assembles_and_checks_clean_on_every_processor() {
    let wide = format!("wide({}, double16 z1, double16 z2, double16 z3)", PARAMETERS[3]);
    processors().par_iter().for_each(|processor| {
        for llvm in [22, 19, 16].into_iter().filter(|llvm| processor.is_known_to(*llvm)) {
            let (mcpu, version) = (format!("-mcpu={}", processor.name), llvm.to_string());
            assert_sound(&new(&[SAXPY, &mcpu, "--llvm", &version]), llvm, &[&mcpu]);
            assert_sound(&new(&[&wide, &mcpu, "--llvm", &version, "--hidden=hostcall_buffer"]), llvm, &[&mcpu]);
        }
    });
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_new_kernel_follows_the_target_features() {
    for flags in [["-mcpu=gfx90a", "-mattr=-xnack,+sramecc"], ["-mcpu=gfx1100", "-mattr=+wavefrontsize64,+cumode"]] {
        assert_sound(&new(&[&["nan()"], &flags[..]].concat()), 22, &flags[..]);
    }
}

#[test]
#[ignore = "needs clang-22"]
fn the_layout_is_clangs() {
    let project = Project::new();
    let entry = |file: &str| {
        let output = project.run(&["convert", file, "--to", "json"]);
        serde_json::from_str::<Value>(&output.stdout).unwrap()["amdhsa.kernels"][0].clone()
    };
    for parameters in PARAMETERS {
        let signature = format!("kernel void k({parameters})");
        // Unoptimised, the kernel keeps its hidden arguments.
        project.write("k.cl", format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{signature} {{}}"));
        let flags = "-target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -cl-std=CL2.0 -cl-kernel-arg-info -O0 -S k.cl";
        let compiled = project.tool("clang-22", &flags.split(' ').collect::<Vec<_>>());
        assert_eq!(compiled.status, 0, "{}", compiled.stderr);
        let hidden = "--hidden=hostcall_buffer,multigrid_sync_arg,heap_v1,default_queue,completion_action,queue_ptr";
        project.write("new.s", new(&[&signature, "--mcpu", "gfx942", hidden]));

        let (theirs, ours) = (entry("k.s"), entry("new.s"));
        for key in [".kernarg_segment_size", ".kernarg_segment_align"] {
            assert_eq!(ours[key], theirs[key], "{key} of {signature}");
        }
        let [mut theirs, ours] = [theirs, ours].map(|entry| entry[".args"].as_array().unwrap().clone());
        // What the code really does with a buffer is the compiler's to find out.
        theirs.iter_mut().for_each(|argument| drop(argument.as_object_mut().unwrap().remove(".actual_access")));
        assert_eq!(ours.len(), theirs.len(), "{signature}");
        ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{signature}"));
    }
}

/// Requires that gcc and g++ take the header for a source, included twice, and that it asserts each explicit offset.
fn check_header(text: &str) -> String {
    let project = Project::new();
    project.write("k.s", text);
    let output = project.run(&["convert", "k.s", "--to", "c", "-o", "k.h"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    let (header, analysis) = (project.read("k.h"), analyse("k.s", text, None));
    let is_member = |it: &&Argument<'_>| !it.is_hidden() && it.size.unwrap().value > 0;
    let explicit = analysis.kernels().map(|kernel| kernel.arguments.iter().filter(is_member).count());
    assert_eq!(header.matches("static_assert(offsetof").count(), explicit.sum::<usize>());
    project.write("k.c", "#include \"k.h\"\n#include \"k.h\"\n");
    for (compiler, standard) in [("gcc", "-std=gnu11"), ("g++", "-std=gnu++20")] {
        let output = project.tool(compiler, &[standard, "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only", "k.c"]);
        assert_eq!(output.status, 0, "{}\n{header}", output.stderr);
    }
    header
}

#[test]
#[ignore = "needs gcc and g++"]
fn the_host_header_compiles_whatever_the_names() {
    for parameters in &PARAMETERS[1..] {
        check_header(&new(&[&format!("k({parameters})"), "--mcpu=gfx942", "--hidden"]));
    }
    let names = "class class */; linux NULL uint8_t SIZE_MAX assert offsetof __func__ größe 2d k_args \
        AMDHSA_K_ARGS_H padding_at_12 _Bool static_assert a\\\\ ??/";
    let argument = |(index, name): (usize, &str)| {
        let (offset, size) = (13 + 8 * index, [8, 2, 7][index % 3]);
        format!("      - {{ .name: \"{name}\", .offset: {offset}, .size: {size}, .value_kind: by_value }}\n")
    };
    let arguments: String = names.split(' ').enumerate().map(argument).collect();
    check_header(&new(&["k(int* p, int n)", "--mcpu=gfx942"]).replace("\n...\n", &format!("\n{arguments}...\n")));
}

#[test]
#[ignore = "needs clang-22, gcc and g++"]
fn the_host_header_compiles_for_the_compiler_corpus() {
    let sources = compiler_corpus().iter().map(|path| std::fs::read_to_string(path).unwrap());
    // Most builds of a source have the same arguments.
    let header = |text: &String| Project::new().run_with_input(&["convert", "-", "--to", "c"], text).stdout;
    let distinct: BTreeMap<_, _> = sources.map(|text| (header(&text), text)).collect();
    distinct.iter().for_each(|(header, text)| assert_eq!(check_header(text), *header));
}

#[test]
fn the_host_struct_is_as_long_as_the_segment() {
    let text = new(&["k(int* p, int n)", "--mcpu=gfx942"]).replace("segment_size: 12", "segment_size: 32");
    let header = Project::new().run_with_input(&["convert", "-", "--to", "c"], text).stdout;
    assert!(
        header.contains("struct k_args {\n  int32_t *p;\n  int32_t n;\n  uint8_t padding_at_12[20];\n};"),
        "{header}"
    );
    assert!(header.contains("static_assert(sizeof(struct k_args) == 32,"), "{header}");
}

#[test]
fn bad_usage_says_what_is_wrong() {
    let refusal = |arguments: &[&str]| {
        let output = run(&[&["new"], arguments].concat());
        assert_eq!((output.status, output.stdout.as_str()), (2, ""));
        output.stderr
    };
    let pointed = "error: unknown type `flaot`; did you mean `float`?\n  /* é */ flaot b)\n          ^^^^^\n";
    assert_eq!(refusal(&["k(int a,\n/* é */ flaot b)", "--mcpu=gfx942"]), pointed);
    assert!(refusal(&[SAXPY]).contains("--mcpu gfx942"));
    assert!(refusal(&[SAXPY, "--mcpu=gfx950", "--llvm=19"]).contains("came with LLVM 20"));
    assert!(refusal(&[SAXPY, "--mcpu=gfx942", "--hidden=heap_v2"]).contains("heap_v1"));
    assert!(refusal(&[SAXPY, "--mcpu=gfx900", "--llvm=16", "--hidden=heap_v1"]).contains("V4"));
    assert!(refusal(&[SAXPY, "--mcpu=gfx1250", "--mattr=+wavefrontsize64"]).contains("64 lanes"));
}

#[test]
fn the_configuration_names_the_processor() {
    let project = Project::new();
    project.write(".amdhsa-lsp.yaml", "mcpu: gfx1100\n");
    assert!(project.run(&["new", SAXPY]).stdout.contains("--gfx1100"));
}

/// The text without what stands from `first` through `last`.
fn without(text: &str, first: &str, last: &str) -> String {
    let start = text.find(first).unwrap();
    let end = start + text[start..].find(last).unwrap() + last.len();
    format!("{}{}", &text[..start], &text[end..])
}

/// A file as people save it, and with more after its block.
fn variants(text: &str) -> [String; 4] {
    [text.to_owned(), text.replace('\n', "\r\n"), text.trim_end().to_owned(), format!("{text}s_nop 0")]
}

#[track_caller]
fn assert_edited_well(before: &str, edits: Vec<TextEdit>, kernels: usize, mcpu: &str) {
    let after = applied(before, &edits);
    assert_sound(&after, 22, &[&format!("-mcpu={mcpu}")]);
    assert_eq!(analyse("k.s", &after, None).kernels().filter(|it| it.descriptor.is_some()).count(), kernels);
    assert!(!before.contains('\r') || !after.replace("\r\n", "").contains('\n'), "mixed line ends");
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_kernel_is_added_to_any_file() {
    let whole = new(&["first(int a)", "--mcpu=gfx942"]);
    let entry = "{ .name: first, .symbol: first.kd, .kernarg_segment_size: 4, .kernarg_segment_align: 4, \
        .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 10, \
        .vgpr_count: 4, .max_flat_workgroup_size: 64, .args: [{ .offset: 0, .size: 4, .value_kind: by_value }] }";
    let listing = |list: &str| without(&whole, "\n  - .name", " }").replace("kernels:", &format!("kernels:{list}"));
    let alone = |list: &str| without(&listing(list), ".text", ".end_amdhsa_kernel\n");
    let files = [
        (whole.clone(), 2),
        (listing(&format!(" [ {entry} ]")), 2),
        (listing(&format!("\n- {entry} # the first")), 2),
        (alone(" []"), 1),
        (alone(" # none yet"), 1),
        ("; Nothing yet.\n".to_owned(), 1),
        (".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n".to_owned(), 1),
    ];
    let signature = Signature::parse(SAXPY).unwrap();
    for (text, kernels) in files {
        for text in variants(&text).into_iter().filter(|text| text.contains('\n')) {
            let edits = generate::new_kernel(&analyse("k.s", &text, None), 0, &signature, Some("gfx942")).unwrap();
            assert_edited_well(&text, edits, kernels, "gfx942");
        }
    }
}

#[test]
fn a_kernel_that_cannot_be_added_is_refused() {
    let text = new(&[SAXPY, "--mcpu=gfx942"]);
    let refusal = |text: &str, signature, mcpu| {
        generate::new_kernel(&analyse("k.s", text, None), 0, &Signature::parse(signature).unwrap(), mcpu).unwrap_err()
    };
    assert!(refusal(&text, SAXPY, None).contains("already defined"));
    assert!(refusal(&text, "k()", Some("gfx900")).contains("is for gfx942"));
    assert!(refusal(&text.replace("[ 1, 2 ]", "[ 1, 2"), "k()", None).contains("mend"));
    assert!(refusal("", "k()", None).contains("needs a processor"));
}

#[test]
fn standalone_yaml_gets_an_entry_and_a_struct() {
    let whole = new(&["first(int a)", "--mcpu=gfx942"]);
    let text = &whole[whole.find("---").unwrap()..whole.find(".end_amdgpu").unwrap()];
    let edits = generate::new_kernel(&analyse("k.yaml", text, None), 0, &Signature::parse(SAXPY).unwrap(), None);
    let text = applied(text, &edits.unwrap());
    let analysis = analyse("k.yaml", &text, None);
    let text = applied(&text, &generate::host_struct_comment(&analysis, &analysis.kernel(1).unwrap()).unwrap());
    assert!(text.contains("# struct saxpy_args {"));
    assert_eq!(analyse("k.yaml", &text, None).kernels().count(), 2);
    assert_clean("k.yaml", &text, None);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn either_half_of_a_kernel_gives_the_other() {
    for mcpu in ["gfx803", "gfx908", "gfx942", "gfx1030", "gfx1201", "gfx1250"] {
        let whole = new(&[SAXPY, "--mcpu", mcpu]);
        let no_block = without(&whole, "\n.amdgpu_metadata", ".end_amdgpu_metadata\n");
        let no_entry = without(&whole, "\n  - .name", ".type_name: int }");
        for text in [variants(&no_block), variants(&no_entry)].concat() {
            let analysis = analyse("k.s", &text, None);
            let edits = generate::entry_for_descriptor(&analysis, &analysis.descriptors()[0]).unwrap();
            assert_edited_well(&text, edits, 1, mcpu);
        }
        let with_scratch = whole.replace("private_segment_fixed_size: 0", "private_segment_fixed_size: 16");
        for text in variants(&without(&with_scratch, ".rodata", ".end_amdhsa_kernel\n")) {
            let analysis = analyse("k.s", &text, None);
            let edits = generate::descriptor_for_entry(&analysis, &analysis.kernel(0).unwrap()).unwrap();
            assert_edited_well(&text, edits, 1, mcpu);
        }
        let analysis = analyse("k.s", &whole, None);
        assert_edited_well(
            &whole,
            generate::host_struct_comment(&analysis, &analysis.kernel(0).unwrap()).unwrap(),
            1,
            mcpu,
        );
    }
}
