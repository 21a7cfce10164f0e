//! Offers the keys that a map lacks, and whole items where one can start.

use amdhsa_schemas::{Key, Map, Type};

use super::snippet::Snippet;
use super::templates::{self, Style, Template};
use super::values;
use crate::features::context::{Fields, LONGEST_USUAL_LINE, Place, line_ending};
use crate::features::{Completion, CompletionKind, markdown};
use crate::yaml::{self, Kind, Node};
use crate::{Language, Location};

/// What has to be written around a key or an item.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    /// Its map has begun.
    Nothing,
    Dash,
    Brace,
}

/// Where a whole map can be written.
#[derive(Clone, Copy)]
struct Vacancy<'a> {
    table: &'static Map,
    /// The list that it joins, and its place there.
    list: Option<(Node<'a>, usize)>,
    opening: Opening,
    /// Whether its braces are written already.
    is_braced: bool,
    /// How much of the indentation its dash replaces.
    outdent: usize,
}

pub(super) fn offers(place: &Place<'_>, map: Fields<'_>) -> Vec<Completion> {
    let is_alone = map.node.entries().count() == 1;
    let is_item = matches!(map.table.name.as_str(), "kernel" | "argument" | "global");
    let opening = match map.list {
        _ if place.lacks_dash => Opening::Dash,
        _ if place.has_colon || is_flow(map.node) || !is_alone => Opening::Nothing,
        Some((list, _)) if is_flow(list) => Opening::Brace,
        None if is_item => Opening::Dash,
        None if is_json(place) => Opening::Brace,
        _ => Opening::Nothing,
    };
    let comma = if needs_comma(place, map, opening) { "," } else { "" };
    let in_flow = opening == Opening::Brace || is_flow(map.node);
    let offer = |key| offer_key(place, key, map.table, (opening, in_flow), comma);
    let mut offers: Vec<_> = absent_keys(place, map).into_iter().map(offer).collect();
    if place.has_colon {
        return offers;
    }
    if is_alone {
        let vacancy = Vacancy { table: map.table, list: map.list, opening, is_braced: is_flow(map.node), outdent: 0 };
        offers.extend(offer_items(place, &vacancy, comma));
    } else if let Some(vacancy) = next_item(place, map) {
        let keys = vacancy.table.keys.iter().filter(|key| vacancy.outdent == 0 && !key.deprecated);
        offers.extend(keys.map(|key| offer_key(place, key, vacancy.table, (Opening::Dash, false), "")));
        offers.extend(offer_items(place, &vacancy, ""));
    }
    offers
}

/// Required keys first, then those that the argument's kind calls for.
fn absent_keys(place: &Place<'_>, map: Fields<'_>) -> Vec<&'static Key> {
    let written: Vec<_> = map.node.entries().filter(|it| !place.is_scalar(it.key)).map(|it| it.name()).collect();
    let called_for: &[&str] = match values::kind_of(map).map(|kind| kind.name.as_str()) {
        Some("global_buffer") => &[".name", ".address_space"],
        Some("dynamic_shared_pointer") => &[".name", ".address_space", ".pointee_align"],
        Some("image" | "pipe") => &[".name", ".access"],
        _ => &[],
    };
    let mut keys: Vec<_> = map.table.keys.iter().filter(|key| !written.contains(&key.name.as_str())).collect();
    keys.sort_by_key(|key| (!key.required, !called_for.contains(&key.v3_name()), key.deprecated));
    keys
}

fn offer_key(
    place: &Place<'_>,
    key: &Key,
    table: &Map,
    (opening, in_flow): (Opening, bool),
    comma: &str,
) -> Completion {
    let quote = place.scalar.quote.or(is_json(place).then_some('"')).map(String::from).unwrap_or_default();
    let (before, after) = opening.marks();
    let mut snippet = Snippet::of(&format!("{before}{quote}{}{quote}", key.name));
    if !place.has_colon {
        let inner_line = line_break(place, 0) + &" ".repeat(before.len() + 2);
        match (key.ty, key.list, &key.example) {
            (_, true, Some(example)) => snippet.text(": [").stop(example.trim_matches(['[', ']'])).text("]").cursor(),
            (_, true, _) if in_flow => snippet.text(": [").cursor().text("]"),
            (_, true, _) => snippet.text(":").text(&inner_line).text("- ").cursor(),
            (Type::Map, ..) if in_flow => snippet.text(": { ").cursor().text(" }"),
            (Type::Map, ..) => snippet.text(":").text(&inner_line).cursor(),
            (Type::String, ..) if is_json(place) => snippet.text(": \"").cursor().text("\""),
            _ => snippet.text(": ").cursor(),
        };
        snippet.text(after).text(comma);
    }
    let offer = Completion::new(&key.name, CompletionKind::Key, place.scalar.at, snippet);
    let need = if key.required { "required " } else { "" };
    Completion {
        filter: place.scalar.quote.into_iter().chain(key.name.chars()).collect(),
        suggests_next: !place.has_colon && values::has_offers(key),
        ..offer.detailed(format!("{need}{}", key.type_name())).documented(markdown::key(key, table))
    }
}

/// The item that a dash on the cursor's line would start: in a list that ends above it, or after the cursor's map.
fn next_item<'a>(place: &Place<'_>, map: Fields<'a>) -> Option<Vacancy<'a>> {
    if is_flow(map.node) || !place.line_before().trim().is_empty() {
        return None;
    }
    let column = place.line_before().len();
    let is_dashed = |list: Node<'_>| list.kind() == Kind::List && !is_flow(list);
    let above = map.node.entries().take_while(|entry| !place.is_scalar(entry.key)).last();
    let (table, list, position) = match above.filter(|it| is_dashed(it.value) && place.column_of(it.value) == column) {
        Some(above) => (map.table.key(above.name())?.map.as_ref()?, above.value, above.value.items().count()),
        None => {
            let is_last = map.node.entries().last().is_some_and(|last| place.is_scalar(last.key));
            let (list, position) = map.list.filter(|(list, _)| is_last && is_dashed(*list))?;
            (map.table, list, position + 1)
        }
    };
    let outdent = column.checked_sub(place.column_of(list))?;
    Some(Vacancy { table, list: Some((list, position)), opening: Opening::Dash, is_braced: false, outdent })
}

/// Snippets for a whole map.
fn offer_items(place: &Place<'_>, vacancy: &Vacancy<'_>, comma: &str) -> Vec<Completion> {
    let (model, format, Vacancy { table, list, opening, is_braced, outdent }) = (place.model, place.format, *vacancy);
    let offset_for = |size| {
        let (list, position) = list?;
        values::free_offsets(place, Fields::items(list, table), position, size, None).first().copied()
    };
    let templates: Vec<(&str, &str, Template)> = match table.name.as_str() {
        "root" => vec![("metadata", "a whole document", templates::document(model, format))],
        "kernel" => vec![("kernel", "an entry with every required key", templates::kernel(model, format, table))],
        "argument" => templates::arguments(table, |size| offset_for(size).unwrap_or(0)),
        "global" => vec![("global", "a variable and its size", templates::global(table))],
        _ => Vec::new(),
    };
    let has_braced_neighbour = list.is_some_and(|(list, _)| list.items().any(is_flow));
    let adds_braces = !is_braced && (opening == Opening::Brace || has_braced_neighbour);
    let style = match is_braced || adds_braces {
        _ if is_json(place) => Style::Json,
        true => Style::Flow,
        false => Style::Block,
    };
    let dash = if opening == Opening::Dash { "- " } else { "" };
    let (before, after) = if adds_braces { Opening::Brace.marks() } else { ("", "") };
    let line_break = line_break(place, outdent) + &" ".repeat(dash.len() + before.len());
    let replaces = Location { start: place.scalar.at.start.saturating_sub(outdent), ..place.scalar.at };
    let offer = |(label, detail, template): (&str, &str, Template)| {
        let mut snippet = Snippet::of(&format!("{dash}{before}"));
        template.write(&mut snippet, style, &line_break);
        snippet.text(after).text(comma);
        let name = if table.name == "root" { "amdhsa.metadata" } else { label };
        let lead = model.sources().slice(Location { end: place.scalar.text_start(), ..replaces });
        let offer = Completion::new(label, CompletionKind::Snippet, replaces, snippet).detailed(detail);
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
fn needs_comma(place: &Place<'_>, map: Fields<'_>, opening: Opening) -> bool {
    let has_successor = match map.list {
        Some((list, position)) if opening == Opening::Brace => list.items().nth(position + 1).is_some(),
        _ => is_flow(map.node) && map.node.entries().last().is_some_and(|last| !place.is_scalar(last.key)),
    };
    has_successor && !place.text_after().trim_start().starts_with(',')
}

/// A line ending, and the indentation that ends `outdent` columns before the scalar.
fn line_break(place: &Place<'_>, outdent: usize) -> String {
    let before = Some(place.line_before()).filter(|before| before.len() < LONGEST_USUAL_LINE / 2).unwrap_or_default();
    let indentation = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' });
    let width = before.chars().count().saturating_sub(outdent);
    line_ending(place.model, place.cursor).chars().chain(indentation.take(width)).collect()
}

fn is_flow(node: Node<'_>) -> bool {
    node.style() == yaml::Style::Flow
}

fn is_json(place: &Place<'_>) -> bool {
    place.model.language() == Language::Json
}
