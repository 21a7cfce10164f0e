//! A kernel's metadata entry and its arguments. Keys are asked for by their V3+ names in every format.

pub mod kernarg;

use std::cell::OnceCell;

use amdhsa_schemas::{Format, Value};
use amdhsa_syntax::text::{Position, Span};
use amdhsa_syntax::yaml::{Entry, Kind, Node};

use crate::Model;
use crate::block::v3_entries;
use crate::target::Target;
use crate::{Block, CodeFacts, Descriptor};
use kernarg::{LayoutFault, v2_offset};

/// A view of one entry, made on demand in a few microseconds.
pub struct Kernel<'a> {
    pub model: &'a Model,
    /// Its place in [`Model::kernels`].
    pub index: usize,
    pub block: &'a Block,
    /// Always a map.
    pub node: Node<'a>,
    /// The items of `.args` that are maps.
    pub arguments: Vec<Argument<'a>>,
    /// The one that `.symbol` names or, if that names none, the one that `.name` does.
    pub descriptor: Option<&'a Descriptor>,
    entries: Vec<(&'a str, Entry<'a>)>,
    slots: Vec<ArgumentSlot>,
    pub(crate) layout_faults: OnceCell<Vec<LayoutFault>>,
}

/// A value that is known and has the right type.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a, T> {
    pub value: T,
    pub entry: Entry<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// Its place in [`Kernel::arguments`].
    pub index: usize,
    pub node: Node<'a>,
    pub name: Option<&'a str>,
    /// In V2 it is computed, and the entry is that of `Align`.
    pub offset: Option<Field<'a, i128>>,
    pub size: Option<Field<'a, i128>>,
    /// The V3+ kind, in every format.
    pub kind: Option<Field<'a, &'static Value>>,
    format: Format,
    /// The [`key_bit`] of each key that it has. Rules mostly ask for keys that it lacks.
    keys: u64,
}

/// The bytes of an argument whose offset and size are known and not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ArgumentSlot {
    pub start: i128,
    /// Its place in [`Kernel::arguments`].
    pub argument: usize,
    pub end: i128,
}

impl<T> Field<'_, T> {
    pub fn span(&self) -> Span {
        self.entry.value.span()
    }
}

impl Model {
    pub fn kernel(&self, index: usize) -> Option<Kernel<'_>> {
        Kernel::new(self, index)
    }

    /// Every entry that is a map. On a large file, this takes milliseconds.
    pub fn kernels(&self) -> impl Iterator<Item = Kernel<'_>> {
        (0..self.links.entries.len()).filter_map(|index| self.kernel(index))
    }

    /// The first kernel whose entry is written at `position`.
    pub fn kernel_at(&self, position: Position) -> Option<Kernel<'_>> {
        self.kernel(self.entry_at(position)?)
    }
}

impl<'a> Kernel<'a> {
    pub(crate) fn new(model: &'a Model, index: usize) -> Option<Kernel<'a>> {
        let entry = model.links().entries.get(index)?;
        let block = model.blocks().get(entry.block)?;
        let (node, format) = (block.tree.node(entry.node)?, block.format);
        let entries = v3_entries(node, format, &["Kernels"]);
        let items = find(&entries, ".args").into_iter().flat_map(|args| args.value.items());
        let maps = items.filter(|item| item.kind() == Kind::Map).enumerate();
        let mut end = Some(0);
        let arguments: Vec<_> = maps.map(|(index, node)| Argument::new(index, node, format, &mut end)).collect();
        let mut slots: Vec<_> = arguments.iter().filter_map(Argument::slot).collect();
        slots.sort_unstable();
        let descriptor = entry.descriptor.and_then(|index| model.descriptors().get(index));
        Some(Kernel {
            model,
            index,
            block,
            node,
            arguments,
            descriptor,
            entries,
            slots,
            layout_faults: OnceCell::new(),
        })
    }

    pub fn is_v2(&self) -> bool {
        self.block.format == Format::V2
    }

    pub fn target(&self) -> Target {
        self.model.target()
    }

    pub fn name(&self) -> Option<&'a str> {
        self.entry(".name")?.value.text()
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'a>> {
        find(&self.entries, key)
    }

    pub fn integer(&self, key: &str) -> Option<Field<'a, i128>> {
        field(self.entry(key), Node::integer)
    }

    pub fn boolean(&self, key: &str) -> Option<Field<'a, bool>> {
        field(self.entry(key), Node::boolean)
    }

    pub fn text(&self, key: &str) -> Option<Field<'a, &'a str>> {
        field(self.entry(key), Node::text)
    }

    /// A list of exactly three integers.
    pub fn triple(&self, key: &str) -> Option<Field<'a, [i128; 3]>> {
        field(self.entry(key), |list| list.items().map(Node::integer).collect::<Option<Vec<_>>>()?.try_into().ok())
    }

    pub fn slots_by_offset(&self) -> &[ArgumentSlot] {
        &self.slots
    }

    /// Whether every argument has a slot, so that a byte outside them is surely undeclared.
    pub fn is_layout_known(&self) -> bool {
        let Some(list) = self.entry(".args").map(|entry| entry.value) else {
            return !self.node.is_damaged();
        };
        let is_whole = matches!(list.kind(), Kind::List | Kind::Empty) && !list.is_damaged();
        is_whole && list.items().count() == self.slots.len()
    }

    pub fn code(&self) -> Option<&'a CodeFacts> {
        self.descriptor.map(|descriptor| &*descriptor.code)
    }
}

impl<'a> Argument<'a> {
    /// `end` is where the previous argument ends, from which V2 works out an offset.
    fn new(index: usize, node: Node<'a>, format: Format, end: &mut Option<i128>) -> Argument<'a> {
        let mut argument = Argument { index, node, name: None, offset: None, size: None, kind: None, format, keys: 0 };
        let mut align = None;
        for entry in node.entries() {
            let name = entry.name();
            argument.keys |= key_bit(name);
            match (format, name) {
                (Format::V3, ".name") | (Format::V2, "Name") => argument.name = entry.value.text(),
                (Format::V3, ".size") | (Format::V2, "Size") => argument.size = field(Some(entry), Node::integer),
                (Format::V3, ".offset") => argument.offset = field(Some(entry), Node::integer),
                (Format::V2, "Align") => align = field(Some(entry), Node::integer),
                (Format::V3, ".value_kind") | (Format::V2, "ValueKind") => {
                    argument.kind = field(Some(entry), |_| amdhsa_schemas::value_kind(v3_value(entry, format)?));
                }
                _ => {}
            }
        }
        if format == Format::V2 {
            let aligned = |align: Field<'a, i128>| {
                let value = v2_offset((*end)?.try_into().ok()?, align.value.try_into().ok()?)?;
                Some(Field { value: value.into(), ..align })
            };
            argument.offset = align.and_then(aligned);
            *end = argument.slot().map(|slot| slot.end);
        }
        argument
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'a>> {
        match self.format {
            Format::V3 | Format::Pal if self.keys & key_bit(key) == 0 => None,
            Format::V3 | Format::Pal => self.node.entry(key),
            Format::V2 => find(&v3_entries(self.node, self.format, &V2_ARGUMENT), key),
        }
    }

    pub fn integer(&self, key: &str) -> Option<Field<'a, i128>> {
        field(self.entry(key), Node::integer)
    }

    /// A string, in its V3+ spelling if it is one of an enumeration.
    pub fn text(&self, key: &str) -> Option<Field<'a, &'a str>> {
        let entry = self.entry(key)?;
        Some(Field { value: v3_value(entry, self.format)?, entry })
    }

    pub fn is_hidden(&self) -> bool {
        self.kind.is_some_and(|kind| kind.value.is_hidden())
    }

    /// Whether the host passes an address for it.
    pub fn is_pointer(&self) -> bool {
        self.kind.is_some_and(|kind| !kind.value.is_hidden() && kind.value.name != "by_value")
    }

    pub fn lies_before(&self, other: &Argument<'_>) -> bool {
        self.offset.zip(other.offset).is_some_and(|(own, other)| own.value < other.value)
    }

    /// Its offset or its size, if one of them is below 0.
    pub fn negative_field(&self) -> Option<Field<'a, i128>> {
        [self.offset, self.size].into_iter().flatten().find(|field| field.value < 0)
    }

    pub fn slot(&self) -> Option<ArgumentSlot> {
        let (start, size) = (self.offset?.value, self.size?.value);
        (start >= 0 && size >= 0).then_some(ArgumentSlot { start, end: start + size, argument: self.index })
    }

    /// What to call it in a message: its quoted name, its hidden kind or its number.
    pub fn description(&self) -> String {
        let hidden_kind = self.kind.filter(|_| self.is_hidden()).map(|kind| kind.value.name.as_str());
        match self.name.filter(|name| !name.is_empty()).or(hidden_kind) {
            Some(name) => amdhsa_syntax::words::quoted(name),
            None => format!("argument {}", self.index + 1),
        }
    }
}

const V2_ARGUMENT: [&str; 2] = ["Kernels", "Args"];

fn key_bit(key: &str) -> u64 {
    1 << ((key.len() + 3 * key.as_bytes().get(2).map_or(0, |byte| usize::from(*byte))) % 64)
}

fn field<'a, T>(entry: Option<Entry<'a>>, read: impl FnOnce(Node<'a>) -> Option<T>) -> Option<Field<'a, T>> {
    let entry = entry?;
    Some(Field { value: read(entry.value)?, entry })
}

fn find<'a>(entries: &[(&str, Entry<'a>)], key: &str) -> Option<Entry<'a>> {
    entries.iter().find(|(name, _)| *name == key).map(|(_, entry)| *entry)
}

fn v3_value(entry: Entry<'_>, format: Format) -> Option<&str> {
    let text = entry.value.text()?;
    if format == Format::V3 {
        return Some(text);
    }
    let key = amdhsa_schemas::map_at(format, V2_ARGUMENT)?.key(entry.name())?;
    if key.values.is_empty() { Some(text) } else { key.value(text)?.v3.as_deref() }
}
