//! Limits on the work-group size that no launch can meet.

use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Kernel;
use crate::model::occupancy::MAX_WORKGROUP_SIZE;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "workgroup-size-range",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "A work-group has from 1 to 1024 work-items. The assembler accepts any `.max_flat_workgroup_size`, \
        but with 0 the code object fails to load, and a launch of more than 1024 fails.",
    example: Example {
        replaces: ".max_flat_workgroup_size: 256",
        bad: ".max_flat_workgroup_size: 2048",
        good: ".max_flat_workgroup_size: 1024",
    },
};

pub(super) const LARGEST_WORKGROUP: i128 = MAX_WORKGROUP_SIZE as i128;

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(size) = kernel.integer(".max_flat_workgroup_size") else { return };
    // In V2 the key is optional, and 0 stands for its absence.
    let smallest = if kernel.is_v2() { 0 } else { 1 };
    if !(smallest..=LARGEST_WORKGROUP).contains(&size.value) {
        let meant = if size.value > 0 { LARGEST_WORKGROUP } else { 256 };
        report
            .at(
                size.span(),
                format!("`{}` must be from 1 to {LARGEST_WORKGROUP}, but is {}", size.entry.name(), size.value),
            )
            .fix(format!("Change to {meant}"), Editor::new(kernel.model).replace(size.entry.value, meant));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn both_ends_of_the_range() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .max_flat_workgroup_size: 0
#                             ^ warning: from 1 to 1024, but is 0
  - .max_flat_workgroup_size: 1
  - .max_flat_workgroup_size: 1024
  - .max_flat_workgroup_size: 1025
#                             ^^^^ warning: but is 1025
  - .max_flat_workgroup_size: many
",
        );
    }
}
