//! Lines and columns as people count them.

use super::{Location, Sources};

/// Both count from 1, and a column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl LineColumn {
    pub const FIRST: LineColumn = LineColumn { line: 1, column: 1 };
}

/// Counts on from the last offset asked about, so offsets in rising order cost one pass in all.
pub struct LineCounter<'a> {
    text: &'a str,
    reached: usize,
    position: LineColumn,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> LineCounter<'a> {
        LineCounter { text, reached: mark_length(text), position: LineColumn::FIRST }
    }

    pub fn at(&mut self, offset: usize) -> LineColumn {
        let text = self.text;
        let end = text.floor_char_boundary(offset).max(mark_length(text));
        if end < self.reached {
            *self = LineCounter::new(text);
        }
        let passed = text.get(self.reached..end).unwrap_or_default().as_bytes();
        let mut line_start = self.reached;
        for at in memchr::memchr2_iter(b'\n', b'\r', passed).map(|at| self.reached + at) {
            if text.as_bytes().get(at..at + 2) != Some(b"\r\n") {
                (self.position, line_start) = (LineColumn { line: self.position.line + 1, column: 1 }, at + 1);
            }
        }
        self.position.column += text.get(line_start..end).unwrap_or_default().chars().count();
        self.reached = end;
        self.position
    }
}

impl Sources {
    /// Counts all that is above `at`. For many places, use a [`LineCounter`].
    pub fn line_number(&self, at: Location) -> usize {
        LineCounter::new(&self.slice(Location { start: 0, end: at.start, ..at })).at(at.start).line
    }
}

/// Editors do not show a byte order mark, so it takes no column.
pub fn mark_length(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once_and_a_column_is_a_character() {
        let text = "\u{feff}a\r\né😀b\rc\nd";
        let mut positions = LineCounter::new(text);
        let found = ['a', 'b', 'd', 'c'].map(|letter| positions.at(text.find(letter).unwrap()));
        assert_eq!(found.map(|at| (at.line, at.column)), [(1, 1), (2, 3), (4, 1), (3, 1)]);
    }
}
