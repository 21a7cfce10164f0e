//! Edits to the main file, kept beside the text that was first read.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{ExpansionId, FileId, Location, MappedText, Source, Sources, Span, line_start, next_line_start};

/// Whole lines that stand in for `replaces` of the text first read.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    source: u16,
    replaces: Range<usize>,
    /// Where the patch's text is now.
    now: Range<usize>,
}

impl Sources {
    /// Where `span` is now.
    pub fn locate(&self, span: Span) -> Location {
        let Range { start, end } = span.range();
        if span.source == FileId::MAIN.0 {
            let now = self.current_offset(start);
            return Location { file: FileId::MAIN, start: now, end: self.current_offset(end).max(now) };
        }
        if self.sources.get(usize::from(span.source)).is_some_and(|source| source.path.is_some()) {
            return Location { file: FileId(span.source), start, end };
        }
        // Only an analysis that is out of date holds spans of a patch that a larger one has absorbed.
        let patch = self.patches.iter().find(|patch| patch.source == span.source);
        let place = |offset| patch.map_or(0, |patch| self.within(patch, offset));
        Location { file: FileId::MAIN, start: place(start), end: place(end) }
    }

    /// The length of a file now.
    pub fn len(&self, file: FileId) -> usize {
        let first_read = self.source_text(file.0).len();
        match self.patches_of(file).last() {
            Some(last) => last.now.end + (first_read - last.replaces.end),
            None => first_read,
        }
    }

    /// The text now at `location`.
    pub fn slice(&self, location: Location) -> Cow<'_, str> {
        let pieces = self.pieces(location.file, location.start);
        let mut parts = pieces
            .take_while(|(at, _)| *at < location.end)
            .filter_map(|(at, text)| text.get(location.start.saturating_sub(at)..(location.end - at).min(text.len())));
        let first = Cow::Borrowed(parts.next().unwrap_or_default());
        parts.fold(first, |whole, part| Cow::Owned(whole.into_owned() + part))
    }

    /// A file's current text from the piece that holds `offset` on, as runs of whole lines with their offsets.
    pub fn pieces(&self, file: FileId, offset: usize) -> impl Iterator<Item = (usize, &str)> {
        let length = self.len(file);
        std::iter::successors(Some(self.piece_at(file, offset)), move |(at, text)| {
            let next = at + text.len();
            (next < length).then(|| self.piece_at(file, next))
        })
    }

    pub(super) fn piece_at(&self, file: FileId, offset: usize) -> (usize, &str) {
        let (patches, text) = (self.patches_of(file), self.source_text(file.0));
        let after = patches.partition_point(|patch| patch.now.start <= offset);
        let (at, from) = match after.checked_sub(1).and_then(|index| patches.get(index)) {
            Some(patch) if offset < patch.now.end || patch.replaces.end == text.len() => {
                return (patch.now.start, self.source_text(patch.source));
            }
            Some(patch) => (patch.now.end, patch.replaces.end),
            None => (0, 0),
        };
        let until = patches.get(after).map_or(text.len(), |patch| patch.replaces.start);
        (at, text.get(from..until).unwrap_or_default())
    }

    /// The offset in the main file as first read that corresponds to `offset` now.
    pub fn first_read_offset(&self, offset: usize) -> usize {
        match self.patches.iter().rfind(|patch| patch.now.start <= offset) {
            Some(patch) if offset < patch.now.end => patch.replaces.start,
            Some(patch) => patch.replaces.end + (offset - patch.now.end),
            None => offset,
        }
    }

    pub fn patch_count(&self) -> usize {
        self.patches.len()
    }

    /// Replaces `range` of the main file with `text`, in a patch that covers at least `cover`.
    /// Both are current offsets. Returns the patch and the range first read that it stands in for.
    pub fn patch(
        &mut self,
        cover: Range<usize>,
        range: Range<usize>,
        text: &str,
    ) -> Option<(MappedText, Range<usize>)> {
        let mut now = cover.start.min(range.start)..cover.end.max(range.end);
        let length = self.len(FileId::MAIN);
        let first = self.patches.partition_point(|patch| patch.now.end <= now.start && patch.now.end < length);
        let last = self.patches.partition_point(|patch| patch.now.start < now.end || now.end == length).max(first);
        let absorbed = self.patches.get(first..last)?;
        let mut replaces = self.first_read_offset(now.start)..self.first_read_offset(now.end);
        for patch in absorbed {
            now = now.start.min(patch.now.start)..now.end.max(patch.now.end);
            replaces = replaces.start.min(patch.replaces.start)..replaces.end.max(patch.replaces.end);
        }
        let old = self.slice(Location { file: FileId::MAIN, start: now.start, end: now.end });
        let new = [old.get(..range.start - now.start)?, text, old.get(range.end - now.start..)?].concat();

        let source = match absorbed.first() {
            Some(patch) => patch.source,
            None => u16::try_from(self.sources.len()).ok()?,
        };
        let text = Arc::new(new);
        match self.sources.get_mut(usize::from(source)) {
            Some(existing) => existing.text = text.clone(),
            None => self.sources.push(Source { text: text.clone(), path: None }),
        }
        let end = now.start + text.len();
        for later in self.patches.iter_mut().skip(last) {
            later.now = later.now.start - now.end + end..later.now.end - now.end + end;
        }
        self.patches.splice(first..last, [Patch { source, replaces: replaces.clone(), now: now.start..end }]);
        let span = Span { source, expansion: ExpansionId::default(), ..Span::default() };
        let span = span.with_range(0..text.len());
        Some((MappedText::written(text, span), replaces))
    }

    /// The whole lines of the main file that an edit of `range` touches or may join.
    pub fn lines_covering(&self, range: &Range<usize>) -> Range<usize> {
        // The line before is included because its CR could pair with a new LF.
        let before = range.start.saturating_sub(1);
        let (at, text) = self.piece_at(FileId::MAIN, before);
        let start = at + line_start(text, before - at);
        let (at, text) = self.piece_at(FileId::MAIN, range.end);
        start..at + next_line_start(text, range.end - at)
    }

    fn patches_of(&self, file: FileId) -> &[Patch] {
        if file == FileId::MAIN { &self.patches } else { &[] }
    }

    fn current_offset(&self, first_read: usize) -> usize {
        let after = self.patches.partition_point(|patch| patch.replaces.start <= first_read);
        let Some(patch) = after.checked_sub(1).and_then(|index| self.patches.get(index)) else {
            return first_read;
        };
        if first_read >= patch.replaces.end {
            return patch.now.end + (first_read - patch.replaces.end);
        }
        // The text here has been replaced: keep the distance to the nearer edge.
        let (from_start, to_end) = (first_read - patch.replaces.start, patch.replaces.end - first_read);
        let offset = if from_start <= to_end { from_start } else { patch.now.len().saturating_sub(to_end) };
        self.within(patch, offset)
    }

    fn within(&self, patch: &Patch, offset: usize) -> usize {
        patch.now.start + self.source_text(patch.source).floor_char_boundary(offset)
    }
}
