//! How the server starts and ends, and what it does with messages that it cannot use.

use std::fs::File;

use serde_json::{Value, json};

use super::{at, open, spawn, start};
use crate::support::lsp::{frame, range_of};
use crate::support::{KERNEL, PROGRAM, Project, finish};

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));
}

#[test]
fn an_end_without_shutdown_has_status_1() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(1));

    // The server's own request is never answered.
    let mut client = start(&project, json!({ "workspace": { "configuration": true } }));
    client.close_input();
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn a_session_can_come_from_a_file_all_at_once() {
    let project = Project::new();
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "shutdown" }),
        json!({ "jsonrpc": "2.0", "method": "exit" }),
    ];
    let session = project.write("session", messages.map(|message| frame(&message.to_string())).concat());
    let output = project.command(PROGRAM).arg("--stdio").stdin(File::open(session).unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(String::from_utf8_lossy(&output.stdout).ends_with(r#""result":null,"id":2}"#), "{output:?}");
}

#[test]
fn a_message_that_cannot_be_read_ends_the_server_with_a_reason() {
    let project = Project::new();
    for message in [frame("{nonsense"), "Content-Length: many\r\n\r\n".to_owned()] {
        let output = finish(&mut project.command(PROGRAM), message.as_bytes());
        assert_eq!(output.status, 2, "{message}");
        assert!(output.stderr.contains("a message from the client"), "{output:?}");
    }
}

#[test]
fn a_bad_request_gets_an_error_and_the_server_goes_on() {
    let project = Project::new();
    let mut client = spawn(&project);
    let early = client.send_request("textDocument/hover", json!({}));
    assert_eq!(client.response(early)["error"]["code"], -32002);
    client.initialize(json!({ "capabilities": {} }));
    let uri = open(&mut client, &project, "k.s", KERNEL);
    for (method, code) in [("textDocument/hover", -32602), ("amdhsa/unheardOf", -32601)] {
        let id = client.send_request(method, json!({ "textDocument": 7 }));
        assert_eq!(client.response(id)["error"]["code"], code);
    }
    assert!(client.request("textDocument/hover", at(&uri, KERNEL, ".value_kind")).is_object());
}

#[test]
fn a_waiting_request_can_be_cancelled() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let uri = open(&mut client, &project, "k.s", KERNEL);
    let parameters = json!({ "textDocument": { "uri": uri } });
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 50, "method": "textDocument/documentSymbol", "params": parameters }),
        json!({ "jsonrpc": "2.0", "method": "$/cancelRequest", "params": { "id": 50 } }),
    ];
    // One write, so that the two arrive together.
    client.send_bytes(messages.map(|message| frame(&message.to_string())).concat().as_bytes());
    assert_eq!(client.response(50)["error"]["code"], -32800);
}

#[test]
fn half_of_a_surrogate_pair_is_one_column_like_any_other() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let text = "amdhsa.version: [1, 2]\namdhsa.kernels: []\namdhsa.printf: [\"1:0:?\", [7]]\n";
    let document = json!({ "uri": "untitled:k.yaml", "languageId": "yaml", "version": 1, "text": text });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } });
    client.send_bytes(frame(&message.to_string().replace('?', r"\ud83d")).as_bytes());
    let diagnostics = client.diagnostics("untitled:k.yaml", 1);
    assert!(diagnostics.iter().any(|it| it["range"] == range_of(text, "[7]")), "{diagnostics:?}");
}
