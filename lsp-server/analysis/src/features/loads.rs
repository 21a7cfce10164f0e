//! Names the arguments that each kernarg load reads, as inlay hints and for hover.

use std::collections::BTreeMap;
use std::ops::Range;

use super::context::Excerpt;
use super::markdown::{code, page};
use super::{InlayHint, kernels};
use crate::diagnostic::quoted;
use crate::model::descriptor::Register;
use crate::model::kernarg;
use crate::model::{Argument, ArgumentSlot, Descriptor, KernargLoad, Kernel};
use crate::{Location, Model};

/// The arguments named in one hint, and the loads described in one hover.
const MOST_NAMES: usize = 16;
const MOST_LOADS: usize = 8;
/// No load holds more arguments, unless they overlap.
const MOST_ARGUMENTS: usize = 64;

/// A hint after each kernarg load in `within` or, for a load in a macro, after the call.
pub fn inlay_hints(model: &Model, within: Location) -> Vec<InlayHint> {
    let mut lines = BTreeMap::<usize, (Vec<String>, Vec<String>)>::new();
    for descriptor in model.descriptors() {
        let placed = descriptor.code.loads.iter().map(|load| (kernels::outside_macros(model, load.span), load));
        let is_in_range = |at: &Location| at.file == within.file && at.start <= within.end && within.start <= at.end;
        let mut placed = placed.filter(|(at, _)| is_in_range(at)).peekable();
        let Some(kernel) = placed.peek().and_then(|_| kernels::of_descriptor(model, descriptor)) else { continue };
        for (at, load) in placed {
            let (names, tooltips) = lines.entry(model.sources().line_at(at.file, at.start).start).or_default();
            for name in arguments_in(&kernel, bytes_of(load)).map(|(argument, slot)| part_name(argument, slot, load)) {
                names.extend((names.len() <= MOST_NAMES && !names.contains(&name)).then_some(name));
            }
            tooltips.extend((tooltips.len() < MOST_LOADS).then(|| describe(&kernel, load)));
        }
    }
    let excerpt = Excerpt::covering(model, within);
    let mut statements = excerpt.statements();
    let hint = |(line, (mut names, mut tooltips)): (usize, (Vec<String>, Vec<String>))| {
        names.get_mut(MOST_NAMES).into_iter().for_each(|last| *last = "…".to_owned());
        tooltips.dedup();
        statements.skip_to(line);
        let offset = statements.at(line).operand_range().end;
        (!names.is_empty()).then(|| InlayHint { offset, label: names.join(", "), tooltip: tooltips.join("\n\n") })
    };
    lines.into_iter().filter_map(hint).collect()
}

/// The Markdown for the kernarg loads that are written at `mnemonic`.
pub(super) fn explain(model: &Model, mnemonic: Location) -> Option<String> {
    let is_here = |load: &&KernargLoad| {
        let at = model.locate(load.span);
        at.file == mnemonic.file && mnemonic.range().contains(&at.start)
    };
    // Only a load in a macro, or one beside a label, takes a search through every kernel.
    let is_plain = model.encounters(mnemonic.start_position()).next().is_some();
    let descriptors: &[Descriptor] = match model.descriptor_of_code_at(mnemonic.start_position()) {
        _ if !is_plain => model.descriptors(),
        found => std::slice::from_ref(found?),
    };
    let loads = descriptors.iter().flat_map(|it| it.code.loads.iter().filter(is_here).map(move |load| (it, load)));
    let described = loads.take(MOST_LOADS).map(|(descriptor, load)| match kernels::of_descriptor(model, descriptor) {
        Some(kernel) => describe(&kernel, load),
        None => heading(load),
    });
    let mut described: Vec<_> = described.collect();
    described.dedup();
    (!described.is_empty()).then(|| described.join("\n\n"))
}

/// The arguments that have a byte in `bytes`, by offset.
pub(super) fn arguments_in<'a>(
    kernel: &'a Kernel<'a>,
    bytes: Range<i128>,
) -> impl Iterator<Item = (&'a Argument<'a>, ArgumentSlot)> {
    let slots = kernel.slots_by_offset();
    let first = slots.partition_point(|slot| slot.start < bytes.start).saturating_sub(MOST_ARGUMENTS);
    let nearby = slots.iter().skip(first).take_while(move |slot| slot.start < bytes.end);
    let inside = nearby.filter(move |slot| slot.end > bytes.start.max(slot.start)).take(MOST_ARGUMENTS);
    inside.filter_map(|slot| Some((kernel.arguments.get(slot.argument)?, *slot)))
}

/// Its name, its hidden kind or its number, on one line.
pub(super) fn name_of(argument: &Argument<'_>) -> String {
    let description = argument.description();
    description.strip_prefix('`').and_then(|name| name.strip_suffix('`')).unwrap_or(&description).to_owned()
}

/// A user's text, on one line and short.
pub(super) fn plain(text: &str) -> String {
    let shown = quoted(text);
    shown.get(1..shown.len() - 1).unwrap_or_default().to_owned()
}

pub(super) fn bytes_of(load: &KernargLoad) -> Range<i128> {
    load.start.into()..i128::from(load.start) + i128::from(load.bytes)
}

/// With the bytes that are read, if that is not all of it.
fn part_name(argument: &Argument<'_>, slot: ArgumentSlot, load: &KernargLoad) -> String {
    let read = bytes_of(load);
    let (start, end) = (read.start.max(slot.start) - slot.start, read.end.min(slot.end) - slot.start);
    if end - start == slot.end - slot.start {
        name_of(argument)
    } else {
        format!("{}[{start}..{end}]", name_of(argument))
    }
}

fn heading(load: &KernargLoad) -> String {
    let read = bytes_of(load);
    format!("**Kernarg load** of {}", kernarg::bytes(read.start, read.end))
}

fn describe(kernel: &Kernel<'_>, load: &KernargLoad) -> String {
    let read = bytes_of(load);
    let item = |bytes: Range<i128>, what: String| {
        let registers = load.first_destination.map(|first| {
            let register = |byte: i128| u64::from(first) + u64::try_from((byte - read.start) / 4).unwrap_or(0);
            format!("`{}` ", Register::Sgprs(register(bytes.start)..register(bytes.end - 1) + 1))
        });
        Some(format!("{}{what}", registers.unwrap_or_default()))
    };
    let gap = |bytes: Range<i128>| {
        let what = format!("no argument: {}", kernarg::bytes(bytes.start, bytes.end));
        (!bytes.is_empty() && kernel.is_layout_known()).then(|| item(bytes, what)).flatten()
    };
    let (mut items, mut covered) = (Vec::new(), read.start);
    for (argument, slot) in arguments_in(kernel, read.clone()) {
        let part = read.start.max(slot.start)..read.end.min(slot.end);
        let kind = argument.text(".type_name").or(argument.text(".value_kind")).filter(|_| !argument.is_hidden());
        let kind = kind.map(|kind| format!("{}, ", code(kind.value))).unwrap_or_default();
        let what =
            format!("**{}**: {kind}{}", code(&part_name(argument, slot, load)), kernarg::bytes(part.start, part.end));
        items.extend([gap(covered..part.start), item(part.clone(), what)]);
        covered = covered.max(part.end);
    }
    items.push(gap(covered..read.end));
    page(&heading(load), "", items)
}
