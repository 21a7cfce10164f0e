//! Tests of the smaller features, and of all features on damaged text.

use super::context::in_main;
use super::testing::{Fixture, V2, faults, sample_with};
use super::*;
use crate::rules::SAMPLE;
use crate::text::Position;
use crate::{Analysis, FileId, Location};

const UNTARGETED: [(&str, &str); 2] =
    [(".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n", ""), ("amdhsa.target: amdgcn-amd-amdhsa--gfx942\n", "")];

fn actions_at(fixture: &Fixture) -> Vec<Action> {
    let mut diagnostics = fixture.analysis.diagnostics();
    diagnostics.retain(|diagnostic| diagnostic.at.touches(fixture.cursor));
    actions(&fixture.analysis, in_main(fixture.cursor..fixture.cursor), &diagnostics)
}

#[track_caller]
fn after_action(text: &str, title: &str) -> String {
    let fixture = Fixture::new(text);
    let actions = actions_at(&fixture);
    fixture
        .edited(&actions.iter().find(|it| it.title.starts_with(title)).unwrap_or_else(|| panic!("{actions:?}")).edits)
}

#[test]
fn hints_follow_loads_and_calls() {
    let code = "x4 s[4:7], s[0:1], 0 ; größe\n.macro get at\ns_load_dword s8, s[0:1], \\at\n.endm\nget 4\n";
    let fixture = Fixture::new(&sample_with(&[("x2 s[4:5], s[0:1], 0\n", code)]));
    let shown = |range| {
        let hint = |hint: InlayHint| {
            format!("{} <{}>", fixture.text[..hint.offset].lines().last().unwrap().trim(), hint.label)
        };
        inlay_hints(&fixture.analysis, in_main(range)).into_iter().map(hint).collect::<Vec<_>>()
    };
    let expected =
        ["s_load_dwordx4 s[4:7], s[0:1], 0 <data, count>", "get 4 <data[4..8]>", "s_load_dword s6, s[0:1], 8 <count>"];
    assert_eq!(shown(0..usize::MAX), expected);
    assert_eq!(shown(0..fixture.text.find(".macro").unwrap()), expected[..1]);
}

#[test]
fn the_lens_gives_the_occupancy() {
    let fixture = Fixture::new(&sample_with(&[("free_vgpr 8", "free_vgpr 88"), ("vgpr_count: 8", "vgpr_count: 88")]));
    let found = lenses(&fixture.analysis, FileId::MAIN);
    assert_eq!(found.iter().map(|lens| &fixture.text[lens.at.range()]).collect::<Vec<_>>(), ["scale"]);
    let title = "88 VGPRs (1 used), 22 SGPRs declared (13 used, 24 allocated), LDS 0 bytes · 5 of 8 waves per SIMD, limited by VGPRs · at most 80 VGPRs for 6 waves";
    assert_eq!((found[0].title.as_str(), found[0].command), (title, LensCommand::ShowOccupancy));
    assert_eq!(occupancy_summary(&fixture.analysis, Position::default()).unwrap(), format!("scale on gfx942: {title}"));
}

#[test]
fn an_unknown_processor_can_be_set() {
    let set = |text: &str| {
        let fixture = Fixture::new(text);
        set_processor(&fixture.analysis, Position::default(), "gfx942").map(|edits| fixture.edited(&edits))
    };
    let (header, bare) = ("/* Copyright\n */\n; note\n\n", sample_with(&UNTARGETED));
    assert_eq!(lenses(&Fixture::new(&bare).analysis, FileId::MAIN)[0].command, LensCommand::SetProcessor);
    let title = |text: &str| lenses(&Fixture::new(text).analysis, FileId::MAIN).remove(0).title;
    assert!(title(&bare).starts_with("Fits gfx90a"), "{}", title(&bare));
    assert!(title(&bare.replace("s_endpgm", "v_prng_b32 v0, v0\ns_endpgm")).starts_with("Fits gfx950 ·"));
    let expected = format!("{header}{}", sample_with(&UNTARGETED[1..]));
    assert_eq!(set(&format!("{header}{bare}").replace('\n', "\r\n")).unwrap(), expected.replace('\n', "\r\n"));
    assert_eq!(set(&SAMPLE.replace("gfx942", "gfx9999")).unwrap(), SAMPLE);
    let yaml = set("amdhsa.version: [1, 2]\namdhsa.kernels: []\n").unwrap();
    assert_eq!(yaml, "amdhsa.version: [1, 2]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels: []\n");
    assert!(set(V2).unwrap_err().contains("mcpu"));
    assert!(set_processor(&Fixture::new(&bare).analysis, Position::default(), "gfx\"1").is_err());
}

#[test]
fn the_panel_follows_the_cursor() {
    let second = SAMPLE.replace("scale", "second");
    let text = format!("{SAMPLE}{}", second.split_once('\n').unwrap().1);
    let analysis = Fixture::new(&text).analysis;
    let name_at = |offset| kernel_view(&analysis, Position::in_main(offset)).unwrap().name;
    for part in ["s_load", ".rodata", ".amdhsa_accum", ".wavefront_size"] {
        assert_eq!(
            [name_at(text.find(part).unwrap()), name_at(text.rfind(part).unwrap())],
            ["scale", "second"],
            "{part}"
        );
    }
    let view = &kernel_views(&analysis)[0];
    assert_eq!((view.processor, view.segment_size), (Some("gfx942"), Some(16)));
    let count = &view.arguments[1];
    assert_eq!(
        (count.name.as_deref(), count.kind, count.offset, count.size),
        (Some("count"), Some("by_value"), Some(8), Some(4))
    );
}

#[test]
fn the_outline_lists_kernels_and_arguments() {
    let fixture = Fixture::new(&format!(".macro m\n.endm\n{SAMPLE}"));
    let items = outline(&fixture.analysis, FileId::MAIN);
    let names: Vec<_> = items.iter().map(|item| (item.name.as_str(), item.kind)).collect();
    use OutlineKind::*;
    assert_eq!(names, [("m", Macro), ("scale", Code), ("(descriptor)", Descriptor), ("(metadata)", Kernel)]);
    assert!(fixture.text[items[1].whole.range()].contains("s_endpgm"));
    let count = &items[3].children[1];
    assert_eq!(
        (&fixture.text[count.name_at.range()], count.detail.as_deref()),
        ("count", Some("by_value, bytes 8 to 11"))
    );
}

#[test]
fn the_outline_and_the_search_hold_labels_symbols_and_each_kernel_once() {
    let code =
        "loop:\n.LBB0_1:\n1:\n.set scale.num_vgpr, 8\n.macro alloc name\n\\name = 3\n.endm\nalloc late\ns_endpgm";
    let text = format!(".set n, 4\n{}", sample_with(&[("s_endpgm", code)])).replace("scale", "_Z5scalePf");
    let analysis = Fixture::new(&text).analysis;
    let items = outline(&analysis, FileId::MAIN);
    assert_eq!((&*items[0].name, items[0].detail.as_deref()), ("n", Some("= 4")));
    assert_eq!((&*items[1].name, &*items[1].children[0].name, items[1].children.len()), ("scale(float*)", "loop", 1));
    let mut names: Vec<_> = workspace_symbols(&analysis).into_iter().map(|item| item.name).collect();
    names.sort();
    assert_eq!(names, ["alloc", "late", "loop", "n", "scale(float*)"]);
}

#[test]
fn blocks_and_collections_fold() {
    let fixture = Fixture::new(&format!("/* a\n.if */\n.if 1\ns_nop 0\n.else\ns_nop 1\n.endif\n{SAMPLE}"));
    let edges = |at: Location| {
        let word = |line: Option<&str>| line.unwrap().split_whitespace().next().unwrap().to_owned();
        format!("{} {}", word(fixture.text[at.range()].lines().next()), word(fixture.text[at.range()].lines().last()))
    };
    let expected = "/* .if, .if s_nop, .else s_nop, scale: .p2align, .amdhsa_kernel .amdhsa_accum_offset, \
        .amdgpu_metadata ..., amdhsa.kernels: -, .name: -, .args: -";
    assert_eq!(folds(&fixture.analysis, FileId::MAIN).into_iter().map(edges).collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn an_allow_comment_silences_its_warning() {
    let overlapping = sample_with(&[(".offset: 8", ".offset: $04")]);
    let yaml = &overlapping[overlapping.find("amdhsa.version").unwrap()..overlapping.find("...").unwrap()];
    for (text, comment) in
        [(&*overlapping, "      ; amdhsa-lsp: allow(arg-overlap)\r\n"), (yaml, "      # amdhsa-lsp: allow")]
    {
        let allowed = after_action(&text.replace('\n', "\r\n"), "Allow `arg-overlap`");
        assert!(allowed.contains(comment) && !faults(&allowed).contains(&"arg-overlap"), "{allowed}");
    }
    let error = Fixture::new(&sample_with(&[("by_value", "by_$0val")]));
    assert!(actions_at(&error).iter().all(|action| !action.title.starts_with("Allow")));
}

#[test]
fn generators_and_the_upgrade_are_offered_in_their_places() {
    let (code, block) = SAMPLE.split_at(SAMPLE.find(".amdgpu_metadata").unwrap());
    let entry = after_action(&code.replace("accum_offset", "accum$0_offset"), "Write a metadata entry");
    assert!(entry.contains(".symbol: scale.kd"));
    let undescribed = format!("{}{}", &code[..code.find(".rodata").unwrap()], block.replace(".args", "$0.args"));
    assert_eq!(faults(&after_action(&undescribed, "Write a descriptor")), [""; 0]);
    assert!(after_action(&sample_with(&[(".args", "$0.args")]), "Write a C struct").contains("static_assert"));
    let upgraded = after_action(&format!("# --mcpu gfx900\n{}", V2.replace("Kernels", "$0Kernels")), "Upgrade");
    assert!(upgraded.contains(".amdhsa_kernel old"));
    for part in ["scale:", "s_endpgm", ".amdhsa_accum", ".offset: 8"] {
        let text = sample_with(&[(part, &format!("$0{part}"))]);
        assert!(after_action(&text, "Lay out arguments").contains("kernarg_size 12"), "{part}");
    }
}

#[test]
fn a_whole_file_is_respelt_once_for_its_processor() {
    let code = ".macro add\nv_addc_co_u32 v0, vcc, v1, v2, vcc\n.endm\nadd\nadd\nglobal_load_dword v0, v[2:3], off nt\ns_nop$0 0\n";
    let respelt = after_action(&format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx1201\"\n{code}"), "Respell");
    assert!(respelt.contains("v_add_co_ci_u32") && respelt.contains("th:TH_LOAD_NT"), "{respelt}");
    assert_eq!(faults(&respelt), [""; 0]);
    assert!(actions_at(&Fixture::new(&respelt)).iter().all(|action| !action.title.starts_with("Respell")));
}

#[test]
fn no_damage_makes_a_feature_panic_or_point_outside_the_text() {
    const SCRAPS: [&str; 34] = [
        "\n",
        "\r\n",
        "\r",
        " ",
        "\t",
        "- ",
        ": ",
        "{",
        "}",
        "[",
        "]",
        ",",
        "\"",
        "'",
        "\\",
        "#",
        ";",
        "/*",
        "*/",
        "é",
        "🙂",
        "\u{feff}",
        "!str ",
        "---",
        ".args:",
        ".if X\n",
        ".macro m a\n",
        "\n.endm\nm 1\n",
        "scale",
        "-8",
        "0",
        "18446744073709551615",
        "\n.set n, 4\n",
        "\n      - { .size: 4, .value_kind: hidden_none }\n",
    ];
    let symbolic = sample_with(&[("s[0:1], 8", "s[0:1], 0+at"), (".text", ".set at, 8\n.text")]);
    let yaml = &SAMPLE[SAMPLE.find("amdhsa.version").unwrap()..SAMPLE.find("...").unwrap()];
    let json = serde_json::to_string_pretty(&serde_yaml::from_str::<serde_json::Value>(yaml).unwrap()).unwrap();
    let seeds = [
        ("k.s", SAMPLE),
        ("k.S", &symbolic),
        ("k.s", &symbolic),
        ("k.s", V2),
        ("k.amdhsa.yaml", yaml),
        ("k.json", &json),
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..100 {
        let (name, seed) = seeds[random.usize(..seeds.len())];
        let Fixture { mut analysis, mut text, .. } = Fixture::named(name, seed);
        for _ in 0..4 {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let longest = [0, 0, 3, 40][random.usize(..4)];
            let range = start..text.floor_char_boundary(start + random.usize(..=longest));
            let scrap = SCRAPS[random.usize(..SCRAPS.len())];
            text.replace_range(range.clone(), scrap);
            if !analysis.apply(crate::FileId::MAIN, range, scrap) && random.bool() {
                analysis = Fixture::named(name, &text).analysis;
            }
            for offset in [start, start + scrap.len(), random.usize(..text.len() + 9)] {
                call_everything(&analysis, &text, offset);
            }
        }
    }
}

fn call_everything(analysis: &Analysis, text: &str, offset: usize) {
    let cursor = Position::in_main(offset);
    let mut places = definitions(analysis, cursor);
    places.extend(completions(analysis, cursor).iter().map(|it| it.replaces));
    drop(signature_help(analysis, cursor));
    let nearby = in_main(offset.saturating_sub(40)..offset);
    places.extend(colours(analysis, nearby).iter().map(|it| it.at));
    places.extend(register_hints(analysis, nearby).iter().map(|it| in_main(it.offset..it.offset)));
    places.extend(hover(analysis, cursor).map(|it| it.at));
    places.extend(references(analysis, cursor).iter().chain(&highlights(analysis, cursor)).map(|it| it.at));
    places.extend(prepare_rename(analysis, cursor).into_iter().chain(folds(analysis, FileId::MAIN)));
    places.extend(outline(analysis, FileId::MAIN).iter().flat_map(|it| [it.whole, it.name_at]));
    places.extend(
        lenses(analysis, FileId::MAIN).iter().map(|it| it.at).chain(kernel_view(analysis, cursor).map(|it| it.at)),
    );
    places.extend(inlay_hints(analysis, in_main(0..offset)).iter().map(|it| in_main(it.offset..it.offset)));
    let diagnostics = if analysis.is_current() { analysis.diagnostics() } else { Vec::new() };
    let actions = actions(analysis, in_main(offset..offset), &diagnostics).into_iter().map(|action| action.edits);
    let others = [rename(analysis, cursor, "N"), set_processor(analysis, cursor, "gfx90a")];
    for mut edits in actions.chain(others.into_iter().flatten().filter(|_| analysis.is_current())) {
        edits.sort_by_key(|edit| edit.at);
        assert!(edits.windows(2).all(|pair| pair[0].at.end <= pair[1].at.start), "{edits:?} in {text:?}");
        places.extend(edits.iter().map(|edit| edit.at));
    }
    for at in places {
        assert!(at.file == FileId::MAIN && text.get(at.range()).is_some(), "{at:?} from {offset} of {text:?}");
    }
}
