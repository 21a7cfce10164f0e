//! Lines, which end in LF, CRLF or CR.

use memchr::memrchr2;

use super::{FileId, Sources, scan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub start: usize,
    /// Without the line ending.
    pub text: &'a str,
    /// Empty on the last line.
    pub ending: &'a str,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn next_start(&self) -> usize {
        self.end() + self.ending.len()
    }

    /// The number of leading spaces and tabs.
    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }
}

/// The line of `text` that holds `offset`.
pub fn line_around(text: &str, offset: usize) -> Line<'_> {
    let start = line_start(text, offset);
    let end = line_end(text, start);
    let part = |range| text.get(range).unwrap_or_default();
    Line { start, text: part(start..end), ending: part(end..next_line_start(text, end)) }
}

/// The line of `text` that holds `offset`, and those below it.
pub fn lines_from(text: &str, offset: usize) -> impl Iterator<Item = Line<'_>> {
    let next = |line: &Line<'_>| (!line.ending.is_empty()).then(|| line_around(text, line.next_start()));
    std::iter::successors(Some(line_around(text, offset)), next)
}

pub fn line_start(text: &str, offset: usize) -> usize {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let before = if after.starts_with(b"\n") { before.strip_suffix(b"\r").unwrap_or(before) } else { before };
    memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1)
}

#[inline(always)]
pub fn line_end(text: &str, offset: usize) -> usize {
    scan::first_of(text.as_bytes(), offset.min(text.len()), *b"\n\r")
}

#[inline(never)]
pub fn next_line_start(text: &str, offset: usize) -> usize {
    let end = line_end(text, offset);
    match text.as_bytes().get(end..) {
        Some([b'\r', b'\n', ..]) => end + 2,
        Some([_, ..]) => end + 1,
        _ => end,
    }
}

impl Sources {
    /// The line that now holds `offset`.
    pub fn line_at(&self, file: FileId, offset: usize) -> Line<'_> {
        let (at, text) = self.piece_at(file, offset);
        let line = line_around(text, offset.saturating_sub(at));
        Line { start: at + line.start, ..line }
    }

    /// The line that holds `offset`, and those below it.
    pub fn lines_down(&self, file: FileId, offset: usize) -> impl Iterator<Item = Line<'_>> {
        std::iter::successors(Some(self.line_at(file, offset)), move |line| {
            (!line.ending.is_empty()).then(|| self.line_at(file, line.next_start()))
        })
    }

    /// The line that holds `offset`, and those above it, nearest first.
    pub fn lines_up(&self, file: FileId, offset: usize) -> impl Iterator<Item = Line<'_>> {
        std::iter::successors(Some(self.line_at(file, offset)), move |line| {
            Some(self.line_at(file, line.start.checked_sub(1)?))
        })
    }
}
