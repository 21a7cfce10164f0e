//! The texts that an analysis has read, and places in them.
//!
//! A [`Span`] names text as it was when it was read and never moves. An edit adds a patch, a run of
//! whole lines that stands in for part of the main file, and [`Sources::locate`] works out where a
//! span is now. So a keystroke shifts nothing.

mod lines;
mod mapped;
mod patches;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use lines::{Line, line_around, lines_from};
pub use lines::{line_end, line_start, next_line_start};
pub use mapped::UNKNOWN;
pub use mapped::{MappedText, MappedTextBuilder};
use patches::Patch;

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

    /// Whether a cursor at `offset` of the main file is inside, or at either edge.
    pub fn touches(self, offset: usize) -> bool {
        self.file == FileId::MAIN && (self.start..=self.end).contains(&offset)
    }
}

/// Bytes of written text, and the expansion through which the assembler met them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    source: u16,
    /// The assembler saw other text here, such as a macro's argument, so no edit may rely on it.
    pub substituted: bool,
    expansion: ExpansionId,
    start: u32,
    end: u32,
}

impl Span {
    /// A span in the main file as first read.
    pub fn in_main(range: Range<usize>) -> Span {
        Span::default().with_range(range)
    }

    /// The offsets within [`Sources::text_around`].
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Another part of the same text.
    pub fn with_range(self, range: Range<usize>) -> Span {
        // No text is longer than `limits::FILE_BYTES`, which fits 32 bits.
        Span { start: range.start as u32, end: range.end as u32, ..self }
    }

    pub fn as_substituted(self) -> Span {
        Span { substituted: true, ..self }
    }

    pub fn start_point(self) -> Span {
        Span { end: self.start, ..self }
    }

    pub fn end_point(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// From the start of this span to the end of `last`, if that follows in the same text.
    pub fn to(self, last: Span) -> Span {
        let substituted = self.substituted || last.substituted;
        if self.source == last.source && self.start <= last.end {
            Span { end: last.end, substituted, ..self }
        } else {
            Span { substituted: true, ..self }
        }
    }

    pub fn contains(self, inner: Span) -> bool {
        (self.source, self.expansion) == (inner.source, inner.expansion)
            && self.start <= inner.start
            && inner.end <= self.end
    }

    /// The offsets in the main file as first read, if the span lies there.
    pub fn first_read_in_main(self) -> Option<Range<usize>> {
        (self.source == FileId::MAIN.0).then(|| self.range())
    }

    pub fn expansion(self) -> ExpansionId {
        self.expansion
    }

    /// Whether the assembler met this text through a macro, a repetition or an include.
    pub fn is_expanded(self) -> bool {
        self.expansion != ExpansionId::default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExpansionId(u32);

/// The statement that made the assembler read some text.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub kind: ExpansionKind,
    pub call: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    Macro,
    Repetition,
    Include,
    /// A macro that nothing calls. Its `call` is its name in the definition.
    UncalledMacro,
}

#[derive(Clone, Debug)]
struct Source {
    text: Arc<String>,
    /// `None` for a patch.
    path: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Sources {
    sources: Vec<Source>,
    /// In file order, and never overlapping.
    patches: Vec<Patch>,
    expansions: Vec<Expansion>,
}

impl Sources {
    pub fn new(path: &Path, text: String) -> Sources {
        let main = Source { text: Arc::new(text), path: Some(path.to_owned()) };
        Sources { sources: vec![main], patches: Vec::new(), expansions: Vec::new() }
    }

    pub fn path(&self, file: FileId) -> &Path {
        let path = self.sources.get(usize::from(file.0)).and_then(|source| source.path.as_deref());
        path.unwrap_or(Path::new(""))
    }

    /// The main file, then its includes.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        let numbered = (0..=u16::MAX).zip(&self.sources);
        numbered.filter(|(_, source)| source.path.is_some()).map(|(id, _)| FileId(id))
    }

    /// What is written at `span`.
    pub fn text(&self, span: Span) -> &str {
        self.text_around(span).get(span.range()).unwrap_or_default()
    }

    /// The text that [`Span::range`] indexes: whole lines, which cover at least the kernel entry,
    /// descriptor or instruction that holds the span.
    pub fn text_around(&self, span: Span) -> &str {
        self.source_text(span.source)
    }

    /// The calls and includes that led to `span`, innermost first.
    pub fn expansions(&self, span: Span) -> impl Iterator<Item = Expansion> {
        let find = |span: Span| {
            let index = span.expansion.0.checked_sub(1)?;
            self.expansions.get(index as usize).copied()
        };
        std::iter::successors(find(span), move |inner| find(inner.call))
    }

    pub fn add_expansion(&mut self, kind: ExpansionKind, call: Span) -> ExpansionId {
        self.expansions.push(Expansion { kind, call });
        ExpansionId(self.expansions.len() as u32)
    }

    /// Returns `None` when there are too many files to number.
    pub fn add_file(&mut self, path: PathBuf, text: String) -> Option<FileId> {
        let id = u16::try_from(self.sources.len()).ok()?;
        self.sources.push(Source { text: Arc::new(text), path: Some(path) });
        Some(FileId(id))
    }

    /// A file as first read.
    pub fn mapped(&self, file: FileId, expansion: ExpansionId) -> MappedText {
        let text = self.sources.get(usize::from(file.0)).map(|source| source.text.clone());
        let text = text.unwrap_or_default();
        let span = Span { source: file.0, expansion, ..Span::default() }.with_range(0..text.len());
        MappedText::written(text, span)
    }

    fn source_text(&self, source: u16) -> &str {
        self.sources.get(usize::from(source)).map_or("", |source| &source.text)
    }
}
