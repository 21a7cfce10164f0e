//! What the features answer with.

use std::ops::Range;

use crate::model::occupancy::Occupancy;
use crate::model::{Registers, UsedRegisters};
use crate::{Location, TextEdit};

/// In the order in which to show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
    /// Part of the cursor's line, which holds the cursor.
    pub replaces: Location,
    /// What the text from the start of `replaces` to the cursor is matched against.
    pub filter: String,
    /// In LSP's snippet syntax. Later lines are indented in full, so the editor must add nothing.
    pub snippet: String,
    /// The same without tab stops.
    pub text: String,
    /// Whether there are values to suggest as soon as it is inserted.
    pub suggests_next: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Directive,
    /// A name from the file.
    Symbol,
    Snippet,
    Instruction,
    Macro,
    Register,
    /// Or a counter, or a name that one takes.
    Modifier,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hover {
    pub at: Location,
    pub markdown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub at: Location,
    pub is_definition: bool,
    /// Whether an instruction writes the register here.
    pub is_write: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutlineItem {
    /// Never blank.
    pub name: String,
    pub detail: Option<String>,
    pub kind: OutlineKind,
    pub whole: Location,
    /// Lies within `whole`.
    pub name_at: Location,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    /// A kernel's or a function's label.
    Code,
    Descriptor,
    /// A kernel's metadata entry.
    Kernel,
    Argument,
    Global,
    Macro,
    Label,
    /// Set by `.set` or `=`.
    Variable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    pub active: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub label: String,
    /// Markdown.
    pub documentation: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The parameter at the cursor.
    pub active: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// In the signature's label.
    pub range: Range<usize>,
    /// Markdown.
    pub documentation: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub at: Location,
    pub kind: ColourKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourKind {
    ScalarInstruction,
    VectorInstruction,
    MatrixInstruction,
    MemoryInstruction,
    LdsInstruction,
    Vgpr,
    Agpr,
    Sgpr,
    SpecialRegister,
    Modifier,
    Macro,
    Parameter,
    Label,
    Variable,
    /// A line that the assembler passes over.
    Skipped,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InlayHint {
    pub offset: usize,
    pub label: String,
    /// Markdown.
    pub tooltip: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lens {
    pub at: Location,
    pub title: String,
    pub command: LensCommand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LensCommand {
    ShowOccupancy,
    SetProcessor,
}

/// What the kernel panel draws.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelView {
    pub name: String,
    pub at: Location,
    pub processor: Option<&'static str>,
    pub segment_size: Option<i128>,
    pub arguments: Vec<ArgumentView>,
    pub registers: Registers,
    pub used: Option<UsedRegisters>,
    pub occupancy: Option<Occupancy>,
    /// Along the code. It is empty unless all of that is known.
    pub live_vgprs: Vec<LivePoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LivePoint {
    /// With the AGPRs, as the descriptor counts them.
    pub live: u16,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArgumentView {
    pub name: Option<String>,
    pub kind: Option<&'static str>,
    pub hidden: bool,
    pub offset: Option<i128>,
    pub size: Option<i128>,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// They never overlap.
    pub edits: Vec<TextEdit>,
    /// What is left for a person, to be shown once the edits are made.
    pub notice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    Rewrite,
}
