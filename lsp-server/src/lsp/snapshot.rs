//! The workspace as it was when a request came, which a worker reads while edits go on.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use amdhsa_analysis::text;
use amdhsa_analysis::{Analysis, FileId};
use tower_lsp::lsp_types::Url;

use super::analysed::Analysed;
use super::buffer::Files;
use super::capabilities::Abilities;
use super::folders::FolderIndex;
use super::settings::EditorSettings;
use super::unit::Unit;
use super::workspace::Workspace;
use crate::config::Configs;
use crate::files;

/// How good an analysis a request needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Any that has the present text. For what the user is waiting on while typing.
    Prompt,
    /// A settled one, of the version that the request's positions refer to.
    Exact,
    /// As `Exact`, and with the closed files as they are this moment. For an answer that edits them.
    Current,
    /// A settled one, of whatever version is the latest by then. For requests about the whole document.
    Latest,
}

pub struct Snapshot {
    pub abilities: Arc<Abilities>,
    /// With a cache of its own for the disk, which goes with the request.
    pub files: Files,
    pub settings: EditorSettings,
    pub index: FolderIndex,
    /// The analyses that read the request's document, each with its number there. The best comes first.
    pub readings: Vec<(Analysed, FileId)>,
    /// Every analysis that is up to date.
    pub settled: Vec<Analysed>,
    configs: Configs,
    warnings: Mutex<Vec<String>>,
    is_abandoned: Arc<AtomicBool>,
}

/// Tells the worker, when it is dropped, that nobody waits for the answer any more.
pub struct Interest(Arc<AtomicBool>);

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Snapshot {
    /// For a request about no document.
    pub fn of(workspace: &Workspace) -> Snapshot {
        Snapshot {
            abilities: workspace.abilities.clone(),
            files: Files { buffers: workspace.files.buffers.clone(), disk: Arc::default() },
            settings: workspace.settings.clone(),
            index: workspace.index.clone(),
            readings: Vec::new(),
            warnings: Mutex::default(),
            settled: workspace.units.values().filter_map(Unit::current).cloned().collect(),
            configs: Configs::default(),
            is_abandoned: Arc::default(),
        }
    }

    /// `None` while the analyses are not good enough. For a document that is not open, there are no readings.
    pub fn for_document(workspace: &Workspace, uri: &Url, need: Need) -> Option<Snapshot> {
        let Some(own) = workspace.units.get(uri).filter(|unit| unit.is_open) else {
            return Some(Snapshot::of(workspace));
        };
        let users: Vec<&Unit> = workspace.users(own).collect();
        let reading = |unit: &&Unit| {
            let analysed = if need == Need::Prompt { unit.analysed.as_ref() } else { unit.current() }?;
            Some((analysed.clone(), analysed.following(uri).next()?))
        };
        let is_through_users = own.needs_users() && !users.is_empty();
        let mut order = users;
        if !is_through_users {
            order.insert(0, own);
        }
        // An open user has the settings and the symbols that the person is working with.
        order.sort_by_key(|unit| !unit.is_open);
        let is_ready = |unit: &&Unit| unit.is_settled() || reading(unit).is_some();
        let awaited = if is_through_users && need != Need::Prompt { order.len() } else { 1 };
        if !order.iter().take(awaited).all(is_ready) || (workspace.awaits_users(own) && !is_through_users) {
            return None;
        }
        let mut readings: Vec<_> = order.iter().filter_map(reading).collect();
        if readings.is_empty() {
            // Its users follow another URI of the same file.
            readings.extend(reading(&own));
        }
        Some(Snapshot { readings, ..Snapshot::of(workspace) })
    }

    /// The analysis of any source, open or closed. `None` if it cannot be read, or if nobody waits for it.
    pub fn analyse(&self, path: &Path) -> Option<Analysed> {
        // The identity of an untitled document is no path.
        let identity = if self.files.buffer_of(path).is_some() { path.to_owned() } else { files::identity(path) };
        if let Some(known) = self.settled.iter().find(|it| it.file(FileId::MAIN).identity == identity) {
            return Some(known.clone());
        }
        if self.is_abandoned.load(Relaxed) {
            return None;
        }
        let (uri, path, text) = match self.files.buffer_of(&identity) {
            Some(buffer) => (buffer.uri.clone(), buffer.path.as_path(), String::from(&buffer.text)),
            None => (Url::from_file_path(path).ok()?, path, text::decode(files::read_regular(path).ok()?)),
        };
        let (options, _) = self.settings.options(path, &self.configs, &self.files);
        Some(Analysed::new(Analysis::new(path, text, &options, &self.files), &uri, &self.files))
    }

    /// For the user, once the request is answered.
    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn interest(&self) -> Interest {
        Interest(self.is_abandoned.clone())
    }
}
