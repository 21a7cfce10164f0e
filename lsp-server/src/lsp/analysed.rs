//! An analysis, with what the protocol needs to know of each file that it has read.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use amdhsa_analysis::{Analysis, FileId, Location};
use ropey::Rope;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::buffer::{Buffer, Files};
use super::positions::Encoding;
use crate::files;

/// A copy is cheap, and later edits leave it alone.
#[derive(Clone)]
pub struct Analysed {
    pub analysis: Arc<Analysis>,
    files: Arc<BTreeMap<FileId, File>>,
    /// Each path at which a file was sought, found or not, both as it was spelt and as its identity.
    dependencies: Arc<HashSet<PathBuf>>,
}

#[derive(Clone)]
pub struct File {
    pub uri: Url,
    pub identity: PathBuf,
    /// The analysis has the present text of the buffer at `uri`, and takes its edits.
    follows_buffer: bool,
    /// As the analysis has it. For a closed file, it is made when a position in it is first needed.
    text: OnceLock<Rope>,
}

impl File {
    fn of(buffer: &Buffer) -> File {
        let (uri, identity) = (buffer.uri.clone(), buffer.identity.clone());
        File { uri, identity, follows_buffer: true, text: buffer.text.clone().into() }
    }
}

impl Analysed {
    /// `uri` names the main file, and `read` is where the analysis got its texts.
    pub fn new(analysis: Analysis, uri: &Url, read: &Files) -> Analysed {
        let sources = analysis.sources();
        let describe = |file: FileId| {
            let path = files::absolute(sources.path(file));
            let identity = files::identity(&path);
            match if file == FileId::MAIN { read.buffers.get(uri) } else { read.buffer_of(&identity) } {
                Some(buffer) => File::of(buffer),
                None => {
                    let uri = Url::from_file_path(&path).unwrap_or_else(|()| uri.clone());
                    File { uri, identity, follows_buffer: false, text: OnceLock::new() }
                }
            }
        };
        let files = sources.files().map(|file| (file, describe(file))).collect();
        let closed_main = Some(sources.path(FileId::MAIN)).filter(|_| !read.buffers.contains_key(uri));
        let sought = analysis.looked_for().iter().map(PathBuf::as_path).chain(closed_main);
        let dependencies = sought.flat_map(|path| [files::absolute(path), files::identity(path)]).collect();
        Analysed { files: Arc::new(files), dependencies: Arc::new(dependencies), analysis: Arc::new(analysis) }
    }

    pub fn file(&self, file: FileId) -> &File {
        // An analysis names no file but its own.
        &self.files[&file]
    }

    pub fn text(&self, file: FileId) -> &Rope {
        let sources = self.analysis.sources();
        self.file(file).text.get_or_init(|| Rope::from_str(&sources.whole(file)))
    }

    pub fn range(&self, at: Location, encoding: Encoding) -> lsp::Range {
        match self.file(at.file).follows_buffer {
            true => encoding.range(self.text(at.file), at.range()),
            false => encoding.range_on_disk(self.text(at.file), at.range()),
        }
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        self.dependencies.contains(path)
    }

    pub fn includes(&self, identity: &Path) -> bool {
        self.files.iter().any(|(id, file)| *id != FileId::MAIN && file.identity == identity)
    }

    /// The files that are this buffer. There are several if it is included by several spellings.
    pub fn following(&self, uri: &Url) -> impl Iterator<Item = FileId> {
        self.files.iter().filter(move |(_, file)| file.follows_buffer && file.uri == *uri).map(|(id, _)| *id)
    }

    /// `buffer` has the edit already. Returns whether the diagnostics have kept up.
    pub fn apply(&mut self, buffer: &Buffer, range: &Range<usize>, text: &str) -> bool {
        let edited: Vec<FileId> = self.following(&buffer.uri).collect();
        let mut is_current = !edited.is_empty();
        for file in edited {
            is_current &= Arc::make_mut(&mut self.analysis).apply(file, range.clone(), text);
            Arc::make_mut(&mut self.files).insert(file, File::of(buffer));
        }
        is_current
    }

    /// Follows a buffer that has just been opened. Returns false unless that has the text that was read.
    pub fn join(&mut self, buffer: &Buffer) -> bool {
        let is_closed_twin = |file: &File| file.identity == buffer.identity && !file.follows_buffer;
        let twins: Vec<FileId> =
            self.files.iter().filter(|(_, file)| is_closed_twin(file)).map(|(id, _)| *id).collect();
        let agrees = !twins.is_empty() && twins.iter().all(|file| *self.text(*file) == buffer.text);
        if agrees {
            Arc::make_mut(&mut self.files).extend(twins.into_iter().map(|file| (file, File::of(buffer))));
        }
        agrees
    }

    /// The buffer has been closed, or has a text that no edit leads to.
    pub fn part_from(&mut self, uri: &Url) {
        let parted = Arc::make_mut(&mut self.files).values_mut().filter(|file| file.uri == *uri);
        parted.for_each(|file| file.follows_buffer = false);
    }
}
