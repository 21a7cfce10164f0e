//! Where a kernel's hidden arguments start, and which of the two layouts they follow.

use amdhsa_schemas::{Value, value_kinds};

use crate::model::segment::{HiddenLayout, round_up};
use crate::model::{Argument, Kernel};

#[derive(Clone, Copy, Debug)]
pub(in crate::rules) struct HiddenBlock {
    pub layout: HiddenLayout,
    /// As most of the declared hidden arguments have it or, with none, where the compiler would put it.
    pub start: i128,
    /// The end of the explicit arguments.
    pub explicit_end: i128,
}

/// More than any kernel has.
const MOST_HIDDEN: usize = 64;

impl HiddenBlock {
    /// Hand-written metadata often says 1.0 in a V5 file, so each layout that anything speaks for is tried.
    pub fn of(kernel: &Kernel<'_>) -> HiddenBlock {
        let explicit = kernel.arguments.iter().filter(|argument| !argument.is_hidden());
        let explicit_end = explicit.filter_map(Argument::slot).map(|slot| slot.end).max().unwrap_or(0);
        let by_metadata = kernel.block.version().map(|version| HiddenLayout::of(version >= (1, 2) && !kernel.is_v2()));
        let by_object = kernel.model.code_object_version().map(|version| HiddenLayout::of(version >= 5));
        let by_kinds = hidden(kernel)
            .any(|(kind, _)| kind.slot_v3.is_none() && kind.slot_v5.is_some())
            .then_some(HiddenLayout::V5);
        let layouts =
            [by_metadata.or(by_object).or(Some(HiddenLayout::BeforeV5)), by_object, by_kinds].into_iter().flatten();

        let usual = round_up(explicit_end, HiddenLayout::ALIGNMENT);
        let blocks = layouts.flat_map(|layout| {
            let starts = hidden(kernel).filter_map(move |(kind, offset)| Some(offset - layout.slot(kind)?));
            starts.map(move |start| HiddenBlock { layout, start, explicit_end })
        });
        let mut best: Option<(HiddenBlock, (usize, bool))> = None;
        for block in blocks {
            if best.is_none_or(|(known, _)| (known.layout, known.start) != (block.layout, block.start)) {
                let fitting = hidden(kernel).filter(|(kind, offset)| block.offset_of(kind) == Some(*offset)).count();
                let score = (fitting, block.start == usual);
                best = best.filter(|(_, known)| *known >= score).or(Some((block, score)));
            }
        }
        let layout = by_metadata.or(by_object).unwrap_or(HiddenLayout::BeforeV5);
        // Before V5 no slot is left out, so a `hidden_none` marks the start too.
        let first = hidden(kernel).next().filter(|_| layout == HiddenLayout::BeforeV5);
        let start = first.map_or(usual, |(_, offset)| offset);
        best.map_or(HiddenBlock { layout, start, explicit_end }, |(block, _)| block)
    }

    pub fn offset_of(&self, kind: &Value) -> Option<i128> {
        Some(self.start + self.layout.slot(kind)?)
    }

    /// The kinds whose slots hold any of these bytes of the segment, each with its offset.
    pub fn kinds_in(&self, start: i128, end: i128) -> impl Iterator<Item = (&'static Value, i128)> {
        let placed = value_kinds().iter().filter_map(|kind| Some((kind, self.offset_of(kind)?)));
        placed.filter(move |(kind, offset)| {
            *offset >= self.explicit_end && *offset < end && start < offset + i128::from(kind.size.unwrap_or(0))
        })
    }
}

/// The kind and the offset of each hidden argument.
fn hidden<'a>(kernel: &'a Kernel<'_>) -> impl Iterator<Item = (&'static Value, i128)> + 'a {
    let arguments = kernel.arguments.iter().filter(|argument| argument.is_hidden()).take(MOST_HIDDEN);
    arguments.filter_map(|argument| Some((argument.kind?.value, argument.offset?.value)))
}
