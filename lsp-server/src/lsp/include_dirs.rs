//! The quick fix for a missing include: name the folder that holds it in the configuration file.

use std::path::{Path, PathBuf};

use amdhsa_analysis::{Diagnostic, FileId, Host};
use ropey::Rope;
use tower_lsp::lsp_types::{self as lsp, CodeAction, CodeActionKind, DocumentChangeOperation, DocumentChanges, Url};

use super::to_proto::{View, workspace_edit};
use crate::{config, files};

const MOST_OFFERS: usize = 5;

pub fn offers(view: &View<'_>, diagnostic: &Diagnostic) -> Vec<CodeAction> {
    let sources = view.analysis.sources();
    let (name, source) = (sources.slice(diagnostic.at), sources.path(FileId::MAIN));
    let name = Path::new(name.trim_matches(['"', '<', '>']));
    let folders = view.snapshot.settings.folders();
    let Some(config) = config_for(view, source, &folders).filter(|_| name.file_name().is_some()) else {
        return Vec::new();
    };

    let found = folders.iter().flat_map(|folder| files::walk(folder)).flatten().filter(|path| path.ends_with(name));
    let holders = found.filter_map(|path| Some(path.ancestors().nth(name.components().count())?.to_owned()));
    let offer = |holder: PathBuf| {
        let folder = relative(&holder, config.parent()?);
        Some(CodeAction {
            title: format!("Add `{folder}` to `include-dirs` in `{}`", config::FILE_NAME),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![view.diagnostic(diagnostic)]),
            edit: Some(edit(view, &config, &folder)?),
            ..CodeAction::default()
        })
    };
    holders.take(MOST_OFFERS).filter_map(offer).collect()
}

/// The one that governs `source`, or else a new one in its workspace folder.
fn config_for(view: &View<'_>, source: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    let around = folders.iter().filter(|folder| source.starts_with(folder));
    let new = || Some(around.max_by_key(|folder| folder.as_os_str().len())?.join(config::FILE_NAME));
    config::candidates(source).find(|path| view.snapshot.files.read(path).is_ok()).or_else(new)
}

fn edit(view: &View<'_>, config: &Path, folder: &str) -> Option<lsp::WorkspaceEdit> {
    let files = &view.snapshot.files;
    let existing = files.read(config).ok();
    let text = existing.as_deref().map_or("", String::as_str);
    let (range, addition) = config::add_include_dir(text, folder)?;
    let open = files.buffer_of(&files::identity(config)).map(|buffer| buffer.uri.clone());
    let uri = open.or_else(|| Url::from_file_path(config).ok())?;
    let at = lsp::Location::new(uri.clone(), view.abilities.encoding.range(&Rope::from_str(text), range));
    let edit = workspace_edit(view.snapshot, [(at, addition)].into_iter());
    match edit.document_changes {
        _ if existing.is_some() => Some(edit),
        Some(DocumentChanges::Edits(edits)) if view.abilities.creates_files => {
            let create = lsp::ResourceOp::Create(lsp::CreateFile { uri, options: None, annotation_id: None });
            let steps = [DocumentChangeOperation::Op(create)]
                .into_iter()
                .chain(edits.into_iter().map(DocumentChangeOperation::Edit));
            Some(lsp::WorkspaceEdit {
                document_changes: Some(DocumentChanges::Operations(steps.collect())),
                ..Default::default()
            })
        }
        _ => None,
    }
}

/// With `/`, which every platform reads.
fn relative(folder: &Path, base: &Path) -> String {
    let shared = files::shared_depth(folder, base);
    let up = base.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> =
        up.chain(folder.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}
