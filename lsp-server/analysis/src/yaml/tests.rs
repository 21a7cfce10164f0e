use std::path::Path;

use super::*;
use crate::rules::reading::yaml_syntax;
use crate::rules::testing::check_rule;
use crate::{Analysis, Options};

fn shape(text: &str) -> String {
    format!("{:?}", Tree::parse(text, 22).root().unwrap()).replace('"', "")
}

#[test]
fn standard_yaml_has_the_shape_that_a_library_gives_it() {
    fn same(ours: Node<'_>, theirs: &serde_yaml::Value) -> bool {
        match theirs {
            serde_yaml::Value::Mapping(map) => {
                ours.entries().count() == map.len()
                    && ours.entries().zip(map).all(|(it, (key, value))| same(it.key, key) && same(it.value, value))
            }
            serde_yaml::Value::Sequence(list) => {
                ours.items().count() == list.len() && ours.items().zip(list).all(|(ours, it)| same(ours, it))
            }
            serde_yaml::Value::Null => ours.kind() == Kind::Empty,
            other => ours.text() == other.as_str(),
        }
    }
    for text in [
        "a:\n- b\n- - c\n  - d: e\n    f:\ng: [h, {i: j}, [], 'k''l']\n",
        "%YAML 1.2\n--- # start\n? a\n: b\nc: &x \"d\\n\\u00e9\\\n   e\"\n...\n",
        "a: b\n  c\n\n  d\ne: |\n  f\n   g\nh: >-\n  i\n  j\n\n  k\nl: m#n\n",
        "{\"a\":\"b\",\r\n \"c\": [\"d\" , e f]}",
    ] {
        let tree = Tree::parse(text, 22);
        assert!(same(tree.root().unwrap(), &serde_yaml::from_str(text).unwrap()), "{text}: {:?}", tree.root());
    }
}

#[test]
fn llvm_takes_more_than_yaml_does() {
    assert_eq!(shape("a: [1]\nstray\nb: 2"), "{a: [1], stray: Empty, b: 2}");
    assert_eq!(shape("a: {b:\n  - {}\n  - {}\n}"), "{a: {b: [{}, {}]}}");
    assert_eq!(shape("!int a: 1"), "{a: 1}");
    assert_eq!(shape("a: [,1,,2,]"), "{a: [1, 2]}");
}

#[test]
fn a_broken_line_leaves_the_rest_whole() {
    assert_eq!(shape("a:\n  - {b: 1, c\n  - {d: 2}\ne: 3\n"), "{a: [Unknown, {d: 2}], e: 3}");
    assert_eq!(shape("a: \"open\nb: 2\n"), "{a: Unknown, b: 2}");
    assert_eq!(shape("a: b: c\nd: 2\n"), "{a: Unknown, d: 2}");
    assert_eq!(shape("a:\n    b: 1\n   c: 2\n    d: 3\n"), "{a: {b: 1, d: 3}}");
}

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
    let analysis = Analysis::new(Path::new(name), text.to_owned(), &Options::default(), &[]);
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
