//! Reads a binary for the editor, which shows its disassembly as a read-only document.

use std::path::PathBuf;

use amdhsa_analysis::binary::Binary;
use amdhsa_analysis::{Analysis, FileId, Options};
use tower_lsp::lsp_types::Url;

use super::buffer::{DISASSEMBLY_SCHEME, file_path};
use crate::files;

/// One code object of a file. A URI names any but the first with the query `object=N`.
pub struct Address {
    pub path: PathBuf,
    pub index: usize,
}

pub struct CodeObject {
    pub analysis: Analysis,
    /// One for each code object in the file.
    pub labels: Vec<String>,
}

impl Address {
    pub fn of(uri: &Url, index: Option<usize>) -> Option<Address> {
        // VS Code escapes the `=`.
        let in_query = || uri.query()?.replace("%3D", "=").strip_prefix("object=")?.parse().ok();
        Some(Address { path: file_path(uri)?, index: index.or_else(in_query).unwrap_or(0) })
    }

    /// The URI of its disassembly, given that of its file.
    pub fn document_uri(&self, file: &Url) -> Url {
        let text = format!("{DISASSEMBLY_SCHEME}://{}{}", file.host_str().unwrap_or_default(), file.path());
        let mut uri = Url::parse(&text).unwrap_or_else(|_| file.clone());
        uri.set_query((self.index > 0).then(|| format!("object={}", self.index)).as_deref());
        uri
    }

    pub fn read(&self, options: &Options) -> Result<CodeObject, String> {
        let bytes = files::read_regular(&self.path);
        let binary = Binary::read(&bytes.map_err(|error| format!("cannot read {}: {error}", self.path.display()))?);
        Ok(CodeObject { analysis: binary.view(self.index, &self.path, options)?, labels: binary.labels() })
    }
}

impl CodeObject {
    pub fn text(&self) -> String {
        self.analysis.sources().pieces(FileId::MAIN, 0).map(|(_, piece)| piece).collect()
    }
}

/// The analysis for a disassembly, unless its binary has been rebuilt since the editor got `text`.
pub fn shown_as(uri: &Url, options: &Options, text: &str) -> Option<Analysis> {
    let object = Address::of(uri, None)?.read(options).ok()?;
    (object.text() == text).then_some(object.analysis)
}
