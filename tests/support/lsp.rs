//! A language client that talks to a server over its standard input and output.
//! It knows nothing of this server, so that the benchmark can drive others with it.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    /// The answer to `workspace/configuration`, by scope URI. `""` is for every other scope.
    pub settings: HashMap<String, Value>,
    /// The latest parameters of `textDocument/publishDiagnostics`, by URI.
    pub published: HashMap<String, Value>,
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    /// Messages that came while another was awaited, other than diagnostics.
    unclaimed: VecDeque<Value>,
    last_id: u64,
}

impl Client {
    pub fn spawn(command: &mut Command) -> Client {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut stdout)).try_for_each(|it| sender.send(it)));
        let (settings, published, unclaimed) = Default::default();
        Client { settings, published, input: server.stdin.take(), server, output, unclaimed, last_id: 0 }
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, parameters: Value) -> Value {
        let mut result = self.request("initialize", parameters);
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    /// Opens a document, at version 1.
    pub fn open(&mut self, uri: &str, text: &str) {
        let language = if uri.ends_with(".yaml") { "yaml" } else { "asm" };
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, uri: &str, version: i64, range: Value, text: &str) {
        let (document, change) = (json!({ "uri": uri, "version": version }), json!({ "range": range, "text": text }));
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    /// Waits for the diagnostics of this version.
    pub fn diagnostics(&mut self, uri: &str, version: i64) -> Vec<Value> {
        self.published_when(uri, |published| published["version"] == version)
    }

    /// Waits until the latest publication for `uri` passes the test, and returns its diagnostics.
    pub fn published_when(&mut self, uri: &str, test: impl Fn(&Value) -> bool) -> Vec<Value> {
        while !self.published.get(uri).is_some_and(&test) {
            self.receive();
        }
        self.published[uri]["diagnostics"].as_array().unwrap().clone()
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.send_request(method, parameters);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub fn send_request(&mut self, method: &str, parameters: Value) -> u64 {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters }));
        self.last_id
    }

    pub fn response(&mut self, id: u64) -> Value {
        self.claim(|message| message["id"] == id && message["method"].is_null())
    }

    /// Waits for a request or a notification from the server, and returns its parameters.
    pub fn message(&mut self, method: &str) -> Value {
        self.claim(|message| message["method"] == method)["params"].take()
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": parameters }));
    }

    pub fn send(&mut self, message: &Value) {
        self.send_bytes(frame(&message.to_string()).as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Takes in one message, answers it if it is a request, and returns a copy.
    pub fn receive(&mut self) -> Value {
        let message = self.output.recv_timeout(PATIENCE);
        let message = message.unwrap_or_else(|error| panic!("the server: {error}; it published {:?}", self.published));
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published.insert(message["params"]["uri"].as_str().unwrap().to_owned(), message["params"].clone());
            return message;
        }
        if message["method"].is_string() && !message["id"].is_null() {
            self.send(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": self.answer(&message) }));
        }
        self.unclaimed.push_back(message.clone());
        message
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits for the server to end of its own accord.
    pub fn exit_status(&mut self) -> Option<i32> {
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(message) => self.unclaimed.push_back(message),
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("the server did not end"),
                Err(mpsc::RecvTimeoutError::Disconnected) => return self.server.wait().unwrap().code(),
            }
        }
    }

    /// A figure of the server's from `/proc`, in bytes: `RssAnon` is its memory now, without its code, and
    /// `VmHWM` its peak.
    #[cfg(target_os = "linux")]
    pub fn memory(&self, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() * 1024
    }

    fn claim(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&is_wanted) {
            return self.unclaimed.remove(index).unwrap();
        }
        while !is_wanted(&self.receive()) {}
        self.unclaimed.pop_back().unwrap()
    }

    fn answer(&self, request: &Value) -> Value {
        let settings = |item: &Value| {
            let scope = item["scopeUri"].as_str().unwrap_or_default();
            self.settings.get(scope).or(self.settings.get("")).cloned().unwrap_or_default()
        };
        match request["method"].as_str() {
            Some("workspace/configuration") => {
                request["params"]["items"].as_array().unwrap().iter().map(settings).collect()
            }
            Some("workspace/applyEdit") => json!({ "applied": true }),
            _ => Value::Null,
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn read_message(stream: &mut impl BufRead) -> Option<Value> {
    let headers = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let mut body = vec![0; length];
    stream.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = path.trim_start_matches('/').bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/.-_:".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    format!("file:///{}", escaped.collect::<String>())
}

/// The UTF-16 position of a byte offset.
pub fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let line = before.matches('\n').count() + before.split('\r').skip(1).filter(|it| !it.starts_with('\n')).count();
    json!({ "line": line, "character": before.rsplit(['\n', '\r']).next().unwrap().encode_utf16().count() })
}

/// The UTF-16 range of the first occurrence of `part`.
pub fn range_of(text: &str, part: &str) -> Value {
    let start = text.find(part).unwrap_or_else(|| panic!("the text has no {part:?}"));
    json!({ "start": position(text, start), "end": position(text, start + part.len()) })
}
