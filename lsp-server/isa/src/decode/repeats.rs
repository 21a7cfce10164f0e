//! Remembers what was made of an instruction's words. Most of a long kernel's instructions are repeats.

use rustc_hash::FxHashMap;

use super::Decoded;

/// More would not stay in the processor's cache.
const MOST: usize = 1 << 15;

/// For one candidate.
pub struct Repeats<T> {
    /// The flag tells two words from one.
    known: FxHashMap<(u64, bool), T>,
}

impl<T> Default for Repeats<T> {
    fn default() -> Self {
        Repeats { known: FxHashMap::default() }
    }
}

impl<T> Repeats<T> {
    /// The size of the instruction at the start of the bytes, and what was made of it.
    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<(usize, &T)> {
        let first = u32::from_le_bytes(*bytes.first_chunk()?);
        let size = super::one_word_or_more(first);
        Some((size, self.known.get(&key(bytes.get(..size)?)?)?))
    }

    pub fn add(&mut self, bytes: &[u8], decoded: &Decoded, made: T) {
        // These words also start a longer instruction.
        let is_prefix = decoded.instruction.mnemonic().name().contains("_ld_scale");
        if self.known.len() == MOST {
            self.known.clear();
        }
        self.known.extend(bytes.get(..decoded.size).and_then(key).filter(|_| !is_prefix).map(|key| (key, made)));
    }
}

#[inline]
fn key(bytes: &[u8]) -> Option<(u64, bool)> {
    match *bytes {
        [a, b, c, d] => Some((u32::from_le_bytes([a, b, c, d]).into(), false)),
        _ => Some((u64::from_le_bytes(bytes.try_into().ok()?), true)),
    }
}
