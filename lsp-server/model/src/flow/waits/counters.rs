//! Which counter each memory operation goes on, and what a wait asks of the counters.

use amdhsa_isa::{Candidate, Candidates, Flags, Instruction, PerMnemonic, Role};
use amdhsa_schemas::operands::{Counter, Wait, operand_names};

use crate::flow::program::{Program, Step, VECTOR_MEMORY};

/// Operations that share a counter and, but for scalar ones, complete in the order of their issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::flow) enum Queue {
    Vector,
    /// From gfx12, images with a sampler have a counter of their own, and so have rays.
    Sample,
    Ray,
    Lds,
    Scalar,
}

pub(super) const QUEUES: usize = 5;

/// The count that a wait names for each [`Queue`].
pub(super) type Counts = [Option<u8>; QUEUES];

/// The counters of a set of candidates. Where they differ, a load is done if it is on any.
pub(in crate::flow) struct Counters {
    is_split: bool,
    stores_count_as_loads: bool,
    /// Whether an age is the same on all of them.
    pub agree: bool,
    /// An operation with this many after it is done, since issue stalls while the counter is full.
    depths: [i32; QUEUES],
}

const SPLIT_COUNTERS: Candidates = Candidates::since(12, 0);
const STORE_COUNTER: Candidates = Candidates::since(10, 0);

impl Counters {
    pub fn of(candidates: Candidates) -> Counters {
        let mut counters = Counters {
            is_split: candidates.is_within(SPLIT_COUNTERS),
            stores_count_as_loads: !candidates.is_within(STORE_COUNTER),
            agree: candidates.is_within(STORE_COUNTER) || !candidates.intersects(STORE_COUNTER),
            depths: [i32::MAX; QUEUES],
        };
        for wait in operand_names().waits.iter().filter(|wait| wait.on.intersects(candidates)) {
            for field in &wait.fields {
                for queue in queues_of(field.counter).iter().filter(|queue| **queue != Queue::Scalar) {
                    counters.depths[*queue as usize] = counters.depths[*queue as usize].min(field.maximum() as i32);
                }
            }
        }
        counters
    }

    #[inline]
    pub fn depth(&self, queue: Queue) -> i32 {
        self.depths[queue as usize]
    }

    /// A flat operation is on [`Queue::Vector`], and on the counter of LDS besides.
    #[inline]
    pub fn queue(&self, program: &Program<'_>, index: usize, step: &Step) -> Option<Queue> {
        if step.is(Flags::DS) {
            return Some(Queue::Lds);
        }
        if !step.is(VECTOR_MEMORY) {
            return Some(Queue::Scalar).filter(|_| step.is(Flags::SMEM) || returns_a_message(program, index, step));
        }
        let has_result = || step.uses.iter().any(|used| used.access.writes());
        let is_store = step.is(Flags::STORES) && step.with_role(Role::Data).is_some() && !has_result();
        if !step.is(Flags::VM_COUNTER) || (is_store && !self.stores_count_as_loads) {
            return None;
        }
        let name = || program.instruction(index).map_or("", |instruction| instruction.mnemonic().name());
        match self.is_split {
            true if step.is(Flags::VSAMPLE) => Some(Queue::Sample),
            true if step.is(Flags::VIMAGE) && name().contains("_bvh") => Some(Queue::Ray),
            true if !step.is(Flags::LOADS) && name().starts_with("global_wb") => None,
            _ => Some(Queue::Vector),
        }
    }

    pub fn counter(&self, queue: Queue) -> Counter {
        match (queue, self.is_split) {
            (Queue::Lds | Queue::Scalar, false) => Counter::Lgkmcnt,
            (_, false) => Counter::Vmcnt,
            (Queue::Vector, true) => Counter::Loadcnt,
            (Queue::Sample, true) => Counter::Samplecnt,
            (Queue::Ray, true) => Counter::Bvhcnt,
            (Queue::Lds, true) => Counter::Dscnt,
            (Queue::Scalar, true) => Counter::Kmcnt,
        }
    }
}

#[inline]
pub(super) fn is_flat(step: &Step) -> bool {
    step.is(Flags::FLAT) && !step.is(Flags::GLOBAL | Flags::SCRATCH)
}

#[inline]
fn returns_a_message(program: &Program<'_>, index: usize, step: &Step) -> bool {
    static RETURNS: PerMnemonic<bool> =
        PerMnemonic::new(|it| it.name().starts_with("s_sendmsg_rtn") || it.name() == "s_get_barrier_state");
    step.is(Flags::SOP1) && program.instruction(index).is_some_and(|it| *RETURNS.get(it.mnemonic()))
}

fn queues_of(counter: Counter) -> &'static [Queue] {
    match counter {
        Counter::Vmcnt | Counter::Loadcnt => &[Queue::Vector],
        Counter::Lgkmcnt => &[Queue::Lds, Queue::Scalar],
        Counter::Dscnt => &[Queue::Lds],
        Counter::Kmcnt => &[Queue::Scalar],
        Counter::Samplecnt => &[Queue::Sample],
        Counter::Bvhcnt => &[Queue::Ray],
        _ => &[],
    }
}

/// The layout of a wait's immediate on a candidate.
#[inline]
pub(super) fn layout(instruction: &Instruction, candidate: Candidate) -> Option<&'static Wait> {
    static LAYOUTS: PerMnemonic<Vec<&Wait>> =
        PerMnemonic::new(|it| operand_names().waits.iter().filter(|wait| wait.mnemonic == it.name()).collect());
    LAYOUTS.get(instruction.mnemonic()).iter().copied().find(|wait| candidate.is_in(wait.on))
}

/// Other waits are for stores, exports or arithmetic, which are not followed.
pub(in crate::flow) fn is_wait_for_loads(program: &Program<'_>, index: usize) -> bool {
    counts(program, index).iter().any(Option::is_some)
}

/// A count that is not known is taken for 0.
pub(super) fn counts(program: &Program<'_>, index: usize) -> Counts {
    const EVERYTHING: Counts = [Some(0); QUEUES];
    let Some(instruction) = program.instruction(index) else { return EVERYTHING };
    let Some(wait) = layout(instruction, instruction.candidate()) else {
        return if instruction.mnemonic().name() == "s_wait_idle" { EVERYTHING } else { [None; QUEUES] };
    };
    let Some(operand) = instruction.last_operand() else { return EVERYTHING };
    if operand.role == Role::Waitcnt {
        // A bare number has another meaning in each generation, and gfx12 ignores it.
        let is_ambiguous = !program.listing.candidates.is_within(wait.on)
            && !program.listing.operand_text(index, &operand).contains("cnt");
        if is_ambiguous || instruction.candidate().is_in(SPLIT_COUNTERS) {
            return EVERYTHING;
        }
    }
    let mut counts = [None; QUEUES];
    for (counter, count) in wait.counts(operand.value.integer().unwrap_or(0)) {
        queues_of(counter).iter().for_each(|queue| counts[*queue as usize] = Some(count as u8));
    }
    counts
}
