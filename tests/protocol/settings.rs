//! The editor's settings and the configuration file, and changes to both.

use serde_json::{Value, json};

use super::{at, changed_on_disk, expect_codes, expect_error, open, spawn, start};
use crate::support::lsp::{range_of, uri};
use crate::support::{KERNEL, Project, kernel_with};

/// Names no processor, and uses a directive that gfx942 has and gfx900 lacks.
fn without_target() -> String {
    kernel_with(&[
        (".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"", ""),
        ("amdhsa.target: amdgcn-amd-amdhsa--gfx942\n", ""),
    ])
}

fn has_error(diagnostics: &[Value]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic["severity"] == 1)
}

#[test]
fn each_folder_has_its_own_settings_from_the_first_publication() {
    let project = Project::new();
    let mut client = spawn(&project);
    let [old, new, added] =
        ["old", "new", "added"].map(|name| json!({ "uri": uri(&project.path(name)), "name": name }));
    for (folder, mcpu) in [(&old, "gfx900"), (&new, "gfx942"), (&added, "gfx900")] {
        client.settings.insert(folder["uri"].as_str().unwrap().to_owned(), json!({ "mcpu": mcpu }));
    }
    client.initialize(
        json!({ "workspaceFolders": [old, new], "capabilities": { "workspace": { "configuration": true } } }),
    );
    let files = ["old/k.s", "new/k.s", "added/k.s"].map(|name| open(&mut client, &project, name, &without_target()));
    assert_eq!(files.each_ref().map(|file| has_error(&client.diagnostics(file, 1))), [true, false, false]);

    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [added], "removed": [] } }));
    expect_error(&mut client, &files[2], true);
    client.settings.clear();
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    expect_error(&mut client, &files[0], false);
}

#[test]
fn settings_can_be_sent_instead() {
    let project = Project::new();
    let mut client = spawn(&project);
    client.initialize(json!({ "capabilities": {}, "initializationOptions": { "mcpu": "gfx900", "defsyms": [] } }));
    client.notify("workspace/didChangeConfiguration", json!({ "settings": {} }));
    let kernel = open(&mut client, &project, "k.s", &without_target());
    assert!(has_error(&client.diagnostics(&kernel, 1)));

    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "amdhsa": { "mcpu": "gfx9422" } } }));
    expect_error(&mut client, &kernel, false);
    let expected = "The setting amdhsa.mcpu is ignored: unknown processor `gfx9422`; did you mean `gfx942`?";
    assert_eq!(client.message("window/showMessage")["message"], expected);
}

#[test]
fn a_relative_include_folder_starts_at_the_workspace_folder() {
    let project = Project::new();
    project.write("root/include/empty.inc", "");
    let mut client = spawn(&project);
    let options = json!({ "includeDirs": ["include"] });
    client.initialize(
        json!({ "rootUri": uri(&project.path("root")), "capabilities": {}, "initializationOptions": options }),
    );
    let kernel =
        open(&mut client, &project, "root/src/k.s", &kernel_with(&[(".text", ".include \"empty.inc\"\n.text")]));
    assert_eq!(client.diagnostics(&kernel, 1), [] as [Value; 0]);
}

#[test]
fn the_configuration_file_is_followed_and_settings_win() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let kernel = open(&mut client, &project, "src/k.s", &without_target());
    expect_error(&mut client, &kernel, false);
    for (name, mcpu, fails) in [("", "gfx900", true), ("src/", "gfx942", false), ("src/", "gfx900", true)] {
        let config = project.write(&format!("{name}.amdhsa-lsp.yaml"), format!("mcpu: {mcpu}\n"));
        changed_on_disk(&mut client, &uri(&config));
        expect_error(&mut client, &kernel, fails);
    }
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "amdhsa": { "mcpu": "gfx942" } } }));
    expect_error(&mut client, &kernel, false);
}

#[test]
fn a_mistake_is_shown_on_the_configuration_file_until_it_is_mended() {
    let project = Project::new();
    let text = "llvm: 22\nmpcu: gfx900\n";
    let config = uri(&project.write(".amdhsa-lsp.yaml", text));
    let mut client = start(&project, json!({}));
    let kernel = open(&mut client, &project, "k.s", &without_target());
    let mistake = expect_codes(&mut client, &config, &["configuration"]).remove(0);
    assert_eq!(mistake["range"], range_of(text, "mpcu"));
    assert_eq!(mistake["message"], "unknown key `mpcu`; did you mean `mcpu`?");

    client.open(&config, text);
    assert_eq!(client.diagnostics(&config, 1), [mistake]);
    client.edit(&config, 2, range_of(text, "mpcu"), "mcpu");
    assert_eq!(client.diagnostics(&config, 2), [] as [Value; 0]);
    expect_error(&mut client, &kernel, true);
}

#[test]
fn a_message_names_the_source_of_the_processor() {
    let project = Project::new();
    project.write(".amdhsa-lsp.yaml", "mcpu: gfx90a\n");
    project.write("k.s", KERNEL);
    let says = |diagnostics: &[Value], part| diagnostics[0]["message"].as_str().unwrap().contains(part);
    assert!(says(&project.check(&[]), "but `mcpu` in `.amdhsa-lsp.yaml`"));
    assert!(says(&project.check(&["--mcpu", "gfx950"]), "but `--mcpu`"));
    let mut client = spawn(&project);
    client.initialize(json!({ "capabilities": {}, "initializationOptions": { "mcpu": "gfx950" } }));
    let kernel = open(&mut client, &project, "k.s", KERNEL);
    assert!(says(&client.diagnostics(&kernel, 1), "but the setting `amdhsa.mcpu`"));
}

#[test]
fn the_configuration_file_completes_its_rules() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let text = "rules:\n  arg-ov\n";
    let config = open(&mut client, &project, ".amdhsa-lsp.yaml", text);
    let list = client.request("textDocument/completion", at(&config, text, "ov\n"));
    let item = list["items"].as_array().unwrap().iter().find(|item| item["label"] == "arg-overlap").unwrap();
    assert_eq!(item["textEdit"], json!({ "range": range_of(text, "arg-ov"), "newText": "arg-overlap: " }));

    client.edit(&config, 2, range_of(text, "arg-ov"), "arg-overlap: off");
    let hover = client.request("textDocument/hover", at(&config, text, "ov\n"));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("kernarg segment"), "{hover}");
}
