//! One line on its way from the processor that it was written for to another.

use std::ops::Range;

use amdhsa_schemas::instructions::{Candidate, Candidates};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;

use crate::fault::{FaultKind, apply_edits};
use crate::instruction::{Instruction, Operand};
use crate::read::read;
use crate::register::Register;

pub(super) struct Job<'a> {
    pub text: &'a str,
    pub scope: &'a dyn Scope,
    /// As the likeliest of the other processors reads it.
    pub instruction: Instruction,
    pub target: Candidate,
}

/// Edits within the instruction, in which `\n` starts another.
#[derive(Clone, Default)]
pub(super) struct Rewrite {
    pub edits: Vec<(Range<usize>, String)>,
    /// The ways in which the meaning changes.
    pub caveats: Vec<&'static str>,
}

impl Rewrite {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push((range, text.into()));
    }

    pub fn warn(&mut self, caveat: &'static str) {
        if !self.caveats.contains(&caveat) {
            self.caveats.push(caveat);
        }
    }
}

impl<'a> Job<'a> {
    /// There is none if no other processor accepts the line.
    pub fn new(mut cursor: Cursor<'a>, scope: &'a dyn Scope, candidates: Candidates) -> Option<Job<'a>> {
        let reading = read(&mut cursor, scope, Candidates::ALL - candidates);
        let instruction = reading.instruction.filter(|_| !reading.candidates.is_empty())?;
        let waves = if instruction.candidate().wave_size() == 32 { Candidates::WAVE32 } else { Candidates::WAVE64 };
        let target = if candidates.intersects(waves) { candidates & waves } else { candidates }.preferred();
        Some(Job { text: cursor.text, scope, instruction, target })
    }

    pub fn written(&self, operand: &Operand) -> &'a str {
        self.text.get(operand.range()).unwrap_or_default()
    }

    /// The line as the target reads it, if that finds nothing wrong with it.
    pub fn accepted(&self, line: &str) -> Option<Instruction> {
        let reading = read(&mut Cursor::new(line, 0), self.scope, self.target.alone());
        let is_harmless = |kind: FaultKind| matches!(kind, FaultKind::UnsetSymbol | FaultKind::SymbolLikeRegister);
        reading.instruction.filter(|_| reading.faults.iter().all(|fault| is_harmless(fault.kind)))
    }

    /// The text of the instruction after the edits.
    pub fn applied(&self, rewrite: &Rewrite) -> String {
        apply_edits(&rewrite.edits, self.text, self.instruction.range())
    }

    /// Some registers of an operand, counted from its first. They keep the symbols with which it is written.
    pub fn part(&self, operand: &Operand, skipped: u8, count: u8) -> Option<String> {
        let whole = operand.value.register().filter(|whole| skipped + count <= whole.count)?;
        let (text, part) = (self.written(operand), Register::new(whole.file, whole.first + u16::from(skipped), count));
        if !operand.modifiers.is_empty() {
            return None;
        }
        let symbolic = text.split_once('[').and_then(|(file, rest)| Some((file, rest.split_once(':')?.0.trim())));
        let Some((file, first)) = symbolic.filter(|(_, first)| first.parse::<u16>().is_err()) else {
            return Some(part.to_string());
        };
        // These bind less tightly than the `+` that follows.
        let first = if first.contains(['=', '<', '>', '&', '|']) { format!("({first})") } else { first.to_owned() };
        let number = |offset: u8| if offset == 0 { first.clone() } else { format!("{first}+{offset}") };
        Some(match count {
            1 => format!("{file}[{}]", number(skipped)),
            _ => format!("{file}[{}:{}]", number(skipped), number(skipped + count - 1)),
        })
    }
}
