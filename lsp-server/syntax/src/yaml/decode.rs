//! The value of a scalar that has escapes or runs over several lines.

use std::ops::Range;

use super::tree::Style;
use crate::text::stand_in;

/// Whether `text`, without its quotes, differs from the scalar's value.
pub(super) fn is_needed(text: &str, style: Style) -> bool {
    let special = match style {
        Style::DoubleQuoted => b'\\',
        Style::SingleQuoted => b'\'',
        _ => b'\n',
    };
    text.bytes().fold(false, |found, byte| found | (byte == special) | (byte == b'\n') | (byte == b'\r'))
}

/// Fails with the place of an unknown escape.
pub(super) fn decode(text: &str, style: Style, llvm: u8) -> Result<String, Range<usize>> {
    let mut value = String::with_capacity(text.len());
    // Folding trims written white space, but not what an escape produced.
    let mut protected = 0;
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        let at = text.len() - rest.len();
        rest = rest.get(character.len_utf8()..).unwrap_or_default();
        match (character, style) {
            ('\'', Style::SingleQuoted) => {
                value.push('\'');
                rest = rest.strip_prefix('\'').unwrap_or(rest);
            }
            ('\\', Style::DoubleQuoted) => {
                let length = rest.chars().next().map_or(0, char::len_utf8);
                rest = unescape(rest, llvm, &mut value).ok_or(at..at + 1 + length)?;
                protected = value.len();
            }
            ('\r', _) if rest.starts_with('\n') => {}
            ('\n' | '\r', _) if llvm >= 18 => {
                let written = value.get(protected..).unwrap_or_default();
                value.truncate(protected + written.trim_end_matches([' ', '\t']).len());
                let next = rest.trim_start_matches([' ', '\t', '\n', '\r']);
                let gap = rest.get(..rest.len() - next.len()).unwrap_or_default();
                match gap.matches('\n').count() {
                    0 => value.push(' '),
                    blank_lines => value.extend(std::iter::repeat_n('\n', blank_lines)),
                }
                rest = next;
            }
            ('\r', _) => value.push('\n'),
            _ => value.push(character),
        }
    }
    Ok(value)
}

/// Adds the escape that follows a backslash to `value`, and returns the text after it.
fn unescape<'a>(text: &'a str, llvm: u8, value: &mut String) -> Option<&'a str> {
    let mut characters = text.chars();
    let escape = characters.next()?;
    let rest = characters.as_str();
    value.push(match escape {
        '\n' | '\r' => {
            let rest = text.strip_prefix("\r\n").unwrap_or(rest);
            return Some(if llvm >= 18 { rest.trim_start_matches([' ', '\t']) } else { rest });
        }
        'x' => return Some(code_point(rest, 2, value)),
        'u' => return Some(code_point(rest, 4, value)),
        'U' => return Some(code_point(rest, 8, value)),
        '0' => '\0',
        'a' => '\x07',
        'b' => '\x08',
        't' | '\t' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        'e' => '\x1b',
        'N' => '\u{85}',
        '_' => '\u{a0}',
        'L' => '\u{2028}',
        'P' => '\u{2029}',
        ' ' | '"' | '/' | '\\' => escape,
        _ => return None,
    });
    Some(rest)
}

fn code_point<'a>(text: &'a str, digits: usize, value: &mut String) -> &'a str {
    let Some((number, rest)) = text.split_at_checked(digits) else {
        return text;
    };
    let number = u32::from_str_radix(number, 16).ok();
    let Some(half) = number.and_then(|it| u16::try_from(it).ok()).filter(|it| (0xd800..0xe000).contains(it)) else {
        value.push(number.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER));
        return rest;
    };
    // JSON writes a character above U+FFFF as two escapes.
    let pair = rest.strip_prefix("\\u").and_then(|next| {
        let (number, after) = next.split_at_checked(4)?;
        Some((char::decode_utf16([half, u16::from_str_radix(number, 16).ok()?]).next()?.ok()?, after))
    });
    if let Some((character, after)) = pair {
        value.push(character);
        return after;
    }
    // LLVM stores a lone half as three bytes that are not UTF-8.
    let [high, low] = half.to_be_bytes();
    value.extend([0xed, 0x80 | (high & 0xf) << 2 | low >> 6, 0x80 | (low & 0x3f)].map(stand_in));
    rest
}
