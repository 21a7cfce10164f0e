//! Modifiers of the vector ALU that an opcode takes, but not with every value or on every processor.

use amdhsa_schemas::instructions::{Candidates, Flags, Kinds, Modifier, Opcode, Role, features};

use super::scalars::is_scalar;
use super::subject::{Check, Needs, is_named, takes};
use crate::fault::FaultKind;
use crate::instruction::SourceModifiers;
use crate::matrix::Matrix;
use crate::register::{Half, Register};

pub(super) const CDNA3_AND_LATER: Candidates = Candidates::since(9, 4).and(Candidates::major(9));

pub(super) const HALVES: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| {
        takes(opcode, Modifier::OpSel) && opcode.candidates().intersects(const { Candidates::since(11, 0) })
    },
    needs: Needs::Modifier,
    run: |subject| {
        let Some((op_sel, bits)) = subject.setting(Modifier::OpSel).filter(|(_, bits)| *bits != 0) else {
            return Ok(());
        };
        let operands =
            Role::SOURCES.into_iter().chain([Role::Dst]).filter_map(|role| subject.instruction.operand(role));
        for (index, operand) in operands.enumerate() {
            let Some(half) = operand.value.register().and_then(|register| register.half) else { continue };
            if (half == Half::High) != (bits >> index & 1 == 1) {
                return subject.refuse(&op_sel, || {
                    format!(
                        "`op_sel` picks the other half of {}; the suffixes `.l` and `.h` are enough",
                        subject.shown(&operand)
                    )
                });
            }
        }
        Ok(())
    },
};

pub(super) const INTEGER_CLAMP: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::INTEGER_CLAMP),
    needs: Needs::Modifier,
    run: |subject| match subject.flag(Modifier::Clamp) {
        Some(clamp) if !subject.is_on(features::INT_CLAMP_INSTS) => {
            subject.fail(&clamp, || "integer results can only be clamped from gfx8".to_owned())
        }
        _ => Ok(()),
    },
};

pub(super) const PERMLANE_OP_SEL: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| is_named(opcode, &["v_permlane16_b32", "v_permlanex16", "v_permlane16_var"]),
    needs: Needs::Modifier,
    run: |subject| match subject.setting(Modifier::OpSel) {
        Some((op_sel, bits)) if bits & !3 != 0 => subject
            .fail(&op_sel, || "here `op_sel` has only two bits, which stand for `fi` and `bound_ctrl`".to_owned()),
        _ => Ok(()),
    },
};

pub(super) const DOT_OP_SEL: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::DOT),
    needs: Needs::Modifier,
    run: |subject| {
        let instruction = subject.instruction;
        if let Some(modifier) = subject.flag(Modifier::OpSel).or(instruction.modifier(Modifier::OpSelHi))
            && subject.is_on(CDNA3_AND_LATER)
        {
            return subject.fail(&modifier, || format!("a dot product cannot pick halves on {}", subject.processors()));
        }
        match subject.setting(Modifier::OpSel) {
            Some((op_sel, bits)) if bits & 3 != 0 && instruction.is(Flags::VOP3) && !instruction.is(Flags::VOP3P) => {
                subject.fail(&op_sel, || {
                    "the first two sources are whole pairs, so `op_sel` must have 0 for them".to_owned()
                })
            }
            _ => Ok(()),
        }
    },
};

pub(super) const PACKED_SCALAR: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| is_named(opcode, &["v_pk_add_f32", "v_pk_mul_f32", "v_pk_fma_f32"]),
    needs: Needs::Scalar,
    run: |subject| {
        let instruction = subject.instruction;
        let high = instruction.modifier(Modifier::OpSelHi).map_or(Some(-1), |it| it.value.integer());
        let bits = instruction.modifier_value(Modifier::OpSel).unwrap_or(0) | high.unwrap_or(0);
        let mut picking = subject.sources().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
        match picking
            .find(|(_, source)| source.value.register().is_some_and(|it| is_scalar(it) && it != Register::NULL))
        {
            Some((_, source)) if subject.is_on(const { Candidates::since(12, 0) }) => subject.fail(&source, || {
                let (here, shown) = (subject.processors(), subject.shown(&source));
                format!(
                    "{here} reads only the first register of {shown}, so `op_sel` and `op_sel_hi` must have 0 for it"
                )
            }),
            _ => Ok(()),
        }
    },
};

/// A bit for each source that `neg_lo` and `neg_hi` may name.
fn negatable(opcode: Opcode) -> i64 {
    const FACTORS: i64 = 0b011;
    const ADDEND: i64 = 0b100;
    match Matrix::of(opcode.mnemonic()) {
        Some(_) if opcode.candidates().is_within(Candidates::major(11)) => FACTORS | ADDEND,
        Some(matrix) if matrix.is_sparse() || matrix.a.starts_with("iu") => FACTORS,
        Some(matrix) if matches!(matrix.a, "f16" | "bf16" | "f32") => FACTORS | ADDEND,
        Some(_) => ADDEND,
        None if is_named(opcode, &["v_dot4_f32"]) => ADDEND,
        None => FACTORS | ADDEND,
    }
}

pub(super) const NEGATION: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::DOT | Flags::WMMA | Flags::SWMMAC) && negatable(opcode) != 0b111,
    needs: Needs::Modifier,
    run: |subject| {
        for (modifier, bits) in [Modifier::NegLo, Modifier::NegHi].into_iter().filter_map(|it| subject.setting(it)) {
            let refused = bits & 0b111 & !negatable(subject.instruction.opcode());
            if refused != 0 {
                let place = ["first", "second", "third"][refused.trailing_zeros() as usize];
                return subject.fail(&modifier, || format!("`{}` cannot negate its {place} source", subject.name()));
            }
        }
        Ok(())
    },
};

pub(super) const WIDE_DPP: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| {
        let name = opcode.mnemonic().name();
        let has_wide_result = opcode.slot(Role::Dst).is_some_and(|slot| slot.class().kinds().contains(Kinds::V2));
        let is_wide = has_wide_result
            || name.contains("64")
            || matches!(name, "v_mul_lo_u32" | "v_mul_hi_u32" | "v_mul_hi_i32" | "v_mad_u32");
        is_wide && takes(opcode, Modifier::DppControl)
    },
    needs: Needs::Modifier,
    run: |subject| {
        const ROW_SHARE: std::ops::Range<i64> = 0x150..0x160;
        let Some((control, _)) = subject.setting(Modifier::DppControl).filter(|(_, it)| !ROW_SHARE.contains(it)) else {
            return Ok(());
        };
        if !subject.is_on(features::DPP_64BIT) {
            return Ok(());
        }
        let allowed = if subject.is_on(const { Candidates::major(9) }) { "row_newbcast" } else { "row_share" };
        subject.fail(&control, || {
            format!("`{}` runs in the 64-bit ALU, whose only DPP control is `{allowed}`", subject.name())
        })
    },
};

pub(super) const ACCUMULATOR_SELECT: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::SDWA) && is_named(opcode, &["v_mac_f"]),
    needs: Needs::Modifier,
    run: |subject| {
        const DWORD: i64 = 6;
        match subject.setting(Modifier::DstSel) {
            Some((dst_sel, selected)) if selected != DWORD => subject.fail(&dst_sel, || {
                format!("`{}` adds to its whole result, so `dst_sel` must be `DWORD`", subject.name())
            }),
            _ => Ok(()),
        }
    },
};

pub(super) const DIV_SCALE_ABS: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| is_named(opcode, &["v_div_scale"]),
    needs: Needs::Nothing,
    run: |subject| {
        // LLVM overlooks the second source.
        match subject.sources().find(|it| it.role != Role::Src1 && it.modifiers.contains(SourceModifiers::ABS)) {
            Some(source) if subject.is_on(const { Candidates::before(11, 0) }) => subject.fail(&source, || {
                format!("`{}` cannot take an absolute value: its second result fills those bits", subject.name())
            }),
            _ => Ok(()),
        }
    },
};
