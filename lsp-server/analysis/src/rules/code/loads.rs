//! The walk over a kernel's kernarg loads, which gives each to at most one rule.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{load_of_undeclared_arg, load_outside_segment, missing_hidden_arg};
use crate::diagnostic::Report;
use crate::limits;
use crate::model::kernarg::LayoutFault;
use crate::model::{ArgumentSlot, KernargLoad, Kernel};
use crate::rules::arguments::missing_args;
use crate::rules::metadata::{is_left_out, may_be_cut_short};
use crate::text::Span;

/// A load, in the terms of the segment.
pub(super) struct Load {
    pub span: Span,
    pub bytes: Range<i128>,
    /// One bit for each dword that is known to be read afterwards.
    read_dwords: u32,
    pub written: KernargLoad,
}

/// The bytes that a kernel's arguments take, as sorted ranges that do not touch.
pub(super) struct Coverage(Vec<Range<i128>>);

pub(super) fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(code) = kernel.code().filter(|code| code.loads.len() + code.vector_loads.len() > 0) else {
        return;
    };
    if kernel.block.condition.is_uncalled() || missing_args::are_missing(kernel) {
        return;
    }
    let is_layout_sound = is_layout_sound(kernel);
    let has_hidden = kernel.arguments.iter().any(|argument| argument.is_hidden());
    let declared = Coverage::of(kernel.slots_by_offset().iter());
    let hidden = (is_layout_sound && has_hidden).then(|| missing_hidden_arg::Slots::of(kernel)).flatten();
    let segment = kernel.integer(".kernarg_segment_size").filter(|segment| segment.value >= 0);
    let is_cut_short = LazyCell::new(|| may_be_cut_short(kernel));

    // Loads of the same bytes share one mistake.
    let mut reported = FxHashSet::default();
    for load in code.loads.iter().chain(&code.vector_loads).filter(|load| load.is_certain).map(Load::new) {
        if reported.len() > limits::DIAGNOSTICS {
            return;
        }
        if reported.contains(&load.bytes.start) {
            continue;
        }
        let is_reported = hidden.as_ref().is_some_and(|slots| missing_hidden_arg::check(kernel, slots, &load, report))
            || segment.is_some_and(|segment| load_outside_segment::check(kernel, segment, &declared, &load, report));
        let undeclared =
            || load_of_undeclared_arg::undeclared_bytes(kernel, &declared, &load).filter(|_| !*is_cut_short);
        let undeclared = (!is_reported && is_layout_sound).then(undeclared).flatten();
        if let Some(bytes) = &undeclared {
            load_of_undeclared_arg::report(kernel, &declared, &load, bytes, report);
        }
        if is_reported || undeclared.is_some() {
            reported.insert(load.bytes.start);
        }
    }
}

pub(super) fn is_layout_sound(kernel: &Kernel<'_>) -> bool {
    let has_list =
        kernel.entry(".args").is_some() || is_left_out(kernel.model, kernel.node, &["amdhsa.kernels"], ".args");
    has_list && kernel.is_layout_known() && !kernel.layout_faults().iter().any(LayoutFault::is_harmful)
}

impl Load {
    fn new(load: &KernargLoad) -> Load {
        // The hardware ignores the address bits below the width of a load, up to a dword.
        let start = i128::from(load.start) & !(i128::from(load.bytes.clamp(1, 4)) - 1);
        Load {
            span: load.span,
            bytes: start..start + i128::from(load.bytes),
            read_dwords: load.read_dwords,
            written: *load,
        }
    }

    /// The dwords, or the one smaller part, that a later instruction is seen to read.
    pub fn read_parts(&self) -> impl Iterator<Item = Range<i128>> {
        self.parts(self.read_dwords)
    }

    /// The parts that are read or, if none is seen to be, all of them: no load is there for nothing.
    pub fn used_parts(&self) -> impl Iterator<Item = Range<i128>> {
        self.parts(if self.read_dwords == 0 { u32::MAX } else { self.read_dwords })
    }

    fn parts(&self, dwords: u32) -> impl Iterator<Item = Range<i128>> {
        let starts = (0..u32::BITS).zip(self.bytes.clone().step_by(4)).filter(move |(bit, _)| dwords >> bit & 1 != 0);
        starts.map(|(_, start)| start..self.bytes.end.min(start + 4))
    }
}

impl Coverage {
    pub fn of<'a>(slots_by_offset: impl Iterator<Item = &'a ArgumentSlot>) -> Coverage {
        let mut ranges: Vec<Range<i128>> = Vec::new();
        for slot in slots_by_offset.filter(|slot| slot.start < slot.end) {
            match ranges.last_mut().filter(|last| slot.start <= last.end) {
                Some(last) => last.end = last.end.max(slot.end),
                None => ranges.push(slot.start..slot.end),
            }
        }
        Coverage(ranges)
    }

    pub fn holds_any(&self, bytes: &Range<i128>) -> bool {
        self.0
            .get(self.0.partition_point(|range| range.end <= bytes.start))
            .is_some_and(|range| range.start < bytes.end)
    }

    pub fn end(&self) -> i128 {
        self.0.last().map_or(0, |last| last.end)
    }
}

/// A load's fixes take a walk over all arguments, so only a kernel's first findings get them.
pub(super) fn has_time_for_fixes(report: &Report) -> bool {
    const FINDINGS_WITH_FIXES: usize = 32;
    report.count() < FINDINGS_WITH_FIXES
}
