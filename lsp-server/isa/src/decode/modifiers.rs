//! Decodes modifiers. An instruction gets those that LLVM's disassembler prints.

use amdhsa_schemas::instructions::{Field, Flags, Modifier, Opcode, Role};
use amdhsa_schemas::operands::operand_names;

use super::operands::{Decoder, signed};
use crate::instruction::{SourceModifiers, Value};
use crate::named::policy::{self, bits};

#[inline]
pub fn decode(decoder: &mut Decoder<'_>, place: usize, modifier: Modifier, field: Field, value: u64) -> Option<()> {
    use Modifier::*;
    let (opcode, major) = (decoder.decoded.instruction.opcode, decoder.decoded.instruction.candidate.major());
    let has_signed_offset = || match major {
        12.. => !opcode.is(Flags::DS),
        _ => opcode.is(Flags::GLOBAL | Flags::SCRATCH) || (opcode.is(Flags::SMEM) && major >= 9),
    };
    // Where it is part of the opcode that an atomic returns, the bit is no field.
    let is_implied = modifier == CachePolicy && opcode.is(Flags::ATOMIC_RETURN) && field.value_bits() & 1 == 0;
    let value = value | u64::from(is_implied);
    let value = match modifier {
        Offset if has_signed_offset() => signed(value, field),
        CachePolicy if major >= 12 => with_kind_of_hint(value as i64, opcode),
        // The bits of sources that have no such modifier are printed as ones.
        OpSelHi if !opcode.is(Flags::MAI) => {
            (value | !field.value_bits()) as i64 & ((1 << list_length(opcode, modifier)) - 1)
        }
        // A compressed export spreads two registers over four operands.
        Compr if value != 0 => return None,
        // The format decides how wide its matrix is.
        MatrixAFmt | MatrixBFmt if value >= operand_names().matrix_formats.len() as u64 => return None,
        _ => value as i64,
    };
    let default = match modifier {
        DppControl | Dpp8 | RowMask | BankMask | DstSel | DstUnused | Src0Sel | Src1Sel | Dim | WaitVdst | WaitExp
        | WaitVaVdst | WaitVmVsrc => None,
        OpSelHi if opcode.is(Flags::PACKED) => Some((1 << list_length(opcode, modifier)) - 1),
        Offset if opcode.is(Flags::SMEM) && major >= 12 => None,
        Format => Some(1),
        _ => Some(0),
    };
    if default != Some(value) || !opcode.slots()[place].is_optional {
        decoder.push(place, Value::Integer(value), SourceModifiers::empty());
    }
    Some(())
}

/// The name of a hint says whether it is for loads, stores or atomics, and the reader keeps that in the value.
fn with_kind_of_hint(policy: i64, opcode: Opcode) -> i64 {
    let (hint, kind) = (policy & bits::HINT, policy::hint_kind(opcode));
    let bypasses = kind != bits::FOR_ATOMICS && hint == bits::HINT_BYPASS && policy & bits::SCOPE == bits::SCOPE_SYSTEM;
    policy | if hint == 0 { 0 } else { kind } | if bypasses { bits::BYPASS } else { 0 }
}

/// How many elements LLVM prints in `op_sel:[…]` and its like.
pub fn list_length(opcode: Opcode, modifier: Modifier) -> usize {
    let name = opcode.mnemonic().name();
    let sources = opcode.slots().iter().filter(|slot| slot.role.is_source()).count();
    // An accumulator is a third source that is not written.
    let accumulates = opcode.slots().first().is_some_and(|slot| slot.role == Role::Dst && slot.access.reads());
    let sources = if accumulates && sources == 2 { 3 } else { sources };
    if opcode.is(Flags::WMMA | Flags::SWMMAC) {
        3
    } else if modifier == Modifier::OpSel
        && (name.starts_with("v_permlane") || name.starts_with("v_cvt_f32_") && name.ends_with('8'))
    {
        2
    } else {
        sources
            + usize::from(
                modifier == Modifier::OpSel && opcode.is(Flags::VOP3_OP_SEL) && opcode.slot(Role::Dst).is_some(),
            )
    }
}
