//! PAL's metadata, in sources, notes and documents.

use serde_json::{Value, json};

use super::{inspect, note, succeeded, tool};
use crate::support::Project;

const VERSION_3: &str = "!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!\"\\81\\AEamdpal.version\\92\\03\\00\"}\n";

#[test]
fn a_document_alone_shows_its_stages() {
    let project = Project::new();
    let stage = ".vgpr_count: 40, .lds_size: 32768, .threadgroup_dimensions: [8, 8, 1], .wavefront_size: 64";
    project.write("p.yaml", format!("amdpal.pipelines:\n- .hardware_stages:\n    .cs: {{ {stage} }}\n"));
    let shown = succeeded(project.run(&["inspect", "p.yaml", "--mcpu", "gfx1100"])).stdout;
    for part in
        ["gfx1100, 1 hardware stage", "40 VGPRs", "work-group 8 x 8 x 1", "1 of 16 waves per SIMD, limited by LDS"]
    {
        assert!(shown.contains(part), "{shown}");
    }
    assert!(succeeded(project.run(&["explain", ".threadgroup_dimensions"])).stdout.contains("hardware stage key"));
}

#[test]
#[ignore = "needs llc-22 and llvm-mc-22"]
fn the_compilers_pipelines_are_clean_and_have_its_occupancy() {
    let project = Project::new();
    let builds =
        [("gfx900", ""), ("gfx1030", "-mattr=+wavefrontsize64"), ("gfx1100", ""), ("gfx90a", "3"), ("gfx1201", "3")];
    for (processor, variant) in builds {
        let (version, flag) = if variant == "3" { (VERSION_3, "") } else { ("", variant) };
        project.write("p.ll", include_str!("stages.ll").to_owned() + version);
        tool(&project, &format!("llc-22 -mtriple=amdgcn--amdpal -mcpu={processor} {flag} p.ll -o p.s"));
        tool(&project, &format!("llvm-mc-22 -triple=amdgcn--amdpal -mcpu={processor} {flag} -filetype=obj p.s -o p.o"));
        assert_eq!(project.check(&["p.s", "p.o"]), [Value::Null; 0], "{processor}");

        let source = project.read("p.s");
        let comments = source.lines().filter_map(|line| line.strip_prefix("; Occupancy: "));
        let theirs: Vec<_> = comments.map(|waves| json!(waves.parse::<u32>().unwrap())).collect();
        assert_eq!(theirs.len(), 5);
        for entry in inspect(&project, &["p.s", "p.o"]) {
            let stages = entry["kernels"].as_array().unwrap();
            let ours: Vec<_> = stages.iter().map(|stage| stage["occupancy"]["waves_per_simd"].clone()).collect();
            assert_eq!(ours, theirs, "{processor}");
            assert_eq!(stages[4]["group_segment_fixed_size"], 16384);
        }
        let converted = succeeded(project.run(&["convert", "p.s", "--to", "msgpack"])).bytes;
        assert!(converted == note(&std::fs::read(project.path("p.o")).unwrap()), "{processor}");
    }
}
