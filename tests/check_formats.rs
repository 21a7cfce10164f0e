//! The forms of `check`'s output.

use serde_json::{Value, json};

use crate::support::{KERNEL, PROGRAM, Project, finish, kernel_with};

fn output(name: &str, text: &str, format: &str) -> String {
    let project = Project::new();
    project.write(name, text);
    project.run(&["check", name, "--format", format]).stdout
}

fn misspelt() -> String {
    kernel_with(&[("by_value", "by_valu")])
}

fn overlapping() -> String {
    kernel_with(&[(".offset: 8", ".offset: 4")])
}

#[test]
fn human_output_marks_the_token() {
    let shown = output("k.s", &misspelt(), "human");
    let excerpt = "\n  --> k.s:54:22\n   |\n54 |         .value_kind: by_valu\n   |                      ^^^^^^^\n";
    assert!(shown.starts_with("error[unknown-value]: ") && shown.contains(excerpt), "{shown}");
    assert!(shown.contains("= help: ") && shown.contains("\n\nChecked 1 file: 1 error."), "{shown}");
}

#[test]
fn human_output_quotes_only_part_of_a_long_line_and_no_control_character() {
    let padding = "é".repeat(100_000);
    let line = format!("- {{ .name: \"{padding}\x1b[2J\", .offset: 8, .size: 4, .value_kind: by_valu }}");
    let text = KERNEL.replace(&KERNEL[KERNEL.find("- .name: value").unwrap()..KERNEL.find("\n...").unwrap()], &line);
    let shown = output("k.s", &text, "human");
    assert!(shown.len() < 3000 && !shown.contains('\x1b'), "{shown}");
    let column = "      ".len() + line[..line.find("by_valu").unwrap()].chars().count() + 1;
    assert!(shown.contains(&format!("k.s:51:{column}\n")) && shown.contains("by_valu }\n"), "{shown}");
}

#[test]
fn json_is_one_array() {
    assert_eq!(output("k.s", KERNEL, "json"), "[]\n");
    let mut entries: Value = serde_json::from_str(&output("k.s", &misspelt(), "json")).unwrap();
    assert!(entries[0]["message"].take().as_str().unwrap().contains("`by_valu`"));
    assert_eq!(entries[0]["fixes"].take()[0]["edits"][0]["text"], "by_value");
    let expected = json!([{
        "file": "k.s", "line": 54, "column": 22, "end_line": 54, "end_column": 29,
        "severity": "error", "rule": "unknown-value", "message": null, "related": [], "fixes": null,
        // Stored in baselines, so it must never change.
        "fingerprint": "dfaac27db609459b:1",
    }]);
    assert_eq!(entries, expected);
}

#[test]
fn sarif_has_rule_help_related_places_and_fixes() {
    let run = |text: &str| serde_json::from_str::<Value>(&output("a b/é.s", text, "sarif")).unwrap()["runs"][0].take();
    let misspelt = run(&misspelt());
    let result = &misspelt["results"][0];
    let region = json!({ "startLine": 54, "startColumn": 22, "endLine": 54, "endColumn": 29 });
    let place = json!({ "artifactLocation": { "uri": "a%20b/%C3%A9.s" }, "region": region });
    assert_eq!(result["locations"], json!([{ "physicalLocation": place }]));
    let replacements = &result["fixes"][0]["artifactChanges"][0]["replacements"];
    assert_eq!(*replacements, json!([{ "deletedRegion": region, "insertedContent": { "text": "by_value" } }]));
    let rule = &misspelt["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(rule["id"], "unknown-value");
    assert!(rule["help"]["text"].as_str().unwrap().contains("amdhsa-lsp explain unknown-value"));

    let overlap = &run(&overlapping())["results"][0];
    assert_eq!((&overlap["ruleId"], &overlap["level"]), (&json!("arg-overlap"), &json!("warning")));
    let related_line = overlap["relatedLocations"][0]["physicalLocation"]["region"]["startLine"].as_u64().unwrap();
    assert!((46..=50).contains(&related_line), "{overlap}");
}

#[test]
fn sarif_records_a_file_that_cannot_be_read() {
    let log: Value =
        serde_json::from_str(&Project::new().run(&["check", "absent.s", "--format=sarif"]).stdout).unwrap();
    let invocation = &log["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert!(invocation["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap().contains("absent.s"));
}

#[test]
fn a_github_annotation_is_one_escaped_line() {
    let shown = output("a,b%.s", &overlapping().replace(".name: value", ".name: \"50%\\n::error::x\""), "github");
    let properties = "::warning title=arg-overlap,file=a%2Cb%25.s,line=52,endLine=52,col=18,endColumn=19::";
    assert!(shown.starts_with(properties) && shown.contains("50%25") && shown.contains("%0A"), "{shown}");
    assert_eq!(shown.lines().count(), 1, "{shown}");
}

#[test]
fn a_github_annotation_starts_at_the_workspace() {
    let project = Project::new();
    project.write("kernels/k.s", misspelt());
    let mut command = project.command(PROGRAM);
    command.current_dir(project.path("kernels")).env("GITHUB_WORKSPACE", project.path(""));
    let shown = finish(command.args(["check", "--format", "github"]), b"").stdout;
    assert!(shown.starts_with("::error title=unknown-value,file=kernels/k.s,line=54,"), "{shown}");
}

#[test]
fn sarif_doubles_braces_and_gives_a_binary_a_region() {
    let first = |name, text| {
        serde_json::from_str::<Value>(&output(name, text, "sarif")).unwrap()["runs"][0]["results"][0].take()
    };
    let unclosed = ".amdgpu_metadata\namdhsa.version: [1, 0]\namdhsa.kernels: [ { .name: k ]\n.end_amdgpu_metadata\n";
    let message = first("k.s", unclosed)["message"]["text"].take();
    let message = message.as_str().unwrap();
    assert!(
        message.contains(['{', '}']) && !message.replace("{{", "").replace("}}", "").contains(['{', '}']),
        "{message}"
    );
    let region = first("k.co", "__CLANG_OFFLOAD_BUNDLE__\x01")["locations"][0]["physicalLocation"]["region"].take();
    assert_eq!([&region["startLine"], &region["byteOffset"]], [1, 0]);
}

#[test]
fn concise_output_and_statistics_are_one_line_each() {
    let project = Project::new();
    project.write("a.s", overlapping());
    project.write("b.s", misspelt());
    project.write("c.s", misspelt());
    let shown = project.run(&["check", "b.s", "--format", "concise"]).stdout;
    assert!(
        shown.starts_with("b.s:54:22: error: unknown value `by_valu`") && shown.ends_with(" [unknown-value]\n"),
        "{shown}"
    );
    assert_eq!(shown.lines().count(), 1);

    let counts = "2  error    unknown-value\n1  warning  arg-overlap\n";
    let output = project.run(&["check", "--statistics"]);
    assert!(output.status == 1 && output.stdout.starts_with(&format!("{counts}Checked 3 files")), "{output:?}");
    let output = project.run(&["check", "--statistics", "--format", "json"]);
    assert!(output.stderr.starts_with(counts) && output.stdout.starts_with('['), "{output:?}");
}
