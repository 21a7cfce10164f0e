//! Puts completions in the form that the client can insert.

use amdhsa_analysis::Location;
use amdhsa_analysis::features::{self, Completion, CompletionKind};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, CompletionItemKind as Kind};

use super::markup::markup;
use super::requests::At;
use super::to_proto::View;
use crate::config::{self, Offer};

pub fn completions(view: &View<'_>, At { position }: At) -> Result<lsp::CompletionList> {
    let completions = match config::is_config(view.analysis.sources().path(view.file)) {
        true => in_configuration(view, position).unwrap_or_default(),
        false => features::completions(view.part_at(position), view.cursor(position)),
    };
    // Instructions and names from the file are narrowed by what is typed, so the editor must ask again.
    let is_incomplete = completions.iter().any(|completion| {
        matches!(completion.kind, CompletionKind::Symbol | CompletionKind::Instruction | CompletionKind::Macro)
    });
    let items = completions.into_iter().enumerate().map(|(rank, completion)| item(view, rank, completion)).collect();
    Ok(lsp::CompletionList { is_incomplete, items })
}

fn in_configuration(view: &View<'_>, position: lsp::Position) -> Option<Vec<Completion>> {
    let text = String::from(view.analysed.text(view.file));
    let (word, offers) = config::completions(&text, view.cursor(position).offset)?;
    let completion = |Offer { label, text, is_key, documentation }| Completion {
        kind: if is_key { CompletionKind::Key } else { CompletionKind::Value },
        detail: None,
        documentation,
        replaces: Location { file: view.file, start: word.start, end: word.end },
        suggests_next: text != label,
        filter: label.clone(),
        label,
        snippet: text.clone(),
        text,
    };
    Some(offers.into_iter().map(completion).collect())
}

fn item(view: &View<'_>, rank: usize, completion: Completion) -> lsp::CompletionItem {
    let abilities = view.abilities;
    let new_text = match (abilities.snippets, abilities.inserts_as_is) {
        (true, true) => completion.snippet,
        (true, false) => without_indent(view, &completion),
        (false, _) => completion.text,
    };
    let documentation = |text| lsp::Documentation::MarkupContent(markup(text, abilities.markdown_completion));
    let suggest = || lsp::Command::new("Suggest".into(), "editor.action.triggerSuggest".into(), None);
    lsp::CompletionItem {
        label: completion.label,
        kind: Some(match completion.kind {
            CompletionKind::Key => Kind::PROPERTY,
            CompletionKind::Value => abilities.completion_kinds.listed_or(Kind::ENUM_MEMBER, Kind::VALUE),
            CompletionKind::Directive => Kind::KEYWORD,
            CompletionKind::Symbol => Kind::REFERENCE,
            CompletionKind::Instruction => Kind::FUNCTION,
            CompletionKind::Macro => Kind::METHOD,
            CompletionKind::Register => Kind::VARIABLE,
            CompletionKind::Modifier => Kind::PROPERTY,
            CompletionKind::Snippet => Kind::SNIPPET,
        }),
        detail: completion.detail,
        documentation: completion.documentation.map(documentation),
        sort_text: Some(format!("{rank:05}")),
        filter_text: Some(completion.filter),
        insert_text_format: abilities.snippets.then_some(lsp::InsertTextFormat::SNIPPET),
        insert_text_mode: abilities.inserts_as_is.then_some(lsp::InsertTextMode::AS_IS),
        text_edit: Some(lsp::TextEdit::new(view.range(completion.replaces), new_text).into()),
        command: (completion.suggests_next && abilities.trigger_suggest).then(suggest),
        ..lsp::CompletionItem::default()
    }
}

/// Unless told otherwise, an editor adds the indentation of a snippet's first line to its others.
fn without_indent(view: &View<'_>, completion: &Completion) -> String {
    let line = view.analysis.sources().line_at(completion.replaces.file, completion.replaces.start);
    let width = line.indent().min(completion.replaces.start.saturating_sub(line.start));
    completion.snippet.replace(&format!("\n{}", line.text.get(..width).unwrap_or_default()), "\n")
}
