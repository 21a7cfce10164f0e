//! Reads the file as the edits leave it, and requires that they did what was planned and nothing else.

use rustc_hash::FxHashSet;

use super::notes::Note;
use super::plan::Plan;
use crate::asm::expression::Scope;
use crate::asm::{Role, Statement, Statements};
use crate::features::kernels;
use crate::model::{Descriptor, KernargLoad, Kernel};
use crate::proof::{Comparison, Step};
use crate::text::Span;
use crate::{Location, Model, TextEdit};

/// `starts` holds the byte at which each load should now start. Fails with the first place that is not as planned.
pub(super) fn verify(
    kernel: &Kernel<'_>,
    plan: &Plan,
    starts: &[i128],
    edits: &[TextEdit],
    notes: &[Note],
) -> Result<(), Location> {
    let entry = kernel.model.locate(kernel.node.first_line_span());
    let comparison = Comparison::new(kernel.model, edits).ok_or(entry)?;
    let (before, after) = (&comparison.before.model, &comparison.after.model);
    let (old, new) = before.kernel(kernel.index).zip(after.kernel(kernel.index)).ok_or(entry)?;
    let places = new.arguments.iter().map(|argument| argument.slot().map(|slot| slot.start..slot.end));
    if !places.eq(plan.places.iter().cloned().map(Some)) {
        return Err(entry);
    }

    let named: FxHashSet<_> = notes.iter().filter_map(|note| note.at).collect();
    for (index, (load, start)) in loads(&old).iter().zip(starts).enumerate() {
        let at = kernels::outside_macros(before, load.span);
        let is_right = loads(&new).get(index).is_some_and(|new| (new.start.into(), new.bytes) == (*start, load.bytes));
        if !is_right && !named.contains(&at) {
            return Err(at);
        }
    }
    let size = |descriptor: &Descriptor| descriptor.resolved.value("kernarg_size");
    for (other, again) in before.descriptors().iter().zip(after.descriptors()) {
        if size(other) != size(again) && old.descriptor.is_none_or(|own| own.name != other.name) {
            return Err(before.locate(other.span_of("kernarg_size")));
        }
    }

    let own_loads: FxHashSet<_> = loads(&old).iter().map(|load| line_of(before, load.span)).collect();
    let is_expected = |old: Step<'_>, new: Step<'_>| {
        means_the_same(old, new) || own_loads.contains(&line_of(before, old.traced.statement.span()))
    };
    comparison.check(is_expected).map_err(|difference| difference.call.unwrap_or(difference.at))
}

fn loads<'a>(kernel: &Kernel<'a>) -> &'a [KernargLoad] {
    kernel.code().map_or(&[], |code| &code.loads)
}

/// Tells a line from others, and from the other times that the assembler meets it.
fn line_of(model: &Model, span: Span) -> impl Eq + std::hash::Hash + use<> {
    let at = model.locate(span);
    (span.expansion(), at.file, model.sources().line_at(at.file, at.start).start)
}

/// The same words with the same values. What a changed constant does shows in the statements that use it.
fn means_the_same(old: Step<'_>, new: Step<'_>) -> bool {
    let is_judged_apart = |statement: &Statement<'_>| {
        statement.is(".amdhsa_kernarg_size")
            || statement.code().any(|it| [Role::Assigned, Role::Metadata].contains(&it.role))
    };
    let [old, new] = [old, new].map(|step| {
        let statements = Statements::new(step.text).filter(|statement| !is_judged_apart(statement));
        let words = statements.flat_map(|statement| statement.tokens).filter(|token| !token.is_trivia());
        words.map(move |word| {
            let value = || step.scope.resolve(&step.scope.value(word.name())).known();
            (word.text, if word.role == Role::Symbol { value() } else { None })
        })
    });
    old.eq(new)
}
