//! What the assembler demands of each kind of numeric operand.

use amdhsa_schemas::generic::OperandKind;
use amdhsa_schemas::{Processor, processors};
use amdhsa_syntax::asm::expression::Scope;

use super::uses::Need;

pub(super) fn need(kind: OperandKind) -> Need {
    use OperandKind::*;
    match kind {
        Value => Need::Nothing,
        LateConstant | LateSize | Bits8 | Bits16 | Bits32 | Bits64 => Need::ValueAtEnd,
        _ => Need::ValueNow,
    }
}

/// The demand that `value` fails, in words.
pub(super) fn broken_by(kind: OperandKind, value: i64, scope: &dyn Scope) -> Option<String> {
    let is_power_below = |bits: u32| value.count_ones() == 1 && value.trailing_zeros() < bits;
    let lacks_room = |bits: u32| !(-1 << (bits - 1)..1 << bits).contains(&value);
    let demand = match kind {
        OperandKind::Size | OperandKind::LateSize | OperandKind::LdsSize if value < 0 => "it cannot be negative",
        OperandKind::Positive if value < 1 => "it must be at least 1",
        OperandKind::Exponent if value > 31 => {
            "the power of two must be 31 or less; for a number of bytes, use `.balign`"
        }
        OperandKind::Alignment if value != 0 && !is_power_below(32) => "it must be a power of two, below 2^32",
        OperandKind::LdsAlignment if !is_power_below(31) => "it must be a power of two, below 2^31",
        OperandKind::Subsection if !(0..=i32::MAX.into()).contains(&value) => "it must lie between 0 and 2^31 - 1",
        OperandKind::Bits8 if lacks_room(8) => "it must fit in 8 bits",
        OperandKind::Bits16 if lacks_room(16) => "it must fit in 16 bits",
        OperandKind::Bits32 if lacks_room(32) => "it must fit in 32 bits",
        OperandKind::LdsSize => return too_much_lds(value, scope),
        _ => return None,
    };
    Some(format!("this is {value}, but {demand}"))
}

fn too_much_lds(bytes: i64, scope: &dyn Scope) -> Option<String> {
    // Two compute units of a work-group processor pool theirs.
    let pooled = |it: &Processor| {
        i64::from(it.hardware.lds_bytes) * if it.major() >= 10 && it.version < [12, 5, 0] { 2 } else { 1 }
    };
    if processors().iter().all(|processor| bytes <= pooled(processor)) {
        return None;
    }
    let most = scope.processor().map(pooled).or_else(|| processors().iter().map(pooled).max())?;
    (bytes > most).then(|| format!("this is {bytes}, but LDS holds at most {most} bytes"))
}
