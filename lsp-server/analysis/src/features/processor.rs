//! The edit that names a file's processor.

use super::context::{Excerpt, in_main, line_ending, whole_file};
use crate::diagnostic::quoted;
use crate::edit::Editor;
use crate::model::target::Target;
use crate::text::Position;
use crate::{FileId, Language, Model, TextEdit};

const ELSEWHERE: &str = "set `mcpu` in `.amdhsa-lsp.yaml` or in the editor's settings instead";

/// Writes `.amdgcn_target` in assembly, and `amdhsa.target` in YAML and JSON or where it stands already.
pub fn set_processor(model: &Model, cursor: Position, mcpu: &str) -> Result<Vec<TextEdit>, String> {
    let id = Target::resolve(Some(mcpu), &model.options().mattr, None).id();
    let id = id.ok_or_else(|| format!("{} is not a processor", quoted(mcpu)))?;
    if model.language() == Language::CodeObject {
        return Err("a code object cannot be edited".to_owned());
    }
    if model.os() != amdhsa_schemas::Os::Amdhsa {
        return Err(format!("a file for `{}` repeats its target in its notes; {ELSEWHERE}", model.os().name()));
    }
    if crate::upgrade::is_v2(model) {
        return Err(format!("code object V2 has no target to write; {ELSEWHERE}"));
    }
    let (editor, is_assembly) = (Editor::new(model), model.language().is_assembly());
    let own = model.block_at(cursor).or(model.blocks().first());
    let keys = model.blocks().iter().filter_map(|block| match block.root()?.get("amdhsa.target") {
        Some(value) => editor.replace(value, id.as_str()),
        None if is_assembly || !own.is_some_and(|own| std::ptr::eq(own, block)) => None,
        None => editor.add_keys(block.root()?, Some("amdhsa.version"), &[("amdhsa.target", id.as_str().into())]),
    });
    let mut edits: Vec<_> = keys.map(|edit| editor.located(edit)).collect();
    if is_assembly {
        edits.extend(directives(model, &id)?);
    }
    edits.sort_by_key(|edit| edit.at);
    edits.dedup();
    if edits.is_empty() { Err(format!("the target cannot be written here; {ELSEWHERE}")) } else { Ok(edits) }
}

fn directives(model: &Model, id: &str) -> Result<Vec<TextEdit>, String> {
    let written = model.assembly().directives.iter().filter(|it| it.directive.name == ".amdgcn_target");
    let written: Vec<_> = written.filter(|it| !it.condition.is_uncalled()).collect();
    if written.iter().any(|it| !it.condition.is_certain() || it.name_span.is_expanded() || it.operands_span.substituted)
    {
        return Err(format!("a condition, a macro or an include chooses this file's target; {ELSEWHERE}"));
    }
    if written.is_empty() {
        let start = first_statement(model);
        let text = format!(".amdgcn_target \"{id}\"{}", line_ending(model, Position::in_main(start)));
        return Ok(vec![TextEdit { at: in_main(start..start), text }]);
    }
    let operand = |is_missing: bool| format!("{}\"{id}\"", if is_missing { " " } else { "" });
    let edit = |it: &&crate::model::TopLevelStatement| TextEdit {
        at: model.locate(it.operands_span),
        text: operand(it.operands.is_empty()),
    };
    Ok(written.iter().map(edit).collect())
}

/// The start of the first line below the comments at the top.
fn first_statement(model: &Model) -> usize {
    let excerpt = Excerpt::covering(model, whole_file(model, FileId::MAIN));
    let first = excerpt.statements().find(|statement| statement.code().next().is_some());
    first.map_or(0, |first| first.end() - first.text.trim_start_matches('\u{feff}').len())
}
