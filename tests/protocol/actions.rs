//! Code actions and commands give edits that do what their titles say.

use serde_json::{Value, json};

use super::{applied, codes, expect_codes, open, start};
use crate::support::lsp::{Client, position, range_of, uri};
use crate::support::{KERNEL, Project, kernel_with};

/// The actions at `part`, each with the text that it leads to.
fn actions(text: &str, part: &str, only: Value) -> Vec<(Value, String)> {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let uri = open(&mut client, &project, "k.s", text);
    let context = json!({ "diagnostics": [], "only": only });
    let parameters = json!({ "textDocument": { "uri": uri }, "range": range_of(text, part), "context": context });
    let actions = client.request("textDocument/codeAction", parameters);
    actions.as_array().unwrap().iter().map(|it| (it.clone(), applied(text, &it["edit"]["changes"][&uri]))).collect()
}

fn rules_broken(text: &str) -> Vec<String> {
    let project = Project::new();
    project.write("k.s", text);
    project.check(&[]).iter().map(|diagnostic| diagnostic["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_quick_fix_comes_first_and_names_its_diagnostic() {
    let (action, text) = actions(&kernel_with(&[("by_value", "by_valu")]), "by_valu", json!(["quickfix"])).remove(0);
    assert_eq!(text, KERNEL);
    assert_eq!(
        (codes(action["diagnostics"].as_array().unwrap()), &action["isPreferred"]),
        (vec!["unknown-value"], &json!(true))
    );
}

#[test]
fn an_include_offers_the_fix_for_what_its_user_finds_on_the_cursors_line() {
    let project = Project::new();
    let text = kernel_with(&[(".symbol: fill.kd", ".symbol: fill")]);
    let (code, metadata) = text.split_at(text.find(".amdgpu_metadata").unwrap());
    let mut client = start(&project, json!({}));
    let include = open(&mut client, &project, "metadata.inc", metadata);
    open(&mut client, &project, "k.s", &format!("{code}.include \"metadata.inc\"\n"));
    let diagnostics = expect_codes(&mut client, &include, &["symbol-not-descriptor"]);
    let context = json!({ "diagnostics": diagnostics, "only": ["quickfix"] });
    let parameters =
        json!({ "textDocument": { "uri": include }, "range": range_of(metadata, "  .sym"), "context": context });
    let actions = client.request("textDocument/codeAction", parameters);
    assert!(KERNEL.ends_with(&applied(metadata, &actions[0]["edit"]["changes"][&include])));
}

#[test]
fn fix_all_applies_the_safe_fixes_of_the_whole_file() {
    let unsafe_slip = (".offset: 8", ".offset: 4");
    let text = kernel_with(&[(".symbol: fill.kd", ".symbol: fill"), (".address_space", ".adress_space"), unsafe_slip]);
    for only in ["source", "source.fixAll"] {
        let results: Vec<_> = actions(&text, ".text", json!([only])).into_iter().map(|(_, text)| text).collect();
        assert_eq!(results, [kernel_with(&[unsafe_slip])]);
    }
    assert_eq!(actions(KERNEL, ".text", json!(["source.fixAll"])), []);
}

#[test]
fn an_action_adds_an_allow_comment() {
    let text = kernel_with(&[(".offset: 8", ".offset: 4")]);
    assert!(rules_broken(&text).contains(&"arg-overlap".to_owned()));
    let mut results = actions(&text, ".offset: 4", Value::Null).into_iter().map(|(_, text)| text);
    let allowed = results.find(|text| text.contains("amdhsa-lsp: allow(arg-overlap)")).unwrap();
    assert!(!rules_broken(&allowed).contains(&"arg-overlap".to_owned()));
}

#[test]
fn an_action_upgrades_a_v2_source() {
    let text = ".hsa_code_object_version 2,1
.hsa_code_object_isa 9,0,6,\"AMD\",\"AMDGPU\"
.text
.globl old
.p2align 8
.amdgpu_hsa_kernel old
old:
  .amd_kernel_code_t
    wavefront_sgpr_count = 8
    workitem_vgpr_count = 4
  .end_amd_kernel_code_t
  s_endpgm
.amd_amdgpu_hsa_metadata
Version: [ 1, 0 ]
Kernels:
  - Name: old
    SymbolName: 'old@kd'
...
.end_amd_amdgpu_hsa_metadata
";
    let results = actions(text, ".amd_amdgpu_hsa_metadata", Value::Null);
    assert!(
        results.iter().any(|(_, text)| text.contains(".amdhsa_kernel old") && !text.contains("Kernels:")),
        "{results:?}"
    );
}

/// Runs a command at the end of `text`, and returns the text after the edit that the server asks for.
fn after_command(client: &mut Client, uri: &str, text: &str, command: &str, rest: &[&str]) -> String {
    let arguments = [json!(uri), position(text, text.len())].into_iter().chain(rest.iter().map(|it| json!(it)));
    client
        .request("workspace/executeCommand", json!({ "command": command, "arguments": arguments.collect::<Value>() }));
    applied(text, &client.message("workspace/applyEdit")["edit"]["changes"][uri])
}

#[test]
fn a_command_sets_the_processor() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let text = kernel_with(&[
        (".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n", ""),
        ("amdhsa.target: amdgcn-amd-amdhsa--gfx942\n", ""),
    ]);
    let uri = open(&mut client, &project, "k.s", &text);
    assert!(
        after_command(&mut client, &uri, &text, "amdhsa.setProcessor", &["gfx90a"])
            .contains("amdgcn-amd-amdhsa--gfx90a")
    );

    let lens = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } }))[0]["command"].take();
    client.request("workspace/executeCommand", lens);
    assert!(
        client.message("window/showMessageRequest")["actions"]
            .as_array()
            .unwrap()
            .contains(&json!({ "title": "gfx942" }))
    );
}

#[test]
fn a_command_writes_a_new_kernel_or_says_why_not() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let uri = open(&mut client, &project, "k.s", "");
    let text = after_command(&mut client, &uri, "", "amdhsa.newKernel", &["scale(float* x, float by)", "gfx1100"]);
    assert!(text.contains(".amdhsa_kernel scale") && rules_broken(&text).is_empty(), "{text}");

    for (arguments, reason) in [
        (json!([uri, position("", 0), "scale(flaot x)", "gfx1100"]), "flaot"),
        (json!([uri, position("", 0), "scale()", "gfx110"]), "unknown processor `gfx110`"),
        (json!([uri]), "argument 3 must be a signature"),
    ] {
        let id = client
            .send_request("workspace/executeCommand", json!({ "command": "amdhsa.newKernel", "arguments": arguments }));
        let error = client.response(id)["error"].take();
        assert!(error["message"].as_str().unwrap().contains(reason), "{error}");
    }
}

#[test]
fn laying_out_is_a_quick_fix_only_for_a_fault_of_the_layout() {
    let text = kernel_with(&[(".offset: 8", ".offset: 4"), (".address_space", ".adress_space")]);
    let kind_at = |part| {
        let offered = actions(&text, part, Value::Null).into_iter().map(|(action, _)| action);
        offered.into_iter().find(|it| it["title"].as_str().unwrap().starts_with("Lay out")).unwrap()["kind"].take()
    };
    assert_eq!([kind_at(".offset: 4"), kind_at(".adress_space")], ["quickfix", "refactor.rewrite"]);
}

#[test]
fn a_missing_include_offers_the_folder_that_holds_it() {
    let project = Project::new();
    project.write("lib/gfx9/common.inc", "");
    let edits = json!({ "documentChanges": true, "resourceOperations": ["create"] });
    let mut client = start(&project, json!({ "workspace": { "workspaceEdit": edits } }));
    let text = format!(".include \"gfx9/common.inc\"\n{KERNEL}");
    let kernel = open(&mut client, &project, "src/k.s", &text);
    expect_codes(&mut client, &kernel, &["missing-include"]);
    let mut steps = || {
        let context = json!({ "diagnostics": [], "only": ["quickfix"] });
        let parameters =
            json!({ "textDocument": { "uri": kernel }, "range": range_of(&text, "common"), "context": context });
        client.request("textDocument/codeAction", parameters)[0]["edit"]["documentChanges"].take()
    };
    let new = steps();
    assert_eq!(new[0], json!({ "kind": "create", "uri": uri(&project.path(".amdhsa-lsp.yaml")) }));
    assert_eq!(applied("", &new[1]["edits"]), "include-dirs: [lib]\n");

    project.write("src/.amdhsa-lsp.yaml", "llvm: 22\n");
    let config = applied("llvm: 22\n", &steps()[0]["edits"]);
    assert_eq!(config, "llvm: 22\ninclude-dirs: [../lib]\n");
    project.write("src/.amdhsa-lsp.yaml", config);
    expect_codes(&mut client, &kernel, &[]);
}
