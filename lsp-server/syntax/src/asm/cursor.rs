//! The assembler's lexical rules: words, strings, comments and the end of a statement.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::text::{line_end, next_line_start, scan};

/// What a symbol's name may hold besides letters and digits.
const WORD_MARKS: [u8; 3] = *b"_.$";

/// Bytes of a symbol's name. Those beyond ASCII are included so that the mark of unknown text is.
static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte >= 0x80;
        byte += 1;
    }
    let mut mark = 0;
    while mark < WORD_MARKS.len() {
        table[WORD_MARKS[mark] as usize] = true;
        mark += 1;
    }
    table
};

#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

/// Where `word` first stands whole in `text`.
pub fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_part = |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(|byte| is_word_byte(*byte));
    text.match_indices(word).map(|(at, _)| at).find(|at| !is_part(at.checked_sub(1)) && !is_part(Some(at + word.len())))
}

/// A position in `text`, which ends where the current file or macro body does.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Cursor<'a> {
        Cursor { text, at }
    }

    #[inline(always)]
    pub fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    #[inline(always)]
    pub fn skip_spaces(&mut self) {
        while matches!(self.byte(), Some(b' ' | b'\t')) {
            self.at += 1;
        }
    }

    /// Skips spaces and `/* */` comments.
    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        self.skip_spaces();
        while self.byte() == Some(b'/') && self.at_hidden() {
            self.skip_hidden();
            self.skip_spaces();
        }
    }

    /// Skips blanks, and then `byte` if it is next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.skip_blanks();
        let found = self.byte() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Takes the word that starts here, which may be empty.
    #[inline(always)]
    pub fn word(&mut self) -> &'a str {
        let start = self.at;
        self.skip_word();
        self.since(start)
    }

    #[inline(always)]
    pub fn skip_word(&mut self) {
        self.at = scan::end_of_word(self.text.as_bytes(), self.at, WORD_MARKS);
    }

    /// Takes a word or a string after any blanks, and returns where its text lies.
    pub fn name(&mut self) -> Range<usize> {
        let name = self.symbol();
        if name.is_empty() || name.end < self.at {
            return name;
        }
        while matches!(self.byte(), Some(b'@' | b'?')) {
            self.at += 1;
            self.skip_word();
        }
        name.start..self.at
    }

    /// As [`Cursor::name`], but as in an expression, where `@` starts a relocation.
    #[inline]
    pub fn symbol(&mut self) -> Range<usize> {
        self.skip_blanks();
        let start = self.at;
        if self.byte() == Some(b'"') {
            let closed = self.skip_hidden();
            return start + 1..self.at - usize::from(closed);
        }
        self.skip_word();
        while self.byte() == Some(b'?') && self.at > start {
            self.at += 1;
            self.skip_word();
        }
        start..self.at
    }

    /// Whether a `=` follows that is not half of `==`.
    #[inline]
    pub fn at_assignment(&self) -> bool {
        self.byte() == Some(b'=') && !self.rest().starts_with(b"==")
    }

    pub fn slice(&self, range: &Range<usize>) -> &'a str {
        self.text.get(range.clone()).unwrap_or_default()
    }

    #[inline(always)]
    pub fn at_statement_end(&self) -> bool {
        matches!(self.rest(), [] | [b'\n' | b'\r' | b';', ..] | [b'/', b'/', ..])
    }

    /// Moves over one of the three things that hide comments and line ends: a string, a `/* */`
    /// comment, or an apostrophe and the two bytes after it. Returns whether it was closed.
    pub fn skip_hidden(&mut self) -> bool {
        static COMMENT_END: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("*/"));
        let length = match self.rest() {
            [b'/', b'*', body @ ..] => COMMENT_END.find(body).map(|length| length + 4),
            [b'\'', b'\\', ..] => Some(4),
            [b'\'', ..] => Some(3),
            [_, body @ ..] => {
                let mut escaped = false;
                let is_end = |byte: &u8| {
                    let is_end = *byte == b'"' && !escaped;
                    escaped = *byte == b'\\' && !escaped;
                    is_end
                };
                body.iter().position(is_end).map(|length| length + 2)
            }
            [] => None,
        };
        self.at = length.map_or(self.text.len(), |length| self.text.ceil_char_boundary(self.at + length));
        length.is_some()
    }

    pub fn at_hidden(&self) -> bool {
        matches!(self.rest(), [b'"' | b'\'', ..] | [b'/', b'*', ..])
    }

    /// Moves to the next byte that may end the statement or hide its end.
    #[inline(always)]
    pub fn skip_ordinary(&mut self) {
        self.at = scan::first_of(self.text.as_bytes(), self.at, *b"\n\r;/\"'");
    }

    #[inline(never)]
    fn statement_end(mut self) -> usize {
        loop {
            self.skip_ordinary();
            if self.at_statement_end() {
                return self.at;
            } else if self.at_hidden() {
                self.skip_hidden();
            } else {
                self.at += 1;
            }
        }
    }

    /// Moves to the end of the statement, and returns where its remaining text lies, without blanks around it.
    pub fn rest_of_statement(&mut self) -> Range<usize> {
        self.skip_blanks();
        let start = self.at;
        self.at = self.statement_end();
        start..start + self.since(start).trim_end().len()
    }

    /// Where the string or comment starts that is still open at the end of the text.
    pub fn unclosed_mark(mut self) -> Option<usize> {
        while self.byte().is_some() {
            self.skip_spaces();
            while self.byte() != Some(b'#') && !self.at_statement_end() {
                let (start, is_apostrophe) = (self.at, self.byte() == Some(b'\''));
                if !self.at_hidden() {
                    self.at += 1;
                } else if !self.skip_hidden() && !is_apostrophe {
                    return Some(start);
                }
            }
            self.next_line();
        }
        None
    }

    /// Moves to the start of the next statement.
    #[inline(always)]
    pub fn next_statement(&mut self) {
        if !matches!(self.byte(), Some(b'\n' | b'\r')) {
            let bytes = self.text.as_bytes();
            let stop = scan::first_break_quote_or_slash(bytes, self.at);
            // Before that nothing hides the end of the line, whether or not a comment has begun.
            self.at = match bytes.get(stop..) {
                Some([b'\n' | b'\r', ..]) => stop,
                Some([b'/', b'/', ..]) => line_end(self.text, stop),
                _ => self.statement_end(),
            };
        }
        self.next_line();
    }

    #[inline(always)]
    pub fn next_line(&mut self) {
        self.at = match self.rest() {
            [b'\n', ..] => self.at + 1,
            [b'\r', b'\n', ..] => self.at + 2,
            _ => next_line_start(self.text, self.at),
        };
    }

    /// Takes the first word of a statement. A `#` comment gives none, and leaves the cursor at its end.
    #[inline(always)]
    pub fn first_word(&mut self) -> &'a str {
        self.skip_blanks();
        if self.byte() == Some(b'#') {
            self.at = line_end(self.text, self.at);
        }
        self.word()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_statement_starts_on_the_line_after_the_end_of_this_one() {
        let pieces = ["v_nop", "\t", ";", "/", "/*", "*/", "\"", "'", "\n", "\r", "%", "a word or two of other text"];
        let pairs = || pieces.iter().flat_map(|first| pieces.map(|second| format!("{first}{second}")));
        for text in pairs().flat_map(|first| pairs().map(move |second| format!("{first}{second}\n*/\"\nlast"))) {
            let (mut quick, mut slow) = (Cursor::new(&text, 0), Cursor::new(&text, 0));
            quick.next_statement();
            slow.rest_of_statement();
            slow.next_line();
            assert_eq!(quick.at, slow.at, "{text:?}");
        }
    }

    #[test]
    fn a_word_ends_at_the_same_byte_wherever_that_falls() {
        for (length, character) in
            (0..=20).flat_map(|length| ('\0'..='\u{ff}').map(move |character| (length, character)))
        {
            let text = format!("{}{character} and more than a chunk of text", &"v_az09_v_az09_v_az09"[..length]);
            let expected = text.bytes().take_while(|byte| is_word_byte(*byte)).count();
            assert_eq!(Cursor::new(&text, 0).word().len(), expected, "{text:?}");
        }
    }
}
