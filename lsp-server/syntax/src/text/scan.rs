//! Searches that look at sixteen bytes at once. Words and lines are short, so a call to `memchr` would cost more
//! than its search.

use wide::u8x16;

const WIDTH: usize = 16;

/// Where the first of `stops` stands from the offset `from`, or else the end.
#[inline(always)]
pub fn first_of<const N: usize>(bytes: &[u8], from: usize, stops: [u8; N]) -> usize {
    search(bytes, from, |chunk| any_of(chunk, stops).to_bitmask())
}

/// Where the bytes end that are letters, digits, beyond ASCII, or among `others`.
#[inline(always)]
pub fn end_of_word<const N: usize>(bytes: &[u8], from: usize, others: [u8; N]) -> usize {
    search(bytes, from, |chunk| {
        let is_letter = within(chunk | u8x16::splat(b'a' - b'A'), b'a', b'z');
        // The mask is made of top bits, which bytes beyond ASCII have already.
        !(is_letter | within(chunk, b'0', b'9') | any_of(chunk, others) | chunk).to_bitmask() & 0xffff
    })
}

/// Where the first byte stands that is below `@` and no digit. That is the end of a usual mnemonic.
#[inline(always)]
pub fn first_mark_or_blank(bytes: &[u8], from: usize) -> usize {
    search(bytes, from, |chunk| (within(chunk, 0, b'0' - 1) | within(chunk, b'9' + 1, b'@' - 1)).to_bitmask())
}

/// Where the first slash stands, or the first byte up to `'` that is no blank: a line break or a quote, for one.
#[inline(always)]
pub fn first_break_quote_or_slash(bytes: &[u8], from: usize) -> usize {
    search(bytes, from, |chunk| {
        ((within(chunk, 0, b'\'') ^ any_of(chunk, *b" \t")) | any_of(chunk, *b"/")).to_bitmask()
    })
}

/// `stops` gives a bit for each byte of a chunk that ends the search.
#[inline(always)]
fn search(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u32) -> usize {
    while let Some(chunk) = bytes.get(at..at + WIDTH).and_then(<[u8]>::first_chunk) {
        let found = stops(u8x16::from_array(*chunk));
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
    let left = bytes.len().saturating_sub(at);
    let last = bytes.last_chunk().map_or_else(|| padded_in_front(bytes), |last| u8x16::from_array(*last));
    at + left.min((stops(last) >> (WIDTH - left)).trailing_zeros() as usize)
}

#[inline(never)]
fn padded_in_front(few: &[u8]) -> u8x16 {
    let mut chunk = [0; WIDTH];
    chunk[WIDTH - few.len()..].copy_from_slice(few);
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
                let text = format!(";{before}{after}");
                assert_eq!(first_of(text.as_bytes(), 1, [b'\n', b';', 0]), 1 + length);
                assert_eq!(first_of(text.as_bytes(), text.len() + 1, [b';']), text.len() + 1);
            }
        }
    }
}
