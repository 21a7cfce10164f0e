//! Finds an expression of symbols for each branch, relocation and address, so that the source can be changed.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Code, Sum};
use super::descriptor::Described;
use super::names::spelt;
use super::pieces::{Kind, Piece};
use crate::binary::stored::{ENTRY_OFFSET, Place, Referent, Relocation, StoredObject, StoredSymbol};

/// The bytes of a branch that hold its distance.
const DISTANCE_BYTES: usize = 2;

#[derive(Default)]
pub(super) struct References {
    pub fields: BTreeMap<Place, Field>,
    /// The places that need a label, and have no symbol that would do.
    pub labels: BTreeMap<Place, String>,
    /// How many relocations have no spelling.
    pub lost: usize,
    /// The slots of the global offset table that the code is seen to load.
    pub slots: BTreeSet<Place>,
    /// Whether a kernel points at anything but kernels' code.
    pub lead_out_of_kernels: bool,
}

/// Bytes that an expression gives.
pub(super) struct Field {
    pub size: usize,
    pub expression: String,
    /// False if the bytes as they stand mean the same.
    pub is_relocated: bool,
}

struct Finder<'a> {
    object: &'a StoredObject,
    pieces: &'a [Piece<'a>],
    code: &'a [Code],
    found: References,
}

impl References {
    pub fn find(
        object: &StoredObject,
        pieces: &[Piece<'_>],
        code: &[Code],
        descriptors: &[Described<'_>],
    ) -> References {
        let mut finder = Finder { object, pieces, code, found: References::default() };
        for (piece, code) in pieces.iter().zip(code).filter(|(piece, _)| piece.shown_bytes() > 0) {
            for &(branch, target) in &code.branches {
                finder.add_branch(piece, piece.start.at(branch), piece.start.at(target));
            }
            code.sums.iter().for_each(|sum| finder.add_sum(piece, sum).unwrap_or_default());
            for (place, relocation) in object.relocations.range(piece.start..piece.end()) {
                finder.found.lead_out_of_kernels |= piece.kind == Kind::Code && piece.kernel.is_some();
                finder.found.lost += usize::from(finder.add_relocation(*place, relocation).is_none());
            }
        }
        for described in descriptors.iter().filter(|described| !described.is_exact) {
            let place = described.start.at(described.start.offset + ENTRY_OFFSET);
            let entry = described.entry.filter(|_| !object.relocations.contains_key(&place));
            if let Some(expression) = entry.and_then(|entry| finder.address(entry, "@rel64", ENTRY_OFFSET as i64)) {
                finder.found.fields.insert(place, Field { size: 8, expression, is_relocated: false });
            }
        }
        finder.found
    }
}

impl Finder<'_> {
    fn add_branch(&mut self, piece: &Piece<'_>, branch: Place, target: Place) {
        if self.object.relocations.contains_key(&branch) {
            return;
        }
        // A branch to a global symbol would be left to the linker.
        let Some((expression, 0)) = self.name_near(piece, target, |symbol| symbol.is_local) else { return };
        self.found.fields.insert(branch, Field { size: DISTANCE_BYTES, expression, is_relocated: false });
    }

    fn add_sum(&mut self, piece: &Piece<'_>, sum: &Sum) -> Option<()> {
        let (object, counter) = (self.object, piece.start.at(sum.counter));
        if object.relocations.contains_key(&counter.at(sum.literals.first()?.start)) {
            return None;
        }
        let nearby = sum.counter.checked_add_signed(sum.distance.try_into().ok()?).map(|offset| counter.at(offset));
        let target = nearby.filter(|place| place.offset <= object.sections[place.section].size);
        let target =
            target.or_else(|| object.place_at(object.address_of(counter).wrapping_add_signed(sum.distance)))?;
        let slot = object.relocations.get(&target).filter(|_| object.sections[target.section].name == ".got");
        self.found.slots.extend(slot.map(|_| target));
        for (index, literal) in sum.literals.iter().enumerate() {
            let addend = (literal.start - sum.counter) as i64;
            let half = if index == 0 { "lo" } else { "hi" };
            let (direct, through_table) = match literal.len() {
                8 => ("@rel64".to_owned(), "@gotpcrel".to_owned()),
                _ => (format!("@rel32@{half}"), format!("@gotpcrel32@{half}")),
            };
            let expression = match slot.map(|slot| &slot.target) {
                Some(Referent::Symbol(name)) => expression(&spelt(name), &through_table, addend),
                Some(Referent::Place(place)) => expression(&self.exact_name(*place)?, &through_table, addend),
                None => {
                    let (name, beyond) = self.name_near(piece, target, is_fixed)?;
                    expression(&name, &direct, addend + beyond)
                }
            };
            self.found.lead_out_of_kernels |= slot.is_some() && piece.kernel.is_some();
            let field = Field { size: literal.len(), expression, is_relocated: false };
            self.found.fields.insert(counter.at(literal.start), field);
        }
        Some(())
    }

    fn add_relocation(&mut self, place: Place, relocation: &Relocation) -> Option<()> {
        let (size, specifier) = match relocation.kind {
            1 => (4, "@abs32@lo"),
            2 => (4, "@abs32@hi"),
            3 | 13 => (8, "@abs64"),
            4 => (4, "@rel32"),
            5 => (8, "@rel64"),
            6 => (4, ""),
            7 => (4, "@gotpcrel"),
            8 => (4, "@gotpcrel32@lo"),
            9 => (4, "@gotpcrel32@hi"),
            10 => (4, "@rel32@lo"),
            11 => (4, "@rel32@hi"),
            14 => (DISTANCE_BYTES, ""),
            _ => return None,
        };
        let expression = match &relocation.target {
            Referent::Symbol(name) => expression(&spelt(name), specifier, relocation.addend),
            Referent::Place(target) if specifier.starts_with("@got") => {
                // The addend counts from the table's slot, and so belongs to no place.
                let (name, beyond) = self.piece_name(*target)?;
                expression(&name, specifier, relocation.addend.wrapping_add(beyond))
            }
            Referent::Place(target) => self.address(*target, specifier, relocation.addend)?,
        };
        self.found.fields.insert(place, Field { size, expression, is_relocated: true });
        Some(())
    }

    fn address(&mut self, target: Place, specifier: &str, addend: i64) -> Option<String> {
        let (name, beyond) = self.piece_name(target)?;
        Some(expression(&name, specifier, addend.wrapping_add(beyond)))
    }

    fn exact_name(&mut self, target: Place) -> Option<String> {
        self.piece_name(target).filter(|(_, beyond)| *beyond == 0).map(|(name, _)| name)
    }

    /// A name for the line at `target` or else for its piece, and how far beyond that it lies.
    fn name_near(
        &mut self,
        from: &Piece<'_>,
        target: Place,
        suits: fn(&StoredSymbol) -> bool,
    ) -> Option<(String, i64)> {
        let index = self.piece_at(target)?;
        let piece = &self.pieces[index];
        self.found.lead_out_of_kernels |= from.kernel.is_some() && piece.kernel.is_none();
        if target > piece.start && self.code[index].has_line_at(target.offset) {
            return Some((self.label(target), 0));
        }
        Some((self.name_of_start(piece, suits), (target.offset - piece.start.offset) as i64))
    }

    fn piece_name(&mut self, target: Place) -> Option<(String, i64)> {
        let piece = &self.pieces[self.piece_at(target)?];
        Some((self.name_of_start(piece, is_fixed), (target.offset - piece.start.offset) as i64))
    }

    fn piece_at(&self, place: Place) -> Option<usize> {
        let index = self.pieces.partition_point(|piece| piece.start <= place).checked_sub(1)?;
        Some(index).filter(|_| place <= self.pieces[index].end())
    }

    fn name_of_start(&mut self, piece: &Piece<'_>, suits: fn(&StoredSymbol) -> bool) -> String {
        /// Any number of symbols can share an address.
        const MOST_TRIED: usize = 8;
        let symbol = piece.starting.iter().take(MOST_TRIED).find(|symbol| suits(symbol));
        symbol.map_or_else(|| self.label(piece.start), |symbol| spelt(&symbol.name).into_owned())
    }

    fn label(&mut self, place: Place) -> String {
        let section = &self.object.sections[place.section];
        let name = || match section.address != 0 || section.name == ".text" {
            true => format!(".L{:x}", self.object.address_of(place)),
            false => format!(".L{}_{:x}", place.section, place.offset),
        };
        self.found.labels.entry(place).or_insert_with(name).clone()
    }
}

/// Whether the linker can work out a distance to it, which it cannot if the loader may put another in its place.
fn is_fixed(symbol: &StoredSymbol) -> bool {
    symbol.is_local || symbol.visibility.is_some()
}

fn expression(name: &str, specifier: &str, addend: i64) -> String {
    if addend == 0 { format!("{name}{specifier}") } else { format!("{name}{specifier}{addend:+}") }
}
