//! The language server, over standard input and output.

mod actions;
mod capabilities;
mod features;
mod lifecycle;
mod load;
mod settings;
mod sync;
mod workspace;

use serde_json::{Value, json};

use crate::support::lsp::{Client, position, uri};
use crate::support::{PROGRAM, Project};

/// A server whose workspace is the project's folder, for a client with the usual capabilities and these.
fn start(project: &Project, mut capabilities: Value) -> Client {
    capabilities["workspace"]["applyEdit"] = json!(true);
    let documents = &mut capabilities["textDocument"];
    documents["hover"]["contentFormat"] = json!(["markdown"]);
    documents["completion"]["completionItem"]["documentationFormat"] = json!(["markdown"]);
    documents["publishDiagnostics"]["relatedInformation"] = json!(true);
    documents["codeAction"] = json!({ "codeActionLiteralSupport": {}, "isPreferredSupport": true });
    start_with_only(project, capabilities)
}

fn start_with_only(project: &Project, capabilities: Value) -> Client {
    let mut client = spawn(project);
    client.initialize(json!({ "rootUri": uri(&project.path("")), "capabilities": capabilities }));
    client
}

fn spawn(project: &Project) -> Client {
    Client::spawn(&mut project.command(PROGRAM))
}

/// Opens a document that is not on the disk, and returns its URI.
fn open(client: &mut Client, project: &Project, name: &str, text: &str) -> String {
    let uri = uri(&project.path(name));
    client.open(&uri, text);
    uri
}

/// The parameters of a request at the start of `part`.
fn at(uri: &str, text: &str, part: &str) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": position(text, text.find(part).unwrap()) })
}

fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

/// Waits until a file has diagnostics of just these rules.
fn expect_codes(client: &mut Client, uri: &str, expected: &[&str]) -> Vec<Value> {
    client.published_when(uri, |published| codes(published["diagnostics"].as_array().unwrap()) == expected)
}

/// Waits until a file has an error, or has none.
fn expect_error(client: &mut Client, uri: &str, expected: bool) {
    let has_error =
        |published: &Value| published["diagnostics"].as_array().unwrap().iter().any(|it| it["severity"] == 1);
    client.published_when(uri, |published| has_error(published) == expected);
}

fn changed_on_disk(client: &mut Client, uri: &str) {
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": uri, "type": 2 }] }));
}

/// An ASCII text with LF line ends, after a list of edits.
fn applied(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let lines_above = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines_above.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let mut edits: Vec<_> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| (offset(&edit["range"]["start"]), offset(&edit["range"]["end"])));
    let mut result = text.to_owned();
    for edit in edits.iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}
