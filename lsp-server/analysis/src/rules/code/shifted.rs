//! Loads that miss an argument by a dword or two, and the fix that moves them onto it.

use std::ops::Range;

use crate::diagnostic::Finding;
use crate::edit::{Edit, in_radix_of, is_plain_number};
use crate::model::{Argument, KernargLoad, Kernel};

/// The likelier first.
const SHIFTS: [i128; 4] = [-4, 4, -8, 8];

/// Offers to move a load to an argument close by that no other load is seen to be meant for.
pub(super) fn offer_nearby(kernel: &Kernel<'_>, load: &KernargLoad, finding: &mut Finding) -> Option<()> {
    let (code, end) = (kernel.code()?, kernel.slots_by_offset().last()?.end);
    let is_meant_for = |other: &KernargLoad, start: i128| {
        other.span != load.span && bytes_of(other).contains(&start) && starting_at(kernel, other.start.into()).is_some()
    };
    let (shift, argument) = SHIFTS.into_iter().find_map(|shift| {
        let Range { start, end: load_end } = bytes_of(load);
        let is_free = load_end + shift <= end && !code.loads.iter().any(|other| is_meant_for(other, start + shift));
        Some((shift, starting_at(kernel, start + shift).filter(|it| is_free && !it.is_hidden())?))
    })?;
    offer(kernel, load, shift, argument, finding)
}

/// Only an offset that is a plain number, in a line that is met once, is changed.
pub(super) fn offer(
    kernel: &Kernel<'_>,
    load: &KernargLoad,
    shift: i128,
    argument: &Argument<'_>,
    finding: &mut Finding,
) -> Option<()> {
    let at = load.offset_span.filter(|span| !span.substituted && !span.is_expanded())?;
    let text = kernel.model.sources().text(at);
    let unit = kernel.target().processor.map_or(1, |processor| processor.hardware.scalar_offset_unit);
    let offset = i128::from(load.written_offset) + shift / i128::from(unit);
    if offset >= 0 && is_plain_number(text) {
        let spelt = in_radix_of(text, offset);
        finding.fix(format!("Load from {spelt}, where {} starts", argument.description()), [Edit::replace(at, spelt)]);
    }
    Some(())
}

pub(super) fn bytes_of(load: &KernargLoad) -> Range<i128> {
    i128::from(load.start)..i128::from(load.start) + i128::from(load.bytes)
}

/// The argument that holds this byte.
pub(super) fn argument_at<'a>(kernel: &'a Kernel<'_>, byte: i128) -> Option<&'a Argument<'a>> {
    let slots = kernel.slots_by_offset();
    let slot = slots.get(slots.partition_point(|slot| slot.start <= byte).checked_sub(1)?)?;
    kernel.arguments.get(slot.argument).filter(|_| byte < slot.end)
}

fn starting_at<'a>(kernel: &'a Kernel<'_>, byte: i128) -> Option<&'a Argument<'a>> {
    argument_at(kernel, byte).filter(|argument| argument.offset.is_some_and(|offset| offset.value == byte))
}
