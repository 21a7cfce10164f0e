//! `check --baseline` reports what is new, and nothing else.

use serde_json::Value;

use crate::support::{Project, kernel_with, with_changes};

fn overlapping() -> String {
    kernel_with(&[(".offset: 8", ".offset: 4")])
}

fn with_baseline(text: &str) -> Project {
    let project = Project::new();
    project.write(".git/HEAD", "");
    project.write("src/k.s", text);
    project.write("baseline.json", project.run(&["check", "--format", "json"]).stdout);
    project
}

fn new_rules(project: &Project) -> Vec<String> {
    let found = project.check(&["--baseline", "baseline.json"]);
    found.iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_old_problem_passes_however_it_moves_and_a_new_one_fails() {
    let project = with_baseline(&overlapping());
    project.write("baseline.json", project.read("baseline.json").replace("overlaps", "runs into"));
    let moved =
        format!("; more\n\n{}", overlapping()).replace(".offset: 4", ".offset:   4  # why").replace('\n', "\r\n");
    project.write("src/k.s", &moved);
    let output = project.run(&["check", "--deny-warnings", "--baseline", "baseline.json"]);
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (0, "Checked 1 file: no problems. The baseline hides 1 problem.\n")
    );

    project.write("src/k.s", with_changes(&moved, &[(".address_space", ".adress_space")]));
    assert_eq!(project.run(&["check", "--deny-warnings", "--baseline", "baseline.json"]).status, 1);
    assert_eq!(new_rules(&project), ["misspelt-key"]);
}

#[test]
fn the_same_fault_once_more_or_in_another_file_is_new() {
    let twice = kernel_with(&[("  .amdhsa_accum_offset 4\n", &"  .amdhsa_accum_offset 4\n".repeat(2))]);
    let project = with_baseline(&twice);
    project.write("src/k.s", twice.replacen("  .amdhsa_accum", "  .amdhsa_accum_offset 4\n  .amdhsa_accum", 1));
    project.write("src/copy.s", &twice);
    assert_eq!(new_rules(&project), ["duplicate-directive", "duplicate-directive"]);
}

#[test]
fn a_fingerprint_is_the_same_in_any_checkout_and_in_sarif() {
    let (project, other) = (with_baseline(&overlapping()), with_baseline(&overlapping()));
    let known = &serde_json::from_str::<Value>(&project.read("baseline.json")).unwrap()[0]["fingerprint"];
    let sarif = project.run(&["check", "--format", "sarif", other.path("src/k.s").to_str().unwrap()]).stdout;
    let sarif: Value = serde_json::from_str(&sarif).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["partialFingerprints"]["amdhsa/v1"], known.as_str().unwrap());
}

#[test]
fn what_the_baseline_hides_is_not_fixed() {
    let old = kernel_with(&[(".address_space", ".adress_space")]);
    let project = with_baseline(&old);
    project.write("src/k.s", with_changes(&old, &[("by_value", "by_valu")]));
    assert_eq!(project.run(&["check", "--fix", "--baseline", "baseline.json"]).status, 0);
    assert_eq!(project.read("src/k.s"), old);
}

#[test]
fn the_first_releases_output_serves_without_fingerprints() {
    let project = with_baseline(&overlapping());
    let old = project.read("baseline.json").replace("fingerprint", "other");
    project.write("baseline.json", old.replace("overlaps", "runs into"));
    let output = project.run(&["check", "--deny-warnings", "--baseline", "baseline.json"]);
    assert!(output.status == 0 && output.stderr.contains("record it again"), "{output:?}");

    project.write("baseline.json", old);
    project.write("src/k.s", format!("\n{}", overlapping()));
    project.write("src/copy.s", overlapping());
    assert_eq!(new_rules(&project), ["arg-overlap"]);
}

#[test]
fn a_file_that_is_no_baseline_is_refused() {
    let project = with_baseline(&overlapping());
    for content in ["", "[{\"rule\": \"arg-overlap\"}]"] {
        project.write("baseline.json", content);
        let output = project.run(&["check", "--baseline", "baseline.json"]);
        assert!(output.status == 2 && output.stderr.contains("baseline.json is not a baseline"), "{output:?}");
    }
}
