//! The files and the alignment of vector registers.

use amdhsa_schemas::instructions::{Flags, Opcode, Role, features};

use super::subject::{Check, Needs, Subject, is_named};
use crate::fault::FaultKind;
use crate::instruction::Operand;
use crate::register::{Register, RegisterFile};
use crate::trial::Outcome;

/// For other memory instructions the tables say so.
pub(super) const AGPR_DATA: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::GWS) || (opcode.is(Flags::FLAT) && opcode.mnemonic().name().contains("atomic")),
    needs: Needs::Nothing,
    run: |subject| {
        let is_agpr = |operand: &Operand| operand.value.register().is_some_and(|it| it.file == RegisterFile::Agpr);
        match subject.instruction.operands().find(is_agpr) {
            Some(data) if !subject.is_on(features::VGPR_ALIGN2) => {
                subject.fail(&data, || "memory instructions can use AGPRs only on gfx90a, gfx942 and gfx950".to_owned())
            }
            _ => Ok(()),
        }
    },
};

/// Whether its result may start at an odd register, as three registers of 6-bit values may.
fn has_free_result(opcode: Opcode) -> bool {
    is_named(opcode, &["ds_read_b96_tr_b6", "ds_load_tr6_b96", "global_load_tr6_b96"])
}

pub(super) const EVEN_TUPLES: Check = Check {
    kind: FaultKind::Register,
    applies: |opcode| opcode.candidates().intersects(features::VGPR_ALIGN2),
    needs: Needs::OddTuple,
    run: |subject| {
        let is_exempt = |operand: &Operand| operand.role == Role::Dst && has_free_result(subject.instruction.opcode());
        let mut tuples = subject.instruction.operands().filter(|it| it.value.register().is_some_and(|it| it.count > 1));
        tuples.try_for_each(|it| {
            if is_exempt(&it) { Ok(()) } else { require_even(subject, &it, "several vector registers") }
        })
    },
};

pub(super) const EVEN_GWS_DATA: Check = Check {
    kind: FaultKind::Register,
    applies: |opcode| opcode.is(Flags::GWS),
    needs: Needs::Nothing,
    run: |subject| {
        subject.instruction.operands().try_for_each(|it| require_even(subject, &it, "the data of `ds_gws_…`"))
    },
};

fn require_even(subject: &Subject<'_>, operand: &Operand, what: &str) -> Outcome {
    match operand.value.register() {
        Some(register)
            if register.file.is_vector() && register.first % 2 == 1 && subject.is_on(features::VGPR_ALIGN2) =>
        {
            let neighbours = [register.first + 1, register.first - 1].map(|first| Register { first, ..register });
            subject.fail_with_registers(operand, &neighbours, || {
                format!(
                    "{} starts at an odd register, but on {} {what} must start at an even one",
                    subject.shown(operand),
                    subject.processors()
                )
            })
        }
        _ => Ok(()),
    }
}
