//! What the assembler makes of a written instruction: its name, its processors and its registers.

use std::ops::Range;

pub use amdhsa_isa::register_named;
use amdhsa_isa::{Candidates, Name, Reading, Register, Suffixes, read_register};
use amdhsa_schemas::Processor;

use super::Spot;
use crate::asm::expression::Scope;
use crate::asm::{Cursor, Role, Statement, Term, Token};
use crate::{FileId, Model, Position};

/// The rounds of a repetition, or calls of a macro, that are looked at.
pub const MOST_ENCOUNTERS: usize = 1_000;

/// In either case, and with any suffix.
pub fn instruction_named(word: &str) -> Option<(Name, Suffixes)> {
    let find = |word: &str| {
        let (stem, suffix) = Suffixes::split(word);
        Some((Name::find(stem)?, suffix))
    };
    find(word).or_else(|| word.contains(char::is_uppercase).then(|| find(&word.to_ascii_lowercase())).flatten())
}

/// Whether `word` is the `v` of `v[…]`, or the like.
pub fn starts_register(statement: &Statement<'_>, word: Token<'_>) -> bool {
    let is_prefix = || word.text.len() <= "ttmp".len() && register_named(&format!("{}0", word.text)).is_some();
    statement.slice(word.end()..statement.end()).trim_start_matches([' ', '\t']).starts_with('[') && is_prefix()
}

/// The parts of the operands that may name registers: a word, or a word with its brackets.
pub fn register_operands(statement: &Statement<'_>) -> Vec<Range<usize>> {
    let (mut operands, mut depth) = (Vec::<Range<usize>>::new(), 0usize);
    for token in statement.operands() {
        let is_name = matches!(token.role, Role::Symbol | Role::Function | Role::Fragment | Role::Parameter);
        let continues =
            |last: &&mut Range<usize>| depth > 0 || (last.end == token.start && (is_name || token.text == "["));
        match operands.last_mut().filter(continues) {
            Some(last) => {
                last.end = token.end();
                depth = (depth + usize::from(token.text == "[")).saturating_sub(usize::from(token.text == "]"));
            }
            None if is_name => operands.push(token.range()),
            None => {}
        }
    }
    operands
}

/// The registers that the operand at `start` comes to, each time that the assembler meets it, without repeats.
pub fn registers_at(model: &Model, file: FileId, statement: &Statement<'_>, start: usize) -> Vec<Register> {
    let mut registers = Vec::new();
    each_reading(model, file, statement, start, |mut cursor, scope| {
        let register = read_register(&mut cursor, scope).and_then(|value| value.register());
        registers.extend(register.filter(|register| !registers.contains(register)));
    });
    registers
}

/// Visits the text at `offset` as the assembler has it each time or, where that never meets it, as it is written.
fn each_reading(
    model: &Model,
    file: FileId,
    statement: &Statement<'_>,
    offset: usize,
    mut visit: impl FnMut(Cursor<'_>, &dyn Scope),
) {
    let (position, mut is_met) = (Position { file, offset }, false);
    for met in model.encounters(position).take(if model.is_current() { MOST_ENCOUNTERS } else { 0 }) {
        if let Some(text) = met.run.statements() {
            visit(Cursor { at: met.offset, ..text.cursor() }, &model.symbols().at(met.run.time));
            is_met = true;
        }
    }
    if !is_met {
        let written = Cursor::new(statement.text, offset - statement.start);
        visit(written, &*scope_before(model, Position { file, offset: statement.start }));
    }
}

/// The symbols as the statement that starts at `start` sees them. In a macro, only constants are sure.
pub fn scope_before<'a>(model: &'a Model, start: Position) -> Box<dyn Scope + 'a> {
    if is_in_macro(model, start) {
        Box::new(Constants(model))
    } else {
        Box::new(model.scope_at(Position { offset: start.offset.saturating_sub(1), ..start }))
    }
}

pub fn is_in_macro(model: &Model, cursor: Position) -> bool {
    model.assembly().macros.iter().any(|definition| model.locate(definition.span).holds(cursor))
}

impl Spot<'_> {
    /// The instruction that the statement names, unless a macro has that name.
    pub fn instruction(&self) -> Option<(Name, Suffixes)> {
        let head =
            self.statement.head().filter(|head| head.role == Role::Mnemonic && self.statement.block.is_none())?;
        instruction_named(head.text).filter(|_| !self.model.assembly().macros.iter().any(|it| *it.name == *head.text))
    }

    /// The operand of an instruction that is being typed, and what fits there.
    pub fn place_in_instruction(&self) -> Option<amdhsa_isa::Place> {
        let statement = &self.statement;
        let cursor = Cursor::new(statement.text, self.instruction().and(statement.head())?.start - statement.start);
        let scope = scope_before(self.model, self.position_of(statement.start));
        amdhsa_isa::place(cursor, self.offset() - statement.start, &*scope, self.model.candidates_at(self.position))
    }

    /// The instruction as it is written or, with `ending`, as it would be with that text from that offset on.
    pub fn read_instruction(&self, ending: Option<(usize, &str)>, candidates: Candidates) -> Option<Reading> {
        let statement = &self.statement;
        let (end, ending) = ending.unwrap_or((statement.operand_range().end, ""));
        let text = format!("{}{ending}", statement.slice(statement.head()?.start..end));
        let scope = scope_before(self.model, self.position_of(statement.start));
        Some(amdhsa_isa::read(&mut Cursor::new(&text, 0), &*scope, candidates))
    }

    /// The operand at the cursor, and the registers that it comes to.
    pub fn registers(&self) -> Option<(Range<usize>, Vec<Register>)> {
        let holds_cursor = |operand: &Range<usize>| (operand.start..=operand.end).contains(&self.offset());
        let operand = register_operands(&self.statement).into_iter().find(holds_cursor)?;
        let registers = registers_at(self.model, self.position.file, &self.statement, operand.start);
        (!registers.is_empty()).then_some((operand, registers))
    }
}

/// The symbols that have one value throughout.
struct Constants<'a>(&'a Model);

impl Scope for Constants<'_> {
    fn value(&self, name: &str) -> Term {
        let is_constant = self.0.symbols().get(name).is_some_and(|symbol| symbol.is_constant());
        if is_constant { self.0.assembly().final_scope().value(name) } else { Term::Unknown }
    }

    fn processor(&self) -> Option<&'static Processor> {
        self.0.target().processor
    }

    fn llvm(&self) -> u8 {
        self.0.options().llvm_version()
    }
}
