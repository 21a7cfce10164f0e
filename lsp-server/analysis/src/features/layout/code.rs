//! Carries a new layout to the kernel's loads and its descriptor, and notes what it cannot carry there.

use std::ops::Range;

use super::constants::{self, Freedom, Operand};
use super::notes::{self, Earlier, Note, Verdict};
use super::plan::{Move, Plan};
use super::unfollowed;
use crate::TextEdit;
use crate::features::loads::bytes_of;
use crate::features::markdown;
use crate::model::kernarg::round_up;
use crate::model::{Descriptor, KernargLoad, Kernel};

const DWORD: i128 = 4;
/// The runtime's copy of the segment is rounded up to this, so a load may read on that far.
const READABLE_GRANULE: i128 = 16;
/// Arguments named in one note.
const MOST_NAMED: usize = 4;

#[derive(Default)]
pub(super) struct Mended {
    pub edits: Vec<TextEdit>,
    pub notes: Vec<Note>,
    /// The byte at which each load starts after the edits, unless it has a note.
    pub starts: Vec<i128>,
}

pub(super) fn mend(kernel: &Kernel<'_>, plan: &Plan, earlier: &Earlier<'_>, freedom: Freedom) -> Mended {
    let model = kernel.model;
    let Some(descriptor) = kernel.descriptor else {
        let is_missed = plan.has_moves() && model.language().is_assembly();
        let message = "this entry names no descriptor, so no load was moved".to_owned();
        return Mended {
            notes: is_missed.then_some(Note { at: None, message }).into_iter().collect(),
            ..Mended::default()
        };
    };
    let (mut operands, mut notes, mut starts) = (Vec::new(), Vec::new(), Vec::new());
    let unit = model.target().processor.map_or(1, |processor| processor.hardware.scalar_offset_unit.into());
    for load in &descriptor.code.loads {
        let expectation = expectation(kernel, plan, bytes_of(load));
        let (shift, message) = match earlier.verdict_on(kernel, plan, load.span, &bytes_of(load)) {
            Some(Verdict::StillWrong(clause)) => (None, Some(clause.to_owned())),
            Some(Verdict::RightAgain) => (Some(0), None),
            None => match judge(kernel, plan, load) {
                (None, fault) => (None, fault.map(|fault| format!("this load {fault} {expectation}"))),
                (shift, fault) => (shift, fault.map(|fault| format!("this load {fault}"))),
            },
        };
        starts.push(i128::from(load.start) + shift.unwrap_or(0));
        let is_alone =
            !load.span.is_expanded() || model.encounters(model.locate(load.span).start_position()).nth(1).is_none();
        let written = i128::from(load.written_offset);
        operands.push(Operand {
            subject: "this load",
            epilogue: format!(" {expectation}"),
            statement: load.span,
            span: load.offset_span.unwrap_or(load.span.end_point()),
            is_own: is_alone && (load.offset_span.is_some() || model.sources().text(load.span).ends_with(']')),
            old: written,
            new: shift.map(|shift| written + shift / unit),
            origin: i128::from(load.start) - written * unit,
            unit,
        });
        notes.extend(message.map(|message| Note::on(model, load.span, message)));
    }
    operands.extend(kernarg_size(descriptor, plan));
    let (edits, unmended) = constants::rewrite(kernel, plan, &operands, freedom);
    notes.extend(unmended);
    notes.extend(preload(kernel, descriptor, plan, earlier));
    notes.extend(unfollowed::notes(kernel, descriptor, plan, earlier));
    Mended { edits, notes, starts }
}

/// What a load that stays as it is was written for: the first argument of each run that moves together, and the last.
/// No layout makes it right again if an argument in it has grown or gone, so none is named then.
fn expectation(kernel: &Kernel<'_>, plan: &Plan, read: Range<i128>) -> String {
    let mut moves: Vec<_> = plan.moves_in(read.clone()).collect();
    let is_intact = moves.iter().all(|moved| !moved.has_grown)
        && moves.iter().map(|moved| moved.old.end.min(read.end) - moved.old.start.max(read.start)).sum::<i128>()
            == read.end - read.start;
    let last = moves.pop();
    moves.dedup_by_key(|moved| moved.shift);
    let named = moves.iter().copied().chain(last).filter(|_| is_intact && moves.len() <= MOST_NAMED);
    let named = named.filter_map(|moved| Some((kernel.arguments.get(moved.argument)?.description(), moved.old.start)));
    notes::written_for(&read, &named.collect::<Vec<_>>())
}

/// How far to move a load, if it can be moved, and what is wrong with it after that.
fn judge(kernel: &Kernel<'_>, plan: &Plan, load: &KernargLoad) -> (Option<i128>, Option<String>) {
    let bytes = bytes_of(load);
    let refuse = |fault: String| (None, Some(fault));
    let moves = plan.moves_in(bytes.clone());
    let dwords = (0..u32::BITS)
        .map(|index| (index, bytes.start + DWORD * i128::from(index)))
        .take_while(|(_, start)| *start < bytes.end);
    let undeclared = dwords.filter(|(_, start)| plan.moves_in(*start..(start + DWORD).min(bytes.end)).next().is_none());
    let in_block =
        |start: &i128| plan.hidden_block.as_ref().filter(|(block, _)| block.contains(start)).map(|(_, shift)| *shift);
    let mut shifts =
        moves.clone().map(|moved| moved.shift).chain(undeclared.clone().filter_map(|(_, start)| in_block(&start)));
    let first = shifts.next();
    let shift = first.unwrap_or(0);
    if shifts.any(|other| other != shift) {
        return refuse(format!("reads arguments that no longer lie together: {}", whereabouts(kernel, plan, bytes)));
    }
    if let Some(grown) = moves.clone().find(|moved| moved.has_grown) {
        return refuse(format!("reads an argument that has grown: {}", whereabouts(kernel, plan, grown.old.clone())));
    }
    let old_end = plan.moves.last().map_or(0, |last| last.old.end);
    let is_stale = |(index, start): &(u32, i128)| {
        let meets_old = plan.is_new_at(start + shift) == Some(false);
        let is_appended = *start >= old_end && plan.is_new_at(start + shift) == Some(true);
        let is_used = *index == 0 || load.read_dwords >> index & 1 == 1;
        in_block(start).is_none() && !is_appended && (is_used || meets_old)
    };
    if let Some((_, start)) = undeclared.clone().find(is_stale) {
        let rest = moves.clone().next().map(|_| format!("; {}", whereabouts(kernel, plan, bytes.clone())));
        return refuse(format!(
            "reads byte {start}, which belongs to no argument any more{}",
            rest.unwrap_or_default()
        ));
    }
    if shift % DWORD.min(load.bytes.into()).max(1) != 0 || bytes.start + shift < 0 {
        return refuse(format!("cannot move by {shift} bytes: {}", whereabouts(kernel, plan, bytes)));
    }
    let overruns = bytes.end + shift > round_up(plan.segment_size, READABLE_GRANULE);
    (Some(shift), overruns.then(|| format!("now reads past the end of the segment, at byte {}", plan.segment_size)))
}

/// Where the arguments are now that lay in `bytes`: each that starts a run which moved together.
fn whereabouts(kernel: &Kernel<'_>, plan: &Plan, bytes: Range<i128>) -> String {
    let mut starts: Vec<_> = plan.moves_in(bytes).collect();
    starts.dedup_by_key(|moved| moved.shift);
    let places = starts.iter().take(MOST_NAMED).filter_map(|moved| {
        let (argument, place) = (kernel.arguments.get(moved.argument)?, plan.places.get(moved.argument)?);
        Some(format!("{} is at {}", argument.description(), markdown::number(place.start)))
    });
    places.collect::<Vec<_>>().join(", ")
}

/// A size of 0 means that the descriptor leaves it unsaid.
fn kernarg_size(descriptor: &Descriptor, plan: &Plan) -> Option<Operand> {
    let setting = descriptor.setting("kernarg_size").filter(|setting| setting.value != Some(0))?;
    Some(Operand {
        subject: "the kernarg size",
        epilogue: String::new(),
        statement: setting.name_span,
        span: setting.value_span,
        is_own: !setting.name_span.is_expanded() && setting.value.is_some(),
        old: setting.value.map_or(-1, i128::from),
        new: Some(plan.segment_size),
        origin: 0,
        unit: 1,
    })
}

/// Only a person can tell when the code has caught up with them, so an earlier note stays.
fn preload(kernel: &Kernel<'_>, descriptor: &Descriptor, plan: &Plan, earlier: &Earlier<'_>) -> Option<Note> {
    let bytes = descriptor.resolved.entry_registers().into_iter().find_map(|entry| entry.preloaded)?;
    let bytes = i128::from(bytes.start)..i128::from(bytes.end);
    let moved = plan.moves_in(bytes.clone()).any(|moved| moved.shift != 0 || moved.has_grown);
    let enters = |it: &Move| it.shift != 0 && bytes.contains(&(it.old.start + it.shift));
    let note = |message| Note::on(kernel.model, descriptor.span_of("user_sgpr_kernarg_preload_length"), message);
    if moved || plan.moves.iter().any(enters) || bytes.end > round_up(plan.segment_size, DWORD) {
        let message = format!("{}: {}", notes::PRELOAD, whereabouts(kernel, plan, bytes));
        return Some(note(message.trim_end_matches([':', ' ']).to_owned()));
    }
    let mut clauses = earlier.clauses_at(note(String::new()).at?);
    clauses.find(|clause| clause.starts_with(notes::PRELOAD)).map(|clause| note(clause.to_owned()))
}
