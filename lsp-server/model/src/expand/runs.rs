//! Gathers instructions into chunks. Plain lines of the main file get chunks of their own, called runs.
//! A run can be summarised apart from the rest: when its kernel's code is followed, or after an edit.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::text::MappedText;
use memchr::{memchr2, memchr3};

use super::Assembly;
use super::code::{Chunk, Op};
use super::instruction::{RegisterCounts, Summary, is_mnemonic};
use super::reader::{Reader, Statement};
use super::symbols::{NEXT_FREE_SGPR, NEXT_FREE_VGPR, REGISTER_COUNT_PREFIX};

/// Bounds the work of reading a run again.
const LONGEST_RUN: usize = 16 << 10;

/// Whole lines of the main file that hold only instructions and comments, and make up one chunk.
#[derive(Clone, Debug)]
pub struct Run {
    pub lines: Range<usize>,
    pub chunk: usize,
    counts: RegisterCounts,
}

#[derive(Debug, Default)]
pub(super) struct OpenChunk {
    pub summary: Summary,
    label: Option<Arc<str>>,
    run: Option<Run>,
    /// Up to this offset, the main file has nothing ahead that could hide a line break.
    plain_until: usize,
}

impl Reader<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, statement: &mut Statement<'_>, literal_start: Option<usize>) {
        if self.out.is_incomplete && !is_mnemonic(statement.word) {
            self.end_run();
            self.unknown_call();
            return statement.cursor.next_statement();
        }
        if self.chunk.run.is_none()
            && let Some(start) = literal_start.filter(|start| starts_line(statement.cursor.text, *start))
        {
            if !self.chunk.summary.is_empty() {
                self.cut_chunk(None);
            }
            let chunk = self.out.code.chunks.len();
            self.chunk.run = Some(Run { lines: start..start, chunk, counts: RegisterCounts::default() });
        }
        let Statement { source, cursor, word, start } = statement;
        let mut counts = RegisterCounts::default();
        match &self.chunk.run {
            Some(run) if !self.out.counts_registers => {
                self.pass_over_instructions(cursor, run.lines.start + LONGEST_RUN)
            }
            _ => {
                cursor.at = *start + word.len();
                counts = self.chunk.summary.instruction(word, cursor, source, &self.out.symbols);
                cursor.next_statement();
                self.count_registers(counts);
            }
        }
        if let Some(run) = &mut self.chunk.run {
            run.lines.end = cursor.at;
            run.counts.include(counts);
            if run.lines.len() > LONGEST_RUN {
                self.end_run();
            }
        }
    }

    /// Moves past this instruction and the plain ones that follow it, up to about `limit`.
    fn pass_over_instructions(&mut self, cursor: &mut Cursor<'_>, limit: usize) {
        loop {
            if self.chunk.plain_until < cursor.at {
                self.chunk.plain_until =
                    cursor.at + memchr3(b'"', b'\'', b'*', cursor.rest()).unwrap_or(cursor.rest().len());
            }
            match memchr2(b'\n', b'\r', cursor.rest()).filter(|length| cursor.at + length < self.chunk.plain_until) {
                Some(length) => cursor.at += length,
                None => drop(cursor.rest_of_statement()),
            }
            cursor.next_line();
            let mut ahead = *cursor;
            ahead.skip_spaces();
            let word = ahead.word();
            ahead.skip_spaces();
            let is_plain = is_mnemonic(word) && !matches!(ahead.byte(), Some(b':' | b'=' | b'/'));
            if !is_plain || cursor.at > limit || (!self.macros.is_empty() && self.macros.contains_key(word)) {
                return;
            }
            *cursor = ahead;
        }
    }

    #[inline]
    fn count_registers(&mut self, counts: RegisterCounts) {
        for (id, count) in [NEXT_FREE_VGPR, NEXT_FREE_SGPR].into_iter().zip(counts.counts) {
            match self.out.symbols.state(id).value {
                Some(Term::Known(_)) if counts.has_unknown => self.out.symbols.set(id, Term::Unknown),
                Some(Term::Known(old)) if old < count.into() => self.out.symbols.set(id, Term::Known(count.into())),
                _ => {}
            }
        }
    }

    #[inline]
    pub(super) fn end_run(&mut self) {
        if self.chunk.run.is_some() {
            self.cut_chunk(None);
        }
    }

    /// Ends the open chunk, under the current condition, and starts one at `label`.
    pub(super) fn cut_chunk(&mut self, label: Option<Arc<str>>) {
        let (mut ops, run) = (self.chunk.summary.finish(), self.chunk.run.take());
        let (code, old_label) = (&mut self.out.code, std::mem::replace(&mut self.chunk.label, label));
        if ops.is_empty() && old_label.is_none() && run.is_none() {
            return;
        }
        if let Some(label) = &old_label {
            code.labels.entry(label.clone()).or_default().push(code.chunks.len() as u32);
        }
        ops.shrink_to_fit();
        self.op_count += ops.len();
        let unread_run = (run.is_some() && !self.out.counts_registers).then_some(self.out.runs.len() as u32);
        self.out.runs.extend(run);
        code.chunks.push(Chunk { ops, unread_run, condition: self.conditions.current.clone(), label: old_label });
    }
}

fn starts_line(text: &str, offset: usize) -> bool {
    offset.checked_sub(1).is_none_or(|before| text.as_bytes().get(before) == Some(&b'\n'))
}

impl Assembly {
    /// A chunk's operations, and the bytes that were read for them. A run's are not kept: they would
    /// take a third as much memory as the text, and reading them again is quick.
    pub fn ops_of<'a>(&self, chunk: &'a Chunk, main: &MappedText) -> (Cow<'a, [Op]>, usize) {
        match chunk.unread_run.and_then(|index| self.runs.get(index as usize)) {
            Some(run) => (self.summarise(main, run.lines.clone(), run).0.into(), run.lines.len()),
            None => (chunk.ops.as_slice().into(), 0),
        }
    }

    fn summarise(&self, source: &MappedText, lines: Range<usize>, run: &Run) -> (Vec<Op>, RegisterCounts) {
        let (mut summary, mut counts) = (Summary::default(), RegisterCounts::default());
        let (mut cursor, scope) = (Cursor::new(&source.text, lines.start), self.symbols.at(run.lines.start as u32));
        while cursor.at < lines.end {
            let word = cursor.first_word();
            if !word.is_empty() {
                counts.include(summary.instruction(word, &mut cursor, source, &scope));
            }
            cursor.next_statement();
        }
        (summary.finish(), counts)
    }

    /// Reads the new text of a run, and returns its chunk. `None` if it now holds more than
    /// instructions, or bears on later lines.
    pub(crate) fn reread_run(&mut self, index: usize, source: &MappedText) -> Option<usize> {
        let mut cursor = Cursor::new(&source.text, 0);
        while cursor.byte().is_some() {
            let word = cursor.first_word();
            cursor.skip_blanks();
            let is_definition = cursor.byte() == Some(b':') || cursor.at_assignment();
            let may_be_call = self.macro_names.contains(word) || (self.is_incomplete && !is_mnemonic(word));
            let is_plain = if word.is_empty() {
                cursor.at_statement_end()
            } else {
                !(is_definition || may_be_call || word.starts_with('.'))
            };
            cursor.rest_of_statement();
            // Only an unclosed string or comment reaches the end of the text before a line break.
            cursor.byte().filter(|_| is_plain)?;
            cursor.next_line();
        }
        let run = self.runs.get(index)?;
        let (ops, counts) = self.summarise(source, 0..source.text.len(), run);
        let bears_on_others =
            (self.counts_registers && counts != run.counts) || source.text.contains(REGISTER_COUNT_PREFIX);
        let chunk = self.code.chunks.get_mut(run.chunk).filter(|_| !bears_on_others)?;
        (chunk.ops, chunk.unread_run) = (ops, None);
        Some(run.chunk)
    }
}
