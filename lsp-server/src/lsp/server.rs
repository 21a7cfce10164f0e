//! The state that all handlers share, and the two ways to it: change it, or wait until it can answer.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{MessageType, Url};

use super::analyse;
use super::to_proto::{View, without_links};
use super::workspace::Workspace;

#[derive(Clone)]
pub struct Server {
    /// tower-lsp panics when an answer comes to a request whose future was dropped. So a handler,
    /// which can be cancelled, sends its requests from a task of their own.
    pub client: Client,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    workspace: Mutex<Workspace>,
    updated: Notify,
}

/// How good an analysis a request needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Any that has the present text. For what the user is waiting on while typing.
    Prompt,
    /// A settled one, of the version that the request's positions refer to.
    Exact,
    /// A settled one, of whatever version is the latest by then. For requests about the whole document.
    Latest,
}

impl Server {
    pub fn new(client: Client) -> Server {
        Server { client, shared: Arc::default() }
    }

    /// A panic while it is held comes from a feature, which changes nothing.
    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.shared.workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let mut workspace = self.workspace();
        let result = change(&mut workspace);
        analyse::start_due(&mut workspace, self);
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

    /// Answers a request about a document, or gives `None` if that is not open.
    pub async fn answer<T>(&self, uri: &Url, need: Need, answer: impl Fn(&View<'_>) -> Option<T>) -> Result<Option<T>> {
        if need == Need::Latest {
            // These are the costly ones: a cancellation or an edit that has already arrived goes first.
            tokio::task::yield_now().await;
        }
        let mut asked_at = None;
        self.when(|workspace| {
            let Some(document) = workspace.documents.get(uri) else { return Some(Ok(None)) };
            if *asked_at.get_or_insert(document.version) != document.version && need != Need::Latest {
                return Some(Err(Error::content_modified()));
            }
            let is_ready = document.is_settled() || (need == Need::Prompt && document.analysed.is_some());
            is_ready.then(|| Ok(View::new(workspace, document).and_then(|view| answer(&view))))
        })
        .await
    }
}
