//! A set of registers of any file, as bits.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Range, Sub, SubAssign};
use std::{fmt, iter};

use crate::register::{Register, RegisterFile};

const WORDS: usize = 11;

/// It counts whole registers of 32 bits: a half stands for its register.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet(pub(crate) [u64; WORDS]);

impl RegisterSet {
    /// Every place, as `Register::places` gives them, is below this.
    pub const CAPACITY: usize = RegisterFile::Mode.places().end;
    pub const EMPTY: RegisterSet = RegisterSet([0; WORDS]);

    pub fn all() -> RegisterSet {
        RegisterSet::of(Places::of(0..RegisterSet::CAPACITY))
    }

    #[inline]
    pub fn of(places: impl Into<Places>) -> RegisterSet {
        let mut set = RegisterSet::EMPTY;
        set.insert(places);
        set
    }

    #[inline]
    pub fn of_file(file: RegisterFile) -> RegisterSet {
        RegisterSet::of(Places::of(file.places()))
    }

    #[inline]
    pub fn insert(&mut self, places: impl Into<Places>) {
        places.into().for_each_word(|word, bits| self.0[word] |= bits);
    }

    #[inline]
    pub fn remove(&mut self, places: impl Into<Places>) {
        places.into().for_each_word(|word, bits| self.0[word] &= !bits);
    }

    /// Whether it holds any of these registers.
    #[inline]
    pub fn overlaps(&self, places: impl Into<Places>) -> bool {
        let mut shared = 0;
        places.into().for_each_word(|word, bits| shared |= self.0[word] & bits);
        shared != 0
    }

    /// Whether it holds all of these registers.
    #[inline]
    pub fn contains(&self, places: impl Into<Places>) -> bool {
        let mut missing = 0;
        places.into().for_each_word(|word, bits| missing |= !self.0[word] & bits);
        missing == 0
    }

    /// Whether it holds the register at this place.
    #[inline]
    pub fn has(&self, place: usize) -> bool {
        self.0.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 != 0)
    }

    /// Its highest place.
    pub fn last(&self) -> Option<usize> {
        let word = self.0.iter().rposition(|word| *word != 0)?;
        Some(64 * word + self.0[word].ilog2() as usize)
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

/// Neighbouring places of a [`RegisterSet`]. An analysis that keeps these saves looking a register's file up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places {
    start: u16,
    end: u16,
}

impl Places {
    pub const NONE: Places = Places { start: 0, end: 0 };

    #[inline]
    fn of(range: Range<usize>) -> Places {
        Places { start: range.start as u16, end: range.end as u16 }
    }

    /// The place must be below [`RegisterSet::CAPACITY`].
    #[inline]
    pub fn at(place: usize) -> Places {
        Places::of(place..place + 1)
    }

    #[inline]
    pub fn first(self) -> usize {
        self.start.into()
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    #[inline]
    pub fn shared_with(self, other: Places) -> Places {
        Places { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    #[inline]
    pub fn overlaps(self, other: Places) -> bool {
        !self.shared_with(other).is_empty()
    }

    #[inline]
    pub fn holds(self, other: Places) -> bool {
        self.shared_with(other) == other
    }

    pub fn register(self) -> Option<Register> {
        let first = Register::at(self.range().next()?)?;
        Some(Register { count: self.range().len().try_into().ok()?, ..first })
    }

    /// Visits the words that hold them, each with its bits.
    #[inline(always)]
    pub(crate) fn for_each_word(self, mut visit: impl FnMut(usize, u64)) {
        let (mut start, end) = (usize::from(self.start), usize::from(self.end));
        // Nearly all lie within one word.
        if start < end && start % 64 + (end - start) < 64 {
            return visit(start / 64, ((1 << (end - start)) - 1) << (start % 64));
        }
        while start < end {
            let count = (end - start).min(64 - start % 64);
            visit(start / 64, u64::MAX >> (64 - count) << (start % 64));
            start += count;
        }
    }
}

impl From<Register> for Places {
    #[inline]
    fn from(register: Register) -> Places {
        Places::of(register.places())
    }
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
