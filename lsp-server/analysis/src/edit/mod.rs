//! Edits that look like the text around them: they keep its indentation, flow or block style,
//! comments and line ends. Each gives `None` where no edit is sure to do what it says.
//!
//! This file and `insert` change metadata, `directives` changes descriptors, and `lines` adds and removes whole lines.

mod directives;
mod insert;
mod lines;
mod register_counts;

use std::fmt::{Display, LowerHex};

pub use crate::yaml::NewValue;

use crate::diagnostic::TextEdit;
use crate::text::Span;
use crate::yaml::{Dialect, Entry, Kind, Node, Style, Tag};
use crate::{Language, Model};

pub type Edit = TextEdit<Span>;

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    model: &'a Model,
}

/// The edits of a repair that needs every one of them, or none.
pub fn all(edits: impl IntoIterator<Item = Option<Edit>>) -> Vec<Edit> {
    edits.into_iter().collect::<Option<_>>().unwrap_or_default()
}

/// Whether an operand is one number, with no symbol or operator.
pub fn is_plain_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && text.chars().all(char::is_alphanumeric)
}

/// A number in the radix of the text that it replaces.
pub fn in_radix_of(old: &str, number: impl Display + LowerHex) -> String {
    if old.starts_with("0x") { format!("{number:#x}") } else { number.to_string() }
}

impl<'a> Editor<'a> {
    pub fn new(model: &'a Model) -> Editor<'a> {
        Editor { model }
    }

    /// Gives a key of a map this value, adding the key if it is absent.
    pub fn set(self, map: Node<'_>, key: &str, value: impl Into<NewValue>) -> Option<Edit> {
        match map.entry(key) {
            Some(entry) => self.replace(entry.value, value),
            None => self.add_keys(map, None, &[(key, value.into())]),
        }
    }

    /// Replaces a scalar and its tag, a collection in brackets, or a value that was left out.
    pub fn replace(self, node: Node<'_>, value: impl Into<NewValue>) -> Option<Edit> {
        let span = self.written(node)?;
        let value = value.into();
        match (node.kind(), node.style()) {
            (Kind::Unknown, _) | (_, Style::Block) => None,
            (Kind::Empty, _) => {
                // A macro's empty argument leaves no trace in the node.
                let follows_mark = self.before(span).ends_with([':', '-']) && node.span() == span;
                follows_mark.then(|| Edit::replace(span, format!(" {}", value.flow(self.dialect()))))
            }
            _ => Some(Edit::replace(self.with_tag(node, span)?, self.spell_like(&value, self.text(span)))),
        }
    }

    /// With the radix or the quotes of the text that it replaces.
    fn spell_like(self, value: &NewValue, old: &str) -> String {
        let (spelt, is_json) = (value.flow(self.dialect()), self.dialect() == Dialect::Json);
        match (value, old.chars().next()) {
            (NewValue::Integer(number @ 0..), _) if !is_json => in_radix_of(old, *number),
            (NewValue::Text(text), Some(quote @ ('"' | '\''))) if *text == spelt => format!("{quote}{text}{quote}"),
            (NewValue::Text(text), _) if text == old && spelt.starts_with("!str ") => format!("!str {old}"),
            _ => spelt,
        }
    }

    /// The same edit, at the place where its text is now.
    pub fn located(self, edit: Edit) -> TextEdit {
        TextEdit { at: self.model.locate(edit.at), text: edit.text }
    }

    pub fn rename(self, entry: Entry<'_>, key: &str) -> Option<Edit> {
        self.replace(entry.key, key)
    }

    /// Removes an entry that has its line to itself. A comment on that line stays.
    pub fn remove(self, entry: Entry<'_>) -> Option<Edit> {
        let key = self.written(entry.key).filter(|key| self.indent_before(*key).is_some())?;
        let line = self.line_of(key);
        let end = self.written(entry.value)?.range().end.max(key.range().end);
        let rest = self.around(key).get(end..line.end())?;
        let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
        let range = match rest.chars().next() {
            None => line.start..line.next_start(),
            Some('#' | ';' | '/') => key.range().start..line.end() - rest.len(),
            Some(_) => return None,
        };
        Some(Edit::replace(key.with_range(range), ""))
    }

    /// Where a node is written, if that text is the user's own and is just what the parser saw.
    fn written(self, node: Node<'_>) -> Option<Span> {
        self.editable(node.written_span())
    }

    fn editable(self, span: Span) -> Option<Span> {
        (!span.substituted && self.model.language() != Language::CodeObject).then_some(span)
    }

    fn with_tag(self, node: Node<'_>, span: Span) -> Option<Span> {
        if node.tag() == Tag::None || self.dialect() == Dialect::Json {
            return Some(span);
        }
        let before = self.before(span).trim_end_matches([' ', '\t']);
        let start = before.trim_end_matches(|last: char| !last.is_whitespace() && !"[{,".contains(last)).len();
        before.get(start..)?.starts_with('!').then(|| span.with_range(start..span.range().end))
    }

    fn dialect(self) -> Dialect {
        if self.model.language() == Language::Json { Dialect::Json } else { Dialect::V3 }
    }

    fn text(self, span: Span) -> &'a str {
        self.model.sources().text(span)
    }

    fn around(self, span: Span) -> &'a str {
        self.model.sources().text_around(span)
    }

    fn before(self, span: Span) -> &'a str {
        self.around(span).get(..span.range().start).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests;
