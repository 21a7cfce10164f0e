//! Offsets, and flags that only some memory instructions or processors have.

use std::ops::RangeInclusive;

use amdhsa_schemas::instructions::{Candidates, Flags, Kinds, Modifier, Role, features};

use super::subject::{Check, Needs, Subject, is_named, takes};
use crate::fault::FaultKind;
use crate::register::Register;

const GFX12: Candidates = Candidates::since(12, 0);

pub(super) const OFFSET: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| takes(opcode, Modifier::Offset) || opcode.is(Flags::SMEM),
    needs: Needs::Nothing,
    run: |subject| {
        let instruction = subject.instruction;
        let in_place = || instruction.operand(Role::Soffset).filter(|_| instruction.is(Flags::SMEM));
        let Some(operand) = instruction.modifier(Modifier::Offset).or_else(in_place) else { return Ok(()) };
        let Some(offset) = operand.value.integer().filter(|offset| *offset != 0) else { return Ok(()) };
        let (bounds, what) = offset_bounds(subject);
        if bounds.contains(&offset) {
            return Ok(());
        }
        subject.fail(&operand, || match bounds.into_inner() {
            (0, 0) => format!("{what} takes no offset on {}; add it to the address", subject.processors()),
            (least, most) => {
                format!("the offset of {what} must be from {least} to {most} on {}, not {offset}", subject.processors())
            }
        })
    },
};

fn offset_bounds(subject: &Subject<'_>) -> (RangeInclusive<i64>, &'static str) {
    let instruction = subject.instruction;
    let (signed, unsigned) = (|bits: u32| -1 << (bits - 1)..=(1 << (bits - 1)) - 1, |bits: u32| 0..=(1 << bits) - 1);
    if instruction.is(Flags::DS) {
        (unsigned(16), "an LDS access")
    } else if instruction.is(Flags::FLAT) {
        let is_segment = instruction.is(Flags::GLOBAL | Flags::SCRATCH);
        let bits = if subject.is_on(const { Candidates::major(10) }) { 12 } else { 13 };
        let bounds = match () {
            () if subject.is_on(GFX12) => signed(24),
            () if subject.is_on(const { Candidates::before(9, 0) }) => 0..=0,
            () if is_segment => signed(bits),
            () => unsigned(bits - 1),
        };
        (bounds, if is_segment { "a global or scratch access" } else { "a flat access" })
    } else if instruction.is(Flags::SMEM) {
        let is_buffer = reads_scalar_buffer(subject);
        let bounds = match () {
            () if subject.is_on(GFX12) && is_buffer => unsigned(23),
            () if subject.is_on(GFX12) => signed(24),
            // There, each width of offset has an opcode of its own.
            () if subject.is_on(const { Candidates::before(8, 0) }) => i64::MIN..=i64::MAX,
            () if is_buffer || subject.is_on(const { Candidates::major(8) }) => unsigned(20),
            () => signed(21),
        };
        (bounds, if is_buffer { "a scalar buffer access" } else { "a scalar access" })
    } else {
        (unsigned(if subject.is_on(GFX12) { 23 } else { 16 }), "a buffer access")
    }
}

pub(super) fn reads_scalar_buffer(subject: &Subject<'_>) -> bool {
    let base = subject.instruction.opcode().slot(Role::Sbase);
    base.is_some_and(|slot| slot.class().kinds().contains(Kinds::S4))
}

pub(super) const GDS: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::DS) && !opcode.is(Flags::GWS) && !opcode.candidates().is_within(features::GDS),
    needs: Needs::Modifier,
    run: |subject| match subject.flag(Modifier::Gds) {
        Some(gds) if !subject.is_on(features::GDS) => {
            subject.fail(&gds, || format!("{} has no global data share, and so no `gds`", subject.processors()))
        }
        _ => Ok(()),
    },
};

pub(super) const STORE_TFE: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::BUFFER) && opcode.is(Flags::STORES) && takes(opcode, Modifier::Tfe),
    needs: Needs::Modifier,
    run: |subject| match subject.instruction.modifier(Modifier::Tfe) {
        Some(tfe) => {
            subject.fail(&tfe, || "`tfe` returns the status of a load, and means nothing on a store".to_owned())
        }
        None => Ok(()),
    },
};

pub(super) const NULL_WAIT: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::SOPK) && is_named(opcode, &["s_waitcnt_"]),
    needs: Needs::Scalar,
    run: |subject| match subject.instruction.operands().next() {
        Some(first)
            if first.value.register().is_some_and(|it| it != Register::NULL)
                && subject.is_on(const { Candidates::since(11, 0) }) =>
        {
            let message =
                || "from gfx11 a wait takes its count only from the number, so the register must be `null`".to_owned();
            subject.fail_with_registers(&first, &[Register::NULL], message)
        }
        _ => Ok(()),
    },
};

pub(super) const SCC_OFFSET: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::SMEM) && takes(opcode, Modifier::CachePolicy),
    needs: Needs::Scalar,
    run: |subject| match subject.instruction.operand(Role::Soffset) {
        Some(offset) if subject.written(&offset) == "scc" && !subject.is_on(GFX12) => {
            subject.fail(&offset, || "here `scc` is read as a cache policy; the register is `src_scc`".to_owned())
        }
        _ => Ok(()),
    },
};
