//! Reads a V2 metadata block as it is written, and lays out the V5 block that replaces it.

use std::collections::BTreeMap;
use std::ops::Range;

use amdhsa_schemas::Format;
use rmpv::Value;

use super::comments::Line;
use crate::convert::document::writable_with;
use crate::convert::read::Reader;
use crate::model::LAST_JUDGE_OF_V2;
use crate::text::lines_from;
use crate::yaml::{Entry, NewValue, Node, Tree};

/// The YAML of one block, with its comments blanked.
pub(super) struct WrittenBlock<'a> {
    tree: Tree,
    yaml: &'a str,
    /// Where `yaml` starts in the file.
    start: usize,
    pub is_template: bool,
}

impl<'a> WrittenBlock<'a> {
    pub fn parse(code: &'a str, range: Range<usize>, is_template: bool) -> Self {
        let yaml = code.get(range.clone()).unwrap_or_default().trim_end();
        // In a macro, `"\name"` is a parameter and not a bad escape.
        let readable = if is_template { yaml.replace('\\', "$") } else { yaml.to_owned() };
        Self { tree: Tree::parse(&readable, LAST_JUDGE_OF_V2), yaml, start: range.start, is_template }
    }

    /// In a template, a scalar that holds a parameter is a string of its text as written.
    pub fn document(&self) -> Option<Value> {
        let as_written = |node: Node<'_>| {
            let written = self.yaml.get(node.range()).filter(|text| self.is_template && text.contains('\\'))?;
            let quote = usize::from(written.starts_with(['"', '\'']));
            let inner = written.get(quote..written.len() - quote)?;
            let is_word = inner.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.\\()@".contains(&byte));
            Some(Value::from(if is_word { inner } else { written }))
        };
        let mut reader = Reader::new(Format::V2, LAST_JUDGE_OF_V2);
        reader.replace = &as_written;
        Some(reader.document(self.tree.root()?)).filter(|document| document.is_map() && reader.unknown.is_none())
    }

    /// Its YAML comments, which the assembler leaves in.
    pub fn comments(&self) -> impl Iterator<Item = usize> {
        self.tree.comments().map(|offset| self.start + offset)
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

/// A whole block. Each line knows the place in `root` of the first thing on it.
pub(super) fn block_lines(document: &Value, root: Origin<'_>, is_template: bool) -> Vec<Line> {
    let string = |text: &str| if is_template && text.contains('\\') { NewValue::Raw(text.into()) } else { text.into() };
    let text = writable_with(document, &string).in_directives("amdgpu_metadata", NewValue::LEVELS_BY_HAND);
    let yaml = text.find('\n').unwrap_or(0)..text.trim_end().rfind('\n').unwrap_or(0);
    let written = WrittenBlock::parse(&text, yaml, is_template);
    let mut sources = BTreeMap::new();
    trace(written.root(), root, &[], &mut sources);
    let lines = lines_from(text.trim_end(), 0)
        .map(|line| Line::new(line.text, sources.range(line.start..=line.end()).next().map(|(_, source)| *source)));
    lines.collect()
}

/// Notes where each key and list item of the map `new` came from, down to the arguments. `path` names V2's table.
fn trace(new: Origin<'_>, old: Origin<'_>, path: &[&str], sources: &mut BTreeMap<usize, usize>) {
    for entry in new.node.into_iter().flat_map(Node::entries) {
        let (key, list) = old.entry(path, entry.name());
        sources.extend(new.at(Some(entry.key)).offset().zip(key.offset()));
        for (item, origin) in entry.value.items().zip(list.items()) {
            if entry.name() == "amdhsa.kernels" {
                trace(new.at(Some(item)), origin, &["Kernels"], sources);
            } else {
                sources.extend(new.at(Some(item)).offset().zip(origin.offset()));
            }
        }
    }
}
