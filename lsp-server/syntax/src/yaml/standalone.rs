//! Finds the metadata in a YAML or JSON file, or in pasted output of `llvm-readelf --notes`.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_schemas::Format;

use super::scalar::Tag;
use super::tree::{Kind, Style, Tree};
use crate::text::{Line, lines_from};

/// A test that spares other files the parser.
pub fn may_hold_metadata(text: &str) -> bool {
    text.contains("amdhsa.") || text.contains("amdpal.") || text.contains("Kernels")
}

/// The documents in `text`: one for each note of a dump, and otherwise the whole.
pub fn documents(text: &str) -> Vec<Range<usize>> {
    let mut starts = Vec::new();
    let mut previous = "";
    for line in lines_from(text, 0) {
        let content = line.text.trim_start_matches('\u{feff}').trim();
        let is_heading =
            |text: &str| ["AMDGPU Metadata:", "HSA Metadata:"].iter().any(|heading| text.trim_end().ends_with(heading));
        if content
            .strip_suffix("---")
            .is_some_and(|before| is_heading(before) || (before.is_empty() && is_heading(previous)))
        {
            starts.push(line.next_start());
        } else if starts.is_empty() && starts_metadata(content) {
            // A marker, or any header, may stand above metadata that is not itself nested in other YAML.
            let is_nested = line.indent() > 0
                && lines_from(text, 0).take_while(|above| above.start < line.start).any(opens_block_scalar);
            if !(is_heading(previous) || (previous == "---" && !is_nested)) {
                break;
            }
            starts.push(line.start);
            if previous == "---"
                && line.indent() == 0
                && lines_from(text, 0).take_while(|above| above.start < line.start).all(is_preamble)
            {
                starts.clear();
                break;
            }
        } else if is_heading(previous) && starts_metadata(content) {
            starts.push(line.start);
        }
        if !content.is_empty() && !content.starts_with('#') {
            previous = content;
        }
    }
    if starts.is_empty() {
        return std::iter::once(0..text.len()).collect();
    }
    let limits = starts.iter().skip(1).copied().chain([text.len()]);
    starts
        .iter()
        .zip(limits)
        .map(|(start, limit)| *start..start + dump_length(text.get(*start..limit).unwrap_or_default()))
        .collect()
}

fn starts_metadata(content: &str) -> bool {
    content.starts_with("amdhsa.") || content.starts_with("amdpal.") || content.starts_with("Version:")
}

fn opens_block_scalar(line: Line<'_>) -> bool {
    line.text.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>'])
}

/// Whether YAML itself allows this line above a document.
fn is_preamble(line: Line<'_>) -> bool {
    let text = line.text.trim_start_matches('\u{feff}').trim_end();
    text == "---" || text.is_empty() || text.trim_start().starts_with(['#', '%'])
}

fn dump_length(text: &str) -> usize {
    lines_from(text, 0).find(|line| line.text.trim() == "...").map_or(text.len(), |line| line.start)
}

/// The format of a document, or `None` if it is some other YAML.
pub fn format_of(tree: &Tree) -> Option<Format> {
    let with_prefix = |prefix, format| has_root_key(tree, prefix).then_some(format);
    with_prefix("amdhsa.", Format::V3).or_else(|| with_prefix("amdpal.", Format::Pal)).or_else(|| v2_format(tree))
}

fn has_root_key(tree: &Tree, prefix: &str) -> bool {
    let Some(root) = tree.root().filter(|root| root.kind() == Kind::Map && !root.is_damaged()) else {
        let starts_line = |key: &str| {
            lines_from(&tree.source.text, 0).any(|line| {
                line.text
                    .trim_start_matches(if tree.root().is_none() { &[' ', '{', '"'][..] } else { &[] })
                    .starts_with(key)
            })
        };
        let has_key = tree.root().is_some_and(|root| root.entries().any(|entry| entry.name().starts_with(prefix)));
        return has_key || starts_line(prefix);
    };
    // A stray line above the first key becomes part of it.
    let has_prefix = |name: &str| name.rsplit(char::is_whitespace).next().is_some_and(|word| word.starts_with(prefix));
    root.entries().any(|entry| has_prefix(entry.name()))
}

/// `Version` and `Kernels` are common words, so a V2 document needs a second sign.
fn v2_format(tree: &Tree) -> Option<Format> {
    let root = tree.root()?;
    let has_version = root.get("Version").is_some_and(|version| version.kind() == Kind::List);
    let is_kernel = |kernel: super::Node<'_>| ["SymbolName", "CodeProps"].iter().any(|key| kernel.get(key).is_some());
    (root.get("Kernels")?.items().any(is_kernel) || has_version).then_some(Format::V2)
}

impl Tree {
    /// In a JSON file, which never reaches LLVM's parser, quotes do make a string.
    pub fn type_as_json(&mut self) {
        for node in Arc::make_mut(&mut self.nodes).iter_mut().filter(|node| node.kind == Kind::Scalar) {
            if node.style == Style::DoubleQuoted {
                node.tag = Tag::String;
            } else if self.source.text.get(node.start as usize..node.end as usize) == Some("null") {
                node.tag = Tag::Nil;
            }
        }
    }
}
