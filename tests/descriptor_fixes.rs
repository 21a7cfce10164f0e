//! Breaks each descriptor and target rule, then applies every fix, and checks the assembled object too.

use std::path::Path;

use amdhsa_analysis::rules::SAMPLE;
use amdhsa_analysis::{Analysis, Diagnostic, Options, Severity};

use crate::support::{Project, applied, assemble};

/// A rule, the number of fixes that it must offer, and the changes to the sample that break it.
/// A change from `+` adds a directive.
type Case = (&'static str, usize, &'static [(&'static str, &'static str)]);

const RDNA: (&str, &str) = ("gfx942", "gfx1030");
const NO_ACCUM: (&str, &str) = ("  .amdhsa_accum_offset 8\n", "");
const WAVE32: (&str, &str) = (".wavefront_size: 64", ".wavefront_size: 32");
const SCRATCH: (&str, &str) = ("private_segment_fixed_size: 0", "private_segment_fixed_size: 64");
const NO_KERNARG_SIZE: (&str, &str) = ("  .amdhsa_kernarg_size 16\n", "");
const MANY_VGPRS: (&str, &str) = ("next_free_vgpr 8", "next_free_vgpr 256");

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("invalid-target", 1, &[("--gfx942\"", "-gfx942\"")]),
    ("invalid-target", 1, &[("\"amdgcn-amd-amdhsa--gfx942\"", "amdgcn-amd-amdhsa--gfx942")]),
    ("invalid-target", 1, &[("gfx942\"", "gfx942:tgsplit+\"")]),
    ("code-object-version", 1, &[(".text", ".amdhsa_code_object_version 3\n.text")]),
    ("code-object-version", 1, &[(".text", ".amdhsa_code_object_version (5)\n.text")]),
    ("unknown-directive", 1, &[("next_free_vgpr", "next_free_vpgr")]),
    ("unknown-directive", 1, &[("+", "colour 1 ; red")]),
    ("duplicate-directive", 1, &[("+", "accum_offset 8")]),
    ("duplicate-directive", 2, &[("+", "accum_offset 4")]),
    ("missing-directive", 1, &[NO_ACCUM]),
    ("missing-directive", 1, &[NO_ACCUM, (".amdhsa_next_free_vgpr 8", ""), (".amdhsa_next_free_sgpr 16", "")]),
    ("missing-directive", 1, &[("\n  .amdhsa_accum_offset 8\n", " ")]),
    ("unavailable-directive", 2, &[("+", "system_sgpr_private_segment_wavefront_offset 1")]),
    ("directive-range", 1, &[("accum_offset 8", "accum_offset 12")]),
    ("directive-range", 1, &[("+", "ieee_mode 2 > 1")]),
    ("directive-range", 1, &[("+", "user_sgpr_count 1")]),
    ("unresolved-value", 1, &[("kernarg_size 16", "kernarg_size N"), (".amdgpu_metadata", "N = 16\n.amdgpu_metadata")]),
    ("unresolved-value", 1, &[("vgpr 8", "vgpr 2 * HALVE"), (".rodata", "HALVES = 4\n.rodata")]),
    ("kernarg-size-mismatch", 2, &[("kernarg_size 16", "kernarg_size 32")]),
    ("kernarg-size-mismatch", 1, &[("kernarg_size 16", "kernarg_size 0")]),
    ("kernarg-pointer-disabled", 1, &[("segment_ptr 1", "segment_ptr 0"), ("+", "user_sgpr_count 0")]),
    ("preload-outside-segment", 2, &[NO_KERNARG_SIZE, ("+", "user_sgpr_kernarg_preload_length 6")]),
    ("preloaded-sgprs-not-counted", 1, &[
        ("+", "user_sgpr_kernarg_preload_length 4"), ("+", "user_sgpr_count 12"),
        ("sgpr 16", "sgpr 8"), ("sgpr_count: 22", "sgpr_count: 8"),
    ]),
    ("group-segment-mismatch", 2, &[("group_segment_fixed_size: 0", "group_segment_fixed_size: 0x100")]),
    ("group-segment-limit", 1, &[("+", "group_segment_fixed_size 100000")]),
    ("private-segment-mismatch", 2, &[SCRATCH]),
    ("scratch-disabled", 2, &[SCRATCH, ("+", "private_segment_fixed_size 64")]),
    ("scratch-disabled", 2, &[SCRATCH, ("+", "private_segment_fixed_size 64"), RDNA, NO_ACCUM, WAVE32]),
    ("dynamic-stack-mismatch", 2, &[(".vgpr_count: 8", ".vgpr_count: 8\n    .uses_dynamic_stack: true")]),
    ("wavefront-size", 1, &[WAVE32]),
    ("wavefront-size", 1, &[("size: 64", "size: 48")]),
    ("wavefront-size", 2, &[RDNA, NO_ACCUM]),
    ("wavefront-size", 1, &[("gfx942", "gfx1250"), NO_ACCUM, ("+", "wavefront_size32 0")]),
    ("workgroup-does-not-fit", 1, &[
        MANY_VGPRS, ("s_endpgm", "v_mov_b32 v1, 0\n  s_endpgm"),
        ("size: 256", "size: 1024\n    .reqd_workgroup_size: [ 1024, 1, 1 ]"),
    ]),
    ("max-workgroup-does-not-fit", 1, &[MANY_VGPRS, ("size: 256", "size: 1024")]),
    ("vgpr-count", 2, &[("vgpr_count: 8", "vgpr_count: 40")]),
    ("vgpr-count", 1, &[MANY_VGPRS, ("vgpr_count: 8", "vgpr_count: 8\n    .agpr_count: 16")]),
    ("vgpr-count", 1, &[("vgpr_count: 8", "vgpr_count: 8\n    .agpr_count: 16")]),
    ("sgpr-count", 2, &[("sgpr_count: 22", "sgpr_count: 54")]),
    ("wgp-mode-mismatch", 2, &[RDNA, NO_ACCUM, ("size: 64", "size: 32\n    .workgroup_processor_mode: 0")]),
    ("target-mismatch", 1, &[("target: amdgcn-amd-amdhsa--gfx942", "target: \"gfx90a\"")]),
    ("missing-target", 1, &[("amdhsa.target: amdgcn-amd-amdhsa--gfx942\n", "")]),
];

/// The changed sample, and its processor.
fn faulty(changes: &[(&str, &'static str)]) -> (String, &'static str) {
    let text = changes.iter().fold(SAMPLE.to_owned(), |text, (old, new)| match *old {
        "+" => text.replace(".end_amdhsa_kernel", &format!("  .amdhsa_{new}\n.end_amdhsa_kernel")),
        _ => text.replace(old, new),
    });
    let mcpu = changes.iter().find(|(old, _)| *old == "gfx942").map_or("gfx942", |(_, new)| new);
    (text, mcpu)
}

fn reported(text: &str, rule: &str) -> Vec<Diagnostic> {
    let options = Options { rules: [("missing-target".into(), Some(Severity::Hint))].into(), ..Options::default() };
    let diagnostics = Analysis::new(Path::new("k.s"), text.to_owned(), &options, &[]).diagnostics();
    diagnostics.into_iter().filter(|diagnostic| diagnostic.rule.name == rule).collect()
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn every_fix_cures_its_fault_and_assembles() {
    for (rule, count, changes) in CASES {
        let (text, mcpu) = faulty(changes);
        for text in [text.replace('\n', "\r\n"), text] {
            let [diagnostic] = &reported(&text, rule)[..] else { panic!("{rule} is not reported once in\n{text}") };
            assert_eq!(diagnostic.fixes.len(), *count, "{diagnostic:#?}");
            for fix in &diagnostic.fixes {
                let fixed = applied(&text, &fix.edits);
                assert_eq!(reported(&fixed, rule), [], "{}", fix.title);
                assert!(!text.contains('\r') || !fixed.replace("\r\n", "").contains('\n'), "mixed line ends");
                assemble(22, &fixed, &[&format!("-mcpu={mcpu}")]).unwrap_or_else(|error| panic!("{error}\n{fixed}"));
            }
        }
    }
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_code_object_shows_the_same_faults() {
    let project = Project::new();
    for (rule, _, changes) in CASES {
        let (text, mcpu) = faulty(changes);
        let object = assemble(22, &text, &[&format!("-mcpu={mcpu}")]);
        assert_eq!(object.is_err(), reported(&text, rule)[0].severity == Severity::Error, "{rule}");
        let Ok(object) = object else { continue };
        project.write("k.o", object);
        let found = project.check(&["k.o", "--rule", "missing-target=hint"]);
        // An object does not tell a size of 0 from one that is left out.
        let is_expected = !text.contains("kernarg_size 0");
        assert_eq!(found.iter().any(|it| it["rule"] == *rule), is_expected, "{rule}: {found:#?}");
    }
}
