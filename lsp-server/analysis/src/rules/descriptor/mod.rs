//! Rules for kernel descriptors and targets: first what the assembler rejects, then what it never
//! compares, which is the metadata with the descriptor and with the processor.

mod code_object_version;
mod directive_range;
mod duplicate_descriptor;
mod duplicate_directive;
pub(crate) mod fixes;
mod invalid_target;
mod judge;
mod missing_directive;
mod unavailable_directive;
mod unknown_directive;
mod unresolved_value;

use super::Rule;
use crate::Analysis;
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[
    &invalid_target::RULE,
    &code_object_version::RULE,
    &duplicate_descriptor::RULE,
    &unknown_directive::RULE,
    &duplicate_directive::RULE,
    &missing_directive::RULE,
    &unavailable_directive::RULE,
    &directive_range::RULE,
    &unresolved_value::RULE,
];

/// The target directive from which the processor is known.
fn processor_span(analysis: &Analysis) -> Option<Span> {
    let first = analysis.assembly().directives.iter().take(16).find(|it| it.directive.name == ".amdgcn_target")?;
    (analysis.options().mcpu.is_none() && first.condition.is_certain()).then_some(first.operands_span)
}
