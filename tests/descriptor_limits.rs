//! Tries every descriptor directive on every processor, at and past its limits, against the real assembler.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use amdhsa_analysis::{Analysis, Options, Severity};
use amdhsa_schemas::{Feature, Processor, directives, processors};
use rayon::prelude::*;

/// Directives without `.amdhsa_`, and their values. `None` leaves a required one out.
type Case = Vec<(&'static str, Option<i64>)>;

/// Every descriptor takes this many lines, so that a line number names its case.
const LINES: usize = 10;
/// Few enough that no file reaches the limit on diagnostics.
const CASES_IN_A_FILE: usize = 400;

#[test]
#[ignore = "needs llvm-mc-22"]
fn verdicts_agree_with_llvm_22() {
    agree_with(22, "");
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn verdicts_agree_with_llvm_22_under_target_features() {
    agree_with(22, "-xnack,+wavefrontsize64");
}

#[test]
#[ignore = "needs llvm-mc-19"]
fn verdicts_agree_with_llvm_19() {
    agree_with(19, "");
}

#[test]
#[ignore = "needs llvm-mc-16"]
fn verdicts_agree_with_llvm_16() {
    agree_with(16, "");
}

fn agree_with(llvm: u8, mattr: &str) {
    let known: Vec<&Processor> = processors().iter().filter(|processor| processor.is_known_to(llvm)).collect();
    let disagreements: Vec<String> = (known.par_iter())
        .flat_map_iter(|processor| {
            let cases = cases(processor.has(Feature::UnifiedVgprs));
            let mut found = Vec::new();
            for cases in cases.chunks(CASES_IN_A_FILE) {
                let text = source(cases);
                let theirs = rejected_by_llvm(&text, llvm, &processor.name, mattr);
                let ours = rejected_by_us(&text, llvm, Some(&processor.name), mattr);
                found.extend(theirs.symmetric_difference(&ours).map(|&index| {
                    format!("{} {:?}: LLVM rejects it: {}", processor.name, cases[index], theirs.contains(&index))
                }));
            }
            found
        })
        .collect();
    assert!(disagreements.is_empty(), "{} disagree:\n{:#?}", disagreements.len(), disagreements.chunks(40).next());
}

/// The tests above tie each processor's verdicts to LLVM's, so this one needs no assembler.
#[test]
fn an_unknown_processor_rejects_what_every_processor_rejects() {
    let cases = [cases(false), cases(true)].concat();
    cases.par_chunks(CASES_IN_A_FILE).for_each(|cases| {
        let mut rejected_by_all: Vec<&Case> = cases.iter().collect();
        for processor in processors().iter().filter(|processor| processor.is_known_to(22)) {
            let text = source(rejected_by_all.iter().copied());
            let [on, off] = ["+xnack", "-xnack"].map(|mattr| rejected_by_us(&text, 22, Some(&processor.name), mattr));
            rejected_by_all = on.intersection(&off).map(|&index| rejected_by_all[index]).collect();
        }
        let rejected = rejected_by_us(&source(cases), 22, None, "");
        for (index, case) in cases.iter().enumerate() {
            assert_eq!(rejected.contains(&index), rejected_by_all.contains(&case), "{case:?}");
        }
    });
}

fn cases(needs_accum_offset: bool) -> Vec<Case> {
    let mut changes: Vec<Case> = Vec::new();
    for directive in directives() {
        let widest = directive.max_on(None).unwrap_or(0) as i64;
        let values = BTreeSet::from([-1, 0, 1, widest / 2, widest / 2 + 1, widest, widest + 1]);
        changes.extend(values.into_iter().map(|value| vec![(directive.short_name(), Some(value))]));
    }
    changes.extend(["next_free_vgpr", "next_free_sgpr", "accum_offset"].map(|name| vec![(name, None)]));
    let mut combine = |axes: &[(&'static str, &[i64])]| {
        changes.extend(axes.iter().fold(vec![Case::new()], |cases, &(name, values)| {
            let with = |case: Case| values.iter().map(move |&value| [&case[..], &[(name, Some(value))]].concat());
            cases.into_iter().flat_map(with).collect()
        }));
    };
    let vgprs = ("next_free_vgpr", &[256, 257, 512, 513, 1024, 1025][..]);
    let sgprs = ("next_free_sgpr", &[90, 91, 92, 93, 94, 95, 96, 97, 100, 101, 102, 103, 104, 105, 1000][..]);
    let shared = ("shared_vgpr_count", &[0, 1, 2, 15][..]);
    let preload = "user_sgpr_kernarg_preload_length";
    combine(&[vgprs]);
    combine(&[vgprs, ("wavefront_size32", &[0, 1])]);
    combine(&[sgprs]);
    combine(&[sgprs, ("reserve_vcc", &[0])]);
    combine(&[sgprs, ("reserve_vcc", &[0, 1]), ("reserve_flat_scratch", &[0])]);
    combine(&[("accum_offset", &[3, 4, 6, 8, 12, 256, 260]), ("next_free_vgpr", &[0, 4, 5, 300])]);
    combine(&[("inst_pref_size", &[63, 64])]);
    combine(&[(preload, &[16, 17, 32, 33])]);
    combine(&[(preload, &[0, 2, 3]), ("user_sgpr_kernarg_preload_offset", &[0, 1, 4]), ("kernarg_size", &[0, 11, 12])]);
    combine(&[("user_sgpr_count", &[5, 6]), ("user_sgpr_dispatch_ptr", &[1]), (preload, &[4])]);
    combine(&[("user_sgpr_count", &[2, 3]), ("user_sgpr_queue_ptr", &[1]), ("user_sgpr_private_segment_size", &[1])]);
    combine(&[("user_sgpr_count", &[3, 4]), ("user_sgpr_private_segment_buffer", &[1])]);
    combine(&[shared, ("next_free_vgpr", &[136, 137, 248, 249]), ("wavefront_size32", &[0])]);
    combine(&[shared, ("next_free_vgpr", &[272, 273, 496, 497])]);
    combine(&[shared, ("wavefront_size32", &[1])]);
    combine(&[("ieee_mode", &[1]), ("round_robin_scheduling", &[1])]);
    combine(&[("reserve_xnack_mask", &[0, 1]), ("inst_pref_size", &[1]), ("ieee_mode", &[1])]);

    let required = [("next_free_vgpr", Some(8)), ("next_free_sgpr", Some(8)), ("accum_offset", Some(4))];
    for case in &mut changes {
        for (name, value) in &required[..if needs_accum_offset { 3 } else { 2 }] {
            if case.iter().all(|(written, _)| written != name) {
                case.push((name, *value));
            }
        }
    }
    changes
}

fn source<'a>(cases: impl IntoIterator<Item = &'a Case>) -> String {
    let descriptor = |(index, case): (usize, &Case)| {
        let mut lines = vec![format!(".amdhsa_kernel k{index}")];
        lines.extend(case.iter().filter_map(|(name, value)| Some(format!(".amdhsa_{name} {}", (*value)?))));
        lines.push(".end_amdhsa_kernel".to_owned());
        assert!(lines.len() < LINES);
        lines.resize(LINES, String::new());
        lines.join("\n") + "\n"
    };
    cases.into_iter().enumerate().map(descriptor).collect()
}

/// After an error the assembler goes on with the next line, so one run judges many descriptors.
fn rejected_by_llvm(text: &str, llvm: u8, mcpu: &str, mattr: &str) -> BTreeSet<usize> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("k.s"), text).unwrap();
    let output = Command::new(format!("llvm-mc-{llvm}"))
        .args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", "k.o", "k.s"])
        .args([format!("-mcpu={mcpu}"), format!("-mattr={mattr}")])
        .current_dir(&folder)
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{messages}");
    let case_of = |error: &str| (error.split(':').nth(1).unwrap().parse::<usize>().unwrap() - 1) / LINES;
    messages.lines().filter(|line| line.contains(": error: ")).map(case_of).collect()
}

fn rejected_by_us(text: &str, llvm: u8, mcpu: Option<&str>, mattr: &str) -> BTreeSet<usize> {
    let mcpu = mcpu.map(str::to_owned);
    let options = Options { mcpu, mattr: vec![mattr.to_owned()], llvm: Some(llvm), ..Options::default() };
    let diagnostics = Analysis::new(Path::new("k.s"), text.to_owned(), &options, &[]).diagnostics();
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    errors.map(|error| line_ends.partition_point(|&end| end < error.at.start) / LINES).collect()
}
