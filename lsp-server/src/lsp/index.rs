//! The symbols of the whole workspace.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use amdhsa_analysis::features;
use tower_lsp::lsp_types::SymbolInformation;

use super::analysed::Analysed;
use super::snapshot::Snapshot;
use super::to_proto::View;
use super::{folders, symbols};
use crate::disk::Stamp;

/// An editor asks again as the query grows, so a longer list would only slow it down.
const MOST_MATCHES: usize = 1_000;
/// The folders are walked once for a query, not once for each of its letters.
const LIFETIME: Duration = Duration::from_secs(2);

/// The symbols of the sources on the disk, read when first asked for.
#[derive(Clone, Default)]
pub struct SymbolIndex(Arc<Mutex<Index>>);

#[derive(Default)]
struct Index {
    sources: BTreeMap<PathBuf, Source>,
    refreshed: Option<Instant>,
}

struct Source {
    /// Of itself and its includes. An open one has none, since its text was not the disk's.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    symbols: Vec<Symbol>,
}

/// With the identity of the file that it lies in.
type Symbol = (PathBuf, SymbolInformation);

impl SymbolIndex {
    /// Those of the open documents, then those of the other files.
    pub fn search(&self, snapshot: &Snapshot, query: &str) -> Vec<SymbolInformation> {
        let mut index = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        index.refresh(snapshot);
        let is_open = |identity: &Path| snapshot.files.buffer_of(identity).is_some();
        let live: Vec<_> = snapshot.settled.iter().flat_map(|analysed| symbols_of(snapshot, analysed)).collect();
        let closed = index.sources.values().flat_map(|source| &source.symbols).filter(|(file, _)| !is_open(file));
        let mut seen = HashSet::new();
        let found = live.iter().chain(closed).filter(|(file, symbol)| {
            let start = symbol.location.range.start;
            features::matches_typed(&symbol.name, query)
                && seen.insert((file, start.line, start.character, &symbol.name))
        });
        found.take(MOST_MATCHES).map(|(_, symbol)| symbol.clone()).collect()
    }
}

impl Index {
    fn refresh(&mut self, snapshot: &Snapshot) {
        if self.refreshed.is_some_and(|refreshed| refreshed.elapsed() < LIFETIME) {
            return;
        }
        let mut known = std::mem::take(&mut self.sources);
        let is_fresh = |source: &Source| source.stamps.iter().all(|(path, stamp)| Stamp::of(path) == *stamp);
        for path in folders::sources(&snapshot.settings.folders()) {
            let source = known.remove(&path).filter(is_fresh).or_else(|| Source::read(snapshot, &path));
            self.sources.extend(source.map(|source| (path, source)));
        }
        self.refreshed = Some(Instant::now());
    }
}

impl Source {
    fn read(snapshot: &Snapshot, path: &Path) -> Option<Source> {
        let analysed = snapshot.analyse(path)?;
        let stamp = |file| {
            let identity = &analysed.file(file).identity;
            (identity.clone(), Stamp::of(identity).filter(|_| snapshot.files.buffer_of(identity).is_none()))
        };
        let stamps = analysed.analysis.sources().files().map(stamp).collect();
        Some(Source { stamps, symbols: symbols_of(snapshot, &analysed) })
    }
}

fn symbols_of(snapshot: &Snapshot, analysed: &Analysed) -> Vec<Symbol> {
    let view = View::whole(snapshot, analysed);
    let symbol = |item: &features::OutlineItem| {
        let symbol = symbols::flat(item, view.location(item.name_at), None, &view.abilities.workspace_symbol_kinds);
        (analysed.file(item.name_at.file).identity.clone(), symbol)
    };
    features::workspace_symbols(view.analysis).iter().map(symbol).collect()
}
