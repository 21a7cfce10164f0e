//! Text as the assembler sees it, with a map back to what was written.

use std::ops::Range;
use std::sync::Arc;

use super::{ExpansionId, SharedText, Span};

/// Stands for text that cannot be known, such as the argument of a macro that is never called.
pub const UNKNOWN: char = '\u{10FFFD}';

/// Whether it holds [`UNKNOWN`]. Nearly all text is ASCII, which is far quicker to tell.
#[inline]
pub fn has_unknown(text: &str) -> bool {
    !text.is_ascii() && text.contains(UNKNOWN)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MappedText {
    pub text: SharedText,
    /// In order. Each runs to the start of the next.
    segments: Vec<Segment>,
}

/// Either a copy of `written` or, if that is marked substituted, text that replaced it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Segment {
    at: u32,
    written: Span,
    /// The macro argument that supplied the text.
    argument: Option<Span>,
}

impl Segment {
    #[inline(always)]
    fn part(&self, range: Range<usize>) -> Span {
        if self.written.substituted {
            return self.written;
        }
        let written = self.written.range();
        let place = |offset: usize| (written.start + offset.saturating_sub(self.at as usize)).min(written.end);
        self.written.with_range(place(range.start)..place(range.end))
    }
}

impl MappedText {
    pub fn written(text: Arc<String>, span: Span) -> MappedText {
        MappedText { text: text.into(), segments: vec![Segment { at: 0, written: span, argument: None }] }
    }

    /// As a text by itself, with no copy of its bytes.
    pub fn part(&self, range: Range<usize>) -> MappedText {
        let (text, mut builder) = (self.text.part(range.clone()), MappedTextBuilder::default());
        if !text.is_empty() {
            builder.copy_segments(self, range);
        }
        MappedText { text, segments: builder.segments }
    }

    pub fn weight(&self) -> usize {
        weight(&self.text, &self.segments)
    }

    /// Where `range` is written.
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        match self.segments.as_slice() {
            [only] => only.part(range),
            _ => self.span_among_segments(range),
        }
    }

    fn span_among_segments(&self, range: Range<usize>) -> Span {
        match self.segments_over(&range) {
            [] => Span::default(),
            [only] => only.part(range),
            all @ [first, .., last] => {
                let span = first.part(range.clone()).to(last.part(range));
                // A collection is long, and no edit replaces one whole on the strength of this flag.
                let substituted = all.iter().take(16).any(|segment| segment.written.substituted);
                if substituted { span.as_substituted() } else { span }
            }
        }
    }

    /// Where a fault in `range` is mended: at the call if one argument supplied all of it.
    pub fn blame(&self, range: Range<usize>) -> Span {
        match self.segments_over(&range) {
            [Segment { argument: Some(argument), .. }] => *argument,
            _ => self.span(range),
        }
    }

    /// The call whose empty argument left `range` blank.
    pub fn blame_blank(&self, range: Range<usize>) -> Option<Span> {
        let first = self.segments.partition_point(|segment| (segment.at as usize) < range.start);
        let inside = self.segments.iter().skip(first).take_while(|segment| segment.at as usize <= range.end);
        inside.filter_map(|segment| segment.argument).next()
    }

    /// The offset within `range` at which the written `point` is read. A parameter counts from its argument's start.
    pub fn offset_of(&self, point: Span, range: Range<usize>) -> Option<usize> {
        let offset = point.range().start;
        let candidates = self.segments_over(&range).iter().filter(|it| it.written.shares_text_with(point));
        let mut found = candidates
            .filter(|it| (it.written.range().start..=it.written.range().end).contains(&offset))
            .map(|it| it.at as usize + if it.written.substituted { 0 } else { offset - it.written.range().start });
        found.rfind(|found| range.contains(found) || (*found == range.end && *found == self.text.len()))
    }

    #[inline(always)]
    fn segments_over(&self, range: &Range<usize>) -> &[Segment] {
        let first = self.segments.partition_point(|segment| segment.at as usize <= range.start).saturating_sub(1);
        let later = self.segments.get(first + 1..).unwrap_or_default();
        let is_inside = |segment: &Segment| (segment.at as usize) < range.end;
        let more = if later.first().is_some_and(is_inside) { later.partition_point(is_inside) } else { 0 };
        self.segments.get(first..first + 1 + more).unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub struct MappedTextBuilder {
    text: String,
    segments: Vec<Segment>,
    /// Overrides the expansion of all that is added.
    expansion: Option<ExpansionId>,
}

impl MappedTextBuilder {
    pub fn for_expansion(expansion: ExpansionId) -> MappedTextBuilder {
        MappedTextBuilder { expansion: Some(expansion), ..MappedTextBuilder::default() }
    }

    /// Makes room for a copy of `range`, with this many substitutions.
    pub fn reserve(&mut self, from: &MappedText, range: Range<usize>, substitutions: usize) {
        const USUAL_GROWTH: usize = 8;
        self.text.reserve_exact(range.len() + substitutions * USUAL_GROWTH);
        self.segments.reserve_exact(from.segments_over(&range).len() + 2 * substitutions);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn weight(&self) -> usize {
        weight(&self.text, &self.segments)
    }

    pub fn copy(&mut self, from: &MappedText, range: Range<usize>) {
        let Some(text) = from.text.get(range.clone()).filter(|text| !text.is_empty()) else {
            return;
        };
        self.copy_segments(from, range);
        self.text.push_str(text);
    }

    #[inline]
    fn copy_segments(&mut self, from: &MappedText, range: Range<usize>) {
        for segment in from.segments_over(&range) {
            let at = self.text.len() + (segment.at as usize).saturating_sub(range.start);
            self.push(Segment { at: at as u32, written: segment.part(range.clone()), ..*segment });
        }
    }

    /// Adds `text` in place of what is written at `written`.
    pub fn substitute(&mut self, text: &str, written: Span, argument: Option<Span>) {
        let written = written.as_substituted();
        self.push(Segment { at: self.text.len() as u32, written, argument });
        self.text.push_str(text);
    }

    pub fn finish(self) -> MappedText {
        MappedText { text: Arc::new(self.text).into(), segments: self.segments }
    }

    #[inline(always)]
    fn push(&mut self, mut segment: Segment) {
        let next = &mut segment.written;
        *next = next.within(self.expansion.unwrap_or(next.expansion()));
        if let Some(Segment { written: last, .. }) = self.segments.last_mut()
            && !next.substituted
            && last.end_point() == next.start_point()
        {
            *last = last.to(*next);
        } else {
            self.segments.push(segment);
        }
    }
}

/// What a text counts for against the limit on expansion. A segment counts less than its memory,
/// since most are soon freed.
fn weight(text: &str, segments: &[Segment]) -> usize {
    text.len() + segments.len() * 8
}
