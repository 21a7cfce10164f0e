//! A kernarg segment with no arguments declared in it.

use super::layout::declare;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::metadata::{is_left_out, may_be_cut_short};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Kind;

pub(super) const RULE: Rule = Rule {
    name: "missing-args",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "HIP and OpenCL copy only the arguments that `.args` declares, even when the host hands over one \
        packed buffer. With no list, the kernel receives nothing. The assembler accepts this.",
    example: Example { replaces: LIST, bad: "", good: LIST },
};

const LIST: &str = "    .args:
      - { .name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: count, .offset: 8, .size: 4, .value_kind: by_value }
";

/// Whether the segment has bytes, and the kernel surely declares no argument in them.
pub(in crate::rules) fn are_missing(kernel: &Kernel<'_>) -> bool {
    if !kernel.arguments.is_empty() || kernel.integer(".kernarg_segment_size").is_none_or(|size| size.value <= 0) {
        return false;
    }
    let is_missing = match kernel.entry(".args") {
        Some(list) if list.value.kind() == Kind::Scalar => false,
        Some(list) => list.has_colon() && kernel.is_layout_known() && !kernel.node.is_damaged(),
        None => is_left_out(kernel.model, kernel.node, &["amdhsa.kernels"], ".args"),
    };
    is_missing && !may_be_cut_short(kernel)
}

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(segment) = kernel.integer(".kernarg_segment_size").filter(|_| are_missing(kernel)) else { return };
    let list = kernel.entry(".args");
    let key = if kernel.is_v2() { "Args" } else { ".args" };
    let lack = if list.is_some() { format!("`{key}` is empty") } else { format!("there is no `{key}`") };
    let finding = report.at(
        segment.span(),
        format!("the kernarg segment has {} bytes, but {lack}, so nothing is passed", segment.value),
    );
    if let Some(load) = kernel.code().and_then(|code| code.loads.first()) {
        finding.label(load.span, "the code loads arguments here");
    }
    if !kernel.is_v2() {
        let edits = declare(kernel, &(0..segment.value), "by_value").unwrap_or_default();
        finding.fix(format!("Declare the {} bytes as one argument", segment.value), edits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample};

    #[test]
    fn the_loads_are_not_reported_as_well() {
        check_sample(&[(LIST, "")], &[(&RULE, "16", "there is no `.args`")]);
        check_sample(&[(LIST, "    .args: []\n")], &[(&RULE, "16", "`.args` is empty")]);
        let whole = "    .args:\n      - { .offset: 0, .size: 16, .value_kind: by_value }\n";
        check_fix(&RULE, &[(LIST, "")], 0, false, &[(LIST, whole)]);
    }

    #[test]
    fn an_empty_segment_needs_none_and_an_unknown_list_may_have_some() {
        check_rule(&RULE, "amdhsa.kernels:\n- .kernarg_segment_size: 0\n");
        let entry = "amdhsa.kernels:\n- { .kernarg_segment_size: 8, .args: \\list }";
        check_rule(&RULE, &format!(".macro m list\n.amdgpu_metadata\n{entry}\n.end_amdgpu_metadata\n.endm\n"));
    }
}
