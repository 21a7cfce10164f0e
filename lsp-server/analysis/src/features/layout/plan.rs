//! The new place of each argument, and how the bytes that the code reads have moved.

use std::ops::Range;

use crate::model::kernarg::{
    HiddenBlock, HiddenLayout, POINTER_ALIGNMENT, SEGMENT_GRANULE, WIDEST_USUAL_ALIGNMENT, lowest_bit, round_up,
};
use crate::model::{Argument, Kernel};

pub(super) struct Plan {
    /// By argument.
    pub places: Vec<Range<i128>>,
    pub segment_size: i128,
    /// If a new argument needs more than is written.
    pub segment_alignment: Option<i128>,
    /// In the order of the old bytes, which never overlap.
    pub moves: Vec<Move>,
    /// The new places in the order of their bytes, each with whether the argument is new.
    occupied: Vec<(Range<i128>, bool)>,
    /// The old bytes of the hidden block, and how far it moves.
    pub hidden_block: Option<(Range<i128>, i128)>,
}

/// An argument that the code may already read.
#[derive(Clone)]
pub(super) struct Move {
    pub old: Range<i128>,
    pub shift: i128,
    pub argument: usize,
    /// It now reaches into bytes that were the next argument's.
    pub has_grown: bool,
}

impl Plan {
    /// `None` if a size is unknown.
    pub fn new(kernel: &Kernel<'_>, is_new: &[bool]) -> Option<Plan> {
        let is_old = |index: usize| is_new.get(index) == Some(&false);
        let mut moves = old_places(kernel, is_old);
        let old_size = kernel.integer(".kernarg_segment_size").map(|size| size.value);
        let old_alignment = kernel.integer(".kernarg_segment_align").map(|alignment| alignment.value);
        let known_alignments = alignments_shown(kernel, &moves, (old_size, old_alignment));

        let (mut places, mut end, mut widest) = (vec![0..0; kernel.arguments.len()], 0, 1);
        for argument in kernel.arguments.iter().filter(|argument| !argument.is_hidden()) {
            let size = size_of(argument)?;
            let alignment = *known_alignments.get(argument.index)?;
            let alignment = alignment.unwrap_or_else(|| alignment_of_new(argument, size));
            let start = round_up(end, alignment);
            widest = widest.max(if is_old(argument.index) { 1 } else { alignment });
            end = start + size;
            *places.get_mut(argument.index)? = start..end;
        }
        let (hidden, start) = (HiddenBlock::going_by(kernel, is_old), HiddenLayout::start_after(end));
        let first_hidden = moves.iter().find(|it| kernel.arguments.get(it.argument).is_some_and(Argument::is_hidden));
        let old_start =
            if hidden.witnesses > 0 { Some(hidden.start) } else { first_hidden.map(|first| first.old.start) };
        let hidden_end = place_hidden(kernel, hidden.layout, old_start, start, is_old, &mut places)?;
        // Compiled code counts on the whole block, of which only the used slots are declared.
        let old_length = old_start.zip(old_size).map(|(start, size)| (size - start).min(hidden.layout.bytes()));
        let segment_size =
            hidden_end.map_or(round_up(end, SEGMENT_GRANULE), |end| end.max(start + old_length.unwrap_or(0)));

        for moved in &mut moves {
            moved.shift = places.get(moved.argument)?.start - moved.old.start;
        }
        let mut occupied: Vec<_> = places.iter().cloned().zip(is_new.iter().copied()).collect();
        occupied.sort_by_key(|(place, _)| (place.start, place.end));
        (segment_size <= u32::MAX.into()).then_some(Plan {
            places,
            occupied,
            segment_size,
            segment_alignment: old_alignment.filter(|old| *old < widest).map(|_| widest),
            moves,
            hidden_block: old_start.map(|old| (old..old + hidden.layout.bytes(), start - old)),
        })
    }

    pub fn has_moves(&self) -> bool {
        self.moves.iter().any(|moved| moved.shift != 0)
    }

    /// The old arguments that had a byte in `bytes`.
    pub fn moves_in(&self, bytes: Range<i128>) -> impl Iterator<Item = &Move> + Clone {
        let first = self.moves.partition_point(|moved| moved.old.end <= bytes.start);
        self.moves.iter().skip(first).take_while(move |moved| moved.old.start < bytes.end)
    }

    /// Whether the argument that will hold `byte` is a new one. `None` if none will.
    pub fn is_new_at(&self, byte: i128) -> Option<bool> {
        let after = self.occupied.partition_point(|(place, _)| place.start <= byte);
        self.occupied.get(after.checked_sub(1)?).filter(|(place, _)| place.contains(&byte)).map(|(_, is_new)| *is_new)
    }

    /// The old argument that started at `byte`.
    pub fn move_at(&self, byte: i128) -> Option<&Move> {
        self.moves_in(byte..byte + 1).find(|moved| moved.old.start == byte)
    }
}

fn old_places(kernel: &Kernel<'_>, is_old: impl Fn(usize) -> bool) -> Vec<Move> {
    let slots = kernel.slots_by_offset().iter().filter(|slot| is_old(slot.argument) && slot.start < slot.end);
    let nexts = slots.clone().skip(1).map(|next| next.start).chain([i128::MAX]);
    let old = slots.zip(nexts).map(|(slot, next)| Move {
        old: slot.start..slot.end.min(next),
        shift: 0,
        argument: slot.argument,
        has_grown: slot.end > next,
    });
    old.collect()
}

fn size_of(argument: &Argument<'_>) -> Option<i128> {
    let is_left_out = argument.entry(".size").is_none_or(|size| size.value.kind() == crate::yaml::Kind::Empty);
    let fixed = || argument.kind?.value.size.filter(|_| is_left_out).map(i128::from);
    argument.size.map(|size| size.value).or_else(fixed).filter(|size| *size >= 0)
}

/// Metadata holds no alignments, but a value's old offset and the segment's alignment bound its own.
fn alignments_shown(kernel: &Kernel<'_>, moves: &[Move], segment: (Option<i128>, Option<i128>)) -> Vec<Option<i128>> {
    let mut alignments = vec![None; kernel.arguments.len()];
    let ends = std::iter::once(0).chain(moves.iter().map(|moved| moved.old.end));
    for (moved, previous_end) in moves.iter().zip(ends) {
        let is_value =
            kernel.arguments.get(moved.argument).and_then(|it| it.kind).is_none_or(|it| it.value.name == "by_value");
        let is_intact = !moved.has_grown && segment.0.is_none_or(|size| moved.old.end <= size);
        let by_size = lowest_bit(moved.old.end - moved.old.start);
        let most = if moved.old.start == 0 { by_size } else { by_size.min(lowest_bit(moved.old.start)) };
        let bounded = most.min(segment.1.map_or(1, lowest_bit).max(POINTER_ALIGNMENT));
        let padded = most.min(WIDEST_USUAL_ALIGNMENT).max(bounded);
        let alignment =
            if round_up(previous_end, padded) == moved.old.start && round_up(previous_end, bounded) < moved.old.start {
                padded
            } else {
                bounded
            };
        alignments
            .get_mut(moved.argument)
            .into_iter()
            .for_each(|it| *it = (is_value && is_intact).then_some(alignment));
    }
    alignments
}

fn alignment_of_new(argument: &Argument<'_>, size: i128) -> i128 {
    let most = match argument.text(".type_name") {
        // A vector, such as `double4`.
        Some(name) if name.value.ends_with(|last: char| last.is_ascii_digit()) => size,
        Some(_) => POINTER_ALIGNMENT,
        None => WIDEST_USUAL_ALIGNMENT,
    };
    lowest_bit(size).min(most.max(1))
}

/// Puts each kind in its slot of the block at `start`, and the others between them. Returns the end, if any is hidden.
fn place_hidden(
    kernel: &Kernel<'_>,
    layout: HiddenLayout,
    old_start: Option<i128>,
    start: i128,
    is_old: impl Fn(usize) -> bool,
    places: &mut [Range<i128>],
) -> Option<Option<i128>> {
    /// Many times the slots that a block has.
    const MOST_HIDDEN: usize = 256;
    let hidden: Vec<_> = kernel.arguments.iter().filter(|argument| argument.is_hidden()).collect();
    if hidden.len() > MOST_HIDDEN {
        return None;
    }
    let mut taken: Vec<(usize, Range<i128>)> = Vec::new();
    let overlap = |taken: &[(usize, Range<i128>)], at: i128, size: i128| {
        taken.iter().find(|(_, other)| other.start < at + size && at < other.end).map(|(_, other)| other.end)
    };
    for argument in &hidden {
        let size = size_of(argument)?;
        let slot = argument.kind.and_then(|kind| layout.slot(kind.value));
        let slot = slot.map(|slot| start + slot).filter(|at| overlap(&taken, *at, size).is_none());
        taken.extend(slot.map(|at| (argument.index, at..at + size)));
    }
    let mut previous_end = start;
    for argument in &hidden {
        let size = size_of(argument)?;
        let slot = taken.iter().find(|(index, _)| *index == argument.index).map(|(_, slot)| slot.start);
        let old = argument.offset.zip(old_start).filter(|_| is_old(argument.index));
        let mut at = slot
            .unwrap_or(old.map_or(previous_end, |(old, old_start)| old.value - old_start + start).max(previous_end));
        while let Some(end) = overlap(&taken, at, size).filter(|_| slot.is_none()) {
            at = end;
        }
        previous_end = at + size;
        taken.push((argument.index, at..previous_end));
        *places.get_mut(argument.index)? = at..previous_end;
    }
    Some(taken.iter().map(|(_, place)| place.end).max())
}
