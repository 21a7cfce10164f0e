//! Rules for kernel descriptors and targets: first what the assembler rejects, then what it never
//! compares, which is the metadata with the descriptor and with the processor.

mod code_object_version;
mod directive_range;
mod duplicate_descriptor;
mod duplicate_directive;
mod dynamic_stack_mismatch;
mod group_segment_limit;
mod group_segment_mismatch;
mod invalid_target;
mod judge;
mod kernarg_pointer_disabled;
mod kernarg_size_mismatch;
mod max_workgroup_does_not_fit;
mod missing_directive;
mod missing_target;
mod pair;
mod preload_outside_segment;
mod preloaded_sgprs_not_counted;
mod private_segment_mismatch;
mod scratch_disabled;
mod sgpr_count;
mod target_mismatch;
#[cfg(test)]
mod testing;
mod unavailable_directive;
pub(super) mod unknown_directive;
mod unresolved_value;
mod vgpr_count;
mod wavefront_size;
mod wgp_mode_mismatch;
mod workgroup_does_not_fit;
mod wrong_triple;

use amdhsa_schemas::{Format, Processor, processors};

use super::Rule;
use crate::Model;
use crate::diagnostic::Finding;
use crate::model::Kernel;
use crate::text::Span;

pub(super) const RULES: &[&Rule] = &[
    &invalid_target::RULE,
    &wrong_triple::RULE,
    &code_object_version::RULE,
    &duplicate_descriptor::RULE,
    &unknown_directive::RULE,
    &duplicate_directive::RULE,
    &missing_directive::RULE,
    &unavailable_directive::RULE,
    &directive_range::RULE,
    &unresolved_value::RULE,
    &kernarg_size_mismatch::RULE,
    &kernarg_pointer_disabled::RULE,
    &preload_outside_segment::RULE,
    &preloaded_sgprs_not_counted::RULE,
    &group_segment_limit::RULE,
    &group_segment_mismatch::RULE,
    &private_segment_mismatch::RULE,
    &scratch_disabled::RULE,
    &dynamic_stack_mismatch::RULE,
    &wavefront_size::RULE,
    &workgroup_does_not_fit::RULE,
    &max_workgroup_does_not_fit::RULE,
    &vgpr_count::RULE,
    &sgpr_count::RULE,
    &wgp_mode_mismatch::RULE,
    &target_mismatch::RULE,
    &missing_target::RULE,
];

/// A file names its target at the top, so a check of one kernel or block looks no further.
const FIRST_DIRECTIVES: usize = 16;

/// The processors that a kernel may be built for, the newest first. None stands in for one that is later than all.
fn processors_of(kernel: &Kernel<'_>) -> impl Iterator<Item = &'static Processor> {
    let described = kernel.descriptor.map(|descriptor| descriptor.resolved.possible_processors().rev());
    let others = kernel.target().processor.map_or(processors(), std::slice::from_ref);
    let others = described.is_none().then_some(others.iter().rev());
    let has_facts = kernel.target().later.is_none();
    described.into_iter().flatten().chain(others.into_iter().flatten()).filter(move |_| has_facts)
}

/// Whether the file has a descriptor or a block that only HSA takes.
fn needs_hsa(model: &Model) -> bool {
    !model.descriptors().is_empty() || model.blocks().iter().any(|block| block.format != Format::Pal)
}

/// Points at the place from which the processor is known, unless that is a flag.
fn label_processor(model: &Model, finding: &mut Finding) {
    let in_metadata = || Some(model.blocks().first()?.root()?.get("amdhsa.target")?.span());
    let is_from_file = model.options().mcpu.is_none() && model.target().processor.is_some();
    if let Some(span) = target_directive(model).or_else(in_metadata).filter(|_| is_from_file) {
        finding.label(span, "the processor is named here");
    } else if model.options().mcpu.is_some() {
        finding.message += &format!("; the processor comes from {}", model.options().origins.name("mcpu"));
    }
}

/// The target directive from which the processor is known.
fn target_directive(model: &Model) -> Option<Span> {
    let first =
        model.assembly().directives.iter().take(FIRST_DIRECTIVES).find(|it| it.directive.name == ".amdgcn_target")?;
    (model.options().mcpu.is_none() && first.condition.is_certain()).then_some(first.operands_span)
}
