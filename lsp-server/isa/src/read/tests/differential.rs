//! Writes opcodes with random operands, some of them wrong, and compares each verdict with llvm-mc's.

use amdhsa_schemas::instructions::{Candidate, Candidates, Kinds, Name, Opcode, Role, Slot};
use amdhsa_syntax::asm::Cursor;
use fastrand::Rng;

use crate::register::{Half, Register, RegisterFile, SPECIAL_REGISTERS};
use crate::testing::{Symbols, assemble_with, setting};
use crate::{FaultKind, keywords, kinds, named, read};

const NUMBERS: &str = "0 1 7 64 65 -1 -16 -17 255 256 4095 0x3c00 0x8000 0xffff 0x10000 0x3f800000 0xffffffff \
    0x123456789 0.5 -4.0 1.5 1e10";

#[test]
#[ignore = "needs llvm-mc-22"]
fn random_lines_get_the_verdicts_of_llvm() {
    let (mut false_errors, mut missed, mut rejected, mut accepted) = (Vec::new(), Vec::new(), 0, 0);
    for candidate in Candidates::ALL.iter() {
        let mut random = Rng::with_seed(setting("SEED", 1) << 8 | candidate.index() as u64);
        let opcodes: Vec<Opcode> = Opcode::all().filter(|opcode| candidate.is_in(opcode.candidates())).collect();
        let line = |_| random_line(opcodes[random.usize(..opcodes.len())], candidate, &mut random);
        let lines: Vec<String> = (0..setting("CASES", 300)).map(line).collect();
        let wave_size = format!("-mattr=+wavefrontsize{}", candidate.wave_size());
        for (line, verdict) in lines.iter().zip(assemble_with(candidate.name(), &[&wave_size], &lines)) {
            let reading = read(&mut Cursor::new(line, 0), &Symbols, candidate.alone());
            let error = reading.faults.iter().find(|it| it.kind.is_error() || it.kind == FaultKind::UnsetSymbol);
            *if verdict.is_ok() { &mut accepted } else { &mut rejected } += 1;
            match (verdict, error) {
                (Ok(_), Some(fault)) => false_errors.push(format!("{candidate:?}: {line}: {}", fault.message)),
                (Err(message), None) => missed.push(format!("{candidate:?}: {line}: {message}")),
                _ => {}
            }
            let for_all = read(&mut Cursor::new(line, 0), &Symbols, Candidates::ALL);
            assert!(error.is_some() || candidate.is_in(for_all.candidates), "{candidate:?} is dropped by {line}");
        }
    }
    println!("{accepted} accepted, {rejected} rejected, of which these were missed: {missed:#?}");
    assert!(false_errors.is_empty(), "{false_errors:#?}");
    assert!(missed.len() * 200 <= rejected, "{} of {rejected} were missed", missed.len());
    assert!(accepted * 3 > rejected && rejected * 3 > accepted, "{accepted} were accepted, and {rejected} rejected");
}

fn random_line(opcode: Opcode, candidate: Candidate, random: &mut Rng) -> String {
    let name = Name::find(opcode.mnemonic().name()).unwrap();
    let addresses = opcode.slots().iter().filter(|slot| slot.role == Role::Vaddr).count();
    let mut parts = Vec::new();
    for (place, slot) in opcode.slots().iter().enumerate() {
        if slot.is_second && !opcode.slots()[place - 1].is_second {
            parts.push(format!(":: {}", opcode.second().unwrap().name()));
        }
        let is_due = !slot.is_optional || matches!(slot.role.name(), "dim" | "dmask") || random.u8(..5) == 0;
        let text = if is_due { random_operand(slot, opcode, name, candidate, random) } else { continue };
        parts.push(match place {
            1 if addresses > 1 => format!("[{text},"),
            _ if addresses > 1 && place == addresses => format!("{text}],"),
            _ if slot.role.modifier().is_some() => text,
            _ => text + ",",
        });
    }
    let (here, there) = (random.usize(..parts.len().max(1)), random.usize(..parts.len().max(1)));
    // llvm-mc loses its place if brackets do not pair up.
    if !parts.is_empty() && addresses <= 1 {
        match random.u8(..20) {
            0 => drop(parts.remove(here)),
            1 => parts.swap(here, there),
            2 => parts.insert(here, parts[there].clone()),
            3 | 4 => parts[here] = any_value(candidate, random).0 + ",",
            _ => {}
        }
    }
    let suffix = if random.bool() { opcode.suffixes().text() } else { "" };
    format!("{}{suffix} {}", name.text(), parts.join(" ").trim_end_matches(','))
}

fn random_operand(slot: &Slot, opcode: Opcode, name: Name, candidate: Candidate, random: &mut Rng) -> String {
    let taken = kinds::taken_by(slot.class(), candidate.alone());
    if !taken.intersects(Kinds::SETTING | Kinds::RETURNING_POLICY) {
        let fitting = (0..2_000).map(|_| any_value(candidate, random)).find(|(_, kinds)| kinds.intersects(taken));
        let text = fitting.map_or("off".to_owned(), |(text, _)| text);
        return match random.u8(..24) {
            0 => format!("-{}", text.trim_start_matches('-')),
            1 => format!("|{text}|"),
            2 => format!("sext({text})"),
            _ => text,
        };
    }
    let value = random.i64(0..1 << random.clone().u8(1..10));
    match slot.role.modifier().map(|modifier| (modifier.name(), keywords::syntax_of(modifier))) {
        Some((keyword, Some(keywords::Syntax::Flag))) => keyword.to_owned(),
        Some((keyword, Some(keywords::Syntax::Integer))) => format!("{keyword}:{value}"),
        Some((keyword, Some(keywords::Syntax::Bits))) => {
            format!("{keyword}:[{},{},{}]", value & 1, value >> 1 & 1, value >> 2 & 1)
        }
        _ => {
            let spelt =
                [value, value & 3].into_iter().find_map(|value| named::print(slot.role, value, opcode, candidate));
            spelt.or_else(|| named::keywords(slot.role, name.text(), candidate.alone()).pop()).unwrap_or("0".to_owned())
        }
    }
}

fn any_value(candidate: Candidate, random: &mut Rng) -> (String, Kinds) {
    use RegisterFile::*;
    let register = match random.u8(..16) {
        0 => return ("off".to_owned(), Kinds::OFF),
        1 => {
            let text = random.choice(Vec::from_iter(NUMBERS.split_whitespace())).unwrap();
            let is_float = text.contains('.') || text == "1e10";
            let kinds = if is_float { kinds::FLOATS } else { Kinds::SMALL | Kinds::U32 };
            return (text.to_owned(), kinds);
        }
        2 => SPECIAL_REGISTERS[random.usize(..if random.clone().bool() { 8 } else { SPECIAL_REGISTERS.len() })].1,
        3 if candidate.major() >= 11 => {
            Register { half: random.choice([Half::Low, Half::High]), ..Register::new(Vgpr, random.u16(..140), 1) }
        }
        _ => {
            let (file, end) = random
                .choice([(Vgpr, 140), (Vgpr, 258), (Vgpr, 64), (Vgpr, 64), (Sgpr, 108), (Agpr, 256), (Ttmp, 16)])
                .unwrap();
            let count = random.choice([1, 1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 6, 8, 8, 9, 10, 11, 12, 16, 32]).unwrap();
            let alignment = if count == 1 || random.u8(..20) == 0 { 1 } else { 4 };
            Register::new(file, random.u16(..end) / alignment * alignment, count)
        }
    };
    (register.to_string(), kinds::of_register(register))
}
