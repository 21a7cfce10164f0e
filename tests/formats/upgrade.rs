//! `upgrade`, with LLVM 16 judging the original and LLVM 22 the result.

use serde_json::Value;

use super::{V2_FLAG, V2_KERNEL, assert_refused, inspect, succeeded, tool};
use crate::support::{KERNEL, Output, Project, assemble, assert_generated};

fn upgrade(source: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let project = Project::new();
    project.write("k.s", source);
    project.run(&[&["upgrade", "k.s"], flags].concat())
}

fn with(old: &str, new: &str) -> String {
    assert!(V2_KERNEL.contains(old), "{old}");
    V2_KERNEL.replace(old, new)
}

fn without_metadata() -> &'static str {
    V2_KERNEL.split(".amd_amdgpu_hsa_metadata").next().unwrap()
}

#[test]
fn instructions_comments_and_expressions_stay() {
    let output = succeeded(upgrade(V2_KERNEL, &[]));
    assert_generated("tests/formats/v5.s", &output.stdout);
    for line in ["ieee_mode 0", "dx10_clamp 0", "workgroup_id_x 0", "next_free_vgpr last_vgpr + 1", "; a float"] {
        assert!(output.stdout.contains(line), "{line}");
    }
    assert_eq!(output.stderr, "");
}

#[test]
fn write_keeps_line_ends_and_bytes_that_are_not_utf8() {
    let project = Project::new();
    let saved = |text: &str| -> Vec<u8> {
        text.replace('\n', "\r\n").replace("a float", "déjà").chars().map(|character| character as u8).collect()
    };
    project.write("k.s", saved(V2_KERNEL));
    assert_eq!(succeeded(project.run(&["upgrade", "--write", "k.s"])).stdout, "");
    assert_eq!(std::fs::read(project.path("k.s")).unwrap(), saved(&upgrade(V2_KERNEL, &[]).stdout));
}

#[test]
fn what_is_lost_is_listed_with_its_line() {
    let source = with("is_ptr64 = 1", "gds_segment_byte_size = 64").replace("    Args:", "    Language: C\n    Args:");
    let remarks = succeeded(upgrade(source, &[])).stderr;
    assert!(remarks.contains("k.s:11: `gds_segment_byte_size = 64` is dropped"), "{remarks}");
    assert!(remarks.contains("k.s:28: `Language` is dropped"), "{remarks}");
}

#[test]
fn a_source_with_errors_is_left_whole() {
    let project = Project::new();
    let broken = with("Align: 4, ", "");
    project.write("k.s", &broken);
    assert_refused(&project.run(&["upgrade", "--write", "k.s"]), 1, "Align");
    assert_eq!(project.read("k.s"), broken);
}

#[test]
fn utf16_is_refused_by_name() {
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(V2_KERNEL.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_refused(&upgrade(utf16, &[]), 2, "UTF-16");
}

#[test]
fn a_later_source_is_printed_unchanged() {
    let output = succeeded(upgrade(KERNEL, &[]));
    assert!(output.stdout == KERNEL && output.stderr.contains("nothing to upgrade"), "{output:?}");
    assert_eq!(upgrade(V2_KERNEL, &["--llvm", "22"]).stdout, upgrade(V2_KERNEL, &[]).stdout);
}

#[test]
fn an_include_is_named_and_upgraded_by_itself() {
    let project = Project::new();
    project.write("k.s", format!(".include \"major.inc\"\n{V2_KERNEL}"));
    project.write("major.inc", "major = .option.machine_version_major ; not .option.machine_version_minor\n");
    let remarks = succeeded(project.run(&["upgrade", "k.s"])).stderr;
    assert!(remarks.contains("k.s:1: the include `") && remarks.contains("major.inc` is still V2"), "{remarks}");
    let upgraded = succeeded(project.run(&["upgrade", "major.inc"])).stdout;
    assert_eq!(upgraded, "major = .amdgcn.gfx_generation_number ; not .option.machine_version_minor\n");
}

#[test]
fn metadata_in_an_include_may_be_upgraded_first() {
    let project = Project::new();
    project.write("k.s", format!("{}.include \"metadata.inc\"\n", without_metadata()));
    project.write("metadata.inc", &V2_KERNEL[without_metadata().len()..]);
    for file in ["metadata.inc", "k.s"] {
        succeeded(project.run(&["upgrade", "--write", "--mcpu", "gfx900", file]));
    }
    assert_eq!(project.check(&["k.s"]), [Value::Null; 0]);
}

#[test]
fn a_yaml_document_keeps_its_comments() {
    let project = Project::new();
    let yaml = V2_KERNEL.split(".amd_amdgpu_hsa_metadata\n").nth(1).unwrap().split(".end_").next().unwrap();
    project.write("k.yaml", yaml.replace("; a float", "# a float").replace("gain", "a;b"));
    succeeded(project.run(&["upgrade", "--write", "k.yaml"]));
    assert!(project.read("k.yaml").contains("# a float") && project.read("k.yaml").contains("# The flag"));
    let arguments = &inspect(&project, &["k.yaml"])[0]["notes"][0]["amdhsa.kernels"][0][".args"];
    assert_eq!((&arguments[2][".name"], &arguments[2][".offset"]), (&"a;b".into(), &16.into()));
}

/// What both layouts hold: the two program registers, the enabled SGPRs and the segment sizes.
fn settings(project: &Project, object: &[u8], is_v2: bool) -> [u32; 6] {
    project.write("settings.o", object);
    let section = if is_v2 { ".text" } else { ".rodata" };
    tool(project, &format!("llvm-objcopy-22 --dump-section {section}=settings.bin settings.o"));
    let bytes = std::fs::read(project.path("settings.bin")).unwrap();
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
    let [lds, scratch, kernarg] = if is_v2 { [64, 60, 72] } else { [0, 4, 8] };
    [word(48), word(52), word(56) & 0x47f, word(lds), word(scratch), word(kernarg)]
}

#[track_caller]
fn assert_upgrades_faithfully(source: &str, mcpu: &str) {
    let project = Project::new();
    let flag = format!("-mcpu={mcpu}");
    let old = assemble(16, source, &[&flag, V2_FLAG]).unwrap();
    let upgraded = succeeded(upgrade(source, &["--mcpu", mcpu])).stdout;
    let new = assemble(22, &upgraded, &[&flag]).unwrap_or_else(|error| panic!("{error}\n{upgraded}"));
    assert_eq!(settings(&project, &new, false), settings(&project, &old, true), "{mcpu}:\n{upgraded}");
    project.write("k.s", &upgraded);
    project.write("k.o", new);
    tool(&project, "ld.lld-22 -shared k.o -o k.co");
    let mut found = project.check(&["k.s", "k.co", "--mcpu", mcpu]);
    found.retain(|diagnostic| diagnostic["severity"] != "hint");
    assert_eq!(found, [Value::Null; 0], "{upgraded}");
}

#[test]
#[ignore = "needs llvm-mc-16, llvm-mc-22, llvm-objcopy-22 and ld.lld-22"]
fn every_shape_of_source_keeps_its_settings() {
    let in_macro = with("scale", r"\name").replace(r"\name@", r"\name\()@").replace("\n.text", "\n.macro kernel name");
    for source in [
        V2_KERNEL.to_owned(),
        without_metadata().to_owned(),
        with(".p2align 8\n", ""),
        with(".hsa_code_object_version 2,1\n", "").replace(" 9,0,0,\"AMD\",\"AMDGPU\"", ""),
        with("scale:\n", ".globl scale\n.type scale,@function\nscale:\n.if 1\n")
            .replace("  s_load", ".endif\n  s_load"),
        with("float_mode = 192", "compute_pgm_rsrc1_float_mode = 3 << 6 | last_vgpr"),
        in_macro + ".endm\nkernel scale\n",
    ] {
        assert_upgrades_faithfully(&source, "gfx900");
    }
}

#[test]
#[ignore = "needs llvm-mc-16, llvm-mc-22, llvm-objcopy-22 and ld.lld-22"]
fn random_headers_keep_their_settings() {
    let mut random = fastrand::Rng::with_seed(2);
    for mcpu in ["gfx700", "gfx801", "gfx803", "gfx900", "gfx906", "gfx908", "gfx1010", "gfx1030"].repeat(4) {
        let mut fields = vec![("enable_sgpr_kernarg_segment_ptr", 1), ("kernarg_segment_byte_size", 24)];
        let flags = "enable_sgpr_private_segment_buffer enable_sgpr_dispatch_ptr enable_sgpr_queue_ptr \
            enable_sgpr_dispatch_id enable_sgpr_flat_scratch_init enable_sgpr_private_segment_size enable_ieee_mode \
            enable_dx10_clamp enable_sgpr_workgroup_id_x enable_sgpr_workgroup_id_y compute_pgm_rsrc2_tgid_z_en \
            enable_sgpr_workgroup_info";
        fields.extend(flags.split(' ').filter(|_| random.bool()).map(|flag| (flag, 1)));
        fields.extend([
            ("user_sgpr_count", random.u32(15..=16)),
            ("enable_sgpr_private_segment_wave_byte_offset", 1),
            ("float_mode", random.u32(..256)),
            ("enable_exception", random.u32(..128)),
            ("enable_vgpr_workitem_id", random.u32(..3)),
            ("granulated_workitem_vgpr_count", random.u32(..32)),
            ("granulated_wavefront_sgpr_count", if mcpu.len() == 7 { 0 } else { random.u32(..13) }),
            ("workgroup_group_segment_byte_size", random.u32(..65536)),
            ("workitem_private_segment_byte_size", random.u32(..4096)),
        ]);
        let fields: String = fields.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        let source =
            format!(".amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\n{fields}.end_amd_kernel_code_t\ns_endpgm\n");
        assert_upgrades_faithfully(&source, mcpu);
    }
}

#[test]
#[ignore = "needs llvm-mc-16, llvm-mc-22 and llvm-objcopy-22"]
fn symbols_that_only_the_build_sets_keep_their_effect() {
    let project = Project::new();
    let source = with(".set last_vgpr, 7", "").replace("= 2\n  .end", "= sgpr_blocks\n  .end").replace("192", "mode");
    let upgraded = succeeded(upgrade(&source, &[])).stdout;
    for (vgpr, sgpr_blocks, mode) in [(0, 0, 0), (70, 5, 0xc3), (255, 12, 0xff), (9, 13, 0x30)] {
        let flags =
            format!("-mcpu=gfx900 --defsym=last_vgpr={vgpr} --defsym=sgpr_blocks={sgpr_blocks} --defsym=mode={mode}");
        let flags: Vec<_> = flags.split(' ').collect();
        let old = assemble(16, &source, &[&flags[..], &[V2_FLAG]].concat()).unwrap();
        let new = assemble(22, &upgraded, &flags).unwrap();
        assert_eq!(settings(&project, &new, false), settings(&project, &old, true), "{flags:?}\n{upgraded}");
    }
}

#[test]
#[ignore = "needs llc-16, llvm-mc-16, llvm-mc-22, llvm-objcopy-22 and ld.lld-22"]
fn compiler_output_keeps_its_settings() {
    let project = Project::new();
    project.write(
        "k.ll",
        r#"define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %pad, ptr addrspace(3) %shared) {
             %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
             %value = load i64, ptr addrspace(4) %hidden
             store i64 %value, ptr addrspace(1) %out
             ret void
           }
           declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()"#,
    );
    for mcpu in ["gfx803", "gfx900", "gfx906"] {
        let source = tool(&project, &format!("llc-16 -mtriple=amdgcn-amd-amdhsa -mcpu={mcpu} {V2_FLAG} k.ll -o -"));
        assert_upgrades_faithfully(&source.stdout, mcpu);
    }
}
