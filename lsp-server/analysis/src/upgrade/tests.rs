//! What an editor relies on. `tests/formats/upgrade.rs` compares the result with LLVM.

use std::path::Path;

use super::*;
use crate::Analysis;
use crate::Options;

const SOURCE: &str = "\
.hsa_code_object_isa 9,0,0,\"AMD\",\"AMDGPU\" ; é
.amdgpu_hsa_kernel k
k: .amd_kernel_code_t /* header */
  gds_segment_byte_size = .kernel.sgpr_count // lost
.end_amd_kernel_code_t
.amd_amdgpu_hsa_metadata
Version: [ 1, 0 ] # 核
Kernels:
  - { Name: k, SymbolName: 'k@kd', Args: [ { Size: 4, Align: 4, ValueKind: ByValue } ] }
.end_amd_amdgpu_hsa_metadata
";

fn analyse(text: &str) -> Analysis {
    Analysis::new(Path::new("k.s"), text.to_owned(), &Options::default(), &[])
}

#[test]
fn remarks_become_comments_at_the_top() {
    let analysis = analyse(SOURCE);
    let edits = upgrade(&analysis).unwrap().with_remarks_as_comments(&analysis);
    let upgraded = TextEdit::apply_all(&edits, SOURCE).unwrap();
    assert!(upgraded.starts_with("// Upgrade: `gds_segment_byte_size = "), "{upgraded}");
    assert!(is_v2(&analyse(SOURCE)) && !is_v2(&analyse(&upgraded)));
}

#[test]
fn code_that_depends_on_what_only_v2_has_is_refused() {
    let text = format!("{SOURCE}.ifdef k.kd\ns_nop 1\n.endif\ns_endpgm\n");
    let refusal = upgrade(&analyse(&text)).unwrap_err();
    assert_eq!(
        (&text[refusal.offset..], refusal.message.contains("other code")),
        ("s_nop 1\n.endif\ns_endpgm\n", true)
    );
}

#[test]
fn a_line_of_the_preprocessor_inside_a_header_is_refused() {
    let text = SOURCE.replace("  gds_", "#ifdef A\n  gds_").replace(".end_amd_kernel", "#endif\n.end_amd_kernel");
    let analysis = Analysis::new(Path::new("k.S"), text, &Options::default(), &[]);
    assert!(upgrade(&analysis).unwrap_err().message.contains("preprocessor"));
}

#[test]
fn half_typed_text_gives_disjoint_edits_or_a_refusal() {
    let pieces = ["\\", "\"", "'", "\n", "\r", ":", "é", "/*", ";", "\n.macro m a\n", "\n.if x\n", "\n.end\n", "\nl:"];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let mut text = SOURCE.to_owned();
        for _ in 0..random.usize(1..5) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(at + random.usize(..3));
            let line = SOURCE.split_inclusive('\n').nth(random.usize(..10)).unwrap();
            text.replace_range(at..end, if random.bool() { pieces[random.usize(..pieces.len())] } else { line });
        }
        let edits = upgrade(&analyse(&text)).unwrap_or_default().edits;
        assert!(TextEdit::apply_all(&edits, &text).is_some(), "{edits:?} in {text:?}");
    }
}
