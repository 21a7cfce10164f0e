//! Explains a mnemonic, a modifier, a counter or a register.

use std::ops::Range;

use amdhsa_isa::{Candidates, Register, modifier_of, signatures};

use crate::asm::{Role, Token};
use crate::features::context::{Spot, instruction_named, register_named};
use crate::features::markdown::{self, code};

const MOST_REGISTERS: usize = 8;

/// For a word of an instruction that is no symbol.
pub(super) fn of_word(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let (name, _) = spot.instruction()?;
    let candidates = spot.model.candidates_at(spot.position);
    if word.role == Role::Mnemonic || word.text.starts_with("v_dual_") {
        let (name, suffix) = instruction_named(word.text)?;
        let (processor, written) = (spot.model.target().processor_name(), spot.read_instruction(None, candidates));
        let opcode = written.and_then(|it| it.instruction).map(|it| it.opcode());
        return Some(markdown::instruction(name, suffix, opcode, candidates, processor));
    }
    let modifier = modifier_of(word.text).map(amdhsa_isa::Role::Modifier);
    let mut parameters = signatures(name, candidates).into_iter().flat_map(|signature| signature.parameters);
    let listed = parameters.find(|it| Some(it.role) == modifier && it.text.contains(" to ")).map(|it| it.text);
    let range = range_by_trial(spot, word, candidates & name.candidates()).or(listed);
    Some(markdown::operand_word(word.text)? + &range.map(|it| format!("\n\n- Here: {it}")).unwrap_or_default())
}

/// The width and the sign of `offset:` depend on the whole instruction, and only its checks know them.
fn range_by_trial(spot: &Spot<'_>, word: Token<'_>, candidates: Candidates) -> Option<String> {
    let processor = Some(candidates).filter(|it| !it.is_empty() && word.text == "offset")?.preferred();
    let candidates = processor.alone().with_any_wave_size() & candidates;
    let takes = |value: &i64| {
        let reading = spot.read_instruction(Some((word.end(), &format!(":{value}"))), candidates);
        reading.is_some_and(|it| it.instruction.is_some() && it.faults.is_empty())
    };
    let most = (0..32).map(|bits| (1 << bits) - 1).take_while(takes).last()?;
    let least = (0..32).map(|bits| -1 << bits).take_while(takes).last().unwrap_or(0);
    let name = spot.model.target().processor_name().unwrap_or(processor.name());
    Some(format!("`offset:` {least} to {most} on {name}"))
}

/// For an operand that names a special register, or whose registers cannot be read off its text.
pub(super) fn of_registers(spot: &Spot<'_>) -> Option<(Range<usize>, String)> {
    let (operand, registers) = spot.registers()?;
    let written = spot.statement.slice(operand.clone());
    if register_named(written).is_some() {
        return Some((operand, markdown::operand_word(written)?));
    }
    let shown = |register: &Register| format!("`{register}`");
    let mut names: Vec<_> = registers.iter().take(MOST_REGISTERS).map(shown).collect();
    if let Some(last) = registers.last().filter(|_| registers.len() > MOST_REGISTERS) {
        names.push(format!("… {}", shown(last)));
    }
    Some((operand, format!("**{}** = {}", code(written), names.join(", "))))
}
