//! The checks of waits and wait states are silent on what the compiler emits, and notice when one is taken out.

use std::fs;
use std::ops::Range;
use std::path::Path;

use amdhsa_analysis::{Analysis, FileId, Options, Severity};
use rayon::prelude::*;

use crate::support::{compile_folder, run};

const SOURCES: &str = "tests/compiler/flow";
/// For each processor, the least share of deleted waits, and of deleted `s_nop` and `v_nop`, that must be noticed.
/// The compiler waits before barriers and pads masks and carries, none of which the default rules ask for.
const FLOORS: [(&str, [(usize, usize); 2]); 8] = [
    ("gfx900", [(81, 103), (5, 9)]),
    ("gfx908", [(106, 126), (20, 30)]),
    ("gfx90a", [(100, 146), (32, 34)]),
    ("gfx942", [(111, 140), (33, 72)]),
    ("gfx950", [(114, 147), (35, 74)]),
    ("gfx1030", [(85, 101), (0, 0)]),
    ("gfx1100", [(84, 102), (1, 1)]),
    ("gfx1201", [(89, 109), (1, 1)]),
];

#[test]
#[ignore = "needs clang-22"]
fn other_levels_of_optimisation_raise_no_warning() {
    let builds = [
        ("gfx908", 5, "-O0", "-O0"),
        ("gfx942", 5, "-O1", "-O1"),
        ("gfx1150", 5, "-Os", "-Os"),
        ("gfx1250", 6, "", ""),
    ];
    let files = compile_folder(SOURCES, &builds);
    let paths: Vec<_> = files.iter().map(|path| path.to_str().unwrap()).collect();
    let output = run(&[&["check", "--deny-warnings"], &paths[..]].concat());
    assert_eq!(output.status, 0, "{}", output.stdout);
    assert!((output.stdout + &output.stderr).contains("16 files"));
}

#[test]
#[ignore = "needs clang-22"]
fn deleted_waits_and_nops_are_noticed() {
    FLOORS.par_iter().for_each(|&(processor, floors)| {
        let mut tallies = [(0, 0); 2];
        for path in compile_folder(SOURCES, &[(processor, 5, "", "")]) {
            let text = fs::read_to_string(&path).unwrap();
            let sound = analyse(&text);
            assert!(!warns(&sound), "{}: {:#?}", path.display(), sound.diagnostics());
            for (kind, line) in deletable_lines(&text) {
                let mut damaged = sound.clone();
                if !damaged.apply(FileId::MAIN, line.clone(), "") {
                    damaged = analyse(&[&text[..line.start], &text[line.end..]].concat());
                }
                tallies[kind] = (tallies[kind].0 + usize::from(warns(&damaged)), tallies[kind].1 + 1);
            }
        }
        println!("{processor}: noticed {tallies:?}");
        for ((noticed, deleted), (least, of)) in tallies.into_iter().zip(floors) {
            assert!(noticed * of >= least * deleted && (deleted > 0) == (of > 0), "{processor}: {tallies:?}");
        }
    });
}

fn analyse(text: &str) -> Analysis {
    Analysis::new(Path::new("compiled.s"), text.to_owned(), &Options::default(), &[])
}

fn warns(analysis: &Analysis) -> bool {
    analysis.diagnostics().iter().any(|diagnostic| diagnostic.severity != Severity::Hint)
}

/// The lines of waits on counters (0), and of `s_nop` and `v_nop` (1).
fn deletable_lines(text: &str) -> Vec<(usize, Range<usize>)> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let mnemonic = line.split_whitespace().next().unwrap_or_default();
        if mnemonic.starts_with("s_wait") && mnemonic.contains("cnt") && !mnemonic.contains("depctr") {
            lines.push((0, start..start + line.len()));
        } else if matches!(mnemonic, "s_nop" | "v_nop") {
            lines.push((1, start..start + line.len()));
        }
        start += line.len();
    }
    lines
}
