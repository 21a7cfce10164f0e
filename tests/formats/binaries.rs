//! Real output of the assembler, the linker, the bundler and the HIP compiler.

use serde_json::Value;

use super::{V2_FLAG, V2_KERNEL, inspect, succeeded, tool};
use crate::support::{KERNEL, Project, assemble};

const HIP: &str = "clang-22 -O2 -nogpulib -nogpuinc --offload-arch=gfx942 --offload-arch=gfx1100 fill.hip";

fn object(source: &str) -> Vec<u8> {
    assemble(22, source, &["-mcpu=gfx942"]).unwrap()
}

/// The kernel under another name, with a wave size that gfx942 does not have.
fn faulty_twin(project: &Project) -> (String, String) {
    project.write("k.s", KERNEL);
    let name = inspect(project, &["k.s"])[0]["kernels"][0]["name"].as_str().unwrap().to_owned();
    let twin = KERNEL.replace(&name, "twin").replace(".wavefront_size: 64", ".wavefront_size: 32");
    (name, twin)
}

fn kernel_names(entries: &[Value]) -> Vec<&str> {
    let kernels = entries.iter().flat_map(|entry| entry["kernels"].as_array().unwrap());
    kernels.map(|kernel| kernel["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_twin_is_reported(project: &Project, file: &str, place: &str) {
    let found = project.check(&[file]);
    let [only] = &found[..] else { panic!("{found:#?}") };
    assert_eq!((&only["rule"], &only["line"]), (&"wavefront-size".into(), &Value::Null));
    let start = format!("{place}kernel `twin`, `.wavefront_size`: ");
    assert!(only["message"].as_str().unwrap().starts_with(&start), "{only}");
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn a_linked_object_has_a_note_for_each_block() {
    let project = Project::new();
    let (name, twin) = faulty_twin(&project);
    project.write("a.o", object(KERNEL));
    project.write("b.o", object(&twin));
    assert_eq!(project.check(&["a.o"]), [Value::Null; 0]);
    for flags in ["", "--strip-all"] {
        tool(&project, &format!("ld.lld-22 -shared {flags} a.o b.o -o linked.txt"));
        let entries = inspect(&project, &["linked.txt"]);
        assert_eq!(entries[0]["notes"].as_array().unwrap().len(), 2);
        assert_eq!(kernel_names(&entries), [&name, "twin"]);
        assert_twin_is_reported(&project, "linked.txt", "");
    }
    let joined = succeeded(project.run(&["convert", "linked.txt", "--to", "json"])).stdout;
    assert_eq!(serde_json::from_str::<Value>(&joined).unwrap()["amdhsa.kernels"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn a_kernel_that_is_local_or_misaligned_is_reported_before_and_after_linking() {
    let project = Project::new();
    for (source, rule) in [
        (KERNEL.replace(".globl", "; .globl"), "local-descriptor"),
        (KERNEL.replace(".p2align 8", ".p2align 8\ns_nop 0"), "misaligned-kernel"),
        (KERNEL.replace(".p2align 6", ".p2align 6\n.long 0"), "misaligned-kernel"),
    ] {
        project.write("k.o", object(&source));
        tool(&project, "ld.lld-22 -shared k.o -o k.co");
        for file in ["k.o", "k.co"] {
            let found = project.check(&[file]);
            assert!(found.len() == 1 && found[0]["rule"] == rule, "{file}: {found:#?}");
        }
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and clang-offload-bundler-22"]
fn bundles_open_plain_and_compressed() {
    let project = Project::new();
    let (name, twin) = faulty_twin(&project);
    project.write("host", "");
    project.write("a.o", object(KERNEL));
    project.write("b.o", assemble(22, twin.replace("gfx942", "gfx950"), &["-mcpu=gfx950"]).unwrap());
    let targets = "host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx942,hipv4-amdgcn-amd-amdhsa--gfx950";
    for (flag, version, magic) in [("", "3", "__CL"), ("--compress", "2", "CCOB\x02"), ("--compress", "3", "CCOB\x03")]
    {
        let line = format!("--type=o {flag} --targets={targets} --input=host --input=a.o --input=b.o --output=k.hipfb");
        let mut bundler = project.command("clang-offload-bundler-22");
        bundler.args(line.split_whitespace()).env("COMPRESSED_BUNDLE_FORMAT_VERSION", version);
        assert!(bundler.status().unwrap().success());
        assert!(std::fs::read(project.path("k.hipfb")).unwrap().starts_with(magic.as_bytes()));
        assert_eq!(kernel_names(&inspect(&project, &["k.hipfb"])), [&name, "twin"]);
        assert_eq!(kernel_names(&inspect(&project, &["k.hipfb", "--mcpu", "gfx950"])), ["twin"]);
        assert_twin_is_reported(&project, "k.hipfb", "code object 2, hipv4-amdgcn-amd-amdhsa--gfx950: ");
    }
    super::assert_refused(&project.run(&["convert", "k.hipfb", "--to", "asm"]), 2, "--mcpu");
    let chosen = succeeded(project.run(&["convert", "k.hipfb", "--to", "yaml", "--mcpu", "gfx950"])).stdout;
    assert!(chosen.contains(".name: twin"));
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and llvm-ar-22"]
fn device_code_is_found_in_host_objects_libraries_and_archives() {
    let project = Project::new();
    project.write("fill.hip", include_str!("fill.hip"));
    tool(&project, &format!("{HIP} -c -fPIC -o plain.o"));
    tool(&project, &format!("{HIP} -c -fPIC --offload-compress -cuid=2 -o packed.o"));
    tool(&project, "ld.lld-22 -shared --allow-multiple-definition plain.o packed.o -o libfill.so");
    tool(&project, "llvm-ar-22 rc libfill.a plain.o packed.o");
    for (file, count) in [("plain.o", 2), ("packed.o", 2), ("libfill.so", 4), ("libfill.a", 4)] {
        let entries = inspect(&project, &[file]);
        assert_eq!(kernel_names(&entries), vec!["_Z4fillIfEvPT_S0_i"; count], "{file}");
        assert_eq!(entries[0]["kernels"][0]["demangled_name"], "void fill<float>(float*, float, int)");
        assert_eq!(project.check(&[file]), [Value::Null; 0]);
    }
    tool(&project, &format!("{HIP} -c -fgpu-rdc -o bitcode.o"));
    assert!(project.run(&["inspect", "bitcode.o"]).stderr.contains("bitcode, which"));
}

#[test]
#[ignore = "needs clang-22 and ld.lld-22"]
fn a_folder_reports_damaged_gpu_code_and_passes_over_other_binaries() {
    let project = Project::new();
    project.write("fill.hip", include_str!("fill.hip"));
    project.write("plain.c", "int answer = 42;");
    tool(&project, "clang-22 -c plain.c");
    tool(&project, &format!("{HIP} -c --cuda-device-only --offload-compress -o fill.co"));
    let whole = std::fs::read(project.path("fill.co")).unwrap();
    project.write("cut.co", &whole[..whole.len() - 1]);
    let found = project.check(&[]);
    assert!(found.len() == 1 && found[0]["rule"] == "malformed-binary", "{found:#?}");
    assert!(found[0]["file"].as_str().unwrap().ends_with("cut.co"));
    for command in [&["inspect", "cut.co"][..], &["convert", "cut.co", "--to", "yaml"]] {
        super::assert_refused(&project.run(command), 1, "cut short");
    }
}

#[test]
#[ignore = "needs llvm-mc-16"]
fn a_v2_object_reads_like_its_source() {
    let project = Project::new();
    project.write("k.s", V2_KERNEL);
    project.write("k.o", assemble(16, V2_KERNEL, &["-mcpu=gfx900", V2_FLAG]).unwrap());
    assert_eq!(project.check(&["k.o"]), [Value::Null; 0]);
    let [source, object] = ["k.s", "k.o"].map(|file| inspect(&project, &[file]).remove(0));
    let [source, object] = [&source["kernels"][0], &object["kernels"][0]];
    assert_eq!(source["occupancy"], object["occupancy"]);
    assert_eq!(source["args"][2], object["args"][2]);
    assert_eq!(object["args"][2]["offset"], 16);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_pal_note_is_shown_as_stored() {
    let project = Project::new();
    project.write("p.s", ".amdgpu_pal_metadata\namdpal.pipelines:\n  - .api: Vulkan\n.end_amdgpu_pal_metadata\n");
    tool(&project, "llvm-mc-22 -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj p.s -o p.o");
    assert_eq!(project.check(&["p.o"]), [Value::Null; 0]);
    let entry = &inspect(&project, &["p.o"])[0];
    assert_eq!(entry["target"], "amdgcn-amd-amdpal--gfx1100");
    assert_eq!(entry["notes"][0]["amdpal.pipelines"][0][".api"], "Vulkan");
    assert!(succeeded(project.run(&["inspect", "p.o"])).stdout.contains(".api: Vulkan"));
}
