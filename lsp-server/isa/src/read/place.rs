//! Which operand is being written at a place in a line, and what fits there.

use std::ops::Range;

use amdhsa_schemas::instructions::{Candidates, Kinds, Name, Opcode, Role, Slot, Suffixes};
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::asm::{Cursor, is_word_byte};

use super::line::{Line, Parser, UnsetSymbols};
use super::matching::taking;
use super::{names, operands};
use crate::register::{Register, SPECIAL_REGISTERS};
use crate::signature::{Signature, signatures};
use crate::{keywords, kinds, named, wording};

/// What an editor offers at one place among the operands.
#[derive(Debug)]
pub struct Place {
    pub signatures: Vec<Signature>,
    /// The first of the signatures that fits the operands so far.
    pub signature: usize,
    /// The parameter of that signature which is being written.
    pub parameter: Option<usize>,
    /// The role of the operand here. There is none where only modifiers can follow.
    pub role: Option<Role>,
    /// The registers and numbers that fit. Inside brackets or after a `:`, these are just integers.
    pub kinds: Kinds,
    /// The words that fit: special registers, `off`, modifiers in their order, and names such as `HW_REG_MODE`.
    /// One that takes a value ends with its `:` or `(`.
    pub words: Vec<String>,
}

/// The cursor is at the mnemonic, and `offset` is after it. Only the text before `offset` counts, and it may be wrong.
pub fn place(mut cursor: Cursor<'_>, offset: usize, scope: &dyn Scope, candidates: Candidates) -> Option<Place> {
    let start = cursor.at;
    let (name, suffix) = names::in_any_case(cursor.word()).filter(|_| cursor.at < offset)?;
    let candidates = Some(candidates & name.candidates()).filter(|it| !it.is_empty()).unwrap_or(name.candidates());
    let current = current_operand(cursor.text.get(..offset)?, cursor.at);
    let mut line = Line::new(name, suffix, cursor.text, start..cursor.at);
    // Any number of counters make up one operand.
    let takes_counters = matches!(name.symbolic_role(0), Some(Role::Waitcnt | Role::Depctr | Role::DelayAlu));
    let before = Cursor::new(cursor.text.get(..if takes_counters { cursor.at } else { current.start })?, cursor.at);
    operands::parse_all(&mut Parser::new(before, scope, candidates, UnsetSymbols::AreNumbers), &mut line);

    // A faulty operand ends the parse, but its commas still count.
    let commas = commas_between_operands(before.text.get(line.end..).unwrap_or_default());
    let skipped = commas.saturating_sub(usize::from(!line.shapes.is_empty()));
    let signatures = signatures(name, candidates);
    let fitting = |is_strict| {
        let next = |signature: &Signature| Some(next_slot(&line, signature.opcode, candidates, is_strict)? + skipped);
        signatures.iter().enumerate().filter_map(|(at, it)| Some((at, next(it)?))).collect::<Vec<_>>()
    };
    let fitting = Some(fitting(true)).filter(|it| !it.is_empty()).unwrap_or_else(|| fitting(false));
    let rest_of = |(at, next): &(usize, usize)| signatures[*at].opcode.slots().get(*next..).unwrap_or_default();
    let written = cursor.slice(&current);
    let keyword = Cursor::new(written, 0).word();
    let takes_keyword =
        |slot: &Slot| slot.role.modifier().is_some_and(|it| keywords::taken_by(name, keyword) == Some(it));
    let with_keyword = fitting.iter().find_map(|it| Some((it.0, it.1 + rest_of(it).iter().position(takes_keyword)?)));
    let with_more = fitting.iter().find(|it| !rest_of(it).is_empty()).copied();
    let (signature, parameter) = with_keyword.or(with_more).map_or((0, None), |(at, next)| (at, Some(next)));

    let rests: Vec<&[Slot]> = fitting.iter().map(rest_of).collect();
    let operands = || rests.iter().filter_map(|rest| rest.first()).filter(|slot| slot.role.modifier().is_none());
    let role = operands().next().map(|slot| slot.role).filter(|_| with_keyword.is_none());
    let (kinds, words) = match enclosing_keyword(written) {
        Some(keyword) if !["abs", "neg", "sext", ""].contains(&keyword) || written.contains('[') => {
            (kinds::INTEGERS, named::values(keyword, candidates))
        }
        _ => {
            let usable = |it: &(usize, usize)| {
                let slot = rest_of(it).first().filter(|slot| slot.role.modifier().is_none())?;
                Some(wording::usable(slot, signatures[it.0].opcode, candidates))
            };
            let kinds: Kinds = fitting.iter().filter_map(usable).collect();
            (kinds - Kinds::SETTING, words(name, role, kinds, &rests, candidates))
        }
    };
    Some(Place { signatures, signature, parameter, role, kinds, words })
}

fn commas_between_operands(text: &str) -> usize {
    let mut depth = 0;
    let parts_operands = |byte: &u8| {
        depth += i32::from(b"[(".contains(byte)) - i32::from(b"])".contains(byte));
        *byte == b',' && depth <= 0
    };
    text.bytes().filter(parts_operands).count()
}

/// The operand that reaches the end of the text, which may be empty.
fn current_operand(text: &str, after_mnemonic: usize) -> Range<usize> {
    let (mut start, mut depth, mut previous) = (after_mnemonic, 0usize, b',');
    let bytes = text.as_bytes();
    for (at, byte) in bytes.iter().copied().enumerate().skip(after_mnemonic) {
        match byte {
            b'[' | b'(' => depth += 1,
            b']' | b')' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => start = at + 1,
            // A blank ends an operand unless an operator is beside it.
            b' ' | b'\t' if depth == 0 => {
                let is_complete = is_word_byte(previous) || b",])|".contains(&previous) || text[..at].ends_with("::");
                if is_complete && bytes.get(at + 1).is_none_or(|next| previous == b',' || is_word_byte(*next)) {
                    start = at + 1;
                }
                continue;
            }
            _ => {}
        }
        previous = byte;
    }
    start..text.len()
}

/// The word before the innermost bracket that is open, or else before a `:`.
fn enclosing_keyword(operand: &str) -> Option<&str> {
    let mut depth = 0;
    let open = operand.rfind(|character| {
        depth += i32::from(matches!(character, ']' | ')')) - i32::from(matches!(character, '[' | '('));
        depth < 0
    });
    let before = operand.get(..open.or_else(|| operand.find(':'))?)?.trim_end_matches(':');
    before.rsplit(|character: char| !character.is_ascii_alphanumeric() && character != '_').next()
}

/// The place of the slot after those that the line fills. Unless it is strict, any operand fills an operand's slot.
fn next_slot(line: &Line<'_>, opcode: Opcode, candidates: Candidates, is_strict: bool) -> Option<usize> {
    let has_suffix = line.suffix == Suffixes::NONE || opcode.suffixes().contains(line.suffix);
    if !has_suffix || line.second.is_some_and(|second| opcode.second() != Some(second)) {
        return None;
    }
    let (slots, mut next) = (opcode.slots(), 0);
    for (shape, operand) in line.shapes.iter().zip(&line.operands) {
        let is_operand = |slot: &Slot| slot.role.modifier().is_none() && shape.role.and_then(Role::modifier).is_none();
        let fills =
            |slot: &Slot| taking(slot, shape, operand).intersects(candidates) || (!is_strict && is_operand(slot));
        next += slots.get(next..)?.iter().position(|slot| fills(slot) || !slot.is_optional)?;
        if !fills(&slots[next]) {
            return None;
        }
        next += 1;
    }
    Some(next)
}

fn words(name: Name, role: Option<Role>, taken: Kinds, rests: &[&[Slot]], candidates: Candidates) -> Vec<String> {
    let fits = |register: &Register| {
        kinds::of_register(*register).intersects(taken) && register.candidates().intersects(candidates)
    };
    let mut words: Vec<String> =
        SPECIAL_REGISTERS.iter().map(|(_, it)| it).filter(|it| fits(it)).map(Register::to_string).collect();
    words.extend(Some("off".to_owned()).filter(|_| taken.contains(Kinds::OFF)));
    words.extend(role.map(|role| named::keywords(role, name.text(), candidates)).unwrap_or_default());
    for rest in rests {
        // Past a slot that must be filled, no modifier can come yet.
        let reach = rest.iter().position(|slot| !slot.is_optional).map_or(rest.len(), |at| at + 1);
        for modifier in rest.iter().take(reach).filter_map(|slot| slot.role.modifier()) {
            let new = keywords::of_modifier(modifier, name, candidates);
            words.extend(new.into_iter().filter(|word| !words.contains(word)).collect::<Vec<_>>());
        }
    }
    words
}
