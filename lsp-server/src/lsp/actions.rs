//! Code actions: the fixes of diagnostics, the analysis's own actions, and "fix all".

use amdhsa_analysis::features::{self, Action, ActionKind};
use amdhsa_analysis::{Diagnostic, FileId, Fix};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, CodeAction, CodeActionKind};

use super::commands;
use super::server::{Need, Server};
use super::to_proto::View;
use crate::fixes;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.amdhsa");

pub async fn code_actions(server: &Server, params: lsp::CodeActionParams) -> Result<lsp::CodeActionResponse> {
    let (uri, context) = (&params.text_document.uri, &params.context);
    let is_wanted =
        |kind: &CodeActionKind| context.only.as_ref().is_none_or(|only| only.iter().any(|it| covers(it, kind)));
    let answer = server.answer(uri, Need::Exact, |view| {
        view.require_source().ok()?;
        let diagnostics = view.analysis.diagnostics();
        let is_fixable = diagnostics.iter().any(|diagnostic| fixes::automatic_fix(diagnostic).is_some());
        Some((at_cursor(view, diagnostics, &params), is_fixable))
    });
    let (mut actions, is_fixable) = answer.await?.unwrap_or_default();
    actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
    // It analyses the whole file again, which is too much for each move of the cursor.
    let is_asked_for = context.only.is_some() || context.trigger_kind != Some(lsp::CodeActionTriggerKind::AUTOMATIC);
    if is_fixable && is_asked_for && is_wanted(&FIX_ALL) {
        actions.extend(fix_all(server, uri).await);
    }
    Ok(actions.into_iter().map(Into::into).collect())
}

/// Kinds form a tree, in which `source` stands for `source.fixAll` too.
fn covers(general: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(general.as_str());
    general.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn at_cursor(view: &View<'_>, mut diagnostics: Vec<Diagnostic>, params: &lsp::CodeActionParams) -> Vec<CodeAction> {
    // Some editors send a bare cursor, with the diagnostics of its whole line.
    let ranges = params.context.diagnostics.iter().map(|diagnostic| diagnostic.range).chain([params.range]);
    let ranges: Vec<_> = ranges.map(|range| view.offsets(range)).collect();
    let touches = |it: &Diagnostic| ranges.iter().any(|range| it.at.start <= range.end && range.start <= it.at.end);
    diagnostics.retain(|it| it.at.file == FileId::MAIN && touches(it));
    let mut actions: Vec<_> = diagnostics.iter().flat_map(|diagnostic| quick_fixes(view, diagnostic)).collect();

    // A fault in an include may show only in the files that use it.
    let identity = &view.document.identity;
    let users = view.workspace.documents.values().filter(|user| user.is_settled() && user.depends_on(identity));
    for user in users.filter_map(|user| View::new(view.workspace, user)) {
        let lies_here = |it: &Diagnostic| user.include(it.at.file).is_some_and(|include| include.identity == *identity);
        let diagnostics = user.analysis.diagnostics().into_iter().filter(|it| lies_here(it) && touches(it));
        for action in diagnostics.flat_map(|diagnostic| quick_fixes(&user, &diagnostic)) {
            if actions.iter().all(|known| known.edit != action.edit) {
                actions.push(action);
            }
        }
    }
    let others = features::actions(view.analysis, view.selection(params.range), &diagnostics);
    actions.extend(others.into_iter().map(|action| other(view, action)));
    actions
}

fn quick_fixes(view: &View<'_>, diagnostic: &Diagnostic) -> Vec<CodeAction> {
    let action = |fix: &Fix| CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![view.diagnostic(diagnostic)]),
        edit: Some(view.edit(&fix.edits)),
        is_preferred: Some(!fix.retargets && (fix.safe || diagnostic.fixes.len() == 1)),
        ..CodeAction::default()
    };
    diagnostic.fixes.iter().map(action).collect()
}

fn other(view: &View<'_>, action: Action) -> CodeAction {
    let show =
        |notice: String| lsp::Command::new("Show".into(), commands::SHOW_NOTICE.into(), Some(vec![notice.into()]));
    CodeAction {
        title: action.title,
        kind: Some(match action.kind {
            ActionKind::QuickFix => CodeActionKind::QUICKFIX,
            ActionKind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
        }),
        edit: Some(view.edit(&action.edits)),
        command: action.notice.map(show),
        ..CodeAction::default()
    }
}

/// `None` when the document has changed meanwhile.
async fn fix_all(server: &Server, uri: &lsp::Url) -> Option<CodeAction> {
    let (version, work) = {
        let workspace = server.workspace();
        let (document, buffers) = (workspace.documents.get(uri)?, workspace.buffers());
        let (path, text, options) = (document.path.clone(), document.text.clone(), document.options.clone());
        (document.version, move || fixes::fix_all(&path, text.into(), &options, &buffers))
    };
    let fixed = tokio::task::spawn_blocking(work).await.ok()?.ok()?;
    let workspace = server.workspace();
    let document = workspace.documents.get(uri).filter(|document| document.version == version)?;
    Some(CodeAction {
        title: "Apply all safe fixes".to_owned(),
        kind: Some(FIX_ALL),
        edit: Some(View::new(&workspace, document)?.edit(&fixed.edits)),
        ..CodeAction::default()
    })
}
