//! Mnemonics that the first look-up misses.

use std::ops::Range;
use std::sync::LazyLock;

use amdhsa_schemas::instructions::{Candidates, Name, Suffixes};
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::spelling;
use amdhsa_syntax::words::{listed, quoted};

use super::line::processors_named;
use crate::fault::{Fault, FaultKind};
use crate::synonyms;

/// No name comes near it.
const LONGEST: usize = 80;

#[cold]
pub fn in_any_case(word: &str) -> Option<(Name, Suffixes)> {
    let lower = Some(word).filter(|word| word.len() <= LONGEST)?.to_ascii_lowercase();
    let (stem, suffix) = Suffixes::split(&lower);
    Some((Name::find(stem)?, suffix))
}

#[cold]
pub fn unknown(word: &str, start: usize, candidates: Candidates) -> Fault {
    let message = format!("{} is no instruction, and no macro that is defined here", quoted(word));
    let fault = Fault::new(FaultKind::UnknownInstruction, start..start + word.len(), message);
    let (stem, suffix) = Suffixes::split(word);
    let typed = with_types(stem, candidates);
    if !typed.is_empty() {
        let message = format!("{} lacks its type, as in {}", quoted(word), listed(typed.iter().copied(), "or"));
        return typed.iter().fold(Fault { message, ..fault }, |fault, name| {
            fault.with_replacement(format!("{name}{}", suffix.text()))
        });
    }
    match nearest(stem, candidates) {
        Some(name) => {
            let message = format!("{} is no instruction; did you mean `{name}{}`?", quoted(word), suffix.text());
            Fault { message, ..fault }.with_replacement(format!("{name}{}", suffix.text()))
        }
        None => fault,
    }
}

#[cold]
pub fn unsupported(name: Name, range: Range<usize>, scope: &dyn Scope, candidates: Candidates) -> Fault {
    let (here, there) = (processors_named(scope, candidates), name.candidates());
    let message = if candidates.with_any_wave_size().intersects(there) {
        format!(
            "`{}` needs waves of {} lanes",
            name.text(),
            (candidates.with_any_wave_size() & there).preferred().wave_size()
        )
    } else {
        let own = synonyms::on(name, candidates);
        let own = own.map_or(String::new(), |own| format!("; here it is `{}`", own.text()));
        format!("`{}` does not exist on {here}, only on {}{own}", name.text(), there.description())
    };
    Fault::new(FaultKind::UnsupportedInstruction, range, message)
}

/// The names that these processors know which add one of the usual types to the word.
fn with_types(word: &str, candidates: Candidates) -> Vec<&'static str> {
    let names = ["b32", "f32", "u32", "i32", "dword"].into_iter().filter_map(|it| Name::find(&format!("{word}_{it}")));
    names.filter(|name| name.candidates().intersects(candidates)).map(Name::text).take(3).collect()
}

/// The name that these processors know, and of which the word is likeliest a slip.
fn nearest(word: &str, candidates: Candidates) -> Option<&'static str> {
    // A missing include makes an unknown word of every macro call, so most names must be ruled out cheaply.
    static LETTERS: LazyLock<Vec<(u64, Name)>> =
        LazyLock::new(|| Name::all().map(|it| (letters(it.text()), it)).collect());
    let edits = (word.len() / 6).clamp(1, 3);
    let own = letters(word.get(..LONGEST).unwrap_or(word));
    let is_close = |others: u64| (own & !others).count_ones().max((others & !own).count_ones()) as usize <= edits;
    let close = LETTERS.iter().filter(|(others, name)| is_close(*others) && name.candidates().intersects(candidates));
    spelling::nearest_within(word, edits, close.map(|(_, name)| name.text()))
}

/// A bit for each letter and digit in the word, case apart.
fn letters(word: &str) -> u64 {
    word.chars().filter_map(|character| character.to_digit(36)).fold(0, |bits, digit| bits | 1 << digit)
}
