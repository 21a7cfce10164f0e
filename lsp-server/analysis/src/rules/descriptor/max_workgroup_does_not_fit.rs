//! A largest work-group size that the kernel's VGPRs leave no room for.

use super::pair::fix_field;
use super::workgroup_does_not_fit::report_overflow;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "max-workgroup-does-not-fit",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "`.max_flat_workgroup_size` allows a work-group whose waves do not fit in the VGPRs of one compute \
        unit. Smaller launches work. One of this size passes the runtime's check and ends in a queue error.",
    example: Example {
        replaces: "  .amdhsa_next_free_vgpr 8\n…\n    .max_flat_workgroup_size: 256",
        bad: "  .amdhsa_next_free_vgpr 256\n…\n    .max_flat_workgroup_size: 1024",
        good: "  .amdhsa_next_free_vgpr 256\n…\n    .max_flat_workgroup_size: 512",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let is_free = || {
        kernel.entry(".reqd_workgroup_size").is_none()
            || kernel.triple(".reqd_workgroup_size").is_some_and(|sizes| sizes.value == [0; 3])
    };
    if let Some(size) = kernel.integer(".max_flat_workgroup_size").filter(|_| is_free())
        && let Some((most, finding)) = report_overflow(kernel, size.value.try_into().unwrap_or(0), size.span(), report)
    {
        fix_field(kernel, &size, most, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{NO_ACCUM_OFFSET, UNKNOWN, check};

    const LARGEST: (&str, &str) = ("size: 256", "size: 1024");
    const VGPRS: (&str, &str) = ("next_free_vgpr 8", "next_free_vgpr 256");

    #[test]
    fn the_largest_size_must_fit() {
        check(&[LARGEST, VGPRS], "hint max-workgroup-does-not-fit: 512 work-items, not 1024");
        let wave32 = [LARGEST, VGPRS, NO_ACCUM_OFFSET, ("gfx942", "gfx1250"), ("size: 64", "size: 32")];
        check(&wave32, "hint max-workgroup-does-not-fit: 512 work-items");
    }

    #[test]
    fn a_required_size_takes_its_place() {
        check(&[VGPRS, ("size: 256", "size: 1024\n    .reqd_workgroup_size: [ 256, 1, 1 ]")], "");
    }

    #[test]
    fn an_unknown_count_may_fit() {
        check(&[UNKNOWN, LARGEST, (VGPRS.0, "next_free_vgpr UNKNOWN")], "");
    }
}
