//! Splits assembly, as it is written, into statements and tokens. Nothing is lost, and nothing fails.
//!
//! Macro bodies, skipped arms and half-typed lines are read like any other text.

mod lexer;

use lexer::Lexer;

use super::cursor::Cursor;
use super::statement::{BlockKind, Statement, bounds_block};
use super::token::Role;

/// The statements of a text, from a place where one starts.
#[derive(Clone, Copy)]
pub struct Statements<'a> {
    cursor: Cursor<'a>,
    /// Where the text lies in its file.
    base: usize,
    is_preprocessed: bool,
    block: Option<BlockKind>,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str) -> Statements<'a> {
        Statements { cursor: Cursor::new(text, 0), base: 0, is_preprocessed: false, block: None }
    }

    /// Whether the C preprocessor reads the text first, as in a `.S` file.
    pub fn preprocessed(self, is_preprocessed: bool) -> Statements<'a> {
        Statements { is_preprocessed, ..self }
    }

    /// For a text that starts inside a block.
    pub fn inside(self, block: Option<BlockKind>) -> Statements<'a> {
        Statements { block, ..self }
    }

    /// Goes on with another part of the file, which starts at `base`. All offsets count from the file's start.
    pub fn continued_by(self, base: usize, text: &'a str) -> Statements<'a> {
        Statements { cursor: Cursor::new(text, 0), base, ..self }
    }

    /// Where the next statement starts.
    pub fn offset(&self) -> usize {
        self.base + self.cursor.at
    }

    /// Goes on after `statement`, which was read from the same text.
    pub fn after(self, statement: &Statement<'_>) -> Statements<'a> {
        let cursor = Cursor::new(self.cursor.text, statement.end().saturating_sub(self.base));
        let opened = statement.head().and_then(|head| BlockKind::opened_by(head.text));
        Statements { cursor, block: opened.or(statement.block), ..self }
    }

    /// The statement in which a cursor at `offset` stands. After the last line end, that is an empty one.
    pub fn at(mut self, offset: usize) -> Statement<'a> {
        self.skip_to(offset.saturating_sub(1));
        let is_ended = |statement: &Statement<'_>| statement.tokens.last().is_some_and(|it| it.role == Role::LineEnd);
        let found = self.by_ref().take(2).find(|statement| offset < statement.end() || !is_ended(statement));
        found.unwrap_or(Statement { start: offset, text: "", tokens: Vec::new(), block: self.block, head: 0..0 })
    }

    /// Makes the statement that holds `offset` the next one, many times faster than by taking those before it.
    pub fn skip_to(&mut self, offset: usize) {
        while self.cursor.byte().is_some() {
            let mut ahead = *self;
            if !ahead.skip_plain_statement() {
                ahead.next();
            }
            if ahead.offset() > offset {
                return;
            }
            *self = ahead;
        }
    }

    /// The statements that are no instruction, macro call or line of YAML. Most of those are passed over unread.
    pub fn directives(mut self) -> impl Iterator<Item = Statement<'a>> {
        let statements = std::iter::from_fn(move || {
            while self.is_at_instruction() && self.skip_plain_statement() {}
            self.next()
        });
        statements.filter(|it| it.code().next().is_some_and(|it| !matches!(it.role, Role::Mnemonic | Role::Metadata)))
    }

    fn is_at_instruction(&self) -> bool {
        let mut cursor = self.cursor;
        cursor.skip_blanks();
        let word = cursor.word();
        cursor.skip_blanks();
        let is_yaml = self.block.is_some_and(BlockKind::holds_yaml);
        self.cursor.byte().is_some() && (is_yaml || !(word.starts_with('.') || cursor.at_assignment()))
    }

    /// Passes a statement that can neither change the block nor be joined to the next line, if this is one.
    fn skip_plain_statement(&mut self) -> bool {
        let mut cursor = self.cursor;
        cursor.skip_blanks();
        let word = cursor.word();
        cursor.skip_blanks();
        let is_yaml = self.block.is_some_and(BlockKind::holds_yaml);
        let may_be_label = !is_yaml && matches!(cursor.byte(), Some(b':' | b'"' | b'\\'));
        if bounds_block(word) || !word.is_ascii() || may_be_label || (word.is_empty() && cursor.byte() == Some(b'#')) {
            return false;
        }
        cursor.next_statement();
        let passed = cursor.since(self.cursor.at);
        if (self.is_preprocessed && passed.contains(['\\', '#'])) || (is_yaml && passed.contains('\'')) {
            return false;
        }
        self.cursor = cursor;
        true
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        self.cursor.byte()?;
        let mut statement = Lexer::new(self.cursor, self.base, self.is_preprocessed, self.block).statement();
        if let Some(head) = statement.head().filter(|head| bounds_block(head.text)) {
            (statement.block, self.block) = (None, BlockKind::opened_by(head.text));
        }
        self.cursor.at += statement.text.len();
        Some(statement)
    }
}

#[cfg(test)]
mod tests;
