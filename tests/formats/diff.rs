//! `diff` on sources, binaries and folders.

use serde_json::{Value, json};

use super::{assert_refused, succeeded, tool};
use crate::support::{KERNEL, Project, kernel_with};

/// Each change as `impact argument what`, for the one kernel that differs.
#[track_caller]
fn changes(edits: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new();
    project.write("old.s", KERNEL);
    project.write("new.s", kernel_with(edits));
    let [kernel] = &differences(&project, "old.s", "new.s")[..] else { panic!() };
    let words =
        |change: &Value| ["impact", "argument", "what"].map(|key| change[key].as_str().unwrap_or("-")).join(" ");
    kernel["changes"].as_array().unwrap().iter().map(words).collect()
}

#[track_caller]
fn differences(project: &Project, old: &str, new: &str) -> Vec<Value> {
    let output = project.run(&["diff", old, new, "--format", "json"]);
    assert!(output.status < 2, "{}", output.stderr);
    let differences: Vec<Value> = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(output.status == 0, differences.is_empty());
    differences
}

#[test]
fn the_worst_comes_first_as_the_manual_shows() {
    let project = Project::new();
    let old = include_str!("../../examples/saxpy.s");
    project.write("old.s", old);
    let edits = [
        (".amdhsa_next_free_vgpr", ".amdhsa_ieee_mode 0\n.amdhsa_next_free_vgpr 128 ;"),
        (".offset: 20", ".offset: 24"),
        ("segment_size: 24", "segment_size: 28"),
    ];
    project.write("new.s", crate::support::with_changes(old, &edits));
    let output = project.run(&["diff", "old.s", "new.s"]);
    assert_eq!(output.status, 1, "{}", output.stderr);
    assert!(
        include_str!("../../docs/formats.md").contains(&format!("new.s\n{}```", output.stdout)),
        "{}",
        output.stdout
    );
}

#[test]
fn spelling_is_no_difference() {
    let project = Project::new();
    project.write("old.s", KERNEL);
    let respelt = [
        ("next_free_vgpr 4", "next_free_vgpr 2 * 3\n.amdhsa_ieee_mode 1"),
        ("    .args:", "    .vgpr_spill_count: 0\n    .args:"),
    ];
    project.write("new.s", kernel_with(&respelt));
    assert_eq!(succeeded(project.run(&["diff", "old.s", "new.s"])).stdout, "");
}

#[test]
fn the_instructions_are_counted() {
    assert_eq!(changes(&[("s_endpgm", "s_nop 0\n  s_endpgm")]), ["changed - instructions"]);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn the_instructions_are_counted_beyond_the_first_part_of_a_large_object() {
    let project = Project::new();
    let words = amdhsa_analysis::limits::FUNCTION_BYTES / 4;
    let filler = format!(".text\n.type filler,@function\nfiller:\n.fill {words}, 4, 0xbf800000\n");
    project.write("old.s", kernel_with(&[(".text", &filler)]));
    project.write("new.s", kernel_with(&[("s_endpgm", "s_nop 0\n  s_endpgm")]));
    tool(&project, "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj old.s -o old.o");
    let change = &differences(&project, "old.o", "new.s")[0]["changes"][0];
    assert_eq!(change["what"], "instructions");
    assert_eq!(change["old"].as_u64().unwrap() + 1, change["new"]);
}

#[test]
fn what_callers_see_is_breaking() {
    assert_eq!(changes(&[(".name: value", ".name: filler")]), ["changed value .name"]);
    assert_eq!(changes(&[("by_value", "queue")]), ["breaking value .value_kind"]);
    assert_eq!(changes(&[("workgroup_size: 256", "workgroup_size: 128")]), ["breaking - .max_flat_workgroup_size"]);
    assert_eq!(changes(&[("workgroup_size: 256", "workgroup_size: 512")]), ["changed - .max_flat_workgroup_size"]);
    let first = |kind| format!("    .args:\n      - {{ .name: extra, .offset: 16, .size: 8, .value_kind: {kind} }}");
    let shifted = ["breaking cells position", "breaking value position", "breaking extra argument"];
    assert_eq!(changes(&[("    .args:", &first("by_value"))]), shifted);
    assert_eq!(changes(&[("    .args:", &first("hidden_none"))]), ["changed hidden_none argument"]);
    assert_eq!(changes(&[("    .args:", "    .sgpr_spill_count: 2\n    .args:")]), ["worse - .sgpr_spill_count"]);
}

#[test]
fn in_folders_each_kernel_finds_its_own_twin() {
    let project = Project::new();
    let on = |processor: &str| KERNEL.replace("gfx942", processor);
    for (path, text) in [
        ("old/a.s", on("gfx90a")),
        ("old/b.s", on("gfx942")),
        ("old/gone.s", KERNEL.replace("fill", "clear")),
        ("old/notes.yaml", "name: value\n".to_owned()),
        ("new/moved/a.s", on("gfx90a")),
        ("new/b.s", on("gfx942")),
        ("new/c.s", on("gfx950")),
    ] {
        project.write(path, text);
    }
    let found: Vec<_> =
        differences(&project, "old", "new").iter().map(|it| json!([it["status"], it["kernel"]])).collect();
    assert_eq!(found, [json!(["removed", "clear"]), json!(["added", "fill"])]);
}

#[test]
fn trouble_is_not_a_difference() {
    let project = Project::new();
    project.write("k.s", KERNEL);
    project.write("broken.s", kernel_with(&[("by_value", "by_valeu")]));
    project.write("empty/README", "");
    assert_refused(&project.run(&["diff", "k.s", "broken.s"]), 2, "by_valeu");
    assert_refused(&project.run(&["diff", "k.s", "absent.co"]), 2, "no such file");
    assert_refused(&project.run(&["diff", "empty", "empty"]), 2, "no AMDGPU metadata");
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn a_source_and_its_code_object_do_not_differ() {
    let project = Project::new();
    project.write("k.s", KERNEL);
    tool(&project, "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj k.s -o k.o");
    tool(&project, "ld.lld-22 -shared k.o -o k.co");
    assert_eq!(differences(&project, "k.s", "k.co"), [Value::Null; 0]);
    project.write("k.s", kernel_with(&[(".end_amdhsa_kernel", ".amdhsa_tg_split 1\n.end_amdhsa_kernel")]));
    let expected = json!([{"impact": "changed", "argument": null, "what": ".amdhsa_tg_split", "old": 0, "new": 1}]);
    assert_eq!(differences(&project, "k.co", "k.s")[0]["changes"], expected);
}
