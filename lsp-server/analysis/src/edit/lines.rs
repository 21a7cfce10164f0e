//! Adds and removes whole lines and statements, with the indentation and line ends of the text around them.

use std::ops::Range;

use super::{Edit, Editor};
use crate::text::{Line, Span, line_around};
use crate::{FileId, Location, TextEdit};

impl<'a> Editor<'a> {
    /// Adds an assembler statement above the one that starts with `first_word`, if only labels precede that on its line.
    pub fn add_statement_above(self, first_word: Span, statement: &str) -> Option<Edit> {
        let start = self.editable(first_word)?.start_point();
        let before = self.model.sources().text(start.with_range(self.line_of(start).start..start.range().start));
        let is_label = |word: &str| word.ends_with(':') && !word.contains(['#', ';', '/', '"']);
        let after_labels = || before.split_whitespace().all(is_label).then_some("  ");
        let indent = self.indent_before(start).or_else(after_labels)?;
        Some(Edit::replace(start, format!("{statement}{}{indent}", self.line_ending(start))))
    }

    /// Inserts whole lines above the line where `span` starts.
    pub fn add_lines_above(self, span: Span, lines: &str) -> Edit {
        let start = self.line_of(span).start;
        Edit::replace(span.with_range(start..start), lines.replace('\n', self.line_ending(span)))
    }

    /// Inserts whole lines below the line where `span` ends, which may have no line break.
    pub fn add_lines_below(self, span: Span, lines: &str) -> Edit {
        let end = self.line_of(span.end_point()).end();
        let ending = self.line_ending(span);
        Edit::replace(span.with_range(end..end), lines.lines().flat_map(|line| [ending, line]).collect::<String>())
    }

    /// Appends whole lines to the main file, after a blank one.
    pub fn add_lines_at_end(self, lines: &str) -> TextEdit {
        let end = self.model.sources().len(FileId::MAIN);
        let gap = match self.model.sources().line_at(FileId::MAIN, end).text {
            _ if end == 0 => "",
            "" => "\n",
            _ => "\n\n",
        };
        self.replace_at(Location { file: FileId::MAIN, start: end, end }, &format!("{gap}{lines}"))
    }

    /// Puts `text` at a place, and gives its lines the line ends that are usual there.
    pub fn replace_at(self, at: Location, text: &str) -> TextEdit {
        TextEdit { at, text: text.replace("\r\n", "\n").replace('\n', self.line_ending_at(at)) }
    }

    /// Takes out a statement, and its line too if nothing else is on it.
    pub fn remove_statement(self, statement: Span) -> Edit {
        Edit::replace(statement.with_range(with_own_line(self.line_of(statement), statement.range())), "")
    }

    /// As [`Editor::remove_statement`], for text that the assembler may never meet.
    pub fn remove_statement_at(self, at: Location) -> TextEdit {
        let range = with_own_line(self.model.sources().line_at(at.file, at.start), at.range());
        TextEdit { at: Location { start: range.start, end: range.end, ..at }, text: String::new() }
    }

    /// The white space before a place, if nothing else stands there on its line.
    pub fn indent_at(self, at: Location) -> Option<&'a str> {
        let line = self.model.sources().line_at(at.file, at.start);
        line.text.get(..at.start.checked_sub(line.start)?).filter(|before| before.len() <= line.indent())
    }

    /// The end of the line that holds a place or, if that has none, of the line above.
    fn line_ending_at(self, at: Location) -> &'a str {
        let mut endings = self.model.sources().lines_up(at.file, at.start).take(2).map(|line| line.ending);
        endings.find(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    pub(super) fn indent_before(self, span: Span) -> Option<&'a str> {
        let before = self.before(span);
        let content = before.trim_end_matches([' ', '\t']);
        before.get(content.len()..).filter(|_| content.is_empty() || content.ends_with(['\n', '\r']))
    }

    pub(super) fn line_ending(self, span: Span) -> &'a str {
        self.line_ending_at(self.model.locate(span))
    }

    pub(super) fn line_of(self, span: Span) -> Line<'a> {
        line_around(self.around(span), span.range().start)
    }
}

/// The whole line if `range` is all that it holds, and otherwise `range`.
fn with_own_line(line: Line<'_>, range: Range<usize>) -> Range<usize> {
    let is_alone = range.start <= line.start + line.indent() && line.start + line.text.trim_end().len() <= range.end;
    if is_alone && range.end <= line.end() { line.start..line.next_start() } else { range }
}
