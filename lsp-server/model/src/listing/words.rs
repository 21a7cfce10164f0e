//! Instructions that are written as `.long` words.

use std::num::NonZeroU8;
use std::ops::Range;

use amdhsa_isa::{Decoded, LONGEST_INSTRUCTION, Repeats, decode, likely_size};
use amdhsa_schemas::generic::{OperandKind, generic_directive};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::{self, Scope};

use super::known::Summary;
use super::lowering::Lowering;
use super::{ItemKind, Listing};

const WORD: usize = 4;
const MOST_WORDS: usize = LONGEST_INSTRUCTION / WORD;

pub(super) struct Word {
    value: Option<u32>,
    pub run: usize,
    /// The first of a statement takes in the directive.
    text: Range<usize>,
}

/// Whether a directive is `.long`, by any of its names.
pub fn stores_words(directive: &str) -> bool {
    generic_directive(directive).is_some_and(|it| matches!(it.operands[..], [(_, OperandKind::Bits32)]))
}

impl Listing<'_> {
    /// An item that is written as words, as an instruction would be written.
    pub fn disassembled(&self, index: usize) -> Option<String> {
        let first = self.words.partition_point(|(item, _)| (*item as usize) < index);
        let own = self.words[first..].iter().take_while(|(item, _)| *item as usize == index);
        let bytes: Vec<u8> = own.flat_map(|(_, word)| word.to_le_bytes()).collect();
        let mut text = String::new();
        decode(&bytes, self.instruction(index)?.candidate())?.print(&mut text);
        Some(text)
    }
}

impl Lowering<'_, '_> {
    /// The statement begins at `start`, and the cursor stands after its directive.
    pub(super) fn add_words(&mut self, run: usize, mut start: usize, mut cursor: Cursor<'_>, scope: &dyn Scope) {
        cursor.skip_blanks();
        while !cursor.at_statement_end() && self.listing.is_whole {
            let value = expression::known(&mut cursor, scope).map(|value| value as u32);
            self.words.push(Word { value, run, text: start..start + cursor.since(start).trim_end().len() });
            if self.words.len() == MOST_WORDS {
                self.decode_first_words();
            }
            if !cursor.eat(b',') {
                break;
            }
            cursor.skip_blanks();
            start = cursor.at;
        }
    }

    /// For when no more words follow.
    pub(super) fn decode_words(&mut self) {
        while !self.words.is_empty() {
            self.decode_first_words();
        }
    }

    /// Whether it is what compilers fill the end of their code with.
    pub(super) fn is_filler(&self, word: u32) -> bool {
        self.decode(&word.to_le_bytes()).is_some_and(|decoded| decoded.is_filler())
    }

    fn decode_first_words(&mut self) {
        let (mut bytes, mut length) = ([0; LONGEST_INSTRUCTION], 0);
        for value in self.words.iter().map_while(|word| word.value) {
            bytes[length..length + WORD].copy_from_slice(&value.to_le_bytes());
            length += WORD;
        }
        let decoded = self.recall_or_decode(&bytes[..length]);
        let size = decoded.as_ref().map_or_else(
            || self.words[0].value.map_or(WORD, |word| likely_size(word, self.listing.candidates.preferred())),
            |(size, _)| *size,
        );
        let own = &self.words[..self.words.len().min(size / WORD)];
        let (run, count) = (own[0].run, own.len());
        let text = own[0].text.start..own.iter().rfind(|word| word.run == run).map_or(0, |word| word.text.end);
        if decoded.is_some() && self.listing.is_whole {
            let item = self.listing.items.len() as u32;
            self.listing.words.extend(own.iter().filter_map(|word| Some((item, word.value?))));
        }
        self.words.drain(..count);
        let size = count * WORD;
        match decoded {
            Some((_, known)) => {
                self.add_known(Summary { size: NonZeroU8::new(size as u8), ..known }, run, text, self.is_certain(run))
            }
            None => self.add(ItemKind::Unknown, run, text, Some(size as u32)),
        }
    }

    fn recall_or_decode(&mut self, bytes: &[u8]) -> Option<(usize, Summary)> {
        let (candidates, repeats) = (self.listing.candidates, &mut self.listing.loan.memory.words);
        if repeats.0 != Some(candidates) {
            *repeats = (Some(candidates), Repeats::default());
        }
        if let Some((size, known)) = repeats.1.find(bytes) {
            return Some((size, *known));
        }
        let (decoded, memory) = (self.decode(bytes)?, &mut self.listing.loan.memory);
        let known = memory.store.add(decoded.instruction.clone(), candidates, true);
        if known.id.is_kept() {
            memory.words.1.add(bytes, &decoded, known);
        }
        Some((decoded.size, known))
    }

    /// Words mean other things to other processors, so all that the code may be for must agree.
    fn decode(&self, bytes: &[u8]) -> Option<Decoded> {
        let candidates = Some(self.listing.candidates).filter(|_| self.listing.symbols.target.later.is_none())?;
        let decoded = decode(bytes, candidates.preferred())?;
        let outline = |decoded: &Decoded| (decoded.instruction.mnemonic(), decoded.size);
        let mut others = (candidates - candidates.preferred().alone().with_any_wave_size()).iter();
        others.all(|other| decode(bytes, other).is_some_and(|it| outline(&it) == outline(&decoded))).then_some(decoded)
    }
}
