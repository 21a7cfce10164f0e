//! Tokens of LLVM's YAML dialect.
//!
//! The verdict must be LLVM's, so this follows the behaviour of `yaml::Scanner`, oddities included:
//! a word becomes a key only once a colon follows on its line, and is a plain scalar otherwise.

use std::collections::VecDeque;
use std::ops::Range;

use super::error::{Problem, SyntaxError};
use super::tree::Style;
use crate::text::{mark_length, scan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    StreamEnd,
    /// An unknown `%directive`, at which LLVM stops reading without a word.
    Abandoned,
    Directive,
    DocumentStart,
    DocumentEnd,
    BlockListStart,
    BlockMapStart,
    BlockEnd,
    Dash,
    FlowListStart,
    FlowListEnd,
    FlowMapStart,
    FlowMapEnd,
    Comma,
    Key,
    Colon,
    Alias,
    Anchor,
    Tag,
    Scalar(Style),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A queued token that a colon may yet turn into a key.
#[derive(Clone, Copy)]
struct Candidate {
    token_number: usize,
    line: usize,
    column: usize,
    flow_level: usize,
}

const LONGEST_KEY: usize = 1024;

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub llvm: u8,
    pub position: usize,
    pub line: usize,
    pub column: usize,
    pub flow_level: usize,
    /// The columns of the open block collections.
    pub indents: Vec<usize>,
    /// The values of block scalars, in the order of their tokens.
    pub block_scalars: VecDeque<String>,
    queue: VecDeque<Token>,
    taken: usize,
    candidates: Vec<Candidate>,
    key_allowed: bool,
    /// After a quote or a bracket, LLVM 18 and later need no space after a colon.
    adjacent_colon_allowed: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, llvm: u8) -> Scanner<'a> {
        Scanner {
            text,
            llvm,
            position: mark_length(text),
            line: 0,
            column: 0,
            flow_level: 0,
            indents: Vec::new(),
            block_scalars: VecDeque::new(),
            queue: VecDeque::new(),
            taken: 0,
            candidates: Vec::new(),
            key_allowed: true,
            adjacent_colon_allowed: false,
        }
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Result<Token, SyntaxError> {
        self.settled().map_or_else(|| self.fetch_until_settled(), Ok)
    }

    /// The next token, unless a colon may yet put another before it.
    #[inline(always)]
    fn settled(&self) -> Option<Token> {
        let may_be_key = self.candidates.first().is_some_and(|candidate| candidate.token_number == self.taken);
        self.queue.front().copied().filter(|_| !may_be_key)
    }

    #[inline(never)]
    fn fetch_until_settled(&mut self) -> Result<Token, SyntaxError> {
        loop {
            if let Some(token) = self.settled() {
                return Ok(token);
            }
            self.fetch()?;
            self.drop_stale_candidates();
        }
    }

    /// Moves past the token that `peek` returned.
    pub fn advance(&mut self) {
        self.queue.pop_front();
        self.taken += 1;
    }

    /// Takes the next line if it is `word: word` in the innermost block, as most are, and returns those two scalars.
    /// The long way gives the same, with a key and a colon around the first.
    #[inline]
    pub fn take_usual_entry(&mut self) -> Option<[Token; 2]> {
        if !self.queue.is_empty() || !self.candidates.is_empty() || self.flow_level > 0 {
            return None;
        }
        let (bytes, indent) = (self.text.as_bytes(), *self.indents.last()?);
        let spaces_at = |at: usize| bytes[at..].iter().take_while(|byte| **byte == b' ').count();
        let indent_after = |end: usize| {
            let start = end + Some(self.line_break_length(end)).filter(|length| *length > 0)?;
            Some((start, spaces_at(start)))
        };
        let word_at = |start: usize| {
            let end = scan::end_of_word(bytes, start, *b"._");
            let is_usual = (1..LONGEST_KEY).contains(&(end - start)) && bytes[start..end].is_ascii();
            is_usual.then_some(Token { kind: TokenKind::Scalar(Style::Plain), start, end })
        };
        let (start, _) = indent_after(self.position).filter(|(_, spaces)| *spaces == indent)?;
        let key = word_at(start + indent).filter(|key| bytes[key.end..].starts_with(b": "))?;
        let value = word_at(key.end + 1 + spaces_at(key.end + 1))?;
        // A line that is indented further, or one after a blank line, may continue the value.
        indent_after(value.end).filter(|(next, spaces)| *spaces <= indent && !self.is_blank(next + spaces))?;
        (self.position, self.line, self.column) = (value.end, self.line + 1, value.end - start);
        (self.key_allowed, self.adjacent_colon_allowed) = (false, false);
        Some([key, value])
    }

    /// Where the text that the parser has not taken begins.
    pub fn unread_from(&self) -> usize {
        self.queue.front().map_or(self.position, |token| token.start)
    }

    pub fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    pub fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), Some(b' ' | b'\t' | b'\n' | b'\r'))
    }

    /// Whether the character at `at` can continue a plain scalar.
    pub fn is_plain_safe(&self, at: usize) -> bool {
        match self.byte(at) {
            None | Some(b' ' | b'\t' | b'\n' | b'\r') => false,
            Some(b',' | b'[' | b']' | b'{' | b'}') => self.flow_level == 0,
            Some(_) => true,
        }
    }

    /// The length of the printable character at `at`: 0 for a line break or what YAML forbids.
    pub fn printable_length(&self, at: usize) -> usize {
        match self.byte(at) {
            Some(b'\t' | b' '..=b'~') => 1,
            Some(0x80..) => match self.text.get(at..).and_then(|rest| rest.chars().next()) {
                // U+FFFD is what reading a file makes of bytes that are not UTF-8, which LLVM refuses.
                None | Some('\u{80}'..='\u{84}' | '\u{86}'..='\u{9f}' | '\u{feff}' | '\u{fffd}'..='\u{ffff}') => 0,
                Some(character) => character.len_utf8(),
            },
            _ => 0,
        }
    }

    pub fn line_break_length(&self, at: usize) -> usize {
        match self.byte(at) {
            Some(b'\r') if self.byte(at + 1) == Some(b'\n') => 2,
            Some(b'\r' | b'\n') => 1,
            _ => 0,
        }
    }

    pub fn skip(&mut self, bytes: usize) {
        self.position += bytes;
        self.column += bytes;
    }

    /// Moves over printable characters while their first byte is `wanted`.
    pub fn skip_printable(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.byte(self.position).is_some_and(&wanted)
            && let length @ 1.. = self.printable_length(self.position)
        {
            self.skip(length);
        }
    }

    pub fn skip_line_break(&mut self) -> bool {
        let length = self.line_break_length(self.position);
        if length > 0 {
            self.position += length;
            self.line += 1;
            self.column = 0;
        }
        length > 0
    }

    pub fn skip_spaces_and_comment(&mut self) {
        let rest = self.text.as_bytes().get(self.position..).unwrap_or_default();
        self.skip(rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count());
        if self.byte(self.position) == Some(b'#') {
            self.skip_printable(|_| true);
        }
    }

    #[inline]
    fn fetch(&mut self) -> Result<(), SyntaxError> {
        self.skip_spaces_and_comment();
        while self.skip_line_break() {
            self.key_allowed |= self.flow_level == 0;
            self.skip_spaces_and_comment();
        }
        let Some(byte) = self.byte(self.position) else {
            self.push_boundary(TokenKind::StreamEnd, 0);
            return Ok(());
        };
        self.drop_stale_candidates();
        self.close_blocks(Some(self.column));
        let adjacent_colon_allowed = std::mem::take(&mut self.adjacent_colon_allowed);
        let next = self.position + 1;
        let stands_alone = self.is_blank(next) || next == self.text.len();
        let old_flow = self.llvm < 18 && self.flow_level > 0;
        match byte {
            b'%' if self.column == 0 => self.directive(),
            b'-' if self.at_marker("---") => self.push_boundary(TokenKind::DocumentStart, 3),
            b'.' if self.at_marker("...") => self.push_boundary(TokenKind::DocumentEnd, 3),
            b'[' => self.open_flow(TokenKind::FlowListStart),
            b'{' => self.open_flow(TokenKind::FlowMapStart),
            b']' => self.close_flow(TokenKind::FlowListEnd),
            b'}' => self.close_flow(TokenKind::FlowMapEnd),
            b',' => self.push_indicator(TokenKind::Comma, true),
            b'-' if stands_alone => {
                self.open_block(TokenKind::BlockListStart, self.column, self.queue.len(), self.position);
                self.push_indicator(TokenKind::Dash, true);
            }
            b'?' if stands_alone || old_flow => {
                self.open_block(TokenKind::BlockMapStart, self.column, self.queue.len(), self.position);
                self.push_indicator(TokenKind::Key, self.flow_level == 0);
            }
            b':' if old_flow || !self.is_plain_safe(next) || (adjacent_colon_allowed && self.llvm >= 18) => {
                self.colon()
            }
            b'*' => self.push_word(TokenKind::Alias, Self::scan_anchor)?,
            b'&' => self.push_word(TokenKind::Anchor, Self::scan_anchor)?,
            b'!' => self.push_word(TokenKind::Tag, Self::scan_tag)?,
            b'|' | b'>' if self.flow_level == 0 => {
                let start = self.position;
                let end = self.scan_block_scalar()?;
                self.queue.push_back(Token { kind: TokenKind::Scalar(Style::Block), start, end });
                self.key_allowed = true;
            }
            b'\'' => self.push_quoted(Style::SingleQuoted, Self::scan_single_quoted)?,
            b'"' => self.push_quoted(Style::DoubleQuoted, Self::scan_double_quoted)?,
            _ if self.starts_plain(byte) => self.push_word(TokenKind::Scalar(Style::Plain), Self::scan_plain)?,
            _ => return Err(SyntaxError::new(Problem::ReservedCharacter, self.position..next)),
        }
        Ok(())
    }

    fn starts_plain(&self, byte: u8) -> bool {
        let next = self.position + 1;
        match byte {
            b'|' | b'>' | b'%' | b'@' | b'`' => false,
            b'-' | b'?' | b':' if self.llvm >= 18 => self.is_plain_safe(next),
            b':' => self.byte(next) == Some(b':') && self.is_plain_safe(next + 1),
            b'?' => false,
            _ => true,
        }
    }

    fn at_marker(&self, marker: &str) -> bool {
        let after = self.position + marker.len();
        self.column == 0
            && self.text.get(self.position..after) == Some(marker)
            && (self.is_blank(after) || after == self.text.len())
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, length: usize) {
        self.queue.push_back(Token { kind, start: self.position, end: self.position + length });
        self.skip(length);
    }

    fn push_boundary(&mut self, kind: TokenKind, length: usize) {
        self.close_blocks(None);
        self.candidates.clear();
        self.key_allowed = false;
        self.push(kind, length);
    }

    fn push_indicator(&mut self, kind: TokenKind, key_allowed: bool) {
        self.candidates.pop_if(|candidate| candidate.flow_level == self.flow_level);
        self.key_allowed = key_allowed;
        self.push(kind, 1);
    }

    /// Queues a token that may turn out to begin a key. `scan` moves over it and returns its end.
    #[inline]
    fn push_word(
        &mut self,
        kind: TokenKind,
        scan: impl FnOnce(&mut Self) -> Result<usize, SyntaxError>,
    ) -> Result<(), SyntaxError> {
        let (start, column) = (self.position, self.column);
        let end = scan(self)?;
        self.save_candidate(column);
        self.queue.push_back(Token { kind, start, end });
        self.key_allowed = false;
        Ok(())
    }

    fn push_quoted(
        &mut self,
        style: Style,
        scan: impl FnOnce(&mut Self) -> Result<usize, SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.adjacent_colon_allowed = true;
        self.push_word(TokenKind::Scalar(style), scan)
    }

    fn save_candidate(&mut self, column: usize) {
        if self.key_allowed {
            let token_number = self.taken + self.queue.len();
            self.candidates.push(Candidate { token_number, line: self.line, column, flow_level: self.flow_level });
        }
    }

    fn drop_stale_candidates(&mut self) {
        let is_fresh =
            |candidate: &Candidate| candidate.line == self.line && candidate.column + LONGEST_KEY >= self.column;
        if self.candidates.first().is_some_and(|oldest| !is_fresh(oldest)) {
            self.candidates.retain(is_fresh);
        }
    }

    fn open_flow(&mut self, kind: TokenKind) {
        self.save_candidate(self.column);
        self.push(kind, 1);
        self.key_allowed = true;
        self.flow_level += 1;
    }

    fn close_flow(&mut self, kind: TokenKind) {
        self.push_indicator(kind, false);
        self.adjacent_colon_allowed = true;
        self.flow_level = self.flow_level.saturating_sub(1);
    }

    fn open_block(&mut self, kind: TokenKind, column: usize, queue_index: usize, start: usize) {
        if self.flow_level == 0 && self.indents.last().is_none_or(|indent| *indent < column) {
            self.indents.push(column);
            self.queue.insert(queue_index, Token { kind, start, end: start });
        }
    }

    /// Ends the block collections to the right of `column`, or all of them.
    fn close_blocks(&mut self, column: Option<usize>) {
        while self.flow_level == 0 && self.indents.pop_if(|indent| Some(*indent) > column).is_some() {
            self.push(TokenKind::BlockEnd, 0);
        }
    }

    fn colon(&mut self) {
        let key = self.candidates.pop().and_then(|candidate| {
            let index = candidate.token_number.checked_sub(self.taken)?;
            Some((index, self.queue.get(index)?.start, candidate.column))
        });
        if let Some((index, start, column)) = key {
            self.queue.insert(index, Token { kind: TokenKind::Key, start, end: start });
            self.open_block(TokenKind::BlockMapStart, column, index, start);
            self.key_allowed = false;
        } else {
            self.open_block(TokenKind::BlockMapStart, self.column, self.queue.len(), self.position);
            self.key_allowed = self.flow_level == 0;
        }
        self.push(TokenKind::Colon, 1);
    }

    fn directive(&mut self) {
        let start = self.position;
        let skip_word = |scanner: &mut Self| scanner.skip_printable(|byte| !matches!(byte, b' ' | b'\t'));
        skip_word(self);
        let operands = match self.text.get(start..self.position) {
            Some("%YAML") => 1,
            Some("%TAG") => 2,
            _ => {
                // Tokens that were waiting for a colon are lost with the rest.
                self.queue.clear();
                self.candidates.clear();
                self.queue.push_back(Token { kind: TokenKind::Abandoned, start, end: self.position });
                return;
            }
        };
        for _ in 0..operands {
            self.skip_printable(|byte| matches!(byte, b' ' | b'\t'));
            skip_word(self);
        }
        let length = self.position - start;
        self.position = start;
        self.push_boundary(TokenKind::Directive, length);
    }
}
