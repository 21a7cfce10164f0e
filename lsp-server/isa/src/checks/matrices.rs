//! The operands of MFMA and WMMA, and of the moves to AGPRs.

use amdhsa_schemas::instructions::{Candidates, Flags, Modifier, Opcode, Role, features};

use super::scalars::{is_number, is_scalar};
use super::selectors::CDNA3_AND_LATER;
use super::subject::{Check, Needs, is_named, takes};
use crate::fault::FaultKind;
use crate::matrix::{Matrix, format_bits};
use crate::register::Register;

pub(super) const AGPR_SOURCE: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| is_named(opcode, &["v_accvgpr_write"]),
    needs: Needs::Scalar,
    run: |subject| match subject.sources().find(|source| source.value.register().is_some_and(is_scalar)) {
        Some(source) if subject.is_on(const { Candidates::table("gfx908") }) => subject.fail(&source, || {
            format!(
                "gfx908 writes an AGPR only from a VGPR or an inline constant; copy {} to a VGPR first",
                subject.shown(&source)
            )
        }),
        _ => Ok(()),
    },
};

pub(super) const CONSTANT_ACCUMULATOR: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::MAI) && opcode.candidates().intersects(features::MFMA_INLINE_LITERAL_BUG),
    needs: Needs::Scalar,
    run: |subject| match subject.instruction.operand(Role::Src2) {
        Some(addend) if is_number(addend.value) && subject.is_on(features::MFMA_INLINE_LITERAL_BUG) => {
            subject.fail(&addend, || {
                format!(
                    "on {} an MFMA cannot add a constant; set AGPRs with `v_accvgpr_write_b32`",
                    subject.processors()
                )
            })
        }
        _ => Ok(()),
    },
};

fn has_any_format(opcode: Opcode) -> bool {
    Matrix::of(opcode.mnemonic()).is_some_and(|matrix| matrix.a == "f8f6f4")
}

pub(super) const FORMAT_WIDTH: Check = Check {
    kind: FaultKind::Restriction,
    applies: has_any_format,
    needs: Needs::Nothing,
    run: |subject| {
        let instruction = subject.instruction;
        // A lane holds 32 values in a wave of 64, and 64 in a wave of 32.
        let (modifiers, registers_for_each_bit) = match instruction.is(Flags::MAI) {
            true => ([Modifier::Cbsz, Modifier::Blgp], 1),
            false => ([Modifier::MatrixAFmt, Modifier::MatrixBFmt], 2),
        };
        for (source, modifier) in subject.sources().zip(modifiers) {
            let (Some(register), Some(format)) = (source.value.register(), instruction.modifier_value(modifier)) else {
                continue;
            };
            let (bits, count) = (format_bits(format), format_bits(format) * registers_for_each_bit);
            if register.count != count {
                return subject.fail_with_registers(&source, &[Register { count, ..register }], || {
                    let (chooser, shown, found) = (modifier.name(), subject.shown(&source), register.count);
                    format!("`{chooser}` chooses a format of {bits} bits, which takes {count} registers, but {shown} is {found}")
                });
            }
        }
        Ok(())
    },
};

pub(super) const OVERLAP: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.is(Flags::MAI) && opcode.slot(Role::Src2).is_some() && !has_any_format(opcode),
    needs: Needs::Nothing,
    run: |subject| {
        let Some(result) = subject.instruction.register(Role::Dst).filter(|result| result.count > 4) else {
            return Ok(());
        };
        match subject.instruction.operand(Role::Src2) {
            Some(addend) if addend.value.register().is_some_and(|it| it != result && it.overlaps(result)) => subject
                .fail_with_registers(&addend, &[result], || {
                    format!(
                        "{} overlaps the result `{result}` in part; they must be the same or apart",
                        subject.shown(&addend)
                    )
                }),
            _ => Ok(()),
        }
    },
};

pub(super) const BLGP_OR_NEG: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| takes(opcode, Modifier::Blgp),
    needs: Needs::Modifier,
    run: |subject| {
        let Some(modifier) = subject.instruction.modifier(Modifier::Blgp) else { return Ok(()) };
        let negates = subject.name().starts_with("v_mfma_f64") && subject.is_on(CDNA3_AND_LATER);
        match (subject.written(&modifier).starts_with("neg:"), negates) {
            (true, false) => {
                subject.fail(&modifier, || "`neg:` is only for a 64-bit MFMA on gfx942 and gfx950".to_owned())
            }
            (false, true) => subject.fail(&modifier, || {
                format!("on {} a 64-bit MFMA has `neg:[a,b,c]` in place of `blgp`", subject.processors())
            }),
            _ => Ok(()),
        }
    },
};
