//! Lines that the assembler accepts, but that were plainly written for another generation or wave size.

use amdhsa_schemas::instructions::{Candidates, Flags, Opcode, Role};

use super::subject::is_named;
use crate::fault::{Fault, FaultKind, Verdict};
use crate::instruction::Instruction;
use crate::register::RegisterFile;

pub(super) fn applies(opcode: Opcode) -> bool {
    opcode.slot(Role::Waitcnt).is_some() || (is_bitwise(opcode) && opcode.mnemonic().name().ends_with("_b64"))
}

#[inline]
pub(super) fn check(instruction: &Instruction, verdict: &mut Verdict) {
    let outdated = |message: &str| Fault::new(FaultKind::Outdated, instruction.mnemonic_range(), message);
    if instruction.is(Flags::SOPP) {
        let message =
            "from gfx12 `s_waitcnt` waits for everything, whatever it names; each counter has a wait of its own";
        verdict.warn(const { Candidates::since(12, 0) }, |_| outdated(message));
    } else if verdict.candidates().is_within(Candidates::WAVE32) && works_on_exec(instruction) {
        verdict.warn(Candidates::WAVE32, |_| outdated("this works on a mask of 64 lanes, but the wave has 32"));
    }
}

/// Whether each bit of the result depends only on the same lane or quad of the sources.
fn is_bitwise(opcode: Opcode) -> bool {
    is_named(
        opcode,
        &["s_mov_", "s_cmov_", "s_cselect", "s_and", "s_or", "s_xor", "s_not", "s_nand", "s_nor", "s_xnor", "s_wqm"],
    )
}

/// Whether it is a scalar operation on lane masks, of which one is EXEC or its low half.
pub fn works_on_exec(instruction: &Instruction) -> bool {
    let mut registers = instruction.operands().filter_map(|operand| operand.value.register());
    is_bitwise(instruction.opcode())
        && (instruction.mnemonic().name().contains("exec")
            || registers.any(|it| it.file == RegisterFile::Exec && it.first == 0))
}
