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
}
