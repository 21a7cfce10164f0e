//! Reads the upgraded file, and requires that it has the same code and passes the same arguments.

use amdhsa_schemas::generic::{Action, action_of};

use super::Remark;
use super::rewrite::SYMBOLS;
use crate::asm::{Role, Statements};
use crate::model::expand::Traced;
use crate::proof::{Comparison, Program};
use crate::{FileId, Location, Model, TextEdit};

pub(super) fn verify(model: &Model, edits: &[TextEdit]) -> Result<(), Remark> {
    let refusal = |at: Location, what: &str| Remark {
        offset: if at.file == FileId::MAIN { at.start } else { 0 },
        message: format!("under V5 the assembler would make {what} here"),
    };
    let Some(Comparison { before, after }) = Comparison::new(model, edits) else {
        return Err(Remark { offset: 0, message: "the changes overlap".to_owned() });
    };
    let mut upgraded = code_of(&after);
    for (traced, words) in code_of(&before) {
        let is_certain = traced.condition.is_certain();
        if upgraded.next().is_none_or(|(again, new)| new != words || again.condition.is_certain() != is_certain) {
            let difference = before.difference_at(traced.statement.span());
            return Err(refusal(difference.call.unwrap_or(difference.at), "other code"));
        }
    }
    if upgraded.next().is_some() {
        return Err(Remark { offset: 0, message: "under V5 the assembler would make more code".to_owned() });
    }
    for (old, new) in before.model.kernels().zip(after.model.kernels()) {
        let is_described = !old.arguments.is_empty() && old.is_layout_known();
        if is_described && old.name() == new.name() && old.slots_by_offset() != new.slots_by_offset() {
            return Err(refusal(before.model.locate(old.node.first_line_span()), "other arguments"));
        }
    }
    Ok(())
}

/// The instructions and data, each as its words, with V2's symbols under their later names.
fn code_of(program: &Program) -> impl Iterator<Item = (&Traced, Vec<&str>)> {
    program.trace.iter().filter_map(|traced| {
        let statement = Statements::new(traced.statement.text()).next()?;
        let head = statement.head()?;
        // The upgrade adds alignments.
        let is_data = action_of(head.text) == Action::Data && !head.text.contains("align");
        let later = |word| SYMBOLS.iter().find(|(old, _)| *old == word).map_or(word, |(_, new)| *new);
        let words = std::iter::once(head).chain(statement.operands()).map(|token| later(token.text));
        (head.role == Role::Mnemonic || is_data).then(|| (traced, words.collect()))
    })
}
