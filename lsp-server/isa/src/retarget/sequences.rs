//! Replaces an instruction that the target lacks by others, or by none.

use amdhsa_schemas::instructions::{Modifier, NumberType, Role};
use amdhsa_schemas::retarget::{Sequence, retargeting};
use amdhsa_syntax::asm::Cursor;

use super::job::{Job, Rewrite};
use super::respell;
use crate::instruction::{Operand, Value};
use crate::register::Register;
use crate::register_set::RegisterSet;

/// A line in the spelling of any processor.
struct Step {
    line: String,
    /// The registers that must still have the value that they had before the first step.
    inputs: RegisterSet,
}

pub(super) fn rewrite(job: &Job<'_>) -> Option<Rewrite> {
    let (instruction, operands) = (&job.instruction, job.instruction.operands().collect::<Vec<_>>());
    let applies = |row: &&Sequence| {
        let has_value = |(place, value): (usize, i64)| {
            let is_constant = |it: &Operand| it.role == Role::SendMsg || is_plain_number(job.written(it));
            operands.get(place).is_some_and(|it| it.value == Value::Integer(value) && is_constant(it))
        };
        row.from.iter().any(|name| name == instruction.mnemonic().name())
            && instruction.candidate().is_in(row.on)
            && row.when.is_none_or(has_value)
            && (row.drops_modifiers || keeps_modifiers(job, row))
            && operands.iter().all(|operand| operand.role != Role::Sdst)
    };
    retargeting().sequences.iter().filter(applies).find_map(|row| {
        let steps = row.to.iter().map(|template| fill(job, template, &operands)).collect::<Option<Vec<_>>>()?;
        let mut rewrite = join(job, steps, row.either_order)?;
        row.caveat.iter().for_each(|caveat| rewrite.warn(caveat));
        Some(rewrite)
    })
}

fn keeps_modifiers(job: &Job<'_>, row: &Sequence) -> bool {
    let has = |gap: &str| row.to.iter().any(|line| line.contains(gap));
    job.instruction.all_operands().filter_map(|operand| operand.role.modifier()).all(|modifier| match modifier {
        Modifier::OpSel | Modifier::OpSelHi | Modifier::NegLo | Modifier::NegHi if has(".lo") => true,
        _ => has("$modifiers"),
    })
}

/// The halves of a dual instruction, one after the other.
pub(super) fn split_dual(job: &Job<'_>) -> Option<Rewrite> {
    let instruction = &job.instruction;
    let halves = [instruction.mnemonic(), instruction.opcode().second()?];
    if instruction.all_operands().any(|operand| operand.role.modifier().is_some()) {
        return None;
    }
    let steps = halves.into_iter().zip([false, true]).map(|(mnemonic, is_second)| {
        let operands: Vec<Operand> = instruction.operands().filter(|it| it.slot.is_second == is_second).collect();
        let mut texts: Vec<&str> = operands.iter().map(|operand| job.written(operand)).collect();
        if mnemonic.name().contains("cndmask") && texts.len() == 3 {
            texts.push("vcc_lo");
        }
        let inputs = operands.iter().filter(|it| it.access.reads()).filter_map(|it| it.value.register()).collect();
        Step { line: format!("{} {}", mnemonic.name().replace("dual_", ""), texts.join(", ")), inputs }
    });
    // With an unknown register, one half might overwrite a source of the other.
    join(job, steps.collect(), true)
        .filter(|_| instruction.operands().all(|it| !matches!(it.value, Value::Unknown | Value::UnknownRegister(_))))
}

fn join(job: &Job<'_>, mut steps: Vec<Step>, either_order: bool) -> Option<Rewrite> {
    in_order(job, &steps).or_else(|| {
        steps.reverse();
        in_order(job, &steps).filter(|_| either_order)
    })
}

/// Puts each step in the target's spelling, and sees that none overwrites an input of a later one.
fn in_order(job: &Job<'_>, steps: &[Step]) -> Option<Rewrite> {
    let (mut rewrite, mut lines, mut overwritten) = (Rewrite::default(), Vec::new(), RegisterSet::EMPTY);
    for step in steps {
        let mut line = step.line.clone();
        if job.accepted(&line).is_none() {
            let inner = Job::new(Cursor::new(&step.line, 0), job.scope, job.target.alone())?;
            let respelt = respell::rewrite(&inner)?;
            line = inner.applied(&respelt);
            respelt.caveats.into_iter().for_each(|caveat| rewrite.warn(caveat));
        }
        if overwritten.intersects(&step.inputs) {
            return None;
        }
        overwritten |= job.accepted(&line)?.writes();
        lines.push(line);
    }
    rewrite.replace(job.instruction.range(), lines.join("\n"));
    Some(rewrite)
}

fn fill(job: &Job<'_>, template: &str, operands: &[Operand]) -> Option<Step> {
    let modifiers = job.instruction.all_operands().skip(operands.len()).map(|modifier| job.written(&modifier));
    let modifiers = modifiers.collect::<Vec<_>>().join(" ");
    let mut pieces = template.split('$');
    let mut step = Step { line: pieces.next()?.to_owned(), inputs: RegisterSet::EMPTY };
    for piece in pieces {
        let (gap, rest) = piece.split_at(piece.find([',', ' ', '+']).unwrap_or(piece.len()));
        if gap == "modifiers" {
            step.line += &modifiers;
        } else {
            let (place, selector) = gap.split_once('.').unwrap_or((gap, ""));
            let operand = operands.get(place.parse::<usize>().ok()?)?;
            let (text, register) = select(job, operand, selector)?;
            step.line += &text;
            if let Some(register) = register.filter(|_| operand.role != Role::Dst) {
                step.inputs.insert(register);
            }
        }
        step.line += rest;
    }
    step.line.truncate(step.line.trim_end().len());
    Some(step)
}

fn is_plain_number(text: &str) -> bool {
    let digits = text.trim_start_matches('-');
    digits.starts_with(|first: char| first.is_ascii_digit()) && digits.bytes().all(amdhsa_syntax::asm::is_word_byte)
}

/// The text of an operand or of a part of it, and the registers in that.
fn select(job: &Job<'_>, operand: &Operand, selector: &str) -> Option<(String, Option<Register>)> {
    let text = job.written(operand);
    let extended = |value: i64| {
        let is_kept = operand.value == Value::Integer(value);
        (is_kept || is_plain_number(text)).then(|| (if is_kept { text.to_owned() } else { value.to_string() }, None))
    };
    match selector {
        "" if matches!(operand.value, Value::Unknown | Value::UnknownRegister(_)) => None,
        "" => Some((text.to_owned(), operand.value.register())),
        "signed" => extended((operand.value.integer()? as i16).into()),
        "unsigned" => extended((operand.value.integer()? as u16).into()),
        "lo" => packed_half(job, operand, Modifier::OpSel, Modifier::NegLo),
        "hi" => packed_half(job, operand, Modifier::OpSelHi, Modifier::NegHi),
        _ => {
            let (first, last) = selector.split_once('-').unwrap_or((selector, selector));
            let (first, last): (u8, u8) = (first.parse().ok()?, last.parse().ok()?);
            words(job, operand, first, last - first + 1)
        }
    }
}

/// Some of the 32-bit words of a register tuple, or one of a number.
fn words(job: &Job<'_>, operand: &Operand, first: u8, count: u8) -> Option<(String, Option<Register>)> {
    if let Some(whole) = operand.value.register() {
        let part = Register::new(whole.file, whole.first + u16::from(first), count);
        return Some((job.part(operand, first, count)?, Some(part)));
    }
    let text = Some(job.written(operand)).filter(|text| is_plain_number(text))?;
    let bits = match (operand.value, operand.slot.number_type) {
        // Only the low half of a packed source holds the constant.
        (_, NumberType::Packed32) => return (first == 0).then(|| (text.to_owned(), None)),
        // Whether a literal with its top bit set is extended by its sign differs between generations.
        (Value::Integer(integer @ -16..=0x7fff_ffff), _) => integer,
        (Value::Float(float), _) => float.to_bits() as i64,
        _ => return None,
    };
    let word = (bits >> (32 * first)) as i32;
    Some((if (-16..=64).contains(&word) { word.to_string() } else { format!("{word:#x}") }, None))
}

fn packed_half(
    job: &Job<'_>,
    operand: &Operand,
    selector: Modifier,
    negator: Modifier,
) -> Option<(String, Option<Register>)> {
    let source = Role::SOURCES.iter().position(|role| *role == operand.role)?;
    let bit = |modifier: Modifier| match job.instruction.modifier(modifier) {
        Some(bits) => Some(bits.value.integer()? >> source & 1 == 1),
        None => Some(modifier == Modifier::OpSelHi),
    };
    let (text, register) = words(job, operand, bit(selector)?.into(), 1)?;
    Some((if bit(negator)? { format!("neg({text})") } else { text }, register))
}
