//! Finds the cause of a syntax fault, and takes the least text out of the parser's way.
//!
//! The text is then parsed again, so that one broken line hides nothing else. A repair writes
//! spaces over the text, and so keeps every offset.

use std::ops::Range;

use super::alignment::{is_item, odd_line_out};
use super::error::{Context, FlowContext, Problem, SyntaxError};
use super::scanner::TokenKind;
use super::tree::{DAMAGED, Kind, RawNode, Style};
use crate::text::{Line, line_around, line_end, lines_from};

const PLACEHOLDER: char = '~';
/// How far a fault may lie after the stray line that causes it.
const STRAY_LINE_REACH: usize = 400;

#[derive(Clone, Debug)]
pub(super) struct Repair {
    pub range: Range<usize>,
    pub kind: RepairKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RepairKind {
    /// Nothing of value is lost.
    Spaces,
    /// A value or an item becomes unknown.
    Placeholder,
    /// An entry in brackets becomes unknown.
    FlowEntry,
    /// The first line of a list item is lost.
    ItemStart,
    /// The same, and its dash goes to this column.
    MovedDash { column: usize },
    /// Lines are lost from one of the collections around them.
    Lines,
}

/// Returns the fault as it is best reported, and its repair.
pub(super) fn diagnose(fault: &SyntaxError, context: &Context, text: &str) -> (SyntaxError, Repair) {
    let previous = context.previous;
    let previous_text = text.get(previous.range()).unwrap_or_default();
    let runs_on = line_end(previous_text, 0) < previous_text.len();
    let quote = match (&fault.problem, previous.kind) {
        (Problem::UnclosedQuote, _) => Some(fault.at.start),
        (_, TokenKind::Scalar(Style::SingleQuoted | Style::DoubleQuoted)) if runs_on => Some(previous.start),
        _ => None,
    };
    if let Some(quote) = quote {
        let repair = Repair { range: quote..line_end(text, quote), kind: RepairKind::Placeholder };
        return (SyntaxError::new(Problem::UnclosedQuote, quote..quote + 1), repair);
    }
    if fault.problem == Problem::TabIndentation {
        let line = line_around(text, fault.at.start);
        let range = line.start..line.start + line.indent();
        return (SyntaxError::new(Problem::TabIndentation, range.clone()), Repair { range, kind: RepairKind::Spaces });
    }
    if let Some(flow) = context.flow {
        return in_brackets(fault, context, flow, text);
    }
    let stray_line = context.multiline_key.filter(|start| fault.at.start.saturating_sub(*start) < STRAY_LINE_REACH);
    let fault = match (&fault.problem, stray_line) {
        (_, Some(start)) => SyntaxError::new(Problem::MissingColon, start..line_end(text, start)),
        (Problem::Unexpected(TokenKind::Colon | TokenKind::BlockMapStart), _)
            if previous.kind == TokenKind::Scalar(Style::Plain) && fault.at.start == previous.end =>
        {
            match runs_on.then(|| line_around(text, previous.end)) {
                Some(line) => SyntaxError::new(Problem::OverIndented, line.start + line.indent()..previous.end),
                None => SyntaxError::new(Problem::ColonInValue, previous.start..previous.end + 1),
            }
        }
        (problem, _) => SyntaxError::new(problem.clone(), visible(text, &fault.at)),
    };
    if matches!(fault.problem, Problem::OverIndented | Problem::Unexpected(_))
        && let Some(found) = odd_line_out(text, fault.at.start)
    {
        return found;
    }
    let follows_bracket = matches!(previous.kind, TokenKind::FlowListEnd | TokenKind::FlowMapEnd);
    let rest_of_line = previous.end..line_end(text, previous.end);
    let repair = match follows_bracket && rest_of_line.contains(&fault.at.start) {
        true => Repair { range: rest_of_line, kind: RepairKind::Lines },
        false => repair_line(text, fault.at.start),
    };
    (fault, repair)
}

/// `range` on its first line, or the word there if it is empty.
fn visible(text: &str, range: &Range<usize>) -> Range<usize> {
    let rest = text.get(range.start..line_end(text, range.start)).unwrap_or_default();
    let length = if range.is_empty() { rest.find([' ', '\t', ':']).unwrap_or(rest.len()) } else { range.len() };
    range.start..range.start + rest.get(..length).unwrap_or(rest).trim_end().len()
}

fn in_brackets(fault: &SyntaxError, context: &Context, flow: FlowContext, text: &str) -> (SyntaxError, Repair) {
    let previous = context.previous;
    if fault.problem == Problem::Unexpected(TokenKind::Dash)
        && previous.kind == TokenKind::Comma
        && is_closed(text, flow.opener).is_ok()
    {
        let repair = Repair { range: previous.range(), kind: RepairKind::Spaces };
        return (SyntaxError::new(Problem::CommaBetweenDashes, previous.range()), repair);
    }
    if let Err(stop) = is_closed(text, flow.opener) {
        let repair = Repair { range: flow.opener..stop, kind: RepairKind::Placeholder };
        return (SyntaxError::new(Problem::UnclosedBracket, flow.opener..flow.opener + 1), repair);
    }
    let previous_text = text.get(previous.range()).unwrap_or_default();
    let at = visible(text, &fault.at);
    let fault = match (&fault.problem, previous_text.rsplit_once(char::is_whitespace)) {
        (Problem::Unexpected(TokenKind::Colon), Some((value, key)))
            if previous.kind == TokenKind::Scalar(Style::Plain) =>
        {
            let after = previous.start + value.trim_end().len();
            SyntaxError::new(Problem::MissingComma { after }, previous.end - key.len()..previous.end)
        }
        (Problem::Unexpected(TokenKind::Colon), _) if matches!(previous.kind, TokenKind::Scalar(_)) => {
            SyntaxError::new(Problem::ColonInValue, previous.start..at.end)
        }
        (Problem::Unexpected(TokenKind::Scalar(_) | TokenKind::FlowMapStart | TokenKind::FlowListStart), _)
            if previous.kind != TokenKind::Comma && previous.start != flow.opener =>
        {
            SyntaxError::new(Problem::MissingComma { after: previous.end }, at)
        }
        (problem, _) => SyntaxError::new(problem.clone(), at),
    };
    let end = punctuation(text, flow.entry)
        .find(|(at, byte, depth)| *depth == 0 && *at > flow.entry && *at >= fault.at.start && b",]}".contains(byte));
    let entry = text.get(flow.entry..).unwrap_or_default();
    let start = flow.entry + entry.len() - entry.trim_start().len();
    let range = start..end.map_or(text.len(), |(at, ..)| at).max(start);
    (fault, Repair { range, kind: RepairKind::FlowEntry })
}

/// The brackets, commas and line ends from `from` on, outside quotes and comments, with the number of brackets around each.
fn punctuation(text: &str, from: usize) -> impl Iterator<Item = (usize, u8, usize)> {
    let (bytes, mut at, mut closers) = (text.as_bytes(), from, Vec::new());
    std::iter::from_fn(move || {
        loop {
            let (here, byte) = (at, *bytes.get(at)?);
            let follows_blank = here
                .checked_sub(1)
                .and_then(|before| bytes.get(before))
                .is_none_or(|byte| b" \t\r\n[{,:".contains(byte));
            at += 1;
            match byte {
                b'"' | b'\'' if follows_blank => {
                    let length = bytes.get(at..)?.iter().position(|next| [byte, b'\n', b'\r'].contains(next));
                    at += length.filter(|length| bytes.get(at + length) == Some(&byte)).map_or(0, |length| length + 1);
                }
                b'#' if follows_blank => at = line_end(text, at),
                b'[' => closers.push(b']'),
                b'{' => closers.push(b'}'),
                // A bracket also ends those that were left open inside it.
                b']' | b'}' => {
                    let Some(opened) = closers.iter().rposition(|closer| *closer == byte) else {
                        return Some((here, byte, 0));
                    };
                    closers.truncate(opened);
                }
                b',' | b'\n' | b'\r' => return Some((here, byte, closers.len())),
                _ => {}
            }
        }
    })
}

/// Judges by indentation whether the bracket at `opener` is closed. If not, says where its content ends.
fn is_closed(text: &str, opener: usize) -> Result<(), usize> {
    let line = line_around(text, opener);
    let item = item_start(line);
    let outer_column = if item == opener { line.indent() } else { item - line.start };
    // A document that is all in brackets may be indented in any way.
    let is_root = line.start + line.indent() == opener && outer_column == 0;
    let closer = if text.as_bytes().get(opener) == Some(&b'[') { b']' } else { b'}' };
    for (at, byte, depth) in punctuation(text, opener + 1) {
        match byte {
            _ if byte == closer && depth == 0 => return Ok(()),
            b']' | b'}' => return Err(at + 1),
            b'\n' | b'\r' => {
                let next = line_around(text, at + 1);
                let ends_content = has_content(next)
                    && next.indent() <= outer_column
                    && !next.text.trim_start().starts_with([']', '}']);
                if next.start > at && ((ends_content && !is_root) || next.text.starts_with("...")) {
                    return Err(at);
                }
            }
            _ => {}
        }
    }
    Err(text.len())
}

pub fn has_content(line: Line<'_>) -> bool {
    !matches!(line.text.trim_start_matches([' ', '\t']).bytes().next(), None | Some(b'#'))
}

/// Where a line's text starts, after any dashes.
pub(super) fn item_start(line: Line<'_>) -> usize {
    let mut rest = line.text.trim_start_matches([' ', '\t']);
    while let Some(item) = rest.strip_prefix('-').filter(|item| item.starts_with([' ', '\t'])) {
        rest = item.trim_start_matches([' ', '\t']);
    }
    line.end() - rest.len()
}

/// The end of the last line after `line` that `belongs` to it.
fn end_of_children(text: &str, line: Line<'_>, belongs: impl Fn(Line<'_>) -> bool) -> usize {
    let below = lines_from(text, line.start).skip(1).filter(|child| has_content(*child));
    below.take_while(|child| belongs(*child)).last().map_or(line.end(), |child| child.end())
}

fn repair_line(text: &str, at: usize) -> Repair {
    let line = line_around(text, at);
    let (start, item) = (line.start + line.indent(), item_start(line));
    let content = text.get(item..line.end()).unwrap_or_default().trim_end();
    if let Some((key, value)) = content.split_once(": ")
        && at > item + key.len()
        && !value.trim_start().starts_with(PLACEHOLDER)
    {
        return Repair {
            range: item + content.len() - value.trim_start().len()..line.end(),
            kind: RepairKind::Placeholder,
        };
    }
    let item_end = || end_of_children(text, line, |child| child.indent() > line.indent());
    if start < item && item <= at && !content.is_empty() && !content.starts_with(PLACEHOLDER) {
        let kind = if item_end() > line.end() { RepairKind::ItemStart } else { RepairKind::Placeholder };
        return Repair { range: item..line.end(), kind };
    }
    // The items after a misplaced one, or under a broken key, would each be a fault of their own.
    let first_item = lines_from(text, line.start).filter(|line| has_content(*line)).take(2).find(|line| is_item(*line));
    let may_own_items = start < item || (line.indent() > 0 && !content.contains(": ")) || content.ends_with(':');
    let end = match first_item.map(|first| first.indent()).filter(|column| may_own_items && *column >= line.indent()) {
        Some(column) if start == item || at == start => {
            end_of_children(text, line, |child| child.indent() > column || (child.indent() == column && is_item(child)))
        }
        _ if start < item || content.ends_with(':') => item_end(),
        _ => line.end(),
    };
    Repair { range: start..end, kind: RepairKind::Lines }
}

impl Repair {
    /// Returns whether the text changed.
    pub fn apply(&self, text: &mut String) -> bool {
        let Some(old) = text.get(self.range.clone()) else {
            return false;
        };
        let mut new: String =
            old.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' }).collect();
        if self.leaves_placeholder() && new.starts_with(' ') {
            new.replace_range(..1, PLACEHOLDER.encode_utf8(&mut [0]));
        }
        if let RepairKind::MovedDash { column } = self.kind {
            new.replace_range(column..=column, "-");
        }
        let changed = new != old;
        text.replace_range(self.range.clone(), &new);
        changed
    }

    fn leaves_placeholder(&self) -> bool {
        matches!(self.kind, RepairKind::Placeholder | RepairKind::FlowEntry)
    }

    /// Records in the parsed nodes what this repair has cost them.
    pub fn mark(&self, nodes: &mut [RawNode], text: &str) {
        let column = |offset: usize| offset - line_around(text, offset).start;
        let next = nodes.partition_point(|node| (node.start as usize) < self.range.start);
        let previous = next.saturating_sub(1);
        match self.kind {
            RepairKind::Spaces => {}
            RepairKind::Placeholder | RepairKind::FlowEntry => {
                let placeholder =
                    nodes.partition_point(|node| node.start as usize <= self.range.start).saturating_sub(1);
                let placeholder = (0..=placeholder).rev().take(2).find(|index| {
                    nodes
                        .get(*index)
                        .is_some_and(|node| node.kind == Kind::Scalar && self.range.start < node.end as usize)
                });
                let Some(placeholder) = placeholder else { return };
                let mut is_key = false;
                if let Some(node) = nodes.get_mut(placeholder) {
                    node.kind = Kind::Unknown;
                    is_key = node.flags & super::tree::BARE != 0;
                }
                if is_key || self.kind == RepairKind::FlowEntry {
                    damage(nodes, placeholder, |_| false);
                }
            }
            RepairKind::ItemStart | RepairKind::MovedDash { .. } => {
                let first_key = nodes.partition_point(|node| (node.start as usize) < self.range.end);
                damage(nodes, first_key, |_| false);
            }
            RepairKind::Lines => {
                // The lines may have been meant for any collection that is indented about as far or further.
                let is_near = |node: &RawNode| column(node.start as usize) + 3 >= column(self.range.start);
                damage(nodes, previous, is_near);
                let was_first_child = text
                    .get(nodes.get(previous).map_or(0, |node| node.end as usize)..)
                    .is_some_and(|rest| rest.starts_with(':'));
                if was_first_child {
                    damage(nodes, next, |_| false);
                }
                if let Some(node) = nodes.get_mut(previous).filter(|node| node.kind == Kind::Empty) {
                    node.kind = Kind::Unknown;
                }
            }
        }
    }
}

/// Marks the innermost collection around node `index`, and those further out that are `also` chosen.
fn damage(nodes: &mut [RawNode], index: usize, also: impl Fn(&RawNode) -> bool) {
    let mut around = Vec::new();
    let mut at = 0;
    while let Some(node) = nodes.get(at).filter(|_| at <= index) {
        let holds = index < node.next as usize;
        if holds && matches!(node.kind, Kind::Map | Kind::List) {
            around.push(at);
        }
        at = if holds { at + 1 } else { node.next as usize };
    }
    for (depth, at) in around.into_iter().rev().enumerate() {
        if let Some(node) = nodes.get_mut(at).filter(|node| depth == 0 || also(node)) {
            node.flags |= DAMAGED;
        }
    }
}
