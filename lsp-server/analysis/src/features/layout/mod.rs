//! Lays out a kernel's arguments after one was added, removed, moved or resized.
//!
//! The list says what is wanted. The offsets that are written say what the code still reads: `history`
//! tells which of them are real, `plan` works out the new ones, and `code` carries the difference to the
//! loads, with `constants` for offsets that are expressions. What cannot be mended for sure is named.

mod code;
mod constants;
mod history;
mod plan;
mod unfollowed;

use history::{Guess, Reading};
use plan::Plan;

use super::actions::located;
use super::{Action, ActionKind, kernels, loads};
use crate::edit::Editor;
use crate::model::{Argument, Kernel};
use crate::yaml::{Kind, Style};
use crate::{FileId, Location, TextEdit};

const TITLE: &str = "Lay out arguments";
/// Further places get their comment, but no part in the notice.
const MOST_NOTES: usize = 8;

/// Something that is left for a person.
struct Note {
    at: Option<Location>,
    /// A clause that starts with its subject.
    message: String,
}

/// Nothing if the layout is right already, and two actions if it is unclear which argument is the new one.
pub(super) fn lay_out(kernel: &Kernel<'_>) -> Vec<Action> {
    let is_whole = kernel.entry(".args").is_some_and(|list| {
        matches!(list.value.kind(), Kind::List | Kind::Empty)
            && !list.value.is_damaged()
            && list.value.items().count() == kernel.arguments.len()
    });
    let is_shared = kernel.model.locate(kernel.node.written_span()).file != FileId::MAIN;
    if kernel.is_v2() || !is_whole || is_shared {
        return Vec::new();
    }
    history::readings(kernel).iter().filter_map(|reading| action(kernel, reading)).collect()
}

fn action(kernel: &Kernel<'_>, reading: &Reading) -> Option<Action> {
    let plan = Plan::new(kernel, &reading.is_new)?;
    let mut edits = argument_edits(kernel, &plan)?;
    let mut notes = Vec::new();
    edits.extend(segment_edits(kernel, &plan, &mut notes));
    (!edits.is_empty()).then_some(())?;
    let (code_edits, code_notes) = code::mend(kernel, &plan);
    edits.extend(code_edits);
    notes.extend(code_notes);
    notes.extend(
        reading.guess.filter(|guess| guess.is_toss_up).and_then(|guess| doubts(kernel, guess)).unwrap_or_default(),
    );
    let notes = merged(notes);
    edits.extend(code::comments(kernel.model, &notes));
    edits.sort_by_key(|edit| edit.at);

    let describe = |index: usize| kernel.arguments.get(index).map(Argument::description).unwrap_or_default();
    let guess = reading.guess.map(|guess| format!(", with {} as the new one", describe(guess.new)));
    let places = match notes.len() {
        0 => String::new(),
        1 => " (1 place to check)".to_owned(),
        count => format!(" ({count} places to check)"),
    };
    Some(Action {
        title: format!("{TITLE}{}{places}", guess.unwrap_or_default()),
        kind: if plan.mends_fault { ActionKind::QuickFix } else { ActionKind::Rewrite },
        edits,
        notice: notice(kernel, &notes),
    })
}

/// One note for each place, in the order of the text.
fn merged(mut notes: Vec<Note>) -> Vec<Note> {
    const LONGEST: usize = 400;
    notes.sort_by_key(|note| (note.at.is_none(), note.at));
    notes.dedup_by(|later, kept| {
        let is_same_place = later.at.is_some() && later.at == kept.at;
        if is_same_place && kept.message.len() < LONGEST && !kept.message.contains(&later.message) {
            kept.message = format!("{}; {}", kept.message, later.message);
        }
        is_same_place
    });
    notes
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
    Some(disputed.map(|load| code::note(kernel.model, load.span, message.clone())).collect())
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
                    let edit = located(kernel.model, editor.replace(old, value)?);
                    edits.push(if node.style() == Style::Flow { in_column(kernel, edit) } else { edit });
                }
                None => absent.push((key, value.into())),
            }
        }
        if !absent.is_empty() {
            edits.push(located(kernel.model, editor.add_keys(*node, Some(".name"), &absent)?));
        }
    }
    Some(edits)
}

fn segment_edits(kernel: &Kernel<'_>, plan: &Plan, notes: &mut Vec<Note>) -> Vec<TextEdit> {
    let wanted =
        [(".kernarg_segment_size", Some(plan.segment_size)), (".kernarg_segment_align", plan.segment_alignment)];
    let is_changed = |(key, value): &(&str, i128)| kernel.integer(key).is_none_or(|old| old.value != *value);
    let mut edits = Vec::new();
    for (key, value) in wanted.into_iter().filter_map(|(key, value)| Some((key, value?))).filter(is_changed) {
        match Editor::new(kernel.model).set(kernel.node, key, value) {
            Some(edit) => edits.push(located(kernel.model, edit)),
            None => {
                let at = kernel.node.get(key).unwrap_or(kernel.node).first_line_span();
                notes.push(code::note(kernel.model, at, format!("`{key}` needs the value {value}")));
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

fn notice(kernel: &Kernel<'_>, notes: &[Note]) -> Option<String> {
    let placed = |note: &Note| match note.at {
        Some(at) => format!("On {}, {}.", kernels::line_name(kernel.model, at), note.message),
        None => format!("Also, {}.", note.message),
    };
    let mut sentences: Vec<_> = notes.iter().take(MOST_NOTES).map(placed).collect();
    sentences.extend(notes.get(MOST_NOTES).map(|_| "The others have FIXME comments.".to_owned()));
    (!notes.is_empty()).then(|| format!("The arguments are laid out, but the code needs you. {}", sentences.join(" ")))
}

#[cfg(test)]
mod tests;
