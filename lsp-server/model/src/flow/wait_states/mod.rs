//! Finds pairs of instructions with too few wait states between them, in code that runs straight on.

mod matrix;

use amdhsa_isa::{Candidates, Flags, Role};
use amdhsa_schemas::wait_states::{Family, WaitStates, wait_states};
use amdhsa_syntax::limits;

use super::program::{Program, Step, Use};
use super::solver::Code;
use crate::code_facts::{Hazard, HazardCause};
use crate::effects::Kind;
use crate::effects::events::{self, Events, Party};
use matrix::Matrices;

/// Too few states before one instruction.
#[derive(Clone, Copy)]
struct Shortage {
    producer: usize,
    /// The producer's registers, or those of them that the consumer touches.
    used: Use,
    cause: HazardCause,
    family: Family,
    needed: u32,
    present: u32,
}

/// An instruction that has just run.
#[derive(Clone, Copy, Default)]
struct Recent {
    index: u32,
    /// The states that had passed when it was done.
    time: u32,
    /// As in [`Events`].
    producers: u32,
    minded_by: u32,
}

struct Pipeline<'a> {
    program: &'a Program<'a>,
    /// Each with its [`pair`].
    rows: Vec<(u64, &'static WaitStates)>,
    /// A ring, in which ever earlier ones follow the `latest`.
    recent: [Recent; WaitStates::MOST],
    latest: usize,
    /// For rows that count only vector instructions.
    last_vector: Recent,
    matrices: Matrices,
    time: u32,
}

pub(super) fn check(code: &Code<'_>) -> Vec<Hazard> {
    let (program, mut hazards) = (&code.program, Vec::new());
    let mut pipeline = Pipeline::new(program, program.listing.candidates);
    if pipeline.rows.is_empty() {
        return hazards;
    }
    let mut boundaries = program.conditions.iter().map(|(index, _)| *index).peekable();
    for block in code.graph.blocks.iter().filter(|block| !block.items.is_empty()) {
        // An arm may hold the `s_nop`. Words that no path reaches may be data.
        let is_data = block.rank.is_none() && block.items.clone().any(|index| program.listing.is_decoded(index));
        if boundaries.next_if_eq(&block.items.start).is_some() || is_data {
            pipeline.drain();
        }
        for (index, step) in program.steps_in(block.items.clone()).filter(|_| !is_data) {
            pipeline.run(index, step, |shortage| {
                if hazards.len() <= limits::DIAGNOSTICS {
                    hazards.extend(shortage.describe(code, index));
                }
            });
        }
    }
    hazards
}

impl<'a> Pipeline<'a> {
    fn new(program: &'a Program<'a>, candidates: Candidates) -> Pipeline<'a> {
        let rows = wait_states().pairs.iter().filter(|row| candidates.is_within(row.on));
        let rows = rows.map(|row| (pair(1 << row.after as u32, 1 << row.before as u32), row)).collect();
        Pipeline {
            program,
            rows,
            recent: Default::default(),
            latest: 0,
            last_vector: Recent::default(),
            matrices: Matrices::new(candidates),
            time: 0,
        }
    }

    fn drain(&mut self) {
        (self.recent, self.last_vector) = Default::default();
        self.matrices.drain();
    }

    /// Reports the greatest shortage before this item, and goes on as if it were made up for.
    #[inline(always)]
    fn run(&mut self, index: usize, step: &Step, report: impl FnOnce(Shortage)) {
        let states = match step.kind {
            Kind::Nothing => return,
            Kind::Nop => self
                .program
                .instruction(index)
                .and_then(|nop| nop.integer(Role::Immediate))
                .map(|more| u32::from(more as u8) + 1),
            Kind::Padding | Kind::Opaque | Kind::Jump | Kind::IndirectJump | Kind::End | Kind::CodeEnd => None,
            Kind::Relative => Some(1),
            _ => Some(1).filter(|_| !step.is_blurred),
        };
        let Some(mut states) = states else { return self.drain() };
        if step.kind == Kind::Mfma {
            self.time = self.matrices.issue_time(self.program, index, self.time);
        }
        let minded_by = self.recent.iter().fold(self.last_vector.minded_by, |all, it| all | it.minded_by);
        let consumers = step.events.consumers & minded_by;
        if (consumers != 0 || self.matrices.are_running())
            && let Some(worst) = self.worst_shortage(index, consumers)
        {
            states += if worst.counts_all() { worst.missing() } else { 0 };
            report(worst);
        }
        self.time = self.time.wrapping_add(states);
        if step.kind == Kind::Mfma {
            self.matrices.start(self.program, index, self.time);
        }
        let Events { producers, minded_by, .. } = step.events;
        let current = Recent { index: index as u32, time: self.time, producers, minded_by };
        self.latest = self.latest.checked_sub(1).unwrap_or(WaitStates::MOST - 1);
        self.recent[self.latest] = current;
        if events::is_valu(step) {
            self.last_vector = current;
        }
    }

    #[inline(never)]
    fn worst_shortage(&mut self, index: usize, consumers: u32) -> Option<Shortage> {
        let mut worst = None;
        self.matrices.look_back(self.program, index, self.time, &mut worst);
        if consumers != 0 {
            self.look_back(index, consumers, &mut worst);
        }
        worst
    }

    fn look_back(&self, index: usize, consumers: u32, worst: &mut Option<Shortage>) {
        let producers = self.recent.iter().fold(self.last_vector.producers, |all, it| all | it.producers);
        let absent = !pair(producers, consumers);
        for (_, row) in self.rows.iter().filter(|(needed, _)| needed & absent == 0) {
            let (wrapped, newest) = match row.vector_only {
                true => (&[][..], std::slice::from_ref(&self.last_vector)),
                false => self.recent.split_at(self.latest),
            };
            for earlier in newest.iter().chain(wrapped) {
                let present = if row.vector_only { 0 } else { self.time.wrapping_sub(earlier.time) };
                if present >= row.states {
                    break;
                }
                if earlier.producers >> row.after as u32 & 1 != 0
                    && let Some(used) = self.link(row, earlier.index as usize, index)
                {
                    let (cause, family) = (HazardCause::Pair(row), row.family);
                    Shortage { producer: earlier.index as usize, used, cause, family, needed: row.states, present }
                        .keep_if_worse(worst);
                }
            }
        }
    }

    /// The register through which a row binds two items.
    fn link(&self, row: &WaitStates, producer: usize, consumer: usize) -> Option<Use> {
        let party =
            |index| Some(Party { step: self.program.steps[index], instruction: self.program.instruction(index)? });
        let (earlier, party) = (party(producer)?, party(consumer)?);
        let is_replaced = |produced: &Use| {
            let mut scalar_steps =
                self.program.steps_in(producer + 1..consumer).filter(|(_, step)| step.is(Flags::SALU));
            let replaces = |used: &Use| used.role == Some(Role::Dst) && used.places.overlaps(produced.places);
            let sets_exec = |used: &Use| used.role.is_none() && used.access.writes() && used.places == produced.places;
            earlier.step.is(Flags::VALU)
                && scalar_steps.any(|(_, step)| step.uses.iter().any(|it| replaces(it) || sets_exec(it)))
        };
        let binds = |used: &&Use| {
            events::produces(row.after, earlier, used) && events::consumes(row.before, party, earlier, used)
        };
        earlier.step.uses.iter().filter(binds).find(|used| !is_replaced(used)).copied()
    }
}

/// Producers and consumers in one word, so that one test rules out a row.
fn pair(producers: u32, consumers: u32) -> u64 {
    u64::from(producers) << u32::BITS | u64::from(consumers)
}

impl Shortage {
    fn missing(&self) -> u32 {
        self.needed - self.present
    }

    fn counts_all(&self) -> bool {
        !matches!(self.cause, HazardCause::Pair(row) if row.vector_only)
    }

    fn keep_if_worse(self, worst: &mut Option<Shortage>) {
        if worst.is_none_or(|worst| self.missing() > worst.missing()) {
            *worst = Some(self);
        }
    }

    fn describe(self, code: &Code<'_>, consumer: usize) -> Option<Hazard> {
        let program = &code.program;
        Some(Hazard {
            span: program.listing.span(consumer),
            gap: code.gap_before(consumer),
            producer: program.listing.span(self.producer),
            register: self.used.places.register()?,
            cause: self.cause,
            family: self.family,
            needed: self.needed,
            present: self.present,
        })
    }
}
