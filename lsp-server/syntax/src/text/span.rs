//! Places in written text that stay valid while other text is edited.

use std::ops::Range;

/// Bytes of written text, and the expansion through which the assembler met them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(super) buffer: u16,
    /// Tells the texts apart that a patch has held, one after another.
    pub(super) revision: u8,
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

    pub(super) fn whole(buffer: u16, revision: u8, text: &str) -> Span {
        Span { buffer, revision, ..Span::default() }.with_range(0..text.len())
    }

    /// The offsets within [`super::Sources::text_around`].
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
        if self.buffer == last.buffer && self.start <= last.end {
            Span { end: last.end, substituted, ..self }
        } else {
            Span { substituted: true, ..self }
        }
    }

    pub fn contains(self, inner: Span) -> bool {
        (self.buffer, self.expansion) == (inner.buffer, inner.expansion)
            && self.start <= inner.start
            && inner.end <= self.end
    }

    /// The same text, as met through another expansion.
    pub fn within(self, expansion: ExpansionId) -> Span {
        Span { expansion, ..self }
    }

    /// Whether both lie in one text, so that their ranges can be compared.
    pub fn shares_text_with(self, other: Span) -> bool {
        (self.buffer, self.revision) == (other.buffer, other.revision)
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
pub struct ExpansionId(pub(super) u32);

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
