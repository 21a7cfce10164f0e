//! Cuts the pass into passages: whole lines of one file, with all that the assembler makes of them.
//!
//! A passage records how it starts, the names that it reads and the symbols that it writes. After an edit,
//! `replay` reads it again alone, and then only the passages that read what has changed.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_schemas::generic::{Action, action_of};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::text::{MappedText, Span, line_start, next_line_start};
use rustc_hash::FxHashSet;

use super::MacroDefinition;
use super::code::{Excerpt, Run};
use super::conditions::Truth;
use super::descriptor::Deferred;
use super::history::Time;
use super::names::Names;
use super::preprocess::marker_at;
use super::reader::Reader;
use super::sections::Sections;
use super::symbols::SymbolId;
use super::uses::Use;
use crate::{Condition, Descriptor};

/// A passage ends at the first line after this many bytes, or after this many statements of macros.
pub(super) const USUAL_BYTES: usize = 8 << 10;
const USUAL_STEPS: usize = 1_000;

#[derive(Clone, Debug)]
pub struct Passage {
    /// What was read, which in a `.S` file is the preprocessor's output.
    pub(super) input: Excerpt,
    /// Its lines in the file as first read.
    pub(super) lines: Span,
    /// Where it started in the preprocessor's output.
    pub(super) preprocessed_at: Option<usize>,
    pub(super) entry: Context,
    pub(super) calls_before: u64,
    pub(super) redo: Redo,
    /// False if an earlier statement has looked ahead into it.
    pub(super) is_editable: bool,
    pub(crate) code: Arc<[Run]>,
    pub(super) reads: Names,
    pub(super) writes: Arc<[SymbolId]>,
    /// Each of its own statements that changed something, and the time just after it.
    pub(super) changes: Arc<[(Span, Time)]>,
    /// Indices into the lists of the whole file.
    pub(super) descriptors: Range<usize>,
    pub(super) macros: Range<usize>,
    pub(super) effects: Effects,
    pub(super) steps: usize,
}

/// How a passage is brought up to date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Redo {
    /// It is read again.
    Replay,
    /// It opens an arm of a condition, whose test must give this result again.
    Retest(Truth),
    /// The assembler skips it, so all is well as long as it holds no directive of a condition.
    Skipped,
    /// Only by reading the whole file.
    Never,
}

/// All that one passage hands on to the next, besides symbols and macros.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Context {
    pub condition: Condition,
    pub is_skipping: bool,
    pub sections: Sections,
    pub altmacro: bool,
    pub has_stray_directives: bool,
    pub is_incomplete: bool,
}

/// What a passage does that others depend on in ways that are not tracked, and so must stay as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Effects {
    pub has_unknown_call: bool,
    pub takes_defsyms: bool,
    /// Whether a macro's body holds `\@` or `\+`.
    pub numbers_calls: bool,
    /// A hash of its definitions and calls of macros that describe kernels. One that is never called is read too.
    pub kernel_macros: u64,
    pub calls: u64,
}

/// The passage that is being read.
#[derive(Default)]
pub(super) struct OpenPassage {
    pub now: Time,
    pub input: Excerpt,
    pub code: Vec<Run>,
    pub writes: FxHashSet<SymbolId>,
    pub changes: Vec<(Span, Time)>,
    pub descriptors: Vec<Descriptor>,
    pub deferred: Vec<Deferred>,
    pub uses: Vec<Use>,
    pub macros: Vec<MacroDefinition>,
    pub effects: Effects,
    pub counts_registers: bool,
    /// It has done something that cannot be done again alone.
    pub is_fixed: bool,
    /// The result of the test with which it starts.
    pub test: Option<Truth>,
    /// How many statements it has met, blank ones aside, and which of them last joined a run.
    pub statements: usize,
    pub run_reaches: Option<usize>,
    /// Up to this offset of its text, a statement has looked ahead.
    pub seen_until: usize,
    pub ends_at_next_line: bool,
    /// It ends at this offset at the latest, if a line starts there.
    pub limit: usize,
    pub preprocessed_at: Option<usize>,
    pub entry: Context,
    pub calls_before: u64,
    pub steps_before: usize,
}

impl Reader<'_> {
    pub fn context(&self) -> Context {
        Context {
            condition: self.conditions.current.clone(),
            is_skipping: self.conditions.is_skipping(),
            sections: self.sections.clone(),
            altmacro: self.altmacro,
            has_stray_directives: self.has_stray_directives,
            is_incomplete: self.out.is_incomplete,
        }
    }

    /// Starts a passage at the cursor, if one is due. The cursor is before a statement of a file.
    #[inline]
    pub fn cut_if_due(&mut self, source: &Arc<MappedText>, cursor: Cursor<'_>) {
        if self.revision.is_some() || !starts_line(cursor) {
            return;
        }
        let open = &self.passage;
        let stands_alone = self.stands_alone(cursor);
        let leaves_lookahead = open.input.range().start < open.seen_until && open.seen_until <= cursor.at;
        let is_full = cursor.at >= open.limit || self.spent.steps - open.steps_before > USUAL_STEPS;
        let is_due = stands_alone || open.ends_at_next_line || leaves_lookahead || is_full;
        if is_due && cursor.at > open.input.range().start {
            self.start_passage(source, cursor.at);
        }
        self.passage.ends_at_next_line |= stands_alone;
    }

    /// Whether the statement would keep edits to its neighbours from being read alone, or make them costly.
    fn stands_alone(&self, mut cursor: Cursor<'_>) -> bool {
        cursor.skip_blanks();
        if marker_at(&cursor).is_some() {
            return true;
        }
        let word = cursor.word();
        if self.conditions.is_skipping() {
            return self.conditions.may_end_skipping(word);
        }
        let action = action_of(word);
        action.is_conditional()
            || matches!(action, Action::Macro | Action::Include | Action::Section | Action::End)
            || word.starts_with(".amd")
            || word.starts_with(".hsa_")
            || self.calls_kernel_macro(word)
    }

    /// Ends the open passage, and starts one at `offset`.
    pub fn start_passage(&mut self, source: &Arc<MappedText>, offset: usize) {
        let is_same_text = Arc::ptr_eq(&self.passage.input.source, source);
        let seen_until = if is_same_text { self.passage.seen_until } else { 0 };
        self.end_passage();
        self.open_passage(self.out.passages.len(), Excerpt::new(source, offset..offset));
        self.passage.seen_until = seen_until;
        let is_preprocessed = self.preprocessed.as_ref().is_some_and(|text| Arc::ptr_eq(text, source));
        let boundaries = if is_preprocessed { self.out.preprocessed.boundaries.as_slice() } else { &[] };
        let boundary = boundaries.get(boundaries.partition_point(|boundary| *boundary <= offset));
        let usual_end = if self.conditions.is_skipping() { usize::MAX } else { offset + USUAL_BYTES };
        self.passage.limit = boundary.map_or(usual_end, |boundary| usual_end.min(*boundary));
        self.passage.preprocessed_at = is_preprocessed.then_some(offset);
    }

    pub fn open_passage(&mut self, index: usize, input: Excerpt) {
        self.conditions.start_passage();
        self.passage = OpenPassage {
            now: Time::start_of(index),
            input,
            code: std::mem::take(&mut self.passage.code),
            limit: usize::MAX,
            entry: self.context(),
            calls_before: self.calls_made,
            steps_before: self.spent.steps,
            ..OpenPassage::default()
        };
    }

    pub fn end_passage(&mut self) {
        let (index, mut passage) = (self.out.passages.len(), self.close_passage());
        let OpenPassage { descriptors, macros, deferred, uses, code, .. } = std::mem::take(&mut self.passage);
        // It is empty, and its room serves the next passage.
        self.passage.code = code;
        let out = &mut *self.out;
        passage.descriptors = out.descriptors.len()..out.descriptors.len() + descriptors.len();
        passage.macros = out.macros.len()..out.macros.len() + macros.len();
        Arc::make_mut(&mut out.descriptors).extend(descriptors);
        Arc::make_mut(&mut out.macros).extend(macros);
        out.store_faults(index, self.report.take());
        out.store_deferred(index, deferred);
        out.store_uses(index, uses);
        out.takes_defsyms |= passage.effects.takes_defsyms;
        out.numbers_calls |= passage.effects.numbers_calls;
        if !passage.input.range().is_empty() {
            Arc::make_mut(&mut out.visits).add(self.sources.file_of(passage.lines), passage.lines, index);
        }
        out.passages.push(passage);
    }

    /// Takes from the open passage all but its descriptors and macros.
    pub fn close_passage(&mut self) -> Passage {
        let redo = self.redo();
        let open = &mut self.passage;
        let range = open.input.range();
        let crosses_directive =
            open.preprocessed_at.is_some() && has_boundary_within(&self.out.preprocessed.boundaries, &range);
        let lines = match open.preprocessed_at {
            Some(_) => lines_behind(&open.input, self.sources),
            None => open.input.span(),
        };
        Passage {
            input: open.input.clone(),
            lines,
            preprocessed_at: open.preprocessed_at,
            entry: open.entry.clone(),
            calls_before: open.calls_before,
            redo,
            is_editable: open.seen_until <= range.start && !crosses_directive,
            code: open.code.drain(..).collect(),
            reads: self.reads.take(),
            writes: open.writes.iter().copied().collect(),
            changes: std::mem::take(&mut open.changes).into(),
            descriptors: 0..0,
            macros: 0..0,
            effects: Effects { calls: self.calls_made - open.calls_before, ..open.effects },
            steps: self.spent.steps - open.steps_before,
        }
    }

    fn redo(&self) -> Redo {
        let open = &self.passage;
        let changes_nesting = self.conditions.nesting_has_changed();
        let is_conditional = |descriptor: &Descriptor| descriptor.condition != open.entry.condition;
        match open.test {
            _ if open.is_fixed || open.input.range().is_empty() || open.descriptors.iter().any(is_conditional) => {
                Redo::Never
            }
            Some(truth) if open.statements == 1 && open.writes.is_empty() && !open.counts_registers => {
                Redo::Retest(truth)
            }
            _ if changes_nesting => Redo::Never,
            _ if open.entry.is_skipping => Redo::Skipped,
            _ => Redo::Replay,
        }
    }
}

fn has_boundary_within(boundaries: &[usize], range: &Range<usize>) -> bool {
    boundaries
        .get(boundaries.partition_point(|boundary| *boundary <= range.start))
        .is_some_and(|next| *next < range.end)
}

fn starts_line(cursor: Cursor<'_>) -> bool {
    cursor.at.checked_sub(1).is_none_or(|before| cursor.text.as_bytes().get(before) == Some(&b'\n'))
}

/// The written lines from which the preprocessor seems to have made `output`. An edit checks that it did.
fn lines_behind(output: &Excerpt, sources: &amdhsa_syntax::text::Sources) -> Span {
    let Range { start, end } = output.range();
    let first = output.source.span(start..end.min(start + 1));
    let last = output.source.span(end.saturating_sub(1).max(start)..end);
    let (text, last) = (sources.text_around(first), if last.shares_text_with(first) { last } else { first });
    let start = line_start(text, first.range().start);
    let end = next_line_start(text, last.range().end.saturating_sub(1).max(start));
    sources.mapped(sources.file_of(first), first.expansion()).span(start..end)
}
