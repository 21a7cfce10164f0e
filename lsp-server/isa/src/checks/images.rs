//! The modifiers of an image instruction, and the sizes of data and address that follow from them.

use amdhsa_schemas::instructions::{Candidates, Flags, Modifier, Role, features};
use amdhsa_schemas::operands::{Dimension, operand_names};
use amdhsa_syntax::words::counted;

use super::subject::{Check, Needs, Subject, is_named, takes};
use crate::fault::FaultKind;
use crate::instruction::Operand;
use crate::register::Register;
use crate::trial::Outcome;

pub(super) const D16: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::IMAGE),
    needs: Needs::Modifier,
    run: |subject| match subject.flag(Modifier::D16) {
        Some(d16) if subject.is_on(const { Candidates::before(8, 0) }) => {
            subject.fail(&d16, || "`d16` came with gfx8".to_owned())
        }
        _ => Ok(()),
    },
};

fn dimension(subject: &Subject<'_>) -> Option<&'static Dimension> {
    operand_names().dimensions.get(usize::try_from(subject.setting(Modifier::Dim)?.1).ok()?)
}

pub(super) const DIMENSION: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::IMAGE) && takes(opcode, Modifier::Dim),
    needs: Needs::Nothing,
    run: |subject| match subject.instruction.modifier(Modifier::Dim) {
        None => {
            let message = "from gfx10 an image instruction needs the kind of its image, such as `dim:SQ_RSRC_IMG_2D`";
            subject.fail_at(subject.instruction.mnemonic_range(), || message.to_owned(), Vec::new)
        }
        Some(dim) if subject.name().contains("msaa") && dimension(subject).is_some_and(|it| !it.multisampled) => {
            subject
                .fail(&dim, || format!("`{}` needs a multisampled image: `2D_MSAA` or `2D_MSAA_ARRAY`", subject.name()))
        }
        Some(_) => Ok(()),
    },
};

pub(super) const TENSOR_R128: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::TENSOR_COUNTER),
    needs: Needs::Modifier,
    run: |subject| match subject.flag(Modifier::R128) {
        Some(r128) => subject.refuse(&r128, || "a tensor instruction cannot set `r128`".to_owned()),
        None => Ok(()),
    },
};

pub(super) const COMPONENTS: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| {
        let is_atomic = opcode.flags().contains(Flags::LOADS | Flags::STORES);
        opcode.is(Flags::IMAGE) && takes(opcode, Modifier::Dmask) && (is_atomic || opcode.is(Flags::GATHER4))
    },
    needs: Needs::Nothing,
    run: |subject| {
        let instruction = subject.instruction;
        let Some(dmask) = instruction.modifier_value(Modifier::Dmask).map(|dmask| dmask & 15) else { return Ok(()) };
        let message = match instruction.is(Flags::GATHER4) {
            true if dmask.count_ones() != 1 => "this gathers one component, so `dmask` must be 1, 2, 4 or 8",
            false if !matches!(dmask, 1 | 3 | 15) => {
                "an atomic needs a `dmask` of 1, 3 or 15, for 1, 2 or 4 registers of data"
            }
            _ => return Ok(()),
        };
        let range = instruction.modifier(Modifier::Dmask).map_or(instruction.mnemonic_range(), |dmask| dmask.range());
        subject.fail_at(range, || message.to_owned(), Vec::new)
    },
};

pub(super) const DATA_SIZE: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.is(Flags::IMAGE) && takes(opcode, Modifier::Dmask),
    needs: Needs::Nothing,
    run: |subject| {
        const PACKING: Candidates = Candidates::since(8, 0).without(features::UNPACKED_D16_VMEM);
        let instruction = subject.instruction;
        let Some(data) = instruction.operands().next().filter(|it| it.role != Role::Vaddr) else { return Ok(()) };
        let (Some(register), Some(dmask)) = (data.value.register(), instruction.modifier_value(Modifier::Dmask)) else {
            return Ok(());
        };
        let components = if instruction.is(Flags::GATHER4) { 4 } else { (dmask & 15).count_ones().max(1) as u8 };
        let (is_packed, has_tfe) =
            (instruction.has(Modifier::D16) && subject.is_on(PACKING), instruction.has(Modifier::Tfe));
        let count = if is_packed { components.div_ceil(2) } else { components } + u8::from(has_tfe);
        if register.count == count {
            return Ok(());
        }
        subject.fail_with_registers(&data, &[Register { count, ..register }], || {
            let source = if instruction.is(Flags::GATHER4) { "a gather has" } else { "`dmask` picks" };
            let (packed, status) = (if is_packed { ", which `d16` packs in pairs" } else { "" }, if has_tfe { ", and `tfe` adds a register" } else { "" });
            let (shown, found) = (subject.shown(&data), register.count);
            format!("the data must take {}, but {shown} is {found}: {source} {components} of the components{packed}{status}", counted(count, "register"))
        })
    },
};

/// The parts of the address, with the registers in each. There are none if any is unknown.
fn address(subject: &Subject<'_>) -> Option<Vec<(Operand, Register)>> {
    let parts = subject.instruction.operands().filter(|operand| operand.role == Role::Vaddr);
    parts.map(|operand| Some((operand, operand.value.register()?))).collect()
}

fn total_size(parts: &[(Operand, Register)]) -> u32 {
    parts.iter().map(|(_, register)| u32::from(register.count)).sum()
}

/// As LLVM's `getAddrSizeMIMGOp`, with what that takes from the opcode read from its name.
fn address_size(subject: &Subject<'_>, dimension: &Dimension) -> u32 {
    let count = |words: &[&str]| subject.name().split('_').filter(|word| words.contains(word)).count() as u32;
    let coordinates = if count(&["resinfo"]) > 0 { 1 } else { dimension.coordinates + count(&["l", "cl", "mip"]) };
    let gradients = match (count(&["d", "cd"]), count(&["g16"])) {
        (0, _) => 0,
        (_, 0) => dimension.gradients,
        _ => (dimension.gradients / 2).next_multiple_of(2),
    };
    let is_a16 = subject.instruction.has(Modifier::A16);
    count(&["o", "b", "c"]) + gradients + if is_a16 { coordinates.div_ceil(2) } else { coordinates }
}

pub(super) const ADDRESS_SIZE: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.is(Flags::IMAGE) && takes(opcode, Modifier::Dim),
    needs: Needs::Modifier,
    run: |subject| {
        let (Some(dimension), Some(parts)) = (dimension(subject), address(subject)) else { return Ok(()) };
        let needed = address_size(subject, dimension);
        let total = total_size(&parts);
        let most_parts = if subject.instruction.is(Flags::VSAMPLE) { 4 } else { 5 };
        let fits = match parts.len() {
            // Older code rounds 5 to 7 registers up to 8, and there are no tuples of 13 to 15.
            1 => total == if needed > 12 { 16 } else { needed } || (total == 8 && (5..8).contains(&needed)),
            _ if needed > most_parts && subject.is_on(features::PARTIAL_NSA_ENCODING) => total == needed,
            count => count as u32 == needed,
        };
        if fits {
            return Ok(());
        }
        let a16 = if subject.instruction.has(Modifier::A16) { " with `a16`" } else { "" };
        wrong_address(subject, &parts, needed, &format!(" for a {} image{a16}", dimension.name))
    },
};

pub(super) const RAY_SIZE: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| is_named(opcode, &["image_bvh_intersect", "image_bvh64_intersect"]),
    needs: Needs::Nothing,
    run: |subject| {
        let Some(parts) = address(subject) else { return Ok(()) };
        let is_a16 = subject.instruction.has(Modifier::A16);
        let needed = if is_a16 { 8 } else { 11 } + u32::from(subject.name().contains("64"));
        if total_size(&parts) == needed {
            return Ok(());
        }
        wrong_address(subject, &parts, needed, if is_a16 { " with `a16`" } else { " without `a16`" })
    },
};

fn wrong_address(subject: &Subject<'_>, parts: &[(Operand, Register)], needed: u32, because: &str) -> Outcome {
    let total = total_size(parts);
    let message =
        || format!("the address of `{}` takes {}{because}, not {total}", subject.name(), counted(needed, "register"));
    match parts {
        [(operand, register)] => {
            let count = if needed > 12 { 16 } else { needed as u8 };
            subject.fail_with_registers(operand, &[Register { count, ..*register }], message)
        }
        [(first, _), .., (last, _)] => subject.fail_at(first.range().start..last.range().end, message, Vec::new),
        [] => Ok(()),
    }
}
