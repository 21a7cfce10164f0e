//! Each feature reaches the client in the protocol's terms. The analysis has the tests of what they say.

use serde_json::{Value, json};

use super::{applied, at, open, start};
use crate::support::lsp::{Client, position, range_of, uri};
use crate::support::{KERNEL, Project, assemble, kernel_with};

fn opened(text: &str, capabilities: Value) -> (Client, String, Project) {
    let project = Project::new();
    let mut client = start(&project, capabilities);
    let uri = open(&mut client, &project, "k.s", text);
    (client, uri, project)
}

fn whole(uri: &str) -> Value {
    json!({ "textDocument": { "uri": uri } })
}

fn find<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item[key] == value).unwrap_or_else(|| panic!("no {value} in {list}"))
}

#[test]
fn hover_follows_an_edit_at_once() {
    let (mut client, uri, _project) = opened(KERNEL, json!({}));
    client.edit(&uri, 2, range_of(KERNEL, ".text"), "; é😀\n.set unused, 1\n.text");
    let text = kernel_with(&[(".text", "; é😀\n.set unused, 1\n.text")]);
    let hover = client.request("textDocument/hover", at(&uri, &text, ".value_kind"));
    assert_eq!((&hover["range"], &hover["contents"]["kind"]), (&range_of(&text, ".value_kind"), &json!("markdown")));
    client.close(&uri);
    assert_eq!(client.request("textDocument/hover", at(&uri, &text, ".value_kind")), Value::Null);
}

#[test]
fn completion_replaces_the_word_under_the_cursor() {
    let text = kernel_with(&[("by_value", "by_v")]);
    let (mut client, uri, _project) = opened(&text, json!({}));
    let items = client.request("textDocument/completion", at(&uri, &text, "\n..."))["items"].take();
    let item = find(&items, "label", "by_value");
    assert_eq!(item["textEdit"], json!({ "range": range_of(&text, "by_v"), "newText": "by_value" }));
    assert_eq!(item["documentation"]["kind"], "markdown");
    assert!(items.as_array().unwrap().is_sorted_by_key(|item| item["sortText"].as_str()));
}

#[test]
fn a_snippet_comes_in_the_form_that_the_client_can_insert() {
    let text = kernel_with(&[("by_value\n", "by_value\n      - \n")]);
    let second_line = |abilities: Value| {
        let capabilities = json!({ "textDocument": { "completion": { "completionItem": abilities } } });
        let (mut client, uri, _project) = opened(&text, capabilities);
        let items = client.request("textDocument/completion", at(&uri, &text, "\n..."))["items"].take();
        let mut texts = items.as_array().unwrap().iter().map(|item| item["textEdit"]["newText"].as_str().unwrap());
        let snippet = texts.find(|text| text.contains('\n')).unwrap();
        (snippet.lines().nth(1).unwrap().find('.').unwrap(), snippet.contains('$'))
    };
    assert_eq!(second_line(json!({})), (8, false));
    assert_eq!(second_line(json!({ "snippetSupport": true })), (2, true));
    assert_eq!(
        second_line(json!({ "snippetSupport": true, "insertTextModeSupport": { "valueSet": [1, 2] } })),
        (8, true)
    );
}

#[test]
fn a_definition_can_lie_in_an_include() {
    let text = format!(".include \"é.inc\"\n{}", kernel_with(&[("next_free_vgpr 4", "next_free_vgpr registers")]));
    let (project, include) = (Project::new(), "; ядро\n/* é */ .set registers, 4\n");
    let include_uri = uri(&project.write("é.inc", include));
    let mut client = start(&project, json!({}));
    let uri = open(&mut client, &project, "k.s", &text);
    let places = client.request("textDocument/definition", at(&uri, &text, "registers"));
    assert_eq!(places, json!([{ "uri": include_uri, "range": range_of(include, "registers") }]));
}

#[test]
fn references_and_highlights_mark_the_definition() {
    let (mut client, uri, _project) = opened(KERNEL, json!({}));
    let mut parameters = at(&uri, KERNEL, "fill:");
    let highlights = client.request("textDocument/documentHighlight", parameters.clone());
    let written: Vec<_> = highlights.as_array().unwrap().iter().filter(|it| it["kind"] == 3).collect();
    assert!(written.iter().any(|it| it["range"]["start"] == parameters["position"]), "{highlights}");
    let all = highlights.as_array().unwrap().len();
    for (with_declaration, count) in [(true, all), (false, all - written.len())] {
        parameters["context"] = json!({ "includeDeclaration": with_declaration });
        assert_eq!(client.request("textDocument/references", parameters.clone()).as_array().unwrap().len(), count);
    }
}

#[test]
fn rename_gives_a_versioned_edit_or_a_reason() {
    let capabilities = json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } });
    let (mut client, uri, _project) = opened(KERNEL, capabilities);
    let mut parameters = at(&uri, KERNEL, "fill:");
    assert_eq!(client.request("textDocument/prepareRename", parameters.clone())["start"], parameters["position"]);
    parameters["newName"] = json!("paint");
    let change = client.request("textDocument/rename", parameters.clone())["documentChanges"][0].take();
    assert_eq!(change["textDocument"], json!({ "uri": uri, "version": 1 }));
    assert_eq!(applied(KERNEL, &change["edits"]), KERNEL.replace("fill", "paint").replace(".Lpaint", ".Lfill"));

    parameters["newName"] = json!("two words");
    let id = client.send_request("textDocument/rename", parameters);
    assert_eq!(client.response(id)["error"]["code"], -32803);
}

#[test]
fn the_outline_is_nested_only_for_a_client_that_can_show_it() {
    let nesting = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let (mut client, uri, _project) = opened(KERNEL, nesting);
    let outline = client.request("textDocument/documentSymbol", whole(&uri));
    let kernel = outline
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["detail"] == "fill" && item["children"] != json!([]))
        .unwrap();
    assert_eq!(find(&kernel["children"], "name", "cells")["selectionRange"], range_of(KERNEL, "cells"));

    let (mut client, uri, _project) = opened(KERNEL, json!({}));
    let outline = client.request("textDocument/documentSymbol", whole(&uri));
    assert_eq!(find(&outline, "name", "cells")["containerName"], "fill");
}

#[test]
fn workspace_symbols_come_from_open_documents_and_from_the_disk() {
    let (mut client, open_uri, project) = opened(&KERNEL.replace("fill", "paint_open"), json!({}));
    project.write("k.s", KERNEL.replace("fill", "paint_saved"));
    project.write("other.s", KERNEL);
    let closed_uri = uri(&project.write("sub/closed.s", KERNEL.replace("fill", "paint_closed")));
    let symbols = client.request("workspace/symbol", json!({ "query": "PNT" }));
    let mut found: Vec<_> =
        symbols.as_array().unwrap().iter().map(|it| json!([it["name"], it["location"]["uri"]])).collect();
    found.retain(|it| !it[0].as_str().unwrap().starts_with(".L"));
    assert_eq!(found, [json!(["paint_open", open_uri]), json!(["paint_closed", closed_uri])]);
}

#[test]
fn instructions_get_signatures_colours_and_register_hints() {
    let text = kernel_with(&[("  s_endpgm", "  .set data, 1\n  v_add_f32 v[data], v0, v1\n  s_endpgm")]);
    let offsets = json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
    let (mut client, uri, _project) = opened(&text, json!({ "textDocument": { "signatureHelp": offsets } }));
    let help = client.request("textDocument/signatureHelp", at(&uri, &text, "v0, v1\n  s_end"));
    let signature = &help["signatures"][help["activeSignature"].as_u64().unwrap() as usize];
    let start =
        signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"][0].as_u64().unwrap();
    assert!(signature["label"].as_str().unwrap()[start as usize..].starts_with("src0"), "{help}");

    let line = json!({ "textDocument": { "uri": uri }, "range": range_of(&text, "v_add_f32 v[data]") });
    let (number, tokens) =
        (&line["range"]["start"]["line"], client.request("textDocument/semanticTokens/range", line.clone()));
    assert_eq!(
        tokens["data"].as_array().unwrap()[..10],
        *json!([number, 2, 9, 0, 2, 0, 10, 1, 1, 32]).as_array().unwrap()
    );
    assert!(client.request("textDocument/semanticTokens/full", whole(&uri))["data"].as_array().unwrap().len() > 50);

    assert_eq!(client.request("textDocument/inlayHint", line.clone()), json!([]));
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "registerHints": true } }));
    assert_eq!(client.request("textDocument/inlayHint", line)[0]["label"], "= v1");
}

#[test]
fn folds_hints_and_lenses_stand_on_their_lines() {
    let (mut client, uri, _project) = opened(KERNEL, json!({}));
    let folds = client.request("textDocument/foldingRange", whole(&uri));
    let descriptor = &range_of(KERNEL, ".amdhsa_kernel")["start"]["line"];
    assert!(folds.as_array().unwrap().iter().any(|fold| fold["startLine"] == *descriptor), "{folds}");

    let load = range_of(KERNEL, "s_load_dword s6, s[0:1], 0x8");
    let hints = client.request("textDocument/inlayHint", json!({ "textDocument": { "uri": uri }, "range": load }));
    assert_eq!(hints[0]["position"], load["end"]);
    assert!(hints[0]["label"].as_str().unwrap().contains("value"), "{hints}");

    let lens = client.request("textDocument/codeLens", whole(&uri))[0]["command"].take();
    assert!(lens["title"].as_str().unwrap().contains("8 waves"), "{lens}");
    client.request("workspace/executeCommand", lens);
    assert!(client.message("window/showMessage")["message"].as_str().unwrap().contains("waves"));
}

#[test]
fn a_huge_file_gets_its_longest_folds_and_an_outline_without_arguments() {
    let text = kernel_with(&[("...", &format!("{}...", "      - .name: more\n        .size: 4\n".repeat(10_000)))]);
    let (mut client, uri, _project) = opened(&text, json!({ "textDocument": { "foldingRange": { "rangeLimit": 2 } } }));
    let folds = client.request("textDocument/foldingRange", whole(&uri));
    let is_long = |fold: &Value| fold["endLine"].as_u64().unwrap() - fold["startLine"].as_u64().unwrap() > 20_000;
    assert_eq!(folds.as_array().unwrap().iter().map(is_long).collect::<Vec<_>>(), [true, true]);
    let outline = client.request("textDocument/documentSymbol", whole(&uri));
    assert!(outline.as_array().unwrap().len() < 10, "{outline}");
    find(&outline, "name", "fill");
}

#[test]
fn lenses_are_refreshed_when_the_settings_change() {
    let (mut client, uri, _project) =
        opened(KERNEL, json!({ "workspace": { "codeLens": { "refreshSupport": true } } }));
    let before = client.request("textDocument/codeLens", whole(&uri));
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "mcpu": "gfx900" } }));
    client.message("workspace/codeLens/refresh");
    assert_ne!(client.request("textDocument/codeLens", whole(&uri)), before);
}

#[test]
fn the_panel_gets_the_kernel_at_the_cursor_and_the_processors() {
    let (mut client, uri, _project) = opened(KERNEL, json!({}));
    let mut view =
        client.request("amdhsa/kernelView", json!({ "textDocument": { "uri": uri }, "position": position(KERNEL, 0) }));
    assert_eq!(json!([view["name"], view["processor"], view["segmentSize"]]), json!(["fill", "gfx942", 12]));
    assert_eq!(view["arguments"][1]["location"].take()["uri"], uri);
    let argument =
        json!({ "name": "value", "kind": "by_value", "hidden": false, "offset": 8, "size": 4, "location": null });
    assert_eq!(view["arguments"][1], argument);
    assert_eq!(view["occupancy"]["wavesPerSimd"], 8);
    assert_eq!(find(&view["occupancy"]["resources"], "name", "VGPRs")["used"], 4);
    find(&client.request("amdhsa/processors", Value::Null), "name", "gfx942");
}

#[test]
fn the_panel_shows_no_sgprs_for_a_stage_that_gives_no_count() {
    let has_sgprs = |counts: &str| {
        let pipelines = format!("amdpal.pipelines:\n  - .hardware_stages:\n      .cs: {{ {counts} }}\n");
        let text = format!(
            ".amdgcn_target \"amdgcn--amdpal--gfx1100\"\n.amdgpu_pal_metadata\n{pipelines}.end_amdgpu_pal_metadata\n"
        );
        let (mut client, uri, _project) = opened(&text, json!({}));
        let cursor = json!({ "textDocument": { "uri": uri }, "position": position(&text, text.find(".cs").unwrap()) });
        let view = client.request("amdhsa/kernelView", cursor);
        view["occupancy"]["resources"].as_array().unwrap().iter().any(|it| it["name"] == "SGPRs")
    };
    assert_eq!([".vgpr_count: 40", ".vgpr_count: 40, .sgpr_count: 0"].map(has_sgprs), [false, true]);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_code_object_opens_as_a_read_only_document() {
    let project = Project::new();
    let object = assemble(22, kernel_with(&[(".offset: 8", ".offset: 4")]), &["-mcpu=gfx942"]).unwrap();
    let binary = uri(&project.write("built [1].co", &object));
    let mut client = start(&project, json!({}));
    let answer = client.request("amdhsa/codeObject", json!({ "uri": binary }));
    let (text, document) = (answer["text"].as_str().unwrap(), binary.replacen("file", "amdhsa-disassembly", 1));
    assert_eq!(answer["kernels"][0]["location"]["uri"], document);

    client.open(&document, text);
    let overlap = find(&client.diagnostics(&document, 1).into(), "code", "arg-overlap").clone();
    for word in [".value_kind", "s_endpgm", ".amdhsa_next_free_vgpr"] {
        assert!(client.request("textDocument/hover", at(&document, text, word)).is_object(), "{word}");
    }
    let parameters =
        json!({ "textDocument": { "uri": document }, "range": overlap["range"], "context": { "diagnostics": [] } });
    assert_eq!(client.request("textDocument/codeAction", parameters), json!([]));

    project.write("built [1].co", &object[..100]);
    let id = client.send_request("amdhsa/codeObject", json!({ "uri": binary }));
    assert!(client.response(id)["error"]["message"].as_str().unwrap().contains("cut short"));
}
