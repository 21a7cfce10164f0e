//! An opcode: a mnemonic with one list of operands.

use std::fmt;

use super::candidates::Candidates;
use super::class::Class;
use super::flags::{Flags, Implicit, Suffixes, Unit};
use super::role::Role;
pub use super::tables::{Access, Slot};
use super::tables::{CLASSES, MNEMONICS, MnemonicRecord, OPCODES, OpcodeRecord, SLOTS, TRAITS, Traits};

/// The name of an instruction, without a suffix such as `_e64`. An alias is never one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mnemonic(pub(super) u16);

/// A mnemonic with one list of operands, on the processors that have it so.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opcode(pub(super) u16);

impl Mnemonic {
    #[inline(always)]
    fn record(self) -> MnemonicRecord {
        MnemonicRecord::of(&MNEMONICS[self.index()])
    }

    /// In alphabetical order.
    pub fn all() -> impl ExactSizeIterator<Item = Mnemonic> + Clone {
        (0..MNEMONICS.len() as u16).map(Mnemonic)
    }

    /// Its place in [`Mnemonic::all`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn name(self) -> &'static str {
        self.record().text
    }

    /// Where it exists under this name.
    #[inline]
    pub fn candidates(self) -> Candidates {
        self.record().candidates
    }

    /// In the order in which the assembler tries them. The second half of a dual instruction may have none.
    #[inline]
    pub fn opcodes(self) -> impl Iterator<Item = Opcode> + Clone {
        self.record().opcodes.map(|index| Opcode(index as u16))
    }
}

impl Opcode {
    #[inline(always)]
    fn record(self) -> OpcodeRecord {
        OpcodeRecord::of(&OPCODES[self.index()])
    }

    pub fn all() -> impl ExactSizeIterator<Item = Opcode> + Clone {
        (0..OPCODES.len() as u16).map(Opcode)
    }

    /// Its place in [`Opcode::all`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    fn traits(self) -> &'static Traits {
        &TRAITS[self.record().traits]
    }

    #[inline]
    pub fn mnemonic(self) -> Mnemonic {
        Mnemonic(self.record().mnemonic)
    }

    /// The mnemonic after the `::` of a dual instruction.
    #[inline]
    pub fn second(self) -> Option<Mnemonic> {
        if self.is(Flags::VOPD) { Some(Mnemonic(self.record().second)) } else { None }
    }

    #[inline]
    pub fn candidates(self) -> Candidates {
        self.record().candidates
    }

    /// The operands, and then the modifiers in the order that the assembler demands.
    #[inline]
    pub fn slots(self) -> &'static [Slot] {
        &SLOTS[self.record().slots]
    }

    /// The first slot with this role.
    pub fn slot(self, role: Role) -> Option<&'static Slot> {
        self.slots().iter().find(|slot| slot.role == role)
    }

    #[inline]
    pub fn flags(self) -> Flags {
        self.traits().flags
    }

    /// Whether it has any of these flags.
    #[inline]
    pub fn is(self, flags: Flags) -> bool {
        self.flags().intersects(flags)
    }

    #[inline]
    pub fn unit(self) -> Unit {
        self.traits().unit
    }

    /// In bytes, without a literal that it need not have.
    #[inline]
    pub fn size(self) -> u8 {
        self.traits().size
    }

    /// The suffixes with which it may be written.
    #[inline]
    pub fn suffixes(self) -> Suffixes {
        self.traits().suffixes
    }

    #[inline]
    pub fn implicit_reads(self) -> Implicit {
        self.traits().reads
    }

    #[inline]
    pub fn implicit_writes(self) -> Implicit {
        self.traits().writes
    }
}

impl Slot {
    #[inline]
    pub fn class(&self) -> &'static Class {
        &CLASSES[usize::from(self.class)]
    }
}

impl Access {
    #[inline]
    pub fn reads(self) -> bool {
        matches!(self, Access::Read | Access::ReadWritten)
    }

    #[inline]
    pub fn writes(self) -> bool {
        self != Access::Read
    }

    /// Whether no older value is left, if EXEC is ignored.
    #[inline]
    pub fn overwrites(self) -> bool {
        matches!(self, Access::Written | Access::ReadWritten)
    }
}

impl fmt::Debug for Mnemonic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}#{}", self.mnemonic(), self.0)
    }
}
