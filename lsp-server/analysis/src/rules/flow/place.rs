//! Where a fault between two instructions is shown, and where the fix puts its instructions.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Model;
use crate::diagnostic::{Finding, Report};
use crate::edit::{self, Edit, Editor};
use crate::model::code_facts::Gap;
use crate::rules::Rule;
use crate::text::Span;

/// Of the faults of one kind that a repetition or a macro shows at one place, the worst. Its fix cures them all.
pub(super) fn worst_at_each<'a, T, Kind: Eq + Hash>(
    model: &Model,
    faults: &'a [T],
    describe: impl Fn(&T) -> ([Span; 2], Kind),
    is_worse: impl Fn(&T, &T) -> bool,
) -> Vec<&'a T> {
    let (mut worst, mut places) = (Vec::new(), FxHashMap::default());
    for fault in faults {
        let ([earlier, later], kind) = describe(fault);
        let shown = model.sources().call_without(later, earlier).unwrap_or(later);
        let places_of_fault = [shown, later].map(|span| model.locate(span).start_position());
        let index = *places.entry((places_of_fault.map(|at| (at.file, at.offset)), kind)).or_insert(worst.len());
        match worst.get_mut(index) {
            Some(known) if is_worse(fault, *known) => *known = fault,
            Some(_) => {}
            None => worst.push(fault),
        }
    }
    worst
}

/// Reports at `later` or, if that is in a macro and `earlier` is not, at the call, since the macro itself is sound.
pub(super) fn report<'r>(
    model: &Model,
    rule: &'static Rule,
    [earlier, later]: [Span; 2],
    message: String,
    report: &'r mut Report,
) -> &'r mut Finding {
    match model.sources().call_without(later, earlier) {
        Some(call) => report.by(rule, call, message).label(later, "the instruction in the macro"),
        None => report.by(rule, later, message),
    }
}

/// Offers to put statements into a gap. Before the first instruction of a macro, they go above its call.
pub(super) fn offer_insertion(model: &Model, gap: Option<Gap>, statements: &[String], finding: &mut Finding) {
    let Some(Gap { first_word, previous }) = gap else { return };
    let at = model.sources().call_without(first_word, previous).unwrap_or(first_word);
    let edits = edit::all(statements.iter().map(|statement| Editor::new(model).add_statement_above(at, statement)));
    let joined = edits.into_iter().reduce(|all, edit| Edit { text: all.text + &edit.text, ..all });
    finding.fix(format!("Insert `{}`", statements.join("` and `")), joined);
}
