//! Under a flood of edits, requests and cancellations, nothing is stale or lost.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{at, expect_codes, open, start};
use crate::support::lsp::{Client, position, range_of, uri};
use crate::support::{KERNEL, Project, kernel_with};

const INSERTIONS: [&str; 12] =
    ["", "x", "7", " ", "\n", "\r\n", "é😀", "# note", "- ", ".size: 8", ".set limit, 3\n", "  s_nop 0\n"];

const REQUESTS: [&str; 8] = [
    "textDocument/hover",
    "textDocument/completion",
    "textDocument/definition",
    "textDocument/documentHighlight",
    "textDocument/documentSymbol",
    "textDocument/codeLens",
    "textDocument/foldingRange",
    "amdhsa/kernelView",
];

/// A document as the editor has it.
struct Buffer {
    uri: String,
    original: String,
    text: String,
    version: i64,
}

struct Flood {
    client: Client,
    /// Another server, which sees each text only whole.
    fresh: Client,
    random: Rng,
    buffers: Vec<Buffer>,
    unanswered: HashSet<u64>,
    latest_versions: HashMap<String, i64>,
}

/// Enough code that the server analyses it on a worker.
fn long_kernel() -> String {
    let comment = format!("; {}\n", "-".repeat(3000));
    kernel_with(&[(".rodata", &format!("{}.rodata", comment.repeat(100)))])
}

#[test]
fn ten_thousand_edits_leave_what_a_fresh_analysis_finds() {
    let project = Project::new();
    let mut flood = Flood::new(&project);
    #[cfg(target_os = "linux")]
    let mut memory = Vec::new();
    for _ in 0..20 {
        (0..500).for_each(|_| flood.step());
        flood.verify();
        flood.restore();
        #[cfg(target_os = "linux")]
        memory.push(flood.client.memory("RssAnon"));
    }
    // The first rounds warm up the tables, the threads and the allocator.
    #[cfg(target_os = "linux")]
    assert!(memory[19] < memory[4] + (8 << 20), "memory creeps: {memory:?}");
}

impl Flood {
    fn new(project: &Project) -> Flood {
        let mut client = start(project, json!({}));
        let yaml = &KERNEL[KERNEL.find("---").unwrap()..KERNEL.find(".end_amdgpu_metadata").unwrap()];
        let kinds = [("s", KERNEL.to_owned()), ("s", KERNEL.replace('\n', "\r\n")), ("yaml", yaml.to_owned())];
        let texts = kinds.into_iter().cycle().take(24).chain([("s", long_kernel())]);
        let buffers = texts.enumerate().map(|(number, (extension, text))| {
            let uri = open(&mut client, project, &format!("{number}.{extension}"), &text);
            Buffer { uri, original: text.clone(), text, version: 1 }
        });
        let (buffers, random) = (buffers.collect(), Rng::with_seed(6));
        let fresh = start(project, json!({}));
        Flood { client, fresh, random, buffers, unanswered: HashSet::new(), latest_versions: HashMap::new() }
    }

    fn step(&mut self) {
        let Flood { client, random, buffers, unanswered, .. } = self;
        let buffer = random.choice(buffers.iter_mut()).unwrap();
        // Near either end, where the long kernel has its code and its metadata.
        let distance = random.usize(..=buffer.text.len().min(1000));
        let start = boundary(&buffer.text, if random.bool() { distance } else { buffer.text.len() - distance });
        let end = boundary(&buffer.text, start + random.usize(..3));
        let insertion = random.choice(INSERTIONS).unwrap();
        let (from, mut to) = (position(&buffer.text, start), position(&buffer.text, end));
        if buffer.text[end..].starts_with(['\r', '\n']) {
            to["character"] = json!(1_000_000);
        }
        buffer.version += 1;
        buffer.text.replace_range(start..end, insertion);
        client.edit(&buffer.uri, buffer.version, json!({ "start": from, "end": to }), insertion);

        if random.u8(..3) == 0 {
            let uri = if random.u8(..10) == 0 { "file:///closed.s" } else { &buffer.uri };
            let position = if random.u8(..10) == 0 { json!({ "line": u32::MAX, "character": u32::MAX }) } else { from };
            let method = random.choice(REQUESTS).unwrap();
            let id = client.send_request(method, json!({ "textDocument": { "uri": uri }, "position": position }));
            unanswered.insert(id);
            if random.bool() {
                client.notify("$/cancelRequest", json!({ "id": id }));
            }
        }
        if random.u8(..200) == 0 {
            client.close(&buffer.uri);
            buffer.version += 1;
            let document =
                json!({ "uri": buffer.uri, "languageId": "", "version": buffer.version, "text": buffer.text });
            client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
    }

    /// Every request is answered once, versions never go back, and the last diagnostics are right.
    fn verify(&mut self) {
        let is_behind = |versions: &HashMap<_, _>, buffer: &Buffer| versions.get(&buffer.uri) != Some(&buffer.version);
        while !self.unanswered.is_empty() || self.buffers.iter().any(|it| is_behind(&self.latest_versions, it)) {
            let message = self.client.receive();
            if let Some(id) = message["id"].as_u64() {
                assert!(self.unanswered.remove(&id), "{message}");
                // Cancelled, or overtaken by an edit.
                assert!(matches!(message["error"]["code"].as_i64(), None | Some(-32800 | -32801)), "{message}");
            } else if let Some(version) = message["params"]["version"].as_i64() {
                let uri = message["params"]["uri"].as_str().unwrap().to_owned();
                assert!(self.latest_versions.insert(uri, version).is_none_or(|before| before <= version), "{message}");
            }
        }
        for buffer in &self.buffers {
            let uri = buffer.uri.replace("file:///", &format!("file:///version-{}/", buffer.version));
            self.fresh.open(&uri, &buffer.text);
            let found = self.client.diagnostics(&buffer.uri, buffer.version);
            assert!(found.iter().all(|diagnostic| diagnostic["code"] != "internal-failure"), "{:?}", buffer.text);
            let expected = json!(self.fresh.diagnostics(&uri, 1)).to_string().replace(&uri, &buffer.uri);
            assert_eq!(json!(found).to_string(), expected, "{:?}", buffer.text);
            self.fresh.close(&uri);
        }
    }

    /// Starts again from sound text, so that edits keep meeting metadata that can be read.
    fn restore(&mut self) {
        let all = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": u32::MAX, "character": 0 } });
        for buffer in &mut self.buffers {
            (buffer.text, buffer.version) = (buffer.original.clone(), buffer.version + 1);
            self.client.edit(&buffer.uri, buffer.version, all.clone(), &buffer.text);
        }
    }
}

/// The nearest offset at or before this one that a position can name.
fn boundary(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    offset - usize::from(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
}

#[test]
fn edits_made_during_an_analysis_are_not_lost() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let text = long_kernel();
    let uri = open(&mut client, &project, "k.s", &text);
    client.edit(&uri, 2, range_of(&text, "by_value"), "by_valu");
    client.edit(&uri, 3, range_of(&text, ".text"), ".set unused, 1\n.text");
    let edited = text.replace("by_value", "by_valu").replace(".text", ".set unused, 1\n.text");
    let diagnostics = client.diagnostics(&uri, 3);
    assert_eq!(diagnostics.iter().map(|it| &it["range"]).collect::<Vec<_>>(), [&range_of(&edited, "by_valu")]);
}

#[test]
fn hover_and_later_edits_do_not_wait_for_a_slow_analysis() {
    let project = Project::new();
    let mut client = start(&project, json!({}));
    let kernel = open(&mut client, &project, "k.s", KERNEL);
    expect_codes(&mut client, &kernel, &[]);
    let laborious = ".set count, 0\n.rept 3000\n.rept 3000\n.set count, count + 1\n.endr\n.endr\n.text";
    let text = kernel_with(&[(".text", laborious)]);
    client.edit(&kernel, 2, range_of(KERNEL, ".text"), laborious);
    assert!(client.request("textDocument/hover", at(&kernel, &text, ".value_kind")).is_object());
    let other = uri(&project.path("other.s"));
    client.open(&other, KERNEL);
    assert_eq!(client.diagnostics(&other, 1), [] as [Value; 0]);
    assert_eq!(client.published[&kernel]["version"], 1);

    client.edit(&kernel, 3, range_of(&text, laborious), ".text");
    assert_eq!(client.diagnostics(&kernel, 3), [] as [Value; 0]);
}
