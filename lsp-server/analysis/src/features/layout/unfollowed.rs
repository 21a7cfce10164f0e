//! Code that may read arguments in a way that cannot be followed, and so is left to a person.

use rustc_hash::FxHashMap;

use super::notes::{Earlier, Note, SKIPPED, UNFOLLOWED};
use super::plan::Plan;
use crate::asm::{Construct, Nesting, Role};
use crate::features::context::{Excerpt, in_file, whole_files};
use crate::model::{Descriptor, Kernel};
use crate::{Location, Model};

pub(super) fn notes(kernel: &Kernel<'_>, descriptor: &Descriptor, plan: &Plan, earlier: &Earlier<'_>) -> Vec<Note> {
    let (model, code) = (kernel.model, &descriptor.code);
    let unresolved = code.unresolved_loads.iter().map(|span| Note::on(model, *span, UNFOLLOWED.to_owned()));
    let skipped =
        skipped_loads(model, descriptor).into_iter().map(|at| Note { at: Some(at), message: SKIPPED.to_owned() });
    let mut notes: Vec<_> = unresolved.chain(skipped).collect();
    if !plan.has_moves() {
        // Which of two arguments with one offset is the old one was judged without these loads.
        let mut slots = kernel.slots_by_offset().iter();
        let was_contested =
            slots.any(|slot| plan.moves_in(slot.start..slot.end).any(|moved| moved.argument != slot.argument));
        // Otherwise nothing is new to check, but only a person can tell that an earlier check is done.
        let is_open =
            |note: &Note| note.at.is_some_and(|at| earlier.clauses_at(at).any(|clause| clause == note.message));
        notes.retain(|note| was_contested || is_open(note));
        return notes;
    }

    let first_moved = plan.moves.iter().find(|moved| moved.shift != 0).map_or(0, |moved| moved.old.start);
    let advanced = code.pointer_advances.iter().find(|add| i128::from(**add) >= first_moved);
    let is_preloaded = descriptor.resolved.is_on("user_sgpr_kernarg_preload_length") == Some(true);
    let general = [
        advanced.map(|add| {
            format!("the code adds {add} to the kernarg pointer, and only scalar loads through that sum were moved")
        }),
        (code.loads.is_empty() && code.unresolved_loads.is_empty() && !is_preloaded)
            .then(|| "no load of an argument was found, so none was moved".to_owned()),
        (!model.knows_all_symbols())
            .then(|| "part of the program is out of sight, and loads there were not moved".to_owned()),
    ];
    notes.extend(general.into_iter().flatten().map(|message| Note { at: None, message }));
    notes
}

/// The kernel's own text, or a macro's.
#[derive(Default)]
struct Body {
    calls: Vec<String>,
    skipped_loads: Vec<Location>,
}

/// The scalar loads that the assembler never meets, under the kernel's label and in the macros that are named there.
fn skipped_loads(model: &Model, descriptor: &Descriptor) -> Vec<Location> {
    let mut macros: FxHashMap<&str, Body> =
        model.assembly().macros.iter().map(|it| (&*it.name, Body::default())).collect();
    let mut own = Body::default();
    for file in whole_files(model) {
        let (excerpt, mut open_macros) = (Excerpt::covering(model, file), Vec::new());
        for statement in excerpt.statements() {
            match statement.nesting() {
                Some(Nesting::Opens(Construct::Macro)) => open_macros.push(statement.with_role(Role::MacroName).next()),
                Some(Nesting::Closes(Construct::Macro)) => _ = open_macros.pop(),
                _ => {}
            }
            let Some(head) = statement.head() else { continue };
            let at = in_file(file.file, head.start..statement.operand_range().end);
            let is_call = macros.contains_key(head.text);
            let is_load = head.text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("s_load_"));
            if !is_call && (!is_load || model.encounters(at.start_position()).next().is_some()) {
                continue;
            }
            let is_own =
                || model.descriptor_of_code_at(at.start_position()).is_some_and(|it| it.name == descriptor.name);
            let body = match open_macros.last() {
                Some(name) => name.and_then(|name| macros.get_mut(name.text)),
                None => is_own().then_some(&mut own),
            };
            match body {
                Some(body) if is_call => body.calls.push(head.text.to_owned()),
                Some(body) => body.skipped_loads.push(at),
                None => {}
            }
        }
    }
    while let Some(name) = own.calls.pop() {
        let called = macros.remove(name.as_str()).unwrap_or_default();
        own.calls.extend(called.calls);
        own.skipped_loads.extend(called.skipped_loads);
    }
    own.skipped_loads
}
