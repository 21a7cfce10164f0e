//! Standard input and output for the runtime.
//!
//! Tokio's own hand each read and write to another thread, which takes longer than most requests.
//! So where they are pipes or sockets, as an editor makes them, the runtime polls them itself.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures::StreamExt;
use futures::channel::mpsc;
use futures::stream::{self, PollNext};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tower_lsp::jsonrpc::Id;

use super::session::Lifecycle;
use super::surrogates;

/// Ends `lifecycle` when the client closes its end.
pub fn input(lifecycle: Lifecycle) -> impl AsyncRead + Unpin {
    const CHUNK: usize = 64 << 10;
    Input { stream: input_stream(), lifecycle, chunk: vec![0; CHUNK], given: 0, mended: 0, filled: 0 }
}

/// The two ways to write, and the task that does it. What tower-lsp writes, such as diagnostics,
/// goes ahead of the answers that wait, which can be megabytes.
pub fn output() -> (impl AsyncWrite + Unpin, Answers, impl Future<Output = io::Result<()>>) {
    let ((urgent, urgent_queue), (answers, answer_queue)) = (mpsc::channel::<Parts>(0), mpsc::unbounded());
    let writing = async move {
        let mut stdout = output_stream();
        let mut queue = stream::select_with_strategy(urgent_queue, answer_queue, |_: &mut ()| PollNext::Left);
        while let Some(parts) = queue.next().await {
            for mut rest in parts.iter().map(Vec::as_slice) {
                while !rest.is_empty() {
                    let written = poll_fn(|context| stdout.as_mut().poll_write(context, rest)).await?;
                    rest = &rest[written..];
                }
            }
            poll_fn(|context| stdout.as_mut().poll_flush(context)).await?;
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

/// tower-lsp offers whole messages, and each offer is taken whole, so no answer falls inside one.
struct Messages(mpsc::Sender<Parts>);

impl AsyncWrite for Messages {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let sent = ready!(self.0.poll_ready(context)).and_then(|()| self.0.start_send(vec![bytes.to_vec()]));
        Poll::Ready(sent.map(|()| bytes.len()).map_err(io::Error::other))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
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

struct Input {
    stream: Pin<Box<dyn AsyncRead>>,
    lifecycle: Lifecycle,
    chunk: Vec<u8>,
    /// How much of the chunk has been passed on, is ready for that, and has been read.
    given: usize,
    mended: usize,
    filled: usize,
}

impl AsyncRead for Input {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let input = self.get_mut();
        while input.given == input.mended {
            input.chunk.copy_within(input.mended..input.filled, 0);
            (input.given, input.mended, input.filled) = (0, 0, input.filled - input.mended);
            let mut room = ReadBuf::new(&mut input.chunk[input.filled..]);
            let result = ready!(input.stream.as_mut().poll_read(context, &mut room));
            if room.filled().is_empty() {
                input.lifecycle.end();
                return Poll::Ready(result);
            }
            input.filled += room.filled().len();
            input.mended = surrogates::mend(&mut input.chunk[..input.filled]);
        }
        let end = input.mended.min(input.given + buffer.remaining());
        buffer.put_slice(&input.chunk[input.given..end]);
        input.given = end;
        Poll::Ready(Ok(()))
    }
}
