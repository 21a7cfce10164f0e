//! What the tests of this crate share.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::thread;

use amdhsa_schemas::instructions::Candidate;
use amdhsa_schemas::{NEWEST_LLVM, Processor, processor};
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::Scope;

use crate::fault::Fix;

/// `unknown` is set to a value that is not known, and `four` to 4. Nothing else is set.
pub struct Symbols;

impl Scope for Symbols {
    fn value(&self, name: &str) -> Term {
        match name {
            "unknown" => Term::Unknown,
            "four" => Term::Known(4),
            _ => Term::Missing(name.into()),
        }
    }

    fn processor(&self) -> Option<&'static Processor> {
        None
    }

    fn llvm(&self) -> u8 {
        NEWEST_LLVM
    }
}

/// The seeded tests read `SEED` and `CASES` from the environment, to search further than CI does.
pub fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().unwrap())
}

/// With its default wave size.
pub fn candidate(name: &str) -> Candidate {
    Candidate::of(processor(name).unwrap(), None)
}

pub fn apply(line: &str, fix: &Fix) -> String {
    fix.applied_to(line, 0..line.len())
}

pub fn run_llvm(tool: &str, arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(tool);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{tool}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()).unwrap());
        child.wait_with_output().unwrap()
    })
}

/// For each line, what llvm-mc prints for it or its first error.
pub fn assemble(processor: &str, lines: &[impl AsRef<str>]) -> Vec<Result<String, String>> {
    assemble_with(processor, &[], lines)
}

pub fn assemble_with(processor: &str, flags: &[&str], lines: &[impl AsRef<str>]) -> Vec<Result<String, String>> {
    // The `.byte` shows where the output of a line ends.
    let text: String = lines.iter().map(|line| format!("{}\n.byte 0\n", line.as_ref())).collect();
    let output =
        run_llvm("llvm-mc-22", &[&["-triple=amdgcn-amd-amdhsa", &format!("-mcpu={processor}")], flags].concat(), &text);
    let mut errors = BTreeMap::new();
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        if let Some((place, message)) = line.strip_prefix("<stdin>:").and_then(|line| line.split_once(": error: ")) {
            let number: usize = place.split(':').next().unwrap().parse().unwrap();
            errors.entry((number - 1) / 2).or_insert(message.to_owned());
        }
    }
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let parts: Vec<&str> = printed.split("\t.byte\t0\n").collect();
    assert_eq!(parts.len(), lines.len() + 1, "llvm-mc lost its place on {processor}: {errors:?}");
    let instruction = |part: &str| part.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or("").to_owned();
    (0..lines.len()).map(|index| errors.remove(&index).map_or_else(|| Ok(instruction(parts[index])), Err)).collect()
}
