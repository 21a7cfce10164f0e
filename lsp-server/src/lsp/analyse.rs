//! Fresh analyses: a quick one on the spot, and any other on a worker while edits go on.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use amdhsa_analysis::{Analysis, Host, Options};
use tower_lsp::lsp_types::Url;

use super::analysed::Analysed;
use super::buffer::Files;
use super::server::Server;
use super::unit::{Event, Unit};
use super::workspace::Workspace;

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
    /// What has happened since it began.
    events: Vec<Event>,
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

    pub fn record(&mut self, event: Event, surely_bears: bool) {
        self.signals.limited.fetch_or(surely_bears, Relaxed);
        self.events.push(event);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Analyses every unit that needs it. Each has at most one job, which bounds the memory.
pub fn start_due(workspace: &mut Workspace, server: &Server) {
    if workspace.settings.are_awaited() || !workspace.units.values().any(Unit::is_due) {
        return;
    }
    let (files, deadline) = (&workspace.files, Instant::now() + QUICK_TIME);
    for unit in workspace.units.values_mut().filter(|unit| unit.is_due()) {
        (unit.outdated, unit.findings) = (false, None);
        let is_small = files.buffers.get(&unit.uri).is_some_and(|buffer| buffer.text.len_bytes() <= QUICK_BYTES);
        let is_quick = is_small && !unit.slow && !unit.is_code_object() && Instant::now() < deadline;
        let signals = Arc::new(Signals { limited: true.into(), ..Signals::default() });
        match is_quick.then(|| Task::new(unit, files, signals, deadline).run()).flatten() {
            Some(done) => workspace.watches.want(adopt(unit, done)),
            None => start_job(unit, files, server.clone()),
        }
    }
}

fn start_job(unit: &mut Unit, files: &Files, server: Server) {
    let signals = Arc::new(Signals::default());
    unit.job = Some(Job { signals: signals.clone(), events: Vec::new() });
    let task = Task::new(unit, files, signals.clone(), Instant::now() + WORTH_FINISHING);
    let (uri, result) = (unit.uri.clone(), unit.worker.run(|| task.run()));
    tokio::spawn(async move {
        let done = result.await.ok().flatten();
        server.update(|workspace| finish_job(workspace, &uri, &signals, done));
    });
}

fn finish_job(workspace: &mut Workspace, uri: &Url, signals: &Arc<Signals>, done: Option<Done>) {
    let Some(unit) = workspace.units.get_mut(uri) else { return };
    // The document may have been closed and opened again.
    let Some(job) = unit.job.take_if(|job| Arc::ptr_eq(&job.signals, signals)) else { return };
    let Some(done) = done.filter(|_| !signals.cancelled.load(Relaxed)) else {
        (unit.outdated, unit.slow) = (true, true);
        return;
    };
    workspace.watches.want(adopt(unit, done));
    for event in &job.events {
        unit.notice(event);
    }
}

/// Returns the files that the new analysis depends on.
fn adopt(unit: &mut Unit, done: Done) -> Vec<PathBuf> {
    let old = std::mem::replace(&mut unit.analysed, done.analysed);
    if unit.slow {
        unit.worker.run(|| {
            drop(old);
            mimalloc::collect(true);
        });
    }
    (unit.slow, unit.findings) = (done.took > QUICK_TIME / 2, None);
    unit.analysed.as_ref().map(|analysed| analysed.analysis.looked_for().to_vec()).unwrap_or_default()
}

/// All that an analysis needs, so that it holds no lock.
struct Task {
    uri: Url,
    path: PathBuf,
    flat_text: Option<String>,
    options: Options,
    is_code_object: bool,
    files: Files,
    signals: Arc<Signals>,
    deadline: Instant,
}

struct Done {
    /// `None` after a panic.
    analysed: Option<Analysed>,
    took: Duration,
}

impl Task {
    fn new(unit: &mut Unit, files: &Files, signals: Arc<Signals>, deadline: Instant) -> Task {
        Task {
            uri: unit.uri.clone(),
            path: unit.path.clone(),
            flat_text: unit.flat_text.take(),
            options: unit.options.clone(),
            is_code_object: unit.is_code_object(),
            files: files.clone(),
            signals,
            deadline,
        }
    }

    /// Returns `None` when it was given up.
    fn run(mut self) -> Option<Done> {
        let start = Instant::now();
        let text = self.flat_text.take().unwrap_or_else(|| match self.files.buffers.get(&self.uri) {
            Some(buffer) => String::from(&buffer.text),
            // A closed file that has gone includes nothing.
            None => self.files.read(&self.path).map(|text| text.to_string()).unwrap_or_default(),
        });
        let analysed =
            catch_unwind(AssertUnwindSafe(|| Analysed::new(self.analyse(text), &self.uri, &self.files))).ok();
        (!self.signals.cancelled.load(Relaxed)).then(|| Done { analysed, took: start.elapsed() })
    }

    fn analyse(&self, text: String) -> Analysis {
        let of_binary = self.is_code_object.then(|| super::code_object::shown_as(&self.uri, &self.options, &text));
        of_binary.flatten().unwrap_or_else(|| Analysis::new(&self.path, text, &self.options, self))
    }
}

impl Host for Task {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        self.files.read(path)
    }

    fn lends_all_cores(&self) -> bool {
        self.files.lends_all_cores()
    }

    fn is_cancelled(&self) -> bool {
        if self.signals.limited.load(Relaxed) && Instant::now() > self.deadline {
            self.signals.cancelled.store(true, Relaxed);
        }
        self.signals.cancelled.load(Relaxed)
    }
}
