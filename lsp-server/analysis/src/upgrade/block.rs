//! Reads a V2 metadata block as it is written, and lays out the V5 block that replaces it.

use std::ops::Range;

use amdhsa_schemas::Format;
use rmpv::Value;

use super::comments::Line;
use crate::convert::read::Reader;
use crate::convert::yaml::flow;
use crate::model::LAST_JUDGE_OF_V2;
use crate::yaml::{Entry, Node, Tree};

/// The YAML of one block, with its comments blanked.
pub(super) struct WrittenBlock<'a> {
    tree: Tree,
    yaml: &'a str,
    /// Where `yaml` starts in the file.
    start: usize,
    is_template: bool,
}

impl<'a> WrittenBlock<'a> {
    pub fn parse(code: &'a str, range: Range<usize>, is_template: bool) -> Self {
        let yaml = code[range.clone()].trim_end();
        // In a macro, `"\name"` is a parameter and not a bad escape.
        let readable = if is_template { yaml.replace('\\', "$") } else { yaml.to_owned() };
        Self { tree: Tree::parse(&readable, LAST_JUDGE_OF_V2), yaml, start: range.start, is_template }
    }

    pub fn document(&self) -> Option<Value> {
        let as_written = |node: Node<'_>| {
            let written = self.yaml.get(node.range()).filter(|text| self.is_template && text.contains('\\'))?;
            let quote = usize::from(written.starts_with(['"', '\'']));
            let inner = written.get(quote..written.len() - quote)?;
            let is_word = inner.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.\\()@".contains(&byte));
            Some(Value::Binary(if is_word { inner } else { written }.into()))
        };
        let mut reader = Reader::new(Format::V2, LAST_JUDGE_OF_V2);
        reader.replace = &as_written;
        Some(reader.document(self.tree.root()?)).filter(|document| document.is_map() && reader.unknown.is_none())
    }

    pub fn root(&self) -> Origin<'_> {
        Origin { node: self.tree.root(), start: self.start }
    }
}

/// The V2 node that a V5 value came from, if there is one.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin<'a> {
    node: Option<Node<'a>>,
    start: usize,
}

impl<'a> Origin<'a> {
    pub fn offset(self) -> Option<usize> {
        Some(self.start + self.node?.range().start)
    }

    pub fn kernels(self) -> impl Iterator<Item = Origin<'a>> {
        self.at(self.node.and_then(|root| root.get("Kernels"))).items()
    }

    /// The list's items, and then no origin for ever.
    fn items(self) -> impl Iterator<Item = Origin<'a>> {
        let items = self.node.into_iter().flat_map(Node::items).map(Some);
        items.chain(std::iter::repeat(None)).map(move |item| self.at(item))
    }

    /// The key and the value that are now spelt `name`, in the V2 map of the table `path`.
    fn entry(self, path: &[&str], name: &str) -> (Origin<'a>, Origin<'a>) {
        fn find<'a>(map: Node<'a>, table: &amdhsa_schemas::Map, name: &str) -> Option<Entry<'a>> {
            map.entries().find_map(|entry| {
                let key = table.key(entry.name())?;
                match &key.v3 {
                    Some(twin) => (twin == name).then_some(entry),
                    None => find(entry.value, key.map.as_ref()?, name),
                }
            })
        }
        let table = amdhsa_schemas::map_at(Format::V2, path.iter().copied());
        let entry = self.node.zip(table).and_then(|(map, table)| find(map, table, name));
        (self.at(entry.map(|entry| entry.key)), self.at(entry.map(|entry| entry.value)))
    }

    fn at(self, node: Option<Node<'a>>) -> Self {
        Self { node, start: self.start }
    }
}

/// A whole block, with one line for each kernel key and each argument, as people write them.
pub(super) fn block_lines(document: &Value, root: Origin<'_>) -> Vec<Line> {
    let mut lines = vec![Line::new(".amdgpu_metadata", None), Line::new("---", None)];
    for (name, value) in entries(document) {
        let (key, origin) = root.entry(&[], name);
        let items = value.as_array().filter(|items| !items.iter().all(Value::is_number));
        let Some(items) = items else {
            lines.push(Line::new(format!("{name}: {}", flow(value)), key.offset()));
            continue;
        };
        lines.push(Line::new(format!("{name}:"), key.offset()));
        for (item, origin) in items.iter().zip(origin.items()) {
            if item.is_map() {
                kernel_lines(item, origin, &mut lines);
            } else {
                lines.push(Line::new(format!("  - {}", flow(item)), origin.offset()));
            }
        }
    }
    lines.extend([Line::new("...", None), Line::new(".end_amdgpu_metadata", None)]);
    lines
}

fn kernel_lines(kernel: &Value, origin: Origin<'_>, lines: &mut Vec<Line>) {
    for (index, (name, value)) in entries(kernel).enumerate() {
        let lead = if index == 0 { "  - " } else { "    " };
        let (key, origin) = origin.entry(&["Kernels"], name);
        match value.as_array().filter(|_| name == ".args") {
            Some(arguments) => {
                lines.push(Line::new(format!("{lead}{name}:"), key.offset()));
                for (argument, origin) in arguments.iter().zip(origin.items()) {
                    lines.push(Line::new(format!("      - {}", flow(argument)), origin.offset()));
                }
            }
            None => lines.push(Line::new(format!("{lead}{name}: {}", flow(value)), key.offset())),
        }
    }
}

fn entries(map: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let entries = map.as_map().into_iter().flatten();
    entries.map(|(key, value)| (key.as_str().unwrap_or_default(), value))
}
