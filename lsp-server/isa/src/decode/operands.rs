//! Decodes registers, constants and the other operands.

use amdhsa_schemas::instructions::{Candidate, Field, Flags, Kinds, NumberType, Role, Slot, code, features};

use super::Decoded;
use crate::constant::{self, Constant, FIRST_FLOAT_CODE, Format, INLINE_FLOATS};
use crate::instruction::{SourceModifiers, Stored, Value};
use crate::kinds;
use crate::register::{Half, Register, RegisterFile};

const LITERAL: u8 = 255;
const LITERAL_64: u8 = 254;

pub struct Decoder<'a> {
    pub decoded: Decoded,
    pub bytes: &'a [u8],
}

impl Decoder<'_> {
    #[inline]
    pub fn push(&mut self, place: usize, value: Value, modifiers: SourceModifiers) {
        let instruction = &mut self.decoded.instruction;
        let mut stored = Stored::new(value);
        (stored.slot, stored.modifiers, stored.access) =
            (place as u8, modifiers, instruction.opcode.slots()[place].access);
        instruction.stored.push(stored);
    }

    #[inline]
    pub fn operand(&mut self, place: usize, slot: &Slot, field: Field, value: u64) -> Option<()> {
        let taken = kinds::taken_by(slot.class(), self.decoded.instruction.candidate.alone());
        if !taken.intersects(kinds::REGISTERS | Kinds::OFF) {
            self.number(place, slot, field, value);
            return Some(());
        }
        let mut modifiers = SourceModifiers::empty();
        modifiers.set(SourceModifiers::NEG, value & code::NEG != 0);
        modifiers.set(SourceModifiers::ABS, value & code::ABS != 0);
        modifiers.set(SourceModifiers::SEXT, value & code::SEXT != 0);
        let register = if value & code::OFF != 0 {
            self.decoded.is_canonical &= value as u8 == 0;
            self.push(place, Value::Off, modifiers);
            return Some(());
        } else if value & code::VECTOR != 0 {
            self.vector_register(slot, taken, value)
        } else if value & code::AGPR != 0 && field.base & code::AGPR == 0 {
            return None;
        } else {
            let code = self.scalar_code(field, value);
            let Some(register) = scalar_register(code, taken, self.decoded.instruction.candidate) else {
                return self.constant(place, slot, taken, code, modifiers);
            };
            // The assembler takes these by accident. The codes of `null` and `exec` are `off`, with an opcode of its own.
            let is_vector_only = taken.intersects(kinds::VGPRS | kinds::AGPRS) && !taken.intersects(kinds::SGPRS);
            if is_vector_only
                || (slot.role == Role::Saddr && matches!(register.file, RegisterFile::Null | RegisterFile::Exec))
            {
                return None;
            }
            register
        };
        let exists = register.is_aligned() && self.decoded.instruction.candidate.is_in(register.candidates());
        if !exists || !kinds::of_register(register).intersects(taken) {
            return None;
        }
        self.push(place, Value::Register(register), modifiers);
        Some(())
    }

    #[inline]
    fn vector_register(&self, slot: &Slot, taken: Kinds, value: u64) -> Register {
        let instruction = &self.decoded.instruction;
        let mut first = u16::from(value as u8);
        let mut is_agpr = value & code::AGPR != 0;
        if matches!(slot.role, Role::Data | Role::Data1) {
            // One bit speaks for the result and the data of a memory instruction.
            let earlier = || instruction.register(Role::Dst).or_else(|| instruction.register(Role::Data));
            is_agpr |= taken.intersects(kinds::AGPRS) && earlier().is_some_and(|it| it.file == RegisterFile::Agpr);
        } else if slot.is_second && slot.role == Role::Dst && !instruction.is(Flags::VOPD3) {
            // Of the two results of a dual instruction, one is even and one is odd.
            first |= instruction.register(Role::Dst).map_or(0, |other| !other.first & 1);
        }
        let file = if is_agpr { RegisterFile::Agpr } else { RegisterFile::Vgpr };
        if !taken.contains(Kinds::HALF) {
            return Register::new(file, first, kinds::narrowest(file, taken));
        }
        // In a short encoding, the top bit of the number is the half.
        let first = if taken.contains(Kinds::HALF_HIGH) { first } else { first & 127 };
        let half = if value & code::HIGH_HALF != 0 { Half::High } else { Half::Low };
        Register { file, first, count: 1, half: Some(half) }
    }

    #[inline]
    fn scalar_code(&mut self, field: Field, value: u64) -> u8 {
        const VCC: u8 = 106;
        if value & code::IMPLIED_VCC != 0 {
            self.decoded.is_canonical &= value as u8 == 0;
            return VCC;
        } else if value as u8 == VCC && field.value_bits() & code::IMPLIED_VCC != 0 {
            self.decoded.is_canonical = false;
        }
        value as u8
    }

    fn constant(
        &mut self,
        place: usize,
        slot: &Slot,
        taken: Kinds,
        code: u8,
        modifiers: SourceModifiers,
    ) -> Option<()> {
        let (value, expected) = match code {
            _ if !taken.contains(Kinds::SMALL) => return None,
            128..=192 => (Value::Integer(i64::from(code) - 128), Constant::Inline(code)),
            193..=208 => (Value::Integer(192 - i64::from(code)), Constant::Inline(code)),
            // LLVM prints these as the bits of a half, which it then assembles to a literal.
            FIRST_FLOAT_CODE..=248 if slot.number_type == NumberType::I16 => (
                Value::Integer(Format::F16.bits_of(inline_float(code, slot.number_type)) as i64),
                Constant::Inline(code),
            ),
            FIRST_FLOAT_CODE..=248 => (Value::Float(inline_float(code, slot.number_type)), Constant::Inline(code)),
            LITERAL | LITERAL_64 if constant::may_add_literal(slot) => self.literal(code)?,
            _ => return None,
        };
        self.push(place, value, modifiers);
        if !self.encodes_as(expected) && !matches!(expected, Constant::Inline(_)) {
            self.decoded.instruction.stored.last_mut()?.modifiers |=
                if code == LITERAL { SourceModifiers::LIT } else { SourceModifiers::LIT64 };
        }
        self.decoded.is_canonical &= self.encodes_as(expected);
        Some(())
    }

    /// Whether the assembler gives this for the last operand.
    fn encodes_as(&self, expected: Constant) -> bool {
        let instruction = &self.decoded.instruction;
        instruction.last_operand().and_then(|operand| instruction.constant(&operand)) == Some(expected)
    }

    /// All sources share one literal, which is the opcode's own if it has one.
    fn literal(&mut self, code: u8) -> Option<(Value, Constant)> {
        let (opcode, candidate) = (self.decoded.instruction.opcode, self.decoded.instruction.candidate);
        let (length, size) = (if code == LITERAL { 4 } else { 8 }, usize::from(opcode.size()));
        let has_room = !opcode.is(Flags::VOP3) || candidate.is_in(features::VOP3_LITERAL);
        let start = if opcode.slots().iter().any(constant::is_own_literal) { size.checked_sub(length)? } else { size };
        let has_another_length = self.decoded.size > size && self.decoded.size != start + length;
        if !has_room || has_another_length || (code == LITERAL_64 && !candidate.is_in(features::LITERALS_64_BIT)) {
            return None;
        }
        self.decoded.size = start + length;
        let bits =
            self.bytes.get(start..start + length)?.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
        let constant = if code == LITERAL { Constant::Literal(bits as u32) } else { Constant::Literal64(bits) };
        Some((Value::Integer(bits as i64), constant))
    }

    /// An operand that is only ever a number.
    fn number(&mut self, place: usize, slot: &Slot, field: Field, value: u64) {
        let candidate = self.decoded.instruction.candidate;
        let is_signed = slot.role == Role::Target || (slot.role == Role::Soffset && candidate.major() >= 9);
        let number = if is_signed { signed(value, field) } else { value as i64 };
        // A double whose low half is zero is written as its high half.
        let is_long = slot.number_type == NumberType::Literal64 && value as u32 != 0;
        let number = if slot.number_type == NumberType::Literal64 && !is_long { (value >> 32) as i64 } else { number };
        let needs_mark = is_long && (u32::try_from(number).is_ok() || i32::try_from(number).is_ok());
        if !(slot.is_optional && slot.role == Role::Immediate && number == 0) {
            self.push(
                place,
                Value::Integer(number),
                if needs_mark { SourceModifiers::LIT64 } else { SourceModifiers::empty() },
            );
        }
    }
}

/// The value of a field whose top bit is a sign.
#[inline]
pub fn signed(value: u64, field: Field) -> i64 {
    let unused = field.value_bits().leading_zeros().min(63);
    (value as i64) << unused >> unused
}

/// As LLVM prints it: 1/2π has only the digits that its type needs.
fn inline_float(code: u8, number_type: NumberType) -> f64 {
    let is_double = matches!(number_type, NumberType::F64 | NumberType::I64);
    if code == 248 && !is_double { 0.15915494 } else { INLINE_FLOATS[usize::from(code - FIRST_FLOAT_CODE)] }
}

/// There is none if the code stands for a constant, or for nothing.
#[inline]
fn scalar_register(code: u8, taken: Kinds, candidate: Candidate) -> Option<Register> {
    use RegisterFile::*;
    let count = if taken.intersects(kinds::SGPRS) {
        kinds::narrowest(Sgpr, taken)
    } else {
        1 + u8::from(taken.contains(Kinds::VCC))
    };
    let from = |file, start: u8| Register::new(file, u16::from(code - start), count);
    let single = |file| Register::new(file, 0, 1);
    Some(match (code, candidate.major()) {
        (..102, _) | (102..106, 10..) => from(Sgpr, 0),
        (102..104, _) => from(FlatScratch, 102),
        (104..106, _) => from(XnackMask, 104),
        (106..108, _) => from(Vcc, 106),
        (108..110, 8) => from(Tba, 108),
        (110..112, 8) => from(Tma, 110),
        (112..124, 8) => from(Ttmp, 112),
        (108..124, _) => from(Ttmp, 108),
        (124, ..11) | (125, 11..) => single(M0),
        (124 | 125, _) => single(Null),
        (126..128, _) => from(Exec, 126),
        (230..232, _) => Register::new(FlatScratchBase, u16::from(code - 230), 1),
        (235, _) => single(SharedBase),
        (236, _) => single(SharedLimit),
        (237, _) => single(PrivateBase),
        (238, _) => single(PrivateLimit),
        (239, _) => single(PopsExitingWaveId),
        (251, _) => single(Vccz),
        (252, _) => single(Execz),
        (253, _) => single(Scc),
        (254, ..11) => single(LdsDirect),
        _ => return None,
    })
}
