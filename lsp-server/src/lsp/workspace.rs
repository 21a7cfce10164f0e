//! The open documents, and what each event from the editor makes out of date.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use amdhsa_analysis::{Host, Options};
use ropey::Rope;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use super::capabilities::Abilities;
use super::document::{Document, file_path};
use super::publish::Outbox;
use super::settings::EditorSettings;
use super::symbols::SymbolIndex;
use super::watch::Watches;
use crate::config::{self, Configs};
use crate::files::{self, Disk};

#[derive(Default)]
pub struct Workspace {
    pub abilities: Abilities,
    pub settings: EditorSettings,
    pub documents: BTreeMap<Url, Document>,
    pub outbox: Outbox,
    pub watches: Watches,
    pub index: SymbolIndex,
}

impl Workspace {
    pub fn open(&mut self, item: TextDocumentItem) {
        let document = Document::new(item, self.settings.home());
        let (uri, path, identity) = (document.uri.clone(), document.path.clone(), document.identity.clone());
        self.documents.insert(uri.clone(), document);
        self.reconfigure(|document| document.uri == uri);
        self.file_changed(&path, &identity);
    }

    pub fn change(&mut self, change: DidChangeTextDocumentParams) {
        let Some(document) = self.documents.get_mut(&change.text_document.uri) else { return };
        (document.version, document.findings) = (change.text_document.version, None);
        for change in change.content_changes {
            document.change(change, self.abilities.encoding);
        }
        let (path, identity) = (document.path.clone(), document.identity.clone());
        self.file_changed(&path, &identity);
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(mut document) = self.documents.remove(uri) else { return };
        self.outbox.close(&document);
        self.file_changed(&document.path, &document.identity);
        if let Some(analysed) = document.analysed.take_if(|_| document.slow) {
            document.worker.run(|| drop(analysed));
        }
    }

    /// For an editor that cannot watch files, a save is the moment to look at the disk again.
    pub fn saved(&mut self, uri: &Url) {
        if !self.abilities.watchers {
            self.reconfigure(|document| document.uri == *uri);
            let has_includes =
                |document: &&mut Document| document.analysed.as_ref().is_some_and(|it| !it.dependencies.is_empty());
            self.documents.get_mut(uri).into_iter().filter(has_includes).for_each(Document::invalidate);
        }
    }

    pub fn changed_on_disk(&mut self, uris: impl Iterator<Item = Url>) {
        for path in uris.filter_map(|uri| file_path(&uri)) {
            let identity = files::identity(&path);
            if !self.documents.values().any(|document| document.identity == identity) {
                self.file_changed(&path, &identity);
            }
        }
    }

    fn file_changed(&mut self, path: &Path, identity: &Path) {
        if config::is_config(path) {
            self.reconfigure(|_| true);
        }
        for document in self.documents.values_mut() {
            if document.depends_on(identity) {
                self.outbox.refresh = true;
                document.invalidate();
            } else if let Some(job) = &mut document.job {
                job.record_changed_file(identity);
            }
        }
    }

    /// Works out the options of some documents again, from the configuration files and the editor's settings.
    pub fn reconfigure(&mut self, is_affected: impl Fn(&Document) -> bool) {
        let (configs, buffers) = (Configs::default(), self.buffers());
        for document in self.documents.values_mut().filter(|document| is_affected(document)) {
            let (options, mistake) = self.settings.options(&document.path, &configs, &buffers);
            if document.options != options {
                self.outbox.refresh |= document.analysed.is_some();
                document.invalidate();
            }
            if document.mistake != mistake {
                document.findings = None;
            }
            (document.options, document.mistake) = (options, mistake);
            self.watches.want(config::candidates(&document.path).find(|path| path.is_file()));
        }
    }

    pub fn options(&self, file: &Path) -> Options {
        self.settings.options(file, &Configs::default(), &self.buffers()).0
    }

    pub fn buffers(&self) -> Buffers {
        Buffers(self.documents.values().map(|document| (document.identity.clone(), document.text.clone())).collect())
    }
}

/// The files as the editor shows them: an open document wins over the disk.
#[derive(Clone)]
pub struct Buffers(HashMap<PathBuf, Rope>);

impl Host for Buffers {
    fn read(&self, path: &Path) -> io::Result<std::sync::Arc<String>> {
        self.0.get(&files::identity(path)).map_or_else(|| Disk.read(path), |text| Ok(String::from(text).into()))
    }
}
