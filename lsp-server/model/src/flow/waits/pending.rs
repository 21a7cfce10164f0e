//! The analysis of which loads are in flight.
//!
//! A load's age is the number of operations issued on its queue since. For each load the states are ordered
//! `not issued < age 0 < age 1 < … < done`, and paths join by the maximum. So a load is in flight only if it is on
//! every path from it, which keeps quiet where one condition skips a load and the same condition skips its wait.
//!
//! To keep `done` for every load would take memory by the square of the code. A first run therefore forgets it after
//! one block, which can only add findings, and a second keeps it for just the loads that the first suspects.

use amdhsa_isa::{Access, Flags, Instruction, Places, RegisterSet};

use super::counters::{self, Counters, Counts, QUEUES, Queue, is_flat};
use crate::effects::Kind;
use crate::flow::program::{MEMORY, Program, Step, Use, accesses_lds};
use crate::flow::solver::{Analysis, Code};

/// With more in flight than this, those that have aged out are dropped without waiting for a wait.
const PRUNED_LENGTH: usize = 256;

/// A load, or a write to LDS, that may not have completed.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::flow) struct Pending {
    pub item: usize,
    pub queue: Queue,
    /// Its destination. A write to LDS has none.
    pub places: Places,
    /// When it was issued, by the clock of its queue, on the paths on which it is oldest and youngest.
    earliest: i32,
    latest: i32,
    /// For a flat load, when it was issued by the clock of LDS.
    flat: Option<i32>,
    /// The last wait on its counter, if that is the same on all paths.
    pub passed: Option<Passed>,
    /// It has been noted in this block.
    is_noted: bool,
    /// A block just before has completed it. It is only in the state to outweigh the other paths.
    is_done: bool,
}

/// A wait that left a load in flight.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::flow) struct Passed {
    pub item: usize,
    /// The greatest count that would have completed it.
    pub needed: i32,
}

#[derive(Clone, Default)]
pub(in crate::flow) struct State {
    /// Sorted by item. Every clock stands at 0.
    pending: Vec<Pending>,
    /// A bit for each suspect that some path has issued and completed.
    done: Vec<u64>,
}

/// An instruction that touches the destination of a load in flight, or a barrier while a write to LDS is.
#[derive(Clone, Copy)]
pub(in crate::flow) struct Clash {
    pub item: usize,
    /// `None` for a barrier.
    pub used: Option<Use>,
    pub load: Pending,
    /// The greatest count that completes the load here, on all paths.
    pub needed: i32,
    /// The time on the clock of its queue, which only compares within a block.
    pub time: i32,
}

pub(in crate::flow) struct Flight<'a> {
    code: &'a Code<'a>,
    counters: &'a Counters,
    /// Sorted. Without them this is the first run, which follows all loads.
    suspects: Option<&'a [usize]>,
    pending: Vec<Pending>,
    done: Vec<u64>,
    clocks: [i32; QUEUES],
    /// It holds the destinations of all that is pending, and perhaps more.
    busy: RegisterSet,
    /// What the last few different waits ask. Most are repeats, which share their instruction.
    waits: [Option<(&'a Instruction, Counts)>; 8],
}

impl Analysis for Flight<'_> {
    type State = State;
    type Note = Clash;

    fn transfer(&mut self, block: usize, state: &State, notes: &mut Vec<Clash>) -> State {
        let items = self.code.graph.blocks[block].items.clone();
        let has_suspect =
            |all: &[usize]| all.get(all.partition_point(|it| *it < items.start)).is_some_and(|it| *it < items.end);
        if state.pending.is_empty() && self.suspects.is_some_and(|suspects| !has_suspect(suspects)) {
            return state.clone();
        }
        self.enter(state);
        self.program().steps_in(items).for_each(|(index, step)| self.run(index, step, notes));
        self.leave(state)
    }

    fn join(state: &mut State, other: &State) -> bool {
        let mut has_changed = false;
        for (word, theirs) in state.done.iter_mut().zip(&other.done) {
            has_changed |= theirs & !*word != 0;
            *word |= theirs;
        }
        let known = state.pending.len();
        for theirs in &other.pending {
            match state.pending[..known].binary_search_by_key(&theirs.item, |own| own.item) {
                Ok(place) => has_changed |= state.pending[place].join(theirs),
                Err(_) => state.pending.push(*theirs),
            }
        }
        if state.pending.len() > known {
            state.pending.sort_unstable_by_key(|load| load.item);
        }
        has_changed || state.pending.len() > known
    }

    fn weight(state: &State) -> usize {
        1 + (state.pending.len() + state.done.len()) / 8
    }
}

impl State {
    pub fn at_entry(suspects: &[usize]) -> State {
        State { pending: Vec::new(), done: vec![0; suspects.len().div_ceil(64)] }
    }

    /// Whether no path into its block brings a load.
    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        self.pending.iter().all(|load| load.is_done)
    }
}

impl Pending {
    fn join(&mut self, other: &Pending) -> bool {
        if self.is_done || other.is_done {
            return !std::mem::replace(&mut self.is_done, true);
        }
        let passed = self.passed.zip(other.passed).filter(|(own, theirs)| own.item == theirs.item);
        let joined = Pending {
            earliest: self.earliest.min(other.earliest),
            latest: self.latest.max(other.latest),
            flat: self.flat.min(other.flat),
            passed: passed.map(|(own, theirs)| Passed { needed: own.needed.min(theirs.needed), ..own }),
            ..*self
        };
        std::mem::replace(self, joined) != joined
    }

    pub fn is_flat(&self) -> bool {
        self.flat.is_some()
    }
}

impl<'a> Flight<'a> {
    pub fn new(code: &'a Code<'a>, counters: &'a Counters, suspects: Option<&'a [usize]>) -> Flight<'a> {
        let (pending, done) = (Vec::new(), Vec::new());
        Flight {
            code,
            counters,
            suspects,
            pending,
            done,
            clocks: [0; QUEUES],
            busy: RegisterSet::EMPTY,
            waits: [None; 8],
        }
    }

    fn program(&self) -> &'a Program<'a> {
        &self.code.program
    }

    pub fn enter(&mut self, state: &State) {
        self.clocks = [0; QUEUES];
        self.done.clone_from(&state.done);
        self.pending.clear();
        self.pending.extend(state.pending.iter().filter(|load| !load.is_done));
        if let Some(suspects) = self.suspects {
            let is_done = |bit: usize| state.done[bit / 64] >> (bit % 64) & 1 != 0;
            self.pending.retain(|load| !suspects.binary_search(&load.item).is_ok_and(is_done));
        }
        self.complete(|_| false);
    }

    fn leave(&mut self, entered: &State) -> State {
        self.complete(|_| false);
        let rebased = |load: &Pending| {
            let now = self.clocks[load.queue as usize];
            let flat = load.flat.map(|issued| issued - self.clocks[Queue::Lds as usize]);
            Pending { earliest: load.earliest - now, latest: load.latest - now, flat, is_noted: false, ..*load }
        };
        let mut pending: Vec<_> = self.pending.iter().map(rebased).collect();
        pending
            .extend(entered.pending.iter().filter(|load| !load.is_done).map(|load| Pending { is_done: true, ..*load }));
        pending.sort_unstable_by_key(|load| (load.item, load.is_done));
        pending.dedup_by_key(|load| load.item);
        State { pending, done: self.done.clone() }
    }

    /// What is in flight now.
    pub fn pending(&mut self) -> &[Pending] {
        self.complete(|_| false);
        &self.pending
    }

    #[inline(always)]
    pub fn run(&mut self, index: usize, step: &Step, notes: &mut Vec<Clash>) {
        if !self.pending.is_empty() {
            if step.touches(&self.busy) {
                step.uses.iter().for_each(|used| self.note_clashes(index, step, Some(used), notes));
            }
            match step.kind {
                Kind::Wait => self.wait(index),
                Kind::Opaque => self.complete(|_| true),
                Kind::Barrier => self.note_clashes(index, step, None, notes),
                _ => {}
            }
        }
        if step.is(MEMORY | Flags::SOP1)
            && let Some(queue) = self.counters.queue(self.program(), index, step)
        {
            self.issue(index, step, queue);
        }
    }

    fn issue(&mut self, index: usize, step: &Step, queue: Queue) {
        self.clocks[queue as usize] += i32::from(queue != Queue::Scalar);
        let result = step.uses.iter().find(|used| used.access.writes());
        let writes_lds = result.is_none() && accesses_lds(step.flags) && step.is(Flags::STORES);
        if result.is_none() && !writes_lds {
            return;
        }
        let places = result.map_or(Places::NONE, |used| used.places);
        // Whatever waits for this load also waits for an earlier one into the same registers, or for its last issue.
        if self.busy.overlaps(places) || self.pending.len() > PRUNED_LENGTH || self.is_in_flight(index, writes_lds) {
            self.complete(|load| load.item == index || (!load.places.is_empty() && places.holds(load.places)));
        }
        if let Some(suspects) = self.suspects {
            let Ok(bit) = suspects.binary_search(&index) else { return };
            self.done[bit / 64] &= !(1 << (bit % 64));
        }
        let now = self.clocks[queue as usize];
        let flat = Some(self.clocks[Queue::Lds as usize]).filter(|_| is_flat(step));
        self.pending.push(Pending {
            item: index,
            queue,
            places,
            earliest: now,
            latest: now,
            flat,
            passed: None,
            is_noted: false,
            is_done: false,
        });
        self.busy.insert(places);
    }

    fn is_in_flight(&self, index: usize, writes_lds: bool) -> bool {
        writes_lds && self.pending.iter().any(|load| load.item == index)
    }

    fn wait(&mut self, index: usize) {
        let (counts, clocks) = (self.counts(index), self.clocks);
        let suffices = |queue: Queue, issued: i32| {
            counts[queue as usize].is_some_and(|count| i32::from(count) <= clocks[queue as usize] - issued)
        };
        // The address space of a flat load is not known, so either counter may be the one that matters.
        self.complete(|load| {
            suffices(load.queue, load.earliest) || load.flat.is_some_and(|it| suffices(Queue::Lds, it))
        });
        for load in self.pending.iter_mut().filter(|load| counts[load.queue as usize].is_some()) {
            load.passed = Some(Passed { item: index, needed: clocks[load.queue as usize] - load.latest });
        }
    }

    fn counts(&mut self, index: usize) -> Counts {
        let instruction = self.program().instruction(index);
        let is_same = |(earlier, _): &&(&Instruction, Counts)| instruction.is_some_and(|it| std::ptr::eq(it, *earlier));
        if let Some((_, counts)) = self.waits.iter().flatten().find(is_same) {
            return *counts;
        }
        let counts = counters::counts(self.program(), index);
        self.waits.rotate_right(1);
        self.waits[0] = instruction.map(|instruction| (instruction, counts));
        counts
    }

    /// Drops these, and those that have aged out.
    fn complete(&mut self, is_done: impl Fn(&Pending) -> bool) {
        self.busy = RegisterSet::EMPTY;
        self.pending.retain(|load| {
            let is_old = self.clocks[load.queue as usize] - load.earliest >= self.counters.depth(load.queue);
            let stays = !is_old && !is_done(load);
            if stays {
                self.busy.insert(load.places);
            } else if let Some(Ok(bit)) = self.suspects.map(|suspects| suspects.binary_search(&load.item)) {
                self.done[bit / 64] |= 1 << (bit % 64);
            }
            stays
        });
    }

    #[cold]
    fn note_clashes(&mut self, index: usize, step: &Step, used: Option<&Use>, notes: &mut Vec<Clash>) {
        let (program, counters) = (self.program(), self.counters);
        for load in self.pending.iter_mut().filter(|load| !load.is_noted) {
            let time = self.clocks[load.queue as usize];
            let touches = used.map_or(load.places.is_empty(), |used| used.places.overlaps(load.places));
            if touches
                && time - load.earliest < counters.depth(load.queue)
                && used.is_none_or(|used| !is_harmless(program, counters, index, step, used, load))
                && program.is_built_with(index, load.item)
            {
                load.is_noted = true;
                notes.push(Clash { item: index, used: used.copied(), load: *load, needed: time - load.latest, time });
            }
        }
    }
}

fn is_harmless(
    program: &Program<'_>,
    counters: &Counters,
    index: usize,
    step: &Step,
    used: &Use,
    load: &Pending,
) -> bool {
    let is_in_order = load.queue != Queue::Scalar && !load.is_flat() && !is_flat(step);
    if !used.access.reads() && is_in_order && counters.queue(program, index, step) == Some(load.queue) {
        return true;
    }
    if load.queue == Queue::Scalar && !used.access.reads() && is_repeated(program, load.item, index) {
        return true;
    }
    // A load of 16 bits leaves the other half alone, and which half an operation of 16 bits takes is not followed.
    let fills_half = program.steps[load.item].uses.iter().any(|it| it.access == Access::PartlyWritten);
    let name = || program.instruction(index).map_or("", |instruction| instruction.mnemonic().name());
    fills_half && (step.is(Flags::SDWA) || (name().contains("16") && !step.is(Flags::PACKED | Flags::MAI)))
}

/// Whether `later` loads just what `earlier` does, so that it does not matter which of them finishes last.
fn is_repeated(program: &Program<'_>, earlier: usize, later: usize) -> bool {
    const MOST_BETWEEN: usize = 64;
    let (Some(first), Some(second)) = (program.instruction(earlier), program.instruction(later)) else { return false };
    let sources = || program.steps[later].uses.iter().filter(|used| used.access.reads());
    let keeps_address = |(_, step): (usize, &Step)| {
        let mut written = step.uses.iter().filter(|used| used.access.writes());
        step.kind == Kind::Plain && !written.any(|used| sources().any(|source| source.places.overlaps(used.places)))
    };
    (earlier + 1..earlier + MOST_BETWEEN).contains(&later)
        && first.opcode() == second.opcode()
        && first.operands().map(|it| it.value).eq(second.operands().map(|it| it.value))
        && program.steps_in(earlier..later).all(keeps_address)
}
