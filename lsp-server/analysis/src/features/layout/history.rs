//! Tells a new argument from those that the code already reads.
//!
//! A new one has no offset, or one that was copied or guessed and so collides with an old one's.
//! Of two that collide, the new one is that which fits the list, the gaps and the loads worse.
//!
//! Each sign adds to an argument's suspicion or takes from it. Say that `x` is written above `b`, both with the
//! offset 8, and that `c` follows at 16:
//!
//! | Sign | `x`, 4 bytes | `b`, a pointer |
//! |---|---|---|
//! | Its end meets `c` | no: `EVIDENCE` | yes: 0 |
//! | A load reads just its bytes | 0 | -2 |
//! | It is a pointer for which both hold | 0 | `-EVIDENCE` |
//!
//! `x` leads by 22, which is `DECISIVE`, so it is new. With a smaller lead the other reading is offered too, and
//! with one of `CHANCE` or less the loads in dispute are named as well.

use crate::Location;
use crate::features::context::lines_in;
use crate::features::loads::bytes_of;
use crate::model::kernarg::{HiddenBlock, natural_alignment, round_up};
use crate::model::{Argument, ArgumentSlot, KernargLoad, Kernel};
use crate::text::Line;

/// Suspicion of this weight leaves no doubt.
const DECISIVE: i32 = 16;
/// All the signs that may be chance add up to this, and any real evidence outweighs them.
const CHANCE: i32 = 4;
const EVIDENCE: i32 = 2 * CHANCE + 2;
/// The collisions that are weighed. In a longer run of them, the later argument is new.
const MOST_WEIGHED: usize = 64;

/// One account of what happened.
pub(super) struct Reading {
    /// By argument.
    pub is_new: Vec<bool>,
    pub guess: Option<Guess>,
}

/// A collision that could be read the other way.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub new: usize,
    pub old: usize,
    pub is_toss_up: bool,
}

/// The likeliest first.
pub(super) fn readings(kernel: &Kernel<'_>) -> Vec<Reading> {
    let hidden = HiddenBlock::of(kernel);
    let mut is_new: Vec<_> = kernel.arguments.iter().map(|argument| argument.slot().is_none()).collect();
    let (mut holder, mut guess, mut weighed) = (None::<ArgumentSlot>, None::<Guess>, 0);
    for slot in kernel.slots_by_offset().iter().copied().filter(|slot| slot.start < slot.end) {
        let Some(held) = holder.filter(|held| collide(kernel, *held, slot)) else {
            holder = Some(slot);
            continue;
        };
        weighed += 1;
        let weigh = |rival| suspicion(kernel, hidden, rival, slot.start);
        let lead = if weighed > MOST_WEIGHED { -DECISIVE } else { weigh(held) - weigh(slot) };
        let is_held_new = lead > 0 || (lead == 0 && !is_copy(kernel, held, slot));
        let (new, old) = if is_held_new { (held, slot) } else { (slot, held) };
        is_new.get_mut(new.argument).into_iter().for_each(|is_new| *is_new = true);
        holder = Some(old);
        if lead.abs() < DECISIVE && guess.is_none_or(|guess| !guess.is_toss_up) {
            guess = Some(Guess { new: new.argument, old: old.argument, is_toss_up: lead.abs() <= CHANCE });
        }
    }
    let other = guess.map(|guess| {
        let flip = |(index, is_new): (usize, &bool)| index == guess.old || (*is_new && index != guess.new);
        let guess = Guess { new: guess.old, old: guess.new, is_toss_up: false };
        Reading { is_new: is_new.iter().enumerate().map(flip).collect(), guess: Some(guess) }
    });
    std::iter::once(Reading { is_new, guess }).chain(other).collect()
}

/// An argument that merely reaches into the next of the list has grown, and both are old.
fn collide(kernel: &Kernel<'_>, first: ArgumentSlot, second: ArgumentSlot) -> bool {
    let has_fixed_size = kernel.arguments.get(first.argument).and_then(|it| it.kind?.value.size).is_some();
    let is_loaded = || loads(kernel).any(|load| i128::from(load.start) == second.start);
    let intrudes = has_fixed_size && second.end <= first.end && !is_loaded();
    second.start < first.end
        && (first.start == second.start
            || second.argument < first.argument
            || intrudes
            || is_misplaced(kernel, second)
            || is_misplaced(kernel, first))
}

fn suspicion(kernel: &Kernel<'_>, hidden: HiddenBlock, slot: ArgumentSlot, collision: i128) -> i32 {
    let Some(argument) = kernel.arguments.get(slot.argument) else { return 0 };
    let in_block = match hidden.distance_of(argument).filter(|_| hidden.witnesses > 1) {
        Some(0) => -2 * DECISIVE,
        Some(_) => DECISIVE,
        None => -i32::from(argument.is_hidden()) * EVIDENCE,
    };
    let is_read_whole = loads(kernel).any(|load| bytes_of(load) == (slot.start..slot.end));
    let misfit = misfit(kernel, slot, collision);
    let is_pointer = argument.kind.is_some_and(|kind| kind.value.size.is_some());
    let evidence = [
        (is_misplaced(kernel, slot), 2 * DECISIVE),
        (is_read_whole, -2),
        (is_read_whole && is_pointer && misfit == 0, -EVIDENCE),
        (is_named_nearby(kernel, argument), -1),
        (is_named_by_load(kernel, argument, slot), -DECISIVE),
    ];
    in_block + misfit + evidence.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<i32>()
}

/// Whether its offset is out of order with those beside it in the list.
fn is_misplaced(kernel: &Kernel<'_>, slot: ArgumentSlot) -> bool {
    let start_at = |index: Option<usize>| Some(kernel.arguments.get(index?)?.slot()?.start);
    let (before, after) = (start_at(slot.argument.checked_sub(1)), start_at(Some(slot.argument + 1)));
    // Where its neighbours are out of order with each other, one of them is the stranger.
    let are_in_order = before.zip(after).is_none_or(|(before, after)| before <= after);
    are_in_order && (before.is_some_and(|before| before > slot.start) || after.is_some_and(|after| after < slot.start))
}

/// How badly its end meets the next argument after the `collision`, or the end of the segment.
fn misfit(kernel: &Kernel<'_>, slot: ArgumentSlot, collision: i128) -> i32 {
    let slots = kernel.slots_by_offset();
    let next = slots.get(slots.partition_point(|other| other.start <= collision));
    let next = next.map(|next| (next.start, natural_alignment(next.end - next.start)));
    match next.or(kernel.integer(".kernarg_segment_size").map(|size| (size.value, 8))) {
        Some((start, _)) if start == slot.end => 0,
        Some((start, alignment)) if start != round_up(slot.end, alignment) => EVIDENCE,
        _ => 1,
    }
}

/// Whether a symbol or a comment on a load of its bytes has its name.
fn is_named_by_load(kernel: &Kernel<'_>, argument: &Argument<'_>, slot: ArgumentSlot) -> bool {
    loads(kernel).filter(|load| bytes_of(load).contains(&slot.start)).take(MOST_WEIGHED).any(|load| {
        let at = kernel.model.locate(load.span);
        has_name(kernel.model.sources().line_at(at.file, at.start).text, argument)
    })
}

/// Whether the code around the first load knows its name, in a comment or a symbol.
fn is_named_nearby(kernel: &Kernel<'_>, argument: &Argument<'_>) -> bool {
    const REACH: usize = 2 << 10;
    let Some(first) = loads(kernel).next().map(|load| kernel.model.locate(load.span)) else { return false };
    let nearby = Location { start: first.start.saturating_sub(REACH), end: first.end + REACH, ..first };
    let block = kernel.model.locate(kernel.block.span);
    let is_code = |line: &Line<'_>| block.file != first.file || !block.range().contains(&line.start);
    lines_in(kernel.model, nearby).filter(is_code).any(|line| has_name(line.text, argument))
}

/// `k_width` and `; Width` both have the name `width_`.
pub(super) fn has_name(line: &str, argument: &Argument<'_>) -> bool {
    let spaced = |text: &str| {
        let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        words.fold(String::from(" "), |all, word| all + &word.to_lowercase() + " ")
    };
    let name = argument.name.map(spaced).filter(|name| !matches!(name.trim(), "" | "s" | "v"));
    name.is_some_and(|name| spaced(line).contains(&name))
}

/// Whether two arguments differ only in name, as when a line is copied downwards. Otherwise the
/// earlier one was more likely written in front of the later, at the offset that it should get.
fn is_copy(kernel: &Kernel<'_>, first: ArgumentSlot, second: ArgumentSlot) -> bool {
    let keys = |slot: ArgumentSlot| {
        let entries = kernel.arguments.get(slot.argument).into_iter().flat_map(|argument| argument.node.entries());
        entries.filter(|entry| entry.name() != ".name").map(|entry| (entry.name(), entry.value.text()))
    };
    keys(first).eq(keys(second))
}

fn loads<'a>(kernel: &Kernel<'a>) -> impl Iterator<Item = &'a KernargLoad> {
    const MOST_LOADS: usize = 1_000;
    kernel.code().into_iter().flat_map(|code| &code.loads).take(MOST_LOADS)
}
