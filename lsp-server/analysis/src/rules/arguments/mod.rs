//! Rules for a kernel's arguments and their layout.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];

/// The alignment that an argument of this size most likely has. Only a type would tell for sure.
pub(super) fn usual_alignment(size: i128) -> i128 {
    [8, 4, 2].into_iter().find(|alignment| size % alignment == 0).unwrap_or(1)
}

pub(super) fn round_up(offset: i128, alignment: i128) -> i128 {
    offset + (-offset).rem_euclid(alignment)
}
