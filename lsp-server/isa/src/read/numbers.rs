//! Numbers in operands: floats, which expressions lack, and expressions.

use std::ops::Range;

use amdhsa_schemas::instructions::Candidates;
use amdhsa_syntax::asm::expression::{self, ExpressionError};
use amdhsa_syntax::asm::{Cursor, Term};

use super::line::{Parser, token_at};
use crate::fault::{Fault, FaultKind};

/// Takes a small decimal number that no operator follows, as most numbers are.
#[inline(always)]
pub fn plain_integer(cursor: &mut Cursor<'_>) -> Option<i64> {
    let rest = cursor.rest();
    let (value, length) = digits(rest)?;
    let is_octal = length > 1 && rest.first() == Some(&b'0');
    if is_octal || !matches!(rest.get(length..)?, [b',' | b':' | b']' | b'\n', ..] | [b' ', b'a'..=b'z' | b';', ..]) {
        return None;
    }
    cursor.at += length;
    Some(value.into())
}

/// The value and the count of up to eight decimal digits at the start.
#[inline(always)]
pub fn digits(bytes: &[u8]) -> Option<(u32, usize)> {
    let (mut value, mut length) = (0, 0);
    while length < 8
        && let Some(digit @ b'0'..=b'9') = bytes.get(length)
    {
        value = value * 10 + u32::from(digit - b'0');
        length += 1;
    }
    if length == 0 { None } else { Some((value, length)) }
}

/// Takes a float with its sign, if one is next.
#[inline]
pub fn float(cursor: &mut Cursor<'_>) -> Option<f64> {
    let mut ahead = *cursor;
    let is_negative = ahead.eat(b'-');
    ahead.skip_blanks();
    let rest = ahead.rest();
    let run = |from: usize, radix: u32| {
        from + rest.get(from..).unwrap_or_default().iter().take_while(|byte| char::from(**byte).is_digit(radix)).count()
    };
    let is_hexadecimal = matches!(rest, [b'0', b'x' | b'X', ..]);
    let (start, radix, exponent_mark) = if is_hexadecimal { (2, 16, b'p') } else { (0, 10, b'e') };
    let whole_end = run(start, radix);
    let fraction_end = if rest.get(whole_end) == Some(&b'.') { run(whole_end + 1, radix) } else { whole_end };
    let has_exponent = rest.get(fraction_end).is_some_and(|byte| byte.to_ascii_lowercase() == exponent_mark);
    let has_digit = whole_end > start || fraction_end > whole_end + 1;
    if !has_digit || !(has_exponent || (fraction_end > whole_end && !is_hexadecimal)) {
        return None;
    }
    let has_sign = matches!(rest.get(fraction_end + 1), Some(b'+' | b'-'));
    let end = if has_exponent { run(fraction_end + 1 + usize::from(has_sign), 10) } else { fraction_end };
    let part = |range: Range<usize>| ahead.slice(&(ahead.at + range.start..ahead.at + range.end));
    let value = if is_hexadecimal {
        let digits = part(start..fraction_end).chars().filter_map(|digit| digit.to_digit(16));
        let scale =
            part(fraction_end + 1..end).parse::<f64>().ok()? - 4.0 * fraction_end.saturating_sub(whole_end + 1) as f64;
        digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit)) * scale.exp2()
    } else {
        part(0..end).parse().or_else(|_| part(0..fraction_end).parse()).ok()?
    };
    cursor.at = ahead.at + end;
    Some(if is_negative { -value } else { value })
}

impl Parser<'_> {
    #[inline]
    pub fn expression(&mut self) -> Option<Term> {
        match expression::parse(&mut self.cursor, self.scope) {
            Ok(term) => Some(term),
            Err(error) => self.malformed(error),
        }
    }

    #[cold]
    fn malformed(&mut self, error: ExpressionError) -> Option<Term> {
        match error {
            ExpressionError::Expected(what, at) => {
                self.cursor.at = at;
                self.expected(what)
            }
            ExpressionError::TooDeep(at) => {
                self.verdict
                    .warn(Candidates::ALL, |_| Fault::new(FaultKind::Limit, at..at + 1, expression::too_deep()));
                self.cursor.rest_of_statement();
                self.has_given_up = true;
                None
            }
            ExpressionError::FunctionTooNew(name) => self.fail(FaultKind::Syntax, name, expression::function_too_new()),
        }
    }

    /// An expression that the assembler needs the value of now. The inner option is empty if we do not know it.
    #[inline(always)]
    pub fn integer(&mut self) -> Option<Option<i64>> {
        match plain_integer(&mut self.cursor) {
            Some(integer) => Some(Some(integer)),
            None => self.computed_integer(),
        }
    }

    fn computed_integer(&mut self) -> Option<Option<i64>> {
        self.cursor.skip_blanks();
        let start = self.cursor;
        let term = self.expression()?;
        if term.is_deferred() {
            self.note_unset(start.at..self.cursor.at, &term);
        } else if term.known().is_none() && float(&mut { start }).is_some() {
            return self.fail(FaultKind::Syntax, token_at(start), "expected an integer here, not a float");
        }
        Some(term.known())
    }

    #[cold]
    pub fn note_unset(&mut self, range: Range<usize>, term: &Term) {
        let text = self.cursor.text;
        self.verdict.warn(Candidates::ALL, |_| Fault::unset(text, range, term));
    }
}
