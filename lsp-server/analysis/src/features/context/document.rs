//! The text of a metadata document as it is now, without the kernel entries that lie far from a place of interest.

use std::ops::Range;

use amdhsa_schemas::{Format, NEWEST_LLVM};

use super::{Excerpt, in_file};
use crate::asm::{BlockKind, Role, Statements};
use crate::model::{Block, LAST_JUDGE_OF_V2};
use crate::{FileId, Language, Location, Model};

/// A shorter document is taken whole.
const SHORT_BYTES: usize = 8 << 10;

pub struct Document {
    /// The assembler's comments are blanked.
    pub text: String,
    /// The LLVM whose dialect it is in.
    pub llvm: u8,
    file: FileId,
    /// The ranges of the file that it is made of.
    parts: Vec<Range<usize>>,
}

impl Document {
    /// The document that holds the start of `wanted`, with every entry that `wanted` touches.
    pub fn covering(excerpt: &Excerpt<'_>, format: Format, wanted: Location) -> Document {
        let (model, has_statements) = (excerpt.model, excerpt.model.language().has_statements());
        let block = model.block_at(wanted.start_position()).or(model.blocks().first().filter(|_| !has_statements));
        let whole = extent(excerpt, block, wanted);
        let mut parts = vec![whole.clone()];
        for far in
            block.filter(|_| whole.len() > SHORT_BYTES).map(|it| far_entries(model, it, wanted)).unwrap_or_default()
        {
            if let Some(last) =
                parts.pop_if(|last| last.start <= far.start && far.start < far.end && far.end <= last.end)
            {
                parts.extend([last.start..far.start, far.end..last.end]);
            }
        }
        let text: String = parts.iter().map(|part| model.sources().slice(in_file(wanted.file, part.clone()))).collect();
        let text = if has_statements { without_comments(model, &text) } else { text };
        let llvm = if format == Format::V2 { LAST_JUDGE_OF_V2 } else { NEWEST_LLVM };
        Document { text, llvm, file: wanted.file, parts }
    }

    /// Where an offset of the file is in the text.
    pub fn offset_of(&self, in_file: usize) -> usize {
        self.parts.iter().map(|part| in_file.clamp(part.start, part.end) - part.start).sum()
    }

    /// Where a range of the text is in the file.
    pub fn locate(&self, range: Range<usize>) -> Location {
        let (mut rest, mut start) = (range.start, 0);
        for part in &self.parts {
            start = part.start + rest;
            let Some(beyond) = rest.checked_sub(part.len()) else { break };
            rest = beyond;
        }
        in_file(self.file, start..start + range.len())
    }
}

/// By the directives in sight, and otherwise by the model.
fn extent(excerpt: &Excerpt<'_>, block: Option<&Block>, wanted: Location) -> Range<usize> {
    let (model, line_at) = (excerpt.model, |offset| excerpt.model.sources().line_at(wanted.file, offset));
    let modelled = block.map_or(excerpt.at, |block| model.locate(block.span));
    if !model.language().has_statements() {
        let is_inside = modelled.start <= wanted.start && wanted.end < modelled.end;
        let end = if is_inside { modelled.end } else { modelled.end.max(line_at(wanted.start).end()) };
        return modelled.start.min(wanted.start)..end;
    }
    let (opening, closing) = excerpt.block_around(wanted.start);
    let start = opening.map_or_else(|| line_at(modelled.start).next_start(), |opening| opening.end());
    let modelled_end = || match block.and_then(|block| block.end) {
        Some(end) => line_at(model.locate(end).start).start,
        None => modelled.end.max(excerpt.at.end),
    };
    start.min(wanted.start)..closing.map_or_else(modelled_end, |closing| closing.start).max(wanted.start)
}

/// What can be left out above and below `wanted`. Each range runs from the start of one entry to that of another, so
/// what remains is well formed in any style.
fn far_entries(model: &Model, block: &Block, wanted: Location) -> [Range<usize>; 2] {
    let (entries, index) = (&model.links().entries, model.blocks().element_offset(block).unwrap_or_default());
    let (first, end) =
        (entries.partition_point(|it| it.block < index), entries.partition_point(|it| it.block <= index));
    let start_of_entry = |index: usize| {
        let at = model.locate(model.kernel(index)?.node.written_span());
        (at.file == wanted.file).then_some(at.start)
    };
    let first_after = |offset: usize| {
        let own = entries.get(first..end).unwrap_or_default();
        first + own.partition_point(|it| entries.element_offset(it).and_then(start_of_entry) <= Some(offset))
    };
    let between = |from: usize, to: usize| {
        let edges = (from < to).then(|| start_of_entry(from).zip(start_of_entry(to))).flatten();
        edges.map_or(0..0, |(start, end)| start..end)
    };
    // A neighbour stays on each side, to show the style of an item.
    [
        between(first, first_after(wanted.start).saturating_sub(2)),
        between(first_after(wanted.end) + 1, end.saturating_sub(1)),
    ]
}

fn without_comments(model: &Model, text: &str) -> String {
    let statements = Statements::new(text).preprocessed(model.language() == Language::PreprocessedAssembly);
    let mut kept = String::with_capacity(text.len());
    for token in statements.inside(Some(BlockKind::Metadata(Format::V3))).flat_map(|statement| statement.tokens) {
        if matches!(token.role, Role::Metadata | Role::Space | Role::LineEnd) {
            kept.push_str(token.text);
        } else {
            kept.extend(
                token.text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' }),
            );
        }
    }
    kept
}
