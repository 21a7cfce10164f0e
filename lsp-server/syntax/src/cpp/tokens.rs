//! Preprocessing tokens. They differ from the assembler's: `.` and `$` end a name, and `;` starts no comment.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::next_line_start;

/// Of two that start alike, the longer is first.
const LONG_PUNCTUATORS: [&str; 28] = [
    "<<=", ">>=", "...", "##", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "<:", ":>", "<%", "%>", "%:",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// In either kind of quotes. One that is not closed runs to the end of its line.
    Quoted,
    Punctuator,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without any line continuation.
    pub text: Cow<'a, str>,
    pub range: Range<usize>,
    /// Whether a blank or a comment stands before it.
    pub has_gap: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }
}

/// Bytes beyond ASCII are included so that the mark of unknown text is.
#[inline(always)]
pub const fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

/// Yields the tokens of one logical line, which comments and backslashes may stretch over several.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    pub at: usize,
    /// Where a comment starts that runs to the end of the text.
    pub open_comment: Option<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Lexer<'a> {
        Lexer { text, at, open_comment: None }
    }

    /// The next token, on this line or a later one.
    pub fn next_in_text(&mut self) -> Option<Token<'a>> {
        while self.at < self.text.len() {
            if let Some(token) = self.next() {
                return Some(token);
            }
            self.at = next_line_start(self.text, self.at);
        }
        None
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Moves over each backslash that ends a line, and returns the byte that comes next.
    fn byte(&mut self) -> Option<u8> {
        while let [b'\\', after @ ..] = self.rest()
            && let Some(b'\n' | b'\r') = after.iter().find(|byte| !matches!(byte, b' ' | b'\t'))
        {
            self.at = next_line_start(self.text, self.at);
        }
        self.rest().first().copied()
    }

    /// Takes bytes of the logical line for as long as `belongs` accepts them.
    fn take_bytes(&mut self, mut belongs: impl FnMut(u8) -> bool) {
        let mut end = self.at;
        while self.byte().is_some_and(|byte| byte != b'\n' && byte != b'\r' && belongs(byte)) {
            self.at += 1;
            end = self.at;
        }
        self.at = end;
    }

    fn skip_gap(&mut self) -> bool {
        let mut has_gap = false;
        while self.byte().is_some() {
            match self.rest() {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => self.at += 1,
                [b'/', b'/', ..] => self.take_bytes(|_| true),
                [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                    Some(length) => self.at += length + 4,
                    None => self.open_comment = Some(std::mem::replace(&mut self.at, self.text.len())),
                },
                _ => break,
            }
            has_gap = true;
        }
        has_gap
    }

    fn number(&mut self) {
        let mut last = 0;
        self.take_bytes(|byte| {
            let is_exponent_sign = matches!((last, byte), (b'e' | b'E' | b'p' | b'P', b'+' | b'-'));
            last = byte;
            is_name_byte(byte) || byte == b'.' || is_exponent_sign
        });
    }

    fn quoted(&mut self, quote: u8) {
        let (mut is_escaped, mut is_closed) = (false, false);
        self.at += 1;
        self.take_bytes(|byte| {
            let belongs = !is_closed;
            is_closed = byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            belongs
        });
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let has_gap = self.skip_gap();
        let start = self.at;
        let kind = match self.rest() {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.number();
                Kind::Number
            }
            [first, ..] if is_name_byte(*first) => {
                self.take_bytes(is_name_byte);
                Kind::Name
            }
            [quote @ (b'"' | b'\''), ..] => {
                self.quoted(*quote);
                Kind::Quoted
            }
            rest => {
                let may_be_long = rest.get(1).is_some_and(u8::is_ascii_punctuation);
                let long = LONG_PUNCTUATORS.iter().find(|long| may_be_long && rest.starts_with(long.as_bytes()));
                self.at += long.map_or(1, |long| long.len());
                Kind::Punctuator
            }
        };
        Some(Token { kind, text: joined(self.text.get(start..self.at)?), range: start..self.at, has_gap })
    }
}

/// A token's text without its line continuations.
fn joined(written: &str) -> Cow<'_, str> {
    if !written.bytes().any(|byte| byte == b'\n' || byte == b'\r') {
        return Cow::Borrowed(written);
    }
    let lines = written.split(['\n', '\r']);
    lines.map(|line| line.trim_end_matches([' ', '\t']).strip_suffix('\\').unwrap_or(line)).collect()
}

/// The value of an integer in any of C's four bases, with any suffix. The assembler reads them alike.
#[inline]
pub fn integer(word: &str) -> Option<i64> {
    let word = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match word.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (16, word.get(2..)?),
        [b'0', b'b' | b'B', _, ..] => (2, word.get(2..)?),
        [b'0', ..] => (8, word),
        _ => (10, word),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}

/// Whether clang prints a space between two tokens that a macro brought together, lest they be read as one
/// (`TokenConcatenation::AvoidConcat`).
pub fn needs_gap(before: &Token<'_>, after: &Token<'_>) -> bool {
    // Tokens that lie side by side in one text were written so.
    if let (Cow::Borrowed(before), Cow::Borrowed(after)) = (&before.text, &after.text)
        && before.as_bytes().as_ptr_range().end == after.as_ptr()
    {
        return false;
    }
    let Some(first) = after.text.bytes().next() else { return false };
    match (before.kind, &*before.text) {
        (Kind::Name, "L" | "u" | "U" | "u8") if after.kind == Kind::Quoted => true,
        (Kind::Name, _) => is_name_byte(first),
        (Kind::Number, _) => is_name_byte(first) || b".+-".contains(&first),
        (_, "&" | "+" | "-" | "/" | "<" | ">" | "|" | "%" | "*" | "!" | "<<" | ">>" | "^" | "=") if first == b'=' => {
            true
        }
        (_, ".") => first.is_ascii_digit(),
        (_, "&" | "+" | ">" | "|") => before.text.as_bytes() == [first],
        (_, "-") => b"->".contains(&first),
        (_, "/") => b"*/".contains(&first),
        (_, "<") => b"<:%".contains(&first),
        (_, "%") => b">:".contains(&first),
        (_, ":") => first == b'>',
        (_, "#") => b"#@%".contains(&first),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<Cow<'_, str>> {
        Lexer::new(line, 0).map(|token| token.text).collect()
    }

    #[test]
    fn tokens_are_those_of_c() {
        assert_eq!(
            texts(".size a$b 0x1e+n <<=1 ; it's N"),
            [".", "size", "a", "$", "b", "0x1e+n", "<<=", "1", ";", "it", "'s N"]
        );
        assert_eq!(texts(r#""a\"/*" b"#), [r#""a\"/*""#, "b"]);
    }

    #[test]
    fn comments_and_backslashes_stretch_a_line() {
        assert_eq!(texts("a/*\n*/b c\\ \r\nd // e \\\n f\ng"), ["a", "b", "cd"]);
    }
}
