//! Finds registers that are used before their load is waited for, and barriers before the wait for a write to LDS.

mod counters;
mod first_round;
mod pending;

use amdhsa_isa::{Flags, Role};
use amdhsa_syntax::limits;
use rustc_hash::FxHashSet;

use super::program::accesses_lds;
use super::solver::{Analysis, Code, Solution};
use crate::code_facts::{CodeFacts, MissingWait, ShortWait};
use crate::effects::Kind;
pub(super) use counters::{Counters, Queue, is_wait_for_loads};
use pending::{Clash, Passed};
pub(super) use pending::{Flight, State};

/// A wait within this many items of a use was meant for it.
const NEAR: usize = 8;

/// Loads that one wait would complete in time.
struct Group {
    first: Clash,
    /// The count that completes all of them just before the first use.
    needed: i32,
    passed: Option<Passed>,
    loads: usize,
}

pub(super) fn check(code: &Code<'_>, facts: &mut CodeFacts) -> Option<()> {
    let counters = Counters::of(code.program.listing.candidates);
    let possible = clashes_of(code, Flight::new(code, &counters, None), State::default())?;
    let mut suspects: Vec<_> = possible.iter().map(|clash| clash.load.item).collect();
    if suspects.is_empty() {
        return Some(());
    }
    suspects.sort_unstable();
    suspects.dedup();
    let mut clashes = clashes_of(code, Flight::new(code, &counters, Some(&suspects)), State::at_entry(&suspects))?;
    if clashes.iter().any(|clash| clash.used.is_none()) {
        let mut before_reads = code.solve(&mut LdsIsRead(code), false)?.notes;
        before_reads.sort_unstable();
        clashes.retain(|clash| clash.used.is_some() || before_reads.binary_search(&clash.item).is_ok());
    }
    let (uses, barriers): (Vec<_>, Vec<_>) = clashes.into_iter().partition(|clash| clash.used.is_some());
    for (clashes, found) in [(uses, &mut facts.early_uses), (barriers, &mut facts.early_barriers)] {
        let groups = groups(code, clashes).into_iter().take(limits::DIAGNOSTICS + 1);
        *found = groups.filter_map(|group| describe(code, &counters, &group)).collect();
    }
    Some(())
}

/// In the order of the text.
fn clashes_of(code: &Code<'_>, mut flight: Flight<'_>, start: State) -> Option<Vec<Clash>> {
    let Solution { states, mut notes } = code.solve(&mut flight, start)?;
    first_round::add_clashes(&code.graph, &mut flight, &states, &mut notes);
    notes.sort_by_key(|clash| clash.item);
    Some(notes)
}

/// Each load is in the group of its first use.
fn groups(code: &Code<'_>, clashes: Vec<Clash>) -> Vec<Group> {
    let (mut groups, mut seen) = (Vec::<Group>::new(), FxHashSet::default());
    let mut last_of_queue = [None; counters::QUEUES];
    for clash in clashes.into_iter().filter(|clash| seen.insert(clash.load.item)) {
        let last = &mut last_of_queue[clash.load.queue as usize];
        match last.and_then(|last| groups.get_mut(last)).filter(|group: &&mut Group| group.can_take(code, &clash)) {
            Some(group) => {
                group.needed = group.needed.min(clash.needed - (clash.time - group.first.time));
                let passed = group.passed.zip(clash.load.passed);
                group.passed = passed.map(|(own, theirs)| Passed { needed: own.needed.min(theirs.needed), ..own });
                group.loads += 1;
            }
            None => {
                *last = Some(groups.len());
                groups.push(Group { first: clash, needed: clash.needed, passed: clash.load.passed, loads: 1 });
            }
        }
    }
    groups
}

impl Group {
    /// Whether the load was in flight at the group's first use, with no other wait on its counter since.
    fn can_take(&self, code: &Code<'_>, clash: &Clash) -> bool {
        let between = self.first.item..=clash.item;
        code.graph.block_of(self.first.item) == code.graph.block_of(clash.item)
            && !between.contains(&clash.load.item)
            && clash.load.passed.is_none_or(|wait| !between.contains(&wait.item))
            && clash.load.is_flat() == self.first.load.is_flat()
    }
}

fn describe(code: &Code<'_>, counters: &Counters, group: &Group) -> Option<MissingWait> {
    let program = &code.program;
    let Clash { item, used, load, .. } = group.first;
    let is_counted = counters.agree && !load.is_flat();
    let count = |needed: i32| if is_counted { needed.max(0) as u32 } else { 0 };
    let counter = counters.counter(load.queue);
    let just_before = || (item.saturating_sub(NEAR)..item).rfind(|index| program.steps[*index].kind != Kind::Nothing);
    let on_another_counter = || just_before().filter(|index| program.steps[*index].kind == Kind::Wait);
    let passed = group.passed.or_else(|| Some(Passed { item: on_another_counter()?, needed: group.needed }));
    let short_wait = passed.and_then(|Passed { item: wait, needed }| {
        let instruction = program.instruction(wait)?;
        let operand = instruction.operands().last().filter(|it| matches!(it.role, Role::Waitcnt | Role::Immediate))?;
        let (immediate, layout) = (operand.value.integer()?, counters::layout(instruction, instruction.candidate())?);
        let field = layout.field(counter);
        // On some path a branch may lead past a wait that merely stands above the use.
        let is_passed = group.passed.is_some() || wait + 1 == item;
        Some(ShortWait {
            span: program.listing.span(wait),
            operand: program.listing.operand_span(wait, &operand),
            count: field.filter(|field| field.decode(immediate) < field.maximum()).map(|field| field.decode(immediate)),
            needed: count(needed),
            tightened: field
                .filter(|_| is_passed && !load.is_flat())
                .map(|field| field.encode(immediate, count(needed))),
            is_near: (wait..=wait + NEAR).contains(&item),
        })
    });
    Some(MissingWait {
        span: program.listing.span(item),
        gap: code.gap_before(item),
        register: used.and_then(|used| used.places.shared_with(load.places).register()),
        is_read: used.is_some_and(|used| used.access.reads()),
        load: program.listing.span(load.item),
        loads: group.loads as u32,
        counter,
        second_counter: Some(counters.counter(Queue::Lds)).filter(|_| load.is_flat()),
        count: count(group.needed),
        is_scalar: load.queue == Queue::Scalar,
        short_wait,
    })
}

/// Whether LDS is read before the next barrier. It notes the barriers after which it is. If nothing reads in between,
/// a later barrier may be the one that publishes a write.
struct LdsIsRead<'a>(&'a Code<'a>);

impl Analysis for LdsIsRead<'_> {
    type State = bool;
    type Note = usize;
    const IS_BACKWARD: bool = true;

    fn transfer(&mut self, block: usize, after: &bool, notes: &mut Vec<usize>) -> bool {
        let mut is_read = *after;
        for (index, step) in self.0.program.steps_in(self.0.graph.blocks[block].items.clone()).rev() {
            if step.kind == Kind::Barrier && std::mem::take(&mut is_read) {
                notes.push(index);
            }
            is_read |= accesses_lds(step.flags) && step.is(Flags::LOADS) && !step.is(Flags::ATOMIC_NO_RETURN);
        }
        is_read
    }

    fn join(state: &mut bool, other: &bool) -> bool {
        *other && !std::mem::replace(state, true)
    }
}
