//! Finds the place for new text in a file, and gives it the file's indentation and line ends.

use amdhsa_schemas::Format;

use super::entry::KernelEntry;
use crate::diagnostic::TextEdit;
use crate::model::Block;
use crate::source::{FileId, Line, Location, Span, line_around};
use crate::yaml::{Kind, Style};
use crate::{Analysis, Language};

/// The V3+ blocks that are written out in the main file, the last first.
pub(super) fn plain_blocks(analysis: &Analysis) -> impl Iterator<Item = &Block> {
    analysis.blocks().iter().rev().filter(|block| block.format == Some(Format::V3) && !block.span.is_expanded())
}

/// Adds an entry after the last of a block's kernels.
pub(super) fn append_entry(analysis: &Analysis, block: &Block, entry: &KernelEntry) -> Option<TextEdit<Span>> {
    let root = block.root().filter(|_| !block.is_troubled() && analysis.language() != Language::Json)?;
    let kernels = root.entry(block.kernels_key()?)?;
    let (key_line, list) = (line_of(analysis, kernels.key.span()), kernels.value);
    let nested = format!("{}  ", key_line.text.get(..key_line.indent())?);
    let is_flow = root.style() == Style::Flow || list.style() == Style::Flow;
    let (at, text) = match (list.kind(), list.items().last().map(|item| item.written_span())) {
        (Kind::List, Some(last)) if is_flow => (last.end_point(), format!(",\n{nested}{}", entry.flow_item(&nested))),
        (Kind::List, Some(last)) => {
            let written = analysis.sources().text(last).trim_end();
            let end = last.range().start + written.len();
            (line_end(analysis, last.with_range(end..end)), below(&entry.block_item(&dash_indent(analysis, last)?)))
        }
        (Kind::List, None) => (list.span(), format!("[\n{nested}{} ]", entry.flow_item(&nested))),
        (Kind::Empty, _) if !is_flow => (line_end(analysis, kernels.key.span()), below(&entry.block_item(&nested))),
        _ => return None,
    };
    Some(edit(analysis, at, &text))
}

/// Inserts whole lines above the line where `span` starts.
pub(super) fn above(analysis: &Analysis, span: Span, lines: &str) -> TextEdit<Span> {
    let start = line_of(analysis, span).start;
    edit(analysis, span.with_range(start..start), lines)
}

/// Inserts whole lines below the statement of the main file that is, or leads to, `span`.
pub(super) fn under(analysis: &Analysis, span: Span, lines: &str) -> TextEdit<Span> {
    let outermost = analysis.sources().expansions(span).last().map_or(span, |expansion| expansion.call);
    edit(analysis, line_end(analysis, outermost.end_point()), &below(lines))
}

/// Appends whole lines, after a blank one.
pub(super) fn at_end(analysis: &Analysis, lines: &str) -> TextEdit {
    let end = analysis.sources().len(FileId::MAIN);
    let gap = match analysis.sources().line_at(FileId::MAIN, end).text {
        _ if end == 0 => "",
        "" => "\n",
        _ => "\n\n",
    };
    let at = Location { file: FileId::MAIN, start: end, end };
    TextEdit { at, text: with_line_ends(analysis, &format!("{gap}{lines}")) }
}

/// Whether only blank lines follow, so that text above the block may leave another section open.
pub(super) fn is_last(analysis: &Analysis, block: &Block) -> bool {
    let mut following = analysis.sources().lines_down(FileId::MAIN, analysis.locate(block.span).end).skip(1);
    following.all(|line| line.text.trim().is_empty())
}

pub(super) fn located(analysis: &Analysis, edit: TextEdit<Span>) -> TextEdit {
    TextEdit { at: analysis.locate(edit.at), text: edit.text }
}

fn edit(analysis: &Analysis, at: Span, text: &str) -> TextEdit<Span> {
    TextEdit::replace(at, with_line_ends(analysis, text))
}

fn with_line_ends(analysis: &Analysis, text: &str) -> String {
    match analysis.sources().line_at(FileId::MAIN, 0).ending {
        "" => text.to_owned(),
        ending => text.replace('\n', ending),
    }
}

/// Whole lines as text for the end of the line above, which may have no line break.
fn below(lines: &str) -> String {
    format!("\n{}", lines.strip_suffix('\n').unwrap_or(lines))
}

/// The white space that leads to the dash of a block list's item.
fn dash_indent(analysis: &Analysis, item: Span) -> Option<String> {
    let before = analysis.sources().text_around(item).get(..item.range().start)?;
    let mut lines = before.rsplit(['\n', '\r']).filter(|line| !line.trim_start().starts_with(['#', ';', '/']));
    let (lead, _) = lines.find_map(|line| line.split_once('-'))?;
    Some(lead.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect())
}

fn line_of(analysis: &Analysis, span: Span) -> Line<'_> {
    line_around(analysis.sources().text_around(span), span.range().start)
}

fn line_end(analysis: &Analysis, span: Span) -> Span {
    let end = line_of(analysis, span).end();
    span.with_range(end..end)
}
