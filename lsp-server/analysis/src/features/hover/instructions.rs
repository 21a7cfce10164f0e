//! Explains a mnemonic, a modifier, a counter or a register.

use std::ops::Range;

use amdhsa_isa::{Register, modifier_of, signatures};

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
        return Some(markdown::instruction(name, suffix, candidates, spot.model.target().processor_name()));
    }
    let modifier = modifier_of(word.text).map(amdhsa_isa::Role::Modifier);
    let mut parameters = signatures(name, candidates).into_iter().flat_map(|signature| signature.parameters);
    let range = parameters.find(|it| Some(it.role) == modifier && it.text.contains(" to "));
    Some(markdown::operand_word(word.text)? + &range.map(|it| format!("\n\n- Here: {}", it.text)).unwrap_or_default())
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
