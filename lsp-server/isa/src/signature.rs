//! The operands of an instruction as text, for hover and signature help.

use std::ops::Range;

use amdhsa_schemas::instructions::{Access, Candidates, Flags, Kinds, Modifier, Name, Opcode, Role, Slot, Suffixes};
use amdhsa_syntax::words::listed;

use crate::register::RegisterFile;
use crate::{keywords, wording};

/// One way to write an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Such as `ds_read_b64 dst:v[2], vaddr:v [offset:N] [gds]`. What is in square brackets after a space is optional.
    pub label: String,
    /// One for each slot of the opcode.
    pub parameters: Vec<Parameter>,
    pub opcode: Opcode,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// In the label.
    pub range: Range<usize>,
    pub role: Role,
    /// Plain words with names in backticks, such as "2 VGPRs, written".
    pub text: String,
}

/// The names that any of these candidates knows, aliases included, in alphabetical order.
pub fn names(candidates: Candidates) -> impl Iterator<Item = Name> {
    Name::all().filter(move |name| name.candidates().intersects(candidates))
}

/// The ways to write an instruction on the likeliest of these candidates that has it, the usual ones first.
pub fn signatures(name: Name, candidates: Candidates) -> Vec<Signature> {
    let having = candidates & name.candidates();
    let likeliest = having.preferred().alone().with_any_wave_size() & having;
    let mut opcodes: Vec<Opcode> = name.opcodes(likeliest).map(|(opcode, _)| opcode).collect();
    opcodes.sort_by_key(|opcode| rarity(*opcode));
    let mut signatures: Vec<Signature> = Vec::new();
    for opcode in opcodes {
        let new = Signature::of(name, opcode, likeliest);
        if signatures.iter().all(|old| old.operands() != new.operands()) {
            signatures.push(new);
        }
    }
    signatures
}

fn rarity(opcode: Opcode) -> usize {
    let is_needed = |modifier| opcode.slot(Role::Modifier(modifier)).is_some_and(|slot| !slot.is_optional);
    let rare =
        [Modifier::Idxen, Modifier::Addr64, Modifier::Lds, Modifier::Tfe].into_iter().filter(|it| is_needed(*it));
    // A compare can leave out its `vcc`, which few people know.
    let hides_result = opcode.is(Flags::VOPC) && opcode.slot(Role::Dst).is_none();
    let has_halves = opcode.slots().iter().any(|slot| slot.class().kinds().contains(Kinds::HALF));
    4 * usize::from(opcode.is(Flags::SDWA | Flags::DPP)) + 2 * rare.count() + usize::from(hides_result || has_halves)
}

impl Signature {
    /// The label without its mnemonic, whose suffix alone makes no other way to write it.
    fn operands(&self) -> &str {
        self.label.split_once(' ').map_or("", |(_, operands)| operands)
    }

    pub fn of(name: Name, opcode: Opcode, candidates: Candidates) -> Signature {
        let has_others = name.opcodes(candidates).any(|(other, _)| other.suffixes() != opcode.suffixes());
        let suffix = if has_others { (opcode.suffixes() - Suffixes::E32).text() } else { "" };
        let mut label = format!("{}{suffix}", name.text());
        let addresses = opcode.slots().iter().filter(|slot| slot.role == Role::Vaddr).count();
        let (mut parameters, mut previous): (Vec<Parameter>, Option<&Slot>) = (Vec::new(), None);
        for (place, slot) in opcode.slots().iter().enumerate() {
            match (previous, opcode.second()) {
                (Some(previous), Some(second)) if slot.is_second && !previous.is_second => {
                    label += &format!(" :: {} ", second.name());
                }
                (Some(_), _) if slot.role.modifier().is_none() => label += ", ",
                _ => label += " ",
            }
            label += if addresses > 1 && place == 1 { "[" } else { "" };
            let start = label.len();
            let text = slot_label(slot, name, opcode, candidates);
            label += &if slot.is_optional { format!("[{text}]") } else { text };
            parameters.push(Parameter {
                range: start..label.len(),
                role: slot.role,
                text: slot_words(slot, name, opcode, candidates),
            });
            label += if addresses > 1 && place == addresses { "]" } else { "" };
            previous = Some(slot);
        }
        Signature { label, parameters, opcode }
    }
}

fn slot_label(slot: &Slot, name: Name, opcode: Opcode, candidates: Candidates) -> String {
    let taken = wording::usable(slot, opcode, candidates);
    if let Some(modifier) = slot.role.modifier() {
        let keywords = keywords::of_modifier(modifier, name, candidates);
        let with_value = |keyword: &String| match (keyword.ends_with([':', '(']), keywords::syntax_of(modifier)) {
            (false, _) => keyword.clone(),
            (_, Some(keywords::Syntax::Integer)) => format!("{keyword}N"),
            _ => format!("{keyword}…"),
        };
        return match keywords.len() {
            1..=4 => keywords.iter().map(with_value).collect::<Vec<_>>().join("|"),
            _ => modifier.name().to_owned(),
        };
    }
    let mut parts = Vec::new();
    for file in [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr] {
        let prefix = file.prefix().unwrap_or_default();
        match wording::widths(file, taken)[..] {
            [] => {}
            [1] => parts.push(prefix.to_owned()),
            [count] => parts.push(format!("{prefix}[{count}]")),
            [first, .., last] => parts.push(format!("{prefix}[{first}-{last}]")),
        }
    }
    parts.extend(Some("v.l|v.h".to_owned()).filter(|_| taken.contains(Kinds::HALF)));
    if !parts.is_empty() && taken.contains(Kinds::SMALL) {
        parts.push(if taken.contains(Kinds::U8) { "imm" } else { "const" }.to_owned());
    }
    let fixed = [(Kinds::VCC, "vcc"), (Kinds::VCC_LO, "vcc_lo"), (Kinds::M0, "m0"), (Kinds::OFF, "off")];
    let fixed: Vec<&str> = fixed.iter().filter(|(kind, _)| taken.contains(*kind)).map(|(_, text)| *text).collect();
    match (parts.is_empty(), fixed.is_empty()) {
        (true, true) => slot.role.name().to_owned(),
        (true, false) => fixed.join("|"),
        _ => format!("{}:{}", slot.role.name(), parts.join("|")),
    }
}

fn slot_words(slot: &Slot, name: Name, opcode: Opcode, candidates: Candidates) -> String {
    let range = &slot.class().range;
    if let Some(modifier) = slot.role.modifier() {
        let keywords = keywords::of_modifier(modifier, name, candidates);
        let choice = listed(keywords.iter().map(String::as_str), "or");
        let has_range = keywords::syntax_of(modifier) == Some(keywords::Syntax::Integer) && *range.end() != i64::MAX;
        return if has_range { format!("{choice} {} to {}", range.start(), range.end()) } else { choice };
    }
    let access = match slot.access {
        Access::Read => "",
        Access::Written => ", written",
        Access::ReadWritten => ", read and written",
        Access::PartlyWritten => ", partly written",
    };
    wording::slot(slot.role, wording::usable(slot, opcode, candidates)) + access
}
