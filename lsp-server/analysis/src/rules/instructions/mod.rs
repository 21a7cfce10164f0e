//! The assembler's verdict on instructions. The model finds these faults as it reads the code.

pub(crate) mod branch_out_of_range;
pub(crate) mod invalid_modifier;
pub(crate) mod invalid_operand;
pub(crate) mod misspelt_register;
pub(crate) mod operand_conflict;
pub(crate) mod outdated_instruction;
#[cfg(test)]
mod tests;
pub(crate) mod truncated_value;
pub(crate) mod unavailable_instruction;
pub(crate) mod undefined_label;
pub(crate) mod unknown_instruction;

use super::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &unknown_instruction::RULE,
    &unavailable_instruction::RULE,
    &outdated_instruction::RULE,
    &invalid_operand::RULE,
    &invalid_modifier::RULE,
    &operand_conflict::RULE,
    &truncated_value::RULE,
    &misspelt_register::RULE,
    &undefined_label::RULE,
    &branch_out_of_range::RULE,
];
