//! A descriptor and an entry that disagree on the size of the kernarg segment.

use super::pair::{self, Pair};
use crate::Language;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "kernarg-size-mismatch",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "HIP and OpenCL allocate the metadata's `.kernarg_segment_size`, and programs that call HSA \
        directly the descriptor's `.amdhsa_kernarg_size`. With the smaller one, later arguments are cut off. \
        The assembler does not compare them.\n\n\
        A descriptor may leave its size out. One that says 0 although the kernel has arguments gets a hint, \
        since HSA then reports a size of 0.",
    example: Example {
        replaces: ".amdhsa_kernarg_size 16",
        bad: ".amdhsa_kernarg_size 8",
        good: ".amdhsa_kernarg_size 16",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(pair) = Pair::of(kernel, ".kernarg_segment_size", "kernarg_size").filter(Pair::differs) else { return };
    let declared = pair.declared.value;
    if pair.described > 0 {
        let end = kernel.slots_by_offset().iter().map(|slot| slot.end).max().unwrap_or(0);
        // That is `arg-outside-segment`.
        let is_too_small = declared < end && end <= pair.described.into();
        if !is_too_small {
            pair.report_sizes("arguments", report);
        }
    } else if let (Some(setting), Ok(declared)) = (pair.descriptor.setting("kernarg_size"), u64::try_from(declared))
        && kernel.model.language() != Language::CodeObject
    {
        let message = format!("HSA will report a kernarg size of 0, but the metadata says {declared}");
        let finding = report.at(setting.value_span, message).severity(Severity::Hint);
        pair::fix_directive(
            kernel,
            "kernarg_size",
            declared,
            finding.label(pair.declared.span(), "the metadata's size"),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{UNKNOWN, check};

    const SIZE: &str = ".amdhsa_kernarg_size 16";

    #[test]
    fn the_sizes_differ_either_way() {
        check(
            &[(SIZE, ".amdhsa_kernarg_size 8")],
            "warning kernarg-size-mismatch: 16 bytes of arguments, and the descriptor 8",
        );
        check(&[(SIZE, ".amdhsa_kernarg_size 64")], "warning kernarg-size-mismatch: the descriptor 64");
    }

    #[test]
    fn only_a_written_zero_gets_a_hint() {
        check(&[(SIZE, ".amdhsa_kernarg_size 0")], "hint kernarg-size-mismatch: the metadata says 16");
        check(&[(SIZE, "")], "");
    }

    #[test]
    fn an_unknown_size_may_agree() {
        check(&[UNKNOWN, (SIZE, ".amdhsa_kernarg_size UNKNOWN")], "");
    }
}
