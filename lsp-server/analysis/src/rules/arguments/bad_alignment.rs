//! Alignments that are not a power of two.

use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "bad-alignment",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "`.kernarg_segment_align` and `.pointee_align` are in bytes, not exponents, and must be powers of two. \
        The assembler accepts any number, and the runtime then rounds wrongly.",
    example: Example {
        replaces: ".kernarg_segment_align: 8",
        bad: ".kernarg_segment_align: 12",
        good: ".kernarg_segment_align: 16",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let pointees = kernel.arguments.iter().filter_map(|argument| argument.integer(".pointee_align"));
    // In V2, 0 stands for the key's absence, and each argument has an alignment of its own.
    let pointees = pointees.filter(|alignment| !kernel.is_v2() || alignment.value != 0);
    let own = kernel.arguments.iter().filter(|_| kernel.is_v2()).filter_map(|argument| {
        let entry = argument.node.entry("Align")?;
        Some(crate::model::Field { value: entry.value.integer()?, entry })
    });
    for alignment in kernel.integer(".kernarg_segment_align").into_iter().chain(pointees).chain(own) {
        let value = u64::try_from(alignment.value).unwrap_or(0);
        if !value.is_power_of_two() {
            let message = format!("`{}` must be a power of two, but is {}", alignment.entry.name(), alignment.value);
            let meant = value.max(4).checked_next_power_of_two().unwrap_or(8);
            let edit = Editor::new(kernel.model).replace(alignment.entry.value, meant);
            report.at(alignment.span(), message).fix(format!("Change to {meant}"), edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn powers_of_two_alone() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .kernarg_segment_align: 0
#                           ^ warning: must be a power of two, but is 0
    .args: [{ .pointee_align: 1 }, { .pointee_align: 3 }, { .pointee_align: ALIGN }]
#                                                    ^ warning: `.pointee_align` must be
  - .kernarg_segment_align: 4
",
        );
        check_rule(
            &RULE,
            "Version: [1, 0]\nKernels:\n- Args: [{ Align: 6, PointeeAlign: 0 }]\n#                 ^ warning: `Align`\n",
        );
    }
}
