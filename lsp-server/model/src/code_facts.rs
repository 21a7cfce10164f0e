//! What following a kernel's code has shown.

use amdhsa_isa::{Register, RegisterFile};
use amdhsa_schemas::Processor;
use amdhsa_schemas::operands::Counter;
use amdhsa_schemas::wait_states::{Family, WaitStates};
use amdhsa_syntax::text::Span;

/// What is sure about a kernel's code. Whatever cannot be followed is left out. Lists are in the order of assembly.
#[derive(Clone, Debug, Default)]
pub struct CodeFacts {
    /// How many there are under its label, unless some are not known or depend on an undecidable condition.
    pub instructions: Option<u32>,
    /// The scalar loads from the kernarg segment.
    pub loads: Vec<KernargLoad>,
    pub vector_loads: Vec<KernargLoad>,
    /// The loads from the dispatch packet.
    pub packet_loads: Vec<KernargLoad>,
    /// Whatever else than `loads` may read the segment: vector loads, loads whose base or offset is in doubt, and
    /// calls, jumps and unknown text that are given the pointer.
    pub unresolved_loads: Vec<Span>,
    /// The constants that the code adds to the kernarg pointer.
    pub pointer_advances: Vec<i64>,
    /// The first access through each address that is made of loaded words.
    pub addresses: Vec<Address>,
    pub work_item_reads: Vec<WorkItemRead>,
    /// The first instruction that reads or writes LDS.
    pub lds_access: Option<Span>,
    pub scratch_access: Option<Span>,
    /// What all code under its label needs, in every arm. It is unknown after a call or a jump out of sight.
    pub used: Option<RegisterCounts>,
    /// Of the VGPRs, AGPRs and SGPRs.
    pub(crate) highest: [Option<RegisterUse>; 3],
    pub early_uses: Vec<MissingWait>,
    pub early_barriers: Vec<MissingWait>,
    pub hazards: Vec<Hazard>,
    pub unset_reads: Vec<UnsetRead>,
    pub overrun: Option<Overrun>,
    /// Following it took too many steps, so nothing is known.
    pub is_given_up: bool,
}

/// A load through the kernarg pointer.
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
    /// The first SGPR that it loads.
    pub first_destination: Option<u16>,
    /// One bit for each loaded dword that a later instruction reads.
    pub read_dwords: u32,
    /// False under an undecidable condition that the descriptor does not share.
    pub is_certain: bool,
}

/// Memory that a kernel is given a pointer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Kernarg,
    /// The dispatch packet.
    Dispatch,
}

/// A dword that was loaded from a segment. It is packed, since each kernel keeps dozens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(2))]
pub struct Word {
    pub offset: i32,
    pub segment: Segment,
    /// False if something may have been added to it since.
    pub is_exact: bool,
}

/// A memory instruction, and where the halves of its address come from.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub span: Span,
    pub low: Option<Word>,
    pub high: Word,
    /// An atomic is one too.
    pub is_store: bool,
}

/// An instruction that takes the Y (1) or Z (2) field out of the packed work-item id.
#[derive(Clone, Copy, Debug)]
pub struct WorkItemRead {
    pub axis: u8,
    pub span: Span,
    /// False if the field surely reaches no memory, scalar compare, branch or EXEC.
    pub has_effect: bool,
}

/// An operand, and the number of the last register that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterUse {
    pub number: u32,
    pub span: Span,
}

/// One more than the highest register that is named, in each file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterCounts {
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
}

/// The place before an instruction, where another can be put in. There is none before one that is written as words,
/// nor in code with a branch that gives its distance as a number.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The mnemonic after it.
    pub first_word: Span,
    /// The item before it.
    pub previous: Span,
}

/// An instruction that runs while operations that it depends on may still be in flight.
#[derive(Clone, Copy, Debug)]
pub struct MissingWait {
    pub span: Span,
    pub gap: Option<Gap>,
    /// What it touches of the first load's destination. A barrier touches none.
    pub register: Option<Register>,
    pub is_read: bool,
    /// The first of the loads, or writes to LDS, that one wait would complete.
    pub load: Span,
    pub loads: u32,
    /// The weakest wait that suffices just before the instruction. A flat load also needs 0 on a second counter.
    pub counter: Counter,
    pub count: u32,
    pub second_counter: Option<Counter>,
    pub is_scalar: bool,
    pub short_wait: Option<ShortWait>,
}

/// The last wait before a [`MissingWait`].
#[derive(Clone, Copy, Debug)]
pub struct ShortWait {
    pub span: Span,
    pub operand: Span,
    /// What it says for the counter, and what it would have to say.
    pub count: Option<u32>,
    pub needed: u32,
    /// Its immediate with that count, if a change to it alone suffices.
    pub tightened: Option<i64>,
    /// It stands a few instructions before the use.
    pub is_near: bool,
}

/// An instruction that follows another too closely.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub span: Span,
    pub gap: Option<Gap>,
    pub producer: Span,
    pub register: Register,
    pub cause: HazardCause,
    pub family: Family,
    /// Wait states.
    pub needed: u32,
    pub present: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum HazardCause {
    Pair(&'static WaitStates),
    Matrix { how: MatrixUse, passes: u32 },
}

/// What a later instruction does with the registers of an MFMA. C is its addend, and A and B are its factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixUse {
    Read,
    Overwritten,
    Factor,
    SameAddend,
    OverlappingAddend,
    AddendOverwritten,
}

/// A read of registers that no path has written.
#[derive(Clone, Copy, Debug)]
pub struct UnsetRead {
    /// The operand or, if none names the register, the instruction.
    pub span: Span,
    pub register: Register,
    pub is_named: bool,
    pub is_lds_access: bool,
    /// One that the code may be for, if all such fill the same registers at entry.
    pub processor: Option<&'static Processor>,
    pub gap: Option<Gap>,
}

/// A path that runs past the end of the code.
#[derive(Clone, Copy, Debug)]
pub struct Overrun {
    /// The last instruction, or a label after it that a branch leads to.
    pub at: Span,
    pub is_label: bool,
}

impl Segment {
    /// Where the dispatch packet holds the kernarg pointer.
    pub const KERNARG_ADDRESS_IN_PACKET: i32 = 40;
    /// Its only other addresses are the kernel's descriptor and the completion signal.
    pub const ADDRESSES_IN_PACKET: [i32; 3] = [32, Segment::KERNARG_ADDRESS_IN_PACKET, 56];
}

impl CodeFacts {
    /// The first mention of the highest VGPR, AGPR or SGPR in code that is sure to be reached.
    pub fn highest(&self, file: RegisterFile) -> Option<RegisterUse> {
        *self.highest.get(file as usize)?
    }

    /// All text that its missing waits and wait states point at.
    pub(crate) fn timing_spans(&self) -> impl Iterator<Item = Span> {
        let waits = self.early_uses.iter().chain(&self.early_barriers);
        let waits = waits.map(|it| ([it.span, it.load], it.gap, it.short_wait.map(|wait| wait.span)));
        let hazards = self.hazards.iter().map(|it| ([it.span, it.producer], it.gap, None));
        waits.chain(hazards).flat_map(|(pair, gap, wait)| pair.into_iter().chain(gap.map(|it| it.previous)).chain(wait))
    }
}
