//! Lays out a kernel's arguments after one was added, removed, moved or resized.
//!
//! The list says what is wanted. The offsets that are written say what the code still reads: `history`
//! tells which of them are real, `plan` works out the new ones, and `code` carries the difference to the
//! loads, with `constants` for offsets that are expressions. What cannot be mended for sure is named,
//! by `notes`, and `verify` reads the result.

mod code;
mod constants;
mod history;
mod notes;
mod plan;
mod sums;
mod unfollowed;
mod verify;

use constants::Freedom;
use history::{Guess, Reading};
use notes::{Earlier, Note};
use plan::Plan;

use super::{Action, ActionKind, kernels, loads};
use crate::edit::Editor;
use crate::model::{Argument, Kernel};
use crate::yaml::{Kind, Style};
use crate::{Diagnostic, FileId, Location, TextEdit, rules};

const TITLE: &str = "Lay out arguments";

/// Nothing if the layout is right already, and two actions if it is unclear which argument is the new one.
/// It is a quick fix if it mends one of `diagnostics`.
pub(super) fn lay_out(kernel: &Kernel<'_>, diagnostics: &[Diagnostic]) -> Vec<Action> {
    let is_whole = kernel.entry(".args").is_some_and(|list| {
        matches!(list.value.kind(), Kind::List | Kind::Empty)
            && !list.value.is_damaged()
            && list.value.items().count() == kernel.arguments.len()
    });
    let is_shared = kernel.model.locate(kernel.node.written_span()).file != FileId::MAIN;
    if kernel.is_v2() || !is_whole || is_shared {
        return Vec::new();
    }
    let is_fix = diagnostics.iter().any(|diagnostic| is_about_layout(kernel, diagnostic));
    let kind = if is_fix { ActionKind::QuickFix } else { ActionKind::Rewrite };
    let earlier = Earlier::of(kernel.model);
    history::readings(kernel).iter().filter_map(|reading| action(kernel, reading, &earlier, kind)).collect()
}

/// Whether it is a fault of the arguments' places, or an error in an argument that has no place yet.
fn is_about_layout(kernel: &Kernel<'_>, diagnostic: &Diagnostic) -> bool {
    let position = diagnostic.at.start_position();
    let is_in = |argument: &Argument<'_>| kernel.model.locate(argument.node.written_span()).holds(position);
    let is_about_place = [".offset", ".size"].iter().any(|key| diagnostic.message.contains(key));
    rules::is_about_layout(diagnostic.rule)
        || (is_about_place && kernel.arguments.iter().any(|argument| argument.slot().is_none() && is_in(argument)))
}

fn action(kernel: &Kernel<'_>, reading: &Reading, earlier: &Earlier<'_>, kind: ActionKind) -> Option<Action> {
    let plan = Plan::new(kernel, &reading.is_new)?;
    let mut edits = argument_edits(kernel, &plan)?;
    let mut notes = Vec::new();
    edits.extend(segment_edits(kernel, &plan, &mut notes));
    let changes_layout = !edits.is_empty();
    if !changes_layout && earlier.is_empty() {
        return None;
    }
    notes.extend(
        reading.guess.filter(|guess| guess.is_toss_up).and_then(|guess| doubts(kernel, guess)).unwrap_or_default(),
    );
    if !changes_layout {
        let notes = notes::merged(code::mend(kernel, &plan, earlier, Freedom::OperandsOnly).notes);
        return tidy_action(earlier.edits(kernel, &notes));
    }
    let attempt = |freedom| {
        let mended = code::mend(kernel, &plan, earlier, freedom);
        let notes = notes::merged(notes.iter().cloned().chain(mended.notes).collect());
        let mut edits = [edits.clone(), mended.edits, earlier.edits(kernel, &notes)].concat();
        edits.sort_by_key(|edit| edit.at);
        verify::verify(kernel, &plan, &mended.starts, &edits, &notes).map(|()| (edits, notes))
    };
    // A macro may put the name of a constant together, so that only the result shows who else uses it.
    let (edits, notes) = match attempt(Freedom::ConstantsToo).or_else(|_| attempt(Freedom::OperandsOnly)) {
        Ok(verified) => verified,
        Err(at) => {
            let line = kernels::line_name(kernel.model, at);
            let notice = Some(format!("Nothing is changed, since {line} would not come out as it should."));
            return Some(Action { notice, ..Action::rewrite(&format!("{TITLE} (not possible)"), Vec::new()) });
        }
    };

    let describe = |index: usize| kernel.arguments.get(index).map(Argument::description).unwrap_or_default();
    let guess = reading.guess.map(|guess| format!(", with {} as the new one", describe(guess.new)));
    let places = match notes.len() {
        0 => String::new(),
        1 => " (1 place to check)".to_owned(),
        count => format!(" ({count} places to check)"),
    };
    let title = format!("{TITLE}{}{places}", guess.unwrap_or_default());
    Some(Action { title, kind, edits, notice: notes::notice(kernel.model, &notes) })
}

/// With the layout right, all that is left to do is to take away the comments that no longer hold.
fn tidy_action(mut comments: Vec<TextEdit>) -> Option<Action> {
    comments.retain(|edit| edit.text.is_empty());
    (!comments.is_empty())
        .then(|| Action::rewrite(&format!("{TITLE}: remove the FIXME comments that no longer hold"), comments))
}

/// The loads that are wrong if the guess is.
fn doubts(kernel: &Kernel<'_>, guess: Guess) -> Option<Vec<Note>> {
    let (new, old) = (kernel.arguments.get(guess.new)?, kernel.arguments.get(guess.old)?);
    let (slot, new, old) = (old.slot()?, new.description(), old.description());
    let message =
        format!("this load was taken to read {old}; if it reads {new}, undo and lay out with {old} as the new one");
    let disputed = kernel.code()?.loads.iter().filter(|load| {
        let bytes = loads::bytes_of(load);
        bytes.start < slot.end && slot.start < bytes.end
    });
    Some(disputed.map(|load| Note::on(kernel.model, load.span, message.clone())).collect())
}

/// `None` if one of them cannot be written, as when a macro's argument supplies the value.
fn argument_edits(kernel: &Kernel<'_>, plan: &Plan) -> Option<Vec<TextEdit>> {
    let (editor, mut edits) = (Editor::new(kernel.model), Vec::new());
    for (Argument { node, .. }, place) in kernel.arguments.iter().zip(&plan.places) {
        let mut absent = Vec::new();
        for (key, value) in [(".offset", place.start), (".size", place.end - place.start)] {
            match node.get(key) {
                Some(old) if old.integer() == Some(value) => {}
                Some(old) => {
                    let edit = editor.located(editor.replace(old, value)?);
                    edits.push(if node.style() == Style::Flow { in_column(kernel, edit) } else { edit });
                }
                None => absent.push((key, value.into())),
            }
        }
        if !absent.is_empty() {
            edits.push(editor.located(editor.add_keys(*node, Some(".name"), &absent)?));
        }
    }
    Some(edits)
}

fn segment_edits(kernel: &Kernel<'_>, plan: &Plan, notes: &mut Vec<Note>) -> Vec<TextEdit> {
    let wanted =
        [(".kernarg_segment_size", Some(plan.segment_size)), (".kernarg_segment_align", plan.segment_alignment)];
    let is_changed = |(key, value): &(&str, i128)| kernel.integer(key).is_none_or(|old| old.value != *value);
    let (editor, mut edits) = (Editor::new(kernel.model), Vec::new());
    for (key, value) in wanted.into_iter().filter_map(|(key, value)| Some((key, value?))).filter(is_changed) {
        match editor.set(kernel.node, key, value) {
            Some(edit) => edits.push(editor.located(edit)),
            None => {
                let at = kernel.node.get(key).unwrap_or(kernel.node).first_line_span();
                notes.push(Note::on(kernel.model, at, format!("`{key}` needs the value {value}")));
            }
        }
    }
    edits
}

/// Keeps the last digit in its column, where blanks before the number show that there is one.
fn in_column(kernel: &Kernel<'_>, edit: TextEdit) -> TextEdit {
    let at = Location { start: edit.at.start.saturating_sub(2), ..edit.at };
    let width = edit.at.range().len() + 1;
    if kernel.model.sources().slice(at).starts_with("  ") && edit.text.len() <= width {
        return TextEdit { at: Location { start: at.start + 1, ..at }, text: format!("{:>width$}", edit.text) };
    }
    edit
}

#[cfg(test)]
mod tests;
