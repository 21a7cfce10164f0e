//! Makes slips in macro-heavy sources, on any line but an instruction or a descriptor's.

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use rayon::prelude::*;

use super::{MCPU, first_error};
use crate::support::finish;

/// The environment variables `CASES` and `SEED` ask for more, and for others.
const SLIPS: u64 = 1_200;
const SOURCES: [&str; 2] = [include_str!("tiled.s"), include_str!("tables.s")];
const STRAY_CHARACTERS: &[u8] = b" \t:,-.#;'\"[](){}!&*|<>=%@\\/+x0";
const OTHER_WORDS: &[&str] =
    &["", "0", "-1", "3", "40", "70000", "1/0", "1.5", "08", "word", "\"text\"", "(1", "1 2", "v0"];
const STRAY_LINES: &[&str] = &[
    ".else",
    ".elseif 1",
    ".endif",
    ".if 0",
    ".if 1",
    ".endm",
    ".exitm",
    ".endr",
    ".rept 2",
    ".popsection",
    ".altmacro",
];

/// llvm-mc loops forever on some strings that are never closed, which counts as a refusal.
fn assemble(text: &str, flags: &[&str]) -> Result<(), String> {
    let script = "ulimit -t 3; exec llvm-mc-22 -triple=amdgcn-amd-amdhsa -filetype=obj -o /dev/null \"$@\"";
    let output = finish(Command::new("sh").args(["-c", script, "sh"]).args(flags), text.as_bytes());
    if output.status == 0 { Ok(()) } else { Err(output.stderr) }
}

fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.').filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr() as usize - line.as_ptr() as usize, word))
}

fn with_slip(source: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = source.lines().map(String::from).collect();
    let is_left_alone = |line: &str| {
        line.is_empty() || ["s_", "v_", "global_", ".amdhsa_", ".end_amd"].iter().any(|start| line.starts_with(start))
    };
    let choices: Vec<_> = (1..lines.len()).filter(|index| !is_left_alone(lines[*index].trim())).collect();
    let index = random.choice(choices).unwrap();
    let line = &mut lines[index];
    let column = random.usize(line.len() - line.trim_start().len()..line.len());
    match random.u8(..14) {
        0 => drop(lines.remove(index)),
        1 => lines.insert(index, lines[index].clone()),
        2 => lines.swap(index - 1, index),
        3 => drop(line.remove(column)),
        4 => line.truncate(column),
        5 => line.insert(column + 1, char::from(*random.choice(STRAY_CHARACTERS).unwrap())),
        6 => {
            let marks: Vec<_> = line.match_indices(|it: char| it.is_ascii_punctuation()).map(|(at, _)| at).collect();
            random.choice(marks).map(|at| line.remove(at));
        }
        7 => {
            let moved = line.remove(column);
            line.insert(column.saturating_sub(1), moved);
        }
        8 => {
            let moved = lines.remove(index);
            lines.insert(random.usize(1..lines.len()), moved);
        }
        9 => lines.insert(index, (*random.choice(STRAY_LINES).unwrap()).to_owned()),
        10 => *line = line.to_uppercase(),
        11 => {
            let own = words(line).map(|(at, word)| at..at + word.len()).collect::<Vec<_>>();
            // A large number could ask for gigabytes.
            let names = words(source).filter(|(_, word)| !word.starts_with(|first: char| first.is_ascii_digit()));
            let (_, other) = random.choice(names.collect::<Vec<_>>()).unwrap();
            line.replace_range(random.choice(own).unwrap(), other);
        }
        _ => {
            let places: Vec<_> = words(line).map(|(at, word)| at..at + word.len()).collect();
            line.replace_range(random.choice(places).unwrap(), random.choice(OTHER_WORDS).unwrap());
        }
    }
    lines.join("\n") + "\n"
}

fn changed_lines<'a>(sound: &'a str, slipped: &'a str) -> Vec<&'a str> {
    let (sound, slipped): (Vec<_>, Vec<_>) = (sound.lines().collect(), slipped.lines().collect());
    let start = sound.iter().zip(&slipped).take_while(|(one, other)| one == other).count();
    let end =
        sound[start..].iter().rev().zip(slipped[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    [&sound[start..sound.len() - end], &["=>"], &slipped[start..slipped.len() - end]].concat()
}

/// Whether the assembler takes the text once the command line sets words of the changed lines, or of those
/// that it refuses.
fn needs_only_a_symbol(text: &str, changed: &[&str], refusal: &str) -> bool {
    let refused: Vec<_> = refusal.lines().skip(1).step_by(3).take(2).collect();
    let names = changed.iter().chain(&refused).flat_map(|line| words(line)).map(|(_, word)| word);
    let names: BTreeSet<_> = names
        .filter(|name| !name.starts_with(|first: char| first.is_ascii_digit()) && !name.starts_with(".L"))
        .collect();
    let assembles = |name: &str, value: u8| assemble(text, &[MCPU, &format!("--defsym={name}={value}")]).is_ok();
    // A stray operator cuts one name into two, which stand nowhere else.
    let new = names.iter().filter(|name| words(text).filter(|(_, word)| word == *name).count() == 1);
    let all_new: Vec<_> = new.filter(|name| !name.starts_with('.')).map(|name| format!("--defsym={name}=16")).collect();
    let flags: Vec<_> = all_new.iter().map(String::as_str).chain([MCPU]).collect();
    names.iter().any(|name| [16, 1, 0].into_iter().any(|value| assembles(name, value)))
        || assemble(text, &flags).is_ok()
}

#[derive(PartialEq)]
enum Outcome {
    Accepted,
    Caught,
    UnsetSymbol,
    Missed(String),
    FalseError(String),
}

fn judge(seed: u64) -> Outcome {
    let mut random = Rng::with_seed(seed);
    let sound = random.choice(SOURCES).unwrap();
    let text = std::iter::repeat_with(|| with_slip(sound, &mut random)).find(|slipped| slipped != sound).unwrap();
    let changed = changed_lines(sound, &text);
    match (first_error(&text), assemble(&text, &[MCPU])) {
        (None, Ok(_)) => Outcome::Accepted,
        (Some(_), Err(_)) => Outcome::Caught,
        (Some(error), Ok(_)) => Outcome::FalseError(format!("{seed} {changed:?}: {error}")),
        (None, Err(refusal)) if needs_only_a_symbol(&text, &changed, &refusal) => Outcome::UnsetSymbol,
        (None, Err(refusal)) => {
            let error = refusal.lines().find(|line| line.contains("error")).unwrap_or_default();
            Outcome::Missed(format!("{seed} {changed:?}: {error}"))
        }
    }
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn slips_are_caught_and_no_error_is_false() {
    for source in SOURCES {
        assemble(source, &[MCPU]).unwrap();
        assert_eq!(first_error(source), None);
    }
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let first = setting("SEED", 0) << 32;
    let outcomes: Vec<_> = (first..first + setting("CASES", SLIPS)).into_par_iter().map(judge).collect();
    let count = |wanted: Outcome| outcomes.iter().filter(|outcome| **outcome == wanted).count();
    let (mut missed, mut false_errors) = (Vec::new(), Vec::new());
    for outcome in &outcomes {
        match outcome {
            Outcome::Missed(slip) => missed.push(slip.as_str()),
            Outcome::FalseError(slip) => false_errors.push(slip.as_str()),
            _ => {}
        }
    }
    let (accepted, caught, unset) = (count(Outcome::Accepted), count(Outcome::Caught), count(Outcome::UnsetSymbol));
    println!(
        "{accepted} accepted, {caught} caught, {unset} on unset symbols, {} missed:\n{}",
        missed.len(),
        missed.join("\n")
    );
    assert!(false_errors.is_empty(), "false errors:\n{}", false_errors.join("\n"));
    assert!(accepted > outcomes.len() / 20 && caught > outcomes.len() / 2, "the slips must try both verdicts");
    assert!(caught * 100 >= (caught + missed.len()) * 98);
}
