use std::path::Path;

use super::*;
use crate::Analysis;
use crate::Options;
use crate::model::Kernel;

/// Edits the first kernel of `before`, with each kind of line end.
#[track_caller]
fn check(name: &str, before: &str, edit: impl Fn(Editor<'_>, &Kernel<'_>) -> Option<Edit>, after: Option<&str>) {
    for ending in ["\n", "\r\n"] {
        let text = before.replace('\n', ending);
        let analysis = Analysis::new(Path::new(name), text.clone(), &Options::default(), &[]);
        let editor = Editor::new(&analysis);
        let edit = edit(editor, &analysis.kernel(0).unwrap()).map(|edit| editor.located(edit));
        let edited = edit.map(|edit| TextEdit::apply_all([&edit], &text).unwrap());
        assert_eq!(edited, after.map(|after| after.replace('\n', ending)));
    }
}

#[track_caller]
fn check_entry(before: &str, edit: impl Fn(Editor<'_>, &Kernel<'_>) -> Option<Edit>, after: &str) {
    let [before, after] = [before, after].map(|entry| format!("amdhsa.kernels:\n{entry}"));
    check("k.yaml", &before, edit, Some(&after));
}

#[test]
fn a_value_keeps_its_radix_quotes_and_comment_but_not_its_tag() {
    let set =
        |value: NewValue| move |editor: Editor<'_>, kernel: &Kernel<'_>| editor.set(kernel.node, ".a", value.clone());
    check_entry("- .a: 0x10 # why\n", set(24u64.into()), "- .a: 0x18 # why\n");
    check_entry("- .a: 'old'\n", set("new".into()), "- .a: 'new'\n");
    check_entry("- { .a: !!str N }\n", set("N".into()), "- { .a: !str N }\n");
    check_entry("- .a: # why\n  .b: 1\n", set(true.into()), "- .a: true # why\n  .b: 1\n");
}

#[test]
fn keys_follow_the_style_of_their_map() {
    let add = |editor: Editor<'_>, kernel: &Kernel<'_>| {
        editor.add_keys(kernel.node, Some(".a"), &[(".x", 1u64.into()), (".y", "z".into())])
    };
    check_entry("  - .a: 0 # why\n    .b: 0\n", add, "  - .a: 0 # why\n    .x: 1\n    .y: z\n    .b: 0\n");
    check_entry("- .a: 0", add, "- .a: 0\n  .x: 1\n  .y: z");
    check_entry("- .args:\n  - .b: 0\n", add, "- .x: 1\n  .y: z\n  .args:\n  - .b: 0\n");
    check_entry("- { .a: 0, .b: 0 }\n", add, "- { .a: 0, .x: 1, .y: z, .b: 0 }\n");
    check_entry("- {}\n", add, "- {.x: 1, .y: z}\n");
    check_entry("- {\n  .a: 0\n  }\n", add, "- {\n  .a: 0,\n  .x: 1,\n  .y: z\n  }\n");
    check_entry("- {\n  .a: 0, # why\n  .b: 0 }\n", add, "- {\n  .a: 0, # why\n  .x: 1,\n  .y: z,\n  .b: 0 }\n");
    let json = |pairs| format!(r#"{{"amdhsa.kernels": [{{{pairs}}}]}}"#);
    check("k.json", &json(r#"".a": 0"#), add, Some(&json(r#"".a": 0, ".x": 1, ".y": "z""#)));
}

#[test]
fn items_look_like_their_neighbours() {
    let add = |editor: Editor<'_>, kernel: &Kernel<'_>| {
        editor.add_items(kernel.entry(".args")?, None, &[NewValue::map([(".x", 1u64.into()), (".y", 2u64.into())])])
    };
    check_entry("- .args:\n  - .a: 0 # why\n", add, "- .args:\n  - .a: 0 # why\n  - .x: 1\n    .y: 2\n");
    check_entry("- .args:\n   - { .a: 0 }\n", add, "- .args:\n   - { .a: 0 }\n   - { .x: 1, .y: 2 }\n");
    check_entry("- .args: [{ .a: 0 }]\n", add, "- .args: [{ .a: 0 }, { .x: 1, .y: 2 }]\n");
    check_entry("- .args: []\n", add, "- .args: [{ .x: 1, .y: 2 }]\n");
    check_entry("- .args:\n  .b: 0\n", add, "- .args:\n    - { .x: 1, .y: 2 }\n  .b: 0\n");
    check_entry("- { .args: , .b: 0 }\n", add, "- { .args: [ { .x: 1, .y: 2 } ] , .b: 0 }\n");
}

#[test]
fn removal_keeps_comments() {
    let remove = |editor: Editor<'_>, kernel: &Kernel<'_>| editor.remove(kernel.entry(".b")?);
    check_entry("- .a: 0\n  .b: 0\n  .c: 0\n", remove, "- .a: 0\n  .c: 0\n");
    check_entry("- .a: 0\n  .b: 0 # why\n", remove, "- .a: 0\n  # why\n");
    check("k.yaml", "amdhsa.kernels:\n- .b: 0\n  .c: 0\n", remove, None);
}

#[test]
fn a_macro_parameter_is_not_replaced_but_can_be_followed() {
    let file = |lines| {
        format!(".macro m n\n.amdgpu_metadata\namdhsa.kernels:\n- .a: \\n\n{lines}.end_amdgpu_metadata\n.endm\nm 1\n")
    };
    check("k.s", &file(""), |editor, kernel| editor.set(kernel.node, ".a", true), None);
    check("k.s", &file(""), |editor, kernel| editor.set(kernel.node, ".b", true), Some(&file("  .b: true\n")));
}
