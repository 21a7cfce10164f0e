//! What the rules about layout share: repairs, and what has been said already.

use crate::diagnostic::{Finding, Report, Severity};
use crate::edit::{self, Edit, Editor};
use crate::model::segment::round_up;
use crate::model::{Argument, Kernel};
use crate::rules::descriptor::fixes::set_directive;
use crate::text::Span;

/// The alignment that an argument of this size most likely has. Only a type would tell for sure.
pub(crate) fn usual_alignment(size: i128) -> i128 {
    [8, 4, 2].into_iter().find(|alignment| size % alignment == 0).unwrap_or(1)
}

/// Whether the host passes an address for it.
pub(super) fn is_pointer(argument: &Argument<'_>) -> bool {
    argument.kind.is_some_and(|kind| !kind.value.is_hidden() && kind.value.name != "by_value")
}

/// Whether the argument's offset or size is part of a warning already, of which a further one would be an echo.
pub(super) fn is_faulted(argument: &Argument<'_>, report: &Report) -> bool {
    let spans = [argument.offset, argument.size].map(|field| field.map(|field| field.span()));
    let mut places = latest_faults(report).flat_map(|it| it.labels.iter().map(|label| label.at).chain([it.at]));
    places.any(|place| spans.contains(&Some(place)))
}

/// Whether any argument's place has a warning, so that the code cannot be held against the layout.
pub(in crate::rules) fn is_layout_faulted(report: &Report) -> bool {
    use super::{arg_outside_segment, arg_overlap, hidden_arg_layout, hidden_arg_size, missing_args};
    let rules = [
        &missing_args::RULE,
        &super::pointer_size::RULE,
        &super::pointer_misaligned::RULE,
        &hidden_arg_size::RULE,
        &hidden_arg_layout::RULE,
        &arg_overlap::RULE,
        &arg_outside_segment::RULE,
    ];
    latest_faults(report).any(|finding| rules.contains(&finding.rule))
}

fn latest_faults(report: &Report) -> impl Iterator<Item = &Finding> {
    /// Keeps the search short in a kernel with a flood of findings.
    const LOOKBACK: usize = 128;
    report.findings().iter().rev().take(LOOKBACK).filter(|finding| finding.severity < Severity::Hint)
}

/// Where an argument is named in a label.
pub(super) fn place_of(argument: &Argument<'_>) -> Span {
    argument.offset.map_or_else(|| argument.node.first_line_span(), |offset| offset.span())
}

/// Offers to move an argument to the first aligned offset after the one above it, if it fits there.
pub(super) fn offer_move(kernel: &Kernel<'_>, argument: &Argument<'_>, finding: &mut Finding) -> Option<()> {
    let size = argument.size?.value;
    let previous = argument.index.checked_sub(1).and_then(|index| kernel.arguments.get(index));
    let start = round_up(previous.map_or(Some(0), |it| it.slot().map(|slot| slot.end))?, usual_alignment(size));
    let next = kernel.arguments.get(argument.index + 1).and_then(Argument::slot);
    (next.is_none_or(|next| start + size <= next.start) && start != argument.offset?.value).then_some(())?;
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

/// The edits, perhaps none, that make the segment reach `end` in both the metadata and the descriptor.
pub(in crate::rules) fn room_for(kernel: &Kernel<'_>, end: i128) -> Option<Vec<Edit>> {
    let Some(segment) = kernel.integer(".kernarg_segment_size").filter(|segment| segment.value < end) else {
        return Some(Vec::new());
    };
    let described = kernel.descriptor.and_then(|it| it.resolved.value("kernarg_size")).filter(|size| *size > 0);
    let size = u32::try_from(end).ok().map(u64::from)?.max(described.unwrap_or(0));
    let outgrown = kernel.descriptor.filter(|_| described.is_some_and(|described| described < size));
    let directive = outgrown.map(|it| set_directive(kernel.model.sources(), it, "kernarg_size", size));
    let edits = edit::all([Editor::new(kernel.model).replace(segment.entry.value, size)].into_iter().chain(directive));
    (!edits.is_empty()).then_some(edits)
}
