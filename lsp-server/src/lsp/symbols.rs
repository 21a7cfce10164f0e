//! The outline of a document.

use amdhsa_analysis::features::{self, OutlineItem, OutlineKind};
use serde::de::IgnoredAny;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, SymbolKind};

use super::capabilities::Kinds;
use super::to_proto::View;

/// An outline with more leaves them out. The editor asks for it after each edit, and the answer would take megabytes.
const MOST_ARGUMENTS: usize = 10_000;

pub fn outline(view: &View<'_>, _: IgnoredAny) -> Result<lsp::DocumentSymbolResponse> {
    let mut items: Vec<_> = view.analysis.parts().flat_map(|part| features::outline(part, view.file)).collect();
    if items.iter().map(|item| item.children.len()).sum::<usize>() > MOST_ARGUMENTS {
        items.iter_mut().for_each(|item| item.children.clear());
    }
    if view.abilities.nested_symbols {
        return Ok(items.iter().map(|item| nested(view, item)).collect::<Vec<_>>().into());
    }
    let with_children = items.iter().flat_map(|item| {
        // An entry that is only called "(metadata)" has its kernel's name as its detail.
        let container = item.detail.as_ref().filter(|_| item.kind == OutlineKind::Kernel).unwrap_or(&item.name);
        let children = item.children.iter().map(move |child| (child, Some(container.clone())));
        std::iter::once((item, None)).chain(children)
    });
    let flat = |(item, container): (&OutlineItem, _)| {
        flat(item, view.location(item.whole), container, &view.abilities.outline_kinds)
    };
    Ok(with_children.map(flat).collect::<Vec<_>>().into())
}

#[expect(deprecated, reason = "the library's type has a deprecated field and no default")]
fn nested(view: &View<'_>, item: &OutlineItem) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: item.name.clone(),
        detail: item.detail.clone(),
        kind: kind(item.kind, &view.abilities.outline_kinds),
        tags: None,
        deprecated: None,
        range: view.range(item.whole),
        selection_range: view.range(item.name_at),
        children: Some(item.children.iter().map(|child| nested(view, child)).collect()),
    }
}

#[expect(deprecated, reason = "the library's type has a deprecated field and no default")]
pub fn flat(
    item: &OutlineItem,
    location: lsp::Location,
    container_name: Option<String>,
    known: &Kinds,
) -> lsp::SymbolInformation {
    let (name, kind) = (item.name.clone(), kind(item.kind, known));
    lsp::SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}

/// Every client knows the kinds of the protocol's first version.
fn kind(kind: OutlineKind, known: &Kinds) -> SymbolKind {
    match kind {
        OutlineKind::Code => SymbolKind::FUNCTION,
        OutlineKind::Descriptor => known.listed_or(SymbolKind::STRUCT, SymbolKind::CLASS),
        OutlineKind::Kernel => known.listed_or(SymbolKind::OBJECT, SymbolKind::MODULE),
        OutlineKind::Argument => SymbolKind::FIELD,
        OutlineKind::Label => known.listed_or(SymbolKind::KEY, SymbolKind::PROPERTY),
        OutlineKind::Variable => SymbolKind::CONSTANT,
        OutlineKind::Global => SymbolKind::VARIABLE,
        OutlineKind::Macro => known.listed_or(SymbolKind::OPERATOR, SymbolKind::METHOD),
    }
}
