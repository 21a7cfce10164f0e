//! The step that each item of a listing takes, for the analyses.

use std::ops::Range;

use amdhsa_isa::{Candidates, Flags, Instruction, Operand, RegisterSet};
use amdhsa_syntax::text::Span;

use crate::Condition;
use crate::effects::Kind;
pub(super) use crate::effects::{MEMORY, Step, Use, VECTOR_MEMORY, accesses_lds};
use crate::listing::{Item, ItemKind, Listing};

pub(super) struct Program<'a> {
    pub listing: &'a Listing<'a>,
    /// That under which the kernel is built.
    condition: Condition,
    /// One for each item.
    pub steps: Vec<&'a Step>,
    /// Each item at which the condition changes, and the new one unless the kernel is sure to have it.
    pub conditions: Vec<(usize, Option<&'a Condition>)>,
    /// The items that end a block.
    pub transfers: Vec<usize>,
}

const LDS_BOUNDED_BY_M0: Candidates = Candidates::before(9, 0);

static NOTHING: Step = Step::bare(Kind::Nothing);
static PADDING: Step = Step::bare(Kind::Padding);
static OPAQUE: Step = Step::bare(Kind::Opaque);

impl<'a> Program<'a> {
    pub fn of(listing: &'a Listing<'a>, condition: &Condition) -> Program<'a> {
        let (mut steps, mut conditions) = (Vec::with_capacity(listing.items.len()), Vec::new());
        let (mut current, mut is_excluded) = (condition, false);
        for (run, items) in listing.by_run() {
            if run.condition != *current {
                current = &run.condition;
                let is_certain = condition.implies(current);
                is_excluded = !is_certain && current.excludes(condition);
                if !is_excluded {
                    conditions.push((steps.len(), Some(&run.condition).filter(|_| !is_certain)));
                }
            }
            let step_of = |(index, item): (usize, &Item)| match item.kind {
                _ if is_excluded => &NOTHING,
                ItemKind::Instruction(id) => &listing.known(index, id).step,
                ItemKind::Label(_) => &NOTHING,
                ItemKind::Padding => &PADDING,
                ItemKind::Unknown => &OPAQUE,
            };
            steps.extend((steps.len()..steps.len() + items.len()).zip(items).map(step_of));
        }
        // This is the first look at each step. In a loop this short, the processor fetches many at once.
        let (mut transfers, mut renames) = (Vec::new(), false);
        for (index, step) in steps.iter().enumerate() {
            if step.kind.ends_block() {
                transfers.push(index);
            }
            renames |= matches!(step.kind, Kind::IndexingOn | Kind::VgprBank);
        }
        let m0_bounds_lds = listing.candidates.is_within(LDS_BOUNDED_BY_M0);
        if renames || m0_bounds_lds {
            take_unusual_steps(listing, &mut steps, m0_bounds_lds);
        }
        Program { listing, condition: condition.clone(), steps, conditions, transfers }
    }

    /// The steps of these items, each with its index.
    #[inline]
    pub fn steps_in(&self, items: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &'a Step)> {
        items.clone().zip(self.steps[items].iter().copied())
    }

    #[inline]
    pub fn instruction(&self, index: usize) -> Option<&'a Instruction> {
        self.listing.instruction(index)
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
        let uses = &self.steps[index].uses;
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

/// For code in which earlier instructions change what the name of a VGPR means, or in which M0 bounds LDS.
fn take_unusual_steps<'a>(listing: &'a Listing<'a>, steps: &mut [&'a Step], m0_bounds_lds: bool) {
    let (mut is_indexed, mut is_banked) = (false, false);
    for (index, (step, item)) in steps.iter_mut().zip(&listing.items).enumerate() {
        match step.kind {
            Kind::Nothing => continue,
            Kind::IndexingOn => is_indexed = true,
            Kind::IndexingOff => is_indexed = false,
            // A branch can lead from under one bank to text below another, so this holds to the end.
            Kind::VgprBank => is_banked = true,
            _ => {}
        }
        if let ItemKind::Instruction(id) = item.kind {
            let hides_vgprs = is_banked || (is_indexed && step.is(Flags::VALU));
            *step = listing.known(index, id).step_if(hides_vgprs, m0_bounds_lds && step.is(Flags::DS));
        }
    }
}
