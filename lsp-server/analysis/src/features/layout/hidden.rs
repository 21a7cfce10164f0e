//! The block of hidden arguments: which table of slots a kernel follows, and where its block started.

use std::collections::BTreeMap;

use crate::model::segment::HiddenLayout;
use crate::model::{Argument, Kernel};

#[derive(Clone, Copy)]
pub(super) struct HiddenBlock {
    pub layout: HiddenLayout,
    /// Where most of the written offsets put its start, and how many do.
    pub old_start: Option<i128>,
    pub witnesses: usize,
}

impl HiddenBlock {
    /// The table that more written offsets agree with or, failing that, the one of the metadata's version.
    pub fn of<'a>(kernel: &'a Kernel<'a>, is_old: impl Fn(usize) -> bool) -> HiddenBlock {
        let hidden = || kernel.arguments.iter().filter(|argument| argument.is_hidden());
        let needs_v5 =
            hidden().filter_map(|it| it.kind).any(|it| it.value.slot_v3.is_none() && it.value.slot_v5.is_some());
        let says_v5 = needs_v5 || kernel.block.version().is_none_or(|(_, minor)| minor >= 2);
        let [usual, other] = [says_v5, needs_v5 || !says_v5].map(HiddenLayout::of).map(|layout| {
            let (table, mut votes) =
                (HiddenBlock { layout, old_start: None, witnesses: 0 }, BTreeMap::<_, usize>::new());
            let starts = hidden().filter(|it| is_old(it.index)).filter_map(|it| table.start_implied_by(it));
            starts.filter(|start| *start >= 0).for_each(|start| *votes.entry(start).or_default() += 1);
            let best = votes.into_iter().max_by_key(|(_, witnesses)| *witnesses);
            best.map_or(table, |(start, witnesses)| HiddenBlock { layout, old_start: Some(start), witnesses })
        });
        if other.witnesses > usual.witnesses { other } else { usual }
    }

    pub fn slot(self, argument: &Argument<'_>) -> Option<i128> {
        self.layout.slot(argument.kind?.value)
    }

    pub fn start_implied_by(self, argument: &Argument<'_>) -> Option<i128> {
        Some(argument.offset?.value - self.slot(argument)?)
    }
}
