//! An include is understood through the files that use it, open or closed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{applied, at, codes, expect_codes, open, start};
use crate::support::lsp::{Client, range_of, uri};
use crate::support::{KERNEL, Project};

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
