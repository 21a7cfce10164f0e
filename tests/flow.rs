//! The checks of code find reported faults, are silent on what the compiler emits, and notice when a wait is taken out.

use std::fs;
use std::ops::Range;
use std::path::Path;

use amdhsa_analysis::{Analysis, FileId, Options, Severity};
use rayon::prelude::*;
use serde::Deserialize;

use crate::support::{applied, assemble, compile_folder, line_of, run, with_changes};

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fault {
    name: String,
    processor: String,
    #[serde(default)]
    sound: Vec<(String, String)>,
    fault: Vec<(String, String)>,
    rule: String,
    at: String,
}

#[test]
fn each_fault_is_one_warning_on_its_line_and_its_fixes_cure_it() {
    assert!(texts_of_faults().len() > 30);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn the_faults_and_their_fixes_assemble() {
    for (processor, text) in texts_of_faults() {
        assemble(22, &text, &[&format!("-mcpu={processor}")]).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
}

/// Checks each fault, and returns its kernel when sound, broken and fixed.
fn texts_of_faults() -> Vec<(String, String)> {
    let mut options = Options::default();
    options.rules.insert("barrier-before-wait".into(), Some(Severity::Warning));
    let warnings = |text: &str| {
        let mut found = Analysis::new(Path::new("k.s"), text.to_owned(), &options, &[]).diagnostics();
        found.retain(|it| it.severity != Severity::Hint);
        found
    };
    let faults: Vec<Fault> = serde_yaml::from_str(include_str!("cases/code-faults.yaml")).unwrap();
    let mut texts = Vec::new();
    for Fault { name, processor, sound, fault, rule, at } in faults {
        let agprs = if matches!(&*processor, "gfx942" | "gfx950") { "\n  .amdhsa_accum_offset 8" } else { "" };
        let roomy = [("free_vgpr 2", format!("free_vgpr 12{agprs}")), ("vgpr_count: 2", "vgpr_count: 12".to_owned())];
        let base = with_changes(&include_str!("cases/affine.s").replace("gfx906", &processor), &roomy);
        let sound = with_changes(&base, &sound);
        let broken = with_changes(&sound, &fault);
        let [found] = &warnings(&broken)[..] else { panic!("{name}: {:#?}", warnings(&broken)) };
        let line = broken.lines().nth(line_of(&broken, found.at.start) - 1).unwrap();
        assert_eq!((found.rule.name, line.trim()), (&*rule, &*at), "{name}");
        for text in found.fixes.iter().map(|fix| applied(&broken, &fix.edits)).chain([sound]) {
            assert!(warnings(&text).is_empty(), "{name}: {:#?}\n{text}", warnings(&text));
            texts.push((processor.clone(), text));
        }
        texts.push((processor, broken));
    }
    texts
}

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
    let (mut lines, mut start, mut is_copy) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        // Clang emits each kernel a second time, as a function.
        if line.contains(",@function") {
            is_copy = line.contains("__clang_ocl_kern_imp");
        }
        let mnemonic = line.split_whitespace().next().filter(|_| !is_copy).unwrap_or_default();
        if mnemonic.starts_with("s_wait") && mnemonic.contains("cnt") && !mnemonic.contains("depctr") {
            lines.push((0, start..start + line.len()));
        } else if matches!(mnemonic, "s_nop" | "v_nop") {
            lines.push((1, start..start + line.len()));
        }
        start += line.len();
    }
    lines
}
