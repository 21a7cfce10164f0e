//! Carries a new layout to the kernel's loads and its descriptor, and notes what it cannot carry there.

use std::collections::BTreeMap;
use std::ops::Range;

use super::constants::{self, Operand};
use super::plan::Plan;
use super::{Note, unfollowed};
use crate::features::context::in_main;
use crate::features::loads::bytes_of;
use crate::features::{kernels, markdown};
use crate::model::kernarg::round_up;
use crate::model::{Descriptor, KernargLoad, Kernel};
use crate::text::Span;
use crate::{FileId, Model, TextEdit};

const DWORD: i128 = 4;
/// The runtime's copy of the segment is rounded up to this, so a load may read on that far.
const READABLE_GRANULE: i128 = 16;
/// Arguments named in one note.
const MOST_NAMED: usize = 4;

pub(super) fn mend(kernel: &Kernel<'_>, plan: &Plan) -> (Vec<TextEdit>, Vec<Note>) {
    let model = kernel.model;
    let has_moves = plan.moves.iter().any(|moved| moved.shift != 0);
    let Some(descriptor) = kernel.descriptor else {
        let message = "this entry names no descriptor, so no load was moved".to_owned();
        return (
            Vec::new(),
            (has_moves && model.language().is_assembly()).then_some(Note { at: None, message }).into_iter().collect(),
        );
    };
    let (mut operands, mut notes) = (Vec::new(), Vec::new());
    let unit = if model.target().processor.is_some_and(|processor| processor.major() < 8) { DWORD } else { 1 };
    for load in &descriptor.code.loads {
        let (shift, fault) = judge(kernel, plan, load);
        let is_alone =
            !load.span.is_expanded() || model.encounters(model.locate(load.span).start_position()).nth(1).is_none();
        let written = i128::from(load.written_offset);
        operands.push(Operand {
            subject: "this load",
            statement: load.span,
            span: load.offset_span.unwrap_or(load.span.end_point()),
            is_own: is_alone && (load.offset_span.is_some() || model.sources().text(load.span).ends_with(']')),
            old: written,
            new: shift.map(|shift| written + shift / unit),
            origin: i128::from(load.start) - written * unit,
            unit,
        });
        notes.extend(fault.map(|fault| note(model, load.span, format!("this load {fault}"))));
    }
    operands.extend(kernarg_size(descriptor, plan));
    let old_size = kernel.integer(".kernarg_segment_size").map(|size| size.value);
    let shift_at = |byte| plan.shift_at(byte).or((Some(byte) == old_size).then_some(plan.segment_size - byte));
    let (edits, failures) = constants::rewrite(model, &operands, &shift_at);
    notes.extend(failures.into_iter().map(|(operand, message)| note(model, operand.statement, message)));
    notes.extend(preload(kernel, descriptor, plan));
    if has_moves {
        notes.extend(unfollowed::notes(model, descriptor, plan));
    }

    (edits, notes)
}

/// A notice is soon gone, so each note also stays at the end of its line.
pub(super) fn comments(model: &Model, notes: &[Note]) -> Vec<TextEdit> {
    let mut lines = BTreeMap::<usize, Vec<&str>>::new();
    for (at, note) in notes
        .iter()
        .filter(|_| model.language().is_assembly())
        .filter_map(|note| Some((note.at.filter(|at| at.file == FileId::MAIN)?, note)))
    {
        let line = model.sources().line_at(FileId::MAIN, at.start);
        if !line.text.ends_with(['\\', '\'']) {
            lines.entry(line.end()).or_default().push(&note.message);
        }
    }
    // The preprocessor sees comments and quotes even after a semicolon.
    let inert = |text: String| text.replace("/*", "/ *").replace("*/", "* /").replace(['"', '\'', '\\'], "?");
    let edit = |(end, messages): (usize, Vec<&str>)| TextEdit {
        at: in_main(end..end),
        text: format!(" ; FIXME: {}.", inert(messages.join("; "))),
    };
    lines.into_iter().map(edit).collect()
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
        statement: setting.name_span,
        span: setting.value_span,
        is_own: !setting.name_span.is_expanded() && setting.value.is_some(),
        old: setting.value.map_or(-1, i128::from),
        new: Some(plan.segment_size),
        origin: 0,
        unit: 1,
    })
}

fn preload(kernel: &Kernel<'_>, descriptor: &Descriptor, plan: &Plan) -> Option<Note> {
    let bytes = descriptor.resolved.entry_registers().into_iter().find_map(|entry| entry.preloaded)?;
    let bytes = i128::from(bytes.start)..i128::from(bytes.end);
    let moved = plan.moves_in(bytes.clone()).any(|moved| moved.shift != 0 || moved.has_grown);
    let enters = |it: &super::plan::Move| it.shift != 0 && bytes.contains(&(it.old.start + it.shift));
    (moved || plan.moves.iter().any(enters) || bytes.end > round_up(plan.segment_size, DWORD)).then(|| {
        let message = format!("the preloaded SGPRs now hold other arguments: {}", whereabouts(kernel, plan, bytes));
        note(
            kernel.model,
            descriptor.span_of("user_sgpr_kernarg_preload_length"),
            message.trim_end_matches([':', ' ']).to_owned(),
        )
    })
}

/// At the outermost call, if a macro holds the statement.
pub(super) fn note(model: &Model, statement: Span, message: String) -> Note {
    Note { at: Some(kernels::outside_macros(model, statement)), message }
}
