//! Code that takes a field out of the packed work-item id that the hardware does not fill.

use amdhsa_schemas::Feature;

use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::{Kernel, WorkItemRead};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "workitem-id-disabled",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "On gfx90a, gfx942, gfx950 and from gfx11 on, `v0` holds the work-item ids X, Y and Z in ten bits \
        each. The hardware fills Y only if `.amdhsa_system_vgpr_workitem_id` is at least 1, and Z only if it is 2. The \
        assembler does not notice code that takes out a field that is not filled. Nothing is reported for a \
        dimension that `.reqd_workgroup_size` fixes at 1, and a field whose value goes nowhere gets only a hint.",
    example: Example {
        replaces: "  s_endpgm\n…\n.end_amdhsa_kernel",
        bad: "  v_bfe_u32 v1, v0, 10, 10\n  ds_write_b32 v0, v1\n  s_endpgm\n…\n.end_amdhsa_kernel",
        good: "  v_bfe_u32 v1, v0, 10, 10\n  ds_write_b32 v0, v1\n  s_endpgm\n…\n  .amdhsa_system_vgpr_workitem_id 1\n.end_amdhsa_kernel",
    },
};

const DIRECTIVE: &str = "system_vgpr_workitem_id";

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let descriptor = kernel.descriptor.filter(|it| !it.code.work_item_reads.is_empty() && !it.condition.is_uncalled());
    let Some((descriptor, enabled)) = descriptor.and_then(|it| Some((it, it.resolved.value(DIRECTIVE)?))) else {
        return;
    };
    let required = kernel.triple(".reqd_workgroup_size").map(|sizes| sizes.value);
    let is_unfilled = |read: &&WorkItemRead| {
        u64::from(read.axis) > enabled && required.is_none_or(|sizes| sizes.get(usize::from(read.axis)) != Some(&1))
    };
    let highest = descriptor
        .code
        .work_item_reads
        .iter()
        .filter(is_unfilled)
        .rev()
        .max_by_key(|read| (read.has_effect, read.axis));
    let is_packed = || descriptor.resolved.possible_processors().all(|it| it.has(Feature::PackedWorkitemId));
    if let Some(&WorkItemRead { axis, span, has_effect }) = highest.filter(|_| is_packed()) {
        let (name, given) = (if axis == 1 { 'Y' } else { 'Z' }, if enabled == 0 { "X" } else { "X and Y" });
        let edit = Editor::new(kernel.model).set_directive(descriptor, DIRECTIVE, axis.into());
        report
            .at(span, format!("this reads the work-item id {name}, but the descriptor enables only {given}"))
            .severity(if has_effect { Severity::Warning } else { Severity::Hint })
            .label(descriptor.span_of(DIRECTIVE), format!("`.amdhsa_{DIRECTIVE}` is {enabled}"))
            .fix(format!("Set `.amdhsa_{DIRECTIVE}` to {axis}"), edit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{analyse, check_rule, check_sample, sample_with};

    const READS: (&str, &str) = ("  s_endpgm", "  v_bfe_u32 v1, v0, 10, 10\n  v_lshrrev_b32 v2, 20, v0\n  s_endpgm");

    #[test]
    fn the_highest_axis_is_the_one_mistake() {
        check_sample(&[READS], &[(&RULE, "v_lshrrev_b32 v2, 20, v0", "id Z, but the descriptor enables only X")]);
    }

    #[test]
    fn a_field_that_goes_nowhere_is_only_a_hint() {
        let severity = |end: &str| analyse(&sample_with(&[READS, ("s_endpgm", end)])).diagnostics()[0].severity;
        assert_eq!(severity("s_endpgm"), Severity::Hint);
        assert_eq!(severity("ds_write_b32 v0, v1\n  s_endpgm"), Severity::Warning);
    }

    #[test]
    fn a_dimension_of_one_is_rightly_read_as_zero() {
        check_sample(&[READS, ("    .args:", "    .reqd_workgroup_size: [256, 1, 1]\n    .args:")], &[]);
    }

    #[test]
    fn an_unknown_processor_may_not_pack_the_ids() {
        let unnamed = [(".amdgcn_target", ";"), ("amdhsa.target", "#"), (".amdhsa_accum_offset", ";"), READS];
        check_rule(&RULE, &sample_with(&unnamed));
    }
}
