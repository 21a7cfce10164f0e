//! Finds the kernel, descriptor or macro that a name or a cursor means.

use super::context::in_main;
use crate::asm::MacroDefinition;
use crate::diagnostic::quoted;
use crate::model::{Descriptor, Kernel};
use crate::source::{ExpansionKind, Span};
use crate::{Analysis, FileId, Location};

pub(super) fn of_descriptor<'a>(analysis: &'a Analysis, descriptor: &Descriptor) -> Option<Kernel<'a>> {
    let links = analysis.links();
    let is_linked = |index: &&usize| {
        let linked = links.entries.get(**index).and_then(|entry| analysis.descriptors().get(entry.descriptor?));
        linked.is_some_and(|linked| std::ptr::eq(linked, descriptor))
    };
    let claimants = links.kernels_of(descriptor);
    analysis.kernel(*claimants.iter().find(is_linked).or(claimants.first())?)
}

/// `name` may end in `.kd`.
pub(super) fn descriptor_named<'a>(analysis: &'a Analysis, name: &str) -> Option<&'a Descriptor> {
    let namesakes = analysis.links().descriptors_named(name.strip_suffix(".kd").unwrap_or(name));
    analysis.descriptors().get(*namesakes.first()?)
}

/// Of macros that are purged and defined again, the last before `offset`.
pub(super) fn macro_named<'a>(analysis: &'a Analysis, name: &str, offset: usize) -> Option<&'a MacroDefinition> {
    let mut namesakes = analysis.assembly().macros.iter().filter(|definition| *definition.name == *name);
    let is_before = |definition: &&MacroDefinition| {
        let at = analysis.locate(definition.name_span);
        at.file != FileId::MAIN || at.start <= offset
    };
    namesakes.clone().rfind(is_before).or_else(|| namesakes.next())
}

/// The kernel whose entry, descriptor, label or code is at `offset`.
pub(super) fn at(analysis: &Analysis, offset: usize) -> Option<Kernel<'_>> {
    analysis.kernel_at(offset).or_else(|| {
        let line = analysis.sources().line_at(FileId::MAIN, offset);
        let labelled = || descriptor_named(analysis, line.text.split_once(':')?.0.trim());
        let descriptor = analysis.descriptor_at(offset).or_else(labelled);
        let is_code = || is_plain_code(analysis, offset);
        of_descriptor(analysis, descriptor.or_else(|| analysis.descriptor_of_code_at(offset).filter(|_| is_code()))?)
    })
}

/// As [`at`] or, between kernels, the one with a part nearest above.
pub(super) fn near(analysis: &Analysis, offset: usize) -> Option<Kernel<'_>> {
    at(analysis, offset).or_else(|| {
        let line_end = analysis.sources().line_at(FileId::MAIN, offset).end();
        let starts = analysis.links().entries.iter().enumerate().flat_map(|(index, entry)| {
            let label = entry.name.as_deref().and_then(|name| label_of(analysis, name));
            let written = (!entry.lines.is_empty()).then(|| analysis.locate(Span::in_main(entry.lines.clone())));
            label.into_iter().chain(written).map(move |at| (at, index))
        });
        let above = starts.filter(|(at, _)| *at <= in_main(line_end..line_end)).max();
        analysis.kernel(above.map_or(0, |(_, index)| index))
    })
}

pub(super) fn label_of(analysis: &Analysis, name: &str) -> Option<Location> {
    Some(analysis.locate(analysis.symbols().get(name)?.definition?))
}

/// Whether `offset` lies among instructions that the assembler reads just as they are written.
pub(super) fn is_plain_code(analysis: &Analysis, offset: usize) -> bool {
    let (runs, offset) = (&analysis.assembly().runs, analysis.sources().first_read_offset(offset));
    runs.get(runs.partition_point(|run| run.lines.end <= offset)).is_some_and(|run| run.lines.start <= offset)
}

pub(super) fn is_in_macro(analysis: &Analysis, offset: usize) -> bool {
    analysis.assembly().macros.iter().any(|definition| analysis.locate(definition.span).touches(offset))
}

/// Where `span` is written or, if that is in a macro, the outermost call.
pub(super) fn outside_macros(analysis: &Analysis, span: Span) -> Location {
    let calls = analysis.sources().expansions(span).filter(|it| it.kind == ExpansionKind::Macro);
    analysis.locate(calls.last().map_or(span, |outermost| outermost.call))
}

/// Such as `line 7`, with the name of the file if that is an include.
pub(super) fn line_name(analysis: &Analysis, at: Location) -> String {
    let above = analysis.sources().slice(Location { start: 0, end: at.start, ..at });
    let count = |ending: u8| memchr::memchr_iter(ending, above.as_bytes()).count();
    let number = 1 + count(b'\n') + count(b'\r') - memchr::memmem::find_iter(above.as_bytes(), "\r\n").count();
    let file = analysis.sources().path(at.file).file_name().filter(|_| at.file != FileId::MAIN);
    format!("line {number}{}", file.map(|file| format!(" of {}", quoted(&file.to_string_lossy()))).unwrap_or_default())
}
