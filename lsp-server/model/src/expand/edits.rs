//! Finds the passages that an edit falls in, and gives them their new text.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::text::{Location, MappedText, Position, Sources, Span, next_line_start};

use super::Assembly;
use super::code::Excerpt;
use super::passage::Redo;
use super::replay::{Replay, Replayed};
use crate::Options;

/// How an edit of assembly can be followed, as worked out before the text changes.
pub(crate) struct Plan {
    /// The lines that the patch must take in, as they are now.
    pub cover: Range<usize>,
    /// For each time that the assembler reads those lines, the passages that hold them.
    read: Vec<Range<usize>>,
    /// The passages in which it skips them.
    skipped: Vec<usize>,
    /// The lines that the edit touches.
    touched: Location,
}

impl Assembly {
    pub(crate) fn plan(&self, sources: &Sources, edited: Location) -> Option<Plan> {
        let file = edited.file;
        if self.needs_whole_pass || self.included_by_calls.contains(&file) {
            return None;
        }
        let (start, end) = (sources.line_at(file, edited.start).start, sources.line_at(file, edited.end).next_start());
        let touched = Location { file, start, end };
        let mut plan = Plan { cover: touched.range(), read: Vec::new(), skipped: Vec::new(), touched };
        let firsts: Vec<_> = self.passages_at(sources, edited.start_position()).collect();
        let lasts: Vec<_> = self.passages_at(sources, Position { file, offset: edited.end }).collect();
        if firsts.is_empty() || firsts.len() != lasts.len() {
            return None;
        }
        for (first, last) in firsts.into_iter().zip(lasts) {
            if first == last && self.passages[first].redo == Redo::Skipped && self.passages[first].is_editable {
                self.is_inert(sources, first, touched).then(|| plan.skipped.push(first))?;
                continue;
            }
            let cover = self.lines_to_replay(sources, first..last + 1)?;
            if !plan.read.is_empty() && cover != plan.cover {
                return None;
            }
            plan.cover = cover;
            plan.read.push(first..last + 1);
        }
        Some(plan)
    }

    /// Where the lines of some passages are now, if they can be read again as one.
    fn lines_to_replay(&self, sources: &Sources, passages: Range<usize>) -> Option<Range<usize>> {
        let mut cover: Option<Range<usize>> = None;
        for passage in passages.clone().map(|index| &self.passages[index]) {
            let now = sources.locate(passage.lines);
            let can_join = passages.len() == 1 || (passage.descriptors.is_empty() && passage.macros.is_empty());
            let follows = cover.as_ref().is_none_or(|cover| cover.end == now.start);
            if passage.redo != Redo::Replay || !passage.is_editable || !can_join || !follows {
                return None;
            }
            let is_behind_input = passage.preprocessed_at.is_none()
                || *self.input_of(sources, passage.preprocessed_at, sources.span_of(now))?.text
                    == *passage.input.text();
            cover = Some(cover.map_or(now.start, |cover| cover.start)..now.end).filter(|_| is_behind_input);
            cover.as_ref()?;
        }
        cover
    }

    /// Whether lines that the assembler skips can neither end the skipping nor hide what does.
    fn is_inert(&self, sources: &Sources, passage: usize, lines: Location) -> bool {
        let written = MappedText::written(Arc::new(sources.slice(lines).into_owned()), Span::default());
        let preprocessed = self.passages[passage].preprocessed_at.map(|at| self.preprocessed.again(at, &written));
        let Some(input) = preprocessed.unwrap_or(Some(written)) else { return false };
        let text = input.text.to_ascii_lowercase();
        text.ends_with('\n') && ![".if", ".el", ".endif", "\"", "'", "/*", "*/"].iter().any(|mark| text.contains(mark))
    }

    /// What the assembler reads for some written lines.
    pub(crate) fn input_of(
        &self,
        sources: &Sources,
        preprocessed_at: Option<usize>,
        lines: Span,
    ) -> Option<MappedText> {
        let written = sources.mapped_part(lines);
        match preprocessed_at {
            Some(offset) => self.preprocessed.again(offset, &written),
            None => Some(written),
        }
    }

    /// For the lines at `position` of a metadata block: `Some` if the assembler meets them just once, with their
    /// place in the preprocessor's output.
    pub(crate) fn block_reading(&self, sources: &Sources, position: Position) -> Option<Option<usize>> {
        let mut passages = self.passages_at(sources, position).map(|index| &self.passages[index]);
        let passage = passages.next().filter(|passage| passage.is_editable)?;
        let is_alone = passages.next().is_none() && !self.included_by_calls.contains(&position.file);
        // The preprocessor prints the lines below the opening directive in a way of their own.
        let body = next_line_start(&passage.input.source.text, passage.input.range().start);
        is_alone.then_some(passage.preprocessed_at.map(|_| body))
    }

    /// `patch` is the new text of the plan's cover.
    pub(crate) fn follow(
        &mut self,
        sources: &mut Sources,
        options: &Options,
        plan: Plan,
        patch: Span,
    ) -> Option<Replayed> {
        let now = sources.locate(patch);
        let touched = Location { end: (plan.touched.end + now.end).checked_sub(plan.cover.end)?, ..plan.touched };
        let text = sources.text(patch);
        let ends_well = text.ends_with('\n') || (!text.is_empty() && now.end == sources.len(now.file));
        if !ends_well
            || text.starts_with('\u{feff}')
            || !plan.skipped.iter().all(|index| self.is_inert(sources, *index, touched))
        {
            return None;
        }
        for passages in &plan.read {
            let first = &self.passages[passages.start];
            let input = self.input_of(sources, first.preprocessed_at, patch.within(first.lines.expansion()))?;
            let whole = 0..input.text.len();
            self.join(passages.clone());
            self.passages[passages.start].input = Excerpt::new(&Arc::new(input), whole);
        }
        Replay::new(self, sources, options).run(plan.read.into_iter().flatten())
    }

    /// Makes the first passage take in the lines of the others, which are left empty.
    fn join(&mut self, passages: Range<usize>) {
        let (last, after) = (self.passages[passages.end - 1].lines, self.passages[passages.end].clone());
        for index in passages.start + 1..passages.end {
            let passage = &mut self.passages[index];
            (passage.input, passage.lines) = (Excerpt::default(), last.end_point());
            (passage.entry, passage.calls_before) = (after.entry.clone(), after.calls_before);
        }
        let first = &mut self.passages[passages.start];
        first.lines = first.lines.to(last);
    }
}
