//! What stands at a cursor, read from the nearby text. So it holds for half-typed lines, macro bodies, skipped
//! arms and a model that is out of date, and costs the same in any file.

mod bodies;
mod code;
mod defines;
mod descriptor;
mod document;
mod excerpt;
mod mentions;
mod place;

use std::ops::Range;

pub(super) use bodies::declares_parameter;
pub(super) use code::{
    MOST_ENCOUNTERS, instruction_named, is_in_macro, register_named, register_operands, registers_at, scope_before,
    starts_register,
};
pub(super) use descriptor::WrittenDescriptor;
pub(super) use excerpt::{Excerpt, Spot};
pub(super) use mentions::{Mention, mentions, names_symbol};
pub(super) use place::{Fields, Place, Scalar, Subject};

use crate::text::{Line, Position};
use crate::{FileId, Location, Model};

/// JSON may be one line of many megabytes, which must not be read for a keystroke.
pub(super) const LONGEST_USUAL_LINE: usize = 512;
/// The bytes on each side of the cursor that are searched when the whole file need not be.
pub(super) const NEARBY_BYTES: usize = 128 << 10;

/// `position`, moved into its file and onto a character's start, and from inside a CRLF to before it.
pub(super) fn clamp(model: &Model, position: Position) -> Position {
    let Some((at, text)) = model.sources().pieces(position.file, position.offset).next() else {
        return Position { offset: 0, ..position };
    };
    let index = text.floor_char_boundary(position.offset.saturating_sub(at));
    let splits_ending = index > 0 && text.as_bytes().get(index - 1..=index) == Some(b"\r\n");
    Position { offset: at + index - usize::from(splits_ending), ..position }
}

pub(super) fn in_file(file: FileId, range: Range<usize>) -> Location {
    Location { file, start: range.start, end: range.end }
}

pub(super) fn in_main(range: Range<usize>) -> Location {
    in_file(FileId::MAIN, range)
}

pub(super) fn whole_file(model: &Model, file: FileId) -> Location {
    in_file(file, 0..model.sources().len(file))
}

pub(super) fn whole_files(model: &Model) -> impl Iterator<Item = Location> {
    model.sources().files().map(|file| whole_file(model, file))
}

/// The bytes within `reach` of a cursor.
pub(super) fn around(model: &Model, cursor: Position, reach: usize) -> Location {
    let edge = |offset: usize| clamp(model, Position { offset, ..cursor }).offset;
    in_file(cursor.file, edge(cursor.offset.saturating_sub(reach))..edge(cursor.offset.saturating_add(reach)))
}

/// The lines of `within`, of which the first and the last may be cut short.
pub(super) fn lines_in(model: &Model, within: Location) -> impl Iterator<Item = Line<'_>> {
    let pieces = model.sources().pieces(within.file, within.start);
    let end = within.end.min(model.sources().len(within.file));
    pieces.take_while(move |(at, _)| *at <= end).flat_map(move |(at, text)| {
        let clip = |offset: usize| text.floor_char_boundary(offset.saturating_sub(at));
        let start = clip(within.start);
        let lines = crate::text::lines_from(text.get(start..clip(end)).unwrap_or_default(), 0);
        let placed = lines.map(move |line| Line { start: at + start + line.start, ..line });
        placed.filter(move |line| line.next_start() > line.start || line.start == end)
    })
}

/// The line ending in use near a cursor.
pub(super) fn line_ending(model: &Model, cursor: Position) -> &str {
    let lines = lines_in(model, around(model, cursor, LONGEST_USUAL_LINE));
    lines.map(|line| line.ending).find(|ending| !ending.is_empty()).unwrap_or("\n")
}
