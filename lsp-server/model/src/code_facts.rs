//! What following a kernel's code has shown.

use amdhsa_syntax::text::Span;

/// What is sure about a kernel's code. Whatever cannot be followed is left out.
#[derive(Clone, Debug, Default)]
pub struct CodeFacts {
    /// In the order of assembly.
    pub loads: Vec<KernargLoad>,
    /// Loads through the kernarg pointer whose offset is a register, or unknown.
    pub unresolved_loads: Vec<Span>,
    /// The constants that the code adds to the kernarg pointer.
    pub pointer_advances: Vec<i64>,
    pub work_item_reads: Vec<WorkItemRead>,
    pub(crate) highest: HighestRegisters,
    /// Following it took too many steps, so nothing is known.
    pub is_given_up: bool,
}

/// A scalar load through the kernarg pointer.
#[derive(Clone, Copy, Debug)]
pub struct KernargLoad {
    /// The whole instruction.
    pub span: Span,
    /// The offset operand, if there is one, and its value. gfx6 and gfx7 count it in dwords.
    pub offset_span: Option<Span>,
    pub written_offset: i64,
    /// The first byte in the segment, which includes anything that was added to the pointer.
    pub start: i64,
    pub bytes: u32,
    pub first_destination: Option<u32>,
    /// One bit for each loaded dword that a later instruction reads.
    pub read_dwords: u32,
    /// False under an undecidable condition that the descriptor does not share.
    pub is_certain: bool,
}

/// An instruction that takes the Y (1) or Z (2) field out of the packed work-item id.
#[derive(Clone, Copy, Debug)]
pub struct WorkItemRead {
    pub axis: u8,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterFile {
    Vgpr,
    Sgpr,
    Agpr,
}

/// An operand, and the number of the last register that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterUse {
    pub number: u32,
    pub span: Span,
}

/// The highest register of each [`RegisterFile`].
pub(crate) type HighestRegisters = [Option<RegisterUse>; 3];

impl CodeFacts {
    /// The first mention of the highest register of a file.
    pub fn highest(&self, file: RegisterFile) -> Option<RegisterUse> {
        self.highest[file as usize]
    }
}
