//! Definition, references, highlights and rename, through every file of the workspace.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use amdhsa_analysis::features::{self, Reference};
use amdhsa_analysis::workspace::{self, IncludeIndex, Renaming};
use amdhsa_analysis::{FileId, Location, Model};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types as lsp;

use super::analysed::Analysed;
use super::requests::At;
use super::snapshot::Snapshot;
use super::to_proto::{View, refusal, workspace_edit};
use crate::files;

pub fn definition(view: &View<'_>, At { position }: At) -> Result<Option<Vec<lsp::Location>>> {
    let (sources, start) = Sources::around(view);
    Ok(Some(workspace::definitions(&sources, &start, view.cursor(position))).filter(|places| !places.is_empty()))
}

pub fn references(view: &View<'_>, params: lsp::ReferenceParams) -> Result<Vec<lsp::Location>> {
    let (sources, start) = Sources::around(view);
    let references = workspace::references(&sources, &start, view.cursor(params.text_document_position.position));
    let wanted =
        references.into_iter().filter(|(_, is_definition)| params.context.include_declaration || !is_definition);
    Ok(wanted.map(|(place, _)| place).collect())
}

pub fn highlights(view: &View<'_>, At { position }: At) -> Result<Vec<lsp::DocumentHighlight>> {
    let highlight = |Reference { at, is_definition, is_write }| lsp::DocumentHighlight {
        range: view.range(at),
        kind: Some(if is_definition || is_write {
            lsp::DocumentHighlightKind::WRITE
        } else {
            lsp::DocumentHighlightKind::READ
        }),
    };
    Ok(features::highlights(view.part_at(position), view.cursor(position)).into_iter().map(highlight).collect())
}

pub fn prepare_rename(view: &View<'_>, At { position }: At) -> Result<lsp::Range> {
    view.require_source()?;
    Ok(view.range(features::prepare_rename(view.part_at(position), view.cursor(position)).map_err(refusal)?))
}

pub fn rename(view: &View<'_>, params: lsp::RenameParams) -> Result<lsp::WorkspaceEdit> {
    const MOST_NAMED: usize = 5;
    view.require_source()?;
    let ((sources, start), cursor) = (Sources::around(view), view.cursor(params.text_document_position.position));
    let Renaming { edits, unreached } =
        workspace::rename(&sources, &start, cursor, &params.new_name).map_err(refusal)?;
    if !unreached.is_empty() {
        let names = unreached.iter().take(MOST_NAMED).filter_map(|path| Some(path.file_name()?.to_string_lossy()));
        let more = if unreached.len() > MOST_NAMED { " and more" } else { "" };
        view.snapshot.warn(format!(
            "The old name is left in {}{more}. With the present settings, the include there is skipped or not found.",
            names.collect::<Vec<_>>().join(", ")
        ));
    }
    Ok(workspace_edit(view.snapshot, edits.into_iter()))
}

/// The open documents, and the files in the workspace folders.
struct Sources<'a> {
    view: View<'a>,
    index: OnceCell<IncludeIndex>,
}

struct Source<'a> {
    snapshot: &'a Snapshot,
    analysed: Analysed,
}

impl<'a> Sources<'a> {
    fn around(view: &View<'a>) -> (Sources<'a>, Source<'a>) {
        let start = Source { snapshot: view.snapshot, analysed: view.analysed.clone() };
        (Sources { view: *view, index: OnceCell::new() }, start)
    }
}

impl<'a> workspace::Project for Sources<'a> {
    type Unit = Source<'a>;

    fn possible_users(&self, file: &Path) -> Vec<PathBuf> {
        let View { snapshot, analysis, .. } = self.view;
        let here = || [FileId::MAIN, self.view.file].map(|file| analysis.sources().path(file).to_owned());
        let index = self.index.get_or_init(|| snapshot.index.includes(&snapshot.settings.folders(), &here()));
        // An open document may have an include that is not saved yet.
        let open = snapshot.files.buffers.values().map(|buffer| buffer.identity.clone());
        open.chain(index.possible_users(file).iter().map(|user| files::identity(user))).collect()
    }

    fn analyse(&self, source: &Path) -> Option<Source<'a>> {
        Some(Source { snapshot: self.view.snapshot, analysed: self.view.snapshot.analyse(source)? })
    }
}

impl workspace::Unit for Source<'_> {
    type Place = lsp::Location;

    fn model(&self) -> &Model {
        &self.analysed.analysis
    }

    fn identity(&self, file: FileId) -> &Path {
        &self.analysed.file(file).identity
    }

    fn place(&self, at: Location) -> lsp::Location {
        View::whole(self.snapshot, &self.analysed).location(at)
    }
}
