//! Splits a signature into words, numbers and punctuation.

use std::ops::Range;

use super::SignatureError;

/// The end of the text is a token with no text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Tokens { text, position: 0 };
        tokens.skip_blanks();
        tokens
    }

    pub fn peek(&self) -> Token<'a> {
        let rest = &self.text[self.position..];
        let length = match rest.chars().next() {
            Some(first) if is_word_char(first) => rest.find(|c| !is_word_char(c)),
            first => first.map(char::len_utf8),
        };
        Token { text: &rest[..length.unwrap_or(rest.len())], start: self.position }
    }

    pub fn peek_second(&self) -> Token<'a> {
        let mut ahead = self.clone();
        ahead.take();
        ahead.peek()
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += token.text.len();
        self.skip_blanks();
        token
    }

    /// Takes the next token if it is one of these.
    pub fn take_any(&mut self, texts: &[&str]) -> Option<Token<'a>> {
        texts.contains(&self.peek().text).then(|| self.take())
    }

    pub fn expect(&mut self, text: &str) -> Result<Token<'a>, SignatureError> {
        (self.take_any(&[text])).ok_or_else(|| self.peek().unexpected(&format!("`{text}`")))
    }

    fn skip_blanks(&mut self) {
        let mut rest = self.text[self.position..].trim_start();
        loop {
            let after_comment = match rest.get(..2) {
                Some("//") => rest.split_once('\n').map_or("", |(_, after)| after),
                Some("/*") => rest[2..].split_once("*/").map_or("", |(_, after)| after),
                _ => break,
            };
            rest = after_comment.trim_start();
        }
        self.position = self.text.len() - rest.len();
    }
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_name(self) -> bool {
        self.text.is_ascii() && self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn error(self, message: impl Into<String>) -> SignatureError {
        SignatureError { span: self.span(), message: message.into() }
    }

    pub fn unexpected(self, expected: &str) -> SignatureError {
        self.error(match self.text {
            "" => format!("expected {expected}, but the signature ends here"),
            text if !text.is_ascii() => format!("expected {expected}; names must be ASCII"),
            "\"" | "'" | "\\" => format!("expected {expected}, found `{}`", self.text),
            text => format!("expected {expected}, found `{}`", text.escape_debug()),
        })
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
