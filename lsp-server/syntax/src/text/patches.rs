//! Edits to files, kept beside the text that was first read.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Buffer, FileId, Location, Position, Sources, Span, line_start, next_line_start};

/// Whole lines that stand in for `replaces` of a file as first read.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    file: FileId,
    buffer: u16,
    replaces: Range<usize>,
    /// Where the patch's text is now.
    now: Range<usize>,
}

impl Sources {
    /// Where `span` is now. For text that has been replaced, that is a guess.
    pub fn locate(&self, span: Span) -> Location {
        let (file, Range { start, end }) = (self.file_of(span), span.range());
        if span.buffer == file.0 {
            let now = self.current_offset(file, start);
            return Location { file, start: now, end: self.current_offset(file, end).max(now) };
        }
        // Only an analysis that is out of date holds spans of a patch that a larger one has absorbed.
        let patch = self.patches_of(file).iter().find(|patch| patch.buffer == span.buffer);
        let place = |offset| patch.map_or(0, |patch| self.within(patch, offset));
        Location { file, start: place(start), end: place(end) }
    }

    /// The empty span of the text that is now at `position`.
    pub fn span_at(&self, position: Position) -> Span {
        let (start, piece) = self.piece_span_at(position);
        let offset = piece.range().start + position.offset.saturating_sub(start);
        piece.with_range(offset..offset)
    }

    /// The span of text that lies within one patch, or between two.
    pub fn span_of(&self, at: Location) -> Span {
        let start = self.span_at(at.start_position());
        start.with_range(start.range().start..start.range().start + at.range().len())
    }

    /// The empty span in the file as first read that corresponds to `position`. In a patch, that is its start.
    pub fn first_read(&self, position: Position) -> Span {
        let offset = self.first_read_offset(position.file, position.offset);
        Span::whole(position.file.0, 0, "").with_range(offset..offset)
    }

    /// Whether an edit has put other text where `span` starts or ends.
    pub fn is_replaced(&self, span: Span) -> bool {
        let Some(buffer) = self.buffer(span.buffer) else { return true };
        if buffer.path.is_none() {
            return buffer.revision != span.revision;
        }
        let (patches, range) = (self.patches_of(buffer.file), span.range());
        let is_patched = |offset: usize| {
            let patch = patches.get(patches.partition_point(|patch| patch.replaces.end < offset));
            patch.is_some_and(|patch| patch.replaces.start < offset && offset < patch.replaces.end)
        };
        let starts_patch = || patches.binary_search_by_key(&range.start, |patch| patch.replaces.start).is_ok();
        is_patched(range.start) || is_patched(range.end) || (!range.is_empty() && starts_patch())
    }

    /// The length of a file now.
    pub fn len(&self, file: FileId) -> usize {
        let first_read = self.buffer_text(file.0).len();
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

    /// All of a file's text now.
    pub fn whole(&self, file: FileId) -> Cow<'_, str> {
        self.slice(Location { file, start: 0, end: self.len(file) })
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
        let (start, span) = self.piece_span_at(Position { file, offset });
        (start, self.text(span))
    }

    /// Where the patch, or the stretch between patches, that holds `position` starts now, and its text.
    fn piece_span_at(&self, Position { file, offset }: Position) -> (usize, Span) {
        let (patches, text) = (self.patches_of(file), self.buffer_text(file.0));
        let after = patches.partition_point(|patch| patch.now.start <= offset);
        let (at, from) = match after.checked_sub(1).and_then(|index| patches.get(index)) {
            Some(patch) if offset < patch.now.end || patch.replaces.end == text.len() => {
                return (patch.now.start, self.whole_buffer(patch.buffer));
            }
            Some(patch) => (patch.now.end, patch.replaces.end),
            None => (0, 0),
        };
        let until = patches.get(after).map_or(text.len(), |patch| patch.replaces.start);
        (at, Span::whole(file.0, 0, text).with_range(from..until))
    }

    fn whole_buffer(&self, index: u16) -> Span {
        Span::whole(index, self.buffer(index).map_or(0, |buffer| buffer.revision), self.buffer_text(index))
    }

    fn first_read_offset(&self, file: FileId, offset: usize) -> usize {
        let patches = self.patches_of(file);
        let after = patches.partition_point(|patch| patch.now.start <= offset);
        match after.checked_sub(1).and_then(|index| patches.get(index)) {
            Some(patch) if offset < patch.now.end => patch.replaces.start,
            Some(patch) => patch.replaces.end + (offset - patch.now.end),
            None => offset,
        }
    }

    pub fn patch_count(&self) -> usize {
        self.patches.len()
    }

    /// Puts `text` at `edited`, in a patch that takes in at least the whole lines `cover`. Returns the
    /// patch's text, if it took in no more than those.
    pub fn patch(&mut self, cover: Range<usize>, edited: Location, text: &str) -> Option<Span> {
        let (file, length) = (edited.file, self.len(edited.file));
        let mut now = cover.start.min(edited.start)..cover.end.max(edited.end);
        // An empty patch at an edge, or the last of the file, has no text of its own to keep it apart.
        let is_before = |patch: &Patch| {
            patch.now.end < now.start || (patch.now.end == now.start && !patch.now.is_empty() && now.start < length)
        };
        let is_after = |patch: &Patch| {
            patch.now.start > now.end || (patch.now.start == now.end && !patch.now.is_empty() && now.end < length)
        };
        let first = self.patches.partition_point(|it| it.file < file || (it.file == file && is_before(it)));
        let last = self.patches.partition_point(|it| it.file < file || (it.file == file && !is_after(it))).max(first);
        let absorbed = self.patches.get(first..last)?;
        let mut replaces = self.first_read_offset(file, now.start)..self.first_read_offset(file, now.end);
        for patch in absorbed {
            now = now.start.min(patch.now.start)..now.end.max(patch.now.end);
            replaces = replaces.start.min(patch.replaces.start)..replaces.end.max(patch.replaces.end);
        }
        let is_exact = now == cover && absorbed.iter().all(|patch| !patch.now.is_empty());
        let old = self.slice(Location { file, start: now.start, end: now.end });
        let new = [old.get(..edited.start - now.start)?, text, old.get(edited.end - now.start..)?].concat();
        let end = now.start + new.len();

        let retired: Vec<u16> = absorbed.iter().map(|patch| patch.buffer).collect();
        let buffer = self.store(file, new, &retired)?;
        let patches = Arc::make_mut(&mut self.patches);
        for later in patches.iter_mut().skip(last).take_while(|later| later.file == file) {
            later.now = later.now.start - now.end + end..later.now.end - now.end + end;
        }
        patches.splice(first..last, [Patch { file, buffer, replaces, now: now.start..end }]);
        is_exact.then(|| self.whole_buffer(buffer))
    }

    /// Keeps the text of a patch, in the first of the `retired` buffers if there is one.
    fn store(&mut self, file: FileId, text: String, retired: &[u16]) -> Option<u16> {
        for index in retired {
            let buffer = &mut self.buffers[usize::from(*index)];
            (buffer.revision, buffer.text) = (buffer.revision.wrapping_add(1), Arc::default());
        }
        let index = retired.first().copied().or(u16::try_from(self.buffers.len()).ok())?;
        match self.buffers.get_mut(index.into()) {
            Some(buffer) => buffer.text = Arc::new(text),
            None => self.buffers.push(Buffer { text: Arc::new(text), file, revision: 0, path: None }),
        }
        Some(index)
    }

    /// The whole lines that an edit touches or may join.
    pub fn lines_covering(&self, edited: Location) -> Range<usize> {
        // The line before is included because its CR could pair with a new LF.
        let before = edited.start.saturating_sub(1);
        let (at, text) = self.piece_at(edited.file, before);
        let start = at + line_start(text, before - at);
        let (at, text) = self.piece_at(edited.file, edited.end);
        start..at + next_line_start(text, edited.end - at)
    }

    fn patches_of(&self, file: FileId) -> &[Patch] {
        let start = self.patches.partition_point(|patch| patch.file < file);
        let end = self.patches.partition_point(|patch| patch.file <= file);
        self.patches.get(start..end).unwrap_or_default()
    }

    fn current_offset(&self, file: FileId, first_read: usize) -> usize {
        let patches = self.patches_of(file);
        let after = patches.partition_point(|patch| patch.replaces.start <= first_read);
        let Some(patch) = after.checked_sub(1).and_then(|index| patches.get(index)) else {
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
        patch.now.start + self.buffer_text(patch.buffer).floor_char_boundary(offset)
    }
}
