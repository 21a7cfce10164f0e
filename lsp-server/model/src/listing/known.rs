//! Instructions with all that follows from each alone. Lines that read alike share one.

use std::num::NonZeroU8;
use std::ops::Index;

use amdhsa_isa::{Candidates, Flags, Instruction, Reading};
use once_cell::race::OnceBox;

use crate::effects::Step;

/// No more than this are kept from one listing to the next.
const MOST_KEPT: usize = 1 << 15;

pub(crate) struct Known {
    pub instruction: Instruction,
    pub step: Step,
    /// The other results of [`Known::step_if`].
    unusual_steps: OnceBox<[Step; 3]>,
}

/// Those that are kept come first.
#[derive(Clone, Copy)]
pub struct KnownId(u32);

/// What it takes to list an instruction, which spares a look at the memory of the rest.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub id: KnownId,
    /// Those that accept it.
    pub candidates: Candidates,
    /// Of its text.
    pub length: u16,
    pub size: Option<NonZeroU8>,
    pub is_branch: bool,
}

#[derive(Default)]
pub(super) struct Store {
    kept: Vec<Known>,
    /// Those that serve only the present listing.
    passing: Vec<Known>,
}

impl Known {
    /// As [`Step::of`].
    #[inline]
    pub fn step_if(&self, hides_vgprs: bool, m0_bounds_lds: bool) -> &Step {
        let Some(index) = (usize::from(hides_vgprs) + 2 * usize::from(m0_bounds_lds)).checked_sub(1) else {
            return &self.step;
        };
        let step = |(hides_vgprs, m0_bounds_lds)| Step::of(&self.instruction, hides_vgprs, m0_bounds_lds);
        &self.unusual_steps.get_or_init(|| [(true, false), (false, true), (true, true)].map(step).into())[index]
    }
}

impl KnownId {
    /// Whether it outlasts the present listing.
    pub(super) fn is_kept(self) -> bool {
        (self.0 as usize) < MOST_KEPT
    }
}

impl Store {
    pub fn with_capacity(kept: usize) -> Store {
        Store { kept: Vec::with_capacity(kept), passing: Vec::new() }
    }

    pub fn add(&mut self, instruction: Instruction, candidates: Candidates, may_recur: bool) -> Summary {
        let is_kept = may_recur && !self.is_full();
        let all = if is_kept { &mut self.kept } else { &mut self.passing };
        let (step, size) = (Step::of(&instruction, false, false), instruction.size().and_then(NonZeroU8::new));
        let (length, is_branch) = (instruction.range().len() as u16, step.is(Flags::BRANCH | Flags::CALL));
        let id = KnownId((all.len() + if is_kept { 0 } else { MOST_KEPT }) as u32);
        all.push(Known { instruction: instruction.relative(), step, unusual_steps: OnceBox::new() });
        Summary { id, candidates, length, size, is_branch }
    }

    /// For a line that has needed more thought. `None` if it is rejected.
    pub fn add_reading(&mut self, Reading { instruction, candidates, .. }: Reading) -> Option<Summary> {
        Some(self.add(instruction.filter(|_| !candidates.is_empty())?, candidates, false))
    }

    /// For the latest, if no item has come of it.
    pub fn take_back(&mut self, id: KnownId) {
        if let Some(index) = (id.0 as usize).checked_sub(MOST_KEPT) {
            self.passing.truncate(index);
        }
    }

    pub fn end_listing(&mut self) {
        self.passing.clear();
    }

    pub fn is_full(&self) -> bool {
        self.kept.len() == MOST_KEPT
    }
}

impl Index<KnownId> for Store {
    type Output = Known;

    #[inline]
    fn index(&self, id: KnownId) -> &Known {
        self.kept.get(id.0 as usize).unwrap_or_else(|| &self.passing[id.0 as usize - MOST_KEPT])
    }
}
