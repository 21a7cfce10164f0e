//! Standard input and output for the runtime.
//!
//! Tokio's own hand each read and write to another thread, which takes longer than most requests.
//! So where they are pipes or sockets, as an editor makes them, the runtime polls them itself.

use std::io;
use std::pin::Pin;

use futures::channel::mpsc;
use futures::stream::{self, PollNext};
use futures::{SinkExt, StreamExt};
use serde::Serialize;
use tokio::io::{AsyncBufRead, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tower_lsp::jsonrpc::Id;

pub fn input() -> impl AsyncBufRead + Unpin {
    BufReader::with_capacity(64 << 10, input_stream())
}

/// The two ways to write, and the task that does it. Messages, such as diagnostics, go ahead of the answers that wait,
/// which can be megabytes.
pub fn output() -> (Messages, Answers, impl Future<Output = io::Result<()>>) {
    let ((urgent, urgent_queue), (answers, answer_queue)) = (mpsc::channel::<Parts>(0), mpsc::unbounded());
    let writing = async move {
        let mut stdout = output_stream();
        let mut queue = stream::select_with_strategy(urgent_queue, answer_queue, |_: &mut ()| PollNext::Left);
        while let Some(parts) = queue.next().await {
            for part in parts {
                stdout.write_all(&part).await?;
            }
            stdout.flush().await?;
        }
        Ok(())
    };
    (Messages(urgent), Answers(answers), writing)
}

/// Whole messages, in pieces that are written one after another.
type Parts = Vec<Vec<u8>>;

#[derive(Clone)]
pub struct Answers(mpsc::UnboundedSender<Parts>);

impl Answers {
    /// `result` is JSON.
    pub fn send(&self, id: &Id, result: String) {
        /// Up to here, a copy costs less than another write.
        const SMALL: usize = 16 << 10;
        let start = format!(r#"{{"jsonrpc":"2.0","id":{},"result":"#, serde_json::json!(id));
        let head = format!("Content-Length: {}\r\n\r\n{start}", start.len() + result.len() + 1);
        let is_small = result.len() <= SMALL;
        let parts = vec![head.into_bytes(), result.into_bytes(), b"}".to_vec()];
        // If the client has stopped reading, the end of its input follows.
        let _ = self.0.unbounded_send(if is_small { vec![parts.concat()] } else { parts });
    }
}

#[derive(Clone)]
pub struct Messages(mpsc::Sender<Parts>);

impl Messages {
    /// Waits while the client does not read.
    pub async fn send(&mut self, message: impl Serialize) {
        let body = serde_json::to_string(&message).unwrap_or_default();
        let _ = self.0.send(vec![format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()]).await;
    }
}

fn input_stream() -> Pin<Box<dyn AsyncRead>> {
    #[cfg(unix)]
    if let Some(Ok(pipe)) = pollable(io::stdin()).map(tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked) {
        return Box::pin(pipe);
    }
    Box::pin(tokio::io::stdin())
}

fn output_stream() -> Pin<Box<dyn AsyncWrite>> {
    #[cfg(unix)]
    if let Some(Ok(pipe)) = pollable(io::stdout()).map(tokio::net::unix::pipe::Sender::from_owned_fd_unchecked) {
        return Box::pin(pipe);
    }
    Box::pin(tokio::io::stdout())
}

#[cfg(unix)]
fn pollable(stream: impl std::os::fd::AsFd) -> Option<std::os::fd::OwnedFd> {
    use std::os::fd::OwnedFd;
    use std::os::unix::{fs::FileTypeExt, net::UnixStream};

    let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
    file.metadata().ok().filter(|metadata| metadata.file_type().is_fifo() || metadata.file_type().is_socket())?;
    // The standard library offers the switch only on sockets, but it works on a pipe too.
    let socket = UnixStream::from(OwnedFd::from(file));
    socket.set_nonblocking(true).ok()?;
    Some(socket.into())
}
