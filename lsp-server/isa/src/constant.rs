//! How numbers are encoded as sources: inline in the instruction word, or as a literal after it.

use amdhsa_schemas::instructions::{Candidate, Candidates, Flags, Kinds, NumberType, Opcode, Slot, SourceSyntax};
use half::{bf16, f16};

/// The encoding of a number as a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// The code in the source's field: 128 to 208 for integers, and 240 to 248 for floats.
    Inline(u8),
    Literal(u32),
    Literal64(u64),
}

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer(i64),
    Float(f64),
}

/// What is written around a number.
#[derive(Clone, Copy)]
pub(crate) struct Written {
    pub negated: bool,
    pub absolute: bool,
    pub literal: bool,
    pub literal64: bool,
}

pub(crate) const FIRST_FLOAT_CODE: u8 = 240;
/// The inline floats in the order of their codes. The last is 1/2π, which came with gfx8.
pub(crate) const INLINE_FLOATS: [f64; 9] =
    [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, f64::from_bits(0x3fc4_5f30_6dc9_c882)];
const WITH_LITERAL64: Candidates = Candidates::since(12, 5);

/// The ways to store a float.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    F16,
    Bf16,
    F32,
    F64,
}

impl Format {
    pub fn bits_of(self, float: f64) -> u64 {
        match self {
            Format::F16 => f16::from_f64(float).to_bits().into(),
            Format::Bf16 => bf16::from_f64(float).to_bits().into(),
            Format::F32 => (float as f32).to_bits().into(),
            Format::F64 => float.to_bits(),
        }
    }

    /// The code of the inline float with these bits.
    pub fn inline_code(self, bits: u64, candidate: Candidate) -> Option<u8> {
        const F16: [u64; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
        const BF16: [u64; 9] = [0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22];
        let place = match self {
            Format::F16 => F16.iter().position(|it| *it == bits),
            Format::Bf16 => BF16.iter().position(|it| *it == bits),
            Format::F32 | Format::F64 => INLINE_FLOATS.iter().position(|it| self.bits_of(*it) == bits),
        };
        place.filter(|place| *place < 8 || candidate.major() >= 8).map(|place| FIRST_FLOAT_CODE + place as u8)
    }

    /// The format of a float that is written for an operand of this type.
    pub fn of(number_type: NumberType) -> Format {
        use NumberType::*;
        match number_type {
            F16 | PackedF16 | PackedF16Literal | Literal16 => Format::F16,
            Bf16 | PackedBf16 => Format::Bf16,
            I64 | F64 | Literal64 => Format::F64,
            None | I16 | I32 | F32 | PackedI16 | Packed32 | Literal32 => Format::F32,
        }
    }
}

/// The code of an integer that is inline.
#[inline]
pub(crate) fn integer_code(integer: i64) -> Option<u8> {
    match integer {
        0..=64 => Some(128 + integer as u8),
        -16..0 => Some(192 + integer.unsigned_abs() as u8),
        _ => None,
    }
}

/// Whether the opcode always has a literal for this operand, which its size includes.
pub(crate) fn is_own_literal(slot: &Slot) -> bool {
    matches!(slot.number_type, NumberType::Literal16 | NumberType::Literal32 | NumberType::Literal64)
}

#[inline]
pub(crate) fn may_add_literal(slot: &Slot) -> bool {
    slot.number_type != NumberType::None && slot.class().wave64.contains(Kinds::U8)
}

pub(crate) fn size_of_relocation(slot: &Slot, candidate: Candidate) -> u8 {
    if Format::of(slot.number_type) == Format::F64 && candidate.is_in(WITH_LITERAL64) { 8 } else { 4 }
}

/// As `addLiteralImmOperand` and `getLitEncoding` in LLVM 22.
pub(crate) fn encode(
    number: Number,
    written: Written,
    slot: &Slot,
    opcode: Opcode,
    candidate: Candidate,
) -> Option<Constant> {
    use NumberType::*;
    let number_type = slot.number_type;
    if number_type == None {
        return Option::None;
    }
    let number =
        if slot.class().syntax == SourceSyntax::Plain { with_sign(number, written, number_type) } else { number };
    let format = Format::of(number_type);
    let bits = match number {
        Number::Integer(integer) => integer as u64,
        // This spelling of 1/2π would round away from the inline constant.
        Number::Float(0.15915494) if format == Format::Bf16 => 0x3e22,
        Number::Float(float) => format.bits_of(float),
    };
    let may_be_inline = !written.literal && !written.literal64 && !is_own_literal(slot);
    if may_be_inline && let Some(code) = inline_code(bits, number_type, candidate) {
        return Some(Constant::Inline(code));
    }
    if format != Format::F64 {
        let is_short = matches!(number_type, I16 | F16 | Bf16 | Literal16);
        return Some(Constant::Literal(if is_short { u32::from(bits as u16) } else { bits as u32 }));
    }
    let may_be_long = candidate.is_in(WITH_LITERAL64) && !opcode.is(Flags::VOP3) && !written.literal;
    let fits_32_bits = i32::try_from(bits as i64).is_ok() || u32::try_from(bits).is_ok();
    if number_type == I64 {
        let is_long = may_be_long && (written.literal64 || i32::try_from(bits).is_err());
        return Some(if is_long { Constant::Literal64(bits) } else { Constant::Literal(bits as u32) });
    }
    // A literal of 32 bits is the high half of a double.
    let is_high_half = matches!(number, Number::Integer(_)) && fits_32_bits && !written.literal64;
    let bits = if is_high_half { bits << 32 } else { bits };
    if may_be_inline && let Some(code) = inline_code(bits, number_type, candidate) {
        return Some(Constant::Inline(code));
    }
    let is_long = number_type == Literal64 || (may_be_long && (written.literal64 || bits as u32 != 0));
    Some(if is_long { Constant::Literal64(bits) } else { Constant::Literal((bits >> 32) as u32) })
}

/// An encoding with no bits for `-` and `|x|` takes them as part of the number.
fn with_sign(number: Number, written: Written, number_type: NumberType) -> Number {
    let changed = |bits: u64, sign: u64| {
        let bits = if written.absolute { bits & !sign } else { bits };
        if written.negated { bits ^ sign } else { bits }
    };
    let width = match Format::of(number_type) {
        Format::F16 | Format::Bf16 => 16,
        Format::F32 => 32,
        Format::F64 => 64,
    };
    match number {
        Number::Integer(integer) => Number::Integer(changed(integer as u64, 1 << (width - 1)) as i64),
        Number::Float(float) => Number::Float(f64::from_bits(changed(float.to_bits(), 1 << 63))),
    }
}

fn inline_code(bits: u64, number_type: NumberType, candidate: Candidate) -> Option<u8> {
    use NumberType::*;
    let (integer, bits) = match number_type {
        PackedF16Literal => return Option::None,
        F16 | Bf16 => (i64::from(bits as i16), u64::from(bits as u16)),
        I64 | F64 => (bits as i64, bits),
        _ => (i64::from(bits as i32), u64::from(bits as u32)),
    };
    integer_code(integer).or_else(|| Format::of(number_type).inline_code(bits, candidate))
}
