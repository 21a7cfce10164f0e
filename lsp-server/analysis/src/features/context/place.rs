//! What the scalar at a cursor in metadata is: a key of which table, or the value of which key.
//!
//! A half-typed word is not yet what it is meant to be, so the document is parsed with a placeholder in its stead.

use std::ops::Range;

use amdhsa_schemas::{Format, Key, Map, root};

use super::document::Document;
use super::{Spot, around};
use crate::text::{Position, line_around, line_end, line_start};
use crate::yaml::{Draft, Kind, Node, Style, Tag};
use crate::{Location, Model};

const PLACEHOLDER: &str = "\"…\"";

/// A key or a value as it is written.
#[derive(Clone, Debug)]
pub struct Scalar {
    /// Without its quotes. Escapes are left as they are.
    pub text: String,
    /// With its quotes.
    pub at: Location,
    pub quote: Option<char>,
    pub is_tagged: bool,
}

pub struct Place<'a> {
    pub model: &'a Model,
    pub format: Format,
    pub cursor: Position,
    pub scalar: Scalar,
    /// Whether it is a key with a colon after it.
    pub has_colon: bool,
    /// Whether it makes sense only as the start of an item whose dash is not typed yet.
    pub lacks_dash: bool,
    document: Document,
    parsed: Parsed,
}

pub enum Subject<'a> {
    Key(Fields<'a>),
    /// The value of a key of a map, or an item of that value.
    Value(&'static Key, Fields<'a>),
}

/// A map, and the keys that it may hold.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub node: Node<'a>,
    pub table: &'static Map,
    /// The list of which it is an item, and its place there.
    pub list: Option<(Node<'a>, usize)>,
}

/// The document, and the scalar's node in it.
struct Parsed {
    draft: Draft,
    scalar: u32,
}

/// A collection on the way to the scalar.
struct Level<'a> {
    node: Node<'a>,
    fields: Option<Fields<'a>>,
    /// The key whose value leads on.
    key: Option<&'static Key>,
    holds_scalar_as_key: bool,
}

impl<'a> Place<'a> {
    /// Of a scalar that is written in full.
    pub fn at(spot: &Spot<'a>) -> Option<Place<'a>> {
        Place::new(spot, false)
    }

    /// Also where a word is half typed, or not begun.
    pub fn while_typing(spot: &Spot<'a>) -> Option<Place<'a>> {
        Place::new(spot, true)
    }

    fn new(spot: &Spot<'a>, is_typing: bool) -> Option<Place<'a>> {
        let (model, cursor, format) = (spot.model, spot.position, spot.format()?);
        if spot.statement.is_comment_at(cursor.offset) {
            return None;
        }
        let document = Document::covering(spot.excerpt, format, around(model, cursor, 0));
        let (text, offset) = (document.text.as_str(), document.offset_of(cursor.offset));
        let (range, parsed, lacks_dash) = match sound_scalar(&document, offset, format) {
            Some((range, parsed)) => (range, parsed, false),
            None => {
                let range = typed_word(text, offset).filter(|_| is_typing)?;
                let (parsed, lacks_dash) = with_placeholder(&document, range.clone())?;
                (range, parsed, lacks_dash)
            }
        };
        let has_colon = text.get(range.end..)?.trim_start_matches(' ').starts_with(':');
        let is_tagged = parsed.draft.tree.node(parsed.scalar)?.tag() != Tag::None;
        let scalar = Scalar::new(&document, range, is_tagged);
        Some(Place { model, format, cursor, scalar, has_colon, lacks_dash, document, parsed })
    }

    pub fn subject(&self) -> Option<Subject<'_>> {
        let levels = self.parsed.levels(self.format);
        let mut maps = levels.iter().rev().filter(|level| level.node.kind() == Kind::Map);
        let mut owner = maps.next()?;
        if owner.holds_scalar_as_key {
            match owner.fields {
                Some(fields) => return Some(Subject::Key(fields)),
                None if self.has_colon => return None,
                None => owner = maps.next()?,
            }
        }
        Some(Subject::Value(owner.key?, owner.fields?))
    }

    /// The scalar's text before the cursor.
    pub fn typed(&self) -> &str {
        let length = self.cursor.offset.saturating_sub(self.scalar.text_start());
        self.scalar.text.get(..length).unwrap_or(&self.scalar.text)
    }

    /// What stands before the scalar on its line.
    pub fn line_before(&self) -> &str {
        let (text, start) = (&self.document.text, self.document.offset_of(self.scalar.at.start));
        text.get(line_start(text, start)..start).unwrap_or_default().trim_start_matches('\u{feff}')
    }

    /// The rest of the document after the scalar.
    pub fn text_after(&self) -> &str {
        self.document.text.get(self.document.offset_of(self.scalar.at.end)..).unwrap_or_default()
    }

    pub fn is_scalar(&self, node: Node<'_>) -> bool {
        node.index() == self.parsed.scalar
    }

    pub fn column_of(&self, node: Node<'_>) -> usize {
        node.range().start - line_start(&self.parsed.draft.tree.source.text, node.range().start)
    }

    /// The map of the kernel around the cursor.
    pub fn kernel(&self) -> Option<Fields<'_>> {
        self.parsed.levels(self.format).iter().filter_map(|level| level.fields).find(|it| it.table.name == "kernel")
    }
}

impl Scalar {
    pub(super) fn new(document: &Document, range: Range<usize>, is_tagged: bool) -> Scalar {
        let written = document.text.get(range.clone()).unwrap_or_default();
        let quote = written.chars().next().filter(|first| matches!(first, '"' | '\''));
        let inside = quote.and_then(|quote| written.strip_prefix(quote).map(|it| it.strip_suffix(quote).unwrap_or(it)));
        Scalar { text: inside.unwrap_or(written).to_owned(), at: document.locate(range), quote, is_tagged }
    }

    pub fn text_start(&self) -> usize {
        self.at.start + usize::from(self.quote.is_some())
    }
}

impl<'a> Fields<'a> {
    /// The value of the key that V3 calls `name`, unless it is yet to be typed.
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        let key = self.table.keys.iter().find(|key| key.v3_name() == name)?;
        self.node.get(&key.name).filter(|value| value.text() != Some(PLACEHOLDER.trim_matches('"')))
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.text()
    }

    pub fn integer(&self, name: &str) -> Option<i128> {
        self.get(name)?.integer()
    }

    /// The items of `list`, as maps with the keys of `table`.
    pub fn items(list: Node<'a>, table: &'static Map) -> impl Iterator<Item = Fields<'a>> {
        list.items().enumerate().map(move |(position, node)| Fields { node, table, list: Some((list, position)) })
    }

    pub fn position(&self) -> usize {
        self.list.map_or(0, |(_, position)| position)
    }
}

impl Parsed {
    /// Outermost first.
    fn levels(&self, format: Format) -> Vec<Level<'_>> {
        let (mut levels, mut next) = (Vec::new(), self.draft.tree.root());
        let (mut table, mut list) = (Some(root(format)), None);
        while let Some(node) = next.filter(|node| node.index() < self.scalar) {
            let mut level = Level { node, fields: None, key: None, holds_scalar_as_key: false };
            if node.kind() == Kind::List {
                let item = node.items().enumerate().take_while(|(_, item)| item.index() <= self.scalar).last();
                (next, list) = (item.map(|(_, item)| item), item.map(|(position, _)| (node, position)));
            } else {
                let entry = node.entries().take_while(|entry| entry.key.index() <= self.scalar).last();
                level.fields = table.map(|table| Fields { node, table, list });
                level.key = table.zip(entry).and_then(|(table, entry)| table.key(entry.name()));
                level.holds_scalar_as_key = entry.is_some_and(|entry| entry.key.index() == self.scalar);
                (next, list, table) = (entry.map(|it| it.value), None, level.key.and_then(|key| key.map.as_ref()));
            }
            levels.push(level);
        }
        levels
    }
}

/// The scalar at the cursor, if the document as it stands has it for a key with a colon, or for a simple value.
fn sound_scalar(document: &Document, cursor: usize, format: Format) -> Option<(Range<usize>, Parsed)> {
    let text = &document.text;
    if line_around(text, cursor).text.trim().is_empty() {
        return None;
    }
    let draft = Draft::parse(text.clone(), document.llvm)?;
    let node = draft.tree.scalar_before(draft.parsed_offset(cursor) + 1)?;
    let start = draft.given_offset(node.range().start);
    let written = text.get(start..start + node.range().len())?;
    if draft.tree.source.text.get(node.range()) != Some(written) || written.contains(['\n', '\r']) {
        return None;
    }
    let (scalar, is_plain, end) = (node.index(), node.style() == Style::Plain, start + written.len());
    let parsed = Parsed { draft, scalar };
    let levels = parsed.levels(format);
    let owner = levels.iter().rfind(|level| level.node.kind() == Kind::Map)?;
    let is_sound = if owner.holds_scalar_as_key {
        cursor <= end && !written.contains(' ') && text.get(end..)?.trim_start_matches(' ').starts_with(':')
    } else {
        // More words of a plain value may follow a space.
        let is_near = cursor <= end || (is_plain && text.get(end..cursor)?.bytes().all(|byte| byte == b' '));
        is_near && owner.key.is_some_and(|key| key.map.is_none())
    };
    drop(levels);
    is_sound.then_some((start..end.max(cursor), parsed))
}

fn typed_word(text: &str, cursor: usize) -> Option<Range<usize>> {
    let ends_word = |character: char| character.is_ascii_whitespace() || "{}[],:\u{feff}".contains(character);
    let (before, after) = text.split_at_checked(cursor)?;
    Some(before.trim_end_matches(|it| !ends_word(it)).len()..cursor + after.find(ends_word).unwrap_or(after.len()))
}

/// The document with a key or a value in place of `word`, and whether that needed a dash before it.
fn with_placeholder(document: &Document, word: Range<usize>) -> Option<(Parsed, bool)> {
    let text = &document.text;
    let (before, after) = (text.get(..word.start)?, text.get(word.end..)?);
    let (line_before, line_after) = (before.get(line_start(text, word.start)..)?, after.get(..line_end(after, 0))?);
    let is_value = line_before.split_whitespace().rfind(|it| !it.starts_with('!')).is_some_and(|it| it.ends_with(':'));
    let ending = match line_after.trim_start().bytes().next() {
        _ if is_value => "",
        Some(b':') => "",
        None | Some(b'#') => ": \"\"",
        Some(_) => ": \"\",",
    };
    let attempt = |lead: &str, after: &str| {
        let draft = Draft::parse(format!("{before}{lead}{PLACEHOLDER}{ending}{after}"), document.llvm)?;
        let start = draft.parsed_offset(before.len() + lead.len());
        let node = draft.tree.scalar_before(start + 1).filter(|it| it.range() == (start..start + PLACEHOLDER.len()))?;
        Some((Parsed { scalar: node.index(), draft }, lead == "- "))
    };
    let lead = if before.ends_with(':') { " " } else { "" };
    let plain = attempt(lead, after);
    let may_be_item = line_before.trim().is_empty() && plain.as_ref().is_none_or(|(it, _)| it.draft.losses > 0);
    let as_item = may_be_item.then(|| attempt("- ", after)).flatten();
    // If what follows is out of line with the word, what precedes it still tells its place.
    plain.into_iter().chain(as_item).min_by_key(|(it, _)| it.draft.losses).or_else(|| attempt(lead, line_after))
}
