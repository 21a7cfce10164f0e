//! What reading finds wrong with a text. The rules decide what each kind is called, and how much it matters.

use crate::limits;
use crate::text::{Location, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A statement that the assembler cannot read.
    Statement,
    /// A metadata block or a descriptor that does not start or end as it must.
    BlockStructure,
    MissingInclude,
    UnknownDirective,
    /// An `.error` that is surely reached.
    ErrorDirective,
    DuplicateSymbol,
    /// A symbol that nothing sets, and that is spelt almost as one that is set.
    MisspeltSymbol,
    Yaml,
    DuplicateKey,
    /// An assembler comment that cuts a string short.
    CommentCutsText,
    /// Text that the YAML parser never reaches.
    IgnoredText,
    UnknownInstruction,
    /// An instruction that only other processors have.
    UnavailableInstruction,
    /// One that assembles, but was written for another generation or wave size.
    OutdatedInstruction,
    InvalidOperand,
    InvalidModifier,
    /// Operands that are each allowed, but not together.
    OperandConflict,
    /// A number that the assembler cuts to fit its field.
    TruncatedValue,
    /// A slip for a register, which the assembler takes for a symbol.
    MisspeltRegister,
    UndefinedLabel,
    BranchOutOfRange,
    Limit,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    pub at: Span,
    pub message: String,
    /// The assembler lets this one pass, though it rejects others of its kind.
    pub is_tolerated: bool,
    pub labels: Vec<Label<Span>>,
    /// Alternatives, the likeliest first.
    pub fixes: Vec<Fix<Span>>,
}

/// Another place that bears on a diagnostic.
#[derive(Clone, Debug, PartialEq)]
pub struct Label<Place = Location> {
    pub at: Place,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix<Place = Location> {
    pub title: String,
    /// It cannot change a layout or a size, so it may be applied unasked.
    pub safe: bool,
    /// It only respells an instruction for the processor, and so may be applied along with all others that do.
    pub respells: bool,
    /// It builds the file for another GPU, so no editor may prefer it.
    pub retargets: bool,
    pub edits: Vec<TextEdit<Place>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextEdit<Place = Location> {
    pub at: Place,
    pub text: String,
}

impl TextEdit<Span> {
    pub fn replace(at: Span, text: impl Into<String>) -> TextEdit<Span> {
        TextEdit { at, text: text.into() }
    }
}

impl TextEdit {
    /// The text of one file after its edits, which may come in any order. `None` if two overlap or one does not fit.
    pub fn apply_all<'a>(edits: impl IntoIterator<Item = &'a TextEdit>, text: &str) -> Option<String> {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.at);
        let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
        for edit in edits {
            result.extend([text.get(copied..edit.at.start)?, &edit.text]);
            copied = edit.at.end;
        }
        Some(result + text.get(copied..)?)
    }
}

impl Fix<Span> {
    /// `None` if there is nothing to do, or an edit would touch text that stands for other text.
    pub fn of(title: String, safe: bool, edits: impl IntoIterator<Item = TextEdit<Span>>) -> Option<Fix<Span>> {
        let edits: Vec<_> = edits.into_iter().collect();
        let is_possible = !edits.is_empty() && edits.iter().all(|edit| !edit.at.substituted);
        is_possible.then_some(Fix { title, safe, respells: false, retargets: false, edits })
    }
}

impl Fault {
    pub fn new(kind: FaultKind, at: Span, message: impl Into<String>) -> Fault {
        Fault { kind, at, message: message.into(), is_tolerated: false, labels: Vec::new(), fixes: Vec::new() }
    }

    pub fn label(&mut self, at: Span, message: impl Into<String>) -> &mut Fault {
        self.labels.push(Label { at, message: message.into() });
        self
    }

    /// Offers a repair that a person must choose.
    pub fn fix(&mut self, title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit<Span>>) -> &mut Fault {
        self.fixes.extend(Fix::of(title.into(), false, edits));
        self
    }

    /// Offers a repair that cannot change a layout or a size.
    pub fn safe_fix(
        &mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = TextEdit<Span>>,
    ) -> &mut Fault {
        self.fixes.extend(Fix::of(title.into(), true, edits));
        self
    }

    /// Every place that it speaks of.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let edits = self.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.at);
        self.labels.iter().map(|label| label.at).chain(edits).chain([self.at])
    }
}

/// Collects faults, up to a limit for each kind.
#[derive(Clone, Debug, Default)]
pub struct Faults {
    kept: Vec<Fault>,
    counts: Vec<usize>,
    dropped: Option<Box<Fault>>,
}

impl Faults {
    pub fn add(&mut self, kind: FaultKind, at: Span, message: impl Into<String>) -> &mut Fault {
        self.push(Fault::new(kind, at, message))
    }

    pub fn push(&mut self, fault: Fault) -> &mut Fault {
        let kind = fault.kind as usize;
        self.counts.resize(self.counts.len().max(kind + 1), 0);
        if self.counts[kind] >= limits::FINDINGS {
            return self.dropped.insert(Box::new(fault));
        }
        self.counts[kind] += 1;
        self.kept.push_mut(fault)
    }

    pub fn has_dropped_any(&self) -> bool {
        self.dropped.is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.kept.iter()
    }

    /// Hands over what has been collected so far, which still counts against the limit.
    pub fn take(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.kept)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Fault) -> bool) {
        self.kept.retain(|fault| {
            let is_kept = keeps(fault);
            self.counts[fault.kind as usize] -= usize::from(!is_kept);
            is_kept
        });
    }

    pub fn append(&mut self, other: Faults) {
        for fault in other.kept {
            self.push(fault);
        }
        self.dropped = self.dropped.take().or(other.dropped);
    }
}
