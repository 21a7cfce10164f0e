//! In an expected text, `«»` marks what is found.

use std::path::Path;

use super::*;
use crate::Analysis;
use crate::features::testing::{Fixture, V2, faults, sample_with};
use crate::{FileId, Options, TextEdit};

const TARGET: &str = ".amdhsa_code_object_version 5\n";

fn marked(fixture: &Fixture, places: impl IntoIterator<Item = Location>) -> String {
    let mark = |at: Location| TextEdit { at, text: format!("«{}»", &fixture.text[at.range()]) };
    fixture.edited(&places.into_iter().map(mark).collect::<Vec<_>>())
}

#[track_caller]
fn check(text: &str, find: impl Fn(&crate::Model, Position) -> Vec<Location>) {
    let (fixture, expected) = (Fixture::new(&text.replace(['«', '»'], "")), text.replace("$0", ""));
    assert_eq!(marked(&fixture, find(&fixture.analysis, fixture.position())), expected);
    let [foreign, _] = fixture.variants();
    assert!(marked(&foreign, find(&foreign.analysis, foreign.position())).ends_with(&expected.replace('\n', "\r\n")));
}

#[track_caller]
fn check_references(text: &str) {
    for find in [references, highlights] {
        check(text, |analysis, offset| find(analysis, offset).iter().map(|it| it.at).collect());
    }
}

fn renamed(text: &str, new_name: &str) -> Result<String, String> {
    let fixture = Fixture::new(text);
    rename(&fixture.analysis, fixture.position(), new_name).map(|edits| fixture.edited(&edits))
}

#[test]
fn the_parts_of_a_kernel_lead_to_one_another() {
    check(&sample_with(&[("scale:", "«scale»:"), (".name: scale", ".name: s$0cale")]), definitions);
    check(&sample_with(&[("scale:", "«scale»:"), ("_kernel scale", "_kernel scale$0")]), definitions);
    check(&sample_with(&[("_kernel scale", "_kernel «scale»"), ("scale.kd", "scale.k$0d")]), definitions);
    check(&sample_with(&[("_kernel scale", "_kernel «scale»"), (".name: scale", ".name: $0other")]), definitions);
    check(&sample_with(&[(".name: data", ".name: $0scale")]), definitions);
}

#[test]
fn labels_symbols_and_macros_have_definitions() {
    for text in [
        "s_branch .L$0end\n«.Lend»:\n",
        ".set «n», 1\ns_mov_b32 s[n$0:n+1], 0\n",
        "n = 1\n«n» = 2\ns_nop $0n\nn = 3\n",
        ".macro «m»\n.endm\nm$0\n",
        ".macro alloc name\n.set \\name, 1\n.endm\nalloc a\nalloc «b»\nv_mov_b32 v[$0b], 0\n",
        ".macro alloc name\n.set \\name\\()_lo, 1\n.endm\n«alloc» a\ns_nop $0a_lo\n",
        "n = 1\n«$0n» = 2\n",
        ".macro m a, «b»=1\ns_nop \\b$0\n.endm\n",
        ".macro m «n»\n.irp n, 1\n.endr\ns_nop \\$0n\n.endm\n",
        ".macro m «n»\n.irp n, 1\ns_nop \\$0n\n.endr\n.endm\n",
        "1:\ns_branch 1$0f\n«1»:\n1:\n",
        ".if 0\n«skipped»:\ns_branch $0skipped\n.endif\n",
    ] {
        check(&format!("{TARGET}{text}"), definitions);
    }
}

#[test]
fn includes_are_followed() {
    let text = format!("{TARGET}.include \"a.inc\"\ns_nop n\n");
    let analysis = Analysis::new(Path::new("k.s"), text.clone(), &Options::default(), &[("a.inc", ".set n, 1\n")]);
    let (file, use_of_n) = (analysis.sources().files().nth(1).unwrap(), Position::in_main(text.len() - 1));
    assert_eq!(
        definitions(&analysis, Position::in_main(text.find("a.inc").unwrap())),
        [Location { file, start: 0, end: 0 }]
    );
    assert_eq!(definitions(&analysis, use_of_n), [Location { file, start: 5, end: 6 }]);
    let files: Vec<_> = rename(&analysis, use_of_n, "count").unwrap().iter().map(|edit| edit.at.file).collect();
    assert_eq!(files, [FileId::MAIN, file]);
}

#[test]
fn references_leave_out_words_that_only_look_alike() {
    check_references(
        r#".globl «k», k2, "«k»" ; k
.type «k»,@function // k
«k$0»: /* k
k */ s_mov_b32 s0, «k»@rel32@lo
.set «k».num_vgpr, 4
.set .L«k».uses_vcc, k.other
.size «k», .Lk_end-«k»
.asciz "k"
# k
.macro m k
  s_nop \k
.endm
m k=1
.amdhsa_kernel «k»
  .amdhsa_next_free_vgpr max(«k».num_vgpr, 1)
.end_amdhsa_kernel
.if 0
.amdgpu_metadata
amdhsa.kernels:
  - .args:
      - .name: k
      - { .name: k, .type_name: k }
    .name: '«k»' # k
    .symbol:
      «k».kd
.end_amdgpu_metadata
.endif
"#,
    );
    check_references(&format!("{TARGET}.macro «m»\n.endm\nm:\n«m$0» m\n.purgem «m»\n"));
    check_references(
        "{\"amdhsa.kernels\": [{\".name\": \"«k$0»\", \".symbol\": \"«k».kd\", \".args\": [{\".name\": \"k\"}]}]}",
    );
}

#[test]
fn a_register_is_found_under_every_name_in_its_kernel() {
    let code = ".set d, 5\n.macro clear r\nv_mov_b32 v[\\r], 0\n.endm\nclear «d»\nv_add_f32 v1, «$0v5», «v[d]»\n\
        ds_read_b64 «v[4:5]», v6\n.type f,@function\nf:\nv_mov_b32 v5, 0\n";
    check_references(&format!("{TARGET}{code}"));
    let fixture = Fixture::new(&format!("{TARGET}{code}").replace(['«', '»'], ""));
    let writes: Vec<_> = highlights(&fixture.analysis, fixture.position()).iter().map(|it| it.is_write).collect();
    assert_eq!(writes, [true, false, false, true]);
    check_references(&format!("{TARGET}v_cmp_eq_u32 «vcc», v0, v1\n«s_cbranch_vccz» 0\ns_mov_b32 s0, «vcc_$0lo»\n"));
}

#[test]
fn every_use_on_one_long_line_is_found() {
    let fixture = Fixture::new(&format!("{TARGET}.set $0n, 1\n.data\n.long n{}\n", ", n".repeat(50_000)));
    assert_eq!(references(&fixture.analysis, fixture.position()).len(), 50_002);
}

#[test]
fn a_refusal_names_the_macro_that_builds_the_name() {
    let suffix = format!("{TARGET}.set a_$0off, 8\n.macro M n\ns_mov_b32 s9, \\n\\()_off\n.endm\n");
    let refusal = renamed(&format!("{suffix}M a\n"), "b").unwrap_err();
    assert!(refusal.starts_with("the macro `M` on line 6 builds a name from parts, on line 4"), "{refusal}");
    assert!(renamed(&format!("{suffix}M c\n.if 0\nM a\n.endif\n"), "b").unwrap_err().contains("on line 4"));
    assert!(renamed(&format!("{suffix}M c\n"), "b").is_ok());
    let pasted = Fixture::named("k.S", &format!("#define CAT(a,b) a##b\n{TARGET}.set $0tile0, 3\ns_nop CAT(tile,0)\n"));
    assert!(rename(&pasted.analysis, pasted.position(), "t").unwrap_err().contains("`CAT`"));
}

#[test]
fn a_keyword_is_neither_renamed_nor_made() {
    let text = format!("{TARGET}.set $0vmcnt, 1\ns_waitcnt vmcnt(vmcnt)\n");
    assert_eq!(renamed(&text, "n").unwrap(), format!("{TARGET}.set n, 1\ns_waitcnt vmcnt(n)\n"));
    assert!(renamed(&format!("{TARGET}.set $0n, 1\ns_getreg_b32 s0, hwreg(n)\n"), "HW_REG_STATUS").is_err());
}

#[test]
fn rename_works_from_every_part() {
    let sample = sample_with(&[(".name: data", ".name: scale"), ("s_endpgm", "s_endpgm ; scale")]);
    let expected = sample.replace("scale", "mix").replace("{ .name: mix", "{ .name: scale").replace("; mix", "; scale");
    for part in [".globl sc", "\nsc", "_kernel sc", "- .name: sc", ".symbol: sc"] {
        assert_eq!(renamed(&sample.replacen(part, &format!("{part}$0"), 1), "mix").unwrap(), expected, "{part}");
    }
    assert_eq!(faults(&expected), [""; 0]);
    assert_eq!(renamed(&V2.replacen("old:", "$0old:", 1), "N").unwrap(), V2.replace("old", "N"));
}

#[test]
fn a_block_that_mixes_brackets_and_dashes_is_renamed_too() {
    let text = "$0old:\n.amd_amdgpu_hsa_metadata\n{ Version: [ 1, 0 ],\n  Kernels:\n  - { Name: old, SymbolName: 'old@kd',
      Attrs:\n        { ReqdWorkGroupSize: [ 64, 1, 1 ] }\n      Args:\n      - { Name: x, Size: 4 }\n    }\n}\n.end_amd_amdgpu_hsa_metadata\n";
    assert_eq!(renamed(text, "new").unwrap(), text.replace("$0", "").replace("old", "new"));
}

#[test]
fn a_name_that_is_no_string_is_tagged() {
    for written in ["scale", "'scale'", "!str scale"] {
        let text = sample_with(&[(".name: scale", &format!(".name: {written}")), ("scale:", "$0scale:")]);
        let text = renamed(&text, "inf").unwrap();
        assert!(text.contains(".name: !str inf\n    .symbol: inf.kd\n"), "{text}");
        assert_eq!(faults(&text), [""; 0]);
    }
}

#[test]
fn bad_and_taken_names_are_refused() {
    let text = sample_with(&[("scale:", "$0scale:\n.if 0\nskipped:\n.endif\n.set n, 1")]);
    for name in ["", "1st", "a b", "größe", ".Llocal", "a-b", "v0", "vcc_lo", "mix.kd", "skipped", "n", "a\nb"] {
        assert!(renamed(&text, name).is_err(), "{name}");
    }
    assert_eq!(renamed(&text, "n").unwrap_err(), "`n` is already in use on line 10");
    assert!(renamed(&text, "data").is_ok());
}

#[test]
fn only_what_the_file_defines_is_renamed() {
    for text in [
        sample_with(&[("s_endpgm", "s_end$0pgm")]),
        sample_with(&[("s_endpgm", "/*\ns_branch $0scale\n*/")]),
        sample_with(&[(".name: data", ".name: $0data")]),
        format!("# --defsym D=1\n{TARGET}s_nop $0D\n"),
        format!("{TARGET}s_branch $0elsewhere\n"),
        format!("{TARGET}.set tile_4$0, 1\n.macro m n\ns_nop tile_\\n\n.endm\n"),
    ] {
        let fixture = Fixture::new(&text);
        assert!(prepare_rename(&fixture.analysis, fixture.position()).is_err(), "{text}");
    }
}

#[test]
fn a_name_that_a_macro_passes_on_is_renamed_at_the_call() {
    let in_macro = |name: &str, call: &str| {
        let end = format!(".end_amdgpu_metadata\n.endm\nentry {call}");
        let changes = [
            ("scale:", "$0scale:"),
            (".name: scale", &*format!(".name: {name}")),
            ("scale.kd", &format!("{name}\\().kd")),
        ];
        sample_with(
            &[
                &changes[..],
                &[(".amdgpu_metadata", ".macro entry k\n.amdgpu_metadata"), (".end_amdgpu_metadata", &end)],
            ]
            .concat(),
        )
    };
    let text = renamed(&in_macro("\\k", "scale"), "mix").unwrap();
    assert!(text.ends_with("entry mix\n") && faults(&text).is_empty(), "{text}");
    assert!(renamed(&in_macro("\\k", "scale"), "N").unwrap_err().contains("would not be a string"));
    assert!(renamed(&in_macro("\\k\\()le", "sca"), "mix").unwrap_err().contains("by hand"));
}
