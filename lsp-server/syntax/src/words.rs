//! Names and text as they stand in a message.

use std::fmt::Display;

/// A user's text in backticks, on one line and short enough for a message.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::from('`');
    for character in text.chars().take(LONGEST) {
        match character {
            crate::text::UNKNOWN => shown.push('…'),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown + "`"
}

/// Our own names in backticks, joined as in "`a`, `b` or `c`".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{} {conjunction} {last}", earlier.join(", ")),
        _ => names.concat(),
    }
}

/// Such as `1 kernel` or `2 kernels`.
pub fn counted<Number: Display + PartialEq + From<u8>>(count: Number, noun: &str) -> String {
    format!("{count} {noun}{}", if count == Number::from(1) { "" } else { "s" })
}

/// Text from a file, with control characters spelt out so that they cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Controls, line separators, marks that reorder text, the byte order mark, the sign of invalid UTF-8 and
/// non-characters.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffd}'..='\u{ffff}'
        )
}
