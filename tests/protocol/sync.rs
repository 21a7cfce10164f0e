//! Diagnostics follow edits, in the document and in its includes.

use serde_json::{Value, json};

use super::{changed_on_disk, codes, expect_codes, expect_error, open, start};
use crate::support::lsp::{range_of, uri};
use crate::support::{KERNEL, Project, kernel_with};

/// A kernel whose descriptor depends on `registers.inc`.
fn includer() -> String {
    format!(".include \"registers.inc\"\n{}", kernel_with(&[("next_free_vgpr 4", "next_free_vgpr registers")]))
}

#[test]
fn a_diagnostic_comes_and_goes_with_edits_and_closing_clears_it() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let uri = open(&mut client, &project, "a [b] é.s", KERNEL);
    assert_eq!(client.diagnostics(&uri, 1), [] as [Value; 0]);

    let misspelt = kernel_with(&[("by_value", "by_valu")]);
    client.edit(&uri, 2, range_of(KERNEL, "by_value"), "by_valu");
    let diagnostics = client.diagnostics(&uri, 2);
    assert_eq!(
        (codes(&diagnostics), &diagnostics[0]["range"]),
        (vec!["unknown-value"], &range_of(&misspelt, "by_valu"))
    );

    for (version, text, count) in [(3, KERNEL, 0), (4, &misspelt, 1)] {
        let document = json!({ "uri": uri, "version": version });
        client.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        assert_eq!(client.diagnostics(&uri, version).len(), count);
    }
    client.close(&uri);
    expect_codes(&mut client, &uri, &[]);
}

#[test]
fn columns_count_what_the_client_chose() {
    let project = Project::new();
    let text = "amdhsa.version: [1, 2]\r\namdhsa.kernels: []\r\namdhsa.printf: [\"é😀\", [7]]\r\n";
    for (encodings, column) in [(json!(["utf-16"]), 23), (json!(["utf-16", "utf-8"]), 26)] {
        let mut client = start(&project, json!({ "general": { "positionEncodings": encodings } }));
        let uri = open(&mut client, &project, "k.yaml", text);
        let error = client.diagnostics(&uri, 1).into_iter().find(|diagnostic| diagnostic["severity"] == 1).unwrap();
        assert_eq!(error["range"]["start"], json!({ "line": 2, "character": column }));
        let list = json!({ "start": error["range"]["start"], "end": { "line": 2, "character": column + 3 } });
        client.edit(&uri, 2, list, "\"x\"");
        assert!(client.diagnostics(&uri, 2).iter().all(|diagnostic| diagnostic["severity"] != 1));
    }
}

#[test]
fn other_files_get_no_diagnostics_and_an_unsaved_one_goes_by_its_content() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    for (name, text) in [("x86.s", "main:\n  mov $1, %eax\n"), ("ci.yaml", "jobs: [unclosed\n")] {
        let uri = open(&mut client, &project, name, text);
        assert_eq!(client.diagnostics(&uri, 1), [] as [Value; 0]);
    }
    client.open("untitled:Untitled-1", &kernel_with(&[("by_value", "by_valu")]));
    assert_eq!(codes(&client.diagnostics("untitled:Untitled-1", 1)), ["unknown-value"]);
}

#[test]
fn a_new_untitled_document_goes_by_its_language() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    client.open("untitled:Untitled-1", ".amd");
    let list = client.request("textDocument/completion", super::at("untitled:Untitled-1", ".amd", "amd"));
    assert!(list.to_string().contains(".amdhsa_kernel"), "{list}");
}

#[test]
fn an_open_include_wins_over_the_disk_until_it_is_closed() {
    let project = Project::new();
    project.write("registers.inc", ".set registers, 4\n");
    let mut client = start(&project, json!({}));
    let kernel = open(&mut client, &project, "k.s", &includer());
    expect_codes(&mut client, &kernel, &[]);

    let text = ".set registers, 4\n";
    let include = open(&mut client, &project, "registers.inc", text);
    client.edit(&include, 2, range_of(text, "4"), "9000");
    expect_error(&mut client, &kernel, true);
    client.close(&include);
    expect_error(&mut client, &kernel, false);
}

#[test]
fn an_include_is_watched_before_it_exists() {
    let project = Project::new();
    let watching = json!({ "dynamicRegistration": true, "relativePatternSupport": true });
    let mut client = start(&project, json!({ "workspace": { "didChangeWatchedFiles": watching } }));
    project.write("src/other", "");
    let kernel = open(&mut client, &project, "src/k.s", &includer());
    expect_codes(&mut client, &kernel, &["missing-include"]);
    let mut watched =
        || client.message("client/registerCapability")["registrations"][0]["registerOptions"]["watchers"].take();
    assert_eq!(watched(), json!([{ "globPattern": "**/.amdhsa-lsp.yaml" }]));
    let folder = json!({ "globPattern": { "baseUri": uri(&project.path("src")), "pattern": "*" } });
    assert!(watched().as_array().unwrap().contains(&folder));

    let include = project.write("src/registers.inc", ".set registers, 4\n");
    changed_on_disk(&mut client, &uri(&include));
    expect_codes(&mut client, &kernel, &[]);
    std::fs::remove_file(&include).unwrap();
    changed_on_disk(&mut client, &uri(&include));
    expect_codes(&mut client, &kernel, &["missing-include"]);
}

#[test]
fn an_include_folder_is_followed_through_a_clean_build() {
    let project = Project::new();
    project.write(".amdhsa-lsp.yaml", "include-dirs: [build/gen]\n");
    project.write("build/gen/registers.inc", ".set registers, 4\n");
    let mut client = start(&project, json!({}));
    let kernel = open(&mut client, &project, "k.s", &includer());
    expect_codes(&mut client, &kernel, &[]);

    // An editor reports the folder alone, and after that often nothing.
    std::fs::rename(project.path("build"), project.path("old")).unwrap();
    changed_on_disk(&mut client, &uri(&project.path("build")));
    expect_codes(&mut client, &kernel, &["missing-include"]);
    project.write("build/gen/registers.inc", ".set registers, 9000\n");
    expect_error(&mut client, &kernel, true);
}

#[test]
fn without_watchers_a_save_reads_includes_again() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let kernel = open(&mut client, &project, "k.s", &includer());
    expect_codes(&mut client, &kernel, &["missing-include"]);
    project.write("registers.inc", ".set registers, 4\n");
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": kernel } }));
    expect_codes(&mut client, &kernel, &[]);
}

#[test]
fn a_fault_in_an_include_is_published_there_once_until_its_last_user_closes() {
    let project = Project::new();
    let text = kernel_with(&[("by_value", "by_valu")]);
    let (code, metadata) = text.split_at(text.find(".amdgpu_metadata").unwrap());
    let include = uri(&project.write("metadata.inc", metadata));
    let mut client = start(&project, json!({}));
    let users =
        ["a.s", "b.s"].map(|name| open(&mut client, &project, name, &format!("{code}.include \"metadata.inc\"\n")));
    for user in &users {
        assert_eq!(client.diagnostics(user, 1), [] as [Value; 0]);
    }
    let diagnostics = expect_codes(&mut client, &include, &["unknown-value"]);
    assert_eq!(diagnostics[0]["range"], range_of(metadata, "by_valu"));

    client.close(&users[0]);
    let is_from_second =
        |published: &Value| published["diagnostics"][0]["relatedInformation"][0]["location"]["uri"] == users[1];
    assert_eq!(codes(&client.published_when(&include, is_from_second)), ["unknown-value"]);
    client.close(&users[1]);
    expect_codes(&mut client, &include, &[]);
}
