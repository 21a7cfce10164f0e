//! The hash of instruction names. `build.rs` fills the table that the library searches, so both use this file.

/// The number of buckets: a power of two, and over twice the number of names.
pub const BUCKETS: usize = 1 << 13;

/// The first bucket to try for this name. The following ones come next.
#[inline]
pub fn bucket(name: &[u8]) -> usize {
    let eight_at = |start: usize| name.get(start..).and_then(<[u8]>::first_chunk).map(|it| u64::from_le_bytes(*it));
    let last = name.len().saturating_sub(8);
    let mixed = match (eight_at(0), eight_at(last / 2), eight_at(last)) {
        (Some(first), Some(middle), Some(last)) => first ^ middle.rotate_left(21) ^ last.rotate_left(43),
        _ => name.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKETS.ilog2())) as usize
}
