//! Where a fix can put in an instruction.

use amdhsa_isa::Role;

use super::kind::Kind;
use super::long_jumps::LONGEST_SEQUENCE;
use super::solver::Code;
use crate::code_facts::Gap;
use crate::expand::Content;

impl Code<'_> {
    pub fn gap_before(&self, index: usize) -> Option<Gap> {
        let listing = self.program.listing;
        let Content::Instructions(excerpt) = &listing.run(index).content else { return None };
        if *self.has_fixed_distances.get_or_init(|| self.program.transfers.iter().any(|it| self.is_fixed(*it))) {
            return None;
        }
        let first_word = excerpt.source.span(self.program.instruction(index)?.mnemonic_range());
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
