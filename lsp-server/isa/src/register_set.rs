//! A set of registers of any file, as bits.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Range, Sub, SubAssign};
use std::{fmt, iter};

use crate::register::{Register, RegisterFile};

const WORDS: usize = 11;

/// It counts whole registers of 32 bits: a half stands for its register.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    /// Every place, as `Register::places` gives them, is below this.
    pub const CAPACITY: usize = RegisterFile::Mode.places().end;
    pub const EMPTY: RegisterSet = RegisterSet([0; WORDS]);

    pub fn all() -> RegisterSet {
        RegisterSet::of_places(0..RegisterSet::CAPACITY)
    }

    #[inline]
    pub fn of(register: Register) -> RegisterSet {
        RegisterSet::of_places(register.places())
    }

    pub fn of_file(file: RegisterFile) -> RegisterSet {
        RegisterSet::of_places(file.places())
    }

    #[inline]
    fn of_places(places: Range<usize>) -> RegisterSet {
        let mut set = RegisterSet::EMPTY;
        words_of(places).for_each(|(word, bits)| set.0[word] |= bits);
        set
    }

    #[inline]
    pub fn insert(&mut self, register: Register) {
        words_of(register.places()).for_each(|(word, bits)| self.0[word] |= bits);
    }

    #[inline]
    pub fn remove(&mut self, register: Register) {
        words_of(register.places()).for_each(|(word, bits)| self.0[word] &= !bits);
    }

    /// Whether it holds any of these registers.
    #[inline]
    pub fn overlaps(&self, register: Register) -> bool {
        words_of(register.places()).any(|(word, bits)| self.0[word] & bits != 0)
    }

    /// Whether it holds all of these registers.
    #[inline]
    pub fn contains(&self, register: Register) -> bool {
        words_of(register.places()).all(|(word, bits)| self.0[word] & bits == bits)
    }

    #[inline]
    pub fn intersects(&self, other: &RegisterSet) -> bool {
        !(*self & *other).is_empty()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The places of its registers, rising.
    pub fn places(&self) -> impl Iterator<Item = usize> + use<> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let remaining = iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remaining.take_while(|word| *word != 0).map(move |word| 64 * index + word.trailing_zeros() as usize)
        })
    }

    /// Each register alone.
    pub fn iter(&self) -> impl Iterator<Item = Register> + use<> {
        self.places().filter_map(Register::at)
    }
}

/// The words that hold these places, each with its bits.
#[inline]
fn words_of(places: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let below = |place: usize, word: usize| ((1u128 << place.saturating_sub(64 * word).min(64)) - 1) as u64;
    (places.start / 64..places.end.div_ceil(64))
        .map(move |word| (word, below(places.end, word) & !below(places.start, word)))
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assign:ident, $combine:expr) => {
        impl $assigning for RegisterSet {
            #[inline]
            fn $assign(&mut self, other: RegisterSet) {
                self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word = $combine(*word, other));
            }
        }

        impl $operator for RegisterSet {
            type Output = RegisterSet;
            #[inline]
            fn $method(mut self, other: RegisterSet) -> RegisterSet {
                self.$assign(other);
                self
            }
        }
    };
}

set_operator!(BitOr, bitor, BitOrAssign, bitor_assign, u64::bitor);
set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign, u64::bitand);
set_operator!(Sub, sub, SubAssign, sub_assign, |word: u64, other: u64| word & !other);

impl FromIterator<Register> for RegisterSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> RegisterSet {
        let mut set = RegisterSet::EMPTY;
        registers.into_iter().for_each(|register| set.insert(register));
        set
    }
}

impl fmt::Debug for RegisterSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_may_cross_a_word_but_not_its_file() {
        let mut set = RegisterSet::of(Register::new(RegisterFile::Vgpr, 62, 4));
        set.insert(Register::new(RegisterFile::Vgpr, 255, 2));
        set.insert(Register::NULL);
        set.insert(Register::VCC);
        set.remove(Register::new(RegisterFile::Vgpr, 63, 2));
        assert_eq!(format!("{set:?}"), "{v62, v65, v255, vcc_lo, vcc_hi}");
        assert!(set.overlaps(Register::new(RegisterFile::Vgpr, 60, 4)));
        assert!(!set.contains(Register::new(RegisterFile::Vgpr, 60, 4)));
        assert_eq!(RegisterSet::all().iter().count(), RegisterSet::CAPACITY);
    }
}
