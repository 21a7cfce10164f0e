//! The texts that an analysis has read, and places in them.
//!
//! A [`Span`] names text as it was when it was read and never moves. An edit adds a patch, a run of
//! whole lines that stands in for part of a file, and [`Sources::locate`] works out where a span is
//! now. So a keystroke shifts nothing.

mod encoding;
mod lines;
mod mapped;
mod numbering;
mod part;
mod patches;
pub mod scan;
mod span;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub(crate) use encoding::stand_in;
pub use encoding::{decode, encode, is_exact, readable};
pub use lines::{Line, line_around, line_end, line_start, lines_from, next_line_start};
pub use mapped::{MappedText, MappedTextBuilder, UNKNOWN, has_unknown};
pub use numbering::{LineColumn, LineCounter, mark_length};
pub use part::SharedText;
use patches::Patch;
pub use span::{Expansion, ExpansionId, ExpansionKind, Span};

use crate::shared::SharedVec;

/// The main file or one of its includes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u16);

impl FileId {
    pub const MAIN: FileId = FileId(0);
}

/// A place in a file as it is now, such as a cursor's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub file: FileId,
    pub offset: usize,
}

impl Position {
    pub fn in_main(offset: usize) -> Position {
        Position { file: FileId::MAIN, offset }
    }
}

/// Bytes of a file as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Location {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn start_position(self) -> Position {
        Position { file: self.file, offset: self.start }
    }

    /// Whether a cursor is inside, or at either edge.
    pub fn holds(self, position: Position) -> bool {
        self.file == position.file && (self.start..=self.end).contains(&position.offset)
    }

    /// Whether a cursor at `offset` of the main file is inside, or at either edge.
    pub fn touches(self, offset: usize) -> bool {
        self.holds(Position::in_main(offset))
    }
}

/// A file as first read, or the text of a patch.
#[derive(Clone, Debug)]
struct Buffer {
    text: Arc<String>,
    file: FileId,
    revision: u8,
    /// `None` for a patch.
    path: Option<Arc<Path>>,
}

/// A copy shares all text with the original.
#[derive(Clone, Debug)]
pub struct Sources {
    /// A file has the number of its first buffer.
    buffers: SharedVec<Buffer>,
    /// By file and then by place, and never overlapping.
    patches: Arc<Vec<Patch>>,
    expansions: SharedVec<Expansion>,
}

impl Sources {
    pub fn new(path: &Path, text: impl Into<Arc<String>>) -> Sources {
        let mut sources =
            Sources { buffers: SharedVec::default(), patches: Arc::default(), expansions: SharedVec::default() };
        sources.add_file(path, text.into());
        sources
    }

    pub fn path(&self, file: FileId) -> &Path {
        self.buffer(file.0).and_then(|buffer| buffer.path.as_deref()).unwrap_or(Path::new(""))
    }

    /// The main file, then its includes.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.buffers.iter().filter(|buffer| buffer.path.is_some()).map(|buffer| buffer.file)
    }

    pub fn file_of(&self, span: Span) -> FileId {
        self.buffer(span.buffer).map_or(FileId::MAIN, |buffer| buffer.file)
    }

    /// What is written at `span`.
    pub fn text(&self, span: Span) -> &str {
        self.text_around(span).get(span.range()).unwrap_or_default()
    }

    /// The text that [`Span::range`] indexes: whole lines, which cover at least the kernel entry,
    /// descriptor or instruction that holds the span.
    pub fn text_around(&self, span: Span) -> &str {
        self.buffer_text(span.buffer)
    }

    /// The calls and includes that led to `span`, innermost first.
    pub fn expansions(&self, span: Span) -> impl Iterator<Item = Expansion> {
        let find = |span: Span| self.expansions.get(span.expansion().0.checked_sub(1)? as usize).copied();
        std::iter::successors(find(span), move |inner| find(inner.call))
    }

    /// The outermost call of a macro that `span` comes from and `other` does not.
    pub fn call_without(&self, span: Span, other: Span) -> Option<Span> {
        let shared: Vec<_> = self.expansions(other).map(|expansion| expansion.call).collect();
        let own =
            self.expansions(span).take_while(|it| !shared.contains(&it.call) && it.kind != ExpansionKind::Include);
        own.filter(|expansion| expansion.kind == ExpansionKind::Macro).last().map(|expansion| expansion.call)
    }

    pub fn add_expansion(&mut self, kind: ExpansionKind, call: Span) -> ExpansionId {
        self.expansions.push(Expansion { kind, call });
        ExpansionId(self.expansions.len() as u32)
    }

    /// Returns `None` when there are too many files to number.
    pub fn add_file(&mut self, path: &Path, text: Arc<String>) -> Option<FileId> {
        let file = FileId(u16::try_from(self.buffers.len()).ok()?);
        self.buffers.push(Buffer { text, file, revision: 0, path: Some(path.into()) });
        Some(file)
    }

    /// A file as first read.
    pub fn mapped(&self, file: FileId, expansion: ExpansionId) -> MappedText {
        let text = self.buffer(file.0).map(|buffer| buffer.text.clone()).unwrap_or_default();
        let span = Span::whole(file.0, 0, &text).within(expansion);
        MappedText::written(text, span)
    }

    /// The text of one span, by itself.
    pub fn mapped_part(&self, span: Span) -> MappedText {
        match self.buffer(span.buffer).filter(|buffer| buffer.text.len() == span.range().len()) {
            Some(whole) => MappedText::written(whole.text.clone(), span),
            None => MappedText::written(Arc::new(self.text(span).to_owned()), span),
        }
    }

    fn buffer(&self, index: u16) -> Option<&Buffer> {
        self.buffers.get(index.into())
    }

    fn buffer_text(&self, index: u16) -> &str {
        self.buffer(index).map_or("", |buffer| &buffer.text)
    }
}
