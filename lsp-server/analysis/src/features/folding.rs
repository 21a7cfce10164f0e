//! What can be folded: blocks, macros, conditions, comments, a kernel's code and the collections of metadata.

use super::context::{Region, Statement, head_of, in_main, lines_beside_code};
use super::{OutlineKind, workspace_symbols};
use crate::yaml::Node;
use crate::{FileId, Location, Model};

/// Each spans several lines, and starts on the line that stays in view.
pub fn folds(model: &Model) -> Vec<Location> {
    let code = workspace_symbols(model).into_iter().filter(|item| item.kind == OutlineKind::Code);
    let mut folds: Vec<_> = code.map(|item| item.whole).collect();
    if model.is_relevant() && model.language().is_assembly() {
        add_directives(model, &mut folds);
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
    folds.retain(|at| at.file == FileId::MAIN && model.sources().slice(*at).contains(['\n', '\r']));
    // Editors keep one fold for a line, which should be the outermost.
    folds.sort_by_key(|at| (at.start, std::cmp::Reverse(at.end)));
    folds.dedup_by_key(|at| at.start);
    folds
}

/// The line that closes a fold stays in view.
fn add_directives(model: &Model, folds: &mut Vec<Location>) {
    let (mut open, mut comment) = (Vec::new(), None);
    for line in lines_beside_code(model, in_main(0..model.sources().len(FileId::MAIN)), "/*") {
        let is_hidden = comment.is_some();
        if line.text.as_bytes().contains(&b'*') {
            match (comment, Statement::continuing(line, is_hidden).leaves_comment_open) {
                (None, true) => comment = Some(line.start),
                (Some(_), false) => folds.extend(comment.take().map(|start| in_main(start..line.end()))),
                _ => {}
            }
        }
        let head = if is_hidden { "" } else { head_of(line.text) };
        let is_arm = head.starts_with(".else");
        if is_arm || head.starts_with(".end_") || matches!(head, ".endif" | ".endr" | ".endm" | ".endmacro") {
            let above = model.sources().line_at(FileId::MAIN, line.start.saturating_sub(1));
            folds.extend(open.pop().map(|start| in_main(start..above.end())));
        }
        let opens_block = !is_hidden && Region::after(line).is_some_and(|region| region != Region::Code);
        if is_arm || opens_block || head.starts_with(".if") || matches!(head, ".macro" | ".rept" | ".irp" | ".irpc") {
            open.push(line.start);
        }
    }
}
