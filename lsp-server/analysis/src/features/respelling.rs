//! The action that gives every instruction of a file the spelling of its processor.

use std::collections::BTreeSet;

use super::{Action, ActionKind};
use crate::edit::Editor;
use crate::{Diagnostic, FileId, Location, Model, TextEdit};

/// `diagnostics` are those at the cursor. Beside one that it mends, the action is a quick fix.
pub(super) fn respell(model: &Model, file: FileId, diagnostics: &[Diagnostic]) -> Option<Action> {
    let editor = Editor::new(model);
    let fixes = model.faults().filter_map(|fault| fault.fixes.iter().find(|fix| fix.respells));
    let fixes = fixes.map(|fix| fix.edits.iter().map(|edit| editor.located(edit.clone())).collect::<Vec<_>>());
    let (mut here, elsewhere): (Vec<_>, Vec<_>) =
        fixes.partition(|edits| edits.iter().all(|edit| edit.at.file == file));
    // A line in a macro has its fix once for each call.
    here.sort_by_key(|edits| edits.iter().map(|edit| edit.at).min());
    here.dedup();
    let (mut edits, mut reached) = (Vec::<TextEdit>::new(), None::<Location>);
    for fix in here {
        let (first, last) = (fix.iter().map(|edit| edit.at).min()?, fix.iter().map(|edit| edit.at).max()?);
        if reached.is_none_or(|reached| reached.end <= first.start && reached != first) {
            edits.extend(fix);
            reached = Some(last);
        }
    }
    if edits.is_empty() {
        return None;
    }
    let others: BTreeSet<_> = elsewhere.iter().flatten().map(|edit| model.sources().path(edit.at.file)).collect();
    let names: Vec<_> = others.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy()).collect();
    let notice = (!names.is_empty()).then(|| format!("Instructions in {} are left as they are.", names.join(", ")));
    let processor = model.target().processor_name().unwrap_or("its processor");
    let is_beside_fix = diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes).any(|fix| fix.respells);
    let kind = if is_beside_fix { ActionKind::QuickFix } else { ActionKind::Rewrite };
    Some(Action { kind, notice, ..Action::rewrite(&format!("Respell the whole file for {processor}"), edits) })
}
