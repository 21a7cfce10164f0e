//! Substitutes arguments into the body of a macro (`AsmParser::expandMacro`).

use std::ops::Range;

use amdhsa_syntax::asm::{Cursor, is_word_byte};
use amdhsa_syntax::text::{MappedText, MappedTextBuilder, scan};

use super::arguments::{Argument, Parameter};

/// Room is made beforehand for this many substitutions.
const MOST_FORESEEN: usize = 256;
/// The first LLVM that replaces a bare parameter name under `.altmacro`, and that knows `\+`.
const FIRST_LLVM_WITH_BARE_NAMES: u8 = 19;

/// The values of `\@` and `\+`.
#[derive(Clone, Copy)]
pub(super) struct Counters {
    pub all: Option<u64>,
    pub own: u64,
}

pub(super) struct Substitution<'a> {
    pub parameters: &'a [Parameter],
    pub arguments: &'a [Argument],
    pub counters: Counters,
    pub altmacro: bool,
    pub llvm: u8,
}

impl Substitution<'_> {
    /// Returns the work done, in bytes, and stops as soon as that passes `room`.
    pub fn apply(&self, source: &MappedText, body: Range<usize>, out: &mut MappedTextBuilder, room: usize) -> usize {
        let is_new = self.llvm >= FIRST_LLVM_WITH_BARE_NAMES;
        let bare_names = self.altmacro && is_new && !self.parameters.is_empty();
        let mut cursor = Cursor::new(source.text.get(..body.end).unwrap_or_default(), body.start);
        let (mut copied, mut searched) = (body.start, 0);
        let escapes = memchr::memchr_iter(b'\\', cursor.rest()).count().min(MOST_FORESEEN);
        out.reserve(source, body.clone(), escapes);
        let work = |out: &MappedTextBuilder, searched: usize| out.weight() + searched * (self.parameters.len() / 4);
        loop {
            let next = match bare_names {
                true => cursor.rest().iter().position(|byte| *byte == b'\\' || is_word_byte(*byte)),
                false => Some(scan::first_of(cursor.text.as_bytes(), cursor.at, [b'\\']) - cursor.at)
                    .filter(|next| *next < cursor.rest().len()),
            };
            let Some(start) = next.map(|next| cursor.at + next).filter(|_| work(out, searched) <= room) else {
                out.copy(source, copied..body.end);
                return work(out, searched);
            };
            cursor.at = start;
            let escaped = cursor.byte() == Some(b'\\');
            cursor.at += usize::from(escaped);
            let counter = match cursor.rest() {
                [b'@', ..] => self.counters.all.map(|count| (1, count.to_string())),
                [b'+', ..] if is_new => Some((1, self.counters.own.to_string())),
                [b'(', b')', ..] => Some((2, String::new())),
                _ => None,
            };
            let (text, blame) = if let Some((length, text)) = &counter {
                cursor.at += length;
                (text.as_str(), None)
            } else {
                searched += 1;
                let name = cursor.word();
                let index = self.parameters.iter().position(|parameter| *parameter.name == *name);
                let Some(argument) = index.and_then(|index| self.arguments.get(index)) else { continue };
                cursor.at += usize::from(bare_names && cursor.byte() == Some(b'&'));
                // A bare name is replaced whether or not its author meant it, so a fault lies in the body.
                (argument.text.as_str(), escaped.then_some(argument.at))
            };
            out.copy(source, copied..start);
            out.substitute(text, source.span(start..cursor.at), blame);
            copied = cursor.at;
        }
    }
}
