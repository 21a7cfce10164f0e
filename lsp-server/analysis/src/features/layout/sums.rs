//! The parts of an expression that gives an offset, such as `base + 0x10`.

use crate::asm::{Role, Statements, Token};

/// The first symbol that an expression adds.
pub(super) fn base_of(expression: &str) -> Option<&str> {
    terms(expression).into_iter().find(|term| term.role != Role::Number).map(|term| term.text)
}

/// The names and numbers that stand alone between plus signs and brackets.
pub(super) fn terms(expression: &str) -> Vec<Token<'_>> {
    let tokens = tokens(expression);
    let text_at = |index: Option<usize>| tokens.get(index?).map(|token| token.text);
    let is_added = |(index, token): &(usize, &Token<'_>)| {
        token.role != Role::Punctuation
            && matches!(text_at(index.checked_sub(1)), None | Some("+" | "("))
            && matches!(text_at(Some(index + 1)), None | Some("+" | ")"))
    };
    tokens.iter().enumerate().filter(is_added).map(|(_, token)| *token).collect()
}

pub(super) fn tokens(expression: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<_> = Statements::new(expression).next().iter().flat_map(|it| it.code()).collect();
    // The lexer takes the first word for a mnemonic.
    if let Some(first) = tokens.first_mut().filter(|it| it.text.starts_with(|first: char| first.is_ascii_digit())) {
        first.role = Role::Number;
    }
    tokens
}

/// With the digits and the case of `old`.
pub(super) fn hexadecimal(old: &str, new: i128) -> String {
    let width = if old.get(2..3) == Some("0") && old.len() > 3 { old.len() } else { 0 };
    if old.contains(|digit| matches!(digit, 'A'..='F')) {
        format!("{new:#0width$X}")
    } else {
        format!("{new:#0width$x}")
    }
}
