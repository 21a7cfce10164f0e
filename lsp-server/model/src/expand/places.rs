//! Finds what the assembler made of a place in a written file.

use std::collections::BTreeMap;

use amdhsa_syntax::text::{ExpansionId, ExpansionKind, FileId, Position, Sources, Span};
use rustc_hash::FxHashMap;

use super::Assembly;
use super::code::{Content, Run};
use super::history::Time;
use super::names::{NameKey, Names};

/// For each file and each time that it is included, the passages that hold its lines, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits(BTreeMap<FileId, Vec<(ExpansionId, Vec<u32>)>>);

impl Visits {
    pub fn add(&mut self, file: FileId, lines: Span, passage: usize) {
        let visits = self.0.entry(file).or_default();
        // A file that includes itself goes on with an earlier visit, which may then be listed twice.
        match visits.last_mut().filter(|(expansion, _)| *expansion == lines.expansion()) {
            Some((_, passages)) => passages.push(passage as u32),
            None => visits.push((lines.expansion(), vec![passage as u32])),
        }
    }
}

/// Where a run stands in the order of assembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId {
    pub(crate) passage: usize,
    pub(crate) index: usize,
}

impl RunId {
    pub(crate) fn next(self) -> RunId {
        RunId { index: self.index + 1, ..self }
    }
}

/// One of the times that the assembler meets a place among instructions, data or labels.
#[derive(Clone, Copy, Debug)]
pub struct Encounter<'a> {
    pub id: RunId,
    pub run: &'a Run,
    /// The place within the text of the run's statements.
    pub offset: usize,
}

impl Assembly {
    /// The passage that holds `position`, for each time that its file is read.
    pub(super) fn passages_at(&self, sources: &Sources, position: Position) -> impl Iterator<Item = usize> {
        // The end of a file belongs to its last line.
        let is_end = position.offset >= sources.len(position.file);
        let offset = position.offset.min(sources.len(position.file)).saturating_sub(is_end.into());
        let offset = sources.first_read(Position { offset, ..position }).range().start;
        let lines = |index: &u32| self.passages[*index as usize].lines.range();
        self.visits.0.get(&position.file).into_iter().flatten().filter_map(move |(_, passages)| {
            let found = passages.get(passages.partition_point(|index| lines(index).end <= offset))?;
            lines(found).contains(&offset).then_some(*found as usize)
        })
    }

    /// The time just after the statement at `position`, when the assembler first reads it.
    pub(crate) fn time_at(&self, sources: &Sources, position: Position) -> Time {
        let is_read = |index: &usize| !self.passages[*index].entry.is_skipping;
        let read = self.passages_at(sources, position).find(is_read);
        let Some(index) = read.or_else(|| self.passages_at(sources, position).next()) else {
            return self.last_passage_before(sources, position).map_or(Time::default(), Time::end_of);
        };
        let changes = &self.passages[index].changes;
        let done = changes.partition_point(|(start, _)| sources.locate(*start).start <= position.offset);
        done.checked_sub(1).map_or(Time::start_of(index), |last| changes[last].1)
    }

    /// For text that is in no passage, such as a line of the preprocessor's.
    fn last_passage_before(&self, sources: &Sources, position: Position) -> Option<usize> {
        let offset = sources.first_read(position).range().start;
        let before = self.visits.0.get(&position.file)?.iter().filter_map(|(_, passages)| {
            let count = passages.partition_point(|index| self.passages[*index as usize].lines.range().start <= offset);
            Some(*passages.get(count.checked_sub(1)?)? as usize)
        });
        before.max()
    }

    /// A nearby offset, not past `position`, at which a line and a statement start.
    pub(crate) fn statement_boundary(&self, sources: &Sources, position: Position) -> usize {
        let passage =
            self.passages_at(sources, position).next().or_else(|| self.last_passage_before(sources, position));
        let start = passage.map_or(0, |index| sources.locate(self.passages[index].lines).start);
        sources.line_at(position.file, start.min(position.offset)).start
    }

    /// In the order of assembly. Text in a macro or a repetition is met many times, and skipped text never.
    pub(crate) fn encounters<'a>(
        &'a self,
        sources: &Sources,
        position: Position,
    ) -> impl Iterator<Item = Encounter<'a>> + use<'a> {
        let around = self.macros.iter().filter(|definition| sources.locate(definition.span).holds(position));
        let macros: Names = around.map(|definition| NameKey::of(&definition.name)).collect();
        let mut passages: Vec<usize> = self.passages_at(sources, position).collect();
        let is_included_by_call = self.included_by_calls.contains(&position.file);
        if !macros.is_empty() || is_included_by_call {
            let callers =
                self.passages.iter().enumerate().filter(|(_, it)| is_included_by_call || it.reads.meets(&macros));
            passages.extend(callers.map(|(index, _)| index));
        }
        passages.sort_unstable();
        passages.dedup();
        let point = sources.span_at(position);
        passages.into_iter().flat_map(move |passage| {
            self.passages[passage].code.iter().enumerate().filter_map(move |(index, run)| {
                let offset = match &run.content {
                    Content::Instructions(text) | Content::Data(text) => text.source.offset_of(point, text.range())?,
                    Content::Label { at, .. } | Content::Unknown(at) => {
                        let is_here = at.shares_text_with(point)
                            && (at.range().start..=at.range().end).contains(&point.range().start);
                        is_here.then_some(0)?
                    }
                };
                Some(Encounter { id: RunId { passage, index }, run, offset })
            })
        })
    }

    /// Where the assembler stands among the runs when it first reads `position` of a file.
    pub(crate) fn run_near(&self, sources: &Sources, position: Position) -> Option<RunId> {
        let passage = self.passages_at(sources, position).next()?;
        let start = |run: &Run| {
            let span = match &run.content {
                Content::Instructions(text) | Content::Data(text) => text.span(),
                Content::Label { at, .. } | Content::Unknown(at) => *at,
            };
            let calls = sources.expansions(span).take_while(|it| it.kind != ExpansionKind::Include);
            sources.locate(calls.last().map_or(span, |outermost| outermost.call)).start
        };
        let line_end = sources.line_at(position.file, position.offset).end();
        Some(RunId { passage, index: self.passages[passage].code.partition_point(|run| start(run) <= line_end) })
    }

    /// The runs before the place and those from it on, as far as about `reach` bytes of text go.
    pub(crate) fn runs_around(&self, place: RunId, reach: usize) -> (Vec<&Run>, Vec<&Run>) {
        let passages = reach / super::passage::USUAL_BYTES;
        let start = RunId { passage: place.passage.saturating_sub(passages), index: 0 };
        let end = RunId { passage: place.passage + passages + 1, index: 0 };
        (self.runs(start, place).collect(), self.runs(place, end).collect())
    }

    /// Whether a condition keeps the assembler from `position`, each time that it reads that file.
    pub(crate) fn is_skipped(&self, sources: &Sources, position: Position) -> bool {
        let mut passages = self.passages_at(sources, position).peekable();
        // What the C preprocessor drops is in no passage, and neither is what follows a limit or `.end`.
        let is_dropped = || {
            !self.preprocessed.boundaries.is_empty()
                && !self.needs_whole_pass
                && !self.included_by_calls.contains(&position.file)
        };
        if passages.peek().is_none() {
            is_dropped()
        } else {
            passages.all(|index| self.passages[index].entry.is_skipping)
        }
    }

    /// The runs from `start` up to `end`.
    pub(crate) fn runs(&self, start: RunId, end: RunId) -> impl DoubleEndedIterator<Item = &Run> {
        (start.passage..self.passages.len().min(end.passage + 1)).flat_map(move |passage| {
            let code = &self.passages[passage].code;
            let from = if passage == start.passage { start.index } else { 0 };
            code.get(from..if passage == end.passage { end.index } else { code.len() }).unwrap_or_default()
        })
    }
}

/// The arms of conditions that a build with no further flags skips, for each expansion. They are in order, and
/// none lies in another.
#[derive(Clone, Debug, Default)]
pub(super) struct OptionalArms(FxHashMap<ExpansionId, Vec<Span>>);

impl OptionalArms {
    pub fn add(&mut self, arm: Span) {
        let arms = self.0.entry(arm.expansion()).or_default();
        let start = arms.partition_point(|other| other.range().end <= arm.range().start);
        let end = arms.partition_point(|other| other.range().start < arm.range().end).max(start);
        if !arms.get(start).is_some_and(|other| other.contains(arm)) {
            arms.splice(start..end, [arm]);
        }
    }

    pub fn hold(&self, sources: &Sources, span: Span) -> bool {
        let Some(arms) = self.0.get(&span.expansion()) else { return false };
        let at = sources.locate(span);
        let arm = arms.get(arms.partition_point(|arm| sources.locate(*arm).end < at.end));
        arm.is_some_and(|arm| sources.locate(*arm).holds(at.start_position()))
    }
}
