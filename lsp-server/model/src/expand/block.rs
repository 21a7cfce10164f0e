//! Collects the text of a metadata block as the assembler does (`AMDGPUAsmParser::ParseToEndDirective`).

use std::ops::Range;

use amdhsa_schemas::Format;
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::{FaultKind, TextEdit};
use amdhsa_syntax::text::{Line, MappedText, MappedTextBuilder, Span, line_end, lines_from, scan};
use amdhsa_syntax::words::quoted;
use amdhsa_syntax::yaml::{Cut, Input};
use memchr::memmem;

use super::descriptor::starts_other_part;
use super::preprocess::{Marker, marker_at};
use super::reader::{OpenStatement, Progress, Reader};
use crate::Condition;

#[derive(Debug)]
pub(crate) struct CollectedBlock {
    pub format: Format,
    pub input: Input,
    pub span: Span,
    pub begin: Span,
    pub end: Option<Span>,
    pub condition: Condition,
    pub unread: Vec<Span>,
}

#[derive(Default)]
pub(crate) struct Collected {
    pub input: Input,
    /// Where the end directive starts.
    pub end: Option<usize>,
    /// Strings, comments and apostrophes that hide a line break.
    pub hidden: Vec<Range<usize>>,
}

impl Reader<'_> {
    pub(super) fn block(&mut self, format: Format, end_directive: &str, statement: &mut OpenStatement<'_>) -> Progress {
        let (source, begin, start) = (statement.source, statement.span(), statement.cursor.at);
        let mut collected = collect(source, start..statement.cursor.text.len(), end_directive, None);
        let hidden = collected
            .hidden
            .iter()
            .filter(|hidden| !source.text.get(hidden.start..).is_some_and(|it| it.starts_with('\'')));
        let mut unread: Vec<_> = hidden.map(|hidden| source.span(hidden.clone())).collect();
        let end = match collected.end {
            Some(end) => end..end + end_directive.len(),
            None => {
                statement.cursor.at = statement.cursor.text.len();
                self.out.needs_whole_pass = true;
                self.charge(2 * (source.text.len() - start), begin)?;
                let (end, lone_mark) = self.explain_missing_end(statement, start, end_directive, &collected.hidden);
                collected = collect(
                    source,
                    start..amdhsa_syntax::text::line_start(&source.text, end.start).max(start),
                    end_directive,
                    lone_mark,
                );
                unread = vec![source.span(start..end.end)];
                end
            }
        };
        statement.cursor.at = end.end;
        self.blocks.push(CollectedBlock {
            format,
            span: source.span(statement.start..end.end),
            begin,
            end: (!end.is_empty()).then(|| source.span(end.clone())),
            condition: self.conditions.current.clone(),
            unread,
            input: collected.input,
        });
        if !end.is_empty() {
            self.after_end_directive(statement);
        }
        let Some(CollectedBlock { input, .. }) = self.blocks.last().filter(|_| begin.is_expanded()) else {
            return Ok(());
        };
        self.charge(input.source.weight(), begin)
    }

    /// What follows an end directive is a new statement, in which `#` starts no comment.
    pub(super) fn after_end_directive(&mut self, statement: &mut OpenStatement<'_>) {
        if statement.cursor.eat(b'#') {
            let at = statement.source.span(statement.cursor.at - 1..statement.cursor.at);
            let finding = self.report.add(FaultKind::Statement, at, HASH_COMMENT);
            finding.safe_fix("Start the comment with `;`", [TextEdit::replace(at, ";")]);
            statement.cursor.next_line();
        } else if statement.cursor.byte().is_some_and(|byte| b"()[]{},:=-|".contains(&byte)) {
            let at = statement.source.span(statement.cursor.at..statement.cursor.at + 1);
            self.report.add(FaultKind::Statement, at, "only a comment may follow the end directive");
            statement.cursor.next_statement();
        }
    }

    /// Returns the end directive that was meant, or an empty range where the block seems to end,
    /// and the quote or comment mark that hid it.
    fn explain_missing_end(
        &mut self,
        statement: &OpenStatement<'_>,
        start: usize,
        directive: &str,
        hidden: &[Range<usize>],
    ) -> (Range<usize>, Option<usize>) {
        let (source, text) = (statement.source, &*statement.source.text);
        let column = |line: Line<'_>| {
            let column = line.text.to_ascii_lowercase().find(directive)?;
            (!line.text.get(..column)?.contains([';', '#', '/'])).then_some(column)
        };
        let ends_block = |line: &Line<'_>| {
            let word = Cursor::new(line.text, 0).first_word();
            column(*line).is_some()
                || (!line.text.contains(':') && (word.starts_with(".end_") || starts_other_part(word)))
        };
        let last = lines_from(text, start).skip(1).find(ends_block);
        let Some((line, column)) = last.and_then(|line| Some((line, column(line)?))) else {
            let place = if self.calls.is_empty() { "" } else { " in the same macro" };
            let finding = self.report.add(
                FaultKind::BlockStructure,
                statement.span(),
                format!("this block has no `{directive}`{place}"),
            );
            let end = last.map_or(text.len(), |line| line.start);
            let ending = amdhsa_syntax::text::line_around(text, start).ending;
            let (at, new) = match last.filter(|line| line.text.trim_start().starts_with(".end_")) {
                Some(line) => (line.start + line.indent()..line.end(), directive.to_owned()),
                None if text.get(..end).is_some_and(|before| before.ends_with(['\n', '\r'])) => {
                    (end..end, format!("{directive}{ending}"))
                }
                None => (end..end, format!("{ending}{directive}")),
            };
            finding.fix(format!("End the block with `{directive}`"), [TextEdit::replace(source.span(at.clone()), new)]);
            self.has_stray_directives = !at.is_empty();
            return (end..end, None);
        };
        let end = line.start + column..line.start + column + directive.len();
        let (span, written) = (source.span(end.clone()), text.get(end.clone()).unwrap_or_default());
        let mark = |hidden: &Range<usize>| text.as_bytes().get(hidden.start).copied();
        let cover = hidden.iter().find(|hidden| hidden.start < end.start && hidden.end >= line.start);
        match cover.and_then(mark) {
            Some(b'\'') => {
                let message = "a `'` at the end of the last line hides the end directive; put a `...` line after it";
                let at = source.span(line.start..line.start + 1).start_point();
                let ending = amdhsa_syntax::text::line_around(text, start).ending;
                let quote = cover.map_or(span, |cover| source.span(cover.start..cover.start + 1));
                self.report
                    .add(FaultKind::BlockStructure, quote, message)
                    .label(span, "the assembler misses this")
                    .safe_fix("Add `...`", [TextEdit::replace(at, format!("...{ending}"))]);
            }
            // One lone quote changes how all later ones pair up, so the first that runs on is to blame.
            Some(opener) => {
                let at = hidden.iter().find(|hidden| mark(hidden) == Some(opener)).map_or(start, |hidden| hidden.start);
                let shown = if opener == b'"' { "\"" } else { "/*" };
                let message = format!("the assembler reads on from this lone `{shown}`, past the end of the block");
                self.report
                    .add(FaultKind::BlockStructure, source.span(at..at + shown.len()), message)
                    .label(span, "so it misses this");
                return (end, Some(at));
            }
            None if written != directive => {
                let message = format!("the assembler does not know {}; did you mean `{directive}`?", quoted(written));
                let fix = [TextEdit::replace(span, directive)];
                self.report
                    .add(FaultKind::BlockStructure, span, message)
                    .safe_fix(format!("Change to `{directive}`"), fix);
            }
            None => drop(self.report.add(
                FaultKind::BlockStructure,
                span,
                format!("`{directive}` ends a block only when it stands alone on its line"),
            )),
        }
        (end, None)
    }
}

pub(super) const HASH_COMMENT: &str = "`#` starts a comment only at the start of a line; use `;` or `//`";

/// Collects `range` up to the end directive. The mark at `lone_mark` hides nothing.
pub(crate) fn collect(
    source: &MappedText,
    range: Range<usize>,
    end_directive: &str,
    lone_mark: Option<usize>,
) -> Collected {
    let cursor = Cursor::new(source.text.get(..range.end).unwrap_or_default(), range.start);
    let mut collector = Collector {
        source,
        cursor,
        copied: range.start,
        text: MappedTextBuilder::default(),
        out: Collected::default(),
    };
    let (mut undecided, mut possible_end) = (0usize, None);
    while collector.cursor.byte().is_some() {
        if undecided == 0 {
            let Cursor { text, at } = collector.cursor;
            let find_end =
                || memmem::find(&text.as_bytes()[at..], end_directive.as_bytes()).map_or(text.len(), |it| at + it);
            let end = *possible_end.insert(possible_end.filter(|end| *end >= at).unwrap_or_else(find_end));
            // The lines above the next comment or quote are kept as they are.
            let mark = scan::first_of(&text.as_bytes()[..end], at, *b";/#\"'");
            collector.cursor.at = amdhsa_syntax::text::line_start(text, mark).max(at);
        }
        let line_start = collector.cursor.at;
        let dropped_comment = collector.leading_blanks();
        let mut ahead = collector.cursor;
        if ahead.byte() == Some(b'.')
            && ahead.rest().starts_with(end_directive.as_bytes())
            && ahead.word() == end_directive
        {
            collector.out.end = Some(collector.cursor.at);
            break;
        }
        let is_comment = collector.cursor.byte() == Some(b'#') && !dropped_comment;
        match marker_at(&collector.cursor).filter(|_| is_comment) {
            Some(Marker::If(_)) => {
                undecided += 1;
                collector.out.input.gaps.push(collector.collected_length());
            }
            Some(Marker::EndIf) => undecided = undecided.saturating_sub(1),
            _ => {}
        }
        if undecided > 0 || is_comment {
            let is_content = !is_comment && collector.cursor.at > line_start;
            if is_content {
                collector.out.input.gaps.push(collector.collected_length());
            }
            collector.drop_rest_of_line();
        } else {
            collector.statement(lone_mark);
        }
        collector.cursor.next_line();
    }
    let rest = collector.copied..collector.cursor.at;
    collector.out.input.source = if rest.start == range.start {
        source.part(rest)
    } else {
        collector.text.copy(source, rest);
        collector.text.finish()
    };
    collector.out
}

struct Collector<'a> {
    source: &'a MappedText,
    cursor: Cursor<'a>,
    /// Text from here to the cursor is kept, but not yet copied.
    copied: usize,
    text: MappedTextBuilder,
    out: Collected,
}

impl Collector<'_> {
    fn collected_length(&self) -> usize {
        self.text.text().len() + self.cursor.at - self.copied
    }

    /// Returns whether a `/* */` comment was dropped, which happens only after a space.
    fn leading_blanks(&mut self) -> bool {
        let mut dropped = false;
        loop {
            let before = self.cursor.at;
            self.cursor.skip_spaces();
            if (self.cursor.at == before && !dropped) || !self.cursor.rest().starts_with(b"/*") {
                return dropped;
            }
            self.text.copy(self.source, self.copied..self.cursor.at);
            self.skip_hidden();
            (self.copied, dropped) = (self.cursor.at, true);
        }
    }

    fn statement(&mut self, lone_mark: Option<usize>) {
        loop {
            self.cursor.skip_ordinary();
            if self.cursor.at_statement_end() {
                break;
            } else if self.cursor.at_hidden() && lone_mark != Some(self.cursor.at) {
                self.skip_hidden();
            } else {
                self.cursor.at += 1;
            }
        }
        if matches!(self.cursor.byte(), Some(b';' | b'/')) {
            let (start, at) = (self.cursor.at, self.collected_length());
            self.drop_rest_of_line();
            let (text, span) = (self.cursor.since(start).to_owned(), self.source.span(start..self.cursor.at));
            self.out.input.cuts.push(Cut { at, text, span });
        }
    }

    fn skip_hidden(&mut self) {
        let start = self.cursor.at;
        if !self.cursor.skip_hidden() || self.cursor.since(start).contains(['\n', '\r']) {
            self.out.hidden.push(start..self.cursor.at);
        }
    }

    fn drop_rest_of_line(&mut self) {
        self.text.copy(self.source, self.copied..self.cursor.at);
        self.cursor.at = line_end(self.cursor.text, self.cursor.at);
        self.copied = self.cursor.at;
    }
}
