//! Preloaded arguments that run past the kernarg segment.

use super::pair::{fix_directive, fix_field};
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "preload-outside-segment",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The hardware preloads dwords from beyond `.kernarg_segment_size`, so the last SGPRs hold \
        garbage. The assembler checks this only against an `.amdhsa_kernarg_size` that is not 0.",
    example: Example {
        replaces: ".amdhsa_kernarg_size 16",
        bad: ".amdhsa_user_sgpr_kernarg_preload_length 6",
        good: ".amdhsa_user_sgpr_kernarg_preload_length 4",
    },
};

const LENGTH: &str = "user_sgpr_kernarg_preload_length";

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(descriptor) = kernel.descriptor else { return };
    let settings = &descriptor.resolved;
    // With a size in the descriptor, the fault is the assembler's error or `kernarg-size-mismatch`.
    if settings.is_on(LENGTH) == Some(true)
        && settings.value("kernarg_size") == Some(0)
        && let (Some(length), Some(offset)) =
            (settings.accepted(LENGTH), settings.value("user_sgpr_kernarg_preload_offset"))
        && let Some(size) = kernel.integer(".kernarg_segment_size")
        && let Ok(dwords) = u64::try_from(size.value).map(|size| size.div_ceil(4))
        && offset + length > dwords
    {
        let (start, end) = (4 * offset, 4 * (offset + length));
        let message = format!("this preloads bytes {start}..{end} of a kernarg segment of {} bytes", size.value);
        let finding = report.at(descriptor.span_of(LENGTH), message).label(size.span(), "the segment's size");
        fix_directive(kernel, LENGTH, dwords.saturating_sub(offset), finding);
        fix_field(kernel, &size, end, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{UNKNOWN, check};

    const SIZE: &str = ".amdhsa_kernarg_size 16";

    #[test]
    fn the_offset_counts() {
        let preload = ".amdhsa_user_sgpr_kernarg_preload_length 3\n.amdhsa_user_sgpr_kernarg_preload_offset 2";
        check(&[(SIZE, preload)], "warning preload-outside-segment: bytes 8..20");
    }

    #[test]
    fn the_last_dword_may_be_partial() {
        check(&[(SIZE, ".amdhsa_user_sgpr_kernarg_preload_length 4"), ("segment_size: 16", "segment_size: 13")], "");
    }

    #[test]
    fn is_silent_where_the_assembler_speaks_or_the_length_is_unknown() {
        let preload = ".amdhsa_kernarg_size 16\n.amdhsa_user_sgpr_kernarg_preload_length 5";
        check(&[(SIZE, preload)], "error directive-range: within the kernarg segment");
        check(&[UNKNOWN, (SIZE, ".amdhsa_user_sgpr_kernarg_preload_length UNKNOWN")], "");
    }
}
