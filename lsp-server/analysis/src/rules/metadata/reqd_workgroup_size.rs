//! Required work-group sizes that cannot be launched.

use super::workgroup_size_range::LARGEST_WORKGROUP;
use crate::diagnostic::{Report, Severity};
use crate::edit::{self, Editor};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "reqd-workgroup-size",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "`.reqd_workgroup_size` replaces the size that a launch asks for. An unused dimension is 1, not 0, \
        and the product must not exceed `.max_flat_workgroup_size`. The assembler checks neither, and the launch \
        fails or runs in another shape. Three zeros mean any size.",
    example: Example {
        replaces: "    .args:",
        bad: "    .reqd_workgroup_size: [ 256, 0, 0 ]\n    .args:",
        good: "    .reqd_workgroup_size: [ 256, 1, 1 ]\n    .args:",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(required) = kernel.triple(".reqd_workgroup_size").filter(|it| it.value != [0; 3]) else { return };
    let ([x, y, z], editor) = (required.value, Editor::new(kernel.model));
    if required.value.iter().any(|size| *size < 1) {
        let empty = required.entry.value.items().filter(|item| item.integer() < Some(1));
        report
            .at(required.span(), format!("a work-group of {x} × {y} × {z} has no work-items; an unused dimension is 1"))
            .fix("Change the unused dimensions to 1", edit::all(empty.map(|item| editor.replace(item, 1u64))));
        return;
    }
    let total = x.saturating_mul(y).saturating_mul(z);
    let maximum = kernel.integer(".max_flat_workgroup_size").filter(|it| (1..=LARGEST_WORKGROUP).contains(&it.value));
    let limit = maximum.map_or(LARGEST_WORKGROUP, |maximum| maximum.value);
    if total > limit {
        let message = format!("a work-group of {x} × {y} × {z} has {total} work-items, but the maximum is {limit}");
        let finding = report.at(required.span(), message);
        if let Some(maximum) = maximum {
            let edit = editor.replace(maximum.entry.value, total).filter(|_| total <= LARGEST_WORKGROUP);
            finding.label(maximum.span(), "the maximum").fix(format!("Raise the maximum to {total}"), edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule};

    #[test]
    fn zeros_and_products() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .reqd_workgroup_size: [0, 0, 0]
  - .reqd_workgroup_size: [64, 0, 1]
#                         ^^^^^^^^^^ warning: has no work-items
  - .reqd_workgroup_size: [64, 4, 4]
  - .reqd_workgroup_size: [64, 2, 2]
#                         ^ warning: has 256 work-items, but the maximum is 255
    .max_flat_workgroup_size: 255
  - .reqd_workgroup_size: [2048, 1, z]
",
        );
    }

    #[test]
    fn the_maximum_can_be_raised() {
        let required = ("    .args:", "    .reqd_workgroup_size: [64, 8, 1]\n    .args:");
        check_fix(&RULE, &[required], 0, false, &[required, (": 256", ": 512")]);
    }
}
