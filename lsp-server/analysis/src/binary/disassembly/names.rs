//! Names as the assembler reads them.

use std::borrow::Cow;
use std::fmt::Write;

use amdhsa_isa::register_named;
use amdhsa_syntax::words::is_invisible;

/// Whether the assembler has any spelling for a name. It knows no escapes in one.
pub(super) fn is_spellable(name: &str) -> bool {
    !name.is_empty() && !name.contains(is_barred)
}

fn is_barred(character: char) -> bool {
    is_invisible(character) || matches!(character, '"' | '\\')
}

/// In quotes unless it is a plain word. What cannot be spelt is replaced by its number.
pub(super) fn spelt(name: &str) -> Cow<'_, str> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'));
    let starts_well =
        name.trim_start_matches('.').starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    if is_word && starts_well && register_named(name).is_none() {
        return name.into();
    }
    let mut text = String::from('"');
    for character in name.chars() {
        match is_barred(character) {
            true => drop(write!(text, "_{:x}_", u32::from(character))),
            false => text.push(character),
        }
    }
    (text + "\"").into()
}
