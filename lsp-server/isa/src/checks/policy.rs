//! Which cache policies go with which instructions.

use amdhsa_schemas::instructions::{Candidates, Flags, Modifier, Role};
use amdhsa_schemas::operands::operand_names;

use super::memory::reads_scalar_buffer;
use super::subject::{Check, Needs, takes};
use crate::fault::{FaultKind, Fix};
use crate::instruction::Value;
use crate::named::policy::{HINTED, WITH_SCOPE_BITS, bits, hint_kind};

pub(super) const SCALE_OFFSET: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| {
        takes(opcode, Modifier::CachePolicy) && opcode.candidates().intersects(const { Candidates::since(12, 5) })
    },
    needs: Needs::Modifier,
    run: |subject| {
        let Some((policy, _)) = subject.setting(Modifier::CachePolicy).filter(|(_, it)| it & bits::SCALE_OFFSET != 0)
        else {
            return Ok(());
        };
        let instruction = subject.instruction;
        let has = |role: Role| instruction.operand(role).is_some_and(|operand| operand.value != Value::Off);
        let has_offset = (instruction.is(Flags::SMEM) && !reads_scalar_buffer(subject))
            || (instruction.is(Flags::FLAT)
                && has(Role::Vaddr)
                && (instruction.is(Flags::SCRATCH) || has(Role::Saddr)));
        if has_offset {
            return Ok(());
        }
        let message = "`scale_offset` needs an offset to scale: a VGPR beside an SGPR base, a VGPR in scratch, or that of `s_load`";
        subject.fail(&policy, || message.to_owned())
    },
};

pub(super) const SCALAR_FLAGS: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::SMEM),
    needs: Needs::Modifier,
    run: |subject| match subject.setting(Modifier::CachePolicy) {
        Some((policy, flags)) if flags != 0 && subject.is_on(const { Candidates::before(8, 0) }) => {
            subject.refuse(&policy, || "scalar loads have no cache policy before gfx8".to_owned())
        }
        Some((policy, flags)) if flags & !(bits::GLC | bits::DLC) != 0 && !subject.is_on(HINTED) => subject
            .fail(&policy, || "the only cache policies of scalar memory are `glc` and, from gfx10, `dlc`".to_owned()),
        _ => Ok(()),
    },
};

pub(super) const ATOMIC_RETURN: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| opcode.is(Flags::ATOMIC) && !opcode.is(Flags::IMAGE) && takes(opcode, Modifier::CachePolicy),
    needs: Needs::Nothing,
    run: |subject| {
        let instruction = subject.instruction;
        let Some(flags) = instruction.modifier_value(Modifier::CachePolicy) else { return Ok(()) };
        let returns = instruction.is(Flags::ATOMIC_RETURN);
        // From gfx12 the assembler lets an atomic ask for a value that it has no register for.
        if returns == (flags & bits::GLC != 0) || (!returns && subject.is_on(HINTED)) {
            return Ok(());
        }
        let word = match () {
            () if subject.is_on(HINTED) => "th:TH_ATOMIC_RETURN",
            () if !instruction.is(Flags::SMEM) && subject.is_on(WITH_SCOPE_BITS) => "sc0",
            () => "glc",
        };
        match instruction.modifier(Modifier::CachePolicy) {
            Some(policy) if !returns => subject.fail(&policy, || {
                format!("`{word}` makes an atomic return the old value, but this one has no register for it as its first operand")
            }),
            _ => {
                let (result, end) = (instruction.operands().next(), instruction.range().end);
                let message = || format!("an atomic writes the old value to this register only with `{word}`");
                let fixes = || vec![Fix::replace(format!("Add `{word}`"), end..end, format!(" {word}"))];
                subject.fail_at(result.map_or(instruction.mnemonic_range(), |it| it.range()), message, fixes)
            }
        }
    },
};

pub(super) const HINT: Check = Check {
    kind: FaultKind::Modifier,
    applies: |opcode| takes(opcode, Modifier::CachePolicy) && opcode.candidates().intersects(HINTED),
    needs: Needs::Modifier,
    run: |subject| {
        let Some((policy, value)) = subject.setting(Modifier::CachePolicy) else { return Ok(()) };
        let hint = value & bits::HINT;
        if hint == 0 || !subject.is_on(HINTED) {
            return Ok(());
        }
        let kind = hint_kind(subject.instruction.opcode());
        if value & kind == 0 {
            let prefix = |kinds: i64| {
                let mut hints = operand_names().temporal_hints.iter();
                hints
                    .find(|hint| hint.value & kinds & bits::FOR_ANY != 0)
                    .map_or("", |hint| hint.name.trim_end_matches("RT"))
            };
            let message = || format!("the hints of `{}` start with `{}`", subject.name(), prefix(kind));
            return subject.fail_at(policy.range(), message, || {
                let text = subject.written(&policy).replace(prefix(value), prefix(kind));
                let exists =
                    operand_names().temporal_hints.iter().any(|hint| text.split([' ', ':']).any(|it| it == hint.name));
                if exists {
                    vec![Fix::replace(format!("Change to `{text}`"), policy.range(), text)]
                } else {
                    Vec::new()
                }
            });
        }
        let is_system = value & bits::SCOPE == bits::SCOPE_SYSTEM;
        let message = match hint {
            4..=6 if subject.instruction.is(Flags::SMEM) => {
                "scalar memory takes one hint for all caches: `NT`, `HT` or `LU`"
            }
            bits::HINT_BYPASS if value & bits::BYPASS != 0 && !is_system => "a `BYPASS` hint needs `scope:SCOPE_SYS`",
            bits::HINT_BYPASS if value & bits::BYPASS == 0 && is_system => {
                "with `scope:SCOPE_SYS` the bits of this hint mean `BYPASS`"
            }
            _ => return Ok(()),
        };
        subject.fail(&policy, || message.to_owned())
    },
};
