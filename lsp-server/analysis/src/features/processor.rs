//! The edit that names a file's processor.

use super::actions::located;
use super::context::{Statement, clamp, in_main, line_ending};
use crate::diagnostic::quoted;
use crate::edit::Editor;
use crate::model::target::Target;
use crate::{Analysis, FileId, Language, TextEdit};

const ELSEWHERE: &str = "set `mcpu` in `.amdhsa-lsp.yaml` or in the editor's settings instead";

/// Writes `.amdgcn_target` in assembly, and `amdhsa.target` in YAML and JSON or where it stands already.
pub fn set_processor(analysis: &Analysis, offset: usize, mcpu: &str) -> Result<Vec<TextEdit>, String> {
    let id = Target::resolve(Some(mcpu), &analysis.options().mattr, None).id();
    let id = id.ok_or_else(|| format!("{} is not a processor", quoted(mcpu)))?;
    if analysis.language() == Language::CodeObject {
        return Err("a code object cannot be edited".to_owned());
    }
    if crate::upgrade::is_v2(analysis) {
        return Err(format!("code object V2 has no target to write; {ELSEWHERE}"));
    }
    let (editor, is_assembly) = (Editor::new(analysis), analysis.language().is_assembly());
    let own = analysis.block_at(clamp(analysis, offset)).or(analysis.blocks().first());
    let keys = analysis.blocks().iter().filter_map(|block| match block.root()?.get("amdhsa.target") {
        Some(value) => editor.replace(value, id.as_str()),
        None if is_assembly || !own.is_some_and(|own| std::ptr::eq(own, block)) => None,
        None => editor.add_keys(block.root()?, Some("amdhsa.version"), &[("amdhsa.target", id.as_str().into())]),
    });
    let mut edits: Vec<_> = keys.map(|edit| located(analysis, edit)).collect();
    if is_assembly {
        edits.extend(directives(analysis, &id)?);
    }
    edits.sort_by_key(|edit| edit.at);
    edits.dedup();
    if edits.is_empty() { Err(format!("the target cannot be written here; {ELSEWHERE}")) } else { Ok(edits) }
}

fn directives(analysis: &Analysis, id: &str) -> Result<Vec<TextEdit>, String> {
    let written = analysis.assembly().directives.iter().filter(|it| it.directive.name == ".amdgcn_target");
    let written: Vec<_> = written.filter(|it| !it.condition.is_uncalled()).collect();
    if written.iter().any(|it| !it.condition.is_certain() || it.name_span.is_expanded() || it.operands_span.substituted)
    {
        return Err(format!("a condition, a macro or an include chooses this file's target; {ELSEWHERE}"));
    }
    if written.is_empty() {
        let start = first_statement(analysis);
        let text = format!(".amdgcn_target \"{id}\"{}", line_ending(analysis, start));
        return Ok(vec![TextEdit { at: in_main(start..start), text }]);
    }
    let operand = |is_missing: bool| format!("{}\"{id}\"", if is_missing { " " } else { "" });
    let edit = |it: &&crate::model::TopLevelStatement| TextEdit {
        at: analysis.locate(it.operands_span),
        text: operand(it.operands.is_empty()),
    };
    Ok(written.iter().map(edit).collect())
}

/// The start of the first line below the comments at the top.
fn first_statement(analysis: &Analysis) -> usize {
    let (mut in_comment, mut start) = (false, 0);
    for line in analysis.sources().lines_down(FileId::MAIN, 0) {
        let statement = Statement::continuing(line, in_comment);
        let is_preprocessed =
            analysis.language() == Language::PreprocessedAssembly && line.text.trim_start().starts_with('#');
        if !in_comment {
            start = line.start + (line.text.len() - line.text.trim_start_matches('\u{feff}').len());
        }
        if statement.end > line.start || is_preprocessed {
            break;
        }
        in_comment = statement.leaves_comment_open;
    }
    start
}
