//! Cuts the sections wherever a symbol starts or ends.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptor::Described;
use crate::binary::stored::{Place, SectionRole, StoredObject, StoredSymbol, SymbolContents};
use crate::limits;

/// Bytes with no symbol among them.
pub(super) struct Piece<'a> {
    pub start: Place,
    pub size: usize,
    /// Empty in a section that the file does not store.
    pub bytes: &'a [u8],
    pub kind: Kind,
    /// Those that start with it, and those that end with it.
    pub starting: Vec<&'a StoredSymbol>,
    pub ending: Vec<&'a StoredSymbol>,
    /// The function that it lies in or, if it is a descriptor, describes; and the same again if that is a kernel.
    pub function: Option<&'a str>,
    pub kernel: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Code,
    Data,
    /// Its directives give these bytes.
    Descriptor,
    /// It belongs to another part.
    Hidden,
    /// It is too long for any part.
    Oversized,
}

impl Piece<'_> {
    pub fn end(&self) -> Place {
        self.start.at(self.start.offset + self.size)
    }

    pub fn shown_bytes(&self) -> usize {
        if matches!(self.kind, Kind::Code | Kind::Data) { self.bytes.len() } else { 0 }
    }
}

#[derive(Default)]
struct Cut<'a> {
    starting: Vec<&'a StoredSymbol>,
    ending: Vec<&'a StoredSymbol>,
}

/// In the order of the file. A descriptor that is cut up loses its directives.
pub(super) fn cut<'a>(object: &'a StoredObject, descriptors: &mut [Described<'a>]) -> Vec<Piece<'a>> {
    let is_carried = |section: usize| object.sections[section].role.is_carried();
    let mut cuts = BTreeMap::<Place, Cut<'_>>::new();
    for section in (0..object.sections.len()).filter(|section| is_carried(*section)) {
        cuts.extend([0, object.sections[section].size].map(|offset| (Place { section, offset }, Cut::default())));
    }
    for (place, symbol) in object.placed_symbols().filter(|(place, _)| is_carried(place.section)) {
        cuts.entry(place).or_default().starting.push(symbol);
        if let Some(end) = end_of(object, symbol) {
            cuts.entry(end).or_default().ending.push(symbol);
        }
    }
    for described in descriptors.iter() {
        cuts.entry(described.end()).or_default();
    }
    let mut written = FxHashMap::default();
    for described in descriptors.iter_mut() {
        let is_whole = cuts.range(described.start..described.end()).nth(1).is_none();
        described.is_exact &= is_whole && !written.contains_key(&described.start);
        written.entry(described.start).or_insert((described.kernel, described.is_exact));
    }

    let kernels: FxHashSet<&str> = descriptors.iter().map(|described| described.kernel).collect();
    let is_function = |symbol: &&&StoredSymbol| symbol.is_function || kernels.contains(&*symbol.name);
    let (mut pieces, mut function, mut data_ends) = (Vec::<Piece<'_>>::new(), None, Place::default());
    let mut cuts = cuts.into_iter().peekable();
    while let Some((start, Cut { starting, .. })) = cuts.next() {
        let section = &object.sections[start.section];
        let next = cuts.peek_mut().filter(|(next, _)| next.section == start.section);
        let (end, ending) = next.map_or((start, Vec::new()), |(end, cut)| (*end, std::mem::take(&mut cut.ending)));
        let starts = starting.iter().filter(is_function).max_by_key(|symbol| kernels.contains(&*symbol.name));
        function = starts.map(|symbol| symbol.name.as_str()).or(function.filter(|_| start.offset > 0));
        let objects = starting.iter().filter(|symbol| symbol.is_object).filter_map(|symbol| end_of(object, symbol));
        data_ends = objects.fold(data_ends, Place::max);
        let described = written.get(&start).filter(|_| end > start);
        let kind = match described {
            Some((_, true)) => Kind::Descriptor,
            None if section.role == SectionRole::Code && data_ends <= start => Kind::Code,
            _ => Kind::Data,
        };
        let function = described.map(|(kernel, _)| *kernel).or(function.filter(|_| kind == Kind::Code));
        let kernel = function.filter(|function| kernels.contains(function));
        let bytes = section.bytes.get(start.offset..end.offset).unwrap_or_default();
        pieces.push(Piece { start, size: end.offset - start.offset, bytes, kind, starting, ending, function, kernel });
    }
    pieces.retain(|piece| piece.size > 0 || !piece.starting.is_empty());
    pieces
}

/// Where it ends, if it has a size and lies within its section.
pub(super) fn end_of(object: &StoredObject, symbol: &StoredSymbol) -> Option<Place> {
    let place = symbol.place().filter(|_| symbol.size > 0)?;
    let end = place.offset.checked_add(symbol.size.try_into().ok()?)?;
    let is_inside_header = matches!(&symbol.contents, SymbolContents::KernelCode(it) if end < place.offset + it.len());
    (end <= object.sections[place.section].size && !is_inside_header).then(|| place.at(end))
}

/// Hides all but one part, if one is chosen, and returns how many there are. No function is split.
pub(super) fn divide(pieces: &mut [Piece<'_>], chosen: Option<usize>) -> usize {
    let (mut part, mut filled, mut data) = (0, 0, 0);
    for group in pieces.chunk_by_mut(|one, next| one.function.is_some() && one.function == next.function) {
        let bytes: usize = group.iter().filter(|piece| piece.kind == Kind::Code).map(|piece| piece.size).sum();
        let fits = bytes <= limits::FUNCTION_BYTES;
        if fits && filled + bytes > limits::FUNCTION_BYTES {
            (part, filled) = (part + 1, 0);
        }
        filled += if fits { bytes } else { 0 };
        for piece in group.iter_mut().filter(|_| chosen.is_some()) {
            data += if piece.kind == Kind::Data { piece.bytes.len() } else { 0 };
            piece.kind = match piece.kind {
                Kind::Code if !fits && chosen == Some(0) && piece.function.is_some() => Kind::Oversized,
                Kind::Code if !fits || chosen != Some(part) => Kind::Hidden,
                Kind::Data if data > limits::FUNCTION_BYTES && !piece.bytes.is_empty() => Kind::Hidden,
                kind => kind,
            };
        }
    }
    part + 1
}
