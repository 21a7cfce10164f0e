//! Runs an analysis over the graph until nothing changes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use amdhsa_isa::{Flags, RegisterSet};
use amdhsa_syntax::limits;

use super::graph::Graph;
use super::program::Program;
use crate::listing::Listing;
use crate::{Condition, Descriptor};

/// Firmware that preloads arguments skips this much of a kernel, which loads them where the firmware does not.
const PRELOAD_HEADER_BYTES: i64 = 256;

/// The weight of all states that one analysis may hold. A unit is at most 512 bytes.
const MOST_HELD: usize = 1_000_000;

/// A routine, ready for analyses.
pub(super) struct Code<'a> {
    pub program: Program<'a>,
    pub graph: Graph,
    pub has_fixed_distances: OnceLock<bool>,
    effects: OnceLock<Vec<Effects>>,
    /// Only one thread at a time may solve, or chance would decide which analysis meets the limit.
    budget: AtomicUsize,
}

pub(super) trait Analysis {
    type State: Clone;
    /// Something seen in a block. Only the notes of its last visit are kept, when its state is final.
    type Note: Clone;
    const IS_BACKWARD: bool = false;

    /// The state at the far end of a block.
    fn transfer(&mut self, block: usize, state: &Self::State, notes: &mut Vec<Self::Note>) -> Self::State;

    /// Takes in the state of another path, and returns whether that changed anything.
    fn join(state: &mut Self::State, other: &Self::State) -> bool;

    /// The steps that it takes to copy or join a state.
    fn weight(_: &Self::State) -> usize {
        1
    }
}

pub(super) struct Solution<A: Analysis> {
    /// Where the analysis enters each block that is reached.
    pub states: Vec<Option<A::State>>,
    /// In the order of the blocks.
    pub notes: Vec<A::Note>,
}

/// What a whole block does, above all to registers.
#[derive(Clone, Default)]
pub(super) struct Effects {
    /// Those that it surely reads before it overwrites them.
    pub reads: RegisterSet,
    /// Those that it may change.
    pub writes: RegisterSet,
    /// Those that it may leave nothing of.
    pub overwrites: RegisterSet,
    /// Those of all its instructions.
    pub flags: Flags,
    /// How many of its items are instructions.
    pub instructions: u32,
    pub has_unknown_effects: bool,
}

impl<'a> Code<'a> {
    /// `None` if it has too many blocks.
    pub fn of(listing: &'a Listing<'a>, descriptor: Option<&Descriptor>, budget: usize) -> Option<Code<'a>> {
        let of_label = || listing.items.first().map_or_else(Condition::default, |_| listing.condition(0).clone());
        let program = Program::of(listing, &descriptor.map_or_else(of_label, |it| it.condition.clone()));
        if program.transfers.len() + program.conditions.len() > limits::BRANCHES {
            return None;
        }
        let preloads = descriptor.is_some_and(|it| it.resolved.is_on("user_sgpr_kernarg_preload_length") == Some(true));
        let mut entries = vec![0];
        if preloads && !listing.items.is_empty() {
            entries.extend(listing.item_at(0, PRELOAD_HEADER_BYTES));
        }
        let graph = Graph::of(&program, &entries);
        let budget = AtomicUsize::new(budget + limits::FLOW_STEPS_FOR_AN_ITEM * listing.items.len());
        Some(Code { program, graph, has_fixed_distances: OnceLock::new(), effects: OnceLock::new(), budget })
    }

    /// `start` holds at the entries or, for a backward analysis, at the end of every block. `None` past the budget.
    pub fn solve<A: Analysis>(&self, analysis: &mut A, start: A::State) -> Option<Solution<A>> {
        let graph = &self.graph;
        let turn = |block: usize| {
            let rank = graph.blocks[block].rank.unwrap_or(0);
            Reverse((if A::IS_BACKWARD { graph.order.len() - rank } else { rank }, block))
        };
        let mut states = vec![None; graph.blocks.len()];
        let (mut notes, mut new_notes) = (vec![Vec::new(); graph.blocks.len()], Vec::new());
        let (mut due, mut is_due) = (BinaryHeap::new(), vec![false; graph.blocks.len()]);
        for &block in if A::IS_BACKWARD { &graph.order } else { &graph.entries } {
            (states[block], is_due[block]) = (Some(start.clone()), true);
            due.push(turn(block));
        }
        let mut held = 0;
        while let Some(Reverse((_, block))) = due.pop() {
            is_due[block] = false;
            let after = analysis.transfer(block, states[block].as_ref()?, &mut new_notes);
            notes[block].clear();
            notes[block].append(&mut new_notes);
            let mut steps = graph.blocks[block].items.len() + notes[block].len();
            let pass_on = |to: usize| {
                let before = states[to].as_ref().map_or(0, A::weight);
                let has_changed = match &mut states[to] {
                    Some(state) => A::join(state, &after),
                    unvisited => unvisited.replace(after.clone()).is_none(),
                };
                steps += before + A::weight(&after);
                held += states[to].as_ref().map_or(0, A::weight).saturating_sub(before);
                if has_changed && !std::mem::replace(&mut is_due[to], true) {
                    due.push(turn(to));
                }
            };
            match A::IS_BACKWARD {
                true => graph.predecessors(block).for_each(pass_on),
                false => graph.blocks[block].successors().for_each(pass_on),
            }
            let left = self.budget.load(Ordering::Relaxed).checked_sub(steps).filter(|_| held <= MOST_HELD)?;
            self.budget.store(left, Ordering::Relaxed);
        }
        Some(Solution { states, notes: notes.concat() })
    }

    /// By block.
    pub fn effects(&self) -> &[Effects] {
        self.effects.get_or_init(|| (0..self.graph.blocks.len()).map(|block| self.effects_of(block)).collect())
    }

    fn effects_of(&self, block: usize) -> Effects {
        let mut effects = Effects::default();
        for (index, step) in self.program.steps_in(self.graph.blocks[block].items.clone()).rev() {
            if step.has_unknown_effects() {
                let unknown = self.program.unknown_writes(index);
                effects.writes |= unknown;
                effects.overwrites |= unknown;
                effects.reads -= unknown;
                effects.has_unknown_effects = true;
            }
            effects.flags |= step.flags;
            effects.instructions += u32::from(!step.flags.is_empty());
            for used in step.uses.iter().filter(|used| used.access.writes()) {
                effects.writes.insert(used.places);
                if used.access.overwrites() {
                    effects.overwrites.insert(used.places);
                    effects.reads.remove(used.places);
                }
            }
            step.add_reads_to(&mut effects.reads);
        }
        effects
    }
}

/// The join of an analysis that asks what holds on some path.
#[inline]
pub(super) fn unite(set: &mut RegisterSet, other: &RegisterSet) -> bool {
    let is_new = !(*other - *set).is_empty();
    *set |= *other;
    is_new
}
