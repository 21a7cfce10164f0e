//! What one instruction does to registers, in the form that the analyses of `flow` need.

pub(crate) mod events;
mod kind;

use amdhsa_isa::{
    Access, Flags, Implicit, Instruction, Modifier, Operand, Places, Register, RegisterFile, RegisterSet, Role, Value,
};
use events::Events;
pub(crate) use kind::Kind;
use smallvec::SmallVec;

pub(crate) const VECTOR_MEMORY: Flags = Flags::BUFFER.union(Flags::FLAT).union(Flags::IMAGE);
pub(crate) const MEMORY: Flags = VECTOR_MEMORY.union(Flags::DS).union(Flags::SMEM).union(Flags::EXPORT);

/// It is worked out once for all lines that read alike. Every analysis reads it, so it fills just one cache line.
#[repr(align(64))]
pub(crate) struct Step {
    pub flags: Flags,
    pub kind: Kind,
    /// Whether it names or indexes registers whose numbers are not known. Those have no [`Use`].
    pub is_blurred: bool,
    pub events: Events,
    pub uses: SmallVec<[Use; 4]>,
}

const _: () = assert!(size_of::<Step>() == 64);

/// Registers that an instruction reads or writes. Its implicit reading of EXEC is left out.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub places: Places,
    pub access: Access,
    /// `None` if no operand names them.
    pub role: Option<Role>,
    /// Its place among the operands.
    pub operand: u8,
}

impl Step {
    /// For an item that is no instruction.
    pub const fn bare(kind: Kind) -> Step {
        Step { flags: Flags::empty(), kind, uses: SmallVec::new_const(), is_blurred: false, events: Events::NONE }
    }

    /// With `hides_vgprs`, an earlier instruction has changed what the name of a VGPR means.
    pub fn of(instruction: &Instruction, hides_vgprs: bool, m0_bounds_lds: bool) -> Step {
        let (opcode, flags) = (instruction.opcode(), instruction.opcode().flags());
        let kind = Kind::of(instruction, flags);
        let mut step = Step { flags, ..Step::bare(kind) };
        for (position, operand) in instruction.operands().enumerate() {
            let Value::Register(mut register) = operand.value else {
                step.is_blurred |= matches!(operand.value, Value::Unknown | Value::UnknownRegister(_));
                continue;
            };
            if (hides_vgprs && register.file.is_vector())
                || (kind == Kind::Relative && is_indexed(instruction, &operand))
            {
                step.is_blurred = true;
                continue;
            }
            if kind == Kind::PackedPair && operand.access == Access::Read {
                register = chosen_of_pair(instruction, operand.role, register);
            }
            let (places, access) = (Places::from(register), operand.access);
            if !places.is_empty() {
                step.uses.push(Use { places, access, role: Some(operand.role), operand: position as u8 });
            }
        }
        const FOLLOWED: Implicit = Implicit::VCC.union(Implicit::SCC).union(Implicit::M0);
        if opcode.implicit_reads().intersects(FOLLOWED)
            || !opcode.implicit_writes().is_empty()
            || flags.contains(Flags::DS)
        {
            step.add_implicit(instruction, m0_bounds_lds);
        }
        step.events = Events::of(&step);
        step
    }

    #[inline]
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline]
    pub fn has_unknown_effects(&self) -> bool {
        self.is_blurred || self.kind == Kind::Opaque
    }

    #[inline]
    pub fn with_role(&self, role: Role) -> Option<&Use> {
        self.uses.iter().find(|used| used.role == Some(role))
    }

    /// Whether it reads or writes any of these.
    #[inline]
    pub fn touches(&self, set: &RegisterSet) -> bool {
        self.uses.iter().any(|used| set.overlaps(used.places))
    }

    #[inline]
    pub fn add_reads_to(&self, set: &mut RegisterSet) {
        self.uses.iter().filter(|used| used.access.reads()).for_each(|used| set.insert(used.places));
    }

    #[inline]
    pub fn add_writes_to(&self, set: &mut RegisterSet) {
        self.uses.iter().filter(|used| used.access.writes()).for_each(|used| set.insert(used.places));
    }

    /// Turns what is live after the instruction into what is live before it.
    #[inline]
    pub fn step_back(&self, live: &mut RegisterSet) {
        self.uses.iter().filter(|used| used.access.overwrites()).for_each(|used| live.remove(used.places));
        self.add_reads_to(live);
    }

    fn add_implicit(&mut self, instruction: &Instruction, m0_bounds_lds: bool) {
        let Step { flags, kind, .. } = *self;
        let mut add = |register: Register, access| {
            self.uses.push(Use { places: register.into(), access, role: None, operand: u8::MAX });
        };
        let reads_m0 = || match flags.contains(Flags::DS) && instruction.operand(Role::Vaddr).is_some() {
            true => instruction.has(Modifier::Gds) || (accesses_lds(flags) && m0_bounds_lds),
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
}

impl Use {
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
pub(crate) fn accesses_lds(flags: Flags) -> bool {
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
    let source = Role::SOURCES.iter().position(|it| *it == role).unwrap_or(0);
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
