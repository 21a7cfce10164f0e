//! A summary of a file's instructions: just what the checks against the code need.

use std::sync::Arc;

use amdhsa_syntax::text::Span;
use rustc_hash::FxHashMap;

use crate::Condition;
use crate::code_facts::HighestRegisters;

/// One bit for each SGPR, and [`V0`].
pub(crate) type RegisterSet = u128;
/// `v0`, which holds the work-item id at entry.
pub(crate) const V0: RegisterSet = 1 << 127;
pub(crate) const ALL_REGISTERS: RegisterSet = RegisterSet::MAX;

#[inline(always)]
pub(crate) fn sgprs(first: u32, count: u32) -> RegisterSet {
    // No operand spans more than 32 registers.
    let ones = RegisterSet::from((1u64 << count.min(63)) - 1);
    ones.checked_shl(first).unwrap_or(0) & !V0
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    /// A run of instructions that matter only for the registers that they touch.
    /// `reads` leaves out those that the run has already written.
    Use {
        reads: RegisterSet,
        writes: RegisterSet,
    },
    Registers(Box<HighestRegisters>),
    Load(Box<Load>),
    /// `to = from + add`, over `count` SGPRs.
    Copy {
        to: u32,
        from: u32,
        count: u32,
        add: i64,
    },
    /// Takes the Y (1) or Z (2) field out of `v0`.
    WorkItemId {
        axis: u8,
        span: Span,
    },
    Branch {
        label: Box<str>,
        conditional: bool,
    },
    End,
}

/// A scalar load.
#[derive(Clone, Debug)]
pub(crate) struct Load {
    pub span: Span,
    pub first_destination: Option<u32>,
    pub base: u32,
    pub bytes: u32,
    /// `None` for a register, or an expression that is not known.
    pub offset: Option<i64>,
    pub offset_span: Option<Span>,
}

/// Instructions that follow one another with no label among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunk {
    pub ops: Vec<Op>,
    pub condition: Condition,
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    /// In the order of assembly.
    pub chunks: Vec<Chunk>,
    /// The chunks that each label starts. Numbered labels, and those in two arms of a condition, have several.
    pub labels: FxHashMap<Arc<str>, Vec<u32>>,
}

impl Code {
    /// The chunk to which a branch in chunk `from` goes.
    pub fn branch_target(&self, label: &str, from: u32) -> Option<u32> {
        let numbered =
            label.strip_suffix(['f', 'b']).filter(|_| label.starts_with(|first: char| first.is_ascii_digit()));
        let chunks = self.labels.get(numbered.unwrap_or(label))?;
        let after = chunks.partition_point(|chunk| *chunk <= from);
        match (numbered, chunks.as_slice()) {
            (None, [only]) => Some(*only),
            (None, _) => None,
            (Some(_), _) if label.ends_with('f') => chunks.get(after).copied(),
            (Some(_), _) => chunks.get(after.checked_sub(1)?).copied(),
        }
    }
}
