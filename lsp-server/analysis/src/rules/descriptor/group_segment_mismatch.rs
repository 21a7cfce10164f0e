//! A descriptor and an entry that disagree on the size of LDS.

use super::group_segment_limit;
use super::pair::Pair;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "group-segment-mismatch",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "HIP and OpenCL allocate the LDS that the metadata asks for, and programs that call HSA directly \
        what the descriptor does. The one with the smaller size gives wrong results and no error. The assembler \
        does not compare them. A descriptor that leaves `.amdhsa_group_segment_fixed_size` out asks for none.",
    example: Example {
        replaces: ".group_segment_fixed_size: 0",
        bad: ".group_segment_fixed_size: 1024",
        good: ".group_segment_fixed_size: 0",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    if let Some(pair) = Pair::of(kernel, ".group_segment_fixed_size", "group_segment_fixed_size").filter(Pair::differs)
        && group_segment_limit::excess(kernel).is_none()
    {
        pair.report_sizes("LDS", report);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{END, UNKNOWN, check};

    const DECLARED: (&str, &str) = ("group_segment_fixed_size: 0", "group_segment_fixed_size: 512");
    const DESCRIBED: (&str, &str) = (END, ".amdhsa_group_segment_fixed_size 512\n.end_amdhsa_kernel");

    #[test]
    fn either_side_alone_differs() {
        check(&[DECLARED], "warning group-segment-mismatch: says 512 bytes of LDS, and the descriptor 0");
        check(&[DESCRIBED], "warning group-segment-mismatch: says 0 bytes of LDS, and the descriptor 512");
        check(&[DECLARED, DESCRIBED], "");
    }

    #[test]
    fn an_unknown_size_may_agree() {
        check(&[UNKNOWN, DESCRIBED, ("size 512", "size UNKNOWN")], "");
    }
}
