//! The requests about documents. Each is answered and serialised on a worker, which tower-lsp would
//! do on the thread that takes the edits.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};

use futures::FutureExt;
use futures::future::{AbortHandle, BoxFuture, abortable};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower::Service;
use tower_lsp::jsonrpc::{Error, Id, Request, Response, Result};
use tower_lsp::lsp_types::Url;

use super::server::Server;
use super::snapshot::Need;
use super::stdio::Answers;
use super::to_proto::View;
use super::{actions, colours, completion, navigation, panel, requests, signature, symbols};

fn route(method: &str) -> Option<Route> {
    Some(match method {
        "textDocument/completion" => Route::new(Need::Prompt, completion::completions),
        "textDocument/signatureHelp" => Route::new(Need::Prompt, signature::help),
        "textDocument/hover" => Route::new(Need::Prompt, requests::hover),
        "textDocument/definition" => Route::new(Need::Prompt, navigation::definition),
        "textDocument/documentHighlight" => Route::new(Need::Prompt, navigation::highlights),
        "textDocument/references" => Route::new(Need::Exact, navigation::references),
        "textDocument/prepareRename" => Route::new(Need::Exact, navigation::prepare_rename),
        "textDocument/rename" => Route::new(Need::Current, navigation::rename),
        "textDocument/codeAction" => Route::new(Need::Exact, actions::code_actions),
        "textDocument/inlayHint" => Route::new(Need::Exact, requests::inlay_hints),
        "textDocument/semanticTokens/range" => Route::new(Need::Exact, colours::in_range),
        "textDocument/semanticTokens/full" => Route::new(Need::Exact, colours::whole),
        "textDocument/documentSymbol" => Route::new(Need::Latest, symbols::outline),
        "textDocument/foldingRange" => Route::new(Need::Latest, requests::folds),
        "textDocument/codeLens" => Route::new(Need::Latest, requests::lenses),
        "amdhsa/kernelView" => Route::new(Need::Latest, panel::kernel_view),
        "amdhsa/fittingProcessors" => Route::new(Need::Latest, panel::fitting_processors),
        "amdhsa/isAssembly" => Route::new(Need::Latest, panel::is_assembly),
        _ => return None,
    })
}

/// Takes the parameters, and gives the result as JSON.
type Handler = Box<dyn FnOnce(&View<'_>, Value) -> Result<String> + Send>;

struct Route {
    need: Need,
    handler: Handler,
}

impl Route {
    fn new<P: DeserializeOwned + 'static, A: Serialize + 'static>(
        need: Need,
        answer: fn(&View<'_>, P) -> Result<A>,
    ) -> Route {
        let handler = move |view: &View<'_>, params| {
            let params = serde_json::from_value(params).map_err(|error| Error::invalid_params(error.to_string()))?;
            serde_json::to_string(&answer(view, params)?).map_err(|_| Error::internal_error())
        };
        Route { need, handler: Box::new(handler) }
    }

    async fn answer(self, server: Server, params: Value) -> Result<String> {
        let uri = params.pointer("/textDocument/uri").and_then(Value::as_str).and_then(|uri| Url::parse(uri).ok());
        let uri = uri.ok_or_else(|| Error::invalid_params("expected the URI of a document"))?;
        let result = server.answer(&uri, self.need, move |view| (self.handler)(view, params)).await?;
        result.unwrap_or_else(|| Ok("null".to_owned()))
    }
}

/// A layer that takes these requests, and their cancellations, away from the service inside it.
pub struct Routes<Inner> {
    inner: Inner,
    server: Server,
    answers: Answers,
    pending: Arc<Mutex<HashMap<Id, AbortHandle>>>,
}

impl<Inner> Routes<Inner> {
    pub fn new(inner: Inner, server: Server, answers: Answers) -> Routes<Inner> {
        Routes { inner, server, answers, pending: Arc::default() }
    }

    /// A result is sent from here, and only an error is returned.
    fn serve(&self, route: Route, id: Id, params: Value) -> impl Future<Output = Option<Response>> + use<Inner> {
        let (answer, handle) = abortable(route.answer(self.server.clone(), params));
        let (pending, answers) = (self.pending.clone(), self.answers.clone());
        pending.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone(), handle);
        async move {
            let outcome = answer.await.unwrap_or_else(|_| Err(Error::request_cancelled()));
            pending.lock().unwrap_or_else(PoisonError::into_inner).remove(&id);
            outcome.map(|result| answers.send(&id, result)).err().map(|error| Response::from_error(id, error))
        }
    }

    fn cancel(&self, params: Option<&Value>) {
        let id = params.and_then(|params| serde_json::from_value::<Id>(params.get("id")?.clone()).ok());
        let pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        id.and_then(|id| pending.get(&id)).into_iter().for_each(AbortHandle::abort);
    }
}

impl<Inner> Service<Request> for Routes<Inner>
where
    Inner: Service<Request, Response = Option<Response>, Future: Send + 'static, Error: 'static> + 'static,
{
    type Response = Option<Response>;
    type Error = Inner::Error;
    type Future = BoxFuture<'static, std::result::Result<Option<Response>, Inner::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<std::result::Result<(), Inner::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if request.method() == "$/cancelRequest" {
            self.cancel(request.params());
        }
        // Before `initialize` and after `shutdown`, the library gives the errors that are specified.
        match (route(request.method()), request.id().cloned()) {
            (Some(route), Some(id)) if self.server.workspace().is_running => {
                let (.., params) = request.into_parts();
                self.serve(route, id, params.unwrap_or_default()).map(Ok).boxed()
            }
            _ => self.inner.call(request).boxed(),
        }
    }
}
