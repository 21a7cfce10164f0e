//! The outline of a file, and its part of the workspace's symbols.

use super::loads::{name_of, plain};
use super::{OutlineItem, OutlineKind, occupancy};
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::kernarg;
use crate::model::{Argument, Kernel};
use crate::text::{Span, UNKNOWN};
use crate::yaml::Node;
use crate::{FileId, Location, Model};

/// What a file defines, in the order of its text.
pub fn outline(model: &Model, file: FileId) -> Vec<OutlineItem> {
    let mut items = items(model, true);
    items.retain(|item| item.whole.file == file);
    items
}

/// The items of the file and its includes, without arguments.
pub fn workspace_symbols(model: &Model) -> Vec<OutlineItem> {
    items(model, false)
}

fn items(model: &Model, with_arguments: bool) -> Vec<OutlineItem> {
    if !model.is_relevant() {
        return Vec::new();
    }
    let assembly = model.assembly();
    let item = |name: &str, kind, whole, name_at| item(model, name, kind, (whole, name_at));
    let is_code = |symbol: &&Symbol| {
        let is_kernel = || !model.links().descriptors_named(&symbol.name).is_empty();
        symbol.kind == SymbolKind::Label
            && (symbol.is_function || is_kernel() || !model.links().kernels_named(&symbol.name).is_empty())
    };
    let labels = model.symbols().iter().filter(is_code).filter_map(|symbol| Some((&symbol.name, symbol.definition?)));
    let mut items: Vec<_> = labels.map(|(name, span)| item(name, OutlineKind::Code, span, span)).collect();
    let descriptors = model.descriptors().iter();
    items
        .extend(descriptors.map(|it| item(&format!("{}.kd", it.name), OutlineKind::Descriptor, it.span, it.name_span)));
    items.extend(assembly.macros.iter().map(|it| item(&it.name, OutlineKind::Macro, it.span, it.name_span)));
    items.extend(model.kernels().map(|kernel| entry(&kernel, with_arguments)));
    let globals = model.blocks().iter().filter_map(|block| block.root()?.get("amdhsa.globals")).flat_map(Node::items);
    items.extend(globals.filter_map(|global| {
        let name = global.get(".name")?;
        Some(item(name.text()?, OutlineKind::Global, global.written_span(), name.written_span()))
    }));
    items.sort_by(|one, other| (one.whole, &one.name).cmp(&(other.whole, &other.name)));
    items.dedup();
    extend_code(model, &mut items);
    items
}

/// A label's code is taken to reach the line before the next item or block.
fn extend_code(model: &Model, items: &mut [OutlineItem]) {
    let mut starts: Vec<_> = items.iter().map(|item| item.whole).collect();
    starts.extend(model.blocks().iter().map(|block| model.locate(block.span)));
    let macro_ends = items.iter().filter(|item| item.kind == OutlineKind::Macro).map(|item| item.whole);
    starts.extend(macro_ends.map(|whole| Location { start: whole.end, ..whole }));
    starts.sort();
    for Location { file, end, .. } in items.iter_mut().filter(|it| it.kind == OutlineKind::Code).map(|it| &mut it.whole)
    {
        let next = starts.get(starts.partition_point(|start| (start.file, start.start) < (*file, *end)));
        let limit = next.filter(|next| next.file == *file).map_or(model.sources().len(*file), |next| next.start);
        let before = model.sources().slice(Location { file: *file, start: *end, end: limit });
        let lines = before.rfind(['\n', '\r']).and_then(|last| before.get(..last));
        *end += lines.unwrap_or_default().trim_end().len();
    }
}

fn entry(kernel: &Kernel<'_>, with_arguments: bool) -> OutlineItem {
    let places = |node: Node<'_>, name: Option<crate::yaml::Entry<'_>>| {
        (node.written_span(), name.map_or(node.first_line_span(), |name| name.value.written_span()))
    };
    let argument = |argument: &Argument<'_>| {
        let kind = argument.text(".type_name").or(argument.text(".value_kind")).filter(|_| !argument.is_hidden());
        let bytes = argument.slot().map(|slot| kernarg::bytes(slot.start, slot.end));
        let detail: Vec<_> = kind.map(|kind| plain(kind.value)).into_iter().chain(bytes).collect();
        let places = places(argument.node, argument.entry(".name"));
        let item = item(kernel.model, &name_of(argument), OutlineKind::Argument, places);
        OutlineItem { detail: Some(detail.join(", ")), ..item }
    };
    let name = occupancy::name_of(kernel);
    let mut item = item(kernel.model, &name, OutlineKind::Kernel, places(kernel.node, kernel.entry(".name")));
    item.detail = Some("metadata".to_owned());
    let arguments = kernel.arguments.iter().filter(|_| with_arguments).map(argument);
    item.children = arguments.filter(|argument| holds(item.whole, argument.whole)).collect();
    item
}

fn item(model: &Model, name: &str, kind: OutlineKind, (whole, name_at): (Span, Span)) -> OutlineItem {
    let (whole, name_at) = (model.locate(whole), model.locate(name_at));
    let shown = name.replace(UNKNOWN, "…").replace(char::is_control, " ");
    OutlineItem {
        name: if shown.trim().is_empty() { "…".to_owned() } else { shown },
        detail: None,
        kind,
        whole,
        name_at: if holds(whole, name_at) { name_at } else { Location { end: whole.start, ..whole } },
        children: Vec::new(),
    }
}

fn holds(outer: Location, inner: Location) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
