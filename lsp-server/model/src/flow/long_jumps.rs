//! Finds where a jump goes that adds a distance to the result of `s_getpc_b64`.
//!
//! LLVM adds the difference of two labels. Tensile first puts the distance in a register, and where it may be
//! negative, branches to a second copy of the sum that subtracts its absolute value.

use amdhsa_isa::{Instruction, Operand, Register, Role, Value};
use amdhsa_syntax::asm::is_word_byte;

use super::program::Program;
use crate::effects::Kind;

/// How many items before the jump the `s_getpc_b64` may stand.
pub(super) const LONGEST_SEQUENCE: usize = 16;

#[derive(Clone, Copy)]
enum Distance {
    ToItem(usize),
    Bytes(i64),
}

pub(super) fn target(program: &Program<'_>, jump: usize) -> Option<usize> {
    let instruction = program.instruction(jump)?;
    let source = instruction.operand(Role::Src0)?;
    let (start, distance) = match source.value {
        Value::Register(address) if instruction.mnemonic().name().starts_with("s_set") => {
            added_to(program, jump, address)?
        }
        _ if instruction.mnemonic().name().starts_with("s_add_pc") => (jump, distance_in(program, jump, &source)?),
        _ => return None,
    };
    match distance {
        Distance::ToItem(item) => Some(item),
        Distance::Bytes(bytes) => {
            program.listing.item_at(start, bytes + i64::from(program.instruction(start)?.size()?))
        }
    }
}

/// The `s_getpc_b64` that `address` starts from, and the one distance that is added to it before `jump`.
fn added_to(program: &Program<'_>, jump: usize, address: Register) -> Option<(usize, Distance)> {
    let is_start = |index: &usize| program.steps[*index].kind == Kind::GetPc;
    let start = (jump.saturating_sub(LONGEST_SEQUENCE)..jump).rfind(is_start)?;
    if program.instruction(start)?.register(Role::Dst)? != address {
        return None;
    }
    let (mut held, mut added) = (None::<(Register, Distance)>, None);
    for (index, step) in program.steps_in(start + 1..jump) {
        let Some(instruction) = program.instruction(index) else {
            if step.kind == Kind::Nothing {
                continue;
            }
            return None;
        };
        let result = instruction.register(Role::Dst);
        match (step.kind, result) {
            (Kind::IndirectJump, _) => added = None,
            (Kind::Add | Kind::Subtract, Some(low)) if low.overlaps(address) && low.first == address.first => {
                let addend = instruction.operand(Role::Src1)?;
                if added.is_some() || instruction.register(Role::Src0) != result {
                    return None;
                }
                added = Some(match (addend.value, held) {
                    (Value::Register(register), Some((holder, distance))) if register == holder => distance,
                    _ if step.kind == Kind::Add => distance_in(program, index, &addend)?,
                    _ => return None,
                });
            }
            (Kind::Add, Some(holder)) if !holder.overlaps(address) => {
                held = sum_in(program, index, instruction).map(|distance| (holder, distance));
            }
            (Kind::Add | Kind::Subtract, Some(high)) if high.overlaps(address) => {}
            (Kind::Plain, Some(_)) if matches!(instruction.mnemonic().name(), "s_abs_i32" | "s_sext_i32_i16") => {}
            (Kind::Plain | Kind::Branch | Kind::Nop | Kind::Wait, None) => {}
            _ => return None,
        }
    }
    Some((start, added?))
}

fn sum_in(program: &Program<'_>, index: usize, instruction: &Instruction) -> Option<Distance> {
    let more = instruction.integer(Role::Src1)?;
    Some(match distance_in(program, index, &instruction.operand(Role::Src0)?)? {
        Distance::Bytes(bytes) => Distance::Bytes(bytes + i64::from(more as i32)),
        // The constant makes up for where the literal lies.
        to_item => to_item,
    })
}

/// A number, or an expression whose first name is a label.
fn distance_in(program: &Program<'_>, index: usize, operand: &Operand) -> Option<Distance> {
    match operand.value {
        Value::Integer(bytes) => Some(Distance::Bytes((bytes as i32).into())),
        Value::Symbol | Value::UnknownNumber => {
            let text = program.listing.operand_text(index, operand).trim_start_matches(['(', ' ']);
            let name = text.get(..text.bytes().take_while(|byte| is_word_byte(*byte) && *byte != b'@').count())?;
            program.listing.label(name, index).map(Distance::ToItem)
        }
        _ => None,
    }
}
