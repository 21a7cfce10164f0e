//! Where a fix can put in an instruction.

use amdhsa_isa::Role;

use super::long_jumps::LONGEST_SEQUENCE;
use super::solver::Code;
use crate::code_facts::Gap;
use crate::effects::Kind;

impl Code<'_> {
    pub fn gap_before(&self, index: usize) -> Option<Gap> {
        let listing = self.program.listing;
        let has_fixed_distances = || self.program.transfers.iter().any(|it| self.is_fixed(*it));
        if listing.is_decoded(index) || *self.has_fixed_distances.get_or_init(has_fixed_distances) {
            return None;
        }
        let first_word = listing.part_span(index, self.program.instruction(index)?.mnemonic_range());
        Some(Gap { first_word, previous: listing.span(index.checked_sub(1)?) })
    }

    /// Whether a branch or a jump may count its distance in numbers, which another instruction would put wrong.
    fn is_fixed(&self, index: usize) -> bool {
        let (program, blocks) = (&self.program, &self.graph.blocks);
        match (program.steps[index].kind, blocks[self.graph.block_of(index)].jump) {
            (Kind::IndirectJump, Some(target)) => program.steps[blocks[target].items.start].kind != Kind::Nothing,
            // It may be a return, which goes to wherever its call stands.
            (Kind::IndirectJump, None) => {
                program.steps[..index].iter().rev().take(LONGEST_SEQUENCE).any(|it| it.kind == Kind::GetPc)
            }
            _ => program.instruction(index).is_some_and(|branch| branch.integer(Role::Target).is_some()),
        }
    }
}
