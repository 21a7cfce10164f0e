//! Where a fault between two instructions is shown, and where the fix puts its instructions.

use crate::Model;
use crate::diagnostic::{Finding, Report};
use crate::edit::{self, Edit, Editor};
use crate::model::code_facts::Gap;
use crate::rules::Rule;
use crate::text::Span;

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
