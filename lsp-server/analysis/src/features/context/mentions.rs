//! One pass over a stretch of text that finds where a word may name a symbol: in statements, and in the values of
//! metadata that hold a symbol.

use amdhsa_schemas::{Format, Key, Map, root};

use super::document::Document;
use super::{Excerpt, Scalar, in_file};
use crate::asm::{BlockKind, Role, Statement};
use crate::yaml::{Draft, Kind, Node, Tag};
use crate::{Location, Model};

pub enum Mention<'a> {
    Statement(&'a Statement<'a>),
    Value(Scalar, Format),
}

/// Visits what has a byte in `within`, and holds `wanted`.
pub fn mentions(model: &Model, within: Location, wanted: &str, mut visit: impl FnMut(Mention<'_>)) {
    if !model.language().has_statements() {
        for block in model.blocks() {
            let at = model.locate(block.span);
            let part = Location { start: at.start.max(within.start), end: at.end.min(within.end), ..within };
            if part.start <= part.end {
                values(&Excerpt::around(model, part.start_position()), (part, block.format), wanted, &mut visit);
            }
        }
        return;
    }
    let (excerpt, mut parsed_until) = (Excerpt::covering(model, within), 0);
    let statements = excerpt.statements_holding(wanted).take_while(|statement| statement.start <= within.end);
    for statement in statements.filter(|statement| within.start < statement.end()) {
        visit(Mention::Statement(&statement));
        if let Some(BlockKind::Metadata(format)) = statement.block
            && parsed_until <= statement.start
            && statement.with_role(Role::Metadata).any(|line| line.text.contains(wanted))
        {
            let rest = in_file(within.file, statement.start..end_of_block(&excerpt, &statement).min(within.end));
            values(&Excerpt::covering(model, rest), (rest, format), wanted, &mut visit);
            parsed_until = rest.end;
        }
    }
}

pub fn names_symbol(table: &Map, key: &Key) -> bool {
    matches!(table.name.as_str(), "kernel" | "attributes" | "global")
        && matches!(key.v3_name(), ".name" | ".symbol" | ".device_enqueue_symbol")
}

fn end_of_block(excerpt: &Excerpt<'_>, inside: &Statement<'_>) -> usize {
    let mut statements = excerpt.statements_after(inside);
    statements.find(|statement| statement.block != inside.block).map_or(excerpt.at.end, |closing| closing.start)
}

fn values(
    excerpt: &Excerpt<'_>,
    (within, format): (Location, Format),
    wanted: &str,
    visit: &mut impl FnMut(Mention<'_>),
) {
    let document = Document::covering(excerpt, format, within);
    let Some(draft) = Draft::parse(document.text.clone(), document.llvm) else { return };
    let mut pending: Vec<(Node<'_>, &Map)> = draft.tree.root().map(|it| (it, root(format))).into_iter().collect();
    while let Some((node, table)) = pending.pop() {
        pending.extend(node.items().map(|item| (item, table)));
        for (key, value) in node.entries().filter_map(|entry| Some((table.key(entry.name())?, entry.value))) {
            pending.extend(key.map.as_ref().map(|table| (value, table)));
            if value.kind() == Kind::Scalar && names_symbol(table, key) {
                let start = draft.given_offset(value.range().start);
                let scalar = Scalar::new(&document, start..start + value.range().len(), value.tag() != Tag::None);
                if scalar.text.contains(wanted) && (within.start..=within.end).contains(&scalar.at.start) {
                    visit(Mention::Value(scalar, format));
                }
            }
        }
    }
}
