//! Reads one instruction, and judges it for all candidates at once.
//!
//! As in LLVM 22's `AMDGPUAsmParser`, the operands are parsed first, and then the opcodes of the mnemonic are tried in
//! order. Each opcode is tried once, and speaks for all the candidates that have it.

mod line;
mod matching;
mod mismatch;
mod modifiers;
mod names;
mod numbers;
mod operands;
mod place;
mod registers;
mod suspicions;
#[cfg(test)]
mod tests;

use amdhsa_schemas::instructions::{Candidates, Name, Suffixes};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::text::UNKNOWN;

pub use self::line::Reading;
use self::line::{Line, Parser, UnsetSymbols};
pub use self::place::{Place, place};
pub use self::registers::{read_register, register_named};
use crate::fault::{Fault, FaultKind};

/// Reads the instruction whose mnemonic is at the cursor, and leaves the cursor at the end of the statement.
///
/// A macro of the same name goes first, so the caller must rule that out.
pub fn read(cursor: &mut Cursor<'_>, scope: &dyn Scope, candidates: Candidates) -> Reading {
    let start = *cursor;
    let reading = attempt(cursor, scope, candidates, UnsetSymbols::AreRelocations);
    if reading.candidates.is_empty() { reconsider(reading, start, cursor, scope, candidates) } else { reading }
}

/// Withdraws an error that rests on unknown text, or on a symbol that the command line may set.
#[cold]
fn reconsider(
    rejected: Reading,
    start: Cursor<'_>,
    cursor: &mut Cursor<'_>,
    scope: &dyn Scope,
    candidates: Candidates,
) -> Reading {
    cursor.at = start.at;
    cursor.rest_of_statement();
    // Unknown text may hold any number of operands, unless it is the index of a register.
    let mut depth = 0i32;
    let unknown = cursor.since(start.at).find(|character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == UNKNOWN && depth <= 0
    });
    let follows_unknown = |fault: &Fault| unknown.is_some_and(|at| fault.range.end > start.at + at);
    if rejected.faults.iter().any(|fault| fault.kind != FaultKind::Register && follows_unknown(fault)) {
        return Reading { instruction: None, candidates, faults: Vec::new() };
    }
    if rejected.faults.iter().any(|fault| matches!(fault.kind, FaultKind::Operand | FaultKind::Restriction)) {
        let lenient = attempt(&mut { start }, scope, candidates, UnsetSymbols::AreNumbers);
        if !lenient.candidates.is_empty() {
            return lenient;
        }
    }
    rejected
}

#[inline]
fn attempt(cursor: &mut Cursor<'_>, scope: &dyn Scope, candidates: Candidates, unset: UnsetSymbols) -> Reading {
    let start = *cursor;
    let word = cursor.word();
    let (stem, suffix) = Suffixes::split(word);
    let Some((name, suffix)) = Name::find(stem).map(|name| (name, suffix)).or_else(|| names::in_any_case(word)) else {
        return Reading::rejected(names::unknown(word, start.at, candidates));
    };
    let having = candidates & name.candidates();
    if having.is_empty() {
        return Reading::rejected(names::unsupported(name, start.at..cursor.at, scope, candidates));
    }

    let mut line = Line::new(name, suffix, start.text, start.at..cursor.at);
    let mut parser = Parser::new(*cursor, scope, having, unset);
    parser.verdict.processor = scope.processor();
    operands::parse_all(&mut parser, &mut line);
    cursor.at = parser.cursor.at;
    if let Some(those) = line.needs_split {
        return split(start, cursor, scope, [having & those, having - those], unset);
    }
    if parser.has_stopped() || line.is_too_long() {
        cursor.rest_of_statement();
        return line.unmatched(parser, candidates);
    }
    let parsed_for = line.encoded_for;
    let reading = matching::choose(line, parser.verdict, scope);
    // Counters and the like were encoded for a candidate that has dropped out since.
    if parsed_for
        .is_some_and(|it| !reading.candidates.is_empty() && it.major() != reading.candidates.preferred().major())
    {
        return split(start, cursor, scope, [reading.candidates, Candidates::NONE], unset);
    }
    reading
}

/// Reads the line for each of two sets of candidates apart.
#[cold]
#[inline(never)]
fn split(
    start: Cursor<'_>,
    cursor: &mut Cursor<'_>,
    scope: &dyn Scope,
    sets: [Candidates; 2],
    unset: UnsetSymbols,
) -> Reading {
    let mut read_for = |set| {
        cursor.at = start.at;
        attempt(cursor, scope, set, unset)
    };
    let first = read_for(sets[0]);
    if sets[1].is_empty() {
        return first;
    }
    let second = read_for(sets[1]);
    let candidates = first.candidates | second.candidates;
    let is_second_likelier = !second.candidates.is_empty() && candidates.preferred().is_in(second.candidates);
    Reading { candidates, ..if is_second_likelier { second } else { first } }
}
