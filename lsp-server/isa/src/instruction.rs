//! One instruction, as the reader and the decoder both give it.

use std::fmt;
use std::ops::Range;

use amdhsa_schemas::instructions::{Access, Candidate, Flags, Mnemonic, Modifier, Opcode, Role, Slot};
use bitflags::bitflags;
use smallvec::SmallVec;

use crate::constant::{self, Constant};
use crate::register::{Half, Register, RegisterFile};

/// An opcode with its operands. It borrows nothing, and allocates only for more than six operands and modifiers.
#[derive(Clone, PartialEq)]
pub struct Instruction {
    pub(crate) stored: Operands,
    pub(crate) start: u32,
    pub(crate) length: u16,
    pub(crate) opcode: Opcode,
    pub(crate) candidate: Candidate,
    pub(crate) mnemonic_length: u8,
}

/// An operand or a modifier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub role: Role,
    pub value: Value,
    pub access: Access,
    pub modifiers: SourceModifiers,
    pub slot: &'static Slot,
    start: usize,
    end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Register(Register),
    /// Registers of this file whose numbers are not known, as in `v[unset]`.
    UnknownRegister(RegisterFile),
    /// As written, before it is cut to its field. Modifiers and symbolic operands have their encoded value.
    Integer(i64),
    Float(f64),
    Off,
    /// A label, or an expression of symbols that are not set yet. The operand's range holds its text.
    Symbol,
    /// A number whose value is not known.
    UnknownNumber,
    /// Text that is not known, and so may be anything.
    Unknown,
}

bitflags! {
    /// What is written around a source.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SourceModifiers: u8 {
        const NEG = 1 << 0;
        const ABS = 1 << 1;
        const SEXT = 1 << 2;
        /// `lit(x)`: a literal even if it could be inline.
        const LIT = 1 << 3;
        const LIT64 = 1 << 4;
    }
}

impl Instruction {
    #[inline]
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// What an alias stands for, without a suffix. For a dual instruction this is the first half.
    #[inline]
    pub fn mnemonic(&self) -> Mnemonic {
        self.opcode.mnemonic()
    }

    /// Whether its opcode has any of these flags.
    #[inline]
    pub fn is(&self, flags: Flags) -> bool {
        self.opcode.is(flags)
    }

    /// The processor and wave size for which it was read: the likeliest that accepts it. Counters and other symbolic
    /// operands are encoded for this one.
    #[inline]
    pub fn candidate(&self) -> Candidate {
        self.candidate
    }

    /// From the mnemonic to the last operand, in the cursor's text. All ranges are empty if it was decoded.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }

    /// With ranges that count from its mnemonic, so that it can stand for the same text anywhere.
    pub fn relative(self) -> Instruction {
        Instruction { start: 0, ..self }
    }

    pub fn mnemonic_range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.mnemonic_length)
    }

    /// In bytes, with its literal. It is unknown if an unknown operand may or may not be one.
    pub fn size(&self) -> Option<u8> {
        let mut literal = 0;
        let (slots, numbers) = (self.opcode.slots(), self.stored.iter().filter(|stored| stored.tag != Tag::Register));
        for operand in numbers.map(|it| it.unpack(slots, 0)).filter(|it| constant::may_add_literal(it.slot)) {
            literal = literal.max(match (operand.value, self.constant(&operand)) {
                (Value::Unknown | Value::UnknownNumber, _) => return None,
                (Value::Symbol, _) => constant::size_of_relocation(operand.slot, self.candidate),
                (_, Some(Constant::Literal(_))) => 4,
                (_, Some(Constant::Literal64(_))) => 8,
                _ => 0,
            });
        }
        let has_own_literal = literal > 0 && slots.iter().any(constant::is_own_literal);
        Some(self.opcode.size() + if has_own_literal { 0 } else { literal })
    }

    /// The operands and then the modifiers that are written, in order.
    #[inline]
    pub fn all_operands(&self) -> impl Iterator<Item = Operand> + Clone {
        let (slots, start) = (self.opcode.slots(), self.start as usize);
        self.stored.iter().map(move |stored| stored.unpack(slots, start))
    }

    /// It may be a modifier.
    #[inline]
    pub fn last_operand(&self) -> Option<Operand> {
        Some(self.stored.last()?.unpack(self.opcode.slots(), self.start as usize))
    }

    /// The operands without the modifiers. Those of the second half of a dual instruction have `slot.is_second`.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + Clone {
        self.all_operands().take_while(|operand| operand.role.modifier().is_none())
    }

    /// The first operand or modifier with this role, if it is written.
    #[inline]
    pub fn operand(&self, role: Role) -> Option<Operand> {
        let slots = self.opcode.slots();
        let stored = self.stored.iter().find(|stored| slots[usize::from(stored.slot)].role == role)?;
        Some(stored.unpack(slots, self.start as usize))
    }

    #[inline]
    pub fn register(&self, role: Role) -> Option<Register> {
        self.operand(role)?.value.register()
    }

    #[inline]
    pub fn integer(&self, role: Role) -> Option<i64> {
        self.operand(role)?.value.integer()
    }

    /// The modifier, if it is written.
    #[inline]
    pub fn modifier(&self, modifier: Modifier) -> Option<Operand> {
        self.operand(Role::Modifier(modifier))
    }

    /// The value of a modifier: 0 if it is not written, and none if it is unknown.
    #[inline]
    pub fn modifier_value(&self, modifier: Modifier) -> Option<i64> {
        self.modifier(modifier).map_or(Some(0), |operand| operand.value.integer())
    }

    /// Whether a modifier is written, and not as 0 or as `noclamp` is.
    #[inline]
    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifier_value(modifier) != Some(0)
    }

    /// How a known number is encoded, if it is a source or a literal rather than a field of the word.
    #[inline]
    pub fn constant(&self, operand: &Operand) -> Option<Constant> {
        let number = match operand.value {
            Value::Integer(integer) => constant::Number::Integer(integer),
            Value::Float(float) => constant::Number::Float(float),
            _ => return None,
        };
        constant::encode(number, operand.modifiers.for_constant(), operand.slot, self.opcode, self.candidate)
    }
}

impl Operand {
    /// With its source modifiers or its keyword, in the cursor's text.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl Value {
    #[inline]
    pub fn register(self) -> Option<Register> {
        if let Value::Register(register) = self { Some(register) } else { None }
    }

    #[inline]
    pub fn integer(self) -> Option<i64> {
        if let Value::Integer(integer) = self { Some(integer) } else { None }
    }

    pub fn is_unknown(self) -> bool {
        matches!(self, Value::Unknown | Value::UnknownNumber | Value::UnknownRegister(_))
    }
}

impl SourceModifiers {
    fn for_constant(self) -> constant::Written {
        constant::Written {
            negated: self.contains(Self::NEG),
            absolute: self.contains(Self::ABS),
            literal: self.contains(Self::LIT),
            literal64: self.contains(Self::LIT64),
        }
    }
}

pub(crate) type Operands = SmallVec<[Stored; 6]>;

/// An [`Operand`] in 16 bytes, since a kernel can have millions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stored {
    bits: u64,
    tag: Tag,
    /// From the start of the instruction.
    pub start: u16,
    pub end: u16,
    /// Its place among the slots of the opcode.
    pub slot: u8,
    pub modifiers: SourceModifiers,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Register,
    UnknownRegister,
    Integer,
    Float,
    Off,
    Symbol,
    UnknownNumber,
    Unknown,
}

impl Stored {
    #[inline]
    pub fn new(value: Value) -> Stored {
        let (tag, bits) = match value {
            Value::Register(Register { file, first, count, half }) => {
                let half = half.map_or(0, |half| 1 + half as u64);
                (Tag::Register, file as u64 | u64::from(first) << 8 | u64::from(count) << 24 | half << 32)
            }
            Value::UnknownRegister(file) => (Tag::UnknownRegister, file as u64),
            Value::Integer(integer) => (Tag::Integer, integer as u64),
            Value::Float(float) => (Tag::Float, float.to_bits()),
            Value::Off => (Tag::Off, 0),
            Value::Symbol => (Tag::Symbol, 0),
            Value::UnknownNumber => (Tag::UnknownNumber, 0),
            Value::Unknown => (Tag::Unknown, 0),
        };
        Stored { bits, tag, start: 0, end: 0, slot: 0, modifiers: SourceModifiers::empty(), access: Access::Read }
    }

    pub fn set_value(&mut self, value: Value) {
        let Stored { bits, tag, .. } = Stored::new(value);
        (self.bits, self.tag) = (bits, tag);
    }

    #[inline]
    pub fn value(&self) -> Value {
        let file = || RegisterFile::ALL.get(usize::from(self.bits as u8)).copied().unwrap_or(RegisterFile::Null);
        match self.tag {
            Tag::Register => {
                let half = [None, Some(Half::Low), Some(Half::High), None][(self.bits >> 32) as usize % 4];
                let (first, count) = ((self.bits >> 8) as u16, (self.bits >> 24) as u8);
                Value::Register(Register { file: file(), first, count, half })
            }
            Tag::UnknownRegister => Value::UnknownRegister(file()),
            Tag::Integer => Value::Integer(self.bits as i64),
            Tag::Float => Value::Float(f64::from_bits(self.bits)),
            Tag::Off => Value::Off,
            Tag::Symbol => Value::Symbol,
            Tag::UnknownNumber => Value::UnknownNumber,
            Tag::Unknown => Value::Unknown,
        }
    }

    #[inline]
    fn unpack(&self, slots: &'static [Slot], start: usize) -> Operand {
        let slot = &slots[usize::from(self.slot)];
        Operand {
            role: slot.role,
            value: self.value(),
            access: self.access,
            modifiers: self.modifiers,
            slot,
            start: start + usize::from(self.start),
            end: start + usize::from(self.end),
        }
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} ", self.opcode)?;
        formatter.debug_map().entries(self.all_operands().map(|operand| (operand.role, operand.value))).finish()
    }
}
