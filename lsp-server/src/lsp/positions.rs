//! Converts between the protocol's positions and byte offsets. A position out of range is clamped.

use std::ops::Range;

use amdhsa_analysis::text::readable;
use ropey::Rope;
use tower_lsp::lsp_types as lsp;

/// What the `character` of a position counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn length(self, text: &str) -> u32 {
        narrow(match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16 => text.encode_utf16().count(),
        })
    }

    pub fn offset(self, text: &Rope, position: lsp::Position) -> usize {
        let (line, column) = (position.line as usize, position.character as usize);
        let Some(content) = text.get_line(line) else { return text.len_bytes() };
        let ending = content.chars_at(content.len_chars()).reversed().take_while(|last| matches!(last, '\n' | '\r'));
        let content = content.slice(..content.len_chars() - ending.count());
        let character = match self {
            Encoding::Utf8 => content.byte_to_char(column.min(content.len_bytes())),
            Encoding::Utf16 => content.utf16_cu_to_char(column.min(content.len_utf16_cu())),
        };
        text.line_to_byte(line) + content.char_to_byte(character)
    }

    pub fn offsets(self, text: &Rope, range: lsp::Range) -> Range<usize> {
        let (start, end) = (self.offset(text, range.start), self.offset(text, range.end));
        start.min(end)..start.max(end)
    }

    pub fn position(self, text: &Rope, offset: usize) -> lsp::Position {
        let offset = offset.min(text.len_bytes());
        let line = text.byte_to_line(offset);
        let column = match self {
            Encoding::Utf16 if text.len_bytes() != text.len_chars() => {
                text.char_to_utf16_cu(text.byte_to_char(offset)) - text.char_to_utf16_cu(text.line_to_char(line))
            }
            _ => offset - text.line_to_byte(line),
        };
        lsp::Position::new(narrow(line), narrow(column))
    }

    pub fn range(self, text: &Rope, offsets: Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(text, offsets.start), self.position(text, offsets.end))
    }

    /// In a text as the editor will show it: without a byte order mark, and with one character for a byte that is not UTF-8.
    pub fn range_on_disk(self, text: &Rope, offsets: Range<usize>) -> lsp::Range {
        /// Further along a line, counting again for each place would take too long.
        const FARTHEST: u32 = 10_000;
        let shown = |offset: usize| {
            let position = self.position(text, offset);
            let before = text.get_byte_slice(text.line_to_byte(position.line as usize)..offset);
            let Some(before) = before.filter(|it| it.len_bytes() != it.len_chars() && position.character <= FARTHEST)
            else {
                return position;
            };
            let before = String::from(before);
            lsp::Position::new(position.line, self.length(&readable(before.trim_start_matches('\u{feff}'))))
        };
        lsp::Range::new(shown(offsets.start), shown(offsets.end))
    }
}

pub fn narrow(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a😀é!\r\nb\rc\u{b}\u{c}\u{85}\u{2028}d\n";

    #[test]
    fn only_lf_crlf_and_cr_end_a_line() {
        let text = Rope::from_str(TEXT);
        for (letter, line, utf16, utf8) in [('!', 0, 4, 7), ('b', 1, 0, 0), ('c', 2, 0, 0), ('d', 2, 5, 8)] {
            let offset = TEXT.find(letter).unwrap();
            for (encoding, column) in [(Encoding::Utf16, utf16), (Encoding::Utf8, utf8)] {
                assert_eq!(encoding.position(&text, offset), lsp::Position::new(line, column));
                assert_eq!(encoding.offset(&text, lsp::Position::new(line, column)), offset);
            }
        }
    }

    #[test]
    fn a_mark_takes_no_column_on_disk_and_a_stray_byte_one() {
        let text = amdhsa_analysis::text::decode(b"\xef\xbb\xbf/*\xe9*/ x".to_vec());
        let range = Encoding::Utf16.range_on_disk(&Rope::from_str(&text), text.len() - 1..text.len());
        assert_eq!((range.start.character, range.end.character), (6, 7));
    }

    #[test]
    fn a_position_out_of_range_or_inside_a_character_is_clamped() {
        let text = Rope::from_str(TEXT);
        for encoding in [Encoding::Utf16, Encoding::Utf8] {
            let offset = |line, column| encoding.offset(&text, lsp::Position::new(line, column));
            assert_eq!(offset(0, 2), 1);
            assert_eq!(offset(0, u32::MAX), TEXT.find('\r').unwrap());
            assert_eq!(offset(3, 9), TEXT.len());
            assert_eq!(offset(u32::MAX, 0), TEXT.len());
        }
    }
}
