//! Parses the operands of a line, as `parseInstruction` does in LLVM 22.

use amdhsa_schemas::instructions::{Candidates, Flags, Kinds, Mnemonic, Modifier, Role, SourceSyntax, features};
use amdhsa_syntax::asm::{Cursor, Term};
use amdhsa_syntax::text::has_unknown;
use amdhsa_syntax::words::quoted;

use super::line::{Line, Parser, UnsetSymbols, token_at};
use super::matching::parsing;
use super::registers::is_at_register;
use super::{numbers, suspicions};
use crate::fault::{Fault, FaultKind};
use crate::instruction::{SourceModifiers, Value};
use crate::{keywords, kinds};

/// More than any opcode has, which bounds the work on a line of any length.
const MOST_OPERANDS: usize = 32;
/// The place of a buffer's scalar offset, before which old sources write its format.
const SCALAR_OFFSET: usize = 3;
const GFX10_AND_LATER: Candidates = Candidates::since(10, 0);
const NO_LIT64: &str = "`lit64` needs gfx1250 or later";

/// Stops at the end of the statement, or where the line is rejected or needs to be split.
#[inline]
pub fn parse_all(parser: &mut Parser<'_>, line: &mut Line<'_>) {
    let mut format_first = false;
    loop {
        parser.cursor.skip_blanks();
        if parser.cursor.at_statement_end() || line.shapes.len() > MOST_OPERANDS {
            break;
        } else if parse_one(parser, line, &mut format_first).is_none() {
            return;
        }
        parser.cursor.eat(b',');
    }
    if format_first && line.shapes.len() > SCALAR_OFFSET + 1 {
        line.operands.swap(SCALAR_OFFSET, SCALAR_OFFSET + 1);
        line.shapes.swap(SCALAR_OFFSET, SCALAR_OFFSET + 1);
    }
}

#[inline(always)]
fn parse_one(parser: &mut Parser<'_>, line: &mut Line<'_>, format_first: &mut bool) -> Option<()> {
    let (start, position) = (parser.cursor.at, line.shapes.len());
    if let Some(role) = line.name.symbolic_role(position).filter(|role| is_due(*role, parser)) {
        return if role == Role::Target { target(parser, line) } else { parser.named(line, role) };
    }
    let may_be_format = position == SCALAR_OFFSET && line.name.takes(Modifier::Format);
    if position >= line.name.first_modifier() || may_be_format {
        let mut ahead = parser.cursor;
        let word = ahead.word();
        if let Some(modifier) = keywords::taken_by(line.name, word)
            && !(word == "scc" && takes_scc(line))
            && (!may_be_format || modifier == Modifier::Format)
            && (keywords::stands_alone(modifier, word) || { ahead }.eat(b':'))
        {
            if modifier == Modifier::Format {
                *format_first |= may_be_format;
                check_place_of_format(parser, word, may_be_format)?;
            }
            return parser.modifier(line, modifier, word);
        }
    }
    if position == 1 && parser.cursor.byte() == Some(b'[') && line.name.text().starts_with("image_") {
        let candidates = parser.verdict.candidates();
        if candidates.is_within(GFX10_AND_LATER) {
            return addresses(parser, line);
        } else if candidates.intersects(GFX10_AND_LATER) {
            line.needs_split = Some(GFX10_AND_LATER);
            return None;
        }
    }
    if let Some(value) = parser.register() {
        line.push(value, SourceModifiers::empty(), start..parser.cursor.at, register_kinds(value), None);
        return Some(());
    } else if parser.has_stopped() {
        return None;
    } else if let Some(integer) = numbers::plain_integer(&mut parser.cursor) {
        let kinds = kinds::of_integer(integer, parser.verdict.candidates());
        line.push(Value::Integer(integer), SourceModifiers::empty(), start..parser.cursor.at, kinds, None);
        return Some(());
    }
    other_operand(parser, line)
}

/// `scc` is a register as well as a cache policy.
#[cold]
fn takes_scc(line: &Line<'_>) -> bool {
    let mut slots = line.name.opcodes(Candidates::ALL).filter_map(|(opcode, _)| opcode.slots().get(line.shapes.len()));
    slots.any(|slot| slot.class().kinds().contains(Kinds::SCC))
}

/// `v_interp_p2_f32` has an attribute before gfx11, and from then on a register in its place.
#[inline]
fn is_due(role: Role, parser: &Parser<'_>) -> bool {
    role != Role::InterpAttr || parser.cursor.rest().starts_with(b"attr")
}

#[inline(always)]
fn register_kinds(value: Value) -> Kinds {
    match value {
        Value::Register(register) => kinds::of_register(register),
        Value::UnknownRegister(file) => kinds::of_file(file),
        _ => Kinds::empty(),
    }
}

/// `dfmt:` and `nfmt:` stand before the scalar offset. `format:` may, from gfx10.
fn check_place_of_format(parser: &mut Parser<'_>, word: &str, is_before_offset: bool) -> Option<()> {
    let range = token_at(parser.cursor);
    if word != "format" && !is_before_offset {
        return parser.fail(FaultKind::Modifier, range, format!("`{word}:` must stand before the scalar offset"));
    } else if word == "format" && is_before_offset {
        let message = "before gfx10, `format:` must follow the scalar offset";
        parser.verdict.require(GFX10_AND_LATER, |_| Fault::new(FaultKind::Modifier, range, message));
    }
    Some(())
}

fn other_operand(parser: &mut Parser<'_>, line: &mut Line<'_>) -> Option<()> {
    let (start, mut ahead) = (parser.cursor.at, parser.cursor);
    let word = ahead.word();
    if word == "off" && takes_off(line) {
        parser.cursor = ahead;
        line.push(Value::Off, SourceModifiers::empty(), start..ahead.at, Kinds::OFF, None);
        return Some(());
    } else if parser.cursor.rest().starts_with(b"::") {
        return second_mnemonic(parser, line);
    }
    let is_identifier = word.starts_with(|first: char| !first.is_ascii_digit());
    if is_identifier && ahead.eat(b':') && ahead.byte() != Some(b':') {
        return parser.foreign_modifier(line, start..start + word.len());
    }
    if parser.cursor.byte() == Some(b'#') {
        let (hash, message) = (start..start + 1, "`#` starts a comment only at the start of a line; use `;` or `//`");
        parser.verdict.fail(Fault::new(FaultKind::Syntax, hash, message).with_replacement(";"));
        return None;
    } else if is_identifier && ahead.at_assignment() && keywords::taken_by(line.name, word).is_some() {
        return parser.foreign_modifier(line, start..start + word.len());
    }
    check_float_source(parser, line, word);
    let mut modifiers = SourceModifiers::empty();
    let value = source(parser, &mut modifiers)?;
    let candidates = parser.verdict.candidates();
    let kinds = match value {
        Value::Integer(_) | Value::Float(_) if modifiers.intersects(SourceModifiers::LIT | SourceModifiers::LIT64) => {
            kinds::of_literal(value_kinds(value, candidates))
        }
        _ => value_kinds(value, candidates),
    };
    line.push(value, modifiers, start..parser.cursor.at, kinds, None);
    Some(())
}

/// Where a source may be negated, the assembler's parser is stricter.
fn check_float_source(parser: &mut Parser<'_>, line: &Line<'_>, word: &str) {
    let (start, mut ahead) = (parser.cursor.at, parser.cursor);
    let (range, lacking, message) = if ahead.eat(b'-') && ahead.eat(b'-') {
        (start..ahead.at, Candidates::ALL, "a source cannot start with two minus signs; write `neg(-x)`")
    } else if word == "lit64" {
        (start..start + word.len(), Candidates::ALL - features::LITERALS_64_BIT, NO_LIT64)
    } else {
        return;
    };
    let strict = parsing(line.name, line.shapes.len(), SourceSyntax::Float);
    parser.verdict.reject(strict & lacking, |_| Fault::new(FaultKind::Operand, range, message));
}

fn value_kinds(value: Value, candidates: Candidates) -> Kinds {
    match value {
        Value::Integer(integer) => kinds::of_integer(integer, candidates),
        Value::Float(float) => kinds::of_float(float, candidates),
        Value::Symbol => Kinds::SYMBOL,
        Value::UnknownNumber => kinds::INTEGERS | Kinds::SYMBOL,
        Value::Unknown => Kinds::all() - Kinds::SETTING - Kinds::RETURNING_POLICY,
        _ => register_kinds(value),
    }
}

/// Elsewhere `off` is a symbol like any other.
fn takes_off(line: &Line<'_>) -> bool {
    let Some((opcode, _)) = line.name.opcodes(Candidates::ALL).next() else { return false };
    opcode.is(Flags::FLAT | Flags::EXPORT)
        || (opcode.is(Flags::BUFFER) && line.shapes.len() != SCALAR_OFFSET)
        || (opcode.is(Flags::IMAGE) && line.shapes.is_empty())
}

/// A register or a number, in any of `-x`, `|x|`, `neg(x)`, `abs(x)`, `sext(x)` and `lit(x)`.
fn source(parser: &mut Parser<'_>, modifiers: &mut SourceModifiers) -> Option<Value> {
    let mut after_minus = parser.cursor;
    if after_minus.eat(b'-') {
        after_minus.skip_blanks();
        let is_absolute = after_minus.byte() == Some(b'|') || { after_minus }.word() == "abs";
        if is_absolute || is_at_register(after_minus, parser.scope) {
            parser.cursor = after_minus;
            *modifiers |= SourceModifiers::NEG;
        }
    }
    let mut open = usize::from(opens(parser, "sext", SourceModifiers::SEXT, modifiers));
    if open == 0 {
        open += usize::from(opens(parser, "neg", SourceModifiers::NEG, modifiers));
        open += usize::from(opens(parser, "abs", SourceModifiers::ABS, modifiers));
    }
    let has_bars = !modifiers.intersects(SourceModifiers::ABS | SourceModifiers::SEXT) && parser.cursor.eat(b'|');
    modifiers.set(SourceModifiers::ABS, has_bars || modifiers.contains(SourceModifiers::ABS));
    parser.cursor.skip_blanks();
    if !modifiers.is_empty() && parser.cursor.rest().starts_with(b"lit64(") {
        let range = token_at(parser.cursor);
        let fault = |_| Fault::new(FaultKind::Operand, range, NO_LIT64);
        parser.verdict.require(features::LITERALS_64_BIT, fault);
    }
    let is_forced = opens(parser, "lit", SourceModifiers::LIT, modifiers)
        || opens(parser, "lit64", SourceModifiers::LIT64, modifiers);

    let start = parser.cursor.at;
    let value = match if modifiers.is_empty() { None } else { parser.register() } {
        Some(_) if is_forced => {
            return parser.fail(FaultKind::Operand, start..parser.cursor.at, "`lit` takes a number, not a register");
        }
        Some(register) => register,
        None if parser.has_stopped() => return None,
        None if is_forced && !modifiers.contains(SourceModifiers::ABS) && parser.cursor.eat(b'|') => {
            *modifiers |= SourceModifiers::ABS;
            let value = between_bars(parser)?;
            parser.expect(b'|').map(|()| value)?
        }
        None if has_bars => between_bars(parser)?,
        None => number(parser, !modifiers.is_empty())?,
    };
    if is_forced {
        parser.expect(b')')?;
    }
    if has_bars {
        parser.expect(b'|')?;
    }
    (0..open).try_for_each(|_| parser.expect(b')'))?;
    Some(value)
}

/// Takes `name(`, if that is next, and notes its modifier.
fn opens(parser: &mut Parser<'_>, name: &str, modifier: SourceModifiers, modifiers: &mut SourceModifiers) -> bool {
    let mut ahead = parser.cursor;
    let is_next = ahead.rest().starts_with(name.as_bytes()) && ahead.word() == name && ahead.eat(b'(');
    if is_next {
        ahead.skip_blanks();
        parser.cursor = ahead;
        *modifiers |= modifier;
    }
    is_next
}

/// The closing bar is no operator, so the expression is shown no text beyond it.
fn between_bars(parser: &mut Parser<'_>) -> Option<Value> {
    let (text, start) = (parser.cursor.text, parser.cursor.at);
    let inside = { parser.cursor }.rest_of_statement();
    let mut depth = 0i32;
    let length = parser.cursor.slice(&inside).find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == '|' && depth <= 0
    });
    parser.cursor = Cursor::new(length.and_then(|length| text.get(..start + length)).unwrap_or(text), start);
    let value = number(parser, true);
    parser.cursor = Cursor::new(text, parser.cursor.at);
    value
}

fn number(parser: &mut Parser<'_>, must_be_known: bool) -> Option<Value> {
    let start = parser.cursor.at;
    if let Some(float) = numbers::float(&mut parser.cursor) {
        return Some(Value::Float(float));
    } else if matches!(parser.cursor.byte(), Some(b',' | b']' | b')' | b':')) || parser.cursor.at_statement_end() {
        return parser.expected("an operand");
    }
    let term = parser.expression()?;
    let range = start..parser.cursor.at;
    let text = parser.cursor.slice(&range);
    Some(match term {
        Term::Known(integer) => Value::Integer(integer),
        Term::Unknown if has_unknown(text) => Value::Unknown,
        Term::Unknown if text.contains('@') => Value::Symbol,
        Term::Unknown => Value::UnknownNumber,
        _ if (must_be_known || parser.unset == UnsetSymbols::AreNumbers) && !suspicions::is_reserved(text) => {
            parser.note_unset(range, &term);
            Value::UnknownNumber
        }
        _ if must_be_known => {
            return parser.fail(FaultKind::Operand, range, format!("{} is no register and no number", quoted(text)));
        }
        _ => Value::Symbol,
    })
}

/// A label, or a number of words.
fn target(parser: &mut Parser<'_>, line: &mut Line<'_>) -> Option<()> {
    let start = parser.cursor.at;
    let value = if let Some(register) = parser.register() {
        register
    } else if parser.has_stopped() {
        return None;
    } else if let Some(float) = numbers::float(&mut parser.cursor) {
        Value::Float(float)
    } else {
        let name = { parser.cursor }.name();
        let term = parser.expression()?;
        let text = parser.cursor.since(start);
        let is_name = name.len() + 2 * usize::from(name.start > start) == text.len();
        match term {
            Term::Known(words) => Value::Integer(words),
            _ if has_unknown(text) => Value::Unknown,
            _ if is_name => Value::Symbol,
            Term::Unknown | Term::Missing(_) => Value::UnknownNumber,
            Term::Pending(_) => {
                let message = "a branch takes a label alone, or a number that is known before this line";
                let fault = Fault::new(FaultKind::UnsetSymbol, start..parser.cursor.at, message);
                parser.verdict.warn(Candidates::ALL, |_| fault);
                Value::UnknownNumber
            }
        }
    };
    line.push(value, SourceModifiers::empty(), start..parser.cursor.at, value_kinds(value, Candidates::ALL), None);
    Some(())
}

/// `[v0, v5, v2]`: the parts of an image's address, which from gfx10 need not be neighbours.
fn addresses(parser: &mut Parser<'_>, line: &mut Line<'_>) -> Option<()> {
    parser.cursor.at += 1;
    let before = line.shapes.len();
    while line.shapes.len() == before || (line.shapes.len() <= MOST_OPERANDS && parser.cursor.eat(b',')) {
        parser.cursor.skip_blanks();
        let start = parser.cursor.at;
        let Some(value) = parser.register() else { return parser.expected("a register") };
        line.push(value, SourceModifiers::empty(), start..parser.cursor.at, register_kinds(value), None);
    }
    line.addresses = Some(line.shapes.len() - before).filter(|count| *count > 1).unwrap_or(0);
    parser.expect(b']')
}

fn second_mnemonic(parser: &mut Parser<'_>, line: &mut Line<'_>) -> Option<()> {
    let colons = parser.cursor.at..parser.cursor.at + 2;
    if line.second.is_some() || !line.name.text().starts_with("v_dual") {
        return parser.fail(FaultKind::Syntax, colons, "`::` joins just two `v_dual_` instructions");
    }
    parser.cursor.at = colons.end;
    parser.cursor.skip_blanks();
    line.second = Mnemonic::find({ parser.cursor }.word());
    if line.second.is_none() {
        return parser.expected("a `v_dual_` instruction");
    }
    line.second_range = parser.cursor.at..parser.cursor.at + parser.cursor.word().len();
    line.end = parser.cursor.at;
    Some(())
}
