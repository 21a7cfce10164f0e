//! The texts that the editor has open, which win over the disk.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use amdhsa_analysis::Host;
use ropey::Rope;
use tower_lsp::lsp_types::{TextDocumentItem, Url};

use crate::disk::Disk;
use crate::files;

/// The scheme of a code object's disassembly, which is shown under the binary's path.
pub const DISASSEMBLY_SCHEME: &str = "amdhsa-disassembly";

#[derive(Clone)]
pub struct Buffer {
    pub uri: Url,
    /// Decides its kind and its configuration, and where its includes are sought.
    pub path: PathBuf,
    /// See [`files::identity`].
    pub identity: PathBuf,
    pub version: i32,
    pub text: Rope,
    /// The text in one piece, made once for all the files that include it.
    flat: Arc<OnceLock<Arc<String>>>,
}

/// The files as the editor shows them. A copy is cheap, and later edits leave it alone.
#[derive(Clone, Default)]
pub struct Files {
    pub buffers: Arc<BTreeMap<Url, Buffer>>,
    pub disk: Arc<Disk>,
}

impl Buffer {
    /// A document that is not a file counts as one in `home`.
    pub fn new(item: &TextDocumentItem, home: &Path) -> Buffer {
        let path = file_path(&item.uri);
        let identity = path.as_deref().filter(|_| item.uri.scheme() == "file").map(files::identity);
        Buffer {
            uri: item.uri.clone(),
            path: path.unwrap_or_else(|| home.join(stand_in_name(item))),
            identity: identity.unwrap_or_else(|| item.uri.as_str().into()),
            version: item.version,
            text: Rope::from_str(&item.text),
            flat: Arc::default(),
        }
    }

    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let characters = self.text.byte_to_char(range.start)..self.text.byte_to_char(range.end);
        self.text.remove(characters.clone());
        self.text.insert(characters.start, text);
        self.flat = Arc::default();
    }

    pub fn replace_all(&mut self, text: &str) {
        (self.text, self.flat) = (Rope::from_str(text), Arc::default());
    }
}

/// An untitled document has only its language to say what it is, until something is typed.
fn stand_in_name(item: &TextDocumentItem) -> PathBuf {
    let name = PathBuf::from(item.uri.path().rsplit('/').next().unwrap_or_default());
    let is_assembly = matches!(item.language_id.as_str(), "amdgpu" | "asm");
    if is_assembly && !files::has_source_name(&name) { name.with_added_extension("s") } else { name }
}

impl Files {
    /// Of several URIs under which one file is open, the first.
    pub fn buffer_of(&self, identity: &Path) -> Option<&Buffer> {
        self.buffers.values().find(|buffer| buffer.identity == identity)
    }
}

impl Host for Files {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        match self.buffer_of(&files::identity(path)) {
            Some(buffer) => Ok(buffer.flat.get_or_init(|| Arc::new(String::from(&buffer.text))).clone()),
            None => self.disk.read(path),
        }
    }

    fn lends_all_cores(&self) -> bool {
        false
    }
}

/// The file behind a URI of the `file` scheme or of ours.
pub fn file_path(uri: &Url) -> Option<PathBuf> {
    file_uri(uri)?.to_file_path().ok()
}

/// The library reads a host as part of a UNC path only under the `file` scheme.
fn file_uri(uri: &Url) -> Option<Url> {
    match uri.scheme() {
        "file" => Some(uri.clone()),
        DISASSEMBLY_SCHEME => Url::parse(&format!("file://{}{}", uri.host_str().unwrap_or_default(), uri.path())).ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_object_on_a_share_keeps_its_host() {
        let file = |uri| file_uri(&Url::parse(uri).unwrap()).unwrap().to_string();
        assert_eq!(file("amdhsa-disassembly://build/share/a%20b.co?object=1"), "file://build/share/a%20b.co");
        assert_eq!(file("amdhsa-disassembly:/c%3A/k.co"), "file:///c%3A/k.co");
    }
}
