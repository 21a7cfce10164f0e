//! Fresh analyses: a quick one on the spot, and any other on a worker while edits go on.

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use amdhsa_analysis::{Analysis, Host, Options};
use ropey::Rope;
use tower_lsp::lsp_types::Url;

use super::document::{Analysed, Document};
use super::server::Server;
use super::workspace::{Buffers, Workspace};

/// A text up to this size is tried on the main thread, which saves two changes of thread.
const QUICK_BYTES: usize = 256 << 10;
/// After this long there, it is given up and goes to a worker.
const QUICK_TIME: Duration = Duration::from_millis(20);
/// An analysis whose text has been edited goes on until it is this old, since the edits can often be
/// replayed on its result. An older one is given up: the edit may have removed what made it slow.
const WORTH_FINISHING: Duration = Duration::from_millis(250);

/// An analysis on a worker, as the main thread sees it. Dropping it cancels the work.
pub struct Job {
    signals: Arc<Signals>,
    edits: Vec<(Range<usize>, String)>,
    /// Whether the analysis reads these is known only once it is over.
    changed_files: HashSet<PathBuf>,
}

#[derive(Default)]
struct Signals {
    cancelled: AtomicBool,
    /// The time limit applies.
    limited: AtomicBool,
}

impl Job {
    pub fn cancel(&self) {
        self.signals.cancelled.store(true, Relaxed);
    }

    pub fn record_edit(&mut self, range: Range<usize>, text: String) {
        self.signals.limited.store(true, Relaxed);
        self.edits.push((range, text));
    }

    pub fn record_changed_file(&mut self, identity: &Path) {
        self.changed_files.insert(identity.to_owned());
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Analyses every document that needs it. Each has at most one job, which bounds the memory.
pub fn start_due(workspace: &mut Workspace, server: &Server) {
    let is_due = |document: &Document| document.outdated && document.job.is_none();
    if workspace.settings.are_awaited() || !workspace.documents.values().any(is_due) {
        return;
    }
    let buffers = workspace.buffers();
    let deadline = Instant::now() + QUICK_TIME;
    for document in workspace.documents.values_mut().filter(|document| is_due(document)) {
        (document.outdated, document.findings) = (false, None);
        let is_quick = !document.slow && !document.is_code_object() && document.text.len_bytes() <= QUICK_BYTES;
        let signals = Arc::new(Signals { limited: true.into(), ..Signals::default() });
        let done =
            (is_quick && Instant::now() < deadline).then(|| Task::new(document, &buffers, signals, deadline).run());
        match done.flatten() {
            Some(done) => workspace.watches.want(adopt(document, done)),
            None => start_job(document, &buffers, server.clone()),
        }
    }
}

fn start_job(document: &mut Document, buffers: &Buffers, server: Server) {
    let signals = Arc::new(Signals::default());
    document.job = Some(Job { signals: signals.clone(), edits: Vec::new(), changed_files: HashSet::new() });
    let task = Task::new(document, buffers, signals.clone(), Instant::now() + WORTH_FINISHING);
    let (uri, result) = (document.uri.clone(), document.worker.run(|| task.run()));
    tokio::spawn(async move {
        let done = result.await.ok().flatten();
        server.update(|workspace| finish_job(workspace, &uri, &signals, done));
    });
}

fn finish_job(workspace: &mut Workspace, uri: &Url, signals: &Arc<Signals>, done: Option<Done>) {
    let Some(document) = workspace.documents.get_mut(uri) else { return };
    // The document may have been closed and opened again.
    let Some(mut job) = document.job.take_if(|job| Arc::ptr_eq(&job.signals, signals)) else { return };
    let Some(done) = done.filter(|_| !signals.cancelled.load(Relaxed)) else {
        (document.outdated, document.slow) = (true, true);
        return;
    };
    workspace.watches.want(adopt(document, done));
    for (range, text) in job.edits.drain(..) {
        document.outdated |= !document.patch_analysis(range, &text);
    }
    document.outdated |= job.changed_files.iter().any(|identity| document.depends_on(identity));
}

/// Returns the files that the new analysis depends on.
fn adopt(document: &mut Document, done: Done) -> Vec<PathBuf> {
    let old = std::mem::replace(&mut document.analysed, done.analysed);
    if document.slow {
        document.worker.run(|| drop(old));
    }
    (document.slow, document.findings) = (done.took > QUICK_TIME / 2, None);
    document.analysed.as_ref().map(|analysed| analysed.analysis.looked_for().to_vec()).unwrap_or_default()
}

/// All that an analysis needs, so that it holds no lock.
struct Task {
    path: PathBuf,
    text: Result<String, Rope>,
    options: Options,
    /// The URI of a document that shows a binary.
    code_object: Option<Url>,
    buffers: Buffers,
    signals: Arc<Signals>,
    deadline: Instant,
}

struct Done {
    /// `None` after a panic.
    analysed: Option<Analysed>,
    took: Duration,
}

impl Task {
    fn new(document: &mut Document, buffers: &Buffers, signals: Arc<Signals>, deadline: Instant) -> Task {
        Task {
            path: document.path.clone(),
            text: document.flat_text.take().ok_or_else(|| document.text.clone()),
            options: document.options.clone(),
            code_object: document.is_code_object().then(|| document.uri.clone()),
            buffers: buffers.clone(),
            signals,
            deadline,
        }
    }

    /// Returns `None` when it was given up.
    fn run(mut self) -> Option<Done> {
        let start = Instant::now();
        let text = std::mem::replace(&mut self.text, Ok(String::new())).unwrap_or_else(String::from);
        let analysed = catch_unwind(AssertUnwindSafe(|| Analysed::new(self.analyse(text)))).ok();
        (!self.signals.cancelled.load(Relaxed)).then(|| Done { analysed, took: start.elapsed() })
    }

    fn analyse(&self, text: String) -> Analysis {
        let of_binary =
            self.code_object.as_ref().and_then(|uri| super::code_object::shown_as(uri, &self.options, &text));
        of_binary.unwrap_or_else(|| Analysis::new(&self.path, text, &self.options, self))
    }
}

impl Host for Task {
    fn read(&self, path: &Path) -> io::Result<std::sync::Arc<String>> {
        self.buffers.read(path)
    }

    fn lends_all_cores(&self) -> bool {
        false
    }

    fn is_cancelled(&self) -> bool {
        if self.signals.limited.load(Relaxed) && Instant::now() > self.deadline {
            self.signals.cancelled.store(true, Relaxed);
        }
        self.signals.cancelled.load(Relaxed)
    }
}
