//! A layer around tower-lsp's service, for what the library leaves undone: messages take effect
//! strictly in order, a panic fails one request only, and `shutdown` and `exit` work as specified.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tower::Service;
use tower_lsp::jsonrpc::{Error, Request, Response};

pub struct Session<Inner> {
    inner: Inner,
    lifecycle: Lifecycle,
}

impl<Inner> Session<Inner> {
    pub fn new(inner: Inner, lifecycle: Lifecycle) -> Session<Inner> {
        Session { inner, lifecycle }
    }
}

impl<Inner> Service<Request> for Session<Inner>
where
    Inner: Service<Request, Response = Option<Response>, Future: Send + 'static, Error: Send + 'static>,
{
    type Response = Option<Response>;
    type Error = Inner::Error;
    type Future = BoxFuture<'static, Result<Option<Response>, Inner::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Inner::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        match request.method() {
            "shutdown" => self.lifecycle.0.shut_down.store(true, Ordering::Relaxed),
            "exit" => self.lifecycle.end(),
            _ => {}
        }
        let failure = request.id().cloned().map(|id| Response::from_error(id, Error::internal_error()));
        let reply = AssertUnwindSafe(self.inner.call(in_the_librarys_terms(request))).catch_unwind();
        let mut reply = reply.map(|outcome| outcome.unwrap_or(Ok(failure))).boxed();
        // The handler runs up to its first `.await` before the next message is read.
        match (&mut reply).now_or_never() {
            Some(finished) => ready(finished).boxed(),
            None => reply,
        }
    }
}

fn in_the_librarys_terms(request: Request) -> Request {
    let Some(id) = request.id().cloned() else { return request };
    let rebuilt = Request::build(request.method().to_owned()).id(id);
    match request.method() {
        // Clients send `null` or `{}` where the library insists on nothing.
        "shutdown" | "amdhsa/processors" => rebuilt.finish(),
        // The library refuses a value that is newer than it, so the whole passes it by, for us to read leniently.
        "initialize" => {
            let whole = request.params().unwrap_or(&Value::Null);
            rebuilt.params(json!({ "capabilities": {}, "initializationOptions": whole })).finish()
        }
        _ => request,
    }
}

/// How far the client has got with ending the session.
#[derive(Clone, Default)]
pub struct Lifecycle(Arc<Stages>);

#[derive(Default)]
struct Stages {
    shut_down: AtomicBool,
    on_end: Notify,
}

impl Lifecycle {
    fn end(&self) {
        self.0.on_end.notify_one();
    }

    pub async fn ended(&self) {
        self.0.on_end.notified().await;
    }

    pub fn was_shut_down(&self) -> bool {
        self.0.shut_down.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    #[test]
    fn a_panic_fails_its_own_request_and_no_other() {
        let handler = tower::service_fn(|request: Request| async move {
            assert_ne!(request.method(), "panics");
            Ok::<_, Infallible>(request.id().map(|id| Response::from_ok(id.clone(), true.into())))
        });
        let mut session = Session::new(handler, Lifecycle::default());
        let mut reply = |method| session.call(Request::build(method).id(7).finish()).now_or_never().unwrap().unwrap();
        assert_eq!(reply("panics"), Some(Response::from_error(7.into(), Error::internal_error())));
        assert_eq!(reply("works"), Some(Response::from_ok(7.into(), true.into())));
    }
}
