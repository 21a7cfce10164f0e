//! What the rules about layout share: labels and repairs.

use std::ops::Range;

use crate::diagnostic::{Finding, Report};
use crate::edit::{self, Edit, Editor, NewValue};
use crate::model::kernarg::LayoutFault;
use crate::model::{Argument, Kernel};
use crate::text::Span;

/// Where an argument is named in a label.
pub(super) fn place_of(argument: &Argument<'_>) -> Span {
    argument.offset.map_or_else(|| argument.node.first_line_span(), |offset| offset.span())
}

/// Reports the ill-aligned pointers that a GPU can read, or those that it cannot. `consequence` ends the message.
pub(super) fn report_pointers(kernel: &Kernel<'_>, readable: bool, consequence: &str, report: &mut Report) {
    for fault in kernel.layout_faults() {
        if let LayoutFault::PointerAlignment { argument, is_readable } = *fault
            && is_readable == readable
            && let Some(argument @ Argument { offset: Some(offset), .. }) = kernel.arguments.get(argument)
        {
            let message =
                format!("the pointer {} is at offset {}, {consequence}", argument.description(), offset.value);
            offer_move(kernel, argument, report.at(offset.span(), message));
        }
    }
}

/// Offers to move an argument to the first aligned offset after the one above it, if it fits there.
pub(super) fn offer_move(kernel: &Kernel<'_>, argument: &Argument<'_>, finding: &mut Finding) -> Option<()> {
    let size = argument.size?.value;
    let start = kernel.next_offset(argument.index, size)?;
    let next = kernel.arguments.get(argument.index + 1).and_then(Argument::slot);
    if next.is_some_and(|next| start + size > next.start) || start == argument.offset?.value {
        return None;
    }
    offer_offset(kernel, argument, start, finding)
}

/// Offers a new offset, with a larger segment if that is needed.
pub(super) fn offer_offset(
    kernel: &Kernel<'_>,
    argument: &Argument<'_>,
    start: i128,
    finding: &mut Finding,
) -> Option<()> {
    let offset = argument.offset.filter(|_| !kernel.is_v2())?;
    let mut edits = vec![Editor::new(kernel.model).replace(offset.entry.value, start)?];
    edits.extend(room_for(kernel, start + argument.size?.value)?);
    finding.fix(format!("Move {} to offset {start}", argument.description()), edits);
    Some(())
}

/// Offers a new size, with a larger segment if that is needed.
pub(super) fn offer_size(
    kernel: &Kernel<'_>,
    argument: &Argument<'_>,
    size: i128,
    finding: &mut Finding,
) -> Option<()> {
    let mut edits = vec![Editor::new(kernel.model).replace(argument.size?.entry.value, size)?];
    edits.extend(room_for(kernel, argument.offset.map_or(0, |offset| offset.value) + size)?);
    finding.fix(format!("Change the size of {} to {size}", argument.description()), edits);
    Some(())
}

/// The edits that declare an argument in these bytes, in its place in the list, and make room for it.
pub(in crate::rules) fn declare(kernel: &Kernel<'_>, bytes: &Range<i128>, kind: &str) -> Option<Vec<Edit>> {
    if bytes.start < 0 || !kernel.is_layout_known() {
        return None;
    }
    let pairs = vec![
        (".offset", bytes.start.into()),
        (".size", (bytes.end - bytes.start).into()),
        (".value_kind", kind.into()),
    ];
    let (editor, items) = (Editor::new(kernel.model), vec![NewValue::map(pairs)]);
    let slots = kernel.slots_by_offset();
    let before = slots.partition_point(|slot| slot.start < bytes.start).checked_sub(1);
    let above = before.and_then(|index| kernel.arguments.get(slots.get(index)?.argument));
    let added = match kernel.entry(".args") {
        // The host's order of arguments is the list's, so one that belongs first cannot go last.
        Some(_) if above.is_none() && !slots.is_empty() => return None,
        Some(list) => editor.add_items(list, above.map(|argument| argument.node), &items)?,
        None => editor.add_keys(kernel.node, None, &[(".args", NewValue::List(items))])?,
    };
    let mut edits = room_for(kernel, bytes.end)?;
    edits.push(added);
    Some(edits)
}

/// The edits, perhaps none, that make the segment reach `end` in both the metadata and the descriptor.
pub(super) fn room_for(kernel: &Kernel<'_>, end: i128) -> Option<Vec<Edit>> {
    let Some(segment) = kernel.integer(".kernarg_segment_size").filter(|segment| segment.value < end) else {
        return Some(Vec::new());
    };
    let described = kernel.descriptor.and_then(|it| it.resolved.value("kernarg_size")).filter(|size| *size > 0);
    let size = u32::try_from(end).ok().map(u64::from)?.max(described.unwrap_or(0));
    let outgrown = kernel.descriptor.filter(|_| described.is_some_and(|described| described < size));
    let directive = outgrown.map(|it| Editor::new(kernel.model).set_directive(it, "kernarg_size", size));
    let edits = edit::all([Editor::new(kernel.model).replace(segment.entry.value, size)].into_iter().chain(directive));
    (!edits.is_empty()).then_some(edits)
}
