//! Reads the client's messages and hands them to the service. The library's own loop would keep a buffer as large as
//! the largest message for good, and copy each text three times.

use anyhow::{Context, anyhow};
use futures::future::poll_fn;
use futures::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use tower::Service;
use tower_lsp::ClientSocket;
use tower_lsp::jsonrpc::{Request, Response};

use super::stdio::{self, Messages};
use super::surrogates;

const LONGEST_HEADER: u64 = 1 << 10;
/// More than this is not set aside on a header's word alone.
const MOST_RESERVED: u64 = 1 << 30;

/// Returns when the input or the service has ended.
pub async fn serve(
    mut service: impl Service<Request, Response = Option<Response>, Future: Send + 'static, Error: Send>,
    socket: ClientSocket,
    messages: Messages,
) -> anyhow::Result<()> {
    let ((mut requests, mut replies), mut sender) = (socket.split(), messages.clone());
    tokio::spawn(async move {
        while let Some(request) = requests.next().await {
            sender.send(request).await;
        }
    });
    let mut input = stdio::input();
    while let Some(message) = next_message(&mut input).await? {
        if message.get("method").is_none() {
            let _ = replies.send(serde_json::from_value(message)?).await;
        } else if poll_fn(|context| service.poll_ready(context)).await.is_ok() {
            let (reply, mut sender) = (service.call(serde_json::from_value(message)?), messages.clone());
            tokio::spawn(async move {
                if let Ok(Some(response)) = reply.await {
                    sender.send(response).await;
                }
            });
        } else {
            break;
        }
    }
    Ok(())
}

async fn next_message(input: &mut (impl AsyncBufRead + Unpin)) -> anyhow::Result<Option<Value>> {
    let (mut line, mut length) = (String::new(), None::<u64>);
    while line != "\r\n" {
        line.clear();
        if input.take(LONGEST_HEADER).read_line(&mut line).await? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = Some(value.trim().parse()?),
            None if line != "\r\n" => return Err(anyhow!("a line of its header has no name")),
            _ => {}
        }
    }
    let length = length.context("its header has no length")?;
    let mut body = Vec::with_capacity(length.min(MOST_RESERVED) as usize);
    if (input.take(length).read_to_end(&mut body).await? as u64) < length {
        return Ok(None);
    }
    surrogates::mend(&mut body);
    Ok(Some(serde_json::from_slice(&body)?))
}
