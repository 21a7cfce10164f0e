//! Code actions: the fixes of diagnostics, the analysis's own actions, and "fix all".

use amdhsa_analysis::features::{self, Action, ActionKind};
use amdhsa_analysis::{Diagnostic, FileId, Fix, Location, TextEdit};
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, CodeAction, CodeActionKind};

use super::to_proto::View;
use super::{commands, include_dirs};
use crate::files;
use crate::fixes::{self, Fixer};

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.amdhsa");

pub fn code_actions(view: &View<'_>, params: lsp::CodeActionParams) -> Result<lsp::CodeActionResponse> {
    let (context, abilities) = (&params.context, view.abilities);
    if view.require_source().is_err() || !(abilities.action_literals || abilities.applies_edits) {
        return Ok(Vec::new());
    }
    let is_wanted =
        |kind: &CodeActionKind| context.only.as_ref().is_none_or(|only| only.iter().any(|it| covers(it, kind)));
    let (mut actions, is_fixable) = at_cursor(view, &params);
    actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
    // It analyses the whole file again, which is too much for each move of the cursor.
    let is_asked_for = context.only.is_some() || context.trigger_kind != Some(lsp::CodeActionTriggerKind::AUTOMATIC);
    if is_fixable && is_asked_for && is_wanted(&FIX_ALL) {
        actions.extend(fix_all(view));
    }
    let in_its_terms =
        |action: CodeAction| if abilities.action_literals { action.into() } else { as_command(action).into() };
    Ok(actions.into_iter().map(in_its_terms).collect())
}

fn as_command(action: CodeAction) -> lsp::Command {
    match (action.edit, action.command) {
        (None, Some(command)) => lsp::Command { title: action.title, ..command },
        (edit, command) => {
            let notice = command.and_then(|command| command.arguments).unwrap_or_default();
            let arguments = [json!(edit)].into_iter().chain(notice).collect();
            lsp::Command::new(action.title, commands::APPLY_EDIT.into(), Some(arguments))
        }
    }
}

/// Kinds form a tree, in which `source` stands for `source.fixAll` too.
fn covers(general: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(general.as_str());
    general.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Also says whether any diagnostic of the document has a safe fix.
fn at_cursor(view: &View<'_>, params: &lsp::CodeActionParams) -> (Vec<CodeAction>, bool) {
    // Some editors send a bare cursor, with the diagnostics of its whole line.
    let ranges = params.context.diagnostics.iter().map(|diagnostic| diagnostic.range).chain([params.range]);
    let ranges: Vec<_> = ranges.map(|range| view.offsets(range)).collect();
    let touches = |it: &Diagnostic| ranges.iter().any(|range| it.at.start <= range.end && range.start <= it.at.end);
    let (mut actions, mut touched, mut is_fixable) = (Vec::<CodeAction>::new(), None, false);
    // A fault in an include may show in only one of the files that use it.
    for reading in View::all(view.snapshot) {
        let mut diagnostics = fixes::withdraw_unsafe(reading.analysis, reading.analysis.diagnostics());
        diagnostics.retain(|it| it.at.file == reading.file);
        is_fixable |= diagnostics.iter().any(|it| fixes::automatic_fix(it).is_some());
        diagnostics.retain(touches);
        let offered: Vec<_> = diagnostics.iter().flat_map(|diagnostic| quick_fixes(&reading, diagnostic)).collect();
        let new = offered.into_iter().filter(|action| actions.iter().all(|known| known.edit != action.edit));
        actions.extend(new.collect::<Vec<_>>());
        touched.get_or_insert(diagnostics);
    }
    // A rewrite proves itself on the whole file, which is too much for each move among the instructions.
    let (selection, touched) = (view.selection(params.range), touched.unwrap_or_default());
    let is_in_code = view.analysis.encounters(selection.start_position()).next().is_some();
    if !(is_in_code && touched.is_empty() && params.context.trigger_kind == Some(lsp::CodeActionTriggerKind::AUTOMATIC))
    {
        let others = features::actions(view.analysis, selection, &touched);
        actions.extend(others.into_iter().map(|action| other(view, action)));
    }
    (actions, is_fixable)
}

fn quick_fixes(view: &View<'_>, diagnostic: &Diagnostic) -> Vec<CodeAction> {
    if diagnostic.rule.name == "missing-include" {
        return include_dirs::offers(view, diagnostic);
    }
    let action = |fix: &Fix| CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![view.diagnostic(diagnostic)]),
        edit: Some(view.edit(&fix.edits)),
        is_preferred: view
            .abilities
            .preferred_actions
            .then_some(!fix.retargets && (fix.safe || fix.respells || diagnostic.fixes.len() == 1)),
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

fn fix_all(view: &View<'_>) -> Option<CodeAction> {
    let judge = |it: View<'_>| (it.analysis.sources().path(FileId::MAIN).to_owned(), it.analysis.options().clone());
    let judges: Vec<_> = View::all(view.snapshot).map(judge).collect();
    let identity = files::identity(view.analysis.sources().path(view.file));
    let fixer = Fixer { identity: &identity, judges: &judges, host: &view.snapshot.files };
    let fixed = fixer.fix_all(&String::from(view.analysed.text(view.file)).into(), Default::default()).ok()?;
    let located = |edit: TextEdit| TextEdit { at: Location { file: view.file, ..edit.at }, ..edit };
    let edits: Vec<_> = fixed.edits.into_iter().map(located).collect();
    (!edits.is_empty()).then(|| CodeAction {
        title: "Apply all safe fixes".to_owned(),
        kind: Some(FIX_ALL),
        edit: Some(view.edit(&edits)),
        ..CodeAction::default()
    })
}
