//! What a passage puts into its sections. Instructions and data stay as text, and are read when they are checked.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_isa::{Name, Suffixes};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::text::{MappedText, Span, scan};

use super::history::Time;
use super::reader::{OpenStatement, Reader};
use super::sections::SectionId;
use super::symbols::SymbolId;
use crate::Condition;

/// A label, or statements of one kind with nothing but comments between them.
#[derive(Clone, Debug)]
pub struct Run {
    pub content: Content,
    /// When the assembler meets it, which decides the values of its symbols.
    pub time: Time,
    pub condition: Condition,
    pub section: SectionId,
}

#[derive(Clone, Debug)]
pub enum Content {
    Label {
        symbol: SymbolId,
        at: Span,
    },
    Instructions(Excerpt),
    /// Directives that store or align bytes.
    Data(Excerpt),
    /// Anything at all, such as what a missing include holds.
    Unknown(Span),
}

/// Whole statements, as the assembler sees them.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub source: Arc<MappedText>,
    start: u32,
    end: u32,
}

impl Excerpt {
    pub(super) fn new(source: &Arc<MappedText>, range: Range<usize>) -> Excerpt {
        // No text is longer than `limits::FILE_BYTES`, which fits 32 bits.
        Excerpt { source: source.clone(), start: range.start as u32, end: range.end as u32 }
    }

    pub(super) fn extend_to(&mut self, end: usize) {
        self.end = end as u32;
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        self.source.text.get(self.range()).unwrap_or_default()
    }

    pub fn span(&self) -> Span {
        self.source.span(self.range())
    }

    /// A cursor at the first word of each statement. Its offsets are those of `source`.
    pub fn each(&self) -> impl Iterator<Item = Cursor<'_>> {
        let mut cursor = self.cursor();
        std::iter::from_fn(move || {
            let statement = next_statement_with_a_word(&mut cursor)?;
            cursor.next_statement();
            Some(statement)
        })
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self.source.text.get(..self.end as usize).unwrap_or_default(), self.start as usize)
    }
}

/// Moves to the first word of the next statement that has one.
#[inline(always)]
pub(crate) fn next_statement_with_a_word<'a>(cursor: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    loop {
        match cursor.byte()? {
            byte if amdhsa_syntax::asm::is_word_byte(byte) => return Some(*cursor),
            b' ' | b'\t' => cursor.at += 1,
            b'/' if cursor.at_hidden() => drop(cursor.skip_hidden()),
            b'#' => cursor.next_line(),
            _ => cursor.next_statement(),
        }
    }
}

pub(crate) fn is_mnemonic(word: &str) -> bool {
    Name::find(Suffixes::split(word).0).is_some()
}

impl Run {
    pub fn statements(&self) -> Option<&Excerpt> {
        match &self.content {
            Content::Instructions(statements) | Content::Data(statements) => Some(statements),
            Content::Label { .. } | Content::Unknown(_) => None,
        }
    }
}

impl Reader<'_> {
    /// Notes this instruction, and the plain ones that follow it up to about the offset `limit`.
    #[inline]
    pub fn instruction(&mut self, statement: &mut OpenStatement<'_>, limit: usize) {
        if self.out.is_incomplete && !is_mnemonic(statement.word) {
            self.unknown_call(statement.span());
            return statement.cursor.next_statement();
        }
        self.pass_over_instructions(statement, limit);
        self.add_statements(statement, false);
    }

    /// Notes a directive that stores or aligns bytes. The cursor has moved past it.
    pub fn data(&mut self, statement: &OpenStatement<'_>) {
        self.add_statements(statement, true);
    }

    fn add_statements(&mut self, statement: &OpenStatement<'_>, is_data: bool) {
        let end = statement.cursor.at;
        let follows_run = self.passage.run_reaches == Some(self.passage.statements.wrapping_sub(1));
        self.passage.run_reaches = Some(self.passage.statements);
        let open = match self.passage.code.last_mut().filter(|_| follows_run).map(|run| &mut run.content) {
            Some(Content::Instructions(open)) if !is_data => Some(open),
            Some(Content::Data(open)) if is_data => Some(open),
            _ => None,
        };
        let leads_here =
            |open: &&mut Excerpt| Arc::ptr_eq(&open.source, statement.source) && open.range().end <= statement.start;
        match open.filter(leads_here) {
            Some(open) => open.extend_to(end),
            None => {
                let statements = Excerpt::new(statement.source, statement.start..end);
                self.add_code(if is_data { Content::Data(statements) } else { Content::Instructions(statements) });
            }
        }
    }

    pub fn add_code(&mut self, content: Content) {
        let (time, condition) = (self.passage.now, self.conditions.current.clone());
        self.passage.code.push(Run { content, time, condition, section: self.sections.current });
        self.spent.runs += 1;
    }

    #[inline(always)]
    fn may_be_call(&self, word: &str) -> bool {
        self.is_macro(word) || (self.out.is_incomplete && !is_mnemonic(word))
    }

    #[inline(never)]
    fn pass_over_instructions(&mut self, statement: &mut OpenStatement<'_>, limit: usize) {
        let (mut cursor, mut lines) = (statement.cursor, 0);
        let has_calls = self.out.is_incomplete || self.out.macro_sieve != 0;
        loop {
            cursor.next_statement();
            let mut ahead = cursor;
            ahead.skip_spaces();
            if cursor.at >= limit || !ahead.byte().is_some_and(|first| first.is_ascii_alphabetic()) {
                break;
            }
            // The search for the next line starts here, and so need not wait for the look at this word.
            let word = ahead;
            if has_calls && self.may_be_call({ ahead }.word()) {
                break;
            }
            ahead.at = scan::first_mark_or_blank(ahead.text.as_bytes(), ahead.at);
            let word_goes_on = matches!(ahead.byte(), Some(b'.' | b'$' | b'?'));
            ahead.skip_spaces();
            // It is a label or an assignment, or a comment may hide that it is one.
            if word_goes_on || matches!(ahead.byte(), Some(b':' | b'=' | b'/')) {
                break;
            }
            (cursor, lines) = (word, lines + 1);
        }
        statement.cursor = cursor;
        self.spent.steps += if self.calls.is_empty() { 0 } else { lines };
    }
}
