//! A parsed document: a flat array of nodes, and handles that walk it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scalar::{self, Scalar, Tag};
use crate::text::{MappedText, Span, line_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Scalar,
    Map,
    List,
    /// No value is written. LLVM reads that as an empty list.
    Empty,
    /// It depends on an unknown macro argument, or has a syntax error that is already reported.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// An indented collection, or a scalar after `|` or `>`.
    Block,
    /// A collection in brackets.
    Flow,
}

/// Nodes are stored in document order. A map's children alternate between key and value.
#[derive(Clone, Copy, Debug)]
pub(super) struct RawNode {
    pub start: u32,
    pub end: u32,
    /// The index after this node's last descendant.
    pub next: u32,
    pub kind: Kind,
    pub style: Style,
    pub tag: Tag,
    pub flags: u8,
}

/// A collection from which a broken or unknown part is missing.
pub(super) const DAMAGED: u8 = 1;
/// A scalar whose value is in `Tree::decoded`.
pub(super) const DECODED: u8 = 2;
/// A key that a later one of the same name overrides.
pub(super) const SHADOWED: u8 = 4;
/// A key with no colon after it.
pub(super) const BARE: u8 = 8;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub source: Arc<MappedText>,
    pub(super) nodes: Arc<Vec<RawNode>>,
    pub(super) decoded: Arc<FxHashMap<u32, String>>,
    pub(super) llvm: u8,
    /// Whether parsing it reported anything.
    pub has_faults: bool,
    /// List items that have been parsed again since, each with its index in its own tree.
    pub(super) grafts: FxHashMap<u32, (Arc<Tree>, u32)>,
}

impl Tree {
    /// `None` if the text holds no document, or none could be recovered.
    pub fn root(&self) -> Option<Node<'_>> {
        self.node(0)
    }

    #[inline]
    pub fn node(&self, index: u32) -> Option<Node<'_>> {
        let raw = self.nodes.get(index as usize)?;
        if raw.kind == Kind::Map
            && !self.grafts.is_empty()
            && let Some((tree, index)) = self.grafts.get(&index)
        {
            return tree.node(*index);
        }
        Some(Node { tree: self, raw, index })
    }

    /// The last node that starts before `offset` of the parsed text, if it is a scalar.
    pub fn scalar_before(&self, offset: usize) -> Option<Node<'_>> {
        let index = self.nodes.partition_point(|node| (node.start as usize) < offset).checked_sub(1)?;
        self.node(index as u32).filter(|node| node.kind() == Kind::Scalar)
    }

    /// Shows node `from` of `tree` in place of the map at `index`.
    pub fn graft(&mut self, index: u32, tree: Tree, from: u32) {
        self.grafts.insert(index, (Arc::new(tree), from));
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    raw: &'a RawNode,
    index: u32,
}

/// A key of a map, and its value.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Entry<'a> {
    /// The key's text, which is empty if it is unknown.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.key.text().unwrap_or_default()
    }

    /// LLVM takes a stray word for a key that has no value.
    pub fn has_colon(&self) -> bool {
        self.key.raw.flags & BARE == 0
    }

    /// Where to report a fault of the value: on the key if no value is written.
    pub fn value_span(&self) -> Span {
        let span = self.value.span();
        if self.value.kind() == Kind::Empty && span.range().is_empty() { self.key.span() } else { span }
    }
}

impl<'a> Node<'a> {
    pub fn kind(self) -> Kind {
        self.raw.kind
    }

    pub fn style(self) -> Style {
        self.raw.style
    }

    pub fn tag(self) -> Tag {
        self.raw.tag
    }

    /// Whether part of this collection could not be read, so that nothing can be called missing from it.
    pub fn is_damaged(self) -> bool {
        self.raw.flags & DAMAGED != 0
    }

    /// A scalar's text after unquoting, whatever its type.
    #[inline(always)]
    pub fn text(self) -> Option<&'a str> {
        if self.is_plain() { self.tree.source.text.slice(self.range()) } else { self.unusual_text() }
    }

    fn unusual_text(self) -> Option<&'a str> {
        if self.raw.kind != Kind::Scalar {
            return None;
        }
        if self.raw.flags & DECODED != 0 {
            return self.tree.decoded.get(&self.index).map(String::as_str);
        }
        let quote = usize::from(self.raw.style != Style::Plain);
        self.tree.source.text.slice(self.raw.start as usize + quote..self.raw.end as usize - quote)
    }

    /// A scalar with the type that the chosen LLVM gives it.
    pub fn scalar(self) -> Option<Scalar<'a>> {
        scalar::typed(self.text()?, self.raw.tag, self.tree.llvm)
    }

    /// The integer that the assembler reads here, which it also takes from a string.
    pub fn integer(self) -> Option<i128> {
        match self.raw.tag {
            Tag::None | Tag::Inferred | Tag::String | Tag::Integer => scalar::integer(self.text()?),
            _ => None,
        }
    }

    /// The boolean that the assembler reads here, which it also takes from a string.
    pub fn boolean(self) -> Option<bool> {
        let text = self.text()?;
        match self.scalar()? {
            Scalar::Boolean(value) => Some(value),
            Scalar::String(_) => scalar::boolean(text, self.tree.llvm),
            _ => None,
        }
    }

    /// A list's items. Any other node has none.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        let end = if self.raw.kind == Kind::List { self.raw.next } else { 0 };
        let after = move |index: &u32| Some(self.tree.nodes.get(*index as usize)?.next);
        let indexes = std::iter::successors(Some(self.index + 1), after).take_while(move |index| *index < end);
        indexes.filter_map(move |index| self.tree.node(index))
    }

    /// A map's entries, without those that a repeated key overrides. Any other node has none.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.keys().filter_map(Node::with_value)
    }

    pub fn entry(self, key: &str) -> Option<Entry<'a>> {
        self.keys().find(|name| name.has_text(key))?.with_value()
    }

    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.entry(key).map(|entry| entry.value)
    }

    /// Where to report a fault: at the call if a macro argument supplied the whole node.
    /// A scalar's span covers its quotes but not its tag. An empty node's lies just after the colon.
    pub fn span(self) -> Span {
        let source = &self.tree.source;
        if self.raw.kind == Kind::Empty {
            let rest_of_line = self.range().start..line_end(&source.text, self.range().start);
            return source.blame_blank(rest_of_line).unwrap_or_else(|| self.written_span());
        }
        source.blame(self.range())
    }

    /// Where the node is written, which for a macro's parameter is in the macro's body.
    pub fn written_span(self) -> Span {
        self.tree.source.span(self.range())
    }

    /// The part of the node on its first line.
    pub fn first_line_span(self) -> Span {
        let Range { start, end } = self.range();
        let text = self.tree.source.text.get(start..end).unwrap_or_default();
        let line = text.get(..line_end(text, 0)).unwrap_or_default();
        self.tree.source.span(start..start + line.trim_end().len())
    }

    /// The offsets in the text that was parsed.
    pub fn range(self) -> Range<usize> {
        self.raw.start as usize..self.raw.end as usize
    }

    pub fn index(self) -> u32 {
        self.index
    }

    #[inline]
    fn keys(self) -> impl Iterator<Item = Node<'a>> {
        let (tree, mut next) = (self.tree, self.index + 1);
        let end = if self.raw.kind == Kind::Map { self.raw.next } else { 0 };
        let keys = std::iter::from_fn(move || {
            let key = Node { tree, raw: tree.nodes.get(next as usize).filter(|_| next < end)?, index: next };
            next = tree.nodes.get(key.raw.next as usize).filter(|_| key.raw.next < end)?.next;
            Some(key)
        });
        keys.filter(|key| key.raw.flags & SHADOWED == 0)
    }

    /// For a key.
    #[inline]
    fn with_value(self) -> Option<Entry<'a>> {
        Some(Entry { key: self, value: self.tree.node(self.raw.next)? })
    }

    /// Most texts are ruled out by their length.
    #[inline]
    fn has_text(self, text: &str) -> bool {
        (self.range().len() == text.len() || !self.is_plain()) && self.text() == Some(text)
    }

    /// Whether it is a scalar that means just what is written.
    #[inline(always)]
    fn is_plain(self) -> bool {
        matches!(self.raw, RawNode { kind: Kind::Scalar, style: Style::Plain, flags: 0, .. })
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind() {
            Kind::Map => formatter.debug_map().entries(self.entries().map(|entry| (entry.key, entry.value))).finish(),
            Kind::List => formatter.debug_list().entries(self.items()).finish(),
            Kind::Scalar => self.text().unwrap_or_default().fmt(formatter),
            kind => kind.fmt(formatter),
        }
    }
}
