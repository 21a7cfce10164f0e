//! A file that is analysed whole, with its includes, and how each event reaches its analysis.
//!
//! Every open document is a unit. So is a closed file that may include an open one.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use amdhsa_analysis::{Language, Options};
use tower_lsp::lsp_types::{Diagnostic, Url};

use super::analyse::Job;
use super::analysed::Analysed;
use super::buffer::{Buffer, DISASSEMBLY_SCHEME};
use super::worker::Worker;
use crate::config::Mistake;

pub struct Unit {
    pub uri: Url,
    pub path: PathBuf,
    /// See [`crate::files::identity`].
    pub identity: PathBuf,
    pub is_open: bool,
    /// The text in one piece, as the client sent it, until an analysis takes it or an edit spoils it.
    pub flat_text: Option<String>,
    pub options: Options,
    /// Why its configuration file does not apply.
    pub mistake: Option<Mistake>,
    /// It takes each edit, even while its diagnostics are out of date.
    pub analysed: Option<Analysed>,
    /// A fresh analysis must start, as soon as `job` is over.
    pub outdated: bool,
    pub job: Option<Job>,
    pub worker: Worker,
    /// Its last analysis took too long for the main thread.
    pub slow: bool,
    /// The diagnostics that lie in it, or `None` when they must be worked out again.
    pub findings: Option<Vec<Diagnostic>>,
    /// The folders have been searched for files that include it.
    pub users_sought: bool,
    /// It needs its users and has some, so what it would say alone does not count.
    pub is_judged_by_users: bool,
}

#[derive(Clone)]
pub enum Event {
    Opened(Buffer),
    /// The buffer is as the edit left it.
    Edited {
        buffer: Buffer,
        range: Range<usize>,
        text: String,
    },
    /// It was closed, or given a whole new text.
    Replaced(Buffer),
    ChangedOnDisk(PathBuf),
}

impl Event {
    fn path(&self) -> &Path {
        match self {
            Event::Opened(buffer) | Event::Edited { buffer, .. } | Event::Replaced(buffer) => &buffer.identity,
            Event::ChangedOnDisk(path) => path,
        }
    }
}

impl Unit {
    pub fn closed(uri: Url, path: PathBuf, identity: PathBuf) -> Unit {
        Unit {
            uri,
            path,
            identity,
            is_open: false,
            flat_text: None,
            options: Options::default(),
            mistake: None,
            analysed: None,
            outdated: true,
            job: None,
            worker: Worker::default(),
            slow: false,
            findings: None,
            users_sought: false,
            is_judged_by_users: false,
        }
    }

    pub fn open(buffer: &Buffer, text: String) -> Unit {
        let mut unit = Unit::closed(buffer.uri.clone(), buffer.path.clone(), buffer.identity.clone());
        // Nothing includes a document that is no file, or that has only just been made.
        unit.users_sought = buffer.uri.scheme() != "file" || text.is_empty();
        (unit.is_open, unit.flat_text) = (true, Some(text));
        unit
    }

    pub fn is_code_object(&self) -> bool {
        self.uri.scheme() == DISASSEMBLY_SCHEME
    }

    pub fn is_fragment(&self) -> bool {
        Language::of(&self.path, "") == Language::AssemblyFragment
    }

    /// Whether it makes sense only in the files that include it: an `.inc`, or assembly with no AMDGPU directive.
    pub fn needs_users(&self) -> bool {
        self.is_open && (self.is_fragment() || self.analysed.as_ref().is_some_and(|it| it.analysis.is_bare_code()))
    }

    /// An `.inc` that has users is not analysed alone, however it is edited.
    pub fn is_due(&self) -> bool {
        self.outdated && self.job.is_none() && !(self.is_judged_by_users && self.is_fragment())
    }

    /// Whether what it says will stand until the next event.
    pub fn is_settled(&self) -> bool {
        self.job.is_none() && !self.is_due()
    }

    /// Its analysis, if that is of its present text and surroundings.
    pub fn current(&self) -> Option<&Analysed> {
        self.analysed.as_ref().filter(|_| !self.outdated && self.job.is_none())
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        self.analysed.as_ref().is_some_and(|analysed| analysed.depends_on(path))
    }

    /// Something other than its text has changed.
    pub fn invalidate(&mut self) {
        self.outdated = true;
        self.job.iter().for_each(Job::cancel);
    }

    /// Returns whether the event bears on it.
    pub fn notice(&mut self, event: &Event) -> bool {
        let is_own = matches!(event, Event::Edited { buffer, .. } | Event::Replaced(buffer) if buffer.uri == self.uri);
        let bears = is_own || self.depends_on(event.path());
        if is_own {
            self.flat_text = None;
        }
        // Which files a running analysis reads is known only once it is over.
        if let Some(job) = &mut self.job {
            job.record(event.clone(), bears);
        }
        if bears {
            self.findings = None;
            let is_edit = matches!(event, Event::Edited { .. }) && !self.is_code_object();
            match self.follow(event) {
                true => {}
                false if is_edit => self.outdated |= self.job.is_none(),
                false => self.invalidate(),
            }
        }
        bears
    }

    /// Brings the analysis up to the event. Returns whether its diagnostics have kept up.
    fn follow(&mut self, event: &Event) -> bool {
        let is_code_object = self.is_code_object();
        let Some(analysed) = &mut self.analysed else { return false };
        match event {
            Event::Opened(buffer) => analysed.join(buffer),
            Event::Edited { buffer, range, text } if !is_code_object => {
                catch_unwind(AssertUnwindSafe(|| analysed.apply(buffer, range, text))).unwrap_or_else(|_| {
                    self.analysed = None;
                    false
                })
            }
            Event::Edited { buffer, .. } | Event::Replaced(buffer) => {
                analysed.part_from(&buffer.uri);
                false
            }
            Event::ChangedOnDisk(_) => false,
        }
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // Freeing a large analysis takes long.
        if let Some(analysed) = self.analysed.take_if(|_| self.slow) {
            self.worker.run(|| drop(analysed));
        }
    }
}
