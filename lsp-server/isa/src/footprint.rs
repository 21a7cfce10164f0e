//! The registers that one instruction touches, in the form in which a [`RegisterSet`] takes them quickest.

use amdhsa_schemas::instructions::Access;
use smallvec::SmallVec;

use crate::register_set::{Places, RegisterSet};

/// Only the two or three words of a set in which it has any.
pub struct Footprint(SmallVec<[Word; 3]>);

struct Word {
    index: usize,
    reads: u64,
    writes: u64,
    overwrites: u64,
}

impl Footprint {
    pub const fn empty() -> Footprint {
        Footprint(SmallVec::new_const())
    }

    pub fn add(&mut self, places: Places, access: Access) {
        places.for_each_word(|index, bits| {
            let place = self.0.iter().position(|word| word.index == index).unwrap_or_else(|| {
                self.0.push(Word { index, reads: 0, writes: 0, overwrites: 0 });
                self.0.len() - 1
            });
            let (word, bits_if) = (&mut self.0[place], |holds: bool| if holds { bits } else { 0 });
            word.reads |= bits_if(access.reads());
            word.writes |= bits_if(access.writes());
            word.overwrites |= bits_if(access.overwrites());
        });
    }

    /// Whether it reads or writes any of these.
    #[inline]
    pub fn touches(&self, set: &RegisterSet) -> bool {
        self.0.iter().any(|word| set.0[word.index] & (word.reads | word.writes) != 0)
    }

    #[inline]
    pub fn changes(&self, set: &RegisterSet) -> bool {
        self.0.iter().any(|word| set.0[word.index] & word.writes != 0)
    }

    #[inline]
    pub fn add_writes_to(&self, set: &mut RegisterSet) {
        self.0.iter().for_each(|word| set.0[word.index] |= word.writes);
    }

    /// Puts it before other instructions, of which these are the first reads, the writes and the overwrites.
    #[inline]
    pub fn prepend_to(&self, [reads, writes, overwrites]: [&mut RegisterSet; 3]) {
        for word in &self.0 {
            reads.0[word.index] = reads.0[word.index] & !word.overwrites | word.reads;
            writes.0[word.index] |= word.writes;
            overwrites.0[word.index] |= word.overwrites;
        }
    }

    /// Turns what is live after the instruction into what is live before it.
    #[inline]
    pub fn step_back(&self, live: &mut RegisterSet) {
        self.0.iter().for_each(|word| live.0[word.index] = live.0[word.index] & !word.overwrites | word.reads);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::register::{Register, RegisterFile};

    #[test]
    fn a_register_is_dead_before_it_is_overwritten_unless_it_is_also_read() {
        let vgprs = |first, count| Places::from(Register::new(RegisterFile::Vgpr, first, count));
        let mut footprint = Footprint::empty();
        footprint.add(vgprs(62, 4), Access::Written);
        footprint.add(vgprs(64, 1), Access::Read);
        footprint.add(vgprs(66, 1), Access::PartlyWritten);
        let mut live = RegisterSet::of(vgprs(61, 6));
        footprint.step_back(&mut live);
        assert_eq!(format!("{live:?}"), "{v61, v64, v66}");
        assert!(
            footprint.touches(&RegisterSet::of(vgprs(66, 2))) && !footprint.touches(&RegisterSet::of(vgprs(67, 1)))
        );
    }
}
