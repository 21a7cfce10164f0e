//! What the two halves of a dual instruction (VOPD) may not share.

use amdhsa_schemas::instructions::{Access, Candidates, Flags, Role};

use super::subject::{Check, Needs, Subject};
use crate::fault::FaultKind;
use crate::instruction::{Operand, SourceModifiers};
use crate::register::{Register, RegisterFile};

pub(super) const ABSOLUTE_SOURCE: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::VOPD3),
    needs: Needs::Nothing,
    run: |subject| match subject.sources().find(|source| source.modifiers.contains(SourceModifiers::ABS)) {
        Some(source) => subject
            .fail(&source, || "a dual instruction can negate a source, but not take its absolute value".to_owned()),
        None => Ok(()),
    },
};

/// The result of one half, and then its sources by the port through which each is read.
fn ports(subject: &Subject<'_>, is_second: bool) -> [Option<(Operand, Register)>; 4] {
    let mut operands = subject.instruction.operands().filter(|operand| operand.slot.is_second == is_second);
    let mut ports = [(); 4].map(|()| operands.next());
    if ports[0].is_some_and(|result| result.role == Role::Dst && result.slot.access == Access::ReadWritten) {
        ports[3] = ports[0];
    }
    ports.map(|operand| Some((operand?, operand?.value.register().filter(|it| it.file == RegisterFile::Vgpr)?)))
}

fn share_a_bank(first: Register, second: Register, banks: u16) -> bool {
    first.numbers().any(|one| second.numbers().any(|other| one % banks == other % banks))
}

pub(super) const RESULTS: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.is(Flags::VOPD),
    needs: Needs::Nothing,
    run: |subject| {
        let (Some((_, first)), Some((operand, second))) = (ports(subject, false)[0], ports(subject, true)[0]) else {
            return Ok(());
        };
        if first.overlaps(second) {
            subject.fail(&operand, || format!("both halves of this dual instruction write `{second}`"))
        } else if !subject.instruction.is(Flags::VOPD3) && share_a_bank(first, second, 2) {
            subject.fail(&operand, || {
                format!("one result of a dual instruction must be an even VGPR and the other odd, unlike `{first}` and `{second}`")
            })
        } else {
            Ok(())
        }
    },
};

pub(super) const BANKS: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| {
        // In the long encoding LLVM loses count of this one's sources, and compares the wrong ones.
        let mut halves = [Some(opcode.mnemonic()), opcode.second()].into_iter().flatten();
        opcode.is(Flags::VOPD) && !(opcode.is(Flags::VOPD3) && halves.any(|it| it.name() == "v_dual_dot2acc_f32_bf16"))
    },
    needs: Needs::Nothing,
    run: |subject| {
        let opcode = subject.instruction.opcode();
        let (firsts, seconds) = (ports(subject, false), ports(subject, true));
        for port in 1..4 {
            let (Some((_, first)), Some((operand, second))) = (firsts[port], seconds[port]) else { continue };
            let banks = if port == 3 && !opcode.is(Flags::VOPD3) { 2 } else { 4 };
            if !share_a_bank(first, second, banks) {
                continue;
            }
            // From gfx12 the second of two moves reads through another port.
            let only_moves = subject.name() == "v_dual_mov_b32" && opcode.second() == Some(opcode.mnemonic());
            if (only_moves && subject.is_on(const { Candidates::since(12, 0) }))
                || (first == second && subject.is_on(const { Candidates::since(12, 5) }))
            {
                continue;
            }
            return subject.fail(&operand, || {
                let place = ["first", "second", "third"][port - 1];
                format!(
                    "the {place} sources of a dual instruction must lie in different banks, but `{first}` and `{second}` \
                     share one: their numbers are equal modulo {banks}"
                )
            });
        }
        Ok(())
    },
};
