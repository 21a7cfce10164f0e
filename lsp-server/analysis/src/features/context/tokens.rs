//! Splits one line of YAML or JSON into tokens, however broken it is.

use std::ops::Range;

use super::statement::mark_length;
use crate::text::Line;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scalar<'a> {
    /// Without its quotes. Escapes are left as they are.
    pub text: &'a str,
    /// These cover the quotes.
    pub start: usize,
    pub end: usize,
    pub quote: Option<char>,
    pub is_tagged: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Dash,
    Open {
        is_list: bool,
    },
    Close {
        is_list: bool,
    },
    Comma,
    /// A scalar with a colon after it.
    Key(Scalar<'a>),
    Scalar(Scalar<'a>),
}

pub(super) struct Tokens<'a> {
    line: Line<'a>,
    at: usize,
    in_assembly: bool,
    /// As an offset in the line, until a token has been given for it.
    cursor: Option<usize>,
    /// Whether a `/*` is open.
    pub in_comment: bool,
}

impl Scalar<'_> {
    pub fn text_range(&self) -> Range<usize> {
        let start = self.start + usize::from(self.quote.is_some());
        start..start + self.text.len()
    }
}

impl<'a> Tokens<'a> {
    pub fn new(line: Line<'a>, in_assembly: bool, cursor: Option<usize>, in_comment: bool) -> Tokens<'a> {
        let cursor = cursor.and_then(|cursor| cursor.checked_sub(line.start)).filter(|at| *at <= line.text.len());
        Tokens { line, at: mark_length(line.text), in_assembly, cursor, in_comment }
    }

    /// The next token, and its column. A cursor where a scalar could be typed gives an empty one.
    pub fn next(&mut self, in_flow: bool) -> Option<(Token<'a>, usize)> {
        let from = self.at;
        let is_tagged = self.skip_to_token()?;
        let (start, rest) = (self.at, self.rest());
        let is_over = rest.is_empty() || self.is_comment(start);
        let is_before_scalar = !is_over && !rest.starts_with([',', ']', '}']);
        let is_in_gap =
            |cursor: &mut usize| (from..=start).contains(cursor) && (!is_before_scalar || (in_flow && *cursor < start));
        if let Some(cursor) = self.cursor.take_if(is_in_gap) {
            let at = self.line.start + cursor;
            return Some((Token::Scalar(Scalar { start: at, end: at, is_tagged, ..Scalar::default() }), cursor));
        }
        let token = match rest.as_bytes() {
            _ if is_over => return None,
            [b'-'] | [b'-', b' ' | b'\t', ..] => Token::Dash,
            [bracket @ (b'[' | b'{'), ..] => Token::Open { is_list: *bracket == b'[' },
            [bracket @ (b']' | b'}'), ..] => Token::Close { is_list: *bracket == b']' },
            [b',', ..] => Token::Comma,
            _ => return Some((self.scalar(in_flow, is_tagged), start)),
        };
        self.at += 1;
        Some((token, start))
    }

    fn rest(&self) -> &'a str {
        self.line.text.get(self.at..).unwrap_or_default()
    }

    /// Passes blanks, `/* */` comments, anchors and tags. Returns whether there was a tag.
    fn skip_to_token(&mut self) -> Option<bool> {
        let mut is_tagged = false;
        loop {
            if self.in_comment {
                self.at += self.rest().find("*/")? + 2;
                self.cursor.take_if(|cursor| *cursor < self.at);
                self.in_comment = false;
            }
            self.at = self.line.text.len() - self.rest().trim_ascii_start().len();
            match self.rest().as_bytes() {
                [b'/', b'*', ..] if self.in_assembly => self.in_comment = true,
                [first @ (b'!' | b'&'), ..] => {
                    is_tagged |= *first == b'!';
                    self.at += self.rest().find([' ', '\t']).unwrap_or(self.rest().len());
                }
                _ => return Some(is_tagged),
            }
        }
    }

    fn is_comment(&self, at: usize) -> bool {
        match self.line.text.as_bytes().split_at_checked(at) {
            Some(([] | [.., b' ' | b'\t'], [b'#', ..])) => true,
            Some((_, [b';', ..] | [b'/', b'/', ..])) => self.in_assembly,
            _ => false,
        }
    }

    fn scalar(&mut self, in_flow: bool, is_tagged: bool) -> Token<'a> {
        let (start, rest) = (self.at, self.rest());
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
        let (text, length) = match quote.map(|_| quoted_length(rest)) {
            Some((inside, length)) if length == inside + 2 => (rest.get(1..=inside), length),
            // An open quote reaches no further than a plain scalar would.
            _ => {
                let length = self.plain_length(in_flow);
                (rest.get(usize::from(quote.is_some())..length), length)
            }
        };
        self.at += length;
        self.cursor.take_if(|cursor| *cursor <= self.at);
        let (start, end) = (self.line.start + start, self.line.start + self.at);
        let scalar = Scalar { text: text.unwrap_or_default(), start, end, quote, is_tagged };
        match self.rest().trim_ascii_start().strip_prefix(':') {
            Some(after) => {
                self.at = self.line.text.len() - after.len();
                Token::Key(scalar)
            }
            None => Token::Scalar(scalar),
        }
    }

    /// Blanks at the end count only up to the cursor, since more may be typed there.
    fn plain_length(&self, in_flow: bool) -> usize {
        let bytes = self.rest().as_bytes();
        let cursor = self.cursor.and_then(|cursor| cursor.checked_sub(self.at));
        let ends_at = |index: &usize| match bytes.get(*index..).unwrap_or_default() {
            [b':'] | [b':', b' ' | b'\t', ..] => true,
            [b':', b',' | b']' | b'}', ..] | [b',' | b']' | b'}', ..] => in_flow,
            // A key that is being typed in front of another.
            [b' ', b'.', ..] => in_flow && cursor == Some(*index),
            [b'#' | b';' | b'/', ..] => self.is_comment(self.at + index),
            _ => false,
        };
        let length = (1..bytes.len()).find(ends_at).unwrap_or(bytes.len());
        let trimmed = bytes.get(..length).unwrap_or_default().trim_ascii_end().len();
        let is_key = bytes.get(length) == Some(&b':');
        cursor.filter(|cursor| !is_key && (trimmed..=length).contains(cursor)).unwrap_or(trimmed)
    }
}

/// The length of the string that starts `text`, without its quotes and with them.
pub(super) fn quoted_length(text: &str) -> (usize, usize) {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        at += match (bytes.first(), bytes.get(at..).unwrap_or_default()) {
            (_, []) => return (text.len().saturating_sub(1), text.len()),
            (Some(b'"'), [b'\\', ..]) | (Some(b'\''), [b'\'', b'\'', ..]) => 2,
            (Some(quote), [byte, ..]) if byte == quote => return (at - 1, at + 1),
            _ => 1,
        };
    }
}
