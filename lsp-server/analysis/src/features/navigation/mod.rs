//! Definition, references and highlights. Names are found in the text as written, so that macro
//! bodies and arms that the assembler skips count too.

mod name;
mod rename;

use name::Name;
pub use rename::{prepare_rename, rename};

use super::context::{self, Role, Statement, Word, head_of, in_main, whole_files, window_start};
use super::{Reference, kernels};
use crate::model::expand::SymbolKind;
use crate::{FileId, Location, Model};

/// The bytes on each side of the cursor that are searched when the whole file need not be.
const NEARBY_BYTES: usize = 128 << 10;
const NEARBY_LINES: usize = 5_000;

pub fn definitions(model: &Model, offset: usize) -> Vec<Location> {
    let offset = context::clamp(model, offset);
    if let Some(name) = Name::at(model, offset) {
        return definitions_of(model, &name);
    }
    let statement = Statement::of(model.sources().line_at(FileId::MAIN, offset));
    let local = || {
        let word = statement.word_at(offset).filter(|_| model.is_relevant())?;
        if word.role == Role::Parameter { parameter(model, word) } else { numbered_label(model, word) }
    };
    included_file(model, &statement, offset).or_else(local).into_iter().collect()
}

/// In the main file and its includes.
pub fn references(model: &Model, offset: usize) -> Vec<Reference> {
    let Some(name) = Name::at(model, context::clamp(model, offset)) else { return Vec::new() };
    whole_files(model).flat_map(|file| name.occurrences(model, file)).map(|it| it.reference).collect()
}

/// The references that lie near enough to be seen.
pub fn highlights(model: &Model, offset: usize) -> Vec<Reference> {
    Name::at(model, context::clamp(model, offset)).map(|name| nearby(model, &name)).unwrap_or_default()
}

fn nearby(model: &Model, name: &Name<'_>) -> Vec<Reference> {
    let within = window_start(model, name.at.start, NEARBY_BYTES)..name.at.end + NEARBY_BYTES;
    name.occurrences(model, in_main(within)).into_iter().map(|it| it.reference).collect()
}

fn definitions_of(model: &Model, name: &Name<'_>) -> Vec<Location> {
    let symbol = model.symbols().get(name.word).filter(|symbol| symbol.kind != SymbolKind::Descriptor);
    let modelled = match symbol {
        _ if name.is_macro => kernels::macro_named(model, name.word, name.at.start).map(|it| it.name_span),
        Some(symbol) if symbol.is_defined() => symbol.definition,
        _ => {
            let entry = || model.kernel(*model.links().kernels_named(name.word).first()?)?.descriptor;
            let descriptor = kernels::descriptor_named(model, name.word).or_else(entry);
            descriptor.map(|it| it.name_span).or_else(|| model.symbols().get(name.stem)?.definition)
        }
    };
    let modelled = modelled.map(|span| model.locate(span));
    let is_set_again = symbol.is_some_and(|symbol| symbol.kind == SymbolKind::Variable && !symbol.is_constant());
    if modelled.is_some() && !is_set_again {
        return modelled.into_iter().collect();
    }
    let written = nearby(model, name).into_iter().filter(|it| it.is_definition).map(|it| it.at);
    let line = model.sources().line_at(FileId::MAIN, name.at.start);
    let is_in_force =
        |at: &Location| (at.start < line.start || *at == name.at) && !kernels::is_in_macro(model, at.start);
    match written.clone().rfind(is_in_force).or(modelled) {
        Some(definition) => vec![definition],
        None => written.collect(),
    }
}

fn included_file(model: &Model, statement: &Statement<'_>, offset: usize) -> Option<Location> {
    (statement.head()?.start..=statement.end).contains(&offset).then_some(())?;
    let is_here = |at: Location| at.file == FileId::MAIN && (statement.line.start..statement.end).contains(&at.start);
    let include = model.assembly().includes.iter().find(|include| is_here(model.locate(include.span)))?;
    Some(Location { file: include.file?, start: 0, end: 0 })
}

/// Where the macro or repetition around `word` declares it.
fn parameter(model: &Model, word: Word<'_>) -> Option<Location> {
    let lines = model.sources().lines_up(FileId::MAIN, word.start).take(NEARBY_LINES);
    let declaring = lines.filter(|line| matches!(head_of(line.text), ".macro" | ".irp" | ".irpc"));
    let mut words = declaring.flat_map(|line| Statement::of(line).words);
    words.find(|other| other.role == Role::Parameter && other.text == word.text).map(|it| in_main(it.range()))
}

/// The label that `1f` or `1b` means.
fn numbered_label(model: &Model, word: Word<'_>) -> Option<Location> {
    let number = word.text.strip_suffix(['f', 'b']).filter(|number| number.parse::<u32>().is_ok())?;
    let label_on = |line| Statement::of(line).words.into_iter().find(|it| it.role == Role::Label && it.text == number);
    let found = match word.text.ends_with('f') {
        true => model.sources().lines_down(FileId::MAIN, word.start).skip(1).take(NEARBY_LINES).find_map(label_on),
        false => model.sources().lines_up(FileId::MAIN, word.start).take(NEARBY_LINES).find_map(label_on),
    };
    found.map(|label| in_main(label.range()))
}

#[cfg(test)]
mod tests;
