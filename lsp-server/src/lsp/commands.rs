//! The commands that lenses, actions and the VS Code extension run.

use amdhsa_analysis::features;
use amdhsa_analysis::generate::{self, Signature};
use amdhsa_analysis::{FileId, TextEdit};
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, MessageActionItem, MessageType, Position, Url, WorkspaceEdit};

use super::server::Server;
use super::snapshot::Need;
use super::to_proto::{View, refusal};
use crate::config::values;

/// `[uri, position, processor?]`. Without a processor, the user is asked for one.
pub const SET_PROCESSOR: &str = "amdhsa.setProcessor";
/// `[uri, position]`
pub const SHOW_OCCUPANCY: &str = "amdhsa.showOccupancy";
/// `[uri, position, signature, processor?]`
pub const NEW_KERNEL: &str = "amdhsa.newKernel";
/// `[text]`
pub const SHOW_NOTICE: &str = "amdhsa.showNotice";
/// `[edit, notice?]`: a code action, for a client that takes only commands.
pub const APPLY_EDIT: &str = "amdhsa.applyEdit";

pub const ALL: [&str; 5] = [SET_PROCESSOR, SHOW_OCCUPANCY, NEW_KERNEL, SHOW_NOTICE, APPLY_EDIT];

/// Waits for the client's answers, so it must run as a task of its own.
pub async fn execute(server: Server, params: ExecuteCommandParams) -> Result<()> {
    let arguments = Arguments(params.arguments);
    match params.command.as_str() {
        SET_PROCESSOR => set_processor(&server, &arguments).await,
        SHOW_OCCUPANCY => show_occupancy(&server, &arguments).await,
        NEW_KERNEL => new_kernel(&server, &arguments).await,
        SHOW_NOTICE => arguments.get(0, "a text").map(|text| server.show(MessageType::WARNING, text)),
        APPLY_EDIT => {
            apply(&server, arguments.get(0, "an edit")?).await?;
            let notice: Option<&str> = arguments.get(1, "a text")?;
            notice.into_iter().for_each(|text| server.show(MessageType::WARNING, text));
            Ok(())
        }
        other => Err(Error::invalid_params(values::unknown("command", other, ALL))),
    }
}

async fn set_processor(server: &Server, arguments: &Arguments) -> Result<()> {
    let processor = match arguments.processor(2)? {
        Some(processor) => Some(processor),
        None => ask_for_processor(server, &arguments.cursor()?.0).await?,
    };
    let Some(processor) = processor else { return Ok(()) };
    edit(server, arguments, move |view, at| features::set_processor(view.analysis, at, &processor)).await
}

async fn ask_for_processor(server: &Server, uri: &Url) -> Result<Option<String>> {
    let fitting = server.answer(uri, Need::Exact, |view| view.analysis.fitting_candidates()).await?.unwrap_or_default();
    let fitting: Vec<_> = fitting.processors().collect();
    let choices = super::panel::known_processors()
        .filter(|processor| fitting.is_empty() || fitting.contains(processor))
        .map(|processor| MessageActionItem { title: processor.name.clone(), properties: Default::default() });
    let question = "Which processor do you assemble for?";
    let choice = server.client.show_message_request(MessageType::INFO, question, Some(choices.collect())).await?;
    Ok(choice.map(|choice| choice.title))
}

async fn show_occupancy(server: &Server, arguments: &Arguments) -> Result<()> {
    let (uri, position) = arguments.cursor()?;
    let summary = server.answer(&uri, Need::Exact, move |view| {
        features::occupancy_summary(view.part_at(position), view.cursor(position))
    });
    server.show(
        MessageType::INFO,
        summary.await?.flatten().as_deref().unwrap_or("No kernel here has a known occupancy."),
    );
    Ok(())
}

async fn new_kernel(server: &Server, arguments: &Arguments) -> Result<()> {
    let signature = Signature::parse(arguments.get(2, "a signature")?).map_err(|error| refusal(error.message))?;
    let processor = arguments.processor(3)?;
    let insert = move |view: &View<'_>, at: amdhsa_analysis::Position| {
        // The kernel goes into the document itself, even one that others include.
        let own = view.snapshot.analyse(&view.analysed.file(view.file).identity).filter(|_| view.file != FileId::MAIN);
        let analysis = own.as_ref().map_or(view.analysis, |own| &own.analysis);
        let mut edits = generate::new_kernel(analysis, at.offset, &signature, processor.as_deref())?;
        edits.iter_mut().for_each(|edit| edit.at.file = view.file);
        Ok(edits)
    };
    edit(server, arguments, insert).await
}

/// Has the client make the edits for the cursor in `arguments`.
async fn edit(
    server: &Server,
    arguments: &Arguments,
    edits: impl FnOnce(&View<'_>, amdhsa_analysis::Position) -> std::result::Result<Vec<TextEdit>, String> + Send + 'static,
) -> Result<()> {
    let (uri, position) = arguments.cursor()?;
    let convert = move |view: &View<'_>| {
        view.require_source()?;
        Ok(view.edit(&edits(view, view.cursor(position)).map_err(refusal)?))
    };
    let edit = server.answer(&uri, Need::Exact, convert).await?;
    apply(server, edit.unwrap_or_else(|| Err(refusal("the document is not open".into())))?).await
}

async fn apply(server: &Server, edit: WorkspaceEdit) -> Result<()> {
    if !server.workspace().abilities.applies_edits {
        return Err(refusal("this editor does not take edits from a command".into()));
    }
    let outcome = server.client.apply_edit(edit).await?;
    match outcome.applied {
        true => Ok(()),
        false => Err(refusal(outcome.failure_reason.unwrap_or_else(|| "the editor did not make the edit".into()))),
    }
}

struct Arguments(Vec<Value>);

impl Arguments {
    fn get<'a, T: Deserialize<'a>>(&'a self, index: usize, what: &str) -> Result<T> {
        let value = T::deserialize(self.0.get(index).unwrap_or(&Value::Null));
        value.map_err(|_| Error::invalid_params(format!("argument {} must be {what}", index + 1)))
    }

    fn cursor(&self) -> Result<(Url, Position)> {
        Ok((self.get(0, "a URI")?, self.get(1, "a position")?))
    }

    fn processor(&self, index: usize) -> Result<Option<String>> {
        self.get::<Option<&str>>(index, "a processor")?.map(values::processor).transpose().map_err(refusal)
    }
}
