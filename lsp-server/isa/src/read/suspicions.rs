//! Warnings for what the assembler accepts, but does not encode as it was written.

use amdhsa_schemas::instructions::{Candidates, Flags, Modifier, NumberType, Role};
use amdhsa_syntax::spelling;
use amdhsa_syntax::words::quoted;

use super::line::Line;
use crate::constant::Constant;
use crate::fault::{Fault, FaultKind, Verdict};
use crate::instruction::{Instruction, Operand, Value};
use crate::keywords::modifier_of;
use crate::register::SPECIAL_REGISTERS;

#[inline]
pub fn check(instruction: &Instruction, line: &Line<'_>, verdict: &mut Verdict) {
    if !line.has_number {
        return;
    }
    for operand in instruction.all_operands() {
        match operand.value {
            Value::Integer(value) => check_field(instruction, &operand, value, verdict),
            Value::Float(value) if operand.slot.number_type == NumberType::F64 => {
                check_double(instruction, &operand, value, verdict);
            }
            Value::Symbol if operand.role != Role::Target => check_symbol(&operand, line.text, verdict),
            _ => {}
        }
    }
}

/// The bits of the fields that the assembler fills without a check, and the processors on which it does.
#[inline]
fn unchecked_bits(instruction: &Instruction, role: Role) -> Option<(u32, Candidates)> {
    let bits = match role {
        Role::Modifier(Modifier::Offset) if instruction.is(Flags::BUFFER) => {
            return Some((12, const { Candidates::before(12, 0) }));
        }
        Role::Modifier(Modifier::Fi) => 1,
        Role::Modifier(Modifier::Cbsz | Modifier::Blgp) => 3,
        Role::Modifier(Modifier::RowMask | Modifier::BankMask | Modifier::Dmask | Modifier::Abid) => 4,
        Role::Immediate | Role::Waitcnt | Role::DelayAlu if instruction.is(Flags::SOPP) => 16,
        _ => return None,
    };
    Some((bits, Candidates::ALL))
}

#[inline]
fn check_field(instruction: &Instruction, operand: &Operand, value: i64, verdict: &mut Verdict) {
    let Some((bits, those)) = unchecked_bits(instruction, operand.role) else { return };
    let kept = value & ((1 << bits) - 1);
    // A small negative number is a common way to write the high bits.
    if kept != value && !(bits == 16 && i16::try_from(value).is_ok()) {
        verdict.warn(those, |_| {
            let name = operand.role.modifier().map_or("this operand".to_owned(), |it| format!("`{}`", it.name()));
            let most = (1 << bits) - 1;
            let message = format!("{name} holds 0 to {most}, so the assembler silently encodes {value} as {kept}");
            Fault::new(FaultKind::Truncated, operand.range(), message)
        });
    }
}

/// A literal of 32 bits holds only the high half of a double.
fn check_double(instruction: &Instruction, operand: &Operand, value: f64, verdict: &mut Verdict) {
    if let Some(Constant::Literal(_)) = instruction.constant(operand)
        && value.to_bits() as u32 != 0
    {
        let kept = f64::from_bits(value.to_bits() >> 32 << 32);
        let message = format!("a literal holds only the high 32 bits of a double, so this is encoded as {kept:?}");
        verdict.warn(Candidates::ALL, |_| Fault::new(FaultKind::Truncated, operand.range(), message));
    }
}

fn check_symbol(operand: &Operand, text: &str, verdict: &mut Verdict) {
    let word = text.get(operand.range()).unwrap_or_default();
    let Some(meant) = register_meant(word) else { return };
    verdict.warn(Candidates::ALL, |_| {
        let message = format!(
            "{} is no register, so the assembler takes it for a symbol to link; did you mean `{meant}`?",
            quoted(word)
        );
        Fault::new(FaultKind::SymbolLikeRegister, operand.range(), message).with_replacement(meant)
    });
}

/// The register that a symbol is likely a slip for, as `vcc_l`, `EXEC` and `V0` are.
pub fn register_meant(word: &str) -> Option<String> {
    if word.len() > 24 {
        return None;
    }
    let lower = word.to_ascii_lowercase();
    let (prefix, number) = lower.split_at(lower.find(|it: char| it.is_ascii_digit()).unwrap_or(lower.len()));
    let prefixes = [("v", "v vgpr vv"), ("s", "s sgpr ss"), ("a", "agpr"), ("ttmp", "ttmp tmmp ttpm")];
    if number.parse::<u8>().is_ok()
        && let Some((meant, _)) = prefixes.iter().find(|(_, slips)| slips.split(' ').any(|slip| slip == prefix))
    {
        return Some(format!("{meant}{number}"));
    }
    let names = SPECIAL_REGISTERS
        .iter()
        .map(|(name, _)| name.strip_prefix("src_").filter(|it| !it.starts_with("flat")).unwrap_or(name));
    // Short names are near too many honest symbols.
    let edits = usize::from(word.len() >= 5);
    spelling::nearest_within(word, edits, names).or((word == "mo").then_some("m0")).map(str::to_owned)
}

/// Whether a symbol that is not set is rather a slip than something that the command line sets.
pub fn is_reserved(word: &str) -> bool {
    word == "off" || modifier_of(word).is_some() || register_meant(word).is_some()
}
