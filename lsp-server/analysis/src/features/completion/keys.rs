//! Offers the keys that a map lacks, and whole items where one can start.

use amdhsa_schemas::{Key, Map, Type};

use super::snippet::Snippet;
use super::templates::{self, Style, Template};
use super::values;
use crate::features::context::{LONGEST_USUAL_LINE, Place, in_main, line_ending, lines_in, v3_name};
use crate::features::{Completion, CompletionKind, markdown};
use crate::{FileId, Language};

/// Within this many bytes of the cursor, the text is trusted rather than the model.
const NEARBY: usize = 2 << 10;

/// What has to be written around a key or an item.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    /// Its map has begun.
    Nothing,
    Dash,
    Brace,
}

pub(super) fn offers(place: &Place<'_>, table: &'static Map) -> Vec<Completion> {
    let Some(map) = place.collection(place.map) else { return Vec::new() };
    let parent = map.parent.and_then(|(parent, _)| place.collection(parent));
    let is_item = matches!(table.name.as_str(), "kernel" | "argument" | "global");
    let opening = match parent {
        _ if place.item.has_colon || map.is_flow || map.items.len() > 1 => Opening::Nothing,
        Some(parent) if parent.is_list && parent.is_flow => Opening::Brace,
        Some(parent) if !parent.is_list && is_item => Opening::Dash,
        None if is_json(place) => Opening::Brace,
        _ => Opening::Nothing,
    };
    let is_under_dash = place.list.and_then(|list| place.collection(list)).is_some_and(|it| it.column == place.column);
    let mut offers = Vec::new();
    if map.is_flow || map.column == place.column || !is_under_dash {
        offers.extend(absent_keys(place, table).into_iter().map(|key| offer_key(place, key, table, opening)));
    }
    if place.item.has_colon {
        return offers;
    }
    if map.items.len() == 1 && !(table.name == "root" && has_far_root_key(place, None)) {
        let list = map.parent.map(|(list, _)| list).filter(|_| parent.is_some_and(|it| it.is_list));
        let position = map.parent.map_or(0, |(_, position)| position);
        offers.extend(offer_items(place, table, (list, position), opening, place.scalar.start));
    } else if is_under_dash || place.index + 1 == map.items.len() {
        offers.extend(offer_next_item(place).unwrap_or_default());
    }
    offers
}

/// Required keys first, then those that the argument's kind calls for.
fn absent_keys(place: &Place<'_>, table: &'static Map) -> Vec<&'static Key> {
    let items = place.collection(place.map).into_iter().flat_map(|map| map.items.iter().enumerate());
    let written: Vec<_> = items.filter(|(index, _)| *index != place.index).map(|(_, item)| item.key.text).collect();
    let is_written = |key: &Key| {
        written.contains(&key.name.as_str()) || (table.name == "root" && has_far_root_key(place, Some(&key.name)))
    };
    let called_for: &[&str] = match values::kind_of(place, place.map).map(|kind| kind.name.as_str()) {
        Some("global_buffer") => &[".name", ".address_space"],
        Some("dynamic_shared_pointer") => &[".name", ".address_space", ".pointee_align"],
        Some("image" | "pipe") => &[".name", ".access"],
        _ => &[],
    };
    let mut keys: Vec<_> = table.keys.iter().filter(|key| !is_written(key)).collect();
    keys.sort_by_key(|key| (!key.required, !called_for.contains(&v3_name(key)), key.deprecated));
    keys
}

/// The root's keys may lie megabytes apart, so the model speaks for those out of sight. `None` asks for any.
fn has_far_root_key(place: &Place<'_>, name: Option<&str>) -> bool {
    let root = place.model.block_at(place.scalar.start).and_then(|block| block.root());
    let mut entries = root.into_iter().flat_map(|root| root.entries());
    entries.any(|entry| {
        name.is_none_or(|name| entry.name() == name)
            && place.model.locate(entry.key.written_span()).start.abs_diff(place.scalar.start) > NEARBY
    })
}

fn offer_key(place: &Place<'_>, key: &'static Key, table: &Map, opening: Opening) -> Completion {
    let quote = place.scalar.quote.or(is_json(place).then_some('"')).map(String::from).unwrap_or_default();
    let (before, after) = opening.marks();
    let mut snippet = Snippet::of(&format!("{before}{quote}{}{quote}", key.name));
    if !place.item.has_colon {
        let in_flow = opening == Opening::Brace || place.collection(place.map).is_some_and(|map| map.is_flow);
        let inner_line = line_break(place, place.scalar.start) + &" ".repeat(before.len() + 2);
        match (key.ty, key.list, &key.example) {
            (_, true, Some(example)) => snippet.text(": [").stop(example.trim_matches(['[', ']'])).text("]").cursor(),
            (_, true, _) if in_flow => snippet.text(": [").cursor().text("]"),
            (_, true, _) => snippet.text(":").text(&inner_line).text("- ").cursor(),
            (Type::Map, ..) if in_flow => snippet.text(": { ").cursor().text(" }"),
            (Type::Map, ..) => snippet.text(":").text(&inner_line).cursor(),
            (Type::String, ..) if is_json(place) => snippet.text(": \"").cursor().text("\""),
            _ => snippet.text(": ").cursor(),
        };
        snippet.text(after).text(if needs_comma(place, opening) { "," } else { "" });
    }
    let offer = Completion::new(&key.name, CompletionKind::Key, place.scalar.start..place.scalar.end, snippet);
    let need = if key.required { "required " } else { "" };
    Completion {
        filter: place.scalar.quote.into_iter().chain(key.name.chars()).collect(),
        suggests_next: !place.item.has_colon && values::has_offers(key),
        ..offer.detailed(format!("{need}{}", key.type_name())).documented(markdown::key(key, table))
    }
}

/// Below the last line of an item, the next one, whose dash replaces part of the indentation.
fn offer_next_item(place: &Place<'_>) -> Option<Vec<Completion>> {
    let line = place.model.sources().line_at(FileId::MAIN, place.scalar.start);
    let (list, column) = (place.list?, place.collection(place.list?)?.column);
    let map = place.collection(place.map)?;
    (line.indent() >= place.column && !map.is_flow).then_some(())?;
    let is_above = |map: usize| place.collection(map)?.items.first().map(|first| first.key.start < line.start);
    let (position, above) = place.maps_in(list).take_while(|(_, map)| is_above(*map) != Some(false)).last()?;
    let table = place.table(above)?;
    let mut offers = offer_items(place, table, (Some(list), position + 1), Opening::Dash, line.start + column);
    if column == place.column && map.column != column {
        offers.splice(
            0..0,
            table.keys.iter().filter(|key| !key.deprecated).map(|key| offer_key(place, key, table, Opening::Dash)),
        );
    }
    Some(offers)
}

/// Snippets for a whole map, to stand at a position in a list and to start at `start`.
fn offer_items(
    place: &Place<'_>,
    table: &'static Map,
    (list, position): (Option<usize>, usize),
    opening: Opening,
    start: usize,
) -> Vec<Completion> {
    let (model, format) = (place.model, place.format);
    let offset_for =
        |size| list.and_then(|list| values::free_offsets(place, list, position, size, None).first().copied());
    let templates: Vec<(&str, &str, Template)> = match table.name.as_str() {
        "root" => vec![("metadata", "a whole document", templates::document(model, format))],
        "kernel" => vec![("kernel", "an entry with every required key", templates::kernel(model, format, table))],
        "argument" => templates::arguments(table, |size| offset_for(size).unwrap_or(0)),
        "global" => vec![("global", "a variable and its size", templates::global(table))],
        _ => Vec::new(),
    };
    let is_flow = |map: usize| place.collection(map).is_some_and(|map| map.is_flow);
    let is_braced = opening == Opening::Nothing && is_flow(place.map);
    let has_braced_neighbour = list.is_some_and(|list| place.maps_in(list).any(|(_, map)| is_flow(map)));
    let adds_braces = !is_braced && (opening == Opening::Brace || has_braced_neighbour);
    let style = match is_braced || adds_braces {
        _ if is_json(place) => Style::Json,
        true => Style::Flow,
        false => Style::Block,
    };
    let dash = if opening == Opening::Dash { "- " } else { "" };
    let (before, after) = if adds_braces { Opening::Brace.marks() } else { ("", "") };
    let line_break = line_break(place, start) + &" ".repeat(dash.len() + before.len());
    let offer = |(label, detail, template): (&str, &str, Template)| {
        let mut snippet = Snippet::of(&format!("{dash}{before}"));
        template.write(&mut snippet, style, &line_break);
        snippet.text(after).text(if needs_comma(place, opening) { "," } else { "" });
        let offer = Completion::new(label, CompletionKind::Snippet, start..place.scalar.end, snippet).detailed(detail);
        let name = if table.name == "root" { "amdhsa.metadata" } else { label };
        let lead = model.sources().slice(in_main(start..place.scalar.text_range().start));
        Completion { filter: format!("{lead}{name}"), ..offer }
    };
    templates.into_iter().map(offer).collect()
}

impl Opening {
    fn marks(self) -> (&'static str, &'static str) {
        match self {
            Opening::Nothing => ("", ""),
            Opening::Dash => ("- ", ""),
            Opening::Brace => ("{ ", " }"),
        }
    }
}

/// Whether something follows in the same brackets, with no comma before it.
fn needs_comma(place: &Place<'_>, opening: Opening) -> bool {
    let Some(map) = place.collection(place.map) else { return false };
    let (holder, index) = map.parent.filter(|_| opening == Opening::Brace).unwrap_or((place.map, place.index));
    let items = place.collection(holder).filter(|it| it.is_flow).and_then(|it| it.items.get(index..));
    matches!(items, Some([item, _, ..]) if !item.has_comma)
}

/// A line ending, and the indentation that reaches the column of `offset`.
fn line_break(place: &Place<'_>, offset: usize) -> String {
    let last = lines_in(place.model, in_main(offset.saturating_sub(LONGEST_USUAL_LINE)..offset)).last();
    let before = last.map_or("", |line| line.text.trim_start_matches('\u{feff}'));
    let indentation = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' });
    let indentation = indentation.filter(|_| before.len() < LONGEST_USUAL_LINE / 2);
    line_ending(place.model, offset).chars().chain(indentation).collect()
}

fn is_json(place: &Place<'_>) -> bool {
    place.model.language() == Language::Json
}
