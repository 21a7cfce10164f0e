//! A descriptor and an entry that disagree on the size of scratch.

use super::pair::Pair;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "private-segment-mismatch",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "HIP and OpenCL allocate the scratch memory that the metadata asks for, and programs that call HSA \
        directly what the descriptor does. With the smaller size, work-items overwrite one another's data. The \
        assembler does not compare them. A descriptor that leaves `.amdhsa_private_segment_fixed_size` out asks \
        for none.",
    example: Example {
        replaces: ".amdhsa_kernarg_size 16",
        bad: ".amdhsa_kernarg_size 16\n  .amdhsa_private_segment_fixed_size 64",
        good: ".amdhsa_kernarg_size 16\n  .amdhsa_private_segment_fixed_size 0",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    if let Some(pair) =
        Pair::of(kernel, ".private_segment_fixed_size", "private_segment_fixed_size").filter(Pair::differs)
    {
        pair.report_sizes("scratch", report);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{END, UNKNOWN, check};

    const DECLARED: (&str, &str) = ("private_segment_fixed_size: 0", "private_segment_fixed_size: 64");
    const DESCRIBED: (&str, &str) =
        (END, ".amdhsa_private_segment_fixed_size 64\n.amdhsa_enable_private_segment 1\n.end_amdhsa_kernel");

    #[test]
    fn either_side_alone_differs() {
        check(&[DECLARED], "warning private-segment-mismatch: says 64 bytes of scratch, and the descriptor 0");
        check(&[DESCRIBED], "warning private-segment-mismatch: says 0 bytes");
        check(&[DECLARED, DESCRIBED], "");
    }

    #[test]
    fn an_unknown_size_may_agree() {
        check(&[UNKNOWN, DESCRIBED, ("size 64", "size UNKNOWN")], "");
    }
}
