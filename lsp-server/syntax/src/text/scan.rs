//! Searches that look at sixteen bytes at once. Words and lines are short, so a call to `memchr` would cost more
//! than its search.

use wide::u8x16;

const WIDTH: usize = 16;

/// How many bytes come before the first of `stops`, or before the end.
#[inline(always)]
pub fn length_before<const N: usize>(bytes: &[u8], stops: [u8; N]) -> usize {
    length_until(bytes, |chunk| any_of(chunk, stops).to_bitmask())
}

/// How many bytes at the start are letters, digits, beyond ASCII, or among `others`.
#[inline(always)]
pub fn length_of_word<const N: usize>(bytes: &[u8], others: [u8; N]) -> usize {
    length_until(bytes, |chunk| {
        let is_letter = within(chunk | u8x16::splat(b'a' - b'A'), b'a', b'z');
        // The mask is made of top bits, which bytes beyond ASCII have already.
        !(is_letter | within(chunk, b'0', b'9') | any_of(chunk, others) | chunk).to_bitmask() & 0xffff
    })
}

/// `stops` gives a bit for each byte of a chunk that ends the search.
#[inline(always)]
fn length_until(bytes: &[u8], stops: impl Fn(u8x16) -> u32) -> usize {
    let mut rest = bytes;
    while let Some((chunk, after)) = rest.split_first_chunk() {
        let found = stops(u8x16::from_array(*chunk));
        if found != 0 {
            return bytes.len() - rest.len() + found.trailing_zeros() as usize;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.len().min(stops(padded(rest)).trailing_zeros() as usize)
}

#[inline(never)]
fn padded(few: &[u8]) -> u8x16 {
    let mut chunk = [0; WIDTH];
    chunk[..few.len()].copy_from_slice(few);
    u8x16::from_array(chunk)
}

#[inline(always)]
fn any_of<const N: usize>(chunk: u8x16, bytes: [u8; N]) -> u8x16 {
    bytes.into_iter().fold(u8x16::splat(0), |found, byte| found | chunk.simd_eq(u8x16::splat(byte)))
}

#[inline(always)]
fn within(chunk: u8x16, first: u8, last: u8) -> u8x16 {
    let distance = chunk - u8x16::splat(first);
    distance.min(u8x16::splat(last - first)).simd_eq(distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_ends_at_the_first_stop_or_at_the_end() {
        for length in 0..3 * WIDTH {
            let before = "x".repeat(length);
            for after in ["", ";", "\n;", "; and more than one chunk of other text\n"] {
                assert_eq!(length_before(format!("{before}{after}").as_bytes(), [b'\n', b';', 0]), length);
            }
        }
    }
}
