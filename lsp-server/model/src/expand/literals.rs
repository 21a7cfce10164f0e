//! The operands of directives that are no expressions. Each reader returns where the operand's text lies, or what
//! it expected at the cursor.

use std::ops::Range;

use amdhsa_syntax::asm::{Cursor, expression};
use amdhsa_syntax::text::has_unknown;

type Read = Result<Range<usize>, &'static str>;

pub(super) fn name(cursor: &mut Cursor<'_>) -> Read {
    cursor.skip_blanks();
    let start = cursor.at;
    if cursor.byte() == Some(b'"') {
        return Ok(cursor.name());
    }
    cursor.at += usize::from(cursor.byte() == Some(b'@'));
    let range = start..cursor.name().end;
    if !is_name(cursor.slice(&range)) {
        cursor.at = start;
        return Err("a name");
    }
    Ok(range)
}

/// Whether the assembler takes a word for a name.
pub(super) fn is_name(word: &str) -> bool {
    let is_number = word.strip_prefix('.').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    !matches!(word.as_bytes(), [] | [b'0'..=b'9', ..] | [b'$' | b'@'])
        && !is_number
        && (word.is_ascii() || has_unknown(word))
}

pub(super) fn raw_string(cursor: &mut Cursor<'_>) -> Read {
    cursor.skip_blanks();
    if cursor.byte() == Some(b'"') { Ok(cursor.name()) } else { Err("a string in double quotes") }
}

pub(super) fn string(cursor: &mut Cursor<'_>) -> Read {
    let range = raw_string(cursor)?;
    let (text, mut at) = (cursor.slice(&range).as_bytes(), 0);
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skipped;
        let is_sound = match text.get(at + 1..).unwrap_or_default() {
            [b'x' | b'X', digit, ..] => digit.is_ascii_hexdigit(),
            [b'4'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] => false,
            [first, ..] => b"01234567bfnrt\"\\\n\r".contains(first),
            [] => true,
        };
        if !is_sound {
            cursor.at = range.start + at;
            return Err("an escape such as `\\n`, `\\x41` or `\\101`");
        }
        at += 2;
    }
    Ok(range)
}

pub(super) fn strings(cursor: &mut Cursor<'_>) -> Read {
    let mut range = string(cursor)?;
    cursor.skip_blanks();
    while cursor.byte() == Some(b'"') {
        range.end = string(cursor)?.end;
        cursor.skip_blanks();
    }
    Ok(range)
}

pub(super) fn field(cursor: &mut Cursor<'_>) -> Range<usize> {
    let start = cursor.at;
    while !cursor.at_statement_end() && cursor.byte() != Some(b',') {
        if cursor.at_hidden() {
            cursor.skip_hidden();
        } else {
            cursor.at += 1;
        }
    }
    start..start + cursor.since(start).trim_end().len()
}

pub(super) fn float(cursor: &mut Cursor<'_>) -> Read {
    let start = cursor.at;
    let _has_sign = cursor.eat(b'-') || cursor.eat(b'+');
    cursor.skip_blanks();
    let word = cursor.word();
    let is_special = ["inf", "infinity", "nan"].iter().any(|name| word.eq_ignore_ascii_case(name));
    let is_whole = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    if !(is_special || is_whole || expression::is_float(word)) {
        cursor.at -= word.len();
        return Err("a floating-point number");
    }
    if word.ends_with(['e', 'E', 'p', 'P']) && (cursor.eat(b'-') || cursor.eat(b'+')) {
        cursor.skip_word();
    }
    Ok(start..cursor.at)
}

pub(super) fn wide_integer(cursor: &mut Cursor<'_>) -> Read {
    let start = cursor.at;
    if !cursor.word().starts_with(|first: char| first.is_ascii_digit()) {
        cursor.at = start;
        return Err("a number that is written out");
    }
    Ok(start..cursor.at)
}
