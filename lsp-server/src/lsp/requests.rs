//! The requests that only ask the analysis one thing and convert its answer.

use std::cmp::Reverse;

use amdhsa_analysis::FileId;
use amdhsa_analysis::features::{self, LensCommand, Reference};
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types as lsp;

use super::commands;
use super::to_proto::{View, markdown, refusal};

pub fn hover(view: &View<'_>, position: lsp::Position) -> Option<lsp::Hover> {
    let hover = features::hover(view.analysis, view.cursor(position))?;
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(markdown(hover.markdown)),
        range: Some(view.range(hover.at)),
    })
}

pub fn definition(view: &View<'_>, position: lsp::Position) -> Option<lsp::GotoDefinitionResponse> {
    let places = features::definitions(view.analysis, view.cursor(position));
    (!places.is_empty()).then(|| places.into_iter().map(|at| view.location(at)).collect::<Vec<_>>().into())
}

pub fn references(view: &View<'_>, position: lsp::Position, with_definitions: bool) -> Vec<lsp::Location> {
    let references = features::references(view.analysis, view.cursor(position)).into_iter();
    references.filter(|it| with_definitions || !it.is_definition).map(|it| view.location(it.at)).collect()
}

pub fn highlights(view: &View<'_>, position: lsp::Position) -> Vec<lsp::DocumentHighlight> {
    let highlight = |Reference { at, is_definition }| lsp::DocumentHighlight {
        range: view.range(at),
        kind: Some(if is_definition { lsp::DocumentHighlightKind::WRITE } else { lsp::DocumentHighlightKind::READ }),
    };
    features::highlights(view.analysis, view.cursor(position)).into_iter().map(highlight).collect()
}

pub fn prepare_rename(view: &View<'_>, position: lsp::Position) -> Result<lsp::PrepareRenameResponse> {
    view.require_source()?;
    let name = features::prepare_rename(view.analysis, view.cursor(position)).map_err(refusal)?;
    Ok(lsp::PrepareRenameResponse::Range(view.range(name)))
}

pub fn rename(view: &View<'_>, position: lsp::Position, new_name: &str) -> Result<lsp::WorkspaceEdit> {
    view.require_source()?;
    Ok(view.edit(&features::rename(view.analysis, view.cursor(position), new_name).map_err(refusal)?))
}

/// Where there are too many, the longest.
pub fn folds(view: &View<'_>) -> Vec<lsp::FoldingRange> {
    const USUAL_LIMIT: usize = 5_000;
    let (mut folds, limit) =
        (features::folds(view.analysis, FileId::MAIN), view.workspace.abilities.most_folds.unwrap_or(USUAL_LIMIT));
    if folds.len() > limit {
        folds.select_nth_unstable_by_key(limit, |at| (Reverse(at.range().len()), at.start));
        folds.truncate(limit);
        folds.sort_unstable();
    }
    let ranges = folds.into_iter().map(|at| view.range(at));
    let ranges = ranges.filter(|range| range.start.line < range.end.line);
    ranges
        .map(|it| lsp::FoldingRange { start_line: it.start.line, end_line: it.end.line, ..Default::default() })
        .collect()
}

pub fn inlay_hints(view: &View<'_>, range: lsp::Range) -> Vec<lsp::InlayHint> {
    let hint = |hint: features::InlayHint| lsp::InlayHint {
        position: view.position(hint.offset),
        label: hint.label.into(),
        kind: Some(lsp::InlayHintKind::PARAMETER),
        text_edits: None,
        tooltip: Some(markdown(hint.tooltip).into()),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    features::inlay_hints(view.analysis, view.selection(range)).into_iter().map(hint).collect()
}

pub fn lenses(view: &View<'_>) -> Vec<lsp::CodeLens> {
    let lens = |lens: features::Lens| {
        let command = match lens.command {
            LensCommand::ShowOccupancy => commands::SHOW_OCCUPANCY,
            LensCommand::SetProcessor => commands::SET_PROCESSOR,
        };
        let range = view.range(lens.at);
        let arguments = vec![json!(view.document.uri), json!(range.start)];
        lsp::CodeLens {
            range,
            command: Some(lsp::Command::new(lens.title, command.into(), Some(arguments))),
            data: None,
        }
    };
    features::lenses(view.analysis, FileId::MAIN)
        .into_iter()
        .filter(|lens| lens.at.file == FileId::MAIN)
        .map(lens)
        .collect()
}
