//! Runs every rule's examples and fixes, and keeps `explain` and `docs/rules.md` true.

use std::path::Path;

use amdhsa_analysis::rules::{self, Rule, SAMPLE};
use amdhsa_analysis::{Analysis, Diagnostic, Options, Severity, explain};
use rayon::prelude::*;

use crate::support::{applied, assemble, assert_generated, run, with_changes};

/// Mistakes beyond the examples, each with the rule whose fixes are to be tried on it.
const MORE_MISTAKES: &[(&str, &[(&str, &str)])] = &[
    ("missing-key", &[("amdhsa.version: [ 1, 2 ]\n", "")]),
    ("missing-key", &[(".offset: 8, .size: 4, .value_kind: by_value", ".is_const: false")]),
    ("missing-key", &[("    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n", "")]),
    ("missing-key", &[(".offset: 8", ".ofset: 8")]),
    ("missing-key", &[(".offset: 8", ".offset:8")]),
    ("wrong-type", &[(".name: count", ".name: \"7\"")]),
    ("wrong-type", &[(".name: count", ".is_const: Yes")]),
    ("wrong-type", &[("[ 1, 2 ]", "1.2")]),
    ("wrong-type", &[(".text", ".set VGPRS, 8\n.text"), (".vgpr_count: 8", ".vgpr_count: VGPRS")]),
    ("unknown-value", &[("by_value", "scalar")]),
    ("ignored-value", &[("    .args:", "    .uniform_work_group_size: 256\n    .args:")]),
    ("junk-key", &[(".symbol: scale.kd", ".symbol: 'scale.kd' ; its descriptor")]),
    ("address-space-conflict", &[("by_value", "dynamic_shared_pointer")]),
    ("arg-outside-segment", &[(".offset: 8", ".offset: 32")]),
    ("arg-overlap", &[(".size: 8, .value_kind: global_buffer", ".size: 12, .value_kind: by_value")]),
    ("undefined-symbol", &[(".amdhsa_kernel scale", "/*"), (".end_amdhsa_kernel", "*/")]),
    ("missing-kernel-metadata", &[(".amdgpu_metadata", "/*"), (".end_amdgpu_metadata", "*/")]),
    ("name-differs-from-symbol", &[(".name: scale", ".name: 'sca le'")]),
    (
        "missing-hidden-arg",
        &[("[ 1, 2 ]", "[ 1, 1 ]"), (".size: 4, .value_kind: by_value", ".size: 8, .value_kind: hidden_none")],
    ),
];

/// Only the bytes of a code object can break these.
const RULES_FOR_BINARIES: [&str; 1] = ["malformed-binary"];

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let off = rules::all().filter(|rule| !rule.is_on_by_default());
    let options =
        Options { rules: off.map(|rule| (rule.name.into(), Some(rule.severity))).collect(), ..Options::default() };
    Analysis::new(Path::new("example.s"), text.to_owned(), &options, &[]).diagnostics()
}

fn source_rules() -> Vec<&'static Rule> {
    rules::all().filter(|rule| !RULES_FOR_BINARIES.contains(&rule.name)).collect()
}

/// Assembles for the processor that the text names.
fn verdict(text: &str) -> Result<Vec<u8>, String> {
    let mcpu = text
        .split_once("--gfx")
        .map_or("942", |(_, rest)| rest.split(|it: char| !it.is_alphanumeric()).next().unwrap());
    assemble(22, text, &[&format!("-mcpu=gfx{mcpu}")])
}

#[test]
fn a_bad_example_breaks_its_rule_and_a_good_one_breaks_none() {
    let mut wrong = Vec::new();
    for rule in source_rules() {
        let [bad, good] = rule.example.files().map(|text| diagnostics(&text));
        let summary = |found: &[Diagnostic]| found.iter().map(|it| (it.rule.name, it.severity)).collect::<Vec<_>>();
        if summary(&bad) != [(rule.name, rule.severity)] || !good.is_empty() {
            wrong.push(format!("{}: bad gives {:?}, and good {:?}", rule.name, summary(&bad), summary(&good)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn the_assembler_rejects_just_the_bad_examples_of_errors() {
    source_rules().par_iter().for_each(|rule| {
        let [bad, good] = rule.example.files();
        // These two warn of what depends on the build: its LLVM, and its include folders.
        let is_rejected = rule.severity == Severity::Error || matches!(rule.name, "code-object-v2" | "missing-include");
        assert_eq!(verdict(&bad).is_err(), is_rejected, "{}: {:?}", rule.name, verdict(&bad).err());
        verdict(&good).unwrap_or_else(|error| panic!("{}: {error}", rule.name));
    });
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn every_fix_cures_its_fault_and_assembles_in_every_style() {
    let examples = source_rules().into_iter().map(|rule| (rule.name, rule.example.files()[0].clone(), false));
    let more = MORE_MISTAKES.iter().map(|(rule, changes)| (*rule, with_changes(SAMPLE, changes), true));
    examples.chain(more).collect::<Vec<_>>().par_iter().for_each(|(rule, text, needs_fix)| {
        let reported =
            |text: &str| diagnostics(text).into_iter().filter(|it| it.rule.name == *rule).collect::<Vec<_>>();
        let has_fix = reported(text).iter().any(|it| !it.fixes.is_empty());
        assert!(has_fix || !needs_fix, "{rule} offers no fix for\n{text}");
        // A fault of the syntax belongs to the style in which it is made.
        let is_syntax =
            matches!(*rule, "yaml-syntax" | "duplicate-key" | "comment-cuts-text" | "block-structure" | "junk-key");
        let restyled = [in_block_style(text), in_flow_style(text)].into_iter().filter(|_| !is_syntax);
        for text in restyled.chain([text.clone(), text.replace('\n', "\r\n")]).filter(|_| has_fix) {
            let fixes = reported(&text).into_iter().flat_map(|it| it.fixes).collect::<Vec<_>>();
            assert!(!fixes.is_empty(), "{rule} offers no fix for\n{text}");
            for fix in fixes {
                let fixed = applied(&text, &fix.edits);
                assert_eq!(reported(&fixed), [], "{rule}, {}:\n{fixed}", fix.title);
                assert!(!text.contains('\r') || !fixed.replace("\r\n", "").contains('\n'), "{rule} mixes line ends");
                verdict(&fixed).unwrap_or_else(|error| panic!("{rule}, {}: {error}\n{fixed}", fix.title));
            }
        }
    });
}

/// With a line for each key of each argument.
fn in_block_style(text: &str) -> String {
    let restyle = |line: &str| match line.strip_prefix("      - { ").and_then(|pairs| pairs.strip_suffix(" }\n")) {
        Some(pairs) => format!("      - {}\n", pairs.replace(", ", "\n        ")),
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(restyle).collect()
}

/// With the sample's kernel and its list of arguments in brackets.
fn in_flow_style(text: &str) -> String {
    let Some((before, rest)) = text.split_once("  - .name: ") else { return text.to_owned() };
    let (entry, after) = rest.split_once("...\n").unwrap();
    let entry = entry.trim_end().replace('\n', ",\n").replace(".args:,", ".args: [").replace("  - {", "    {");
    let list_end = if entry.contains(".args: [") { " ]" } else { "" };
    format!("{before}  - {{\n    .name: {entry}{list_end} }}\n...\n{after}")
}

#[test]
fn rule_names_are_distinct() {
    let mut names: Vec<_> = rules::all().map(|rule| rule.name).collect();
    names.sort_unstable();
    assert_eq!(names.array_windows().find(|[first, second]| first == second), None);
}

#[test]
fn the_page_of_rules_is_current() {
    assert_generated("docs/rules.md", &explain::page_of_rules());
}

#[test]
fn explain_knows_rules_keys_values_and_directives() {
    for (name, parts) in [
        ("arg-overlap", &["warning", "share bytes", ".offset: 4", ".offset: 8"][..]),
        (".size", &["argument key", "global key"]),
        ("value_kind", &["global_buffer", "hidden_hostcall_buffer"]),
        ("hidden_hostcall_buffer", &["At byte 80", "At byte 24"]),
        (".amdhsa_next_free_vgpr", &["descriptor directive"]),
        ("accum_offset", &["gfx90a"]),
        (".end_amdgpu_metadata", &["MessagePack"]),
        ("KernargSegmentSize", &[".kernarg_segment_size"]),
        ("gfx942", &["processor"]),
    ] {
        let output = run(&["explain", name]);
        let text = output.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(output.status == 0 && parts.iter().all(|part| text.contains(part)), "{name}: {output:?}");
    }
    let listing = run(&["explain"]).stdout;
    assert!(rules::all().all(|rule| listing.contains(rule.name)));
    let slip = run(&["explain", "arg-overlpa"]);
    assert!(slip.status == 2 && slip.stderr.contains("did you mean `arg-overlap`?"), "{slip:?}");
}
