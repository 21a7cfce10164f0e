//! Sources for other systems than HSA, and for processors that came after the tables.

use serde_json::Value;

use super::{assert_refused, inspect, tool};
use crate::support::{KERNEL, Project};

const MESA_KERNEL: &str =
    ".text\nk:\n.amd_kernel_code_t\n  wavefront_sgpr_count = 8\n.end_amd_kernel_code_t\n  s_endpgm\n";
const NOTHING: [Value; 0] = [];

#[test]
fn the_triple_decides_whether_v2_has_ended() {
    let project = Project::new();
    project.write("k.s", MESA_KERNEL);
    assert_eq!(project.check(&["k.s"])[0]["rule"], "code-object-v2");
    assert_eq!(project.check(&["k.s", "-triple=amdgcn-amd-amdpal", "--llvm", "22"]), NOTHING);
    project.write(".amdhsa-lsp.yaml", "triple: amdgcn-mesa-mesa3d\n");
    assert_eq!(project.check(&["k.s"]), NOTHING);
    assert_refused(&project.run(&["upgrade", "k.s", "--mcpu", "gfx900"]), 1, "this file is for `mesa3d`");
    assert_refused(&project.run(&["check", "--triple", "amdgcn-amd-amdpla"]), 2, "did you mean `amdgcn-amd-amdpal`");
}

#[test]
fn a_later_processor_is_not_judged_by_the_limits_of_others() {
    let project = Project::new();
    let more = ".amdhsa_some_new_setting 1\n.amdhsa_shared_vgpr_count 1\n.end_amdhsa_kernel";
    project.write(
        "k.s",
        KERNEL
            .replace("gfx942", "gfx1310")
            .replace(".end_amdhsa_kernel", more)
            .replace("s_endpgm", "s_some_new_instruction s0\n  s_endpgm"),
    );
    assert_eq!(project.check(&["k.s"]), NOTHING);
    assert_eq!(project.check(&["k.s", "--mcpu", "gfx1310"]), NOTHING);
    assert_eq!(project.check(&["k.s", "--llvm", "22"])[0]["rule"], "invalid-target");
    let entry = &inspect(&project, &["k.s"])[0];
    assert!(entry["target"] == "amdgcn-amd-amdhsa--gfx1310" && entry["kernels"][0]["occupancy"].is_null());
}

#[test]
#[ignore = "needs llc-22"]
fn the_compilers_output_is_clean_under_every_triple() {
    let project = Project::new();
    project.write(
        "k.ll",
        "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n store i32 1, ptr addrspace(1) %p\n ret void\n}",
    );
    for triple in ["amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d", "amdgcn--", "amdgcn"] {
        tool(&project, &format!("llc-22 -mtriple={triple} -mcpu=gfx900 -mattr=+xnack k.ll -o k.s"));
        assert_eq!(project.check(&["k.s"]), NOTHING, "{triple}");
        assert_eq!(project.check(&["k.s", "--triple", triple, "--mcpu", "gfx900:xnack+", "--llvm", "22"]), NOTHING);
    }
}
