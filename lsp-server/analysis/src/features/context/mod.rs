//! Where a cursor stands, worked out from the nearby text alone. So it holds for half-typed lines,
//! macro bodies, skipped arms and a model that is out of date, and costs the same in any file.

mod descriptor;
mod mentions;
mod place;
mod sketch;
mod statement;
mod tokens;

use amdhsa_schemas::{Format, top_level_directive};

pub(super) use descriptor::WrittenDescriptor;
pub(super) use mentions::{Mention, mentions, names_symbol, whole_files};
pub(super) use place::{Place, Subject, v3_name, window_start};
pub(super) use sketch::Sketch;
pub(super) use statement::{Role, Statement, Word, head_of};
pub(super) use tokens::Scalar;

use crate::model::Block;
use crate::text::{Line, Span};
use crate::{FileId, Location, Model};

/// How far up to look for the directive that opens a block: when the model has a block here, and when not.
const LINES_IN_KNOWN_BLOCK: usize = 64;
const LINES_IN_UNKNOWN_BLOCK: usize = 10_000;

/// JSON may be one line of many megabytes, which must not be read for a keystroke.
pub(super) const LONGEST_USUAL_LINE: usize = 512;

/// Directives that no block can hold, and that no half-typed key resembles.
const CODE_DIRECTIVES: [&str; 9] =
    [".set", ".macro", ".endm", ".text", ".rodata", ".section", ".globl", ".p2align", ".include"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Region {
    Code,
    Metadata(Format),
    PalMetadata,
    /// With the start of the line that opens it.
    Descriptor(usize),
    KernelCode(usize),
    /// YAML that is not ours.
    Foreign,
}

impl Region {
    pub fn at(model: &Model, offset: usize) -> Region {
        if !model.language().is_assembly() {
            let block = model.block_at(offset).or(model.blocks().first());
            return block.map_or(Region::Foreign, Region::of);
        }
        let modelled = model.block_at(offset);
        let mut lines = model.sources().lines_up(FileId::MAIN, offset);
        if lines.next().and_then(Region::after).is_some() {
            return Region::Code;
        }
        let is_decisive = |line: Line<'_>| {
            Region::after(line).or_else(|| (modelled.is_none() && is_code(line)).then_some(Region::Code))
        };
        let reach = if modelled.is_some() { LINES_IN_KNOWN_BLOCK } else { LINES_IN_UNKNOWN_BLOCK };
        let modelled = modelled.map(Region::of);
        lines.take(reach).find_map(is_decisive).or(modelled).unwrap_or(Region::Code)
    }

    fn of(block: &Block) -> Region {
        block.format.map_or(Region::PalMetadata, Region::Metadata)
    }

    /// The region below `line`, if that holds one of the AMDGPU directives that stand outside blocks.
    pub fn after(line: Line<'_>) -> Option<Region> {
        let head = head_of(line.text);
        (head.starts_with(".amd") || head.starts_with(".end_amd")).then_some(())?;
        top_level_directive(head)?;
        Some(match head {
            ".amdgpu_metadata" => Region::Metadata(Format::V3),
            ".amd_amdgpu_hsa_metadata" => Region::Metadata(Format::V2),
            ".amdgpu_pal_metadata" => Region::PalMetadata,
            ".amdhsa_kernel" => Region::Descriptor(line.start),
            ".amd_kernel_code_t" => Region::KernelCode(line.start),
            _ => Region::Code,
        })
    }
}

/// `offset`, moved into the main file and onto a character's start, and from inside a CRLF to before it.
pub(super) fn clamp(model: &Model, offset: usize) -> usize {
    let Some((at, text)) = model.sources().pieces(FileId::MAIN, offset).next() else { return 0 };
    let index = text.floor_char_boundary(offset.saturating_sub(at));
    let splits_ending = index > 0 && text.as_bytes().get(index - 1..=index) == Some(b"\r\n");
    at + index - usize::from(splits_ending)
}

pub(super) fn in_main(range: std::ops::Range<usize>) -> Location {
    Location { file: FileId::MAIN, start: range.start, end: range.end }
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

/// As [`lines_in`], but passing over each run of plain instructions that does not hold `wanted`.
pub(super) fn lines_beside_code<'a>(
    model: &'a Model,
    within: Location,
    wanted: &str,
) -> impl Iterator<Item = Line<'a>> + use<'a> {
    let (sources, runs) = (model.sources(), &model.assembly().runs);
    let first = runs.partition_point(|run| run.lines.start < sources.first_read_offset(within.start));
    let runs = runs.iter().skip(first).take_while(|_| within.file == FileId::MAIN && model.is_current());
    let located = runs.map(|run| model.locate(Span::in_main(run.lines.clone()))).take_while(|run| run.end < within.end);
    let mut stretches = vec![within];
    for run in located.filter(|run| within.start < run.start && !sources.slice(*run).contains(wanted)) {
        stretches.last_mut().into_iter().for_each(|before| before.end = run.start);
        stretches.push(Location { start: run.end, ..within });
    }
    stretches.into_iter().flat_map(move |stretch| lines_in(model, stretch))
}

/// The line ending in use near `offset`.
pub(super) fn line_ending(model: &Model, offset: usize) -> &str {
    let nearby = in_main(offset.saturating_sub(LONGEST_USUAL_LINE)..offset + LONGEST_USUAL_LINE);
    // The first ending may be half of a CRLF, and so may the last.
    let endings: Vec<_> = lines_in(model, nearby).map(|line| line.ending).filter(|it| !it.is_empty()).take(3).collect();
    endings.into_iter().max_by_key(|ending| ending.len()).unwrap_or("\n")
}

pub(super) fn is_amdgpu_instruction(head: &str) -> bool {
    head.starts_with("s_") || head.starts_with("v_")
}

fn is_code(line: Line<'_>) -> bool {
    let head = head_of(line.text);
    is_amdgpu_instruction(head) || CODE_DIRECTIVES.contains(&head)
}
