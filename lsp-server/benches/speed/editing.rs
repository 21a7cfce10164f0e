//! Times what an editor does, over standard input and output, in the middle kernel of a file.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::SERVER;
use crate::lsp::{self, Client};

/// How long yaml-language-server waits after an edit before it starts.
pub const PEER_PAUSE: Duration = Duration::from_millis(200);

const CONTENT_MODIFIED: i64 = -32801;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    EditValue,
    EditSymbol,
    EditInstruction,
    EditDescriptor,
    EditLabel,
    EditWait,
    EditDirective,
    Complete,
    Hover,
}

pub struct Document {
    client: Client,
    uri: String,
    text: String,
    version: i64,
    /// Each edit makes a fault, and the next takes it back.
    is_broken: bool,
    places: HashMap<Action, Place>,
}

/// One character, and what breaks the kernel when it stands there.
#[derive(Clone)]
struct Place {
    range: Value,
    sound: String,
    broken: &'static str,
}

impl Document {
    pub fn open(path: &Path) -> Document {
        Document::in_server(Client::spawn(Command::new(SERVER).arg("--stdio")), path)
    }

    /// Opens `main`, and edits the file that it includes.
    pub fn open_include(main: &Path, include: &Path) -> Document {
        Document::with(Document::open(main).client, include)
    }

    pub fn in_yaml_language_server(path: &Path) -> Document {
        let schema = path.with_file_name("schema.json");
        std::fs::write(&schema, Command::new(SERVER).arg("schema").output().unwrap().stdout).unwrap();
        let mut client = Client::spawn(Command::new("yaml-language-server").arg("--stdio"));
        let (schemas, off) = (json!({ lsp::uri(&schema): "*.yaml" }), json!({ "enable": false }));
        let settings = json!({ "validate": true, "schemas": schemas, "schemaStore": off, "kubernetesCRDStore": off });
        client.settings.insert(String::new(), settings);
        Document::in_server(client, path)
    }

    fn in_server(mut client: Client, path: &Path) -> Document {
        let capabilities = json!({ "workspace": { "configuration": true } });
        client.initialize(json!({ "processId": null, "rootUri": null, "capabilities": capabilities }));
        Document::with(client, path)
    }

    fn with(mut client: Client, path: &Path) -> Document {
        let (uri, text) = (lsp::uri(path), std::fs::read_to_string(path).unwrap());
        client.open(&uri, &text);
        assert_eq!(client.published_when(&uri, |_| true), [] as [Value; 0]);
        Document { client, uri, text, version: 1, is_broken: false, places: HashMap::new() }
    }

    /// From sending the message to holding the right answer.
    pub fn time(&mut self, action: Action) -> Duration {
        let place = self.place(action);
        let start = Instant::now();
        match action {
            Action::Complete => self.ask("textDocument/completion", &place, "by_value"),
            Action::Hover => self.ask("textDocument/hover", &place, "global_buffer"),
            _ => {
                self.edit(&place);
                self.await_diagnostics();
            }
        }
        start.elapsed()
    }

    /// An edit to an instruction, sent just after the requests that VS Code makes whenever the text has changed.
    pub fn time_edit_among_requests(&mut self) -> Duration {
        let place = self.place(Action::EditInstruction);
        let (document, line) = (json!({ "uri": self.uri }), place.range["start"]["line"].as_u64().unwrap());
        let in_view =
            json!({ "start": { "line": line - 30, "character": 0 }, "end": { "line": line + 30, "character": 0 } });
        let requests = [
            ("codeAction", json!({ "textDocument": document, "range": place.range, "context": { "diagnostics": [] } })),
            ("inlayHint", json!({ "textDocument": document, "range": in_view })),
            ("semanticTokens/range", json!({ "textDocument": document, "range": in_view })),
            ("codeLens", json!({ "textDocument": document })),
            ("documentSymbol", json!({ "textDocument": document })),
            ("foldingRange", json!({ "textDocument": document })),
        ];
        let sent = requests
            .map(|(method, parameters)| self.client.send_request(&format!("textDocument/{method}"), parameters));
        let time = self.time(Action::EditInstruction);
        for id in sent {
            let response = self.client.response(id);
            assert!(response["error"].is_null() || response["error"]["code"] == CONTENT_MODIFIED, "{response}");
        }
        time
    }

    /// After an edit that needs a whole analysis: the time to a hover's answer, and to the diagnostics.
    pub fn time_edit_to_directive(&mut self) -> (Duration, Duration) {
        let (directive, value) = (self.place(Action::EditDirective), self.place(Action::Hover));
        let start = Instant::now();
        self.edit(&directive);
        self.ask("textDocument/hover", &value, "global_buffer");
        let hover = start.elapsed();
        self.await_diagnostics();
        (hover, start.elapsed())
    }

    #[cfg(target_os = "linux")]
    pub fn peak_memory_and_size(&self) -> [f64; 2] {
        [self.client.memory("VmHWM") as f64, self.text.len() as f64]
    }

    fn place(&mut self, action: Action) -> Place {
        let text = &self.text;
        let find = || {
            let name = format!("kernel_{}", text.matches(".symbol:").count() / 2);
            let (anchor, before, broken) = match action {
                Action::EditValue | Action::Complete | Action::Hover => {
                    (format!(".name: {name}\n"), ".value_kind: g", "x")
                }
                Action::EditSymbol => (format!(".name: {name}\n"), ".symbol: k", "x"),
                Action::EditInstruction => (format!("{name}:\n"), "s[0:1], 0x", "f"),
                Action::EditDescriptor => (format!(".amdhsa_kernel {name}\n"), ".amdhsa_kernarg_size ", "2"),
                Action::EditLabel => (format!("{name}:\n"), ".Lloo", "x"),
                Action::EditWait => ("label_LoopBegin_6:".to_owned(), "s_waitcnt lgkmcnt(", "4"),
                Action::EditDirective => (format!(".amdhsa_kernel {name}\n"), ".end_amdhsa_k", "x"),
            };
            let mut at = text.find(&anchor).unwrap();
            // The first load's offset has only one digit.
            for _ in 0..if action == Action::EditInstruction { 3 } else { 1 } {
                at += text[at..].find(before).unwrap() + before.len();
            }
            let range = json!({ "start": lsp::position(text, at), "end": lsp::position(text, at + 1) });
            Place { range, sound: text[at..=at].to_owned(), broken }
        };
        self.places.entry(action).or_insert_with(find).clone()
    }

    fn edit(&mut self, place: &Place) {
        (self.version, self.is_broken) = (self.version + 1, !self.is_broken);
        let text = if self.is_broken { place.broken } else { &place.sound };
        self.client.edit(&self.uri, self.version, place.range.clone(), text);
    }

    /// The peer names no version, so an answer is known by whether it has a fault.
    fn await_diagnostics(&mut self) {
        let is_broken = self.is_broken;
        self.client.published_when(&self.uri, |published| published["diagnostics"][0].is_null() != is_broken);
    }

    fn ask(&mut self, method: &str, place: &Place, expected: &str) {
        let answer = self
            .client
            .request(method, json!({ "textDocument": { "uri": self.uri }, "position": place.range["start"] }));
        assert!(answer.to_string().contains(expected), "{method}: {answer}");
    }
}
