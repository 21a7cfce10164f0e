//! The rough shape of a stretch of metadata. Unlike the parser, this starts anywhere in a document,
//! gives no verdict, and takes a half-typed word for the key that it is about to become.

use super::tokens::{Scalar, Token, Tokens};
use super::{Region, lines_in};
use crate::text::Line;
use crate::{Language, Location, Model, limits};

#[derive(Debug, Default)]
pub struct Sketch<'a> {
    pub collections: Vec<Collection<'a>>,
    pub(super) spot: Option<Spot>,
    /// The collections that are still open, outermost first.
    pub(super) open: Vec<usize>,
    /// Whether the start of the document has been seen.
    is_rooted: bool,
    is_json: bool,
    in_assembly: bool,
    in_comment: bool,
}

#[derive(Debug, Default)]
pub struct Collection<'a> {
    /// The collection that holds it, and the item there.
    pub parent: Option<(usize, usize)>,
    pub is_list: bool,
    /// Whether it is in brackets of its own.
    pub is_flow: bool,
    pub(super) is_root: bool,
    pub column: usize,
    pub items: Vec<Item<'a>>,
}

/// An entry of a map, or an item of a list. A scalar in a list is kept as a map with one bare key.
#[derive(Clone, Copy, Debug, Default)]
pub struct Item<'a> {
    pub key: Scalar<'a>,
    pub has_colon: bool,
    pub has_comma: bool,
    pub value: Option<Scalar<'a>>,
    pub child: Option<usize>,
}

/// The scalar at the cursor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub map: usize,
    pub item: usize,
    pub is_key: bool,
    pub column: usize,
    /// The innermost indented list that a dash typed at or left of here would continue.
    pub list: Option<usize>,
}

impl<'a> Sketch<'a> {
    pub fn of(model: &'a Model, within: Location, cursor: Option<usize>) -> Sketch<'a> {
        let (is_json, in_assembly) = (model.language() == Language::Json, model.language().is_assembly());
        let mut sketch = Sketch { is_rooted: within.start == 0, is_json, in_assembly, ..Sketch::default() };
        for line in lines_in(model, within) {
            let content = line.text.trim_ascii();
            let is_marker =
                matches!(content, "..." | "---") || content.starts_with("--- ") || content.ends_with(": ---");
            if !is_marker && Region::after(line).is_none() {
                sketch.line(line, cursor);
                continue;
            }
            sketch.open.clear();
            (sketch.is_rooted, sketch.in_comment) = (true, false);
            if sketch.spot.is_some() {
                break;
            }
        }
        sketch
    }

    fn line(&mut self, line: Line<'a>, cursor: Option<usize>) {
        let mut tokens = Tokens::new(line, self.in_assembly, cursor, self.in_comment);
        let mut previous = None;
        if let Some(indent) = self.indent_of(line, cursor) {
            self.leave_unclosed_brackets(indent);
        }
        while let Some((token, column)) = tokens.next(self.is_json || self.top().is_some_and(|top| top.is_flow)) {
            let in_flow = self.top().is_some_and(|top| top.is_flow);
            let is_value = matches!(previous, Some(Token::Key(_)));
            let starts_item = matches!(previous, None | Some(Token::Dash | Token::Open { .. } | Token::Comma));
            match token {
                Token::Dash if starts_item => self.dash(column),
                Token::Open { is_list } => self.bracket(is_list, column),
                Token::Close { is_list } => self.close(is_list),
                Token::Comma => self.last_item().into_iter().for_each(|item| item.has_comma = true),
                Token::Key(key) if starts_item || in_flow => self.key(key, true, column, cursor),
                Token::Key(value) | Token::Scalar(value) if is_value => self.value(value, column, cursor),
                Token::Scalar(key) if starts_item => self.key(key, false, column, cursor),
                _ => {}
            }
            previous = Some(token);
        }
        self.in_comment = tokens.in_comment;
    }

    /// `None` for a line whose indentation says nothing.
    fn indent_of(&self, line: Line<'_>, cursor: Option<usize>) -> Option<usize> {
        match line.text.trim_ascii_start().as_bytes() {
            [] => cursor?.checked_sub(line.start).filter(|column| *column <= line.text.len()),
            [b'{' | b'}' | b']' | b',' | b'#' | b';' | b'/', ..] => None,
            _ => Some(line.indent()),
        }
        .filter(|_| !self.is_json && !self.in_comment)
    }

    fn leave_unclosed_brackets(&mut self, indent: usize) {
        let is_block = |index: &usize| self.collections.get(*index).is_some_and(|it| !it.is_flow);
        let Some(depth) = self.open.iter().rposition(is_block) else { return };
        if self.open.get(depth).and_then(|index| self.collections.get(*index)).is_some_and(|it| indent <= it.column) {
            self.open.truncate(depth + 1);
        }
    }

    fn dash(&mut self, column: usize) {
        self.leave(|top| top.is_flow || top.column > column);
        if !self.top().is_some_and(|top| top.is_list && top.column == column) {
            self.enter(Collection { is_list: true, column, ..Collection::default() });
        }
        self.add(Item::default());
    }

    fn bracket(&mut self, is_list: bool, column: usize) {
        if self.open.is_empty() && !self.is_rooted && !is_list {
            // The list that holds this map starts out of sight.
            self.enter(Collection { is_list: true, is_flow: true, ..Collection::default() });
        }
        if self.top().is_some_and(|top| top.is_list && top.is_flow) {
            self.add(Item::default());
        }
        self.enter(Collection { is_list, is_flow: true, column, ..Collection::default() });
    }

    fn close(&mut self, is_list: bool) {
        let opened = || self.open.iter().filter_map(|index| self.collections.get(*index));
        match opened().enumerate().filter(|(_, it)| it.is_flow && it.is_list == is_list).last() {
            Some((depth, _)) => self.open.truncate(depth),
            // All that was read so far lay in a bracket that opened out of sight.
            None if !self.is_rooted && !opened().any(|it| it.is_list && !it.is_flow) => self.open.clear(),
            None => {}
        }
    }

    fn key(&mut self, key: Scalar<'a>, has_colon: bool, column: usize, cursor: Option<usize>) {
        let before = touches(key, cursor).then(|| self.open.clone());
        let in_flow_list = self.top().is_some_and(|top| top.is_flow && top.is_list);
        if in_flow_list {
            self.add(Item::default());
            self.enter(Collection { column, ..Collection::default() });
        } else if !self.top().is_some_and(|top| top.is_flow) {
            self.enter_map_at(column);
        }
        self.add(Item { key, has_colon, ..Item::default() });
        if let Some(before) = before {
            let is_list = |index: &usize| {
                self.collections.get(*index).is_some_and(|it| it.is_list && !it.is_flow && it.column <= column)
            };
            self.mark(true, column, before.iter().copied().rfind(is_list));
            // A word that is being typed does not yet end what lies above it.
            if !has_colon && !self.open.starts_with(&before) {
                self.open = before;
                return;
            }
        }
        if in_flow_list {
            self.open.pop();
        }
    }

    fn enter_map_at(&mut self, column: usize) {
        self.leave(|top| !top.is_flow && (top.column > column || (top.is_list && top.column == column)));
        let last = self.top().and_then(|top| top.items.last().copied()).unwrap_or_default();
        let is_filled = last.value.is_some() || last.child.is_some();
        match (self.top(), last.child) {
            (Some(top), _) if !top.is_list && (top.column == column || is_filled) => {}
            (Some(_), Some(child)) if self.collections.get(child).is_some_and(|it| !it.is_list && !it.is_flow) => {
                self.open.push(child);
            }
            _ => self.enter(Collection { column, ..Collection::default() }),
        }
    }

    fn value(&mut self, value: Scalar<'a>, column: usize, cursor: Option<usize>) {
        let Some(item) = self.last_item() else { return };
        item.value = Some(value);
        if touches(value, cursor) {
            self.mark(false, column, None);
        }
    }

    fn mark(&mut self, is_key: bool, column: usize, list: Option<usize>) {
        let last = self.open.last().zip(self.top().and_then(|top| top.items.len().checked_sub(1)));
        self.spot = self.spot.or(last.map(|(&map, item)| Spot { map, item, is_key, column, list }));
    }

    fn enter(&mut self, collection: Collection<'a>) {
        if self.open.len() == limits::NESTING {
            self.open.clear();
        }
        let index = self.collections.len();
        let parent = self.open.last().copied().zip(self.top().and_then(|top| top.items.len().checked_sub(1)));
        self.last_item().into_iter().for_each(|item| item.child = Some(index));
        self.collections.push(Collection { parent, is_root: self.is_rooted && self.open.is_empty(), ..collection });
        self.open.push(index);
    }

    fn leave(&mut self, is_over: impl Fn(&Collection<'_>) -> bool) {
        while self.top().is_some_and(&is_over) {
            self.open.pop();
        }
    }

    fn add(&mut self, item: Item<'a>) {
        self.top_mut().into_iter().for_each(|top| top.items.push(item));
    }

    fn top(&self) -> Option<&Collection<'a>> {
        self.collections.get(*self.open.last()?)
    }

    fn top_mut(&mut self) -> Option<&mut Collection<'a>> {
        self.collections.get_mut(*self.open.last()?)
    }

    fn last_item(&mut self) -> Option<&mut Item<'a>> {
        self.top_mut()?.items.last_mut()
    }
}

fn touches(scalar: Scalar<'_>, cursor: Option<usize>) -> bool {
    cursor.is_some_and(|cursor| (scalar.start..=scalar.end).contains(&cursor))
}
