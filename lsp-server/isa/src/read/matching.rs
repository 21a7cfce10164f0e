//! Chooses the opcode that takes a line's operands, as `MatchInstructionImpl` does in LLVM 22.

use amdhsa_schemas::instructions::{Candidates, Flags, Name, Opcode, Role, Slot, SourceSyntax};
use amdhsa_syntax::asm::expression::Scope;

use super::line::{Line, Reading, Shape};
use super::{mismatch, suspicions};
use crate::checks;
use crate::fault::{Fault, Verdict};
use crate::instruction::{Instruction, Operands, SourceModifiers, Stored};

/// A candidate takes the first of its opcodes that fits, and then stands or falls with the checks of that one.
#[inline]
pub fn choose(mut line: Line<'_>, parsed: Verdict, scope: &dyn Scope) -> Reading {
    let candidates = parsed.candidates();
    let mut reading = Reading { instruction: None, candidates: Candidates::NONE, faults: Vec::new() };
    let (mut undecided, mut standing) = (candidates, None);
    'search: for (mnemonic, meant) in line.name.meanings() {
        for opcode in mnemonic.opcodes() {
            let having = opcode.candidates() & meant & undecided;
            if having.is_empty() {
                continue;
            }
            let fitting = fit(&mut line, opcode, having);
            if fitting.is_empty() {
                continue;
            }
            let mut instruction = bind(&line, opcode, fitting);
            let mut verdict = Verdict::new(fitting);
            verdict.processor = parsed.processor;
            checks::check(&instruction, line.text, &mut verdict);
            suspicions::check(&instruction, &line, &mut verdict);
            let accepting = verdict.candidates();
            // What the short dual encoding cannot hold is tried in the long one.
            undecided -= if opcode.flags() & (Flags::VOPD | Flags::VOPD3) == Flags::VOPD { accepting } else { fitting };
            reading.candidates |= accepting;
            // The likeliest that accepts the line speaks for all, or else the likeliest that got this far.
            let (speaker, is_accepted) = if accepting.is_empty() { (fitting, false) } else { (accepting, true) };
            let speaker = speaker.preferred();
            let is_better = standing.is_none_or(|(earlier, was_accepted): (Candidates, bool)| {
                (is_accepted && !was_accepted)
                    || (is_accepted == was_accepted && (earlier | speaker.alone()).preferred() == speaker)
            });
            if is_better {
                standing = Some((speaker.alone(), is_accepted));
                instruction.candidate = speaker;
                (reading.instruction, reading.faults) = (Some(instruction), verdict.into_faults());
            }
            if undecided.is_empty() {
                break 'search;
            }
        }
    }
    if reading.instruction.is_none() {
        reading.faults.push(mismatch::explain(&mut line, scope, candidates));
    }
    prepend(parsed.into_faults(), &mut reading.faults);
    reading
}

#[inline]
fn prepend(earlier: Vec<Fault>, faults: &mut Vec<Fault>) {
    if !earlier.is_empty() {
        faults.splice(0..0, earlier);
    }
}

#[inline]
fn bind(line: &Line<'_>, opcode: Opcode, candidates: Candidates) -> Instruction {
    let mut instruction = Instruction {
        stored: Operands::from_slice(&line.operands),
        start: line.mnemonic.start as u32,
        length: (line.end - line.mnemonic.start) as u16,
        opcode,
        candidate: candidates.preferred(),
        mnemonic_length: line.mnemonic.len() as u8,
    };
    instruction.settle_access();
    instruction
}

/// Those of the candidates for which the opcode takes the operands. It notes the slot of each in the line.
#[inline]
pub fn fit(line: &mut Line<'_>, opcode: Opcode, mut candidates: Candidates) -> Candidates {
    if !has_outline(line, opcode) {
        return Candidates::NONE;
    }
    let (slots, mut next) = (opcode.slots(), 0);
    for (position, (shape, operand)) in line.shapes.iter().zip(&mut line.operands).enumerate() {
        loop {
            let Some(slot) = slots.get(next) else { return Candidates::NONE };
            next += 1;
            let taking = taking(slot, shape, operand) & candidates;
            if !taking.is_empty() {
                (operand.slot, operand.access, candidates) = (next as u8 - 1, slot.access, taking);
                if let Some(syntax) = syntax_needed(operand).filter(|syntax| *syntax != slot.class().syntax) {
                    candidates &= parsing(line.name, position, syntax);
                }
                break;
            } else if !slot.is_optional {
                return Candidates::NONE;
            }
        }
    }
    if slots.iter().skip(next).all(|slot| slot.is_optional) { candidates } else { Candidates::NONE }
}

/// Whether the suffix, the `::` and the brackets of the line are those of the opcode.
#[inline]
pub fn has_outline(line: &Line<'_>, opcode: Opcode) -> bool {
    let addresses = || opcode.slots().iter().filter(|slot| slot.role == Role::Vaddr).count();
    opcode.suffixes().contains(line.suffix)
        && (!opcode.is(Flags::VOPD | Flags::IMAGE)
            || (opcode.second() == line.second && addresses().max(1) == line.addresses.max(1)))
}

/// The wave sizes with which the slot takes the operand.
#[inline(always)]
pub fn taking(slot: &Slot, shape: &Shape, operand: &Stored) -> Candidates {
    let class = slot.class();
    let all_if = |holds: bool, those: Candidates| if holds { those } else { Candidates::NONE };
    if let Some(role) = shape.role {
        let is_in_range = || operand.value().integer().is_none_or(|value| class.range.contains(&value));
        return all_if(role == slot.role && class.wave64.intersects(shape.kinds) && is_in_range(), Candidates::ALL);
    } else if slot.is_second != shape.is_second {
        return Candidates::NONE;
    } else if syntax_needed(operand).is_some() {
        return all_if(class.modified.intersects(shape.kinds), Candidates::ALL);
    }
    all_if(class.wave64.intersects(shape.kinds), Candidates::WAVE64)
        | all_if(class.wave32.intersects(shape.kinds), Candidates::WAVE32)
}

#[inline(always)]
pub fn syntax_needed(operand: &Stored) -> Option<SourceSyntax> {
    if operand.modifiers.intersects(SourceModifiers::NEG | SourceModifiers::ABS) {
        Some(SourceSyntax::Float)
    } else if operand.modifiers.contains(SourceModifiers::SEXT) {
        Some(SourceSyntax::Integer)
    } else {
        None
    }
}

/// A source modifier is parsed if any opcode of the mnemonic has such at that place, whichever is then chosen.
pub fn parsing(name: Name, position: usize, syntax: SourceSyntax) -> Candidates {
    let parses = |opcode: &Opcode| opcode.slots().get(position).is_some_and(|slot| slot.class().syntax == syntax);
    name.opcodes(Candidates::ALL)
        .filter(|(opcode, _)| parses(opcode))
        .fold(Candidates::NONE, |all, (_, those)| all | those)
}
