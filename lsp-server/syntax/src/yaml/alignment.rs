//! Finds the line that is out of step with its neighbours. The parser often stumbles only on the next one.

use super::error::{Problem, SyntaxError};
use super::recovery::{Repair, RepairKind, has_content, item_start};
use crate::text::{Line, line_around, lines_from};

/// How many lines around a fault are compared.
const REACH: usize = 64;

/// `at` is a fault at the start of a line. Returns `None` unless the lines around agree on another reading.
pub(super) fn odd_line_out(text: &str, at: usize) -> Option<(SyntaxError, Repair)> {
    let line = Some(line_around(text, at)).filter(|line| at == line.start + line.indent())?;
    let previous = above(text, line).next()?;
    if let Some(found) = misplaced_dash(text, line).or_else(|| misplaced_dash(text, previous)) {
        return Some(found);
    }
    let is_odd = match (is_item(previous), is_item(line)) {
        (true, true) => {
            let is_first = above(text, previous).next().is_some_and(|parent| parent.text.trim_end().ends_with(':'));
            is_first && previous.indent() != line.indent() && has_sibling_below(text, line)
        }
        (false, _) => {
            let column = |other: Line<'_>| if is_item(line) { other.indent() } else { key_column(other) };
            let sibling = above(text, previous).find(|other| other.indent() <= line.indent());
            previous.indent() < line.indent()
                && has_value(previous)
                && sibling.is_some_and(|other| column(other) == line.indent() && (is_item(other) || !is_item(line)))
        }
        (true, false) => false,
    };
    is_odd.then(|| blame(previous, previous.start + previous.indent(), RepairKind::Lines))
}

/// An item's first line, when the keys below it agree on another column.
fn misplaced_dash(text: &str, line: Line<'_>) -> Option<(SyntaxError, Repair)> {
    let next = below(text, line).next().filter(|next| !is_item(*next) && next.indent() != key_column(line))?;
    let column = next.indent().checked_sub(2).filter(|column| *column != line.indent() && *column < line.text.len())?;
    let is_block_map = is_item(line) && has_value(line) && !line.text.contains('{');
    let agrees = match above(text, line).find(|other| other.indent() <= column) {
        Some(sibling) if is_item(sibling) => sibling.indent() == column && key_column(sibling) == next.indent(),
        parent => {
            parent == above(text, line).next().filter(|parent| !has_value(*parent))
                && parent.is_some()
                && has_sibling_below(text, next)
        }
    };
    (is_block_map && agrees).then(|| blame(line, line.start, RepairKind::MovedDash { column }))
}

fn blame(line: Line<'_>, repair_from: usize, kind: RepairKind) -> (SyntaxError, Repair) {
    let (start, content) = (line.start + line.indent(), line.text.trim_start_matches([' ', '\t']));
    let length = if is_item(line) { 1 } else { content.find(':').unwrap_or(content.len()) };
    (SyntaxError::new(Problem::OutOfLine, start..start + length), Repair { range: repair_from..line.end(), kind })
}

fn above<'a>(text: &'a str, line: Line<'a>) -> impl Iterator<Item = Line<'a>> {
    let lines = std::iter::successors(Some(line), |line| Some(line_around(text, line.start.checked_sub(1)?)));
    lines.skip(1).take(REACH).filter(|line| has_content(*line))
}

fn below<'a>(text: &'a str, line: Line<'_>) -> impl Iterator<Item = Line<'a>> {
    lines_from(text, line.start).skip(1).take(REACH).filter(|line| has_content(*line))
}

fn has_sibling_below(text: &str, line: Line<'_>) -> bool {
    let next = below(text, line).find(|next| next.indent() <= line.indent());
    next.is_some_and(|next| next.indent() == line.indent() && is_item(next) == is_item(line))
}

pub(super) fn is_item(line: Line<'_>) -> bool {
    key_column(line) > line.indent()
}

fn key_column(line: Line<'_>) -> usize {
    item_start(line) - line.start
}

fn has_value(line: Line<'_>) -> bool {
    line.text.trim_end().contains(": ")
}
