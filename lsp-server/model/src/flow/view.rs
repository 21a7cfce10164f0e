//! Answers an editor's questions about the flow of one routine. It is worked out when asked for, and not kept.

use amdhsa_isa::{Places, Register, RegisterFile, RegisterSet};
use amdhsa_schemas::operands::Counter;
use rustc_hash::FxHashMap;

use super::solver::{Analysis, Code, unite};
use super::unset::{Written, set_at_entry};
use super::waits::{Counters, Flight, State, is_wait_for_loads};
use crate::Descriptor;
use crate::effects::Kind;
use crate::listing::Listing;

/// Steps beyond those that the code's length accounts for.
const BUDGET: usize = 1_000_000;

/// Instructions are named by their items in the listing. An answer is `None` past the limit on steps.
pub struct Flow<'a> {
    code: Code<'a>,
    /// The registers that the hardware fills, if a descriptor tells.
    filled: Option<RegisterSet>,
}

/// A load, or a write to LDS, that may be in flight when a wait is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InFlight {
    pub item: usize,
    /// A write to LDS has none.
    pub destination: Option<Register>,
    pub counter: Counter,
    /// Whether the wait completes it.
    pub is_completed: bool,
}

/// Where the value of a register may come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Writes {
    /// In the order of the text.
    pub items: Vec<usize>,
    /// Some path leaves it as it was at entry, where it may have been given a value.
    pub reaches_entry: bool,
}

/// How many vector registers hold a value that is still to be read, just before an instruction or as it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiveVgprs {
    pub item: usize,
    pub vgprs: u16,
    pub agprs: u16,
}

impl<'a> Flow<'a> {
    pub fn of(listing: &'a Listing<'a>, descriptor: Option<&Descriptor>) -> Option<Flow<'a>> {
        let code = Code::of(listing, descriptor, BUDGET).filter(|_| listing.is_whole)?;
        Some(Flow { code, filled: descriptor.and_then(|it| set_at_entry(it, listing.candidates)) })
    }

    /// What is in flight on any path to a wait, in the order of the text. `None` for another item, or one not reached.
    pub fn at_wait(&self, wait: usize) -> Option<Vec<InFlight>> {
        let (code, program) = (&self.code, &self.code.program);
        let step =
            program.steps.get(wait).filter(|step| step.kind == Kind::Wait && is_wait_for_loads(program, wait))?;
        let (counters, block) = (Counters::of(program.listing.candidates), code.graph.block_of(wait));
        let mut flight = Flight::new(code, &counters, None);
        let states = code.solve(&mut flight, State::default())?.states;
        flight.enter(states[block].as_ref()?);
        let earlier = program.steps_in(code.graph.blocks[block].items.start..wait);
        earlier.for_each(|(index, step)| flight.run(index, step, &mut Vec::new()));
        let mut before = flight.pending().to_vec();
        before.sort_unstable_by_key(|load| load.item);
        flight.run(wait, step, &mut Vec::new());
        let after = flight.pending();
        let described = before.iter().map(|load| InFlight {
            item: load.item,
            destination: load.places.register(),
            counter: counters.counter(load.queue),
            is_completed: after.iter().all(|left| left.item != load.item),
        });
        Some(described.collect())
    }

    /// The instructions whose result `register` may still hold, in whole or in part, just before `item`.
    pub fn writes_reaching(&self, item: usize, register: Register) -> Writes {
        let (program, graph) = (&self.code.program, &self.code.graph);
        let mut writes = Writes::default();
        // For each block, the registers that have been looked for from its end.
        let mut searched = FxHashMap::<usize, RegisterSet>::default();
        let mut due = vec![(graph.block_of(item), item.min(program.steps.len()), RegisterSet::of(register))];
        while let Some((block, end, mut wanted)) = due.pop() {
            for (index, step) in program.steps_in(graph.blocks[block].items.start..end).rev() {
                for used in step.uses.iter().filter(|used| used.access.writes()) {
                    if wanted.overlaps(used.places) {
                        writes.items.push(index);
                        wanted.remove(if used.access.overwrites() { used.places } else { Places::NONE });
                    }
                }
            }
            writes.reaches_entry |= graph.entries.contains(&block) && wanted.intersects(&self.filled.unwrap_or(wanted));
            for earlier in graph.predecessors(block) {
                let searched = searched.entry(earlier).or_default();
                let new = wanted - *searched;
                if unite(searched, &new) {
                    due.push((earlier, graph.blocks[earlier].items.end, new));
                }
            }
        }
        writes.items.sort_unstable();
        writes.items.dedup();
        writes
    }

    /// For each instruction that is reached, in the order of the text. A write under EXEC counts as whole.
    pub fn live_vgprs(&self) -> Option<Vec<LiveVgprs>> {
        let code = &self.code;
        let live_at_ends = code.solve(&mut Live(code), RegisterSet::EMPTY)?.states;
        let written_at_starts = code.solve(&mut Written(code), self.filled.unwrap_or_else(RegisterSet::all))?.states;
        let [vgprs, agprs] = [RegisterFile::Vgpr, RegisterFile::Agpr].map(RegisterSet::of_file);
        let mut all = Vec::new();
        for ((block, live), written) in code.graph.blocks.iter().zip(live_at_ends).zip(written_at_starts) {
            let (Some(mut live), Some(mut written)) = (live, written) else { continue };
            let steps = || code.program.steps_in(block.items.clone()).filter(|(_, step)| !step.flags.is_empty());
            let mut around = Vec::new();
            for (_, step) in steps().rev() {
                let after = live;
                step.step_back(&mut live);
                around.push((live, after));
            }
            for ((item, step), (before, mut after)) in steps().zip(around.into_iter().rev()) {
                // A register that is only ever written in part would otherwise be live from the entry.
                let before = before & written;
                step.add_writes_to(&mut written);
                step.add_writes_to(&mut after);
                let count = |file: RegisterSet| (before & file).len().max((after & written & file).len()) as u16;
                all.push(LiveVgprs { item, vgprs: count(vgprs), agprs: count(agprs) });
            }
        }
        Some(all)
    }
}

/// Liveness in which a call keeps every register, unlike in `liveness`, which must be sure of a read.
struct Live<'a>(&'a Code<'a>);

impl Analysis for Live<'_> {
    type State = RegisterSet;
    type Note = ();
    const IS_BACKWARD: bool = true;

    fn transfer(&mut self, block: usize, after: &RegisterSet, _: &mut Vec<()>) -> RegisterSet {
        let (program, mut live) = (&self.0.program, *after);
        program
            .steps_in(self.0.graph.blocks[block].items.clone())
            .rev()
            .for_each(|(_, step)| step.step_back(&mut live));
        live
    }

    fn join(state: &mut RegisterSet, other: &RegisterSet) -> bool {
        unite(state, other)
    }
}
