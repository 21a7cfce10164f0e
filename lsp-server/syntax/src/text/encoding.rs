//! Reads any bytes as text, and writes that text back as the same bytes.
//!
//! Each byte that is not UTF-8 becomes one private character, so a comment in any encoding survives
//! a rewrite, even one that moves it.

use std::borrow::Cow;

/// Byte `b`, from 0x80 on, is the character `STAND_INS + b`.
const STAND_INS: u32 = 0x10_fe00;
/// The first byte of every stand-in, which real text hardly ever has.
const LEAD_BYTE: u8 = 0xf4;

pub fn decode(bytes: Vec<u8>) -> String {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if is_exact(&text) => return text,
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match byte_of(character) {
                // Left as it is, it would be written back as one byte.
                Some(_) => text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

pub fn encode(text: &str) -> Cow<'_, [u8]> {
    if is_exact(text) {
        return Cow::Borrowed(text.as_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match byte_of(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Cow::Owned(bytes)
}

/// Whether it has no character that stands for a byte.
pub fn is_exact(text: &str) -> bool {
    let mut leads = memchr::memchr_iter(LEAD_BYTE, text.as_bytes());
    leads.all(|at| text.get(at..).and_then(|rest| byte_of(rest.chars().next()?)).is_none())
}

/// For a person, who knows the replacement character.
pub fn readable(text: &str) -> Cow<'_, str> {
    match is_exact(text) {
        true => Cow::Borrowed(text),
        false => Cow::Owned(text.replace(|character| byte_of(character).is_some(), "\u{fffd}")),
    }
}

pub(crate) fn stand_in(byte: u8) -> char {
    char::from_u32(STAND_INS + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn byte_of(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STAND_INS)?).ok().filter(|byte| !byte.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back() {
        for bytes in [b"caf\xe9 \xff\xf4".as_slice(), "é😀".as_bytes(), "\u{10fee9}\u{10fe41}".as_bytes(), b"\xf0\x9f"]
        {
            assert_eq!(encode(&decode(bytes.to_vec())), bytes);
        }
        assert_eq!(readable(&decode(b"caf\xe9!".to_vec())), "caf\u{fffd}!");
    }
}
