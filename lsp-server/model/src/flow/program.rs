//! The effects of each item of a listing, packed for the analyses.

use std::ops::Range;

use amdhsa_isa::{Flags, Instruction, Operand, RegisterSet, Role};
use amdhsa_syntax::text::Span;

use crate::Condition;
use crate::effects::{Effects, Kind, LDS_BOUNDED_BY_M0};
pub(super) use crate::effects::{MEMORY, Use, VECTOR_MEMORY, accesses_lds};
use crate::listing::{ItemKind, Known, Listing};

pub(super) struct Program<'a> {
    pub listing: &'a Listing<'a>,
    /// That under which the kernel is built.
    condition: Condition,
    /// One for each item.
    pub steps: Vec<Step>,
    uses: Vec<Use>,
    /// Each item at which the condition changes, and the new one unless the kernel is sure to have it.
    pub conditions: Vec<(usize, Option<&'a Condition>)>,
    /// The items that end a block.
    pub transfers: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub flags: Flags,
    first_use: u32,
    use_count: u8,
    pub kind: Kind,
    /// Whether it names or indexes registers whose numbers are not known. Those have no [`Use`].
    pub is_blurred: bool,
}

/// What earlier instructions have done to the meaning of a VGPR's name.
#[derive(Clone, Copy, Default)]
struct Naming {
    is_indexed: bool,
    is_banked: bool,
}

const USUAL_USES: usize = 4;

impl<'a> Program<'a> {
    pub fn of(listing: &'a Listing<'a>, condition: &Condition) -> Program<'a> {
        let length = listing.items.len();
        let (steps, uses) = (Vec::with_capacity(length), Vec::with_capacity(USUAL_USES * length));
        let mut program = Program {
            listing,
            condition: condition.clone(),
            steps,
            uses,
            conditions: Vec::new(),
            transfers: Vec::new(),
        };
        let (mut naming, mut current, mut is_excluded) = (Naming::default(), condition, false);
        for (index, item) in listing.items.iter().enumerate() {
            let own = listing.condition(index);
            if own != current {
                let is_certain = condition.implies(own);
                (current, is_excluded) = (own, !is_certain && own.excludes(condition));
                if !is_excluded {
                    program.conditions.push((index, Some(own).filter(|_| !is_certain)));
                }
            }
            let bare = |kind| Step { flags: Flags::empty(), first_use: 0, use_count: 0, kind, is_blurred: false };
            let step = match &item.kind {
                _ if is_excluded => bare(Kind::Nothing),
                ItemKind::Instruction(known) => program.add_effects(known, &mut naming),
                ItemKind::Label(_) => bare(Kind::Nothing),
                ItemKind::Padding => bare(Kind::Padding),
                ItemKind::Unknown => bare(Kind::Opaque),
            };
            if step.kind.ends_block() {
                program.transfers.push(index);
            }
            program.steps.push(step);
        }
        program
    }

    #[inline]
    fn add_effects(&mut self, known: &Known, naming: &mut Naming) -> Step {
        let Effects { flags, kind, .. } = known.effects;
        match kind {
            Kind::IndexingOn | Kind::IndexingOff => naming.is_indexed = kind == Kind::IndexingOn,
            // A branch can lead from under one bank to text below another, so this holds to the end.
            Kind::VgprBank => naming.is_banked = true,
            _ => {}
        }
        let hides_vgprs = naming.is_banked || (naming.is_indexed && flags.contains(Flags::VALU));
        let is_unusual =
            hides_vgprs || (flags.contains(Flags::DS) && self.listing.candidates.is_within(LDS_BOUNDED_BY_M0));
        let unusual = is_unusual.then(|| Effects::of(&known.instruction, self.listing.candidates, hides_vgprs));
        let (effects, first_use) = (unusual.as_ref().unwrap_or(&known.effects), self.uses.len() as u32);
        effects.uses.iter().for_each(|used| self.uses.push(*used));
        Step { flags, first_use, use_count: effects.uses.len() as u8, kind, is_blurred: effects.is_blurred }
    }

    #[inline]
    pub fn uses(&self, step: &Step) -> &[Use] {
        &self.uses[step.first_use as usize..][..step.use_count.into()]
    }

    /// The steps of these items, each with its index.
    #[inline]
    pub fn steps_in(&self, items: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
        items.clone().zip(&self.steps[items])
    }

    #[inline]
    pub fn instruction(&self, index: usize) -> Option<&'a Instruction> {
        self.listing.items[index].instruction()
    }

    #[inline]
    pub fn with_role(&self, step: &Step, role: Role) -> Option<&Use> {
        self.uses(step).iter().find(|used| used.role == Some(role))
    }

    pub fn operand(&self, index: usize, used: &Use) -> Option<Operand> {
        self.instruction(index)?.operands().nth(used.operand.into())
    }

    /// That of the operand or, for registers that are not named, of the instruction.
    pub fn span_of(&self, index: usize, used: &Use) -> Span {
        let operand = self.operand(index, used);
        operand.map_or_else(|| self.listing.span(index), |operand| self.listing.operand_span(index, &operand))
    }

    /// An operand without the keyword and colon that a modifier has.
    pub fn value_span(&self, index: usize, operand: &Operand) -> Span {
        let (text, range) = (self.listing.operand_text(index, operand), operand.range());
        let value = text.split_once(':').filter(|_| operand.role.modifier().is_some());
        self.listing.part_span(index, value.map_or(range.start, |(_, it)| range.end - it.trim_start().len())..range.end)
    }

    /// What a step may write that its uses do not show.
    #[cold]
    pub fn unknown_writes(&self, index: usize) -> RegisterSet {
        let Some(instruction) = self.instruction(index).filter(|_| self.steps[index].kind != Kind::Opaque) else {
            return RegisterSet::all();
        };
        let uses = self.uses(&self.steps[index]);
        let written = instruction.operands().enumerate().filter(|(_, operand)| operand.access.writes());
        let hidden = written.filter(|(position, _)| uses.iter().all(|used| usize::from(used.operand) != *position));
        let files = hidden.filter_map(|(_, operand)| operand.value.register()).map(|it| RegisterSet::of_file(it.file));
        files.fold(instruction.unknown_writes(), |all, file| all | file)
    }

    /// Whether every build with the item `later` has `earlier` too. An arm may be one that no build takes.
    pub fn is_built_with(&self, later: usize, earlier: usize) -> bool {
        let (later, earlier) = (self.listing.condition(later), self.listing.condition(earlier));
        self.condition.implies(earlier) || later.implies(earlier)
    }
}

impl Step {
    #[inline]
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline]
    pub fn has_unknown_effects(&self) -> bool {
        self.is_blurred || self.kind == Kind::Opaque
    }
}
