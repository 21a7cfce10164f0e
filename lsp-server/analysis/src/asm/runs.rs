//! Gathers instructions into chunks. Plain lines of the main file get chunks of their own, so that
//! an edit among them can be read alone.

use std::ops::Range;
use std::sync::Arc;

use super::Assembly;
use super::code::{Chunk, Op};
use super::cursor::Cursor;
use super::instruction::{RegisterCounts, Summary, is_mnemonic};
use super::reader::{Reader, Statement};
use super::symbols::{NEXT_FREE_SGPR, NEXT_FREE_VGPR};
use super::term::Term;
use crate::source::MappedText;

/// Bounds the work of reading a run again.
const LONGEST_RUN: usize = 16 << 10;

/// Whole lines of the main file that hold only instructions and comments, and make up one chunk.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub lines: Range<usize>,
    pub chunk: usize,
    counts: RegisterCounts,
}

#[derive(Debug, Default)]
pub(super) struct OpenChunk {
    pub summary: Summary,
    label: Option<Arc<str>>,
    run: Option<Run>,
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
            self.chunk.run =
                Some(Run { lines: start..start, chunk: self.out.code.chunks.len(), counts: RegisterCounts::default() });
        }
        let Statement { source, cursor, word, start } = statement;
        cursor.at = *start + word.len();
        let counts = self.chunk.summary.instruction(word, cursor, source, &self.out.symbols);
        cursor.next_statement();
        self.count_registers(counts);
        if let Some(run) = &mut self.chunk.run {
            run.lines.end = cursor.at;
            run.counts.include(counts);
            if run.lines.len() > LONGEST_RUN {
                self.end_run();
            }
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
        let (ops, run) = (self.chunk.summary.finish(), self.chunk.run.take());
        let (code, old_label) = (&mut self.out.code, std::mem::replace(&mut self.chunk.label, label));
        if ops.is_empty() && old_label.is_none() && run.is_none() {
            return;
        }
        if let Some(label) = &old_label {
            code.labels.entry(label.clone()).or_default().push(code.chunks.len() as u32);
        }
        self.op_count += ops.len();
        self.out.runs.extend(run);
        code.chunks.push(Chunk { ops, condition: self.conditions.current.clone(), label: old_label });
    }
}

fn starts_line(text: &str, offset: usize) -> bool {
    offset.checked_sub(1).is_none_or(|before| text.as_bytes().get(before) == Some(&b'\n'))
}

/// Reads the new text of a run. `None` if it now holds more than instructions, or bears on later lines.
pub(crate) fn reread(source: &MappedText, run: &Run, assembly: &Assembly) -> Option<Vec<Op>> {
    let (mut summary, mut counts) = (Summary::default(), RegisterCounts::default());
    let (mut cursor, scope) = (Cursor::new(&source.text, 0), assembly.symbols.at(run.lines.start as u32));
    let is_counted = assembly.symbols.register_counts_are_read();
    while cursor.at < source.text.len() {
        let word = cursor.first_word();
        let mut ahead = cursor;
        ahead.skip_blanks();
        let is_definition = ahead.byte() == Some(b':') || ahead.at_assignment();
        let may_be_call = assembly.macro_names.contains(word) || (assembly.is_incomplete && !is_mnemonic(word));
        if word.is_empty() {
            cursor.at_statement_end().then_some(())?;
        } else if is_definition || may_be_call || word.starts_with('.') {
            return None;
        } else {
            counts.include(summary.instruction(word, &mut cursor, source, &scope));
        }
        cursor.rest_of_statement();
        // Only an unclosed string or comment reaches the end of the text before a line break.
        cursor.byte()?;
        cursor.next_line();
    }
    let is_seen_elsewhere = is_counted && counts != run.counts;
    (!is_seen_elsewhere && !source.text.contains(super::symbols::REGISTER_COUNT_PREFIX)).then(|| summary.finish())
}
