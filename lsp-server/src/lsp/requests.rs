//! The requests that only ask the analysis one thing and convert its answer.

use std::cmp::Reverse;

use amdhsa_analysis::Location;
use amdhsa_analysis::features::{self, LensCommand};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types as lsp;

use super::commands;
use super::markup::markup;
use super::to_proto::View;
use crate::config;

/// The parameters of a request at a cursor.
#[derive(Deserialize)]
pub struct At {
    pub position: lsp::Position,
}

pub fn hover(view: &View<'_>, At { position }: At) -> Result<Option<lsp::Hover>> {
    let in_configuration = || {
        let (word, markdown) =
            config::meaning(&String::from(view.analysed.text(view.file)), view.cursor(position).offset)?;
        Some(features::Hover { at: Location { file: view.file, start: word.start, end: word.end }, markdown })
    };
    let hover = match config::is_config(view.analysis.sources().path(view.file)) {
        true => in_configuration(),
        false => features::hover(view.part_at(position), view.cursor(position)),
    };
    Ok(hover.map(|hover| lsp::Hover {
        contents: lsp::HoverContents::Markup(markup(hover.markdown, view.abilities.markdown_hover)),
        range: Some(view.range(hover.at)),
    }))
}

/// Where there are too many, the longest.
pub fn folds(view: &View<'_>, _: IgnoredAny) -> Result<Vec<lsp::FoldingRange>> {
    const USUAL_LIMIT: usize = 5_000;
    let (mut folds, limit) =
        (features::folds(view.analysis, view.file), view.abilities.most_folds.unwrap_or(USUAL_LIMIT));
    if folds.len() > limit {
        folds.select_nth_unstable_by_key(limit, |at| (Reverse(at.range().len()), at.start));
        folds.truncate(limit);
        folds.sort_unstable();
    }
    let ranges = folds.into_iter().map(|at| view.range(at));
    let ranges = ranges.filter(|range| range.start.line < range.end.line);
    Ok(ranges
        .map(|it| lsp::FoldingRange { start_line: it.start.line, end_line: it.end.line, ..Default::default() })
        .collect())
}

pub fn inlay_hints(view: &View<'_>, params: lsp::InlayHintParams) -> Result<Vec<lsp::InlayHint>> {
    let hint = |hint: features::InlayHint| lsp::InlayHint {
        position: view.position(hint.offset),
        label: hint.label.into(),
        kind: Some(lsp::InlayHintKind::PARAMETER),
        text_edits: None,
        tooltip: Some(markup(hint.tooltip, view.abilities.markdown_hover).into()),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    let within = view.selection(params.range);
    let wants_registers = view.snapshot.settings.for_file(view.analysis.sources().path(view.file)).register_hints;
    let registers = if wants_registers { features::register_hints(view.analysis, within) } else { Vec::new() };
    // A disassembly names the arguments in its comments.
    let is_source = view.analysis.language() != amdhsa_analysis::Language::CodeObject;
    let arguments = if is_source { features::inlay_hints(view.analysis, within) } else { Vec::new() };
    Ok([registers, arguments, features::word_hints(view.analysis, within)].into_iter().flatten().map(hint).collect())
}

pub fn lenses(view: &View<'_>, _: IgnoredAny) -> Result<Vec<lsp::CodeLens>> {
    let lens = |lens: features::Lens| {
        let command = match lens.command {
            LensCommand::ShowOccupancy => commands::SHOW_OCCUPANCY,
            LensCommand::SetProcessor => commands::SET_PROCESSOR,
        };
        let range = view.range(lens.at);
        let arguments = vec![json!(view.uri()), json!(range.start)];
        lsp::CodeLens {
            range,
            command: Some(lsp::Command::new(lens.title, command.into(), Some(arguments))),
            data: None,
        }
    };
    Ok(view.analysis.parts().flat_map(|part| features::lenses(part, view.file)).map(lens).collect())
}
