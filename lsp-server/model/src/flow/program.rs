//! The effects of each item of a listing, worked out once and packed for the analyses.

use std::ops::Range;

use amdhsa_isa::{
    Access, Candidates, Flags, Implicit, Instruction, Modifier, Operand, Places, Register, RegisterFile, RegisterSet,
    Role, Value,
};
use amdhsa_syntax::text::Span;

use super::kind::Kind;
use crate::Condition;
use crate::expand::Content;
use crate::listing::{ItemKind, Listing};

pub(super) const VECTOR_MEMORY: Flags = Flags::BUFFER.union(Flags::FLAT).union(Flags::IMAGE);
pub(super) const MEMORY: Flags = VECTOR_MEMORY.union(Flags::DS).union(Flags::SMEM).union(Flags::EXPORT);

pub(super) struct Program<'a> {
    pub listing: &'a Listing<'a>,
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

/// Registers that an instruction reads or writes. Its implicit reading of EXEC is left out.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub places: Places,
    pub access: Access,
    /// `None` if no operand names them.
    pub role: Option<Role>,
    /// Its place among the operands.
    operand: u8,
}

/// What earlier instructions have done to the meaning of a VGPR's name.
#[derive(Clone, Copy, Default)]
struct Naming {
    is_indexed: bool,
    is_banked: bool,
}

const USUAL_USES: usize = 4;

impl<'a> Program<'a> {
    /// `condition` is that under which the kernel is built.
    pub fn of(listing: &'a Listing<'a>, condition: &Condition) -> Program<'a> {
        let length = listing.items.len();
        let (steps, uses) = (Vec::with_capacity(length), Vec::with_capacity(USUAL_USES * length));
        let mut program = Program { listing, steps, uses, conditions: Vec::new(), transfers: Vec::new() };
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
                ItemKind::Instruction(instruction) => program.lower(instruction, &mut naming),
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
    fn lower(&mut self, instruction: &Instruction, naming: &mut Naming) -> Step {
        let (opcode, first_use) = (instruction.opcode(), self.uses.len());
        let flags = opcode.flags();
        let kind = Kind::of(instruction, flags);
        match kind {
            Kind::IndexingOn | Kind::IndexingOff => naming.is_indexed = kind == Kind::IndexingOn,
            // A branch can lead from under one bank to text below another, so this holds to the end.
            Kind::VgprBank => naming.is_banked |= instruction.operands().any(|it| it.value.integer() != Some(0)),
            _ => {}
        }
        let hides_vgprs = naming.is_banked || (naming.is_indexed && flags.contains(Flags::VALU));
        let mut is_blurred = false;
        for (position, operand) in instruction.operands().enumerate() {
            let Value::Register(mut register) = operand.value else {
                is_blurred |= matches!(operand.value, Value::Unknown | Value::UnknownRegister(_));
                continue;
            };
            if (hides_vgprs && register.file.is_vector())
                || (kind == Kind::Relative && is_indexed(instruction, &operand))
            {
                is_blurred = true;
                continue;
            }
            if kind == Kind::PackedPair && operand.access == Access::Read {
                register = chosen_of_pair(instruction, operand.role, register);
            }
            let places = Places::from(register);
            if !places.is_empty() {
                self.uses.push(Use {
                    places,
                    access: operand.access,
                    role: Some(operand.role),
                    operand: position as u8,
                });
            }
        }
        const FOLLOWED: Implicit = Implicit::VCC.union(Implicit::SCC).union(Implicit::M0);
        if opcode.implicit_reads().intersects(FOLLOWED)
            || !opcode.implicit_writes().is_empty()
            || flags.contains(Flags::DS)
        {
            self.add_implicit(instruction, kind, flags);
        }
        Step { flags, first_use: first_use as u32, use_count: (self.uses.len() - first_use) as u8, kind, is_blurred }
    }

    fn add_implicit(&mut self, instruction: &Instruction, kind: Kind, flags: Flags) {
        const LDS_BOUNDED_BY_M0: Candidates = Candidates::before(9, 0);
        let mut add = |register: Register, access| {
            self.uses.push(Use { places: register.into(), access, role: None, operand: u8::MAX });
        };
        let reads_m0 = || match flags.contains(Flags::DS) && instruction.operand(Role::Vaddr).is_some() {
            true => {
                instruction.has(Modifier::Gds)
                    || (accesses_lds(flags) && self.listing.candidates.is_within(LDS_BOUNDED_BY_M0))
            }
            false => instruction.opcode().implicit_reads().contains(Implicit::M0),
        };
        // The tables also have M0 read by what needs it only for some operands, such as a message or a barrier.
        if (flags.intersects(MEMORY) || kind == Kind::Relative) && reads_m0() {
            add(Register::M0, Access::Read);
        }
        for register in
            instruction.implicit_reads().filter(|it| matches!(it.file, RegisterFile::Vcc | RegisterFile::Scc))
        {
            add(register, Access::Read);
        }
        instruction.implicit_writes().for_each(|register| add(register, Access::Written));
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
        match (&self.listing.run(index).content, text.split_once(':').filter(|_| operand.role.modifier().is_some())) {
            (Content::Instructions(excerpt), Some((_, value))) => {
                excerpt.source.span(range.end - value.trim_start().len()..range.end)
            }
            _ => self.listing.operand_span(index, operand),
        }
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

    /// Whether some build surely has both items. Two separate `.if`s may never hold together.
    pub fn coexist(&self, one: usize, other: usize) -> bool {
        self.listing.condition(one).coexists_with(self.listing.condition(other))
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

impl Use {
    /// Whether no older value is left, if EXEC is ignored.
    #[inline]
    pub fn overwrites(&self) -> bool {
        matches!(self.access, Access::Written | Access::ReadWritten)
    }

    #[inline]
    pub fn is_in(&self, file: RegisterFile) -> bool {
        file.places().contains(&self.places.first())
    }

    pub fn narrowed_to(self, places: Places) -> Use {
        Use { places: self.places.shared_with(places), ..self }
    }

    #[inline]
    pub fn is_vector(&self) -> bool {
        self.places.first() < RegisterFile::Agpr.places().end
    }
}

/// Permutes and swizzles use the LDS unit, but none of its memory.
pub(super) fn accesses_lds(flags: Flags) -> bool {
    flags.contains(Flags::DS) && flags.intersects(Flags::LOADS | Flags::STORES) && !flags.contains(Flags::GWS)
}

fn is_indexed(instruction: &Instruction, operand: &Operand) -> bool {
    match instruction.mnemonic().name().split('_').nth(1) {
        Some("movrels") => operand.role != Role::Dst,
        Some("movreld") => operand.role == Role::Dst,
        _ => true,
    }
}

/// One register of the pair, if both halves of the result take that one.
fn chosen_of_pair(instruction: &Instruction, role: Role, pair: Register) -> Register {
    let source = [Role::Src0, Role::Src1, Role::Src2].iter().position(|it| *it == role).unwrap_or(0);
    let low = instruction.modifier_value(Modifier::OpSel);
    let high = match instruction.mnemonic().name() {
        "v_pk_mov_b32" => low,
        _ => instruction.modifier(Modifier::OpSelHi).map_or(Some(!0), |it| it.value.integer()),
    };
    match (low.map(|bits| bits >> source & 1), high.map(|bits| bits >> source & 1)) {
        (Some(low), Some(high)) if low == high && pair.count == 2 => {
            Register::new(pair.file, pair.first + low as u16, 1)
        }
        _ => pair,
    }
}
