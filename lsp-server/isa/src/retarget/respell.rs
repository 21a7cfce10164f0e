//! Keeps a line as one instruction, and changes its mnemonic, its lane masks and its modifiers.

use std::collections::BTreeSet;

use amdhsa_schemas::instructions::{Candidates, Flags, Mnemonic, Modifier, Name, Role, Suffixes, features};

use super::job::{Job, Rewrite};
use super::policy;
use crate::checks::works_on_exec;
use crate::instruction::{Instruction, Operand, Value};
use crate::register::{Half, Register, RegisterFile};
use crate::{named, synonyms};

pub(super) fn rewrite(job: &Job<'_>) -> Option<Rewrite> {
    let range = job.instruction.mnemonic_range();
    let written = job.text.get(range.clone())?;
    let suffix = Suffixes::split(written).1;
    // Before gfx8 the offset of a scalar load counts dwords.
    if job.instruction.is(Flags::SMEM) && (job.target.major() < 8) != (job.instruction.candidate().major() < 8) {
        return None;
    }
    for (name, caveat) in names(job) {
        let Some(mnemonic) = name.mnemonic_on(job.target.alone()) else { continue };
        let Some(mut operands) = operands(job, mnemonic) else { continue };
        caveat.into_iter().for_each(|caveat| operands.warn(caveat));
        // The suffixes for size only choose among encodings of the same thing.
        let suffixes = [Some(suffix), (Suffixes::E32 | Suffixes::E64).contains(suffix).then_some(Suffixes::NONE)];
        for suffix in suffixes.into_iter().flatten() {
            let (mut rewrite, word) = (operands.clone(), format!("{}{}", name.text(), suffix.text()));
            if word != written {
                rewrite.replace(range.clone(), word);
            }
            let text = job.applied(&rewrite);
            let lines: Option<Vec<Instruction>> = text.lines().map(|line| job.accepted(line)).collect();
            if !rewrite.edits.is_empty() && lines.is_some_and(|lines| has_same_carry(&job.instruction, &lines[0])) {
                return Some(rewrite);
            }
        }
    }
    None
}

/// Some names have a carry on one processor and none on another.
fn has_same_carry(old: &Instruction, new: &Instruction) -> bool {
    old.operand(Role::Sdst).is_some() == new.operand(Role::Sdst).is_some()
}

/// The names that may mean the same on the target, the least change first, each with its caveat.
fn names(job: &Job<'_>) -> Vec<(Name, Option<&'static str>)> {
    let written = Name::find(Suffixes::split(&job.text[job.instruction.mnemonic_range()]).0);
    let meant = job.instruction.mnemonic().name();
    let mut names: Vec<Name> =
        written.into_iter().chain(Name::find(meant).into_iter().flat_map(synonyms::by_aliases)).collect();
    if let Some([old, new]) = mask_types(job) {
        names = names.iter().filter_map(|name| Name::find(&name.text().replace(old, new))).collect();
    }
    let others = synonyms::by_table(meant, job.instruction.operand(Role::Sdst).is_some());
    let mut seen = BTreeSet::new();
    names.into_iter().map(|name| (name, None)).chain(others).filter(|(name, _)| seen.insert(name.text())).collect()
}

/// For a scalar operation on the EXEC of the other wave size, its type and the one that it needs instead.
fn mask_types(job: &Job<'_>) -> Option<[&'static str; 2]> {
    let [old, new] = if job.target.wave_size() == 32 { ["_b64", "_b32"] } else { ["_b32", "_b64"] };
    (job.instruction.mnemonic().name().ends_with(old) && works_on_exec(&job.instruction)).then_some([old, new])
}

fn operands(job: &Job<'_>, mnemonic: Mnemonic) -> Option<Rewrite> {
    let mut rewrite = Rewrite::default();
    let is_mask_operation = mask_types(job).is_some();
    for operand in job.instruction.all_operands() {
        let is_mask = |mnemonic: Mnemonic| {
            mnemonic.opcodes().any(|opcode| opcode.slot(operand.role).is_some_and(|slot| slot.class().is_lane_mask()))
        };
        match operand.role {
            Role::Dst if mnemonic.name().starts_with("v_cmpx") => drop_compare_result(job, &operand, &mut rewrite)?,
            _ if is_mask_operation || is_mask(mnemonic) || is_mask(job.instruction.mnemonic()) => {
                resize_mask(job, &operand, &mut rewrite)?;
            }
            Role::Modifier(Modifier::CachePolicy) => policy::rewrite(job, &operand, mnemonic, &mut rewrite)?,
            _ => {
                if let Some(text) =
                    other_operand(job, &operand, &mut rewrite).filter(|text| text != job.written(&operand))
                {
                    rewrite.replace(operand.range(), text);
                }
            }
        }
    }
    if mnemonic.name().starts_with("v_cmpx") && job.instruction.operand(Role::Dst).is_none() && job.target.major() < 10
    {
        let start = job.instruction.operands().next()?.range().start;
        rewrite.replace(start..start, "vcc, ");
        rewrite.warn(OVERWRITES_VCC);
    }
    Some(rewrite)
}

const OVERWRITES_VCC: &str = "it overwrites VCC";

/// Gives a lane mask the width of the target's waves. It fails if the register has no such form.
fn resize_mask(job: &Job<'_>, operand: &Operand, rewrite: &mut Rewrite) -> Option<()> {
    let Some(register) = operand.value.register().filter(|register| !register.file.is_vector()) else {
        return Some(());
    };
    let pair = Register { count: 2, ..register };
    let text = match (register.count, job.target.wave_size()) {
        _ if register == Register::NULL && job.target.is_in(features::REGISTER_NULL) => return Some(()),
        _ if register == Register::NULL && operand.access.writes() => {
            rewrite.warn(OVERWRITES_VCC);
            Register::VCC.to_string()
        }
        (2, 32) => job.part(operand, 0, 1)?,
        (1, 64) if pair == Register::VCC || pair == Register::EXEC => pair.to_string(),
        (1, 64) if register.file == RegisterFile::Sgpr => {
            rewrite.warn("the mask takes the next SGPR too");
            match job.written(operand).strip_prefix("s[").and_then(|index| index.strip_suffix(']')) {
                Some(index) => format!("s[{index}:{index}+1]"),
                None => pair.to_string(),
            }
        }
        (1, 64) => return None,
        _ => return Some(()),
    };
    rewrite.replace(operand.range(), text);
    Some(())
}

/// From gfx10 `v_cmpx` writes only EXEC, so a move gives the old result its value.
fn drop_compare_result(job: &Job<'_>, result: &Operand, rewrite: &mut Rewrite) -> Option<()> {
    if job.target.major() < 10 {
        return Some(());
    }
    rewrite.replace(result.range().start..job.instruction.operand(Role::Src0)?.range().start, "");
    if result.value.register() != Some(Register::EXEC) {
        let end = job.instruction.range().end;
        let copy = match job.target.wave_size() {
            32 => format!("\ns_mov_b32 {}, exec_lo", job.part(result, 0, 1)?),
            _ => format!("\ns_mov_b64 {}, exec", job.written(result)),
        };
        rewrite.replace(end..end, copy);
    }
    Some(())
}

fn other_operand(job: &Job<'_>, operand: &Operand, rewrite: &mut Rewrite) -> Option<String> {
    const WITH_HALVES: Candidates = Candidates::since(11, 0);
    let (target, text) = (job.target, job.written(operand));
    match (operand.role, operand.value) {
        (Role::Soffset, Value::Integer(0))
            if text.starts_with('0')
                && job.instruction.is(Flags::BUFFER)
                && target.is_in(features::RESTRICTED_SOFFSET) =>
        {
            Some("null".to_owned())
        }
        (_, Value::Register(Register::NULL)) if !operand.access.writes() && !target.is_in(features::REGISTER_NULL) => {
            Some("0".to_owned())
        }
        (_, Value::Register(Register { half: Some(Half::Low), .. })) if !target.is_in(WITH_HALVES) => {
            if operand.access.writes() {
                rewrite.warn("the high half of the result may differ");
            }
            Some(text.replace(".l", ""))
        }
        (Role::Hwreg, _) if target.major() < 12 => Some(text.replace("HW_REG_WAVE_", "HW_REG_")),
        (Role::Modifier(Modifier::DppControl), Value::Integer(value)) => {
            let new = named::print(operand.role, value, job.instruction.opcode(), target)?;
            Some(format!("{}:{}", new.split_once(':')?.0, text.split_once(':')?.1))
        }
        _ => None,
    }
}
