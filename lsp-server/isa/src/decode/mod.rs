//! Turns machine words into the instructions that source text gives, for gfx8 and later.

mod index;
mod modifiers;
mod operands;
mod print;
mod repeats;
#[cfg(test)]
mod tests;

use amdhsa_schemas::instructions::{Candidate, Candidates, Flags, Kinds, Mnemonic, Pattern, Role};
use smallvec::SmallVec;

use self::operands::Decoder;
pub use self::repeats::Repeats;
use crate::checks;
use crate::fault::Verdict;
use crate::instruction::{Instruction, Operand, Operands, Value};
use crate::kinds;
use crate::register::Register;

/// One instruction out of machine code.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub instruction: Instruction,
    /// In bytes, with its literal.
    pub size: usize,
    pattern: &'static Pattern,
    /// Whether the assembler would encode each operand so, and write the bits outside them so.
    is_canonical: bool,
}

impl Decoded {
    /// Whether it is what stands between and after functions.
    pub fn is_filler(&self) -> bool {
        match self.instruction.mnemonic().name() {
            "s_nop" => self.instruction.integer(Role::Immediate) == Some(0),
            name => name == "s_code_end",
        }
    }
}

/// In bytes.
pub const LONGEST_INSTRUCTION: usize = 20;

/// Decodes the instruction at the start of the bytes. There is none if they are cut short, or hold an opcode or an
/// operand that the assembler does not have.
pub fn decode(bytes: &[u8], candidate: Candidate) -> Option<Decoded> {
    let words = words_of(bytes);
    let mut matching = index::patterns(candidate, words as u32).filter(|it| (words ^ it.bits) & it.mask == 0);
    matching.find_map(|pattern| decode_as(pattern, bytes, words, candidate))
}

/// The bytes that an instruction which cannot be decoded is likely to have, so that its second word is not taken
/// for another.
pub fn likely_size(first_word: u32, candidate: Candidate) -> usize {
    // Buffers, long dual instructions, images, samples and flat accesses.
    let is_long =
        candidate.major() >= 12 && matches!(first_word >> 24, 0xc4..=0xc7 | 0xcf..=0xd3 | 0xe4..=0xe7 | 0xec..=0xef);
    if is_long { 12 } else { one_word_or_more(first_word) }
}

#[inline]
fn one_word_or_more(first_word: u32) -> usize {
    let [low, second, ..] = first_word.to_le_bytes();
    let has_second_word = match first_word >> 30 {
        3 => true,
        2 => low == u8::MAX || second == u8::MAX,
        // A literal, DPP or SDWA.
        _ => matches!(first_word & 0x1ff, 233 | 234 | 249 | 250 | 255),
    };
    if has_second_word { 8 } else { 4 }
}

#[inline]
fn words_of(bytes: &[u8]) -> u128 {
    let padded = || bytes.iter().rev().fold(0, |words, byte| words << 8 | u128::from(*byte));
    bytes.first_chunk().map_or_else(padded, |first| u128::from_le_bytes(*first))
}

fn decode_as(pattern: &'static Pattern, bytes: &[u8], words: u128, candidate: Candidate) -> Option<Decoded> {
    let (opcode, difference) = (pattern.opcode, words ^ pattern.bits);
    let instruction =
        Instruction { stored: Operands::new(), start: 0, length: 0, opcode, candidate, mnemonic_length: 0 };
    // Where there is a long encoding of dual instructions, the assembler always takes it for a dot product.
    let is_dot = |mnemonic: Mnemonic| mnemonic.name().contains("dot2acc");
    let is_lengthened = opcode.second().is_some_and(|second| is_dot(second) || is_dot(opcode.mnemonic()))
        && candidate.is_in(const { Candidates::since(12, 5) });
    let is_canonical = difference & pattern.ignored == 0 && !is_lengthened;
    let decoded = Decoded { instruction, size: opcode.size().into(), pattern, is_canonical };
    let mut decoder = Decoder { decoded, bytes };
    for (place, (slot, field)) in opcode.slots().iter().zip(pattern.fields()).enumerate() {
        let value = field.value(difference)?;
        match slot.role.modifier() {
            Some(modifier) => modifiers::decode(&mut decoder, place, modifier, field, value)?,
            None => decoder.operand(place, slot, field, value)?,
        }
    }
    let mut decoded = decoder.decoded;
    bytes.get(..decoded.size)?;
    if opcode.is(Flags::IMAGE | Flags::MAI | Flags::WMMA) {
        choose_widths(&mut decoded.instruction)?;
    }
    decoded.instruction.settle_access();
    Some(decoded)
}

fn passes_checks(instruction: &Instruction) -> bool {
    let mut verdict = Verdict::new(instruction.candidate.alone());
    checks::check(instruction, "", &mut verdict);
    !verdict.is_rejected()
}

/// Some operands are as wide as the modifiers make them, and the checks know how. The narrowest that pass are right.
fn choose_widths(instruction: &mut Instruction) -> Option<()> {
    let slots = instruction.opcode.slots();
    let has_choice =
        |place: usize| (slots[place].class().wave64 & (kinds::VGPRS - Kinds::V1_HIGH)).bits().count_ones() > 1;
    let is_open = |at: &usize| has_choice(instruction.stored[*at].slot.into());
    let open: SmallVec<[usize; 2]> = (0..instruction.stored.len()).filter(is_open).collect();
    // The count of an image's addresses is a choice too, but among opcodes.
    let has_addresses = instruction.is(Flags::IMAGE) && instruction.operand(Role::Vaddr).is_some();
    if open.is_empty() && !has_addresses {
        return Some(());
    }
    while !passes_checks(instruction) {
        // The widths count up like the digits of a number.
        open.iter().find(|at| widen(instruction, **at))?;
    }
    // The assembler lets 8 registers stand for an address of 5 to 7 that has no opcode. The disassembler does not.
    let is_rounded = |address: Operand| {
        address.value.register().is_some_and(|it| it.count == 8) && !address.slot.class().wave64.contains(Kinds::V7)
    };
    if !open.is_empty() && instruction.operand(Role::Vaddr).is_some_and(is_rounded) { None } else { Some(()) }
}

/// Gives an operand the next width that its slot takes, or else the first again.
fn widen(instruction: &mut Instruction, at: usize) -> bool {
    let stored = &mut instruction.stored[at];
    let Some(register) = stored.value().register() else { return false };
    let taken = instruction.opcode.slots()[usize::from(stored.slot)].class().wave64;
    let fits =
        |it: &Register| kinds::of_register(*it).intersects(taken) && instruction.candidate.is_in(it.candidates());
    let mut widths = (1..=16).map(|count| Register { count, ..register }).filter(fits);
    let next = widths.clone().find(|it| it.count > register.count);
    stored.set_value(Value::Register(next.or_else(|| widths.next()).unwrap_or(register)));
    next.is_some()
}
