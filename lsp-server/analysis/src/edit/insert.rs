//! Adds keys to maps, and items to lists.

use super::{Edit, Editor, NewValue};
use crate::text::{Span, line_around};
use crate::yaml::{Entry, Kind, Node, Style};

impl Editor<'_> {
    /// Adds keys after the key named `after` or, failing that, after the last one with a short value.
    pub fn add_keys(self, map: Node<'_>, after: Option<&str>, pairs: &[(&str, NewValue)]) -> Option<Edit> {
        if map.kind() != Kind::Map || map.is_damaged() || pairs.is_empty() {
            return None;
        }
        let is_short = |entry: &Entry<'_>| {
            let is_flat = || entry.value.items().all(|item| item.kind() == Kind::Scalar);
            entry.has_colon()
                && self.written(entry.key).is_some()
                && entry.value.kind() != Kind::Empty
                && if entry.value.style() == Style::Block {
                    entry.value.kind() == Kind::List && is_flat()
                } else {
                    is_flat()
                }
        };
        let named = after.and_then(|key| map.entry(key)).filter(is_short);
        let anchor = named.or_else(|| map.entries().filter(is_short).last());
        let neighbour = anchor.or_else(|| map.entries().next()).map(|entry| entry.key);

        if map.style() == Style::Flow {
            let texts: Vec<_> = pairs.iter().map(|(key, value)| value.flow_entry(key, self.dialect())).collect();
            return self.add_in_brackets(map, neighbour, anchor.map(|entry| entry.value), &texts);
        }
        let key = self.written(neighbour?)?;
        let lines = self.block_lines(&NewValue::map(pairs.iter().cloned()));
        let margin = self.lead(key)?.replace('-', " ");
        match anchor {
            Some(entry) => self.lines_after(key, entry.value, &margin, &lines),
            None => {
                let separator = format!("{}{margin}", self.line_ending(key));
                Some(Edit::replace(key.start_point(), lines.join(&separator) + &separator))
            }
        }
    }

    /// Adds items to the list of an entry, after the item `after` or else at the end.
    pub fn add_items(self, entry: Entry<'_>, after: Option<Node<'_>>, items: &[NewValue]) -> Option<Edit> {
        let list = entry.value;
        if !matches!(list.kind(), Kind::List | Kind::Empty) || list.is_damaged() || items.is_empty() {
            return None;
        }
        let anchor = after.or_else(|| list.items().last());
        if list.style() == Style::Flow {
            let texts: Vec<_> = items.iter().map(|item| item.flow(self.dialect())).collect();
            return self.add_in_brackets(list, anchor, anchor, &texts);
        }
        let key = self.written(entry.key)?;
        let Some(anchor) = anchor else {
            let lines: Vec<_> = items.iter().map(|item| format!("  - {}", item.flow(self.dialect()))).collect();
            let rest = self.around(key).get(list.written_span().range().end..)?.trim_start_matches([' ', '\t']);
            return match self.lead(key).filter(|_| !rest.starts_with([',', '}'])) {
                Some(lead) => self.lines_after(key, list, &lead.replace('-', " "), &lines),
                None => self.replace(list, NewValue::List(items.to_vec())),
            };
        };
        let start = key.with_range(anchor.written_span().range());
        let dash = self.lead(start).filter(|lead| lead.trim() == "-")?;
        let margin = dash.replace('-', " ");
        let item_lines = |item: &NewValue| match item {
            NewValue::Map(_) if anchor.style() == Style::Block => self.block_lines(item),
            _ => vec![item.flow(self.dialect())],
        };
        let lines = items.iter().flat_map(|item| item_lines(item).into_iter().enumerate());
        let lines: Vec<_> =
            lines.map(|(index, line)| format!("{}{line}", if index == 0 { dash } else { &margin })).collect();
        self.lines_after(key, anchor, "", &lines)
    }

    /// A line for each key of a map, and for each item of a list in it.
    fn block_lines(self, map: &NewValue) -> Vec<String> {
        map.block(self.dialect(), 2).lines().map(str::to_owned).collect()
    }

    /// What stands before `span` on its line, if that is only indentation and dashes.
    fn lead(&self, span: Span) -> Option<&str> {
        let before = self.before(span);
        let content = before.trim_end_matches([' ', '\t', '-']);
        before.get(content.len()..).filter(|_| content.is_empty() || content.ends_with(['\n', '\r']))
    }

    /// Adds lines below the one on which `last` ends. `origin` is unsubstituted text of the same collection.
    fn lines_after(self, origin: Span, last: Node<'_>, margin: &str, lines: &[String]) -> Option<Edit> {
        let text = self.around(origin);
        let content = text.get(..last.written_span().range().end)?.trim_end();
        let (end, ending) = (line_around(text, content.len()).end(), self.line_ending(origin));
        let added: String = lines.iter().map(|line| format!("{ending}{margin}{line}")).collect();
        Some(Edit::replace(origin.with_range(end..end), added))
    }

    /// Adds parts after the node `after`, or first. They get lines of their own if `neighbour` has one.
    fn add_in_brackets(
        self,
        collection: Node<'_>,
        neighbour: Option<Node<'_>>,
        after: Option<Node<'_>>,
        parts: &[String],
    ) -> Option<Edit> {
        let Some(neighbour) = neighbour else {
            let inside = self.written(collection)?.range().start + 1;
            return Some(Edit::replace(collection.written_span().with_range(inside..inside), parts.join(", ")));
        };
        let origin = self.written(neighbour)?;
        let separator = match self.indent_before(origin) {
            Some(indent) => format!(",{}{indent}", self.line_ending(origin)),
            None => ", ".to_owned(),
        };
        let added = parts.join(&separator);
        let Some(after) = after.filter(|after| after.style() != Style::Block) else {
            return Some(Edit::replace(origin.start_point(), added + &separator));
        };
        // After a comma and a comment, so that the comment stays with its entry.
        let end = after.written_span().range().end;
        let rest = self.around(origin).get(end..)?;
        let comment = rest.strip_prefix(',').map(|rest| rest.trim_start_matches([' ', '\t']));
        if separator != ", " && comment.is_some_and(|comment| comment.starts_with(['#', ';', '/'])) {
            let end = line_around(self.around(origin), end).end();
            return Some(Edit::replace(origin.with_range(end..end), format!("{}{added},", separator.get(1..)?)));
        }
        Some(Edit::replace(origin.with_range(end..end), separator + &added))
    }
}
