//! Standard input and output for the runtime.
//!
//! Tokio's own hand each read and write to another thread, which takes longer than most requests.
//! So where they are pipes or sockets, as an editor makes them, the runtime polls them itself.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::session::Lifecycle;

/// Ends `lifecycle` when the client closes its end.
pub fn input(lifecycle: Lifecycle) -> impl AsyncRead + Unpin {
    Input { stream: input_stream(), lifecycle }
}

fn input_stream() -> Pin<Box<dyn AsyncRead>> {
    #[cfg(unix)]
    if let Some(Ok(pipe)) = pollable(io::stdin()).map(tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked) {
        return Box::pin(pipe);
    }
    Box::pin(tokio::io::stdin())
}

pub fn output() -> Pin<Box<dyn AsyncWrite>> {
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
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let filled = buffer.filled().len();
        let result = ready!(self.stream.as_mut().poll_read(context, buffer));
        if buffer.filled().len() == filled {
            self.lifecycle.end();
        }
        Poll::Ready(result)
    }
}
