//! Which registers are read again before they are overwritten. A read counts only if it is sure.

use amdhsa_isa::RegisterSet;

use super::solver::{Analysis, Code, unite};

struct Liveness<'a> {
    code: &'a Code<'a>,
    /// What the arms of undecidable conditions overwrite. The graph has a path past all arms, which no build may have.
    overwritten_in_arms: RegisterSet,
}

impl Analysis for Liveness<'_> {
    type State = RegisterSet;
    type Note = ();
    const IS_BACKWARD: bool = true;

    fn transfer(&mut self, index: usize, after: &RegisterSet, _: &mut Vec<()>) -> RegisterSet {
        let (block, effects) = (&self.code.graph.blocks[index], &self.code.effects()[index]);
        let kept = *after - if block.is_fork { self.overwritten_in_arms } else { effects.overwrites };
        if block.is_certain { kept | effects.reads } else { kept }
    }

    fn join(state: &mut RegisterSet, other: &RegisterSet) -> bool {
        unite(state, other)
    }
}

/// Tells `visit` what is live after each of the items, which are sorted. It is given their places in that list.
pub(super) fn after_each(code: &Code<'_>, items: &[usize], mut visit: impl FnMut(usize, &RegisterSet)) -> Option<()> {
    if items.is_empty() {
        return Some(());
    }
    let arms = code.graph.blocks.iter().zip(code.effects()).filter(|(block, _)| !block.is_certain);
    let overwritten_in_arms = arms.fold(RegisterSet::EMPTY, |all, (_, effects)| all | effects.overwrites);
    let at_ends = code.solve(&mut Liveness { code, overwritten_in_arms }, RegisterSet::EMPTY)?.states;
    let mut waiting = items.iter().copied().enumerate().rev().peekable();
    while let Some((_, last)) = waiting.peek() {
        let block = code.graph.block_of(*last);
        let (mut live, items) = (at_ends[block]?, code.graph.blocks[block].items.clone());
        for (index, step) in code.program.steps_in(items).rev() {
            if let Some((place, _)) = waiting.next_if(|(_, item)| *item == index) {
                visit(place, &live);
            }
            if step.has_unknown_effects() {
                live -= code.program.unknown_writes(index);
            }
            step.step_back(&mut live);
        }
    }
    Some(())
}
