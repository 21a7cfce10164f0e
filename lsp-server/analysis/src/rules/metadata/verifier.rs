//! The walk that pairs each node with its entry in the tables, and judges it as LLVM's
//! `MetadataVerifier` does or, in code object V2, as its YAML traits do.

use amdhsa_schemas::{Format, Key, Map, Type};

use super::stray_keys::Strays;
use super::{boolean_name, ignored_value, junk_key, missing_key, stray_keys, unknown_value, wrong_type};
use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::{Block, Kernel};
use crate::text::Span;
use crate::yaml::scalar::{self, LAST_LLVM_WITH_WORD_BOOLEANS};
use crate::yaml::{Entry, Kind, Node, Scalar, Style};

/// What is being verified.
#[derive(Clone, Copy)]
pub(super) struct Verifier<'a> {
    pub model: &'a Model,
    pub block: &'a Block,
    /// `None` while the rest of the block is verified.
    pub kernel: Option<&'a Kernel<'a>>,
}

/// A key's value, or one item of it.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub key: &'static Key,
    pub entry: Entry<'a>,
    pub node: Node<'a>,
    pub is_item: bool,
}

/// A set of a table's keys.
#[derive(Clone, Copy, Default)]
pub(super) struct KeySet(u64);

/// Everything but the kernels' entries.
pub(super) fn check_block(model: &Model, block: &Block, report: &mut Report) {
    let verifier = Verifier { model, block, kernel: None };
    match block.root() {
        Some(root) if root.kind() == Kind::Map => {
            verifier.map(root, amdhsa_schemas::root(verifier.format()), &|| root.first_line_span(), report);
        }
        Some(root) if root.kind() == Kind::Unknown => {}
        Some(root) => wrong_type::report_root(verifier, root, report),
        None if block.has_unread_text() => {}
        None => missing_key::report_empty(verifier, report),
    }
}

pub(super) fn check_kernel(kernel: &Kernel<'_>, report: &mut Report) {
    let verifier = Verifier { model: kernel.model, block: kernel.block, kernel: Some(kernel) };
    if let Some(table) = amdhsa_schemas::map_at(verifier.format(), kernel.block.kernels_key()) {
        verifier.map(kernel.node, table, &|| kernel.node.first_line_span(), report);
    }
}

impl<'a> Verifier<'a> {
    pub fn format(self) -> Format {
        self.block.format
    }

    pub fn is_v2(self) -> bool {
        self.format() == Format::V2
    }

    /// That of a value which does not fit its key.
    pub fn severity(self) -> Severity {
        if self.format() == Format::Pal { Severity::Warning } else { Severity::Error }
    }

    pub fn editor(self) -> Editor<'a> {
        Editor::new(self.model)
    }

    pub fn map(self, node: Node<'_>, table: &'static Map, at: &dyn Fn() -> Span, report: &mut Report) {
        let (mut given, mut has_strays) = (KeySet::default(), false);
        for entry in node.entries().filter(|entry| entry.key.kind() == Kind::Scalar) {
            let name = entry.name();
            match table.keys.iter().enumerate().find(|(_, key)| key.name == name) {
                Some((index, key)) => {
                    given.insert(index);
                    self.entry(Value { key, entry, node: entry.value, is_item: false }, report);
                }
                None => match table.any_key.as_deref() {
                    Some(key) => self.entry(Value { key, entry, node: entry.value, is_item: false }, report),
                    None => has_strays = true,
                },
            }
        }
        if has_strays && stray_keys::check(self, node, table, &mut given, report) == Strays::HideKeys {
            return;
        }
        let mut missing = given.absent_from(table).filter(|key| key.required).peekable();
        if missing.peek().is_some() && !node.is_damaged() {
            missing_key::report(self, node, table, &missing.collect::<Vec<_>>(), at(), report);
        }
    }

    fn entry(self, value: Value<'_>, report: &mut Report) {
        let Value { key, entry, node, .. } = value;
        if !key.is_checked_by(self.block.llvm) {
            return ignored_value::check_unverified(self, value, report);
        }
        if !entry.has_colon() && self.takes_nothing(key) {
            junk_key::report_bare(entry, report);
        }
        if !key.list {
            return self.single(value, report);
        }
        if !self.has_shape_of_list(value) {
            return wrong_type::report(self, value, report);
        }
        for node in node.items() {
            if report.is_full(Severity::Error) {
                return;
            }
            self.single(Value { node, is_item: true, ..value }, report);
        }
    }

    fn single(self, value: Value<'_>, report: &mut Report) {
        let Value { key, node, .. } = value;
        // A scalar with a syntax error in it may have been read as a map.
        let is_broken = || node.is_damaged() || node.entries().any(|entry| entry.value.kind() == Kind::Unknown);
        if node.kind() == Kind::Unknown || (key.ty != Type::Map && node.kind() == Kind::Map && is_broken()) {
            return;
        }
        let is_listed = |text| key.value(text).is_some_and(|listed| listed.since_llvm <= self.block.llvm);
        if !key.values.is_empty() && node.text().is_some_and(|text| !is_listed(text)) {
            unknown_value::report(self, value, report);
        } else if !self.has_type(key, node) {
            wrong_type::report(self, value, report);
        } else if let Some(table) = &key.map {
            let is_entry = self.kernel.is_none() && self.block.kernels_key() == Some(&key.name);
            if !value.is_item || node.kind() == Kind::Empty {
                self.map(node, table, &|| value.span(), report);
            } else if !is_entry {
                self.map(node, table, &|| node.first_line_span(), report);
            }
        } else if key.ty == Type::String && self.format() != Format::Pal {
            boolean_name::check(self, value, report);
        }
    }

    /// Whether the verifier of an LLVM that knows the key would take this scalar, or list of scalars.
    pub fn accepts(self, value: Value<'_>) -> bool {
        let is_listed = |text: &str| value.key.values.is_empty() || value.key.value(text).is_some();
        let fits = |node: Node<'_>| {
            node.kind() == Kind::Unknown || (self.has_type(value.key, node) && node.text().is_none_or(is_listed))
        };
        if value.key.list { self.has_shape_of_list(value) && value.node.items().all(fits) } else { fits(value.node) }
    }

    fn takes_nothing(self, key: &Key) -> bool {
        if key.list { key.length.is_none() } else { self.is_v2() && key.ty == Type::Map }
    }

    fn has_shape_of_list(self, Value { key, node, .. }: Value<'_>) -> bool {
        match node.kind() {
            Kind::Unknown => true,
            Kind::List | Kind::Empty => {
                // An unknown macro argument may stand for several items.
                let is_open = || node.is_damaged() || node.items().any(|item| item.kind() == Kind::Unknown);
                key.length.is_none_or(|length| node.items().count() == length || is_open())
            }
            Kind::Scalar => self.is_v2() && matches!(node.text(), Some("null" | "Null" | "NULL" | "~")),
            Kind::Map => false,
        }
    }

    fn has_type(self, key: &Key, node: Node<'_>) -> bool {
        if key.ty == Type::Map {
            return node.kind() == Kind::Map || (self.is_v2() && node.kind() == Kind::Empty);
        }
        if self.is_v2() {
            return node.text().is_some_and(|text| has_v2_type(key, text));
        }
        match key.ty {
            // Some of PAL's compilers write a flag as a number.
            Type::Boolean if self.format() == Format::Pal && matches!(node.integer(), Some(0 | 1)) => true,
            Type::Integer if !self.model.is_strict() => node.integer().is_some(),
            Type::Boolean if !self.model.is_strict() => node.boolean().is_some(),
            wanted => matches!(
                (wanted, node.scalar()),
                (Type::String, Some(Scalar::String(_)))
                    | (Type::Integer, Some(Scalar::Integer(_)))
                    | (Type::Boolean, Some(Scalar::Boolean(_)))
            ),
        }
    }
}

/// In V2 the key decides how a scalar is read.
fn has_v2_type(key: &Key, text: &str) -> bool {
    match key.ty {
        Type::Integer => {
            !text.starts_with('-') && scalar::integer(text).is_some_and(|value| value <= largest_v2_integer(key))
        }
        Type::Boolean => scalar::boolean(text, LAST_LLVM_WITH_WORD_BOOLEANS).is_some(),
        _ => true,
    }
}

pub(super) fn largest_v2_integer(key: &Key) -> i128 {
    (1 << key.bits.unwrap_or(64)) - 1
}

impl Value<'_> {
    /// Where to report a fault of the value as a whole.
    pub fn span(self) -> Span {
        let is_collection = matches!(self.node.kind(), Kind::Map | Kind::List);
        match self.node.style() {
            Style::Block if is_collection && !self.is_item => self.entry.key.span(),
            Style::Block if is_collection => self.node.first_line_span(),
            _ if self.is_item => self.node.span(),
            _ => self.entry.value_span(),
        }
    }

    /// What to call it in a message.
    pub fn subject(self) -> String {
        format!("{}{}", if self.is_item { "an item of " } else { "" }, quoted(self.entry.name()))
    }
}

impl KeySet {
    pub fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    pub fn has(self, table: &Map, key: &Key) -> bool {
        table.position(&key.name).is_some_and(|index| self.contains(index))
    }

    fn contains(self, index: usize) -> bool {
        self.0 & (1 << index) != 0
    }

    fn absent_from(self, table: &Map) -> impl Iterator<Item = &Key> {
        table.keys.iter().enumerate().filter(move |(index, _)| !self.contains(*index)).map(|(_, key)| key)
    }
}
