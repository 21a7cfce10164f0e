//! The outline of a file, and its part of the workspace's symbols.

use super::loads::{name_of, plain};
use super::symbols::spelling_of;
use super::{OutlineItem, OutlineKind, kernels, occupancy};
use crate::demangle;
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::kernarg;
use crate::model::{Argument, Kernel};
use crate::text::{Span, UNKNOWN};
use crate::yaml::Node;
use crate::{FileId, Location, Model};

/// How the labels start that a compiler makes up.
const COMPILER_LABELS: [&str; 6] = [".LBB", ".Ltmp", ".Lfunc_", ".Linfo_", ".Lpost_getpc", ".Ldebug_"];

/// What a file defines, in the order of its text. A kernel is named once, by its code if it has any.
pub fn outline(model: &Model, file: FileId) -> Vec<OutlineItem> {
    let mut items = parts(model, true);
    items.extend(labels_and_symbols(model));
    items.retain(|item| item.whole.file == file);
    items.sort_by_key(|item| item.whole);
    let mut nested = Vec::<OutlineItem>::new();
    for item in items {
        let is_parent = |last: &&mut OutlineItem| {
            matches!(last.kind, OutlineKind::Code | OutlineKind::Macro) && holds(last.whole, item.whole)
        };
        match nested
            .last_mut()
            .filter(is_parent)
            .filter(|_| matches!(item.kind, OutlineKind::Label | OutlineKind::Variable))
        {
            Some(parent) => parent.children.push(item),
            None => nested.push(item),
        }
    }
    nested
}

/// The names that the file and its includes define.
pub fn workspace_symbols(model: &Model) -> Vec<OutlineItem> {
    let named = parts(model, false).into_iter().filter(|item| !matches!(&*item.name, DESCRIPTOR | METADATA));
    named.chain(labels_and_symbols(model)).collect()
}

/// The extent of each kernel's and function's code.
pub(super) fn code(model: &Model) -> impl Iterator<Item = Location> {
    parts(model, false).into_iter().filter(|item| item.kind == OutlineKind::Code).map(|item| item.whole)
}

const DESCRIPTOR: &str = "(descriptor)";
const METADATA: &str = "(metadata)";

/// Code, descriptors, entries and macros, in order.
fn parts(model: &Model, with_arguments: bool) -> Vec<OutlineItem> {
    if !model.is_relevant() {
        return Vec::new();
    }
    let item = |name: &str, kind, whole, name_at| item(model, name, kind, (whole, name_at));
    let functions = model.symbols().iter().filter(|symbol| is_code(model, symbol));
    let mut items: Vec<_> =
        functions.filter_map(|it| Some(named(&it.name, OutlineKind::Code, written_at(model, it)?))).collect();
    for descriptor in model.descriptors() {
        let part = item(&descriptor.name, OutlineKind::Descriptor, descriptor.span, descriptor.name_span);
        items.push(if kernels::label_of(model, &descriptor.name).is_some() { as_part(part, DESCRIPTOR) } else { part });
    }
    items.extend(model.assembly().macros.iter().map(|it| item(&it.name, OutlineKind::Macro, it.span, it.name_span)));
    for kernel in model.kernels() {
        let is_named =
            kernel.descriptor.is_some() || kernel.name().is_some_and(|name| kernels::label_of(model, name).is_some());
        let part = entry(&kernel, with_arguments);
        items.push(if is_named { as_part(part, METADATA) } else { part });
    }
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

/// For a part of a kernel that another part names.
fn as_part(item: OutlineItem, name: &str) -> OutlineItem {
    OutlineItem { name: name.to_owned(), detail: Some(item.name), ..item }
}

fn is_code(model: &Model, symbol: &Symbol) -> bool {
    let links = model.links();
    let is_kernel =
        || !links.descriptors_named(&symbol.name).is_empty() || !links.kernels_named(&symbol.name).is_empty();
    symbol.kind == SymbolKind::Label && (symbol.is_function || is_kernel())
}

/// The name of a function that a macro builds stands at the call.
fn written_at(model: &Model, symbol: &Symbol) -> Option<Location> {
    let span = symbol.definition?;
    Some(spelling_of(model, &symbol.name, span).unwrap_or_else(|| kernels::outside_macros(model, span)))
}

/// Those that a person wrote out, but for functions.
fn labels_and_symbols(model: &Model) -> impl Iterator<Item = OutlineItem> {
    let is_made_up = |name: &str| {
        let of_function =
            name.strip_prefix(".L").unwrap_or(name).rsplit_once(['.', '$']).and_then(|(it, _)| model.symbols().get(it));
        name.starts_with(char::is_numeric)
            || COMPILER_LABELS.iter().any(|start| name.starts_with(start))
            || of_function.is_some_and(|it| it.is_function)
    };
    let symbols =
        model.symbols().iter().filter(move |it| model.is_relevant() && !is_code(model, it) && !is_made_up(&it.name));
    symbols.filter_map(|symbol| {
        let kind = match symbol.kind {
            SymbolKind::Label => OutlineKind::Label,
            SymbolKind::Variable => OutlineKind::Variable,
            SymbolKind::Common => OutlineKind::Global,
            SymbolKind::Undefined | SymbolKind::Descriptor => return None,
        };
        let item = named(&symbol.name, kind, spelling_of(model, &symbol.name, symbol.definition?)?);
        let value = symbol.definitions().next().filter(|_| symbol.is_constant()).and_then(|it| it.value);
        Some(OutlineItem { detail: value.map(|value| format!("= {value}")).or(item.detail), ..item })
    })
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
    let arguments = kernel.arguments.iter().filter(|_| with_arguments).map(argument);
    item.children = arguments.filter(|argument| holds(item.whole, argument.whole)).collect();
    item
}

fn item(model: &Model, name: &str, kind: OutlineKind, (whole, name_at): (Span, Span)) -> OutlineItem {
    let (whole, name_at) = (model.locate(whole), model.locate(name_at));
    let name_at = if holds(whole, name_at) { name_at } else { Location { end: whole.start, ..whole } };
    OutlineItem { whole, ..named(name, kind, name_at) }
}

fn named(name: &str, kind: OutlineKind, at: Location) -> OutlineItem {
    let demangled = demangle(name);
    let shown = demangled.as_deref().unwrap_or(name).replace(UNKNOWN, "…").replace(char::is_control, " ");
    OutlineItem {
        name: if shown.trim().is_empty() { "…".to_owned() } else { shown },
        detail: demangled.map(|_| plain(name)),
        kind,
        whole: at,
        name_at: at,
        children: Vec::new(),
    }
}

fn holds(outer: Location, inner: Location) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
