//! Finds the place for new text in a file, and gives it the file's indentation and line ends.

use amdhsa_schemas::Format;

use super::entry::KernelEntry;
use crate::diagnostic::TextEdit;
use crate::edit::Editor;
use crate::model::Block;
use crate::text::{FileId, Line, Location, Span, line_around};
use crate::yaml::{Kind, Style};
use crate::{Language, Model};

/// The V3+ blocks that are written out in the main file, the last first.
pub(super) fn plain_blocks(model: &Model) -> impl Iterator<Item = &Block> {
    model.blocks().iter().rev().filter(|block| block.format == Some(Format::V3) && !block.span.is_expanded())
}

/// Adds an entry after the last of a block's kernels.
pub(super) fn append_entry(model: &Model, block: &Block, entry: &KernelEntry) -> Option<TextEdit<Span>> {
    let root = block.root().filter(|_| !block.is_troubled() && model.language() != Language::Json)?;
    let kernels = root.entry(block.kernels_key()?)?;
    if root.style() == Style::Block && kernels.value.kind() == Kind::Empty {
        let line = line_of(model, kernels.key.span());
        let item = entry.block_item(&format!("{}  ", line.text.get(..line.indent())?));
        return Some(edit(model, line_end(model, kernels.key.span()), &below(&item)));
    }
    Editor::new(model).add_items(kernels, None, &[entry.value()])
}

/// Inserts whole lines above the line where `span` starts.
pub(super) fn above(model: &Model, span: Span, lines: &str) -> TextEdit<Span> {
    let start = line_of(model, span).start;
    edit(model, span.with_range(start..start), lines)
}

/// Inserts whole lines below the statement of the main file that is, or leads to, `span`.
pub(super) fn under(model: &Model, span: Span, lines: &str) -> TextEdit<Span> {
    let outermost = model.sources().expansions(span).last().map_or(span, |expansion| expansion.call);
    edit(model, line_end(model, outermost.end_point()), &below(lines))
}

/// Appends whole lines, after a blank one.
pub(super) fn at_end(model: &Model, lines: &str) -> TextEdit {
    let end = model.sources().len(FileId::MAIN);
    let gap = match model.sources().line_at(FileId::MAIN, end).text {
        _ if end == 0 => "",
        "" => "\n",
        _ => "\n\n",
    };
    let at = Location { file: FileId::MAIN, start: end, end };
    TextEdit { at, text: with_line_ends(model, &format!("{gap}{lines}")) }
}

/// Whether only blank lines follow, so that text above the block may leave another section open.
pub(super) fn is_last(model: &Model, block: &Block) -> bool {
    let mut following = model.sources().lines_down(FileId::MAIN, model.locate(block.span).end).skip(1);
    following.all(|line| line.text.trim().is_empty())
}

pub(super) fn located(model: &Model, edit: TextEdit<Span>) -> TextEdit {
    TextEdit { at: model.locate(edit.at), text: edit.text }
}

fn edit(model: &Model, at: Span, text: &str) -> TextEdit<Span> {
    TextEdit::replace(at, with_line_ends(model, text))
}

fn with_line_ends(model: &Model, text: &str) -> String {
    match model.sources().line_at(FileId::MAIN, 0).ending {
        "" => text.to_owned(),
        ending => text.replace('\n', ending),
    }
}

/// Whole lines as text for the end of the line above, which may have no line break.
fn below(lines: &str) -> String {
    format!("\n{}", lines.strip_suffix('\n').unwrap_or(lines))
}

fn line_of(model: &Model, span: Span) -> Line<'_> {
    line_around(model.sources().text_around(span), span.range().start)
}

fn line_end(model: &Model, span: Span) -> Span {
    let end = line_of(model, span).end();
    span.with_range(end..end)
}
