//! Reads a binary for the editor, which shows its metadata as a read-only YAML document.

use amdhsa_analysis::binary::Binary;
use amdhsa_analysis::{Analysis, FileId, Location, Options};
use tower_lsp::lsp_types::Url;

use super::document::file_path;
use crate::files;

/// The analysis of a metadata document's binary, unless that has been rebuilt since the editor got `text`.
pub fn shown_as(uri: &Url, options: &Options, text: &str) -> Option<Analysis> {
    let (analysis, _) = read(uri, options).ok()?;
    (yaml(&analysis) == text).then_some(analysis)
}

/// The code object that `uri` names, and a label for each one in its file. The query `object=N` picks from a bundle.
fn read(uri: &Url, options: &Options) -> Result<(Analysis, Vec<String>), String> {
    let path = file_path(uri).ok_or("only a code object on the disk can be opened")?;
    let index = uri
        .query()
        .and_then(|query| query.strip_prefix("object")?.trim_start_matches("%3D").trim_start_matches('=').parse().ok());
    let bytes = files::read_regular(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let binary = Binary::read(&bytes);
    Ok((binary.view(index.unwrap_or(0), &path, options)?, binary.labels()))
}

fn yaml(analysis: &Analysis) -> String {
    let sources = analysis.sources();
    sources.slice(Location { file: FileId::MAIN, start: 0, end: sources.len(FileId::MAIN) }).into_owned()
}
