//! The language server.
//!
//! One thread reads messages, applies edits and publishes, so that a keystroke passes through no
//! other. Requests are answered from snapshots on workers, where an analysis that takes long goes too.

mod actions;
mod analyse;
mod analysed;
mod backend;
mod buffer;
mod capabilities;
mod code_object;
mod colours;
mod commands;
mod completion;
mod folders;
mod include_dirs;
mod index;
mod markup;
mod navigation;
mod panel;
mod positions;
mod publish;
mod requests;
mod routes;
mod server;
mod session;
mod settings;
mod signature;
mod snapshot;
mod stdio;
mod surrogates;
mod symbols;
mod to_proto;
mod transport;
mod unit;
mod users;
mod watch;
mod worker;
mod workspace;

use std::time::Duration;

use anyhow::Context;
use tower_lsp::LspService;

use routes::Routes;
use server::Server;
use session::{Lifecycle, Session};

/// Each thread keeps the most memory that it ever needed, so a burst of requests must not start one for each.
const WORKERS: usize = 8;
/// A thread that ends gives that memory back, and a new one costs little.
const WORKER_IDLE: Duration = Duration::from_millis(100);

/// How long the last replies get to leave once the client is done.
const LAST_REPLIES: Duration = Duration::from_millis(50);

/// Returns whether the client ended the session in good order, with `shutdown`.
pub fn serve() -> anyhow::Result<bool> {
    crate::memory::keep_tight();
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.max_blocking_threads(WORKERS).thread_keep_alive(WORKER_IDLE).thread_stack_size(crate::STACK_BYTES);
    let runtime = builder.enable_all().build()?;
    let status = runtime.block_on(serve_stdio());
    // A worker may be deep in an analysis, or blocked on standard input.
    runtime.shutdown_background();
    status
}

async fn serve_stdio() -> anyhow::Result<bool> {
    let (service, socket) = LspService::build(Server::new)
        .custom_method("amdhsa/codeObject", Server::code_object)
        .custom_method("amdhsa/processors", Server::processors)
        .finish();
    let lifecycle = Lifecycle::default();
    let (messages, answers, written) = stdio::output();
    let shared = service.inner().clone();
    let session = Session::new(Routes::new(service, shared, answers), lifecycle.clone());
    let writing = tokio::task::LocalSet::new();
    writing.spawn_local(written);
    let reading = async {
        let outcome = tokio::select! {
            outcome = transport::serve(session, socket, messages) => outcome,
            () = lifecycle.ended() => Ok(()),
        };
        tokio::time::sleep(LAST_REPLIES).await;
        outcome
    };
    writing.run_until(reading).await.context("stopping, since a message from the client cannot be read")?;
    Ok(lifecycle.was_shut_down())
}
