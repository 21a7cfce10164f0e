//! Definition, references and highlights. Names are found in the text as written, so that macro
//! bodies and arms that the assembler skips count too.

mod built;
mod name;
mod registers;
mod rename;
mod unchanged;

use name::{Name, NameKind};
pub use rename::{prepare_rename, rename};

use super::context::{Excerpt, NEARBY_BYTES, Spot, around, in_file, whole_files};
use super::symbols::{in_force, spelling_of};
use super::{Reference, flow, kernels};
use crate::asm::{Role, Token};
use crate::model::expand::{Definition, SymbolKind};
use crate::text::Position;
use crate::{Location, Model};

pub fn definitions(model: &Model, cursor: Position) -> Vec<Location> {
    let excerpt = Excerpt::covering(model, around(model, cursor, NEARBY_BYTES));
    let spot = excerpt.spot(cursor);
    if let Some(name) = Name::at(&spot) {
        return definitions_of(model, &name, spot.statement.start);
    }
    let local = || {
        let word = spot.word().filter(|_| model.is_relevant())?;
        let found =
            if word.role == Role::Parameter { spot.declaration_of(word)?.1 } else { numbered_label(&spot, word)? };
        Some(spot.locate(found.range()))
    };
    included_file(&spot).or_else(local).map(|at| vec![at]).or_else(|| flow::writes_reaching(&spot)).unwrap_or_default()
}

/// In every file of the model or, for a register, in its kernel.
pub fn references(model: &Model, cursor: Position) -> Vec<Reference> {
    let excerpt = Excerpt::around(model, cursor);
    let spot = excerpt.spot(cursor);
    let Some(name) = Name::at(&spot) else { return registers::uses(&spot, usize::MAX).unwrap_or_default() };
    name.occurrences(model, whole_files(model)).into_iter().map(|it| it.reference).collect()
}

/// The references that lie in the cursor's file, near enough to be seen.
pub fn highlights(model: &Model, cursor: Position) -> Vec<Reference> {
    let excerpt = Excerpt::around(model, cursor);
    let spot = excerpt.spot(cursor);
    let found = Name::at(&spot).map(|name| nearby(model, &name)).or_else(|| registers::uses(&spot, NEARBY_BYTES));
    found.into_iter().flatten().filter(|reference| reference.at.file == cursor.file).collect()
}

fn nearby(model: &Model, name: &Name) -> Vec<Reference> {
    let within = around(model, name.at.start_position(), NEARBY_BYTES);
    name.occurrences(model, std::iter::once(within)).into_iter().map(|it| it.reference).collect()
}

fn definitions_of(model: &Model, name: &Name, statement_start: usize) -> Vec<Location> {
    let symbol = model.symbols().get(&name.word).filter(|symbol| symbol.kind != SymbolKind::Descriptor);
    let modelled = match symbol {
        _ if name.kind == NameKind::Macro => {
            kernels::macro_named(model, &name.word, name.at.start_position()).map(|it| it.name_span)
        }
        Some(symbol) if symbol.is_defined() => {
            let is_definition = |it: &Definition| spelling_of(model, &name.word, it.at) == Some(name.at);
            let before = model.time_at(Position { file: name.at.file, offset: statement_start.saturating_sub(1) });
            let next = symbol.definitions().find(|it| it.time > before).filter(is_definition);
            next.or_else(|| in_force(symbol, before)).map(|it| it.at).or(symbol.definition)
        }
        _ => {
            let entry = || model.kernel(*model.links().kernels_named(&name.word).first()?)?.descriptor;
            let descriptor = kernels::descriptor_named(model, &name.word).or_else(entry);
            descriptor.map(|it| it.name_span).or_else(|| model.symbols().get(&name.stem)?.definition)
        }
    };
    if let Some(span) = modelled {
        return vec![spelling_of(model, &name.word, span).unwrap_or_else(|| kernels::outside_macros(model, span))];
    }
    let anywhere = name.occurrences(model, whole_files(model)).into_iter().map(|it| it.reference);
    anywhere.filter(|it| it.is_definition).map(|it| it.at).collect()
}

fn included_file(spot: &Spot<'_>) -> Option<Location> {
    let (model, written) = (spot.model, spot.statement.head()?.start..=spot.statement.operand_range().end);
    let is_here = |at: Location| at.file == spot.position.file && written.contains(&at.start);
    let include = model.assembly().includes.iter().find(|include| is_here(model.locate(include.span)))?;
    include.file.filter(|_| written.contains(&spot.offset())).map(|file| in_file(file, 0..0))
}

/// The label that `1f` or `1b` means.
fn numbered_label<'a>(spot: &Spot<'a>, word: Token<'_>) -> Option<Token<'a>> {
    let number = word.text.strip_suffix(['f', 'b']).filter(|number| number.parse::<u32>().is_ok())?;
    let tokens = spot.excerpt.statements().directives().flat_map(|statement| statement.tokens);
    let mut labels = tokens.filter(|token| token.role == Role::Label && token.text == number);
    if word.text.ends_with('f') {
        labels.find(|label| label.start > word.start)
    } else {
        labels.take_while(|label| label.start < word.start).last()
    }
}

#[cfg(test)]
mod tests;
