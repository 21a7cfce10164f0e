//! The registers that an instruction reads and writes.

use amdhsa_schemas::instructions::{Access, Implicit};

use crate::instruction::{Instruction, Value};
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
        implicit(self.opcode.implicit_reads(), self.candidate.wave_size())
    }

    /// What it writes without naming it.
    #[inline]
    pub fn implicit_writes(&self) -> impl Iterator<Item = Register> + use<> {
        implicit(self.opcode.implicit_writes(), self.candidate.wave_size())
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
