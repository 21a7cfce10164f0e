//! Finds the directives for each descriptor, and whether they give exactly its bytes.

use amdhsa_schemas::{DESCRIPTOR_SGPR_BLOCK, DefaultValue, Directive, NEWEST_LLVM, directive_by_short_name};
use rustc_hash::FxHashMap;

use super::names::is_spellable;
use crate::binary::cursor::Cursor;
use crate::binary::stored::{ENTRY_OFFSET, Place, Referent, StoredObject, StoredSymbol, SymbolContents};
use crate::model::descriptor::{Settings, decode};
use crate::model::target::Target;

type Values = Vec<(&'static Directive, Option<u64>)>;

/// A descriptor, or the header of a V2 kernel.
pub(super) struct Described<'a> {
    pub symbol: &'a StoredSymbol,
    pub kernel: &'a str,
    pub start: Place,
    pub bytes: &'a [u8],
    /// Without those that are 0 by default. A header has none.
    pub values: Values,
    pub entry: Option<Place>,
    pub lanes: Option<u32>,
    /// If not, it is written as data.
    pub is_exact: bool,
}

impl Described<'_> {
    pub fn end(&self) -> Place {
        self.start.at(self.start.offset + self.bytes.len())
    }

    pub fn is_header(&self) -> bool {
        matches!(self.symbol.contents, SymbolContents::KernelCode(_))
    }
}

/// In the order of the file.
pub(super) fn all(object: &StoredObject, target: Target) -> Vec<Described<'_>> {
    let places: FxHashMap<&str, Place> = object.placed_symbols().map(|(place, it)| (&*it.name, place)).collect();
    let described = object.placed_symbols().filter_map(|(start, symbol)| {
        let kernel = symbol.described()?;
        let is_carried = object.sections[start.section].role.is_carried();
        let (values, entry, lanes) = (Vec::new(), None, None);
        let bare = Described { symbol, kernel, start, bytes: &[], values, entry, lanes, is_exact: is_carried };
        let bytes = match &symbol.contents {
            SymbolContents::Descriptor { bytes, .. } => bytes,
            SymbolContents::KernelCode(bytes) => return Some(Described { bytes: bytes.as_slice(), ..bare }),
            SymbolContents::Other => return None,
        };
        let (mut values, is_encodable) = directives_for(bytes, target);
        let lanes = settings(&values, target).wavefront_size();
        values.retain(|(directive, value)| *value != Some(0) || directive.default != DefaultValue::Zero);
        let (entry, is_entry) = match object.relocations.get(&start.at(start.offset + ENTRY_OFFSET)) {
            Some(relocation) => match &relocation.target {
                Referent::Symbol(name) => (None, name == kernel && relocation.addend == ENTRY_OFFSET as i64),
                Referent::Place(place) => {
                    let offset =
                        (place.offset as i64).wrapping_add(relocation.addend).wrapping_sub(ENTRY_OFFSET as i64);
                    (None, places.get(kernel) == Some(&place.at(offset as usize)))
                }
            },
            None => {
                let distance = Cursor::at(bytes, ENTRY_OFFSET).u64().unwrap_or(0);
                let nearby = start.at(start.offset.wrapping_add(distance as usize));
                let entry = object.place_at(symbol.address.wrapping_add(distance)).unwrap_or(nearby);
                (Some(entry), places.get(kernel) == Some(&entry))
            }
        };
        let is_exact = is_carried && is_encodable && is_entry && is_spellable(kernel);
        Some(Described { bytes, values, entry, lanes, is_exact, ..bare })
    });
    let mut all: Vec<_> = described.collect();
    all.sort_by_key(|described| described.start);
    all
}

fn settings(values: &Values, target: Target) -> Settings {
    Settings::new(target, NEWEST_LLVM, values.iter().copied())
}

/// Also says whether the assembler makes the same bytes of them.
fn directives_for(bytes: &[u8; 64], target: Target) -> (Values, bool) {
    let stored = decode(bytes, target);
    let Some(processor) = target.processor.filter(|processor| processor.is_known_to(NEWEST_LLVM)) else {
        return (stored, false);
    };
    let mut stray = *bytes;
    stray[ENTRY_OFFSET..][..8].fill(0);
    for field in stored.iter().filter_map(|(directive, _)| directive.field_on(Some(processor))) {
        let bits = usize::from(field.shift)..usize::from(field.shift + field.width);
        bits.for_each(|bit| stray[field.byte + bit / 8] &= !(1 << (bit % 8)));
    }
    let sgprs = directive_by_short_name("next_free_sgpr").and_then(|it| it.field_on(Some(processor))?.read(bytes));
    let gives_bytes = |values: &Values| {
        let settings = settings(values, target);
        let blocks = settings.allocated_sgprs().map_or(0, |allocated| allocated / DESCRIPTOR_SGPR_BLOCK - 1);
        sgprs == Some(blocks) && values.iter().all(|(directive, _)| settings.accepted(directive.short_name()).is_some())
    };
    // The bytes do not say which SGPRs are reserved. The last block can only be reached with some that are.
    let mut choices = [&["reserve_vcc"][..], &[], &["reserve_vcc", "reserve_flat_scratch"]].into_iter();
    match choices.find_map(|reserved| Some(reserving(&stored, reserved, target)).filter(gives_bytes)) {
        Some(values) => (values, stray == [0; 64]),
        None => (stored, false),
    }
}

/// With these directives on, and as many SGPRs as then fit the same blocks.
fn reserving(stored: &Values, reserved: &[&str], target: Target) -> Values {
    let turn_on = |&(directive, value): &(&'static Directive, Option<u64>)| {
        (directive, if reserved.contains(&directive.short_name()) { Some(1) } else { value })
    };
    let mut values: Values = stored.iter().map(turn_on).collect();
    let (before, after) = (settings(stored, target), settings(&values, target));
    for (directive, value) in values.iter_mut().filter(|(directive, _)| directive.short_name() == "next_free_sgpr") {
        let more = after.reserved_sgprs().zip(before.reserved_sgprs()).filter(|_| after.is_sgpr_count_heeded());
        let more = more.map_or(0, |(after, before)| after.saturating_sub(before));
        let most = after.range_of(directive).map_or(u64::MAX, |range| *range.end());
        *value = value.map(|count| count.saturating_sub(more).min(most));
    }
    values
}
