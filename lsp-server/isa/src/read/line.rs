//! A line while it is parsed: its operands before an opcode is chosen.

use std::ops::Range;

use amdhsa_schemas::instructions::{Candidate, Candidates, Kinds, Mnemonic, Name, Role, Suffixes};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::limits::INSTRUCTION_BYTES;
use smallvec::SmallVec;

use crate::fault::{Fault, FaultKind, Verdict};
use crate::instruction::{Instruction, Operands, SourceModifiers, Stored, Value};

/// What became of one statement.
#[derive(Debug)]
pub struct Reading {
    /// There is none if no opcode matches, or if unknown text hides which does. It may be there despite an error.
    pub instruction: Option<Instruction>,
    /// Those that accept the line, or may. It is empty exactly if one of the faults is an error.
    pub candidates: Candidates,
    pub faults: Vec<Fault>,
}

impl Reading {
    pub(super) fn rejected(fault: Fault) -> Reading {
        Reading { instruction: None, candidates: Candidates::NONE, faults: vec![fault] }
    }
}

/// What to make of a symbol that is not set yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnsetSymbols {
    /// As the assembler does.
    AreRelocations,
    /// As if the command line had set them.
    AreNumbers,
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub scope: &'a dyn Scope,
    pub verdict: Verdict,
    pub unset: UnsetSymbols,
    /// Whether the line is past a limit, and so neither right nor wrong.
    pub has_given_up: bool,
}

impl<'a> Parser<'a> {
    #[inline]
    pub fn new(cursor: Cursor<'a>, scope: &'a dyn Scope, candidates: Candidates, unset: UnsetSymbols) -> Parser<'a> {
        Parser { cursor, scope, verdict: Verdict::new(candidates), unset, has_given_up: false }
    }

    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.verdict.is_rejected() || self.has_given_up
    }

    /// Rejects the line. The result is for `?` or `return`.
    #[cold]
    pub fn fail<T>(&mut self, kind: FaultKind, range: Range<usize>, message: impl Into<String>) -> Option<T> {
        self.verdict.fail(Fault::new(kind, range, message));
        None
    }

    /// Takes this byte after any blanks, or rejects the line.
    #[inline]
    pub fn expect(&mut self, byte: u8) -> Option<()> {
        if self.cursor.eat(byte) { Some(()) } else { self.expected(&format!("`{}`", char::from(byte))) }
    }

    #[cold]
    pub fn expected<T>(&mut self, what: &str) -> Option<T> {
        self.fail(FaultKind::Syntax, token_at(self.cursor), format!("expected {what} here"))
    }
}

/// The word or the character at the cursor. At the end of the statement it is the character before.
pub fn token_at(mut cursor: Cursor<'_>) -> Range<usize> {
    let start = cursor.at;
    if cursor.at_statement_end() {
        let end = cursor.text.get(..start).map_or(start, |before| before.trim_end().len());
        return cursor.text.floor_char_boundary(end.saturating_sub(1))..end;
    }
    start..start + cursor.word().len().max(1)
}

/// The processors in a message. A table stands for several, so the one that the user named is better.
pub fn processors_named(scope: &dyn Scope, candidates: Candidates) -> String {
    scope.processor().map_or_else(|| candidates.description(), |processor| processor.name.clone())
}

/// What matching needs to know of an operand.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Several, if it is not known well enough.
    pub kinds: Kinds,
    /// The role that its syntax shows.
    pub role: Option<Role>,
    pub is_second: bool,
}

pub struct Line<'a> {
    pub name: Name,
    pub suffix: Suffixes,
    pub text: &'a str,
    pub mnemonic: Range<usize>,
    pub end: usize,
    /// The mnemonic after `::`.
    pub second: Option<Mnemonic>,
    pub second_range: Range<usize>,
    pub operands: Operands,
    /// One for each of `operands`.
    pub shapes: SmallVec<[Shape; 8]>,
    /// How many registers an image's address lists in brackets, if more than one.
    pub addresses: usize,
    /// Whether an operand is anything but a register.
    pub has_number: bool,
    /// The candidate for which a symbolic operand was encoded.
    pub encoded_for: Option<Candidate>,
    /// Parsing stopped, since these candidates read the text otherwise than the rest.
    pub needs_split: Option<Candidates>,
}

impl<'a> Line<'a> {
    #[inline]
    pub fn new(name: Name, suffix: Suffixes, text: &'a str, mnemonic: Range<usize>) -> Line<'a> {
        Line {
            name,
            suffix,
            text,
            end: mnemonic.end,
            mnemonic,
            second: None,
            second_range: 0..0,
            operands: Operands::new(),
            shapes: SmallVec::new(),
            addresses: 0,
            has_number: false,
            encoded_for: None,
            needs_split: None,
        }
    }

    #[inline]
    pub fn push(
        &mut self,
        value: Value,
        modifiers: SourceModifiers,
        range: Range<usize>,
        kinds: Kinds,
        role: Option<Role>,
    ) {
        let mut stored = Stored::new(value);
        // A line that is too long for this is given up before anything looks at it.
        (stored.start, stored.end) =
            ((range.start - self.mnemonic.start) as u16, (range.end - self.mnemonic.start) as u16);
        stored.modifiers = modifiers;
        self.has_number |= !matches!(value, Value::Register(_));
        self.operands.push(stored);
        self.shapes.push(Shape { kinds, role, is_second: self.second.is_some() });
        self.end = self.end.max(range.end);
    }

    #[inline]
    pub fn is_too_long(&self) -> bool {
        self.end - self.mnemonic.start > INSTRUCTION_BYTES
    }

    pub fn range(&self) -> Range<usize> {
        self.mnemonic.start..self.end
    }

    pub fn range_of(&self, index: usize) -> Range<usize> {
        let (start, operand) = (self.mnemonic.start, &self.operands[index]);
        start + usize::from(operand.start)..start + usize::from(operand.end)
    }

    pub fn text_of(&self, index: usize) -> &'a str {
        self.text.get(self.range_of(index)).unwrap_or_default()
    }

    /// The result of a line that could not be parsed.
    #[cold]
    pub fn unmatched(self, parser: Parser<'_>, candidates: Candidates) -> Reading {
        if parser.has_stopped() {
            return Reading {
                instruction: None,
                candidates: parser.verdict.candidates(),
                faults: parser.verdict.into_faults(),
            };
        }
        let message = format!("this instruction is longer than the limit of {INSTRUCTION_BYTES} bytes");
        Reading { instruction: None, candidates, faults: vec![Fault::new(FaultKind::Limit, self.mnemonic, message)] }
    }
}
