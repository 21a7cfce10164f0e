//! A client gets only what it has said that it can take.

use serde_json::{Value, json};

use super::{applied, at, open, spawn, start_with_only};
use crate::support::lsp::{Client, range_of, uri};
use crate::support::{KERNEL, Project, kernel_with};

fn quick_fixes(client: &mut Client, uri: &str, text: &str, part: &str) -> Value {
    let context = json!({ "diagnostics": [], "only": ["quickfix"] });
    let parameters = json!({ "textDocument": { "uri": uri }, "range": range_of(text, part), "context": context });
    client.request("textDocument/codeAction", parameters)
}

#[test]
fn a_client_with_no_capabilities_gets_the_first_version_of_the_protocol() {
    let project = Project::new();
    let mut client = spawn(&project);
    let offered = client.initialize(json!({ "capabilities": {} }));
    assert_eq!([&offered["renameProvider"], &offered["codeActionProvider"]], [true, true]);

    let text = kernel_with(&[(".offset: 8", ".offset: 4")]);
    let uri = open(&mut client, &project, "k.s", &text);
    assert_eq!(client.diagnostics(&uri, 1)[0]["relatedInformation"], Value::Null);
    assert_eq!(quick_fixes(&mut client, &uri, &text, ".offset: 4"), json!([]));

    let hover = client.request("textDocument/hover", at(&uri, &text, ".value_kind"))["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().starts_with(".value_kind"), "{hover}");
    let values = client.request("textDocument/completion", at(&uri, &text, "by_value"))["items"].take();
    assert_eq!((&values[0]["kind"], &values[0]["documentation"]["kind"]), (&json!(12), &json!("plaintext")));

    let outline = client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri } }));
    for symbols in [outline, client.request("workspace/symbol", json!({ "query": "" }))] {
        let kinds: Vec<_> = symbols.as_array().unwrap().iter().map(|it| it["kind"].as_u64().unwrap()).collect();
        assert!(kinds.len() >= 2 && kinds.iter().all(|kind| *kind <= 18), "{symbols}");
    }
    let arguments = json!([uri, { "line": 0, "character": 0 }, "gfx90a"]);
    let command = json!({ "command": "amdhsa.setProcessor", "arguments": arguments });
    let id = client.send_request("workspace/executeCommand", command);
    assert_eq!(client.response(id)["error"]["message"], "this editor does not take edits from a command");
}

#[test]
fn without_action_literals_a_fix_is_a_command() {
    let project = Project::new();
    let mut client = start_with_only(&project, json!({ "workspace": { "applyEdit": true } }));
    let text = kernel_with(&[("by_value", "by_valu")]);
    let uri = open(&mut client, &project, "k.s", &text);
    let command = quick_fixes(&mut client, &uri, &text, "by_valu")[0].take();
    assert_eq!((&command["title"], &command["edit"]), (&json!("Change to `by_value`"), &Value::Null));
    client.request("workspace/executeCommand", command);
    assert_eq!(applied(&text, &client.message("workspace/applyEdit")["edit"]["changes"][&uri]), KERNEL);
}

#[test]
fn unknown_values_and_an_empty_root_do_not_fail_initialize() {
    let project = Project::new();
    project.write("k.s", KERNEL);
    let folding = json!({ "foldingRange": { "foldingRangeKind": { "valueSet": ["comment", "block"] } } });
    let capabilities = json!({ "textDocument": folding, "general": { "positionEncodings": ["utf-8"] } });
    let mut client = spawn(&project);
    let parameters =
        json!({ "capabilities": capabilities, "trace": "compact", "rootUri": "", "rootPath": project.path("") });
    assert_eq!(client.initialize(parameters)["positionEncoding"], "utf-8");
    let symbols = client.request("workspace/symbol", json!({ "query": "fill" }));
    assert_eq!(symbols[0]["location"]["uri"], uri(&project.path("k.s")));
}
