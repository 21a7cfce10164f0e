//! The language server.
//!
//! One thread reads messages, applies edits, answers requests and publishes, so that a keystroke
//! passes through no other. Only an analysis that takes long, or the disk, goes to a worker.

mod actions;
mod analyse;
mod backend;
mod capabilities;
mod code_object;
mod commands;
mod completion;
mod document;
mod panel;
mod positions;
mod publish;
mod requests;
mod server;
mod session;
mod settings;
mod stdio;
mod symbols;
mod to_proto;
mod watch;
mod worker;
mod workspace;

use std::time::Duration;

use anyhow::bail;
use tower_lsp::LspService;

use crate::cli::Status;
use server::Server;
use session::{Lifecycle, Session};

/// Requests that wait for an analysis must never fill the queue, or no edit or cancellation would be read.
const CONCURRENT_MESSAGES: usize = 1 << 20;

/// How long the last replies get to leave once the client is done.
const LAST_REPLIES: Duration = Duration::from_millis(50);

pub fn serve() -> anyhow::Result<Status> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(crate::STACK_BYTES).build()?;
    let status = runtime.block_on(serve_stdio());
    // A worker may be deep in an analysis, or blocked on standard input.
    runtime.shutdown_background();
    status
}

async fn serve_stdio() -> anyhow::Result<Status> {
    let (service, socket) = LspService::build(Server::new)
        .custom_method("amdhsa/kernelView", Server::kernel_view)
        .custom_method("amdhsa/codeObject", Server::code_object)
        .custom_method("amdhsa/processors", Server::processors)
        .finish();
    let lifecycle = Lifecycle::default();
    let server = tower_lsp::Server::new(stdio::input(lifecycle.clone()), stdio::output(), socket);
    tokio::select! {
        () = server.concurrency_level(CONCURRENT_MESSAGES).serve(Session::new(service, lifecycle.clone())) => {}
        () = async { lifecycle.ended().await; tokio::time::sleep(LAST_REPLIES).await } => {}
    }
    if !lifecycle.has_ended() {
        bail!("stopping, since a message from the client has a bad header, bad JSON or half of a surrogate pair");
    }
    Ok(if lifecycle.was_shut_down() { Status::Clean } else { Status::Faults })
}
