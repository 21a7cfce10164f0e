//! Finds the few patterns that a first word can match.

use std::cmp::Reverse;
use std::sync::OnceLock;

use amdhsa_schemas::instructions::{Candidate, Pattern};

/// The top nine bits of the first word tell all families of encodings apart.
const FAMILY_SHIFT: u32 = 23;

#[derive(Clone, Default)]
struct Family {
    /// The bits of the first word that all of its patterns fix. They include the opcode's.
    mask: u32,
    /// Those bits of each pattern, and its place, in the order in which to try them.
    entries: Vec<(u32, usize)>,
}

struct Index {
    patterns: Vec<Pattern>,
    families: Vec<Family>,
}

/// The most specific comes first.
#[inline]
pub fn patterns(candidate: Candidate, first_word: u32) -> impl Iterator<Item = &'static Pattern> {
    static INDEXES: [OnceLock<Index>; 64] = [const { OnceLock::new() }; 64];
    let index = INDEXES[candidate.index()].get_or_init(|| Index::of(candidate));
    let family = &index.families[(first_word >> FAMILY_SHIFT) as usize];
    let key = first_word & family.mask;
    let from = family.entries.partition_point(|(bits, _)| *bits < key);
    family.entries[from..].iter().take_while(move |(bits, _)| *bits == key).map(|(_, place)| &index.patterns[*place])
}

impl Index {
    fn of(candidate: Candidate) -> Index {
        let mut patterns: Vec<Pattern> = Pattern::all_on(candidate.alone()).collect();
        patterns.sort_by_cached_key(|pattern| Reverse(pattern.mask.count_ones()));
        let mut families = vec![Family { mask: u32::MAX, entries: Vec::new() }; 1 << (32 - FAMILY_SHIFT)];
        for (place, pattern) in patterns.iter().enumerate() {
            let (bits, mask) = (pattern.bits as u32, pattern.mask as u32);
            // Where a field reaches into the top bits, the pattern is in each family that the field can give.
            let (fixed, free) = ((bits & mask) >> FAMILY_SHIFT, !mask >> FAMILY_SHIFT);
            for top in (0..=free).filter(|top| top & !free == 0) {
                let family = &mut families[(fixed | top) as usize];
                family.mask &= mask;
                family.entries.push((bits, place));
            }
        }
        for Family { mask, entries } in &mut families {
            entries.iter_mut().for_each(|(bits, _)| *bits &= *mask);
            entries.sort_unstable();
        }
        Index { patterns, families }
    }
}
