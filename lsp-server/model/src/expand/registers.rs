//! Reads the registers that an instruction names.

use amdhsa_syntax::asm::expression::{self, Scope};
use amdhsa_syntax::asm::{Cursor, is_word_byte};

use super::ops::{RegisterSet, V0, sgprs};
use crate::code_facts::RegisterFile;

#[derive(Clone, Copy)]
pub(super) struct Register {
    pub file: RegisterFile,
    /// The first and the last, if known.
    pub numbers: Option<(u32, u32)>,
}

impl Register {
    #[inline(always)]
    pub fn set(self) -> Option<RegisterSet> {
        Some(match (self.file, self.numbers) {
            (RegisterFile::Sgpr, Some((first, last))) => sgprs(first, last - first + 1),
            (RegisterFile::Vgpr, Some((0, _))) => V0,
            (RegisterFile::Agpr, _) | (_, Some(_)) => 0,
            (_, None) => return None,
        })
    }

    pub fn sgprs(self) -> Option<(u32, u32)> {
        let (first, last) = self.numbers.filter(|_| self.file == RegisterFile::Sgpr)?;
        Some((first, last - first + 1))
    }
}

/// Enough text for any literal register and the byte after it. A fixed size needs no bounds checks.
pub(super) type Window = [u8; 16];

/// Reads `v12` or `s[4:7]` at `start`, and returns where it ends. Nearly every register is written
/// so, and this is several times as fast as [`any_register`].
#[inline(always)]
pub(super) fn literal_register(window: &Window, start: usize) -> Option<(Register, usize)> {
    let byte = |at: usize| window[at % window.len()];
    let digit = |at: usize| Some(u32::from(byte(at).wrapping_sub(b'0'))).filter(|digit| *digit < 10);
    let number = |at: usize| {
        let first = digit(at)?;
        // A leading zero would make it octal.
        let Some(second) = digit(at + 1).filter(|_| first != 0) else { return Some((first, at + 1)) };
        Some(digit(at + 2).map_or((first * 10 + second, at + 2), |third| (first * 100 + second * 10 + third, at + 3)))
    };
    let file = match byte(start) {
        b'v' => RegisterFile::Vgpr,
        b's' => RegisterFile::Sgpr,
        b'a' => RegisterFile::Agpr,
        _ => return None,
    };
    if byte(start + 1) != b'[' {
        let (only, end) = number(start + 1).filter(|(_, end)| !is_word_byte(byte(*end)))?;
        return Some((Register { file, numbers: Some((only, only)) }, end));
    }
    let (first, colon) = number(start + 2).filter(|(_, end)| byte(*end) == b':')?;
    let (last, bracket) = number(colon + 1).filter(|(last, end)| byte(*end) == b']' && *last >= first)?;
    Some((Register { file, numbers: Some((first, last)) }, bracket + 1))
}

/// Takes the word at the cursor, and the rest of it if it is a register.
pub(super) fn any_register(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Option<Register> {
    if let Some((register, length)) = cursor.rest().first_chunk().and_then(|window| literal_register(window, 0)) {
        cursor.at += length;
        return Some(register);
    }
    let word = cursor.word();
    let (file, digits) = match word.as_bytes() {
        [b'v', digits @ ..] => (RegisterFile::Vgpr, digits),
        [b's', digits @ ..] => (RegisterFile::Sgpr, digits),
        [b'a', b'c', b'c', digits @ ..] | [b'a', digits @ ..] => (RegisterFile::Agpr, digits),
        _ => return None,
    };
    if digits.is_empty() {
        return cursor.eat(b'[').then(|| Register { file, numbers: register_range(cursor, scope) });
    }
    let digits = digits.strip_suffix(b".l").or_else(|| digits.strip_suffix(b".h")).unwrap_or(digits);
    if digits.len() > 4 || !digits.iter().all(u8::is_ascii_digit) {
        // Such as `v\index` in a macro whose argument is unknown.
        return (!word.is_ascii()).then_some(Register { file, numbers: None });
    }
    let number = digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
    Some(Register { file, numbers: Some((number, number)) })
}

fn register_range(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Option<(u32, u32)> {
    let number = |cursor: &mut Cursor<'_>| u16::try_from(expression::known(cursor, scope)?).ok().map(u32::from);
    let first = number(cursor);
    let last = if cursor.eat(b':') { number(cursor) } else { first };
    cursor.eat(b']').then_some(first.zip(last)?).filter(|(first, last)| first <= last)
}
