//! The wait states after an MFMA, which depend on how many passes it takes.

use amdhsa_isa::{Candidate, Candidates, Flags, Instruction, Matrix, Places, Role};
use amdhsa_schemas::wait_states::{Family, MatrixClass, MatrixStates, wait_states};

use super::Shortage;
use crate::code_facts::{HazardCause, MatrixUse};
use crate::effects::Kind;
use crate::effects::events::is_valu;
use crate::flow::program::{MEMORY, Program, Use};

/// The MFMAs that are under way.
pub(super) struct Matrices {
    /// Those that have such instructions. There are none unless all do.
    candidates: Vec<Candidate>,
    running: Vec<Running>,
    /// When the matrix unit takes its next instruction.
    free_at: u32,
    /// Most kernels repeat one instruction.
    last: Option<(amdhsa_isa::Opcode, Timing)>,
}

struct Running {
    index: usize,
    time: u32,
    timing: Timing,
    result: Use,
    addend: Option<Use>,
}

/// The least states, and the most passes, of all candidates.
#[derive(Clone, Copy)]
struct Timing {
    states: MatrixStates,
    longest: u32,
}

impl Matrices {
    pub fn new(all: Candidates) -> Matrices {
        let known = wait_states().matrices.iter().fold(Candidates::NONE, |known, row| known | row.on);
        let candidates = if all.is_within(known) { all.iter().collect() } else { Vec::new() };
        Matrices { candidates, running: Vec::new(), free_at: 0, last: None }
    }

    pub fn drain(&mut self) {
        self.running.clear();
    }

    /// An instruction for the matrix unit stalls until the one before has had its passes.
    pub fn issue_time(&mut self, program: &Program<'_>, index: usize, now: u32) -> u32 {
        let timing = program.instruction(index).and_then(|instruction| self.timing(instruction));
        let stalls = timing.is_none_or(|timing| timing.states.class == MatrixClass::Xdl) && !self.running.is_empty();
        if stalls { now.max(self.free_at) } else { now }
    }

    /// `now` is the time after its issue.
    pub fn start(&mut self, program: &Program<'_>, index: usize, now: u32) {
        let step = program.steps[index];
        let timing = program.instruction(index).and_then(|instruction| self.timing(instruction));
        let (Some(timing), Some(&result)) = (timing, step.with_role(Role::Dst)) else { return self.drain() };
        self.running.retain(|earlier| !earlier.result.places.overlaps(result.places));
        self.running.push(Running { index, time: now, timing, result, addend: step.with_role(Role::Src2).copied() });
        if timing.states.class == MatrixClass::Xdl {
            self.free_at = now + timing.states.passes - 1;
        }
    }

    #[inline]
    pub fn are_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn look_back(&mut self, program: &Program<'_>, index: usize, now: u32, worst: &mut Option<Shortage>) {
        self.running.retain(|earlier| now - earlier.time < earlier.timing.longest);
        let step = program.steps[index];
        // Sources come first, so that an instruction which reads and writes is said to read.
        for used in step.uses.iter().rev().filter(|used| used.is_vector()) {
            for place in 0..self.running.len() {
                let earlier = &self.running[place];
                let overwrites_addend =
                    used.access.writes() && earlier.addend.is_some_and(|it| it.places.overlaps(used.places));
                if used.places.overlaps(earlier.result.places) || overwrites_addend {
                    self.judge(program, index, used, place, now).into_iter().for_each(|it| it.keep_if_worse(worst));
                }
            }
        }
    }

    fn judge(&mut self, program: &Program<'_>, index: usize, used: &Use, place: usize, now: u32) -> Option<Shortage> {
        let step = program.steps[index];
        let own = if step.kind == Kind::Mfma { self.timing(program.instruction(index)?) } else { None };
        let earlier = &self.running[place];
        let (states, touches_result) = (&earlier.timing.states, used.places.overlaps(earlier.result.places));
        let (how, needed) = match (step.kind, used.role) {
            (Kind::Mfma, _) if !touches_result || !used.access.reads() => return None,
            (Kind::Mfma, Some(Role::Src2 | Role::Dst)) if own?.states.class != states.class => return None,
            (Kind::Mfma, Some(Role::Src2 | Role::Dst)) if used.places == earlier.result.places => {
                (MatrixUse::SameAddend, states.same_addend)
            }
            (Kind::Mfma, Some(Role::Src2 | Role::Dst)) => (MatrixUse::OverlappingAddend, states.overlapping_addend),
            (Kind::Mfma, _) => (MatrixUse::Factor, states.factor),
            _ if !touches_result => (MatrixUse::AddendOverwritten, states.addend_overwritten),
            _ if used.access.reads() && step.is(MEMORY) => (MatrixUse::Read, states.stored),
            _ if used.access.reads() => (MatrixUse::Read, states.read),
            _ if is_valu(step) || step.is(Flags::LOADS | Flags::DS) => (MatrixUse::Overwritten, states.overwritten),
            _ => return None,
        };
        let present = now - earlier.time;
        let theirs: Places = if touches_result { earlier.result.places } else { earlier.addend?.places };
        let used = used.narrowed_to(theirs);
        let cause = HazardCause::Matrix { how, passes: states.passes };
        (present < needed).then_some(Shortage {
            producer: earlier.index,
            used,
            cause,
            family: Family::Mfma,
            needed,
            present,
        })
    }

    fn timing(&mut self, instruction: &Instruction) -> Option<Timing> {
        let matrix = Matrix::of(instruction.mnemonic())?;
        // Only with `f8f6f4` do modifiers choose the passes.
        if let Some((_, timing)) =
            self.last.filter(|(opcode, _)| *opcode == instruction.opcode() && matrix.a != "f8f6f4")
        {
            return Some(timing);
        }
        let row = |candidate: &Candidate| {
            let passes = u32::from(instruction.passes(*candidate)?);
            let fits =
                |row: &&MatrixStates| row.passes == passes && candidate.is_in(row.on) && row.class.may_take(matrix.a);
            wait_states().matrices.iter().find(fits).copied()
        };
        let states = self.candidates.iter().map(row).reduce(|one, other| Some(one?.least_with(&other?)))??;
        let timing = Timing { states, longest: states.longest() };
        self.last = Some((instruction.opcode(), timing));
        Some(timing)
    }
}
