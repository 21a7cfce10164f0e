//! The arrays that `build.rs` makes of the tables, and the records in them.

use std::ops::Range;

use super::candidates::Candidates;
use super::class::{Class, Kinds, NumberType, SourceSyntax};
use super::flags::{Encoding, Flags, Implicit, Suffixes, Unit};
use super::role::{Modifier, Role};

/// Neighbours in another array.
#[derive(Clone, Copy)]
pub struct Run(u32, u16);

impl Run {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.0 as usize + usize::from(self.1)
    }
}

pub struct NameRecord {
    pub text: Run,
    pub meanings: Run,
    /// The bits of the modifiers that any of its opcodes takes.
    pub modifiers: u64,
    /// The fewest operands that stand before a modifier.
    pub first_modifier: u8,
    /// The roles of the first operands, where they have a syntax of their own.
    pub symbolic: [Option<Role>; 3],
    pub is_internal: bool,
}

pub struct MnemonicRecord {
    pub text: Run,
    pub opcodes: Run,
    pub candidates: Candidates,
}

pub struct OpcodeRecord {
    pub candidates: Candidates,
    pub mnemonic: u16,
    /// The mnemonic after `::`, or the first one again.
    pub second: u16,
    pub form: u16,
}

impl OpcodeRecord {
    const fn new(candidates: u64, mnemonic: u16, second: u16, form: u16) -> OpcodeRecord {
        OpcodeRecord { candidates: Candidates(candidates), mnemonic, second, form }
    }
}

/// What opcodes with the same operands and traits share.
pub struct Form {
    pub slots: Run,
    pub flags: Flags,
    pub encoding: Encoding,
    pub unit: Unit,
    pub size: u8,
    pub suffixes: Suffixes,
    pub reads: Implicit,
    pub writes: Implicit,
}

/// What an instruction does with the registers of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Written,
    /// Read and then written, as an accumulator is.
    ReadWritten,
    /// Some bits or lanes are written, and the others keep their value.
    PartlyWritten,
}

/// The place of one operand or modifier in an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub role: Role,
    pub access: Access,
    pub number_type: NumberType,
    pub is_optional: bool,
    /// Whether it follows the `::` of a dual instruction.
    pub is_second: bool,
    pub(super) class: u16,
}

include!(concat!(env!("OUT_DIR"), "/instructions.rs"));
