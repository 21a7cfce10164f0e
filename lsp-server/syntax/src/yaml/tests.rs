use super::*;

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

/// A space at the end of its line sends an entry the long way.
#[test]
fn a_usual_entry_is_read_as_by_the_long_way() {
    let lines =
        ["b: c", " b: c", "  b:  1", "  .d: e", "   f: g", "  h", "   i", "", "  # j", "  - k: l", "  m:", "..."];
    let read = |text: &str| {
        let document = parser::parse(text, 22).ok()?;
        let node = |it: &tree::RawNode| {
            let words: Vec<_> = text[it.start as usize..it.end as usize].split_whitespace().collect();
            (it.kind, it.style, it.flags, it.next, words.join(" "))
        };
        Some(document.nodes.iter().map(node).collect::<Vec<_>>())
    };
    for ending in ["\n", "\r\n"] {
        for three in
            lines.iter().flat_map(|one| lines.iter().flat_map(move |two| lines.map(|three| [*one, two, three])))
        {
            let all = [&["a:", "  z: y"], &three[..]].concat();
            assert_eq!(read(&all.join(ending)), read(&all.join(&format!(" {ending}"))), "{all:?}");
        }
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

/// Looking back over the blanks for each line would take many minutes.
#[test]
fn a_scalar_may_have_many_blank_lines() {
    const LINES: usize = 500_000;
    let value = |text: String| Tree::parse(&text, 22).root().unwrap().get("a").unwrap().text().unwrap().to_owned();
    assert!(value(format!("a: \"{}b\"\n", "\\  \n ".repeat(LINES))) == "  ".repeat(LINES) + "b");
    assert!(value(format!("a: >-\n{}  b\n  c\n", "  \t\n".repeat(LINES))) == "\t\n".repeat(LINES) + "b c");
}
