//! The registers that an instruction reads and writes.

use amdhsa_schemas::instructions::{Access, Flags, Implicit, Modifier};

use crate::instruction::{Instruction, Value};
use crate::named::policy::bits;
use crate::register::{Register, RegisterFile};
use crate::register_set::RegisterSet;

impl Instruction {
    /// What it reads, named or not. A register that it only partly writes is not read.
    #[inline]
    pub fn reads(&self) -> RegisterSet {
        self.named(Access::reads).chain(self.implicit_reads()).collect()
    }

    /// What it may change, in whole or in part.
    #[inline]
    pub fn writes(&self) -> RegisterSet {
        self.named(Access::writes).chain(self.implicit_writes()).collect()
    }

    /// What it writes in whole, so that no older value is left, if EXEC is ignored.
    #[inline]
    pub fn overwrites(&self) -> RegisterSet {
        let is_whole = |access| matches!(access, Access::Written | Access::ReadWritten);
        self.named(is_whole).chain(self.implicit_writes()).collect()
    }

    /// The registers that it may read besides, through operands that are not known.
    pub fn unknown_reads(&self) -> RegisterSet {
        self.unknown(Access::reads)
    }

    /// The registers that it may write besides, through operands that are not known.
    pub fn unknown_writes(&self) -> RegisterSet {
        self.unknown(Access::writes)
    }

    /// What it reads without naming it.
    #[inline]
    pub fn implicit_reads(&self) -> impl Iterator<Item = Register> + use<> {
        let uses_gds = self.is(Flags::DS) && self.has(Modifier::Gds);
        let reads = self.opcode.implicit_reads() | if uses_gds { Implicit::M0 } else { Implicit::empty() };
        implicit(reads, self.candidate.wave_size())
    }

    /// What it writes without naming it.
    #[inline]
    pub fn implicit_writes(&self) -> impl Iterator<Item = Register> + use<> {
        implicit(self.opcode.implicit_writes(), self.candidate.wave_size())
    }

    /// Corrects the access of the first operand, where that depends on more than the opcode.
    #[inline]
    pub(crate) fn settle_access(&mut self) {
        let Some(first) = self.stored.first() else { return };
        let is_half = first.value().register().is_some_and(|register| register.half.is_some());
        if (is_half || self.is(Flags::ATOMIC | Flags::SDWA | Flags::DPP | Flags::VOP3_OP_SEL)) && first.access.writes()
        {
            self.stored[0].access = self.settled_access(first.access, is_half);
        }
    }

    fn settled_access(&self, access: Access, is_half: bool) -> Access {
        const WHOLE_REGISTER: i64 = 6;
        const KEEP_THE_REST: i64 = 2;
        let value_or = |modifier, default| self.modifier(modifier).map_or(Some(default), |it| it.value.integer());
        let is_partial = if self.is(Flags::ATOMIC) {
            let returns = self.modifier_value(Modifier::CachePolicy).is_none_or(|policy| policy & bits::GLC != 0);
            return if access == Access::ReadWritten && !returns { Access::Read } else { access };
        } else if self.is(Flags::SDWA) {
            value_or(Modifier::DstSel, WHOLE_REGISTER) != Some(WHOLE_REGISTER)
                && value_or(Modifier::DstUnused, KEEP_THE_REST).is_none_or(|unused| unused == KEEP_THE_REST)
        } else if self.is(Flags::DPP) && access == Access::PartlyWritten {
            // Every lane is written if none is masked, and none lacks a source.
            const LAST_QUAD_PERM: i64 = 0xff;
            let is_unmasked =
                [Modifier::RowMask, Modifier::BankMask].iter().all(|mask| value_or(*mask, 15) == Some(15));
            let is_permutation = value_or(Modifier::DppControl, 0).is_some_and(|control| control <= LAST_QUAD_PERM);
            let is_whole = is_unmasked && (is_permutation || self.has(Modifier::BoundCtrl));
            return if is_whole && !is_half && !self.has(Modifier::OpSel) { Access::Written } else { access };
        } else {
            let sources = self.operands().filter(|it| it.role.is_source()).count();
            !self.is(Flags::VOP3P)
                && self.modifier_value(Modifier::OpSel).is_none_or(|halves| halves >> sources & 1 != 0)
        };
        if access == Access::Written && (is_half || is_partial) { Access::PartlyWritten } else { access }
    }

    #[inline]
    fn named(&self, wanted: impl Fn(Access) -> bool) -> impl Iterator<Item = Register> {
        let registers = self.stored.iter().filter(move |it| wanted(it.access)).filter_map(|it| it.value().register());
        let lanes = self.candidate.wave_size();
        registers.map(move |register| match register.file {
            RegisterFile::Vccz => lane_mask(Register::VCC, lanes),
            RegisterFile::Execz => lane_mask(Register::EXEC, lanes),
            RegisterFile::LdsDirect => Register::M0,
            _ => register,
        })
    }

    fn unknown(&self, wanted: impl Fn(Access) -> bool) -> RegisterSet {
        let mut set = RegisterSet::EMPTY;
        for operand in self.operands().filter(|operand| wanted(operand.access)) {
            match operand.value {
                Value::UnknownRegister(file) => set |= RegisterSet::of_file(file),
                Value::Unknown => set |= crate::kinds::registers_among(operand.slot.class().kinds()),
                _ => {}
            }
        }
        set
    }
}

#[inline]
fn lane_mask(register: Register, lanes: u32) -> Register {
    Register { count: (lanes / 32) as u8, ..register }
}

#[inline]
fn implicit(used: Implicit, lanes: u32) -> impl Iterator<Item = Register> {
    let all = [
        (Implicit::EXEC, lane_mask(Register::EXEC, lanes)),
        (Implicit::VCC, lane_mask(Register::VCC, lanes)),
        (Implicit::SCC, Register::SCC),
        (Implicit::M0, Register::M0),
        (Implicit::MODE, Register::MODE),
        (Implicit::FLAT_SCRATCH, Register::FLAT_SCRATCH),
    ];
    all.into_iter().filter(move |(flag, _)| used.contains(*flag)).map(|(_, register)| register)
}
