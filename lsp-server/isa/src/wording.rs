//! Operands and their classes in words.

use amdhsa_schemas::instructions::{Candidates, Flags, Kinds, NumberType, Opcode, Role, Slot, features};
use amdhsa_syntax::words::quoted;

use crate::instruction::Value;
use crate::register::{Register, RegisterFile};
use crate::{kinds, named};

/// What a slot takes on these candidates, without the literals that a check would then reject.
pub fn usable(slot: &Slot, opcode: Opcode, candidates: Candidates) -> Kinds {
    let mut taken = kinds::taken_by(slot.class(), candidates);
    // The assembler's one class for the sources of DPP takes either width, but only one is encoded as written.
    if opcode.is(Flags::DPP) && taken.contains(Kinds::V1 | Kinds::V2) {
        let plain = opcode.mnemonic().opcodes().find(|other| !other.is(Flags::DPP | Flags::SDWA));
        let is_pair = plain.and_then(|it| it.slot(slot.role)).is_some_and(|it| it.class().kinds().contains(Kinds::V2));
        taken -= if is_pair { Kinds::V1 | Kinds::V1_HIGH } else { Kinds::V2 };
    }
    let has_room = !opcode.is(Flags::VOP3) || candidates.intersects(features::VOP3_LITERAL);
    if has_room || slot.number_type == NumberType::None { taken } else { taken - kinds::LITERALS }
}

/// What these kinds of operand come to, such as "a VGPR, an SGPR or an inline constant".
pub fn slot(role: Role, taken: Kinds) -> String {
    if taken.contains(Kinds::SETTING) {
        let keywords = named::keywords(role, "", Candidates::ALL);
        return keywords.first().map_or("a number".to_owned(), |first| format!("a setting that starts like `{first}`"));
    }
    let files = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr];
    let mut parts: Vec<String> = files.into_iter().filter_map(|file| registers(file, taken)).collect();
    if taken.contains(Kinds::V1) && !taken.contains(Kinds::V1_HIGH) {
        parts[0] += " below `v128`";
    }
    if taken.contains(Kinds::HALF) {
        parts.push(format!("half of a VGPR{}", if taken.contains(Kinds::HALF_HIGH) { "" } else { " below `v128`" }));
    }
    let named = [(Kinds::VCC, "`vcc`"), (Kinds::VCC_LO, "`vcc_lo`"), (Kinds::M0, "`m0`"), (Kinds::OFF, "`off`")];
    let is_worth_naming = |kind: Kinds| taken.contains(kind) && (kind == Kinds::OFF || !taken.intersects(kinds::SGPRS));
    parts.extend(named.iter().filter(|(kind, _)| is_worth_naming(*kind)).map(|(_, name)| (*name).to_owned()));
    parts.extend(constants(taken).map(str::to_owned));
    joined(&parts)
}

fn joined(parts: &[String]) -> String {
    match parts.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{} or {last}", earlier.join(", ")),
        _ => parts.concat(),
    }
}

/// The numbers of registers of this file that these kinds allow.
pub fn widths(file: RegisterFile, taken: Kinds) -> Vec<u8> {
    (1..=32).filter(|count| kinds::of_register(Register::new(file, 0, *count)).intersects(taken)).collect()
}

fn registers(file: RegisterFile, taken: Kinds) -> Option<String> {
    Some(match widths(file, taken)[..] {
        [] => return None,
        [count] => counted(file, count),
        [first, _, .., last] if widths(file, taken).len() == usize::from(last - first) + 1 => {
            format!("{first} to {last} {}", file.plural())
        }
        ref several => format!("{} {}", joined(&several.iter().map(u8::to_string).collect::<Vec<_>>()), file.plural()),
    })
}

fn counted(file: RegisterFile, count: u8) -> String {
    match (count, file.plural().trim_end_matches('s')) {
        (1, singular) => format!("one {singular}"),
        _ => format!("{count} {}", file.plural()),
    }
}

fn constants(taken: Kinds) -> Option<&'static str> {
    Some(match () {
        () if taken.contains(Kinds::SYMBOL | Kinds::U16) && !taken.contains(Kinds::U32) => {
            "a label or a number of 16 bits"
        }
        () if taken.contains(Kinds::I64) => "a number",
        () if taken.contains(Kinds::U32) => "a number of 32 bits",
        () if taken.contains(Kinds::U16) => "a number of 16 bits",
        () if taken.contains(Kinds::U8) && !taken.contains(Kinds::SMALL_NEGATIVE) => "a number up to 255",
        () if taken.contains(Kinds::SMALL) => "an inline constant (-16 to 64, ±0.5, ±1.0, ±2.0 or ±4.0)",
        () => return None,
    })
}

/// What an operand is, such as "`v[0:1]` is 2 VGPRs", where it is none of the kinds that are `taken`.
pub fn value(value: Value, text: &str, taken: Kinds) -> String {
    let shown = quoted(text);
    match value {
        Value::Register(register @ Register { half: Some(_), .. }) => {
            format!("{shown} is half of `{}`", Register { half: None, ..register })
        }
        Value::Register(register) if register.file.prefix().is_some() => {
            let resolved =
                if text.contains(&register.to_string()) { String::new() } else { format!(" (`{register}`)") };
            format!("{shown} is {}{resolved}", counted(register.file, register.count))
        }
        Value::Register(register)
            if taken.intersects(kinds::SGPRS)
                && !taken.intersects([Kinds::S1, Kinds::S2][usize::from(register.count > 1)]) =>
        {
            format!("{shown} has {} bits", 32 * u32::from(register.count))
        }
        Value::Register(_) => format!("{shown} is a special register"),
        Value::UnknownRegister(file) => format!("{shown} is in the {}", file.plural()),
        Value::Integer(integer) => {
            let is_plain = text == integer.to_string() || text.starts_with("0x");
            match (taken.intersects(Kinds::U8 | Kinds::SMALL), is_plain) {
                (true, true) => format!("{shown} is out of range"),
                (true, false) => format!("{shown}, which is {integer}, is out of range"),
                (false, true) => format!("{shown} is a number"),
                (false, false) => format!("{shown} is the number {integer}"),
            }
        }
        Value::Float(_) if taken.contains(Kinds::U8) => format!("{shown} is a float that its type cannot hold"),
        Value::Float(_) => format!("{shown} is a float"),
        Value::Off => format!("{shown} names no register"),
        Value::Symbol => format!("{shown} is no register, and no symbol that is set here"),
        Value::UnknownNumber | Value::Unknown => format!("{shown} is a number"),
    }
}
