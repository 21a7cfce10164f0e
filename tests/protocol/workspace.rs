//! An include is understood through the files that use it, open or closed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{applied, at, codes, expect_codes, open, start};
use crate::support::lsp::{Client, position, range_of, uri};
use crate::support::{KERNEL, Project, kernel_with};

const SHARED: &str = ".set TILE, 3\n.macro pause\n  s_nop DELAY\n.endm\n";

/// More than are kept analysed for an open include.
const USERS: [&str; 6] = ["a.s", "b.s", "c.s", "d.S", "sub/e.s", "sub/f.s"];

fn user(name: &str) -> String {
    let include = if name.starts_with("sub/") { "middle.inc" } else { "shared.inc" };
    format!(".set DELAY, 2\n.include \"{include}\"\n.if TILE\n.endif\n{KERNEL}")
}

fn shared_project() -> (Project, Client) {
    let project = Project::new();
    project.write("shared.inc", SHARED);
    project.write("sub/middle.inc", ".include \"../shared.inc\"\n");
    for name in USERS {
        project.write(name, user(name));
    }
    // The same names, which mean other things.
    project.write("other/shared.inc", SHARED);
    project.write("other/g.s", user("g.s"));
    let client = start(&project, json!({}));
    (project, client)
}

fn with(mut parameters: Value, key: &str, value: Value) -> Value {
    parameters[key] = value;
    parameters
}

fn files_of(project: &Project, locations: &Value) -> BTreeSet<String> {
    let root = uri(&project.path(""));
    locations.as_array().unwrap().iter().map(|it| it["uri"].as_str().unwrap().replace(&root, "")).collect()
}

#[test]
fn an_include_of_macros_alone_has_its_language_hover_and_navigation() {
    let (project, mut client) = shared_project();
    let include = open(&mut client, &project, "shared.inc", SHARED);
    assert_eq!(client.request("amdhsa/isAssembly", json!({ "textDocument": { "uri": include } })), true);
    let hover = client.request("textDocument/hover", at(&include, SHARED, "TILE"));
    assert!(hover["contents"]["value"].as_str().unwrap().contains('3'), "{hover}");
    assert_eq!(hover["range"], range_of(SHARED, "TILE"));

    let definitions = client.request("textDocument/definition", at(&include, SHARED, "DELAY"));
    assert_eq!(files_of(&project, &definitions), USERS.map(String::from).into());
    let parameters = with(at(&include, SHARED, "TILE"), "context", json!({ "includeDeclaration": false }));
    assert_eq!(
        files_of(&project, &client.request("textDocument/references", parameters)),
        USERS.map(String::from).into()
    );

    let unused = open(&mut client, &project, "unused.inc", SHARED);
    assert_eq!(client.request("amdhsa/isAssembly", json!({ "textDocument": { "uri": unused } })), false);
}

#[test]
fn a_register_is_highlighted_only_in_the_file_of_the_cursor() {
    let (project, text) = (Project::new(), ".macro clear\n  v_mov_b32 v7, 0\n.endm\n");
    project.write("clear.inc", text);
    project.write("k.s", ".amdhsa_code_object_version 5\n.include \"clear.inc\"\nclear\nv_mov_b32 v1, v7\n");
    let mut client = start(&project, json!({}));
    let include = open(&mut client, &project, "clear.inc", text);
    let found = client.request("textDocument/documentHighlight", at(&include, text, "v7"));
    assert_eq!(found, json!([{ "range": range_of(text, "v7"), "kind": 3 }]));
}

#[test]
fn rename_changes_every_user_of_the_include_and_nothing_else() {
    for name in ["TILE", "DELAY"] {
        let (project, mut client) = shared_project();
        let first = open(&mut client, &project, "a.s", &user("a.s"));
        let edit = client.request("textDocument/rename", with(at(&first, &user("a.s"), name), "newName", json!("new")));
        assert_eq!(edit["changes"].as_object().unwrap().len(), USERS.len() + 1, "{edit}");
        for file in USERS.into_iter().chain(["shared.inc"]) {
            let text = project.read(file);
            assert_eq!(applied(&text, &edit["changes"][uri(&project.path(file))]), text.replace(name, "new"));
        }
    }
}

#[test]
fn rename_refuses_what_another_user_cannot_take_and_names_one_that_it_cannot_reach() {
    let (project, mut client) = shared_project();
    project.write("b.s", format!(".set taken, 1\n{}", user("b.s")));
    project.write("lost.s", user("lost.s").replace("shared.inc", "unknown/shared.inc"));
    let first = open(&mut client, &project, "a.s", &user("a.s"));
    let rename = |new_name: &str| with(at(&first, &user("a.s"), "TILE"), "newName", json!(new_name));
    let id = client.send_request("textDocument/rename", rename("taken"));
    assert!(client.response(id)["error"]["message"].as_str().unwrap().starts_with("in `b.s`, "));
    client.request("textDocument/rename", rename("free"));
    assert!(client.message("window/showMessage")["message"].as_str().unwrap().contains("is left in lost.s."));
}

#[test]
fn an_include_is_judged_through_a_closed_user_and_never_alone() {
    let project = Project::new();
    // Alone, both arms would be read.
    let pointer = "  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n";
    let text = KERNEL.replace(pointer, &format!("#ifdef BIG\n{pointer}#else\n{pointer}#endif\n"));
    let (code, rest) = text.split_at(text.find(".amdhsa_kernel").unwrap());
    project.write("rest.inc", rest);
    project.write("k.S", format!("{code}#include \"rest.inc\"\n"));
    let mut client = start(&project, json!({}));
    let include = open(&mut client, &project, "rest.inc", rest);
    assert_eq!(client.diagnostics(&include, 1), [] as [Value; 0]);

    client.edit(&include, 2, range_of(rest, "by_value"), "by_valu");
    let diagnostics = client.diagnostics(&include, 2);
    assert_eq!(codes(&diagnostics), ["unknown-value"]);
    assert_eq!(diagnostics[0]["relatedInformation"][0]["location"]["uri"], uri(&project.path("k.S")));
    assert!(!client.published.contains_key(&uri(&project.path("k.S"))));

    std::fs::remove_file(project.path("k.S")).unwrap();
    client.published_when(&include, |it| codes(it["diagnostics"].as_array().unwrap()).contains(&"duplicate-directive"));
    client.close(&include);
    expect_codes(&mut client, &include, &[]);
}

#[test]
fn an_edit_does_not_wait_for_a_request_that_reads_closed_files() {
    let (project, mut client) = shared_project();
    let laborious = ".set count, 0\n.rept 3000\n.rept 3000\n.set count, count + 1\n.endr\n.endr\n";
    project.write("b.s", user("b.s") + laborious);
    let text = user("a.s");
    let first = open(&mut client, &project, "a.s", &text);
    expect_codes(&mut client, &first, &[]);
    let parameters = with(at(&first, &text, "TILE"), "context", json!({ "includeDeclaration": true }));
    let id = client.send_request("textDocument/references", parameters);
    client.edit(&first, 2, range_of(&text, "by_value"), "by_valu");
    assert_eq!(codes(&client.diagnostics(&first, 2)), ["unknown-value"]);
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(id)["error"]["code"], -32800);
}

#[test]
fn edits_to_an_include_leave_what_a_fresh_server_finds() {
    let project = Project::new();
    let whole = kernel_with(&[("next_free_vgpr 4", "next_free_vgpr registers")]);
    let (code, rest) = whole.split_at(whole.find(".amdhsa_kernel").unwrap());
    let (saved, user) = (format!(".set registers, 4\n{rest}"), format!("{code}.include \"rest.inc\"\n"));
    for (name, text) in [("rest.inc", &saved), ("open.s", &user), ("closed.S", &user)] {
        project.write(name, text);
    }
    let (mut client, mut random) = (start(&project, json!({})), fastrand::Rng::with_seed(11));
    open(&mut client, &project, "open.s", &user);
    let (include, mut version) = (uri(&project.path("rest.inc")), 1);
    for _ in 0..12 {
        let mut text = saved.clone();
        client.open(&include, &text);
        for _ in 0..random.usize(1..6) {
            let (start, insertion) = (random.usize(..text.len()), random.choice(["", "9", "x", "\n", " "]).unwrap());
            version += 1;
            client.edit(
                &include,
                version,
                json!({ "start": position(&text, start), "end": position(&text, start + 1) }),
                insertion,
            );
            text.replace_range(start..=start, insertion);
        }
        let mut fresh = start(&project, json!({}));
        fresh.open(&include, &text);
        let expected = fresh.diagnostics(&include, 1);
        client.published_when(&include, |it| it["version"] == version && it["diagnostics"] == json!(expected));
        client.close(&include);
    }
    expect_codes(&mut client, &include, &[]);
}
