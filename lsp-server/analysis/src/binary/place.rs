//! Names a place in a disassembly by its kernel, and its key or address, since a binary has no lines.

use std::ops::Range;

use super::stored::{Place, StoredObject};
use crate::Model;
use crate::diagnostic::quoted;
use crate::text::Span;
use crate::yaml::{Kind, Node, Tree};

/// The parts of the text.
#[derive(Default)]
pub(super) struct Places {
    pub notes: Vec<Range<usize>>,
    /// Each descriptor's text, in order, with its kernel's name.
    pub descriptors: Vec<(Range<usize>, String)>,
    /// Where each function starts, and the words for it.
    pub functions: Vec<(usize, String)>,
    /// Where each instruction's line starts.
    pub lines: Vec<(usize, Place)>,
}

/// An offset, and the words for it once they are found.
type Query<'a> = (usize, &'a mut String);

impl Places {
    /// The last instruction that starts before `offset`.
    pub fn line_at(&self, offset: usize) -> Option<(usize, Place)> {
        self.lines.get(self.lines.partition_point(|(start, _)| *start <= offset).checked_sub(1)?).copied()
    }

    /// Words such as ``at 0x1f00, `s_endpgm` ``, if `offset` is on the line of an instruction.
    pub fn instruction(&self, object: &StoredObject, model: &Model, offset: usize) -> Option<String> {
        let (start, place) = self.line_at(offset)?;
        let line = model.sources().text_around(Span::in_main(0..0)).get(start..)?.lines().next()?;
        // One that stays a word has its meaning in a comment.
        let text = line.rsplit("; ").next().filter(|_| offset <= start + line.len())?;
        Some(format!("at {:#x}, {}", object.address_of(place), quoted(text.trim())))
    }

    /// Words such as ``kernel `scale`, `.args[1].offset` `` for each offset.
    pub fn describe(&self, object: &StoredObject, model: &Model, offsets: &[usize]) -> Vec<String> {
        let text = model.sources().text_around(Span::in_main(0..0));
        let mut answers = vec![String::new(); offsets.len()];
        let mut queries: Vec<Query<'_>> = offsets.iter().copied().zip(&mut answers).collect();
        queries.sort_by_key(|&(offset, _)| offset);
        for (offset, answer) in &mut queries {
            let begun = self.functions.partition_point(|(start, _)| start <= offset);
            let function = begun.checked_sub(1).map(|last| self.functions[last].1.clone());
            **answer =
                function.into_iter().chain(self.instruction(object, model, *offset)).collect::<Vec<_>>().join(", ");
        }
        for (range, kernel) in &self.descriptors {
            answer(within(&mut queries, range), &format!("descriptor of kernel {}", quoted(kernel)));
        }
        for (number, range) in (1..).zip(&self.notes) {
            let queries = within(&mut queries, range);
            let Some(yaml) = text.get(range.clone()).filter(|_| !queries.is_empty()) else { continue };
            let owner = if self.notes.len() > 1 { format!("note {number}") } else { String::new() };
            answer(queries, &owner);
            if let Some(root) = Tree::parse(yaml, amdhsa_schemas::NEWEST_LLVM).root() {
                Walk { start: range.start }.node(root, &owner, "", queries);
            }
        }
        answers
    }
}

struct Walk {
    /// Where the note starts in the text.
    start: usize,
}

impl Walk {
    /// `path` leads to `node` from its `owner`, which is a kernel or the note.
    fn node(&self, node: Node<'_>, owner: &str, path: &str, queries: &mut [Query<'_>]) {
        let name = node.get(".name").or(node.get("Name")).and_then(Node::text).map(quoted);
        let is_kernel = path.starts_with("amdhsa.kernels[") || path.starts_with("Kernels[");
        let (owner, path) = match name {
            Some(name) if is_kernel && path.find(']') == Some(path.len() - 1) => (format!("kernel {name}"), ""),
            _ => (owner.to_owned(), path),
        };
        let key = if path.is_empty() { String::new() } else { quoted(path) };
        answer(queries, &[owner.as_str(), &key].join(if owner.is_empty() || key.is_empty() { "" } else { ", " }));
        let mut descend = |first: Node<'_>, value: Node<'_>, path: &dyn Fn() -> String| {
            let range = self.start + first.range().start..self.start + value.range().end.max(first.range().end);
            let queries = within(queries, &range);
            if !queries.is_empty() {
                self.node(value, &owner, &path(), queries);
            }
        };
        if node.kind() == Kind::List {
            node.items().enumerate().for_each(|(index, item)| descend(item, item, &|| format!("{path}[{index}]")));
        }
        for entry in node.entries() {
            let dot = if path.is_empty() || entry.name().starts_with('.') { "" } else { "." };
            descend(entry.key, entry.value, &|| format!("{path}{dot}{}", entry.name()));
        }
    }
}

fn within<'a, 'b>(queries: &'a mut [Query<'b>], range: &Range<usize>) -> &'a mut [Query<'b>] {
    let from = |start: usize| queries.partition_point(|&(offset, _)| offset < start);
    let found = from(range.start)..from(range.end);
    queries.get_mut(found).unwrap_or_default()
}

fn answer(queries: &mut [Query<'_>], words: &str) {
    queries.iter_mut().for_each(|(_, answer)| words.clone_into(answer));
}
