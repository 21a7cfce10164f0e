//! Where a kernel's hidden arguments start, and which of the two layouts they follow.

use amdhsa_schemas::{Format, Value, hidden_block_sizes, value_kinds};

use super::round_up;
use crate::{Argument, Block, Kernel};

/// More than any kernel has.
const MOST_HIDDEN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiddenLayout {
    BeforeV5,
    V5,
}

#[derive(Clone, Copy, Debug)]
pub struct HiddenBlock {
    pub layout: HiddenLayout,
    /// As most of the declared hidden arguments have it or, with none, where the compiler would put it.
    pub start: i128,
    /// How many hidden arguments lie in their slots from that start.
    pub witnesses: usize,
    /// The end of the explicit arguments.
    pub explicit_end: i128,
}

impl HiddenLayout {
    pub fn of_code_object(version: u8) -> HiddenLayout {
        if version >= 5 { HiddenLayout::V5 } else { HiddenLayout::BeforeV5 }
    }

    /// The layout that a block's format and version speak for.
    pub fn of_block(block: &Block) -> Option<HiddenLayout> {
        let is_old = block.format == Format::V2 || block.version()? < (1, 2);
        Some(if is_old { HiddenLayout::BeforeV5 } else { HiddenLayout::V5 })
    }

    /// Where the hidden arguments start after explicit ones that end at `end`.
    pub fn start_after(end: i128) -> i128 {
        round_up(end, hidden_block_sizes().alignment.into())
    }

    /// The offset of a kind from the start of the hidden arguments.
    pub fn slot(self, kind: &Value) -> Option<i128> {
        (if self == HiddenLayout::V5 { kind.slot_v5 } else { kind.slot_v3 }).map(i128::from)
    }

    /// The bytes of all slots, used or not.
    pub fn bytes(self) -> i128 {
        let sizes = hidden_block_sizes();
        (if self == HiddenLayout::V5 { sizes.bytes_v5 } else { sizes.bytes_v3 }).into()
    }

    pub fn name(self) -> &'static str {
        match self {
            HiddenLayout::BeforeV5 => "the layout before code object V5",
            HiddenLayout::V5 => "the layout of code object V5 and later",
        }
    }
}

impl HiddenBlock {
    pub fn of(kernel: &Kernel<'_>) -> HiddenBlock {
        HiddenBlock::going_by(kernel, |_| true)
    }

    /// Heeds only the offsets of the arguments whose index `is_trusted` takes.
    pub fn going_by(kernel: &Kernel<'_>, is_trusted: impl Fn(usize) -> bool) -> HiddenBlock {
        let explicit = kernel.arguments.iter().filter(|it| !it.is_hidden() && is_trusted(it.index));
        let explicit_end = explicit.filter_map(Argument::slot).map(|slot| slot.end).max().unwrap_or(0);
        let trusted = hidden(kernel).filter(|argument| is_trusted(argument.index));
        let placed: Vec<_> = trusted.filter_map(|it| Some((it.kind?.value, it.offset?.value))).collect();

        let layouts = possible_layouts(kernel);
        let layout = layouts.first().copied().unwrap_or(HiddenLayout::V5);
        let usual = HiddenLayout::start_after(explicit_end);
        // Before V5 no slot is left out, so a `hidden_none` marks the start too.
        let first = placed.first().filter(|_| layout == HiddenLayout::BeforeV5);
        let start = first.map_or(usual, |(_, offset)| *offset);
        let mut best = HiddenBlock { layout, start, witnesses: 0, explicit_end };
        for layout in layouts {
            let starts = || placed.iter().filter_map(|(kind, offset)| Some(offset - layout.slot(kind)?));
            for start in starts() {
                if (layout, start) == (best.layout, best.start) && best.witnesses > 0 {
                    continue;
                }
                let witnesses = starts().filter(|other| *other == start).count();
                if (witnesses, start == usual) > (best.witnesses, best.start == usual) {
                    best = HiddenBlock { layout, start, witnesses, explicit_end };
                }
            }
        }
        best
    }

    pub fn offset_of(&self, kind: &Value) -> Option<i128> {
        Some(self.start + self.layout.slot(kind)?)
    }

    /// How far a hidden argument lies from its slot.
    pub fn distance_of(&self, argument: &Argument<'_>) -> Option<i128> {
        Some(argument.offset?.value - self.offset_of(argument.kind?.value)?)
    }

    /// The kinds whose slots hold any of these bytes of the segment, each with its offset.
    pub fn kinds_in(&self, start: i128, end: i128) -> impl Iterator<Item = (&'static Value, i128)> {
        let placed = value_kinds().iter().filter_map(|kind| Some((kind, self.offset_of(kind)?)));
        placed.filter(move |(kind, offset)| {
            *offset >= self.explicit_end && *offset < end && start < offset + i128::from(kind.size.unwrap_or(0))
        })
    }
}

/// Hand-written metadata often says 1.0 in a V5 file, so each layout that anything speaks for is tried.
/// The likeliest comes first, and there is always one.
fn possible_layouts(kernel: &Kernel<'_>) -> Vec<HiddenLayout> {
    let mut kinds = hidden(kernel).filter_map(|argument| argument.kind);
    let by_kinds = kinds.any(|it| it.value.slot_v3.is_none() && it.value.slot_v5.is_some()).then_some(HiddenLayout::V5);
    let by_object = kernel.model.code_object_version().map(HiddenLayout::of_code_object);
    let by_metadata = HiddenLayout::of_block(kernel.block).or(by_object).or(Some(HiddenLayout::V5));
    let mut layouts: Vec<_> = [by_kinds, by_metadata, by_object].into_iter().flatten().collect();
    layouts.dedup();
    layouts
}

fn hidden<'a>(kernel: &'a Kernel<'_>) -> impl Iterator<Item = &'a Argument<'a>> {
    kernel.arguments.iter().filter(|argument| argument.is_hidden()).take(MOST_HIDDEN)
}
