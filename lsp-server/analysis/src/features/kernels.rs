//! Finds the kernel, descriptor or macro that a name or a cursor means.

use super::context::Excerpt;
use crate::asm::Role;
use crate::diagnostic::quoted;
use crate::model::expand::MacroDefinition;
use crate::model::{Descriptor, Kernel};
use crate::text::{ExpansionKind, Position, Span};
use crate::{FileId, Location, Model};

pub(super) fn of_descriptor<'a>(model: &'a Model, descriptor: &Descriptor) -> Option<Kernel<'a>> {
    let links = model.links();
    let is_linked = |index: &&usize| {
        let linked = links.entries.get(**index).and_then(|entry| model.descriptors().get(entry.descriptor?));
        linked.is_some_and(|linked| std::ptr::eq(linked, descriptor))
    };
    let claimants = links.kernels_of(descriptor);
    model.kernel(*claimants.iter().find(is_linked).or(claimants.first())?)
}

/// `name` may end in `.kd`.
pub(super) fn descriptor_named<'a>(model: &'a Model, name: &str) -> Option<&'a Descriptor> {
    let namesakes = model.links().descriptors_named(name.strip_suffix(".kd").unwrap_or(name));
    model.descriptors().get(*namesakes.first()?)
}

/// Of macros that are purged and defined again, the last before the cursor.
pub(super) fn macro_named<'a>(model: &'a Model, name: &str, cursor: Position) -> Option<&'a MacroDefinition> {
    let mut namesakes = model.assembly().macros.iter().filter(|definition| *definition.name == *name);
    let is_before = |definition: &&MacroDefinition| {
        let at = model.locate(definition.name_span);
        at.file != cursor.file || at.start <= cursor.offset
    };
    namesakes.clone().rfind(is_before).or_else(|| namesakes.next())
}

/// The kernel whose entry, descriptor, label or code is at the cursor.
pub(super) fn at(model: &Model, cursor: Position) -> Option<Kernel<'_>> {
    model.kernel_at(cursor).or_else(|| {
        let labelled = || {
            let excerpt = Excerpt::around(model, cursor);
            excerpt
                .spot(cursor)
                .statement
                .with_role(Role::Label)
                .find_map(|label| descriptor_named(model, label.name()))
        };
        let of_code = || model.descriptor_of_code_at(cursor).filter(|_| model.encounters(cursor).next().is_some());
        of_descriptor(model, model.descriptor_at(cursor).or_else(of_code).or_else(labelled)?)
    })
}

/// As [`at`] or, between kernels, the one with a part nearest above.
pub(super) fn near(model: &Model, cursor: Position) -> Option<Kernel<'_>> {
    at(model, cursor).or_else(|| {
        let line_end = Position { offset: model.sources().line_at(cursor.file, cursor.offset).end(), ..cursor };
        let starts = model.links().entries.iter().enumerate().flat_map(|(index, entry)| {
            let label = entry.name.as_deref().and_then(|name| label_of(model, name));
            let written = entry.lines.map(|lines| model.locate(lines));
            label.into_iter().chain(written).map(move |at| (at.start_position(), index))
        });
        let above = starts.filter(|(start, _)| start.file == cursor.file && *start <= line_end).max();
        model.kernel(above.map_or(0, |(_, index)| index))
    })
}

pub(super) fn label_of(model: &Model, name: &str) -> Option<Location> {
    Some(model.locate(model.symbols().get(name)?.definition?))
}

/// Where `span` is written or, if that is in a macro, the outermost call.
pub(super) fn outside_macros(model: &Model, span: Span) -> Location {
    let calls = model.sources().expansions(span).filter(|it| it.kind == ExpansionKind::Macro);
    model.locate(calls.last().map_or(span, |outermost| outermost.call))
}

/// Such as `line 7`, with the name of the file if that is an include.
pub(super) fn line_name(model: &Model, at: Location) -> String {
    let number = model.sources().line_number(at);
    let file = model.sources().path(at.file).file_name().filter(|_| at.file != FileId::MAIN);
    format!("line {number}{}", file.map(|file| format!(" of {}", quoted(&file.to_string_lossy()))).unwrap_or_default())
}
