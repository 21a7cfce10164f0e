//! The state that all handlers share, and the two ways to it: change it, or take a snapshot once it can answer.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Notify, Semaphore};
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{MessageType, Url};

use super::analyse;
use super::index::SymbolIndex;
use super::snapshot::{Need, Snapshot};
use super::to_proto::{View, without_links};
use super::workspace::Workspace;

#[derive(Clone)]
pub struct Server {
    /// tower-lsp panics when an answer comes to a request whose future was dropped. So a handler,
    /// which can be cancelled, sends its requests from a task of their own.
    pub client: Client,
    pub symbols: SymbolIndex,
    shared: Arc<Shared>,
    /// Requests about a whole document take turns, which leaves a core to the edits.
    turn: Arc<Semaphore>,
}

#[derive(Default)]
struct Shared {
    workspace: Mutex<Workspace>,
    updated: Notify,
}

impl Server {
    pub fn new(client: Client) -> Server {
        Server { client, symbols: SymbolIndex::default(), shared: Arc::default(), turn: Arc::new(Semaphore::new(1)) }
    }

    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.shared.workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let mut workspace = self.workspace();
        let result = change(&mut workspace);
        analyse::start_due(&mut workspace, self);
        if workspace.notice_users() {
            analyse::start_due(&mut workspace, self);
        }
        self.shared.updated.notify_waiters();
        result
    }

    pub fn show(&self, kind: MessageType, message: &str) {
        let (client, message) = (self.client.clone(), without_links(message));
        tokio::spawn(async move { client.show_message(kind, message).await });
    }

    /// Tries `attempt` now and after each update, until it gives a result.
    pub async fn when<T>(&self, mut attempt: impl FnMut(&mut Workspace) -> Option<T>) -> T {
        loop {
            let updated = self.shared.updated.notified();
            if let Some(result) = attempt(&mut self.workspace()) {
                return result;
            }
            updated.await;
        }
    }

    /// Answers a request about a document on a worker, or gives `None` if that is not open.
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        need: Need,
        answer: impl FnOnce(&View<'_>) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        if need == Need::Current {
            self.update(|workspace| workspace.look_at_disk(std::iter::empty()));
        }
        let mut turn = None;
        if need == Need::Latest {
            // These are the costly ones: a cancellation or an edit that has already arrived goes first.
            tokio::task::yield_now().await;
            self.snapshot(uri, need).await?;
            turn = self.turn.clone().acquire_owned().await.ok();
        }
        let work = move |snapshot: &Snapshot| {
            let _turn = turn;
            (View::all(snapshot).next().map(|view| answer(&view)), snapshot.take_warnings())
        };
        let (answer, warnings) = on_worker(self.snapshot(uri, need).await?, work).await?;
        warnings.iter().for_each(|warning| self.show(MessageType::WARNING, warning));
        Ok(answer)
    }

    async fn snapshot(&self, uri: &Url, need: Need) -> Result<Snapshot> {
        let mut asked_at = None;
        self.when(|workspace| {
            let version = workspace.files.buffers.get(uri).map(|buffer| buffer.version);
            if *asked_at.get_or_insert(version) != version && version.is_some() && need != Need::Latest {
                return Some(Err(Error::content_modified()));
            }
            Snapshot::for_document(workspace, uri, need).map(Ok)
        })
        .await
    }
}

/// A panic fails the request, and no more.
pub async fn on_worker<T: Send + 'static>(
    snapshot: Snapshot,
    work: impl FnOnce(&Snapshot) -> T + Send + 'static,
) -> Result<T> {
    let _interest = snapshot.interest();
    tokio::task::spawn_blocking(move || work(&snapshot)).await.map_err(|_| Error::internal_error())
}
