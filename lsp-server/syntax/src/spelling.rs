//! "Did you mean".

/// The candidate that `word` is a slip for: at most a third of its characters differ, case apart.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_within(word, (word.len() / 3).max(1), candidates)
}

/// The first of the closest candidates, if at most `edits` changes or swaps lead to it, case apart.
pub fn nearest_within<'a>(word: &str, edits: usize, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 256;
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let similar = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= edits);
    let scored = similar.map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate));
    scored
        .filter(|(distance, _)| *distance <= edits)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Calls `visit` with the names for which a symbol's name may be a slip, so that each can be looked up.
pub fn near_symbols(name: &str, mut visit: impl FnMut(&str)) {
    // Longer names are mangled, and nobody types those.
    const LONGEST: usize = 64;
    if name.len() > LONGEST || !name.is_ascii() {
        return;
    }
    let mut near = String::new();
    let mut offer = |parts: &[&str]| {
        near.clear();
        near.extend(parts.iter().copied());
        if is_slip_for(name, &near) {
            visit(&near);
        }
    };
    offer(&[&name.to_ascii_lowercase()]);
    offer(&[&name.to_ascii_uppercase()]);
    let letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let has_case_of =
        |letter: &&str| name.contains(if *letter > "_" { char::is_lowercase } else { char::is_uppercase });
    let letters: Vec<_> = letters.split_inclusive(|_| true).filter(|it| *it == "_" || has_case_of(it)).collect();
    for (before, rest) in (0..=name.len()).map(|at| name.split_at(at)) {
        let (one, after) = rest.split_at(rest.len().min(1));
        let (other, last) = after.split_at(after.len().min(1));
        offer(&[before, after]);
        offer(&[before, other, one, last]);
        for letter in &letters {
            offer(&[before, letter, rest]);
            offer(&[before, letter, after]);
        }
    }
}

/// Whether one symbol's name is likely a slip for another's: they differ in case, or by one edit inside a word.
/// Names that differ in a digit or a short tag, as `pad_h` and `pad_w` do, are usually both meant.
fn is_slip_for(name: &str, meant: &str) -> bool {
    const SHORTEST_WORD: usize = 4;
    if name.len().abs_diff(meant.len()) > 1 || name.len().max(meant.len()) < SHORTEST_WORD {
        return false;
    }
    if name.eq_ignore_ascii_case(meant) {
        return name != meant;
    }
    let (short, long) = if name.len() <= meant.len() { (name, meant) } else { (meant, name) };
    let at = short.bytes().zip(long.bytes()).take_while(|(one, other)| one == other).count();
    let (Some(short_rest), Some((before, long_rest))) =
        (short.as_bytes().get(at..), long.as_bytes().split_at_checked(at))
    else {
        return false;
    };
    let changed = match (short_rest, long_rest) {
        (rest, [added, same @ ..]) if rest == same => [added; 2],
        ([one, rest @ ..], [other, same @ ..]) if rest == same => [one, other],
        ([a, b, rest @ ..], [c, d, same @ ..]) if (a, b, rest) == (d, c, same) => [a, b],
        _ => return false,
    };
    let joins = |pair: &&[u8]| pair.iter().all(u8::is_ascii_alphabetic) && !matches!(pair, [b'a'..=b'z', b'A'..=b'Z']);
    let earlier = long.as_bytes().get(..=before.len()).unwrap_or_default().windows(2).rev().take_while(joins).count();
    let word = earlier + 1 + long_rest.windows(2).take_while(joins).count();
    !changed.iter().any(|byte| byte.is_ascii_digit()) && (word >= SHORTEST_WORD || changed == [&b'_'; 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_and_nothing_else() {
        let names = [".size", ".offset", ".name"];
        assert_eq!(nearest(".ofset", names), Some(".offset"));
        assert_eq!(nearest(".SIZE", names), Some(".size"));
        assert_eq!(nearest(".szie", names), Some(".size"));
        assert_eq!(nearest(".colour", names), None);
    }

    #[test]
    fn a_symbol_is_a_slip_only_if_a_word_is_misspelt() {
        for name in ["TILE_SZIE", "TILE_SIZ", "TILE_SIZEE", "TYLE_SIZE", "tile_size", "TILESIZE"] {
            let mut is_found = false;
            near_symbols(name, |near| is_found |= near == "TILE_SIZE");
            assert!(is_found, "{name}");
        }
        for (name, other) in
            [("pad_h", "pad_w"), ("tile0", "tile1"), ("sgprSizeA", "sgprSize"), ("lda", "ldb"), ("tile", "tile")]
        {
            assert!(!is_slip_for(name, other), "{name}");
        }
    }
}
