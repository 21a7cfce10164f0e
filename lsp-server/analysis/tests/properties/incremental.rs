//! After any edits, an analysis that says it is current equals a fresh one.

use std::path::Path;

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Options};
use fastrand::Rng;

use crate::mutation::{THREE_KERNELS, random_edit, rounds};

fn analyse(name: &str, text: &str) -> Analysis {
    Analysis::new(Path::new(name), text.to_owned(), &Options::default(), &[])
}

fn text_of(analysis: &Analysis) -> String {
    analysis.sources().pieces(FileId::MAIN, 0).map(|(_, piece)| piece).collect()
}

/// The diagnostics, and the parts of the model that features show.
fn summary(analysis: &Analysis) -> Vec<String> {
    let show = |it: Diagnostic| {
        format!("{} {:?} {:?} {} {:?} {:?}", it.rule.name, it.severity, it.at, it.message, it.labels, it.fixes)
    };
    let kernels = analysis.kernels().map(|kernel| {
        let descriptor = kernel.descriptor.map(|descriptor| &descriptor.name);
        format!("{:?} {:?} {descriptor:?}", analysis.locate(kernel.node.span()), kernel.node)
    });
    let descriptors = analysis.descriptors().iter().map(|descriptor| {
        let loads: Vec<_> =
            descriptor.code.loads.iter().map(|it| (analysis.locate(it.span), it.start, it.read_dwords)).collect();
        let settings: Vec<_> =
            descriptor.settings.iter().map(|it| (analysis.locate(it.value_span), it.value)).collect();
        format!("{loads:?} {settings:?}")
    });
    analysis.diagnostics().into_iter().map(show).chain(kernels).chain(descriptors).collect()
}

fn document(rng: &mut Rng) -> (&'static str, String) {
    let mut text = THREE_KERNELS.to_owned();
    if rng.u8(..4) == 0 {
        text = text.replace("...\n", rng.choice(["", "amdhsa.printf: []\n"]).unwrap());
    }
    if rng.u8(..4) == 0 {
        text = text.replace("next_free_vgpr 8", "next_free_vgpr .amdgcn.next_free_vgpr");
    }
    let name = rng.choice(["k.s", "k.s", "k.yaml"]).unwrap();
    if name == "k.yaml" {
        text = text[text.find("---").unwrap()..text.find(".end_amdgpu").unwrap()].to_owned();
    }
    (name, text.replace('\n', rng.choice(["\n", "\n", "\n", "\r\n", "\r\n", "\r"]).unwrap()))
}

#[test]
fn any_edits_give_what_a_fresh_analysis_gives() {
    let (mut incremental, mut all) = (0, 0);
    for seed in 0..rounds(400) {
        let mut rng = Rng::with_seed(seed);
        let (name, mut text) = document(&mut rng);
        let (mut analysis, mut undo) = (analyse(name, &text), Vec::new());
        for step in 0..24 {
            let undone = undo.pop_if(|_| rng.u8(..5) < 2);
            let (range, new) = undone.clone().unwrap_or_else(|| random_edit(&mut rng, &text));
            if undone.is_none() {
                undo.push((range.start..range.start + new.len(), text[range.clone()].to_owned()));
            }
            text.replace_range(range.clone(), &new);
            let is_current = analysis.apply(range.clone(), &new);
            assert_eq!(text_of(&analysis), text, "seed {seed}, step {step}");
            let fresh = analyse(name, &text);
            if is_current {
                let (found, expected) = (summary(&analysis), summary(&fresh));
                let differs = |from: &[String], to: &[String]| {
                    from.iter().filter(|it| !to.contains(it)).cloned().collect::<Vec<_>>()
                };
                let (extra, lacking) = (differs(&found, &expected), differs(&expected, &found));
                let shown = &text[text.floor_char_boundary(range.start.saturating_sub(500))
                    ..text.floor_char_boundary(range.start + 500)];
                assert!(
                    found == expected,
                    "seed {seed}, step {step}: {range:?} {new:?}\n{shown}\nextra: {extra:#?}\nlacking: {lacking:#?}"
                );
            } else if rng.u8(..4) > 0 {
                analysis = fresh;
            }
            (incremental, all) = (incremental + usize::from(is_current), all + 1);
        }
    }
    assert!(incremental * 5 > all, "only {incremental} of {all} edits were incremental");
}

#[test]
fn typing_in_an_entry_a_descriptor_or_an_instruction_needs_no_new_analysis() {
    for (after, typed) in [
        (".sgpr_count: 22", "\n    .language: OpenCL C"),
        (".value_kind: by_value }", "\n      - .name: n\n        .offset: 16"),
        (".offset: 0, .size: 16,", " .name: all,"),
        ("    .name: fill", "_more"),
        ("_size: 64 }", " ; the last"),
        (".amdhsa_accum_offset 8", "\n  .amdhsa_ieee_mode 0"),
        ("v_mov_b32 v7, s10", "\n  s_load_dword s2, s[0:1], 0x40"),
    ] {
        let mut analysis = analyse("k.s", THREE_KERNELS);
        let start = THREE_KERNELS.find(after).unwrap() + after.len();
        for (offset, character) in typed.char_indices() {
            let at = start + offset;
            assert!(analysis.apply(at..at, &character.to_string()), "{:?}", &typed[..=offset]);
        }
        assert_eq!(summary(&analysis), summary(&analyse("k.s", &text_of(&analysis))));
    }
}

#[test]
fn an_edit_to_a_symbol_needs_a_new_analysis() {
    let mut analysis = analyse("k.s", THREE_KERNELS);
    let at = THREE_KERNELS.find("count_offset, 8").unwrap();
    assert!(!analysis.apply(at..at + 1, "m"));
    assert!(text_of(&analysis).contains("mount_offset, 8"));
}
