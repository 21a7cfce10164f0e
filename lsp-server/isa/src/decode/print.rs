//! Prints a decoded instruction as `llvm-objdump` 22 does.

use std::fmt::Write;
use std::ops::Range;

use amdhsa_schemas::instructions::{Flags, Modifier, NumberType, Opcode, Role, Suffixes};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::NoSymbols;

use super::modifiers::list_length;
use super::{Decoded, passes_checks};
use crate::constant::{self, Constant};
use crate::fault::Verdict;
use crate::instruction::{Operand, SourceModifiers, Value};
use crate::keywords::{Syntax, syntax_of};
use crate::named;
use crate::read::read;
use crate::register::Register;

impl Decoded {
    /// Appends the text, and returns whether the assembler gives the same bytes for it.
    pub fn print(&self, text: &mut String) -> bool {
        self.print_parts(text, |operand, text| self.print_operand(operand, text))
    }

    /// The bytes of the instruction that an expression of symbols can stand for: a branch's distance, or a literal.
    pub fn symbolic_bytes(&self) -> Option<Range<usize>> {
        let mut operands = self.instruction.operands().filter(|operand| self.can_be_symbolic(operand));
        let only = operands.next().filter(|_| operands.next().is_none())?;
        let literal = self.instruction.opcode.size().into()..self.size;
        let is_bare = (only.modifiers - SourceModifiers::LIT - SourceModifiers::LIT64).is_empty();
        let fits = literal.len() == usize::from(constant::size_of_relocation(only.slot, self.instruction.candidate));
        if only.role == Role::Target { Some(0..2) } else { Some(literal).filter(|_| is_bare && fits) }
    }

    /// As [`Decoded::print`], with an expression for the [`Decoded::symbolic_bytes`].
    pub fn print_with(&self, expression: &str, text: &mut String) -> bool {
        self.print_parts(text, |operand, text| {
            if self.can_be_symbolic(operand) {
                *text += expression;
                return true;
            }
            self.print_operand(operand, text)
        })
    }

    fn can_be_symbolic(&self, operand: &Operand) -> bool {
        let is_literal = || !matches!(self.instruction.constant(operand), None | Some(Constant::Inline(_)));
        operand.role == Role::Target || (constant::may_add_literal(operand.slot) && is_literal())
    }

    #[inline]
    fn print_parts(&self, text: &mut String, print_operand: impl Fn(&Operand, &mut String) -> bool) -> bool {
        let (instruction, opcode, start) = (&self.instruction, self.instruction.opcode, text.len());
        text.extend([opcode.mnemonic().name(), self.pattern.suffix]);
        let addresses =
            if opcode.is(Flags::IMAGE) { opcode.slots().iter().filter(|it| it.role == Role::Vaddr).count() } else { 0 };
        let (mut is_exact, mut previous) = (self.is_canonical, None::<Operand>);
        // The assembler takes no `neg` or `abs` around some, such as the literal of a double.
        let mut has_signed_integer = false;
        for (place, operand) in instruction.all_operands().enumerate() {
            has_signed_integer |= operand.modifiers.intersects(SourceModifiers::NEG | SourceModifiers::ABS)
                && operand.value.integer().is_some();
            match (previous, opcode.second()) {
                (Some(previous), Some(second)) if operand.slot.is_second && !previous.slot.is_second => {
                    text.extend([" :: ", second.name(), " "]);
                }
                (Some(previous), _) if operand.role.modifier().is_none() && previous.role != Role::ExportTarget => {
                    *text += ", "
                }
                _ => text.push(' '),
            }
            text.extend(Some('[').filter(|_| addresses > 1 && place == 1));
            is_exact &= print_operand(&operand, text);
            text.extend(Some(']').filter(|_| addresses > 1 && place == addresses));
            previous = Some(operand);
        }
        let reads_back = || {
            let reading = read(&mut Cursor::new(text, start), &NoSymbols, instruction.candidate.alone());
            !reading.candidates.is_empty() && reading.instruction.is_some_and(|it| it.opcode == opcode)
        };
        is_exact && passes_checks(instruction) && (!(self.may_be_shortened() || has_signed_integer) || reads_back())
    }

    /// The text of some long encodings does not tell them from short ones, which the assembler prefers.
    fn may_be_shortened(&self) -> bool {
        let (opcode, candidate) = (self.instruction.opcode, self.instruction.candidate);
        let is_short = |other: Opcode| candidate.is_in(other.candidates()) && other.suffixes().contains(Suffixes::E32);
        let is_unmarked = self.pattern.suffix.is_empty() && !is_short(opcode);
        opcode.is(Flags::VOPD3) || (is_unmarked && opcode.mnemonic().opcodes().any(is_short))
    }

    #[inline]
    fn print_operand(&self, operand: &Operand, text: &mut String) -> bool {
        let modifiers = operand.modifiers;
        let is_marked = modifiers.intersects(SourceModifiers::LIT | SourceModifiers::LIT64);
        let is_number = operand.value.register().is_none() && !is_marked;
        let (open, close) = match (modifiers.contains(SourceModifiers::NEG), modifiers.contains(SourceModifiers::ABS)) {
            _ if modifiers.contains(SourceModifiers::SEXT) => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            // `-1` is another value than `neg(1)`.
            (true, false) if is_number => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, false) => ("", ""),
        };
        *text += open;
        let mut is_exact = true;
        match operand.value {
            Value::Register(Register::SCC) => *text += "src_scc",
            Value::Register(register) => register.print(text),
            Value::Integer(value) => is_exact = self.print_integer(operand, value, text),
            Value::Float(value) => drop(write!(text, "{value:?}")),
            _ => *text += "off",
        }
        *text += close;
        // The assembler cannot read `-lit(1)` or `|lit(1)|`.
        is_exact && (!is_marked || open.is_empty())
    }

    fn print_integer(&self, operand: &Operand, value: i64, text: &mut String) -> bool {
        let is_source = operand.slot.number_type != NumberType::None && !constant::is_own_literal(operand.slot);
        match operand.role {
            Role::Modifier(modifier) => return self.print_modifier(modifier, value, text),
            _ if operand.modifiers.contains(SourceModifiers::LIT) => drop(write!(text, "lit({value:#x})")),
            _ if operand.modifiers.contains(SourceModifiers::LIT64) => drop(write!(text, "lit64({value:#x})")),
            _ if is_source && matches!(self.instruction.constant(operand), Some(Constant::Inline(_))) => {
                decimal(value, text)
            }
            _ if operand.slot.number_type != NumberType::None => drop(write!(text, "{value:#x}")),
            Role::Target => decimal(value & 0xffff, text),
            Role::Soffset => hexadecimal(value, text),
            Role::Immediate | Role::Src0 | Role::Src1 | Role::Data => match value as i32 {
                _ if self.pattern.is_hexadecimal => hexadecimal(value, text),
                _ if operand.slot.is_optional => decimal(value, text),
                small @ -16..=64 => decimal(small.into(), text),
                _ => hexadecimal(value, text),
            },
            role => return self.print_named(role, value, text),
        }
        true
    }

    fn print_modifier(&self, modifier: Modifier, value: i64, text: &mut String) -> bool {
        let Some(syntax) = syntax_of(modifier) else { return self.print_named(Role::Modifier(modifier), value, text) };
        let (opcode, candidate) = (self.instruction.opcode, self.instruction.candidate);
        let is_negation = modifier == Modifier::Blgp
            && candidate.is_in(named::policy::WITH_SCOPE_BITS)
            && opcode.mnemonic().name().starts_with("v_mfma_f64");
        *text += if is_negation { "neg" } else { modifier.name() };
        if syntax == Syntax::Bits || is_negation {
            *text += ":[";
            for place in 0..if is_negation { 3 } else { list_length(opcode, modifier) } {
                text.extend([if place == 0 { "" } else { "," }, if value >> place & 1 == 0 { "0" } else { "1" }]);
            }
            text.push(']');
        } else if syntax == Syntax::Integer {
            text.push(':');
            match modifier {
                Modifier::RowMask | Modifier::BankMask | Modifier::Dmask => hexadecimal(value, text),
                Modifier::Offset if opcode.is(Flags::SMEM) => hexadecimal(value, text),
                Modifier::Bitop3 if value > 10 => hexadecimal(value, text),
                _ => decimal(value, text),
            }
        }
        true
    }

    /// Names may leave bits of the value out, so the text is read back.
    fn print_named(&self, role: Role, value: i64, text: &mut String) -> bool {
        let (opcode, candidate) = (self.instruction.opcode, self.instruction.candidate);
        let Some(spelt) = named::print(role, value, opcode, candidate) else {
            text.extend(role.modifier().map(|modifier| format!("{}:", modifier.name())));
            hexadecimal(value, text);
            return false;
        };
        *text += &spelt;
        let (mut cursor, mut verdict) = (Cursor::new(&spelt, 0), Verdict::new(candidate.alone()));
        named::read(role, &mut cursor, &NoSymbols, opcode.mnemonic().name(), &mut verdict) == Some(value)
    }
}

#[inline]
fn decimal(value: i64, text: &mut String) {
    *text += itoa::Buffer::new().format(value);
}

fn hexadecimal(value: i64, text: &mut String) {
    let _ = write!(text, "{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs());
}
