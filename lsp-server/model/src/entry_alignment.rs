//! Whether the text before a kernel's label aligns it.

use amdhsa_schemas::generic::{OperandKind, generic_directive};
use amdhsa_syntax::asm::expression;
use amdhsa_syntax::text::Span;

use crate::expand::{Content, Run};
use crate::listing::ENTRY_ALIGNMENT;
use crate::{Descriptor, Model};

/// How many labels, and runs in other sections, may stand between an alignment and the label.
const MOST_RUNS_BETWEEN: usize = 64;

impl Model {
    /// The kernel's label, if it is sure that nothing puts it at a multiple of [`ENTRY_ALIGNMENT`].
    pub fn unaligned_entry(&self, descriptor: &Descriptor) -> Option<Span> {
        let routine = self.routines.of_descriptor(self.descriptors().element_offset(descriptor)?)?;
        let label = self.routines.runs(routine, &self.assembly).next()?;
        let Content::Label { at, .. } = label.content else { return None };
        let emits = |run: &&Run| run.section == label.section && !matches!(run.content, Content::Label { .. });
        let earlier = self.routines.runs(routine.checked_sub(1)?, &self.assembly).rev();
        let is_unaligned = match earlier.take(MOST_RUNS_BETWEEN).find(emits) {
            Some(run) => {
                label.condition.implies(&run.condition) && !self.may_align(run) && self.ends_unaligned(routine - 1)
            }
            // It starts its section, which has the greatest alignment of anything in it.
            None => {
                let mut all = (0..=routine).flat_map(|routine| self.routines.runs(routine, &self.assembly));
                self.routines.count() == 2 && !all.any(|run| emits(&run) && self.may_align(run))
            }
        };
        Some(at).filter(|_| is_unaligned && self.knows_all_symbols())
    }

    /// Only instructions and smaller alignments are sure not to.
    fn may_align(&self, run: &Run) -> bool {
        let Content::Data(statements) = &run.content else { return matches!(run.content, Content::Unknown(_)) };
        statements.each().any(|mut cursor| {
            let kind = generic_directive(cursor.word()).and_then(|it| Some(it.operands.first()?.1));
            cursor.skip_blanks();
            let is_number = cursor.byte().is_some_and(|byte| byte.is_ascii_digit());
            let value = expression::known(&mut cursor, &self.symbols().at(run.time)).filter(|_| is_number);
            match (kind, value) {
                (Some(OperandKind::Exponent), Some(power)) => power >= ENTRY_ALIGNMENT.ilog2().into(),
                (Some(OperandKind::Alignment), Some(bytes)) => bytes >= ENTRY_ALIGNMENT.into(),
                _ => true,
            }
        })
    }

    /// Code may fill a whole number of blocks on purpose.
    fn ends_unaligned(&self, routine: usize) -> bool {
        let Some(listing) = self.routines.listing(routine, &self.assembly) else { return false };
        let last = (0..listing.items.len())
            .rev()
            .find_map(|index| Some(listing.items[index].address + u32::from(listing.instruction(index)?.size()?)));
        last.is_none_or(|end| end % ENTRY_ALIGNMENT != 0)
    }
}
