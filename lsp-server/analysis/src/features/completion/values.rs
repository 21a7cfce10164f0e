//! Offers the values of a key: its enumeration, and what the rest of the file suggests.

use amdhsa_schemas::{Format, Key, Type, Value, processors};

use super::snippet::Snippet;
use crate::features::context::{Fields, Place};
use crate::features::{Completion, CompletionKind, markdown};
use crate::model::Descriptor;
use crate::model::expand::SymbolKind;
use crate::model::kernarg::{HiddenLayout, natural_alignment, offset_after};
use crate::model::target::Target;
use crate::text::UNKNOWN;
use crate::yaml::string;
use crate::{Language, Model};

/// Names from the file that are offered at once.
const MOST_NAMES: usize = 40;

/// `map` holds `key`.
pub(super) fn offers(place: &Place<'_>, key: &'static Key, map: Fields<'_>) -> Vec<Completion> {
    let offer = |text: &str| offer(place, key, text, CompletionKind::Value);
    if !key.values.is_empty() {
        let llvm = place.model.options().llvm_version();
        let mut values: Vec<_> = key.values.iter().filter(|value| value.since_llvm <= llvm).collect();
        sort_by_suitability(&mut values, place, key, map);
        return values.into_iter().map(|value| offer(&value.name).documented(markdown::value(value, key))).collect();
    }
    if key.ty == Type::Boolean {
        return ["true", "false"].map(offer).into();
    }
    let suggestions = match (map.table.name.as_str(), key.v3_name()) {
        ("kernel", name @ (".name" | ".symbol")) => return kernel_names(place, key, map, name == ".symbol"),
        ("global", ".name") => return variable_names(place, key),
        ("root", "amdhsa.target") => return targets(place.model, offer),
        ("argument", _) => argument_numbers(place, key.v3_name(), map),
        _ if key.list && map.node.get(&key.name).is_some_and(|value| !place.is_scalar(value)) => Vec::new(),
        _ => kernel_numbers(place, key),
    };
    let is_first = |index: usize, text: &String| !suggestions.iter().take(index).any(|(earlier, _)| earlier == text);
    let distinct = suggestions.iter().enumerate().filter(|(index, (text, _))| is_first(*index, text));
    distinct.map(|(_, (text, reason))| offer(text).detailed(*reason)).collect()
}

/// Whether [`offers`] usually has something for `key`.
pub(super) fn has_offers(key: &Key) -> bool {
    let is_suggested = [".symbol", ".offset", ".wavefront_size", "amdhsa.target"].contains(&key.v3_name());
    !key.values.is_empty() || key.ty == Type::Boolean || is_suggested
}

/// One offer for each processor that the chosen LLVM knows, the file's own first.
pub(super) fn targets(model: &Model, offer: impl Fn(&str) -> Completion) -> Vec<Completion> {
    let (own, llvm) = (model.target(), model.options().llvm_version());
    let others = processors().iter().filter(|it| it.is_known_to(llvm) && own.processor != Some(it)).map(Target::of);
    let described = |target: Target| Some(offer(&target.id()?).detailed(target.processor?.description()));
    std::iter::once(own).chain(others).filter_map(described).collect()
}

fn offer(place: &Place<'_>, key: &Key, text: &str, kind: CompletionKind) -> Completion {
    let scalar = &place.scalar;
    let spelt = match scalar.quote {
        _ if key.ty != Type::String => text.to_owned(),
        _ if place.model.language() == Language::Json => serde_json::Value::from(text).to_string(),
        Some(quote) if string(text) == text => format!("{quote}{text}{quote}"),
        _ if scalar.is_tagged => string(text).trim_start_matches("!str ").to_owned(),
        _ => string(text).into_owned(),
    };
    let gap = if place.line_before().ends_with(':') && place.model.language() != Language::Json { " " } else { "" };
    let offer = Completion::new(text, kind, scalar.at, Snippet::of(&format!("{gap}{spelt}")));
    Completion { filter: scalar.quote.into_iter().chain(text.chars()).collect(), ..offer }
}

/// The V3+ kind of the argument in `map`.
pub(super) fn kind_of(map: Fields<'_>) -> Option<&'static Value> {
    amdhsa_schemas::value_kind(v3_text(map, ".value_kind")?)
}

fn v3_text(map: Fields<'_>, name: &str) -> Option<&'static str> {
    let key = map.table.keys.iter().find(|key| key.v3_name() == name)?;
    key.value(map.text(name)?).map(Value::v3_name)
}

fn sort_by_suitability(values: &mut [&'static Value], place: &Place<'_>, key: &Key, map: Fields<'_>) {
    let is_const = map.text(".is_const") == Some("true");
    let favourite = match (key.v3_name(), kind_of(map).map(Value::v3_name)) {
        (".value_kind", _) => return sort_kinds(values, place, map),
        (".address_space", Some("dynamic_shared_pointer")) => "local",
        (".actual_access", _) if !is_const => "read_write",
        _ => return,
    };
    values.sort_by_key(|value| value.v3_name() != favourite);
}

fn sort_kinds(kinds: &mut [&'static Value], place: &Place<'_>, map: Fields<'_>) {
    let hidden: Vec<_> = others(map).filter_map(|it| Some((it, kind_of(it).filter(|it| it.is_hidden())?))).collect();
    let previous = hidden.iter().rfind(|(other, _)| other.position() < map.position());
    let (size, offset) = (map.integer(".size"), map.integer(".offset"));
    let base = previous.and_then(|(other, kind)| Some(other.integer(".offset")? - slot(place, kind)?));
    let favourite = match v3_text(map, ".address_space") {
        Some("local") => "dynamic_shared_pointer",
        Some(_) => "global_buffer",
        None if map.text(".type_name").is_some_and(|name| name.ends_with('*')) => "global_buffer",
        None if size.is_none_or(|size| size == 8) => "global_buffer",
        None => "by_value",
    };
    kinds.sort_by_cached_key(|kind| {
        let (name, own_slot) = (kind.v3_name(), slot(place, kind));
        let is_taken = own_slot.is_some() && hidden.iter().any(|(.., taken)| taken.name == name);
        let fills_slot = own_slot.is_some() && offset.zip(base).map(|(offset, base)| offset - base) == own_slot;
        let fits = kind.size.zip(size).is_none_or(|(own, size)| i128::from(own) == size);
        let follows = previous.is_some_and(|(.., previous)| own_slot > slot(place, previous));
        (is_taken, !fills_slot, kind.is_hidden() != previous.is_some(), name != favourite, !fits, !follows)
    });
}

/// The other items of its list.
fn others(map: Fields<'_>) -> impl Iterator<Item = Fields<'_>> {
    let items = map.list.into_iter().flat_map(move |(list, _)| Fields::items(list, map.table));
    items.filter(move |item| item.position() != map.position())
}

fn slot(place: &Place<'_>, kind: &Value) -> Option<i128> {
    let stated = place.model.block_at(place.cursor).and_then(HiddenLayout::of_block);
    stated.unwrap_or(HiddenLayout::V5).slot(kind)
}

/// Offsets for an argument at `position` among `arguments`: one that overlaps nothing, then the one after its predecessor.
pub(super) fn free_offsets<'a>(
    place: &Place<'_>,
    arguments: impl Iterator<Item = Fields<'a>>,
    position: usize,
    size: i128,
    kind: Option<&Value>,
) -> Vec<i128> {
    let extent = |map: Fields<'_>| {
        let start = map.integer(".offset")?;
        Some((map.position(), kind_of(map), start, start + map.integer(".size")?))
    };
    let others: Vec<_> = arguments.filter_map(extent).collect();
    let end_before = |limit: usize| others.iter().filter(|it| it.0 < limit).map(|it| it.3).max().unwrap_or(0);
    if let Some(own_slot) = kind.and_then(|kind| slot(place, kind)) {
        let base = others.iter().find_map(|(_, kind, start, _)| Some(start - slot(place, (*kind)?)?));
        return vec![base.unwrap_or(HiddenLayout::start_after(end_before(position))) + own_slot];
    }
    let [next, last] = [position, usize::MAX].map(|limit| offset_after(end_before(limit), size));
    let is_taken = others.iter().any(|(.., start, end)| *start < next + size && next < *end);
    if is_taken { vec![last, next] } else { vec![next] }
}

fn argument_numbers(place: &Place<'_>, name: &str, map: Fields<'_>) -> Vec<(String, &'static str)> {
    let kind = kind_of(map);
    let fixed_size = kind.and_then(|kind| kind.size).map(i128::from);
    let size = map.integer(".size").or(fixed_size);
    let numbers = match name {
        ".offset" => {
            // With no size to go by, it may yet be a pointer or a scalar.
            let sizes = size.map_or(vec![4, 8], |size| vec![size]);
            let reasons = ["the next free offset", "after the previous argument; then lay out the arguments"];
            sizes
                .into_iter()
                .flat_map(|size| free_offsets(place, others(map), map.position(), size, kind).into_iter().zip(reasons))
                .collect()
        }
        ".size" => fixed_size.map(|size| (size, "the size of this kind")).into_iter().collect(),
        "Align" => size.map(|size| (natural_alignment(size), "natural for this size")).into_iter().collect(),
        _ => Vec::new(),
    };
    numbers.into_iter().map(|(number, reason): (i128, _)| (number.to_string(), reason)).collect()
}

fn kernel_numbers(place: &Place<'_>, key: &Key) -> Vec<(String, &'static str)> {
    let (name, kernel) = (key.v3_name(), place.kernel());
    let figure = kernel.and_then(|kernel| descriptor_figure(descriptor_of(place, kernel)?, name));
    let end = kernel.filter(|_| name == ".kernarg_segment_size").and_then(end_of_arguments);
    let runs = |lanes| place.model.target().processor.is_none_or(|it| it.runs_waves_of(lanes));
    let usual: &[(&str, &str)] = match name {
        "amdhsa.version" if place.format == Format::V3 => {
            &[("[1, 2]", "code objects V5 and V6"), ("[1, 1]", "code object V4"), ("[1, 0]", "code object V3")]
        }
        ".wavefront_size" if !runs(64) => &[("32", "lanes")],
        ".wavefront_size" if runs(32) => &[("64", "lanes"), ("32", "lanes, from gfx10")],
        ".uniform_work_group_size" | ".workgroup_processor_mode" => &[("1", "on"), ("0", "off")],
        _ => &[],
    };
    let derived = [
        end.map(|end| (end.to_string(), "the end of the arguments")),
        figure.map(|figure| (figure.to_string(), "from the descriptor")),
    ];
    let example = key.example.clone().filter(|_| usual.is_empty()).map(|example| (example, "a usual value"));
    let usual = usual.iter().map(|(text, reason)| (text.to_string(), *reason));
    derived.into_iter().flatten().chain(usual).chain(example.filter(|_| end.is_none() && figure.is_none())).collect()
}

fn end_of_arguments(kernel: Fields<'_>) -> Option<i128> {
    let arguments = Fields::items(kernel.node.get(".args")?, kernel.table.key(".args")?.map.as_ref()?);
    arguments.filter_map(|map| Some(map.integer(".offset")? + map.integer(".size")?)).max()
}

/// The value that a descriptor implies for a kernel's key.
pub(super) fn descriptor_figure(descriptor: &Descriptor, key: &str) -> Option<u64> {
    let settings = &descriptor.resolved;
    match key {
        ".kernarg_segment_size" => settings.value("kernarg_size").filter(|size| *size > 0),
        ".group_segment_fixed_size" | ".private_segment_fixed_size" | ".workgroup_processor_mode" => {
            settings.value(key.strip_prefix('.')?)
        }
        ".wavefront_size" => settings.wavefront_size().map(u64::from),
        ".sgpr_count" => settings.total_sgprs().or(settings.value("next_free_sgpr")),
        ".vgpr_count" => settings.value("next_free_vgpr"),
        _ => None,
    }
}

fn descriptor_of<'a>(place: &Place<'a>, kernel: Fields<'_>) -> Option<&'a Descriptor> {
    let names = [".symbol", ".name"].into_iter().filter_map(|key| kernel.text(key));
    let mut indices = names.flat_map(|name| place.model.links().descriptors_named(name.trim_end_matches(".kd")));
    place.model.descriptors().get(*indices.next()?)
}

/// The name that the entry's other key gives, then descriptors that have no entry, then the rest.
fn kernel_names(place: &Place<'_>, key: &Key, map: Fields<'_>, is_symbol: bool) -> Vec<Completion> {
    let model = place.model;
    let (ending, defined) = match place.format {
        Format::V2 => ("@kd", model.assembly().kernel_codes.as_slice()),
        Format::V3 | Format::Pal => (".kd", model.descriptors()),
    };
    let twin = map.text(if is_symbol { ".name" } else { ".symbol" }).map(|name| name.trim_end_matches(ending));
    let is_defined = |name: &&str| match place.format {
        Format::V2 => model.symbols().get(name).is_some(),
        Format::V3 | Format::Pal => !model.links().descriptors_named(name).is_empty(),
    };
    let twin = twin.filter(|name| defined.is_empty() || is_defined(name));
    let orphans = model.links().orphan_descriptors().filter_map(|index| model.descriptors().get(index));
    let names = twin.into_iter().chain(orphans.chain(defined).map(|descriptor| &*descriptor.name));
    offer_names(place, key, names, if is_symbol { ending } else { "" })
}

fn variable_names(place: &Place<'_>, key: &Key) -> Vec<Completion> {
    let symbols = place.model.symbols().iter();
    let variables = symbols.filter(|it| matches!(it.kind, SymbolKind::Label | SymbolKind::Common) && !it.is_function);
    offer_names(place, key, variables.filter(|it| !it.is_local()).map(|it| &*it.name), "")
}

/// Those that hold what is typed before the cursor.
fn offer_names<'a>(
    place: &Place<'_>,
    key: &Key,
    names: impl Iterator<Item = &'a str>,
    ending: &str,
) -> Vec<Completion> {
    let typed = place.typed();
    let stem = typed.rfind(['.', '@']).and_then(|dot| typed.get(..dot)).unwrap_or(typed);
    let mut offered = Vec::new();
    for name in names.filter(|name| name.contains(stem) && !name.is_empty() && !name.contains([UNKNOWN, '\\'])) {
        offered.extend((!offered.contains(&name)).then_some(name));
        if offered.len() == MOST_NAMES {
            break;
        }
    }
    offered.into_iter().map(|name| offer(place, key, &format!("{name}{ending}"), CompletionKind::Symbol)).collect()
}
