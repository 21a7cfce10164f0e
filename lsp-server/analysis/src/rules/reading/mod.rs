//! Rules that are reported while the text is read.

pub(crate) mod assembler_syntax;
pub(crate) mod block_structure;
pub(crate) mod comment_cuts_text;
pub(crate) mod duplicate_key;
pub(crate) mod duplicate_symbol;
pub(crate) mod error_directive;
pub(crate) mod ignored_text;
pub(crate) mod limit_exceeded;
pub(crate) mod missing_include;
pub(crate) mod misspelt_symbol;
pub(crate) mod yaml_syntax;

use amdhsa_syntax::fault::{Fault, FaultKind};

use super::{Rule, instructions};
use crate::diagnostic::{Finding, Severity};

pub(crate) const RULES: &[&Rule] = &[
    &block_structure::RULE,
    &assembler_syntax::RULE,
    &error_directive::RULE,
    &duplicate_symbol::RULE,
    &misspelt_symbol::RULE,
    &missing_include::RULE,
    &yaml_syntax::RULE,
    &duplicate_key::RULE,
    &comment_cuts_text::RULE,
    &ignored_text::RULE,
    &limit_exceeded::RULE,
];

/// A fault of the text, under the rule for its kind.
pub(crate) fn finding(fault: &Fault) -> Finding {
    let rule = match fault.kind {
        FaultKind::Statement => &assembler_syntax::RULE,
        FaultKind::BlockStructure => &block_structure::RULE,
        FaultKind::MissingInclude => &missing_include::RULE,
        FaultKind::UnknownDirective => &super::descriptor::unknown_directive::RULE,
        FaultKind::ErrorDirective => &error_directive::RULE,
        FaultKind::DuplicateSymbol => &duplicate_symbol::RULE,
        FaultKind::MisspeltSymbol => &misspelt_symbol::RULE,
        FaultKind::Yaml => &yaml_syntax::RULE,
        FaultKind::DuplicateKey => &duplicate_key::RULE,
        FaultKind::IgnoredText => &ignored_text::RULE,
        FaultKind::UnknownInstruction => &instructions::unknown_instruction::RULE,
        FaultKind::UnavailableInstruction => &instructions::unavailable_instruction::RULE,
        FaultKind::OutdatedInstruction => &instructions::outdated_instruction::RULE,
        FaultKind::InvalidOperand => &instructions::invalid_operand::RULE,
        FaultKind::InvalidModifier => &instructions::invalid_modifier::RULE,
        FaultKind::OperandConflict => &instructions::operand_conflict::RULE,
        FaultKind::TruncatedValue => &instructions::truncated_value::RULE,
        FaultKind::MisspeltRegister => &instructions::misspelt_register::RULE,
        FaultKind::UndefinedLabel => &instructions::undefined_label::RULE,
        FaultKind::BranchOutOfRange => &instructions::branch_out_of_range::RULE,
        FaultKind::Limit => &limit_exceeded::RULE,
        FaultKind::CommentCutsText => &comment_cuts_text::RULE,
    };
    let Fault { at, message, labels, fixes, .. } = fault.clone();
    let severity = if fault.is_tolerated { Severity::Warning } else { rule.severity };
    Finding { rule, severity, at, message, labels, fixes }
}

#[cfg(test)]
mod assembly_tests;
#[cfg(test)]
mod directive_tests;
#[cfg(test)]
mod preprocessor_tests;
#[cfg(test)]
mod yaml_tests;
