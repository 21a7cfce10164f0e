//! The actions at a cursor, besides the fixes that diagnostics carry.

use super::context::{Excerpt, clamp, in_file, line_ending};
use super::{Action, ActionKind, kernels, layout, respelling};
use crate::edit::Editor;
use crate::text::Position;
use crate::{Diagnostic, FileId, Language, Location, Model, Severity, TextEdit, generate, upgrade};

/// `diagnostics` are those that touch `selection`.
pub fn actions(model: &Model, selection: Location, diagnostics: &[Diagnostic]) -> Vec<Action> {
    if !model.is_relevant() || !model.is_current() || model.language() == Language::CodeObject {
        return Vec::new();
    }
    let [cursor, end] =
        [selection.start, selection.end].map(|offset| clamp(model, Position { file: selection.file, offset }));
    let kernel = kernels::at(model, cursor).or_else(|| kernels::at(model, end));
    let mut actions = kernel.as_ref().map(|kernel| layout::lay_out(kernel, diagnostics)).unwrap_or_default();

    let orphan = model.descriptor_at(cursor).filter(|it| model.links().kernels_of(it).is_empty());
    let entry = orphan.and_then(|descriptor| generate::entry_for_descriptor(model, descriptor));
    let bare = kernel.as_ref().filter(|kernel| kernel.descriptor.is_none());
    let descriptor = bare.and_then(|kernel| generate::descriptor_for_entry(model, kernel));
    let host_struct = model.kernel_at(cursor).and_then(|kernel| generate::host_struct_comment(model, &kernel));
    let counted =
        kernel.as_ref().filter(|_| model.descriptor_at(cursor).is_some() || model.kernel_at(cursor).is_some());
    let editor = Editor::new(model);
    let counts = counted.and_then(|kernel| editor.set_register_counts(kernel)).filter(|it| !it.is_empty());
    let counts = counts.map(|all| all.into_iter().map(|it| editor.located(it)).collect());
    let generated = [
        ("Set the register counts from the code", counts),
        ("Write a metadata entry for this descriptor", entry),
        ("Write a descriptor for this entry", descriptor),
        ("Write a C struct of the arguments for the host, in a comment", host_struct),
    ];
    let is_a_fix = |edits: &Vec<TextEdit>| diagnostics.iter().flat_map(|it| &it.fixes).any(|fix| fix.edits == *edits);
    for (title, edits) in generated {
        actions.extend(edits.filter(|edits| !is_a_fix(edits)).map(|edits| Action::rewrite(title, edits)));
    }
    actions.extend(upgrade_to_v5(model, cursor));
    actions.extend(respelling::respell(model, selection.file, diagnostics));

    for action in diagnostics.iter().filter_map(|diagnostic| allow(model, diagnostic)) {
        actions.extend((!actions.contains(&action)).then_some(action));
    }
    actions
}

impl Action {
    pub(super) fn rewrite(title: &str, edits: Vec<TextEdit>) -> Action {
        Action { title: title.to_owned(), kind: ActionKind::Rewrite, edits, notice: None }
    }
}

/// Offered on what V2 has of its own, which spares each move among the instructions a pass over the file.
fn upgrade_to_v5(model: &Model, cursor: Position) -> Option<Action> {
    if !upgrade::is_v2(model) || cursor.file != FileId::MAIN {
        return None;
    }
    let excerpt = Excerpt::around(model, cursor);
    let statement = excerpt.spot(cursor).statement;
    if statement.block.is_none()
        && statement.head().and_then(|it| amdhsa_schemas::top_level_directive(it.text)).is_none()
    {
        return None;
    }
    let upgrade = upgrade::upgrade(model).ok()?;
    let notice = (!upgrade.remarks.is_empty())
        .then(|| "Not everything could be carried over. The comments at the top of the file say what.".to_owned());
    Some(Action { notice, ..Action::rewrite("Upgrade to code object V5", upgrade.with_remarks_as_comments(model)) })
}

/// An error gets none, since the assembler would reject the file all the same.
fn allow(model: &Model, diagnostic: &Diagnostic) -> Option<Action> {
    let mut lines = model.sources().lines_up(diagnostic.at.file, diagnostic.at.start);
    let (line, above) = (lines.next()?, lines.next().map_or("", |above| above.text));
    // A comment would cut a continued line of the preprocessor short.
    if above.ends_with('\\') || model.language() == Language::Json || diagnostic.severity == Severity::Error {
        return None;
    }
    let text = line.text.trim_start_matches('\u{feff}');
    let indent = text.get(..text.len() - text.trim_start_matches([' ', '\t']).len())?;
    // An apostrophe hides the two characters after it from the assembler, even across a line end.
    let indent = if indent.is_empty() && above.ends_with('\'') { " " } else { indent };
    let mark = if model.language().is_assembly() { ';' } else { '#' };
    let (name, start) = (diagnostic.rule.name, line.end() - text.len());
    let comment =
        format!("{indent}{mark} amdhsa-lsp: allow({name}){}", line_ending(model, diagnostic.at.start_position()));
    let action = Action::rewrite(
        &format!("Allow `{name}` on this line"),
        vec![TextEdit { at: in_file(diagnostic.at.file, start..start), text: comment }],
    );
    Some(Action { kind: ActionKind::QuickFix, ..action })
}
