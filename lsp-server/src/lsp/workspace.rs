//! The open documents and their analyses, and what each event from the editor makes out of date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_analysis::Options;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use super::buffer::{Buffer, Files, file_path};
use super::capabilities::Abilities;
use super::folders::FolderIndex;
use super::publish::Outbox;
use super::settings::EditorSettings;
use super::unit::{Event, Unit};
use super::watch::Watches;
use crate::config::{self, Configs};
use crate::files;

#[derive(Default)]
pub struct Workspace {
    /// Between `initialize` and `shutdown`.
    pub is_running: bool,
    pub abilities: Arc<Abilities>,
    pub settings: EditorSettings,
    pub files: Files,
    pub units: BTreeMap<Url, Unit>,
    pub outbox: Outbox,
    pub watches: Watches,
    pub index: FolderIndex,
    /// Other files may include the open ones than when the folders were last searched.
    pub users_may_differ: bool,
}

impl Workspace {
    pub fn open(&mut self, item: TextDocumentItem) {
        self.close(&item.uri);
        let buffer = Buffer::new(&item, self.settings.home());
        self.remove_units(|unit| !unit.is_open && unit.identity == buffer.identity);
        Arc::make_mut(&mut self.files.buffers).insert(item.uri.clone(), buffer.clone());
        self.tell(&Event::Opened(buffer.clone()));
        self.units.insert(item.uri, Unit::open(&buffer, item.text));
        self.reconfigure(|unit| unit.uri == buffer.uri);
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        for change in content_changes {
            let Some(buffer) = Arc::make_mut(&mut self.files.buffers).get_mut(&text_document.uri) else { return };
            let event = match change.range {
                Some(range) => {
                    let range = self.abilities.encoding.offsets(&buffer.text, range);
                    buffer.replace(range.clone(), &change.text);
                    Event::Edited { buffer: buffer.clone(), range, text: change.text }
                }
                None => {
                    buffer.replace_all(&change.text);
                    Event::Replaced(buffer.clone())
                }
            };
            self.tell(&event);
        }
        if let Some(buffer) = Arc::make_mut(&mut self.files.buffers).get_mut(&text_document.uri) {
            buffer.version = text_document.version;
            self.units.get_mut(&text_document.uri).into_iter().for_each(|unit| unit.findings = None);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(buffer) = Arc::make_mut(&mut self.files.buffers).remove(uri) else { return };
        self.remove_units(|unit| unit.uri == *uri);
        self.tell(&Event::Replaced(buffer));
        self.users_may_differ = true;
    }

    pub fn remove_units(&mut self, is_unwanted: impl Fn(&Unit) -> bool) {
        for (_, unit) in self.units.extract_if(.., |_, unit| is_unwanted(unit)) {
            self.outbox.forget(&unit);
        }
    }

    /// `reported` may name files, or folders that were deleted or renamed with all in them.
    pub fn look_at_disk(&mut self, reported: impl Iterator<Item = Url>) {
        let reported = reported.filter_map(|uri| file_path(&uri));
        let closed = reported.filter(|path| self.files.buffer_of(&files::identity(path)).is_none());
        let mut changed: Vec<PathBuf> = closed.collect();
        // Two writes within one tick of the clock look like one, so the editor's word counts too.
        self.files.disk.retain(|path| changed.iter().all(|reported| reported != path));
        changed.extend(self.files.disk.take_changed());
        self.changed_on_disk(changed);
        self.users_may_differ = true;
    }

    pub fn changed_on_disk(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            self.tell(&Event::ChangedOnDisk(files::identity(&path)));
            self.tell(&Event::ChangedOnDisk(path));
        }
    }

    fn tell(&mut self, event: &Event) {
        let (path, uri) = match event {
            Event::Opened(buffer) | Event::Edited { buffer, .. } | Event::Replaced(buffer) => {
                (&buffer.path, Some(&buffer.uri))
            }
            Event::ChangedOnDisk(path) => (path, None),
        };
        for unit in self.units.values_mut() {
            let is_affected = unit.notice(event);
            self.outbox.refresh |= is_affected && uri != Some(&unit.uri) && (unit.is_open || uri.is_none());
        }
        if config::is_config(path) {
            self.reconfigure(|_| true);
        }
    }

    /// Works out the options of some units again, from the configuration files and the editor's settings.
    pub fn reconfigure(&mut self, is_affected: impl Fn(&Unit) -> bool) {
        let configs = Configs::default();
        for unit in self.units.values_mut().filter(|unit| is_affected(unit)) {
            let (options, mistake) = self.settings.options(&unit.path, &configs, &self.files);
            if unit.options != options {
                self.outbox.refresh |= unit.analysed.is_some();
                unit.invalidate();
            }
            if unit.mistake != mistake {
                unit.findings = None;
            }
            (unit.options, unit.mistake) = (options, mistake);
            self.watches.want(config::candidates(&unit.path).find(|path| path.is_file()));
        }
    }

    pub fn options(&self, file: &Path) -> Options {
        self.settings.options(file, &Configs::default(), &self.files).0
    }

    /// The AMDGPU sources that include an open document, and that stand on their own.
    pub fn users<'a>(&'a self, of: &'a Unit) -> impl Iterator<Item = &'a Unit> {
        self.units.values().filter(|unit| {
            let reads_it =
                unit.analysed.as_ref().is_some_and(|it| it.analysis.is_relevant() && it.includes(&of.identity));
            reads_it && unit.identity != of.identity && !unit.is_fragment()
        })
    }

    /// An include that has got its first user, or lost its last, is judged afresh. Returns whether there was one.
    pub fn notice_users(&mut self) -> bool {
        let has_users = |unit: &Unit| unit.needs_users() && self.users(unit).next().is_some();
        let changed = self.units.values().filter(|unit| has_users(unit) != unit.is_judged_by_users);
        let changed: Vec<Url> = changed.map(|unit| unit.uri.clone()).collect();
        for unit in self.units.values_mut().filter(|unit| changed.contains(&unit.uri)) {
            (unit.is_judged_by_users, unit.findings) = (!unit.is_judged_by_users, None);
            self.outbox.refresh = true;
        }
        !changed.is_empty()
    }

    /// Whether a user of it may yet turn up.
    pub fn awaits_users(&self, unit: &Unit) -> bool {
        let is_loading = |other: &Unit| !other.is_open && other.analysed.is_none() && !other.is_settled();
        unit.needs_users() && (!unit.users_sought || self.units.values().any(is_loading))
    }
}
