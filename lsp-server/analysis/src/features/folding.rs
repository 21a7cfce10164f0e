//! What can be folded: blocks, macros, conditions, comments, a kernel's code and the collections of metadata.

use super::context::{Excerpt, in_file, whole_file};
use super::outline;
use crate::asm::{Construct, Nesting, Role};
use crate::yaml::Node;
use crate::{FileId, Location, Model};

/// Each spans several lines, and starts on the line that stays in view.
pub fn folds(model: &Model, file: FileId) -> Vec<Location> {
    let mut folds: Vec<_> = outline::code(model).collect();
    if model.is_relevant() && model.language().has_statements() {
        add_directives(model, file, &mut folds);
    }
    let mut pending: Vec<Node<'_>> = model.blocks().iter().filter_map(|block| block.root()).collect();
    while let Some(node) = pending.pop() {
        let entries = node.entries().map(|entry| (entry.key, entry.value));
        for (first, value) in entries.chain(node.items().map(|item| (item, item))).filter(|(_, it)| it.text().is_none())
        {
            let (first, last) = (model.locate(first.written_span()), model.locate(value.written_span()));
            folds.extend(
                (first.start < last.end && first.file == last.file).then_some(Location { end: last.end, ..first }),
            );
            pending.push(value);
        }
    }
    folds.retain(|at| at.file == file && model.sources().slice(*at).contains(['\n', '\r']));
    // Editors keep one fold for a line, which should be the outermost.
    folds.sort_by_key(|at| (at.start, std::cmp::Reverse(at.end)));
    folds.dedup_by_key(|at| at.start);
    folds
}

/// The line that closes a fold stays in view.
fn add_directives(model: &Model, file: FileId, folds: &mut Vec<Location>) {
    let excerpt = Excerpt::covering(model, whole_file(model, file));
    let comments = excerpt.statements_holding("/*").flat_map(|statement| statement.tokens);
    folds.extend(comments.filter(|token| token.role == Role::Comment).map(|comment| in_file(file, comment.range())));
    // The preprocessor's conditions need not nest with the assembler's constructs.
    let (mut open, mut open_in_preprocessor) = (Vec::new(), Vec::new());
    for statement in excerpt.statements().directives() {
        let Some(nesting @ (Nesting::Opens(construct) | Nesting::Continues(construct) | Nesting::Closes(construct))) =
            statement.nesting()
        else {
            continue;
        };
        let open = if construct == Construct::PreprocessorCondition { &mut open_in_preprocessor } else { &mut open };
        if nesting != Nesting::Opens(construct) {
            let above = model.sources().line_at(file, statement.start.saturating_sub(1));
            folds.extend(open.pop().map(|start| in_file(file, start..above.end().max(start))));
        }
        if nesting != Nesting::Closes(construct) {
            open.push(statement.start);
        }
    }
}
