//! An open document: its text, its analysis, and how an edit reaches both.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use amdhsa_analysis::{Analysis, FileId, Options};
use ropey::Rope;
use tower_lsp::lsp_types::{Diagnostic, TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::analyse::Job;
use super::positions::Encoding;
use super::worker::Worker;
use crate::config::Mistake;
use crate::files;

/// The scheme of a code object's metadata, shown as YAML under the binary's path.
pub const METADATA_SCHEME: &str = "amdhsa-metadata";

pub struct Document {
    pub uri: Url,
    /// Decides its kind and its configuration, and where its includes are sought.
    pub path: PathBuf,
    /// See [`files::identity`].
    pub identity: PathBuf,
    pub version: i32,
    pub text: Rope,
    /// The text in one piece, as the client sent it, until an analysis takes it or an edit spoils it.
    pub flat_text: Option<String>,
    pub options: Options,
    /// Why its configuration file does not apply.
    pub mistake: Option<Mistake>,
    /// Its text always equals `text`, even while its diagnostics are out of date.
    pub analysed: Option<Analysed>,
    /// A fresh analysis must start, as soon as `job` is over.
    pub outdated: bool,
    pub job: Option<Job>,
    pub worker: Worker,
    /// Its last analysis took too long for the main thread.
    pub slow: bool,
    /// The diagnostics that lie in it, or `None` when they must be worked out again.
    pub findings: Option<Vec<Diagnostic>>,
}

pub struct Analysed {
    pub analysis: Analysis,
    pub includes: BTreeMap<FileId, Include>,
    /// The identities of the includes that were sought, whether found or not.
    pub dependencies: HashSet<PathBuf>,
}

pub struct Include {
    pub uri: Url,
    pub identity: PathBuf,
    /// Made when a position in it is first needed.
    pub text: OnceCell<Rope>,
}

impl Document {
    /// A document that is not a file counts as one in `home`.
    pub fn new(item: TextDocumentItem, home: &Path) -> Document {
        let path = file_path(&item.uri);
        let identity = path.as_deref().filter(|_| item.uri.scheme() == "file").map(files::identity);
        Document {
            path: path.unwrap_or_else(|| home.join(item.uri.path().rsplit('/').next().unwrap_or_default())),
            identity: identity.unwrap_or_else(|| item.uri.as_str().into()),
            uri: item.uri,
            version: item.version,
            text: Rope::from_str(&item.text),
            flat_text: Some(item.text),
            options: Options::default(),
            mistake: None,
            analysed: None,
            outdated: true,
            job: None,
            worker: Worker::default(),
            slow: false,
            findings: None,
        }
    }

    pub fn is_code_object(&self) -> bool {
        self.uri.scheme() == METADATA_SCHEME
    }

    /// Whether its diagnostics are those of its present text and surroundings.
    pub fn is_settled(&self) -> bool {
        !self.outdated && self.job.is_none()
    }

    pub fn depends_on(&self, identity: &Path) -> bool {
        self.analysed.as_ref().is_some_and(|analysed| analysed.dependencies.contains(identity))
    }

    /// Something other than its text has changed.
    pub fn invalidate(&mut self) {
        self.outdated = true;
        self.job.iter().for_each(Job::cancel);
    }

    pub fn change(&mut self, change: TextDocumentContentChangeEvent, encoding: Encoding) {
        self.findings = None;
        let Some(range) = change.range else {
            (self.text, self.flat_text, self.analysed) = (Rope::from_str(&change.text), Some(change.text), None);
            return self.invalidate();
        };
        let range = encoding.offsets(&self.text, range);
        let characters = self.text.byte_to_char(range.start)..self.text.byte_to_char(range.end);
        self.text.remove(characters.clone());
        self.text.insert(characters.start, &change.text);
        self.flat_text = None;
        if self.is_code_object() {
            self.analysed = None;
            return self.invalidate();
        }
        let is_current = self.patch_analysis(range.clone(), &change.text);
        match &mut self.job {
            Some(job) => job.record_edit(range, change.text),
            None => self.outdated |= !is_current,
        }
    }

    /// Returns whether the diagnostics have kept up.
    pub fn patch_analysis(&mut self, range: Range<usize>, text: &str) -> bool {
        let Some(analysed) = &mut self.analysed else { return false };
        catch_unwind(AssertUnwindSafe(|| analysed.analysis.apply(FileId::MAIN, range, text))).unwrap_or_else(|_| {
            self.analysed = None;
            false
        })
    }
}

impl Analysed {
    pub fn new(analysis: Analysis) -> Analysed {
        let sources = analysis.sources();
        let includes = sources.files().filter(|file| *file != FileId::MAIN).filter_map(|file| {
            let path = files::absolute(sources.path(file));
            let uri = Url::from_file_path(&path).ok()?;
            Some((file, Include { uri, identity: files::identity(&path), text: OnceCell::new() }))
        });
        let dependencies = analysis.looked_for().iter().map(|path| files::identity(path)).collect();
        Analysed { includes: includes.collect(), dependencies, analysis }
    }
}

/// The file behind a URI of the `file` scheme or of ours.
pub fn file_path(uri: &Url) -> Option<PathBuf> {
    matches!(uri.scheme(), "file" | METADATA_SCHEME).then(|| uri.to_file_path().ok()).flatten()
}
