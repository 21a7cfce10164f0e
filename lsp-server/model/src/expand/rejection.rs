//! Says why the assembler rejects a statement, on the token at fault.

use std::ops::Range;

use amdhsa_schemas::generic::GenericDirective;
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::{Fault, FaultKind, TextEdit};
use amdhsa_syntax::text::{Span, has_unknown};
use amdhsa_syntax::words::quoted;

use super::block::HASH_COMMENT;
use super::reader::{OpenStatement, Reader};

impl Reader<'_> {
    /// `None` if the statement may not be what the assembler sees.
    #[cold]
    pub fn reject(
        &mut self,
        statement: &OpenStatement<'_>,
        range: Range<usize>,
        message: impl Into<String>,
    ) -> Option<&mut Fault> {
        self.reject_at(statement, statement.source.blame(range), message.into())
    }

    fn reject_at(&mut self, statement: &OpenStatement<'_>, at: Span, message: String) -> Option<&mut Fault> {
        let whole = Cursor::new(statement.cursor.text, statement.start).rest_of_statement();
        let text = statement.cursor.slice(&whole);
        // A part of a program may be meant for the C preprocessor.
        let may_be_preprocessed = self.out.is_incomplete && (text.contains('(') || text.ends_with('\\'));
        if has_unknown(text) || may_be_preprocessed {
            return None;
        }
        Some(self.report.add(FaultKind::Statement, at, message))
    }

    /// Rejects what stands at the cursor. A `directive` adds its signature to the message.
    #[cold]
    pub fn expected(&mut self, statement: &OpenStatement<'_>, what: &str, directive: Option<&GenericDirective>) {
        let (source, mut cursor) = (statement.source, statement.cursor);
        let usage = directive.map(|it| format!("; write `{}`", it.signature(&statement.word.to_ascii_lowercase())));
        let usage = usage.unwrap_or_default();
        if cursor.at_statement_end() {
            let end = statement.start + cursor.since(statement.start).trim_end().len();
            let last =
                cursor.text.floor_char_boundary(end.saturating_sub(1)).min(start_of_word_before(cursor.text, end));
            let at = source.blame_blank(end..cursor.at).unwrap_or_else(|| source.blame(last..end));
            self.reject_at(statement, at, format!("expected {what} after this{usage}"));
            return;
        }
        let range = token(&mut cursor);
        let found = cursor.slice(&range);
        let message = match found.as_bytes() {
            [b'#'] => HASH_COMMENT.to_owned(),
            [b'\\', _, ..] if !what.contains("escape") && !self.calls.is_empty() => {
                format!("{} is no parameter here; `\\()` ends a parameter's name before other text", quoted(found))
            }
            _ => foreign_character(found).unwrap_or_else(|| format!("expected {what}, found {}{usage}", quoted(found))),
        };
        // An argument that is left out can make the token after it the wrong one.
        let blank = source.blame_blank(range.start..range.start).filter(|_| matches!(found, "," | ")" | ":" | "="));
        let fault = self.reject_at(statement, blank.unwrap_or_else(|| source.blame(range.clone())), message);
        if let Some(fault) = fault.filter(|_| found == "#") {
            fault.safe_fix("Start the comment with `;`", [TextEdit::replace(source.span(range), ";")]);
        }
    }
}

/// Names a character beyond ASCII, which may well look like a blank or a quote.
pub(super) fn foreign_character(word: &str) -> Option<String> {
    let character = word.chars().find(|character| !character.is_ascii()).filter(|_| !word.starts_with('"'))?;
    Some(format!("the assembler takes the character U+{:04X} only in strings and comments", u32::from(character)))
}

fn token(cursor: &mut Cursor<'_>) -> Range<usize> {
    let start = cursor.at;
    if cursor.byte() == Some(b'"') {
        cursor.skip_hidden();
    } else {
        cursor.at += usize::from(cursor.byte() == Some(b'\\'));
        cursor.skip_word();
    }
    start..cursor.at.max(start + 1)
}

fn start_of_word_before(text: &str, end: usize) -> usize {
    let before = text.as_bytes().get(..end).unwrap_or_default();
    end - before.iter().rev().take_while(|byte| amdhsa_syntax::asm::is_word_byte(**byte)).count()
}
