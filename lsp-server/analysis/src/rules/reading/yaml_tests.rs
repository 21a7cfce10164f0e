use super::yaml_syntax;
use crate::Options;
use crate::rules::testing::{analyse_as, check_rule};

#[test]
fn each_fault_is_named_on_its_own_token() {
    check_rule(
        &yaml_syntax::RULE,
        r#"
amdhsa.kernels:
  - .args:
      - { .offset: 0 .size: 8 }
#                    ^^^^^ error: a comma is missing before `.size`
      - { .offset: 8, .size: 8
#       ^ error: has no matching `}`
      - .name: @x
#              ^ error: cannot start with `@`
        .type_name: "\q"
#                    ^^ error: unknown escape
    .name: a
     .symbol: a.kd
#    ^^^^^^^ error: indented more than the key above it
"#,
    );
}

#[test]
fn a_shifted_line_is_one_fault_on_that_line() {
    let lines = [
        "amdhsa.kernels:",
        "  - .name: k",
        "    .sgpr_count: 1",
        "    .vgpr_count: 1",
        "    .args:",
        "      - { .size: 1 }",
        "      - { .size: 2 }",
        "      - .size: 3",
        "        .offset: 3",
        "      - .size: 4",
        "        .offset: 4",
    ];
    for (index, indent) in [(1, 0), (1, 4), (2, 0), (2, 6), (5, 8), (6, 8), (7, 8), (9, 4), (9, 8)] {
        let mut shifted = lines.map(String::from);
        shifted[index] = " ".repeat(indent) + lines[index].trim_start();
        let text = shifted.join("\n");
        let mut found = crate::rules::testing::analyse(&text).diagnostics();
        found.retain(|it| crate::rules::reading::RULES.contains(&it.rule));
        let found_lines: Vec<_> = found.iter().map(|it| text[..it.at.start].matches('\n').count()).collect();
        assert_eq!(found_lines, [index], "{text}\n{found:?}");
    }
}

#[test]
fn a_block_that_ends_before_it_starts_is_an_error() {
    check_rule(&yaml_syntax::RULE, ".amdgpu_metadata\n%x\n#< error: ends the YAML\na: 1\n.end_amdgpu_metadata\n");
}

fn kernel_count(name: &str, text: &str) -> Option<usize> {
    let analysis = analyse_as(name, text, &Options::default(), &[]);
    assert!(
        analysis.diagnostics().iter().all(|it| !crate::rules::reading::RULES.contains(&it.rule)),
        "{:?}",
        analysis.diagnostics()
    );
    analysis.is_relevant().then(|| analysis.kernels().count())
}

#[test]
fn a_pasted_dump_reads_like_its_documents() {
    let note = "  AMDGPU   0x00000123\tNT_AMDGPU_METADATA (AMDGPU Metadata)\n    AMDGPU Metadata:\n        ---\namdhsa.kernels:\n  - .name: k\n...\n\n";
    let dump = format!(
        "$ llvm-readelf --notes k.o\nDisplaying notes found in: .note\n  Owner   Data size \tDescription\n{note}{note}"
    );
    assert_eq!(kernel_count("k.yaml", &dump), Some(2));
    assert_eq!(kernel_count("k.yaml", &dump.replace('\n', "\r\n    ")), Some(2));
}

#[test]
fn other_yaml_is_not_ours() {
    assert_eq!(kernel_count("ci.yaml", "steps:\n  - run: grep amdhsa.kernels: [\n"), None);
    assert_eq!(kernel_count("t.yaml", "text: |\n  ---\n  amdhsa.kernels: []\n"), None);
    assert_eq!(kernel_count("k.amdhsa.yaml", "a: 1\n"), Some(0));
    assert_eq!(kernel_count("k.json", "\u{feff}{\n\t\"amdhsa.kernels\": [{}]\n}"), Some(1));
}
