//! The outline of a document, and the symbols of the whole workspace.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use amdhsa_analysis::features::{self, OutlineItem, OutlineKind};
use amdhsa_analysis::{Analysis, FileId, Location};
use ropey::Rope;
use tower_lsp::lsp_types::{self as lsp, SymbolKind, Url};

use super::document::Document;
use super::positions::Encoding;
use super::server::Server;
use super::settings::EditorSettings;
use super::to_proto::View;
use crate::config::Configs;
use crate::files::{self, Disk};

/// An outline with more leaves them out. The editor asks for it after each edit, and the answer would take megabytes.
const MOST_ARGUMENTS: usize = 10_000;
/// An editor asks again as the query grows, so a longer list would only slow it down.
const MOST_MATCHES: usize = 1_000;
/// The folders are walked once for a query, not once for each of its letters.
const INDEX_LIFETIME: Duration = Duration::from_secs(2);

pub fn outline(view: &View<'_>) -> lsp::DocumentSymbolResponse {
    let mut items = features::outline(view.analysis, FileId::MAIN);
    if items.iter().map(|item| item.children.len()).sum::<usize>() > MOST_ARGUMENTS {
        items.iter_mut().for_each(|item| item.children.clear());
    }
    if view.workspace.abilities.nested_symbols {
        return items.iter().map(|item| nested(view, item)).collect::<Vec<_>>().into();
    }
    let with_children = items.iter().flat_map(|item| {
        let children = item.children.iter().map(|child| (child, Some(item.name.clone())));
        std::iter::once((item, None)).chain(children)
    });
    with_children.map(|(item, container)| flat(item, view.location(item.whole), container)).collect::<Vec<_>>().into()
}

#[expect(deprecated, reason = "the library's type has a deprecated field and no default")]
fn nested(view: &View<'_>, item: &OutlineItem) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: item.name.clone(),
        detail: item.detail.clone(),
        kind: kind(item.kind),
        tags: None,
        deprecated: None,
        range: view.range(item.whole),
        selection_range: view.range(item.name_at),
        children: Some(item.children.iter().map(|child| nested(view, child)).collect()),
    }
}

#[expect(deprecated, reason = "the library's type has a deprecated field and no default")]
fn flat(item: &OutlineItem, location: lsp::Location, container_name: Option<String>) -> lsp::SymbolInformation {
    let (name, kind) = (item.name.clone(), kind(item.kind));
    lsp::SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}

fn kind(kind: OutlineKind) -> SymbolKind {
    match kind {
        OutlineKind::Code => SymbolKind::FUNCTION,
        OutlineKind::Descriptor => SymbolKind::STRUCT,
        OutlineKind::Kernel => SymbolKind::OBJECT,
        OutlineKind::Argument => SymbolKind::FIELD,
        OutlineKind::Global => SymbolKind::VARIABLE,
        OutlineKind::Macro => SymbolKind::OPERATOR,
    }
}

/// Those of the open documents, then those of the other sources in the workspace folders.
pub async fn in_workspace(server: &Server, query: String) -> Vec<lsp::SymbolInformation> {
    let (mut found, open, index, settings, encoding) = server
        .when(|workspace| {
            let documents = || workspace.documents.values();
            documents().all(Document::is_settled).then_some(())?;
            let views = documents().filter_map(|document| View::new(workspace, document));
            let all = views.flat_map(|view| symbols(view.analysis, |at| view.location(at)));
            let found: Vec<_> = all.filter(|symbol| matches(&symbol.name, &query)).take(MOST_MATCHES).collect();
            let open: HashSet<PathBuf> = documents().map(|document| document.identity.clone()).collect();
            Some((found, open, workspace.index.clone(), workspace.settings.clone(), workspace.abilities.encoding))
        })
        .await;
    let room = MOST_MATCHES - found.len();
    let on_disk = tokio::task::spawn_blocking(move || {
        let mut index = index.0.lock().unwrap_or_else(PoisonError::into_inner);
        index.refresh(&settings, encoding);
        let closed = index.files.values().filter(|file| !open.contains(&file.identity));
        let symbols = closed.flat_map(|file| &file.symbols).filter(|symbol| matches(&symbol.name, &query));
        symbols.take(room).cloned().collect::<Vec<_>>()
    });
    found.extend(on_disk.await.unwrap_or_default());
    found
}

/// An include's own are listed with that file.
fn symbols(analysis: &Analysis, locate: impl Fn(Location) -> lsp::Location) -> Vec<lsp::SymbolInformation> {
    let items = features::workspace_symbols(analysis);
    let own = items.iter().filter(|item| item.name_at.file == FileId::MAIN);
    own.map(|item| flat(item, locate(item.name_at), None)).collect()
}

/// Whether the name holds the query's characters in order, case apart.
fn matches(name: &str, query: &str) -> bool {
    let mut rest = name.chars();
    query.chars().all(|wanted| rest.any(|found| found.eq_ignore_ascii_case(&wanted)))
}

/// The symbols of the sources on the disk, read when first asked for.
#[derive(Clone, Default)]
pub struct SymbolIndex(Arc<Mutex<Index>>);

#[derive(Default)]
struct Index {
    files: BTreeMap<PathBuf, IndexedFile>,
    refreshed: Option<Instant>,
}

struct IndexedFile {
    identity: PathBuf,
    modified: SystemTime,
    symbols: Vec<lsp::SymbolInformation>,
}

impl Index {
    fn refresh(&mut self, settings: &EditorSettings, encoding: Encoding) {
        if self.refreshed.is_some_and(|refreshed| refreshed.elapsed() < INDEX_LIFETIME) {
            return;
        }
        let (mut known, configs) = (std::mem::take(&mut self.files), Configs::default());
        let read = |path: &Path| {
            let (options, _) = settings.options(path, &configs, &Disk);
            let text = files::into_text(files::read_regular(path).ok()?);
            let (analysis, uri) = (Analysis::new(path, text, &options, &Disk), Url::from_file_path(path).ok()?);
            let text =
                LazyCell::new(|| analysis.sources().pieces(FileId::MAIN, 0).map(|(_, piece)| piece).collect::<Rope>());
            Some(symbols(&analysis, |at| lsp::Location::new(uri.clone(), encoding.range(&text, at.range()))))
        };
        for path in settings.folders().flat_map(files::walk).flatten().filter(|path| files::has_source_name(path)) {
            let Ok(modified) = path.metadata().and_then(|metadata| metadata.modified()) else { continue };
            let file = known.remove(&path).filter(|file| file.modified == modified).unwrap_or_else(|| IndexedFile {
                identity: files::identity(&path),
                modified,
                symbols: read(&path).unwrap_or_default(),
            });
            self.files.insert(path, file);
        }
        self.refreshed = Some(Instant::now());
    }
}
