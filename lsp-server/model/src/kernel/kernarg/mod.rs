//! The kernarg segment: where an argument belongs, where the hidden ones lie, and what is wrong with a layout.

mod faults;
mod hidden;

pub use faults::LayoutFault;
pub use hidden::{HiddenBlock, HiddenLayout};

use crate::Kernel;

/// The compiler rounds the segment's size up to this.
pub const SEGMENT_GRANULE: i128 = 4;
pub const POINTER_ALIGNMENT: i128 = 8;
/// The alignment of a `float4`. More is given only where the file asks for it.
pub const WIDEST_USUAL_ALIGNMENT: i128 = 16;

impl Kernel<'_> {
    /// The offset for an argument of `size` bytes at `index` of the list. `None` if the place of the one above is unknown.
    pub fn next_offset(&self, index: usize, size: i128) -> Option<i128> {
        let end = match index.checked_sub(1) {
            Some(above) => self.arguments.get(above)?.slot()?.end,
            None => 0,
        };
        Some(offset_after(end, size))
    }
}

/// The first offset from `end` on that suits an argument of this size.
pub fn offset_after(end: i128, size: i128) -> i128 {
    round_up(end, natural_alignment(size))
}

/// What a scalar or vector of this size has, and the most that a struct of this size usually has.
/// Only a type would tell for sure.
pub fn natural_alignment(size: i128) -> i128 {
    lowest_bit(size).min(WIDEST_USUAL_ALIGNMENT)
}

/// Code object V2 states no offsets: each argument follows the one above it, at its `Align`.
pub fn v2_offset(previous_end: u64, align: u64) -> Option<u64> {
    previous_end.checked_next_multiple_of(align.max(1))
}

pub fn lowest_bit(number: i128) -> i128 {
    (number & -number).max(1)
}

pub fn round_up(offset: i128, alignment: i128) -> i128 {
    offset + (-offset).rem_euclid(alignment.max(1))
}

/// The bytes from `start` up to `end`, in words.
pub fn bytes(start: i128, end: i128) -> String {
    match end - start {
        ..=0 => format!("no bytes, at {start}"),
        1 => format!("byte {start}"),
        _ => format!("bytes {start} to {}", end - 1),
    }
}
