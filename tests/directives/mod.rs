//! Compares the verdict on directives, labels, symbols and macros with the real assembler's.

mod slips;

use std::path::Path;

use amdhsa_analysis::{Analysis, Options, Severity};
use rayon::prelude::*;

use crate::support::assemble;

const MCPU: &str = "-mcpu=gfx942";

fn first_error(text: &str) -> Option<String> {
    let diagnostics = Analysis::new(Path::new("k.s"), text.to_owned(), &Options::default(), &[]).diagnostics();
    diagnostics.into_iter().find(|found| found.severity == Severity::Error).map(|error| error.message)
}

/// Each source of `verdicts.txt`, and whether it assembles.
fn verdicts() -> Vec<(String, bool)> {
    let lines = include_str!("verdicts.txt").lines().filter_map(|line| line.split_once(' '));
    let cases = lines.filter(|(verdict, _)| *verdict != "#");
    let source = |text: &str| format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n{}\n", text.replace(" ¦ ", "\n"));
    cases.map(|(verdict, text)| (source(text), verdict == "+")).collect()
}

#[test]
fn each_statement_gets_its_recorded_verdict() {
    let judged = verdicts().into_iter().map(|(text, assembles)| (first_error(&text), text, assembles));
    let wrong: Vec<_> = judged.filter(|(error, _, assembles)| error.is_none() != *assembles).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn the_recorded_verdicts_are_those_of_llvm_22() {
    let differs = |(text, assembles): &(String, bool)| assemble(22, text, &[MCPU]).is_ok() != *assembles;
    let wrong: Vec<_> = verdicts().into_par_iter().filter(differs).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
