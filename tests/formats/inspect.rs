//! `inspect` on sources and bare notes.

use serde_json::{Value, json};

use super::{V2_KERNEL, assert_refused, inspect, succeeded};
use crate::support::{KERNEL, Project, kernel_with, run};

/// A source with a kernel entry for each name.
fn library(names: impl IntoIterator<Item = String>) -> String {
    let (head, entry) = KERNEL.split_once("  - .name: fill\n").unwrap();
    let entry = entry.split("...").next().unwrap();
    let entries: String = names.into_iter().map(|name| format!("  - .name: {name}\n{entry}")).collect();
    format!("{head}{entries}.end_amdgpu_metadata\n")
}

#[test]
fn a_kernel_is_a_few_lines_and_a_table() {
    let project = Project::new();
    project.write("k.s", KERNEL);
    let expected = "\
k.s: gfx942, code object V5, 1 kernel

fill
  registers  4 VGPRs declared (8 allocated), 14 SGPRs declared (16 allocated)
  memory     LDS 0 bytes, scratch 0 bytes
  launch     wave64, work-group up to 256
  occupancy  8 of 8 waves per SIMD
  kernarg    12 bytes, aligned to 8

  offset  size  name   kind           qualifiers
       0     8  cells  global_buffer  global
       8     4  value  by_value
";
    assert_eq!(succeeded(project.run(&["inspect", "k.s"])).stdout, expected);
}

#[test]
fn the_manual_shows_real_output() {
    let shown = succeeded(run(&["inspect", "examples/saxpy.s"])).stdout;
    assert!(include_str!("../../docs/formats.md").contains(&shown), "{shown}");
}

#[test]
fn json_has_the_same_shape_in_every_generation() {
    let project = Project::new();
    project.write("new.s", KERNEL);
    project.write("old.s", V2_KERNEL);
    let [new, old] = &inspect(&project, &["new.s", "old.s"])[..] else { panic!() };
    assert_eq!(new["target"], "amdgcn-amd-amdhsa--gfx942");
    assert_eq!(new["notes"][0]["amdhsa.version"], json!([1, 2]));
    assert_eq!(
        new["kernels"][0]["args"][1],
        json!({"name": "value", "offset": 8, "size": 4, "value_kind": "by_value"})
    );
    assert_eq!(new["kernels"][0]["occupancy"]["limited_by"], "hardware");
    assert_eq!((&old["notes"], &old["code_object_version"]), (&json!([]), &json!(2)));
    assert_eq!(
        old["kernels"][0]["args"][2],
        json!({"name": "gain", "offset": 16, "size": 4, "value_kind": "by_value"})
    );
    assert_eq!(old["kernels"][0]["occupancy"]["waves_per_simd"], 10);
}

#[test]
fn a_v2_header_supplies_the_counts_that_its_metadata_lacks() {
    let project = Project::new();
    project.write("k.s", V2_KERNEL.replace("      NumVGPRs: 8\n", "").replace("last_vgpr, 7", "last_vgpr, 127"));
    let kernel = &inspect(&project, &["k.s"])[0]["kernels"][0];
    assert_eq!((&kernel["vgpr_count"], &kernel["occupancy"]["waves_per_simd"]), (&json!(128), &json!(2)));
}

#[test]
fn a_large_library_is_one_line_a_kernel() {
    let project = Project::new();
    project.write("k.s", library((0..30).map(|number| format!("_Z4fillILi{number}EEvPii"))));
    let summary = succeeded(project.run(&["inspect", "k.s"])).stdout;
    assert!(summary.lines().count() < 40 && summary.contains("void fill<29>(int*, int)"), "{summary}");
    assert_eq!(succeeded(project.run(&["inspect", "k.s", "--full"])).stdout.matches("cells").count(), 30);
    assert_eq!(succeeded(project.run(&["inspect", "k.s", "--kernel", "fill<7>"])).stdout.matches("cells").count(), 1);
}

#[test]
fn an_exact_name_wins_over_a_part() {
    let project = Project::new();
    project.write("k.s", library(["fill", "fill_rows", "fill_columns"].map(String::from)));
    let count = |name| inspect(&project, &["k.s", "--kernel", name])[0]["kernels"].as_array().unwrap().len();
    assert_eq!((count("fill"), count("fill_")), (1, 2));
    assert_refused(&project.run(&["inspect", "k.s", "--kernel", "fill_rosw"]), 2, "did you mean `fill_rows`");
}

#[test]
fn names_cannot_drive_the_terminal() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[(".name: cells", r#".name: "a\e[2J\nb""#)]));
    let shown = succeeded(project.run(&["inspect", "k.s"])).stdout;
    assert!(shown.contains(r"a\u{1b}[2J\nb"), "{shown}");
}

#[test]
fn errors_are_reported_beside_what_could_be_read() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[("by_value", "by_valeu")]));
    let output = project.run(&["inspect", "k.s"]);
    assert!(output.status == 1 && output.stderr.contains("by_valeu") && output.stdout.contains("cells"), "{output:?}");
    project.write("other.yaml", "name: value\n");
    assert_refused(&project.run(&["inspect", "other.yaml"]), 2, "holds no AMDGPU metadata");
}

#[test]
fn an_unknown_processor_has_no_occupancy() {
    let project = Project::new();
    project.write("k.s", KERNEL.lines().filter(|line| !line.contains("gfx942")).collect::<Vec<_>>().join("\n"));
    let entry = &inspect(&project, &["k.s"])[0];
    assert_eq!((&entry["target"], &entry["kernels"][0]["occupancy"]), (&Value::Null, &Value::Null));
    assert_eq!(inspect(&project, &["k.s", "--mcpu", "gfx90a"])[0]["kernels"][0]["occupancy"]["waves_per_simd"], 8);
}

#[test]
fn declared_and_allocated_registers_stand_apart() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[("next_free_vgpr 4", "next_free_vgpr 256")]));
    let shown = succeeded(project.run(&["inspect", "k.s"])).stdout;
    assert!(shown.contains("4 VGPRs declared (256 allocated)") && shown.contains("2 of 8 waves"), "{shown}");
    assert!(succeeded(project.run(&["inspect", "k.s", "--summary"])).stdout.contains("4 (256)"));
    let kernel = &inspect(&project, &["k.s"])[0]["kernels"][0];
    assert_eq!((&kernel["vgpr_count"], &kernel["allocated_vgprs"]), (&json!(4), &json!(256)));
}

#[test]
fn the_lds_of_a_launch_counts_where_it_is_given() {
    let project = Project::new();
    let local = "dynamic_shared_pointer\n        .address_space: local";
    project.write("k.s", kernel_with(&[("by_value", local), ("next_free_vgpr 4", "next_free_vgpr 128")]));
    let shown = |flags: &[&str]| succeeded(project.run(&[&["inspect", "k.s"], flags].concat())).stdout;
    assert!(shown(&[]).contains("4 of 8 waves per SIMD, limited by VGPRs; leaves out the LDS that the launch adds\n"));
    assert!(shown(&["--lds", "0"]).contains("limited by VGPRs; at most 96 VGPRs for 5 waves\n"));
    project.write(".amdhsa-lsp.yaml", "lds: 21845\n");
    assert!(shown(&[]).contains("LDS 21845 bytes (21845 of them at launch, 22016 allocated)"));
    assert!(shown(&[]).contains("2 of 8 waves per SIMD, limited by LDS; at most 21504 bytes of LDS for 3 waves"));
    assert_refused(&project.run(&["inspect", "k.s", "--lds=-1"]), 2, "a number of bytes");
}

#[test]
fn a_folder_is_one_table_with_spills() {
    let project = Project::new();
    project.write("kernels/a.s", kernel_with(&[("    .args:", "    .vgpr_spill_count: 17\n    .args:")]));
    project.write("kernels/deep/b.s", KERNEL.replace("gfx942", "gfx90a"));
    project.write("kernels/other.yaml", "name: value\n");
    project.write("empty/README", "");
    let shown = succeeded(project.run(&["inspect", "kernels", "--summary"])).stdout;
    let row = |file: &str| shown.lines().find(|line| line.ends_with(file)).unwrap();
    assert!(shown.starts_with("2 kernels in 2 files") && shown.contains("V spills"), "{shown}");
    assert!(row("a.s").contains(" 17 ") && row("b.s").contains("gfx90a"), "{shown}");
    assert_eq!(inspect(&project, &["kernels", "--kernel", "fill"]).len(), 2);
    assert_refused(&project.run(&["inspect", "empty"]), 2, "no AMDGPU metadata is in empty");
}

#[test]
fn json_holds_the_descriptor_as_it_is_stored() {
    let project = Project::new();
    project.write("k.s", KERNEL);
    let descriptor = &inspect(&project, &["k.s"])[0]["kernels"][0]["descriptor"];
    let values = ["user_sgpr_count", "ieee_mode", "next_free_vgpr", "reserve_vcc"].map(|name| descriptor[name].clone());
    assert_eq!(values, [json!(2), json!(1), json!(8), Value::Null]);
}

#[test]
#[ignore = "needs clang-22"]
fn a_text_bundle_is_read_part_by_part() {
    let project = Project::new();
    project.write("fill.hip", include_str!("fill.hip"));
    super::tool(
        &project,
        "clang-22 -x hip -S -nogpulib -nogpuinc --offload-arch=gfx942 --offload-arch=gfx1100 fill.hip -o k.s",
    );
    assert_eq!(project.check(&["k.s", "--mcpu", "gfx942"]), [Value::Null; 0]);
    let targets = |flags: &[&str]| inspect(&project, flags).iter().map(|it| it["target"].clone()).collect::<Vec<_>>();
    assert_eq!(targets(&["k.s"]), ["amdgcn-amd-amdhsa--gfx1100", "amdgcn-amd-amdhsa--gfx942"]);
    assert_eq!(targets(&["k.s", "--mcpu", "gfx942"]), ["amdgcn-amd-amdhsa--gfx942"]);
    assert_refused(&project.run(&["convert", "k.s", "--to", "yaml"]), 2, "choose with `--mcpu`");
}
