//! Works out which key or value a slip stands for.

use amdhsa_schemas::{Format, Key, Map, Value, maps};

use crate::spelling::nearest_within;

/// A name that the text may stand for.
#[derive(Clone, Copy)]
pub(super) struct Guess<T> {
    pub meant: T,
    /// It is very close, and no other name is as close.
    pub is_sure: bool,
}

/// The key that `word` is very close to or, among those that are `wanted`, fairly close.
pub(super) fn key(word: &str, table: &'static Map, wanted: impl Fn(&Key) -> bool) -> Option<Guess<&'static Key>> {
    let wanted_names = || table.keys.iter().filter(|key| wanted(key)).map(|key| key.name.as_str());
    let found = |guess: Guess<&str>| Some(Guess { meant: table.key(guess.meant)?, is_sure: guess.is_sure });
    if has_vendor_prefix(word) {
        // `x.name` is a key in its own right, but `amdsha.version` is not.
        let prefixed = table.keys.iter().map(|key| key.name.as_str()).filter(|name| name.starts_with("amd"));
        return found(closest(word, wanted_names().chain(prefixed))?);
    }
    // The wanted keys come first, so that they win a tie.
    let close = closest(word, wanted_names().chain(table.keys.iter().map(|key| key.name.as_str())));
    let twin = || Some(Guess { meant: twin(word, table)?, is_sure: true });
    close.and_then(found).or_else(twin).or_else(|| {
        let is_misplaced = || maps(Format::V3).iter().any(|map| map.key(word).is_some());
        let near =
            nearest_within(word, word.len() / 3, wanted_names()).or_else(|| only_extension(word, wanted_names()));
        found(Guess { meant: near.filter(|_| !is_misplaced())?, is_sure: false })
    })
}

/// The key that text such as `.size:8`, `.szie 8` or a half-typed `.si` starts with.
pub(super) fn key_without_colon(
    text: &str,
    table: &'static Map,
    wanted: impl Fn(&Key) -> bool,
) -> Option<Guess<&'static Key>> {
    let word =
        text.split(|it: char| it == ':' || it == '=' || it.is_whitespace()).next().filter(|it| !it.is_empty())?;
    let related = |key: &&Key| word.starts_with(&key.name) || (wanted(key) && key.name.starts_with(word));
    match table.key(word).or_else(|| table.keys.iter().find(related)) {
        Some(meant) => Some(Guess { meant, is_sure: meant.name == word }),
        None => key(word, table, &wanted),
    }
}

/// Whether a key has the form `vendor.name`, with or without a dot before it.
pub(super) fn has_vendor_prefix(name: &str) -> bool {
    let parts = name.strip_prefix('.').unwrap_or(name).split_once('.');
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    parts.is_some_and(|(vendor, rest)| vendor != "amdhsa" && is_word(vendor) && !rest.is_empty())
}

/// The key of this table that the other format spells `word`.
fn twin(word: &str, table: &'static Map) -> Option<&'static Key> {
    let v2_keys = maps(Format::V2).into_iter().flat_map(|map| &map.keys);
    let mut twins = v2_keys.filter_map(|key| Some((&key.name, key.v3.as_ref()?)));
    twins.find_map(|(v2, v3)| if v2 == word { table.key(v3) } else { table.key(v2).filter(|_| v3 == word) })
}

/// The value of a key that `word` may stand for, among those that this LLVM knows.
pub(super) fn value(word: &str, key: &'static Key, llvm: u8) -> Option<Guess<&'static Value>> {
    let names = || key.values.iter().filter(|value| value.since_llvm <= llvm).map(|value| value.name.as_str());
    let guess = closest(word, names()).or_else(|| {
        let meant = crate::spelling::nearest(word, names()).or_else(|| only_extension(word, names()))?;
        Some(Guess { meant, is_sure: false })
    })?;
    Some(Guess { meant: key.value(guess.meant)?, is_sure: guess.is_sure })
}

/// The name that differs only in case and punctuation, or by a slip or two of the finger.
fn closest<'a>(word: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<Guess<&'a str>> {
    const LONG_WORD: usize = 8;
    if let Some(meant) = names.clone().find(|name| letters(name).eq(letters(word))) {
        return Some(Guess { meant, is_sure: true });
    }
    (1..=if word.len() < LONG_WORD { 1 } else { 2 }).find_map(|edits| {
        let meant = nearest_within(word, edits, names.clone())?;
        let rival = nearest_within(word, edits, names.clone().filter(|name| *name != meant));
        Some(Guess { meant, is_sure: rival.is_none() })
    })
}

/// The one name that holds `word`, as `global_buffer` holds `buffer`, or that `word` holds.
fn only_extension<'a>(word: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    const SHORTEST: usize = 4;
    let stem = Some(word.trim_start_matches(['.', '_'])).filter(|stem| (SHORTEST..100).contains(&stem.len()))?;
    let mut related = names.filter(|name| name.contains(stem) || stem.starts_with(name.trim_start_matches('.')));
    // The ordinary value kinds come before the hidden ones, and are far likelier.
    let first = related.next()?;
    related.all(|other| other.starts_with("hidden_") && !first.starts_with("hidden_")).then_some(first)
}

fn letters(word: &str) -> impl Iterator<Item = u8> {
    word.bytes().filter(|byte| !b"._- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}
