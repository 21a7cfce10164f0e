//! Semantic tokens. The types are the protocol's own, so that any editor colours them, and modifiers tell them apart.

use amdhsa_analysis::Location;
use amdhsa_analysis::features::{self, ColourKind};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types as lsp;

use super::to_proto::View;

const TYPES: [&str; 7] = ["keyword", "variable", "property", "macro", "parameter", "function", "comment"];
const MODIFIERS: [&str; 11] =
    ["scalar", "vector", "matrix", "memory", "lds", "vgpr", "agpr", "sgpr", "special", "readonly", "skipped"];

/// A longer file is coloured only by range, since the editor asks for the whole after each edit.
const LONGEST_WHOLE: usize = 1 << 20;

pub fn capability() -> Value {
    json!({ "legend": { "tokenTypes": TYPES, "tokenModifiers": MODIFIERS }, "range": true, "full": true })
}

pub fn whole(view: &View<'_>, _: IgnoredAny) -> Result<Option<lsp::SemanticTokens>> {
    let length = view.analysis.sources().len(view.file);
    Ok((length <= LONGEST_WHOLE).then(|| tokens(view, Location { file: view.file, start: 0, end: length })))
}

pub fn in_range(view: &View<'_>, params: lsp::SemanticTokensRangeParams) -> Result<lsp::SemanticTokens> {
    Ok(tokens(view, view.selection(params.range)))
}

fn tokens(view: &View<'_>, within: Location) -> lsp::SemanticTokens {
    let mut previous = lsp::Position::default();
    let token = |colour: features::Colour| {
        let (lsp::Range { start, end }, (kind, modifier)) = (view.range(colour.at), names(colour.kind));
        let before = std::mem::replace(&mut previous, start);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type: TYPES.iter().position(|known| *known == kind).unwrap_or_default() as u32,
            token_modifiers_bitset: MODIFIERS.iter().position(|known| *known == modifier).map_or(0, |bit| 1 << bit),
        }
    };
    lsp::SemanticTokens {
        result_id: None,
        data: features::colours(view.analysis, within).into_iter().map(token).collect(),
    }
}

/// A type, and a modifier or none.
fn names(kind: ColourKind) -> (&'static str, &'static str) {
    match kind {
        ColourKind::ScalarInstruction => ("keyword", "scalar"),
        ColourKind::VectorInstruction => ("keyword", "vector"),
        ColourKind::MatrixInstruction => ("keyword", "matrix"),
        ColourKind::MemoryInstruction => ("keyword", "memory"),
        ColourKind::LdsInstruction => ("keyword", "lds"),
        ColourKind::Vgpr => ("variable", "vgpr"),
        ColourKind::Agpr => ("variable", "agpr"),
        ColourKind::Sgpr => ("variable", "sgpr"),
        ColourKind::SpecialRegister => ("variable", "special"),
        ColourKind::Variable => ("variable", "readonly"),
        ColourKind::Modifier => ("property", ""),
        ColourKind::Macro => ("macro", ""),
        ColourKind::Parameter => ("parameter", ""),
        ColourKind::Label => ("function", ""),
        ColourKind::Skipped => ("comment", "skipped"),
    }
}
