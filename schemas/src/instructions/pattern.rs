//! The machine words of opcodes, for gfx8 and later. Up to four words are one little-endian number.

use std::ops::Range;

use super::candidates::Candidates;
use super::opcode::Opcode;
use super::tables::{FIELDS, Fields, LAYOUTS, PATTERNS, PRINTED_SUFFIXES, RUNS};

/// The value of the field of a register or a source. Its low byte is the hardware's code of a scalar source, or the
/// number of a vector register.
pub mod code {
    pub const VECTOR: u64 = 1 << 8;
    pub const AGPR: u64 = 1 << 9;
    pub const HIGH_HALF: u64 = 1 << 10;
    pub const NEG: u64 = 1 << 11;
    pub const ABS: u64 = 1 << 12;
    pub const SEXT: u64 = 1 << 13;
    pub const OFF: u64 = 1 << 14;
    /// A compare with SDWA writes VCC, whatever the rest of the field says.
    pub const IMPLIED_VCC: u64 = 1 << 15;
}

/// How one opcode is encoded on some candidates.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub opcode: Opcode,
    /// The words with each field at its base value.
    pub bits: u128,
    /// The bits that tell it from other opcodes.
    pub mask: u128,
    /// The bits that LLVM's disassembler does not look at, and its assembler writes as in `bits`.
    pub ignored: u128,
    /// What the disassembler appends to the mnemonic.
    pub suffix: &'static str,
    /// Whether it prints even a small plain number in hexadecimal.
    pub is_hexadecimal: bool,
    fields: Range<usize>,
}

/// Where one operand or modifier lies in the words.
#[derive(Clone, Copy)]
pub struct Field {
    pub base: u64,
    runs: &'static [[u8; 6]],
}

impl Pattern {
    pub fn all_on(candidates: Candidates) -> impl Iterator<Item = Pattern> {
        PATTERNS.iter().filter(move |record| candidates.intersects(Candidates(Fields(*record).bits()))).map(Pattern::of)
    }

    fn of(record: &[u8; 28]) -> Pattern {
        let mut own = Fields(record);
        let (_candidates, bits, opcode) = (own.bits(), own.words(), Opcode(own.number()));
        let mut layout = Fields(&LAYOUTS[usize::from(own.number())]);
        let (used, ignored, fields) = (layout.words(), layout.words(), layout.run());
        let (suffix, is_hexadecimal) = (PRINTED_SUFFIXES[usize::from(layout.number())], layout.number() != 0);
        let mask = (u128::MAX >> (128 - 8 * opcode.size())) & !used & !ignored;
        Pattern { opcode, bits, mask, ignored, suffix, is_hexadecimal, fields }
    }

    /// One for each slot of the opcode.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        FIELDS[self.fields.clone()].iter().map(|record| {
            let mut fields = Fields(record);
            Field { base: fields.number().into(), runs: &RUNS[fields.run()] }
        })
    }
}

impl Field {
    /// The value, given the bits in which the words differ from the pattern's. A bit of the value may lie in several
    /// places, and there is no value if they disagree.
    #[inline]
    pub fn value(self, difference: u128) -> Option<u64> {
        let (mut change, mut seen) = (0, 0);
        for (place, ones, bit) in self.runs() {
            let part = ((difference >> place) as u64 & ones) << bit;
            if (change ^ part) & seen & ones << bit != 0 {
                return None;
            }
            (change, seen) = (change | part, seen | ones << bit);
        }
        Some(self.base ^ change)
    }

    /// The bits of the value that the words hold.
    #[inline]
    pub fn value_bits(self) -> u64 {
        self.runs().fold(0, |all, (_, ones, bit)| all | ones << bit)
    }

    /// For each run its place in the words, as many ones as it is wide, and its place in the value.
    #[inline]
    fn runs(self) -> impl Iterator<Item = (u16, u64, u16)> {
        self.runs.iter().map(|record| {
            let mut fields = Fields(record);
            (fields.number() % 128, u64::MAX >> (64 - fields.number()), fields.number() % 64)
        })
    }
}
