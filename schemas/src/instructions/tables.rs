//! The arrays that `build.rs` makes of the tables, and the records in them.

use std::ops::Range;

use super::candidates::Candidates;
use super::class::{Class, Kinds, NumberType, SourceSyntax};
use super::flags::{Flags, Implicit, Suffixes, Unit};
use super::role::{Modifier, Role};

/// The records of `$bytes` bytes each in a file of `build.rs`'s.
macro_rules! records {
    ($name:literal, $bytes:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bin")).as_chunks::<$bytes>().0
    };
}

static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/text.txt"));
pub static NAME_BUCKETS: &[[u8; 2]] = records!("buckets", 2);
pub static NAMES: &[[u8; 20]] = records!("names", 20);
pub static MEANINGS: &[[u8; 10]] = records!("meanings", 10);
pub static MNEMONICS: &[[u8; 16]] = records!("mnemonics", 16);
pub static OPCODES: &[[u8; 18]] = records!("opcodes", 18);
pub static PATTERNS: &[[u8; 28]] = records!("patterns", 28);
pub static LAYOUTS: &[[u8; 40]] = records!("layouts", 40);
pub static FIELDS: &[[u8; 6]] = records!("fields", 6);
pub static RUNS: &[[u8; 6]] = records!("runs", 6);

/// Takes the fields of a record in order. Once inlined, a field that nothing uses costs nothing.
pub struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    #[inline(always)]
    fn take<const BYTES: usize>(&mut self) -> [u8; BYTES] {
        let (bytes, rest) = self.0.split_first_chunk().expect("`build.rs` writes whole records");
        self.0 = rest;
        *bytes
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        u64::from_le_bytes(self.take())
    }

    #[inline(always)]
    pub fn words(&mut self) -> u128 {
        u128::from_le_bytes(self.take())
    }

    #[inline(always)]
    pub fn number(&mut self) -> u16 {
        u16::from_le_bytes(self.take())
    }

    /// Neighbours in another array.
    #[inline(always)]
    pub fn run(&mut self) -> Range<usize> {
        let start = usize::from(self.number());
        start..start + usize::from(self.number())
    }

    #[inline(always)]
    fn text(&mut self) -> &'static str {
        let start = 2 * usize::from(self.number());
        TEXT.get(start..start + usize::from(self.number())).unwrap_or_default()
    }
}

pub struct NameRecord {
    pub candidates: Candidates,
    pub text: &'static str,
    pub meanings: Range<usize>,
    pub syntax: usize,
    pub is_internal: bool,
}

impl NameRecord {
    #[inline(always)]
    pub fn of(record: &[u8; 20]) -> NameRecord {
        let mut fields = Fields(record);
        let (candidates, text, meanings) = (Candidates(fields.bits()), fields.text(), fields.run());
        NameRecord { candidates, text, meanings, syntax: fields.number().into(), is_internal: fields.number() != 0 }
    }
}

pub struct MnemonicRecord {
    pub candidates: Candidates,
    pub text: &'static str,
    pub opcodes: Range<usize>,
}

impl MnemonicRecord {
    #[inline(always)]
    pub fn of(record: &[u8; 16]) -> MnemonicRecord {
        let mut fields = Fields(record);
        MnemonicRecord { candidates: Candidates(fields.bits()), text: fields.text(), opcodes: fields.run() }
    }
}

pub struct OpcodeRecord {
    pub candidates: Candidates,
    pub slots: Range<usize>,
    pub traits: usize,
    pub mnemonic: u16,
    /// The mnemonic after `::`, or the first one again.
    pub second: u16,
}

impl OpcodeRecord {
    #[inline(always)]
    pub fn of(record: &[u8; 18]) -> OpcodeRecord {
        let mut fields = Fields(record);
        let (candidates, slots, traits) = (Candidates(fields.bits()), fields.run(), fields.number().into());
        OpcodeRecord { candidates, slots, traits, mnemonic: fields.number(), second: fields.number() }
    }
}

/// What a reader must know of a name before it has chosen an opcode.
pub struct Syntax {
    /// The bits of the modifiers that any of its opcodes takes.
    pub modifiers: u64,
    /// The fewest operands that stand before a modifier.
    pub first_modifier: u8,
    /// The roles of the first operands, where they have a syntax of their own.
    pub symbolic: [Option<Role>; 3],
}

/// What an opcode is, apart from its operands.
pub struct Traits {
    pub flags: Flags,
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
