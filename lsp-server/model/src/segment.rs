//! The arithmetic of the kernarg segment, and the two layouts of its hidden arguments.

use amdhsa_schemas::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiddenLayout {
    BeforeV5,
    V5,
}

impl HiddenLayout {
    /// The hidden arguments start at a multiple of this after the others.
    pub const ALIGNMENT: i128 = 8;

    pub fn of(is_v5: bool) -> HiddenLayout {
        if is_v5 { HiddenLayout::V5 } else { HiddenLayout::BeforeV5 }
    }

    /// The offset of a kind from the start of the hidden arguments.
    pub fn slot(self, kind: &Value) -> Option<i128> {
        (if self == HiddenLayout::V5 { kind.slot_v5 } else { kind.slot_v3 }).map(i128::from)
    }

    /// The bytes of all slots, used or not.
    pub fn bytes(self) -> i128 {
        if self == HiddenLayout::V5 { 256 } else { 56 }
    }

    pub fn name(self) -> &'static str {
        match self {
            HiddenLayout::BeforeV5 => "the layout before code object V5",
            HiddenLayout::V5 => "the layout of code object V5 and later",
        }
    }
}

pub fn round_up(offset: i128, alignment: i128) -> i128 {
    offset + (-offset).rem_euclid(alignment.max(1))
}

/// The bytes from `start` up to `end`, in words.
pub fn bytes(start: i128, end: i128) -> String {
    match end - start {
        ..=0 => format!("no bytes, at {start}"),
        1 => format!("byte {start}"),
        _ => format!("bytes {start} to {}", end - 1),
    }
}
