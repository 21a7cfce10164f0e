//! A `.vgpr_count` that the descriptor contradicts.

use super::pair::{Pair, fix_field, label_directive};
use crate::diagnostic::{Report, Severity, rounding};
use crate::model::{Kernel, RegisterFile};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "vgpr-count",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "The descriptor allocates the registers, and `.vgpr_count` only feeds occupancy queries. A count \
        above the allocation is stale, or else the descriptor is. Where VGPRs and AGPRs share one file, the count \
        includes the AGPRs.",
    example: Example { replaces: ".vgpr_count: 8", bad: ".vgpr_count: 40", good: ".vgpr_count: 8" },
};

/// The compiler puts the AGPRs at 4 even in a kernel with no VGPRs, and then does not count those 4.
const LEAST_ACCUM_OFFSET: i128 = 4;

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(pair) = Pair::of(kernel, ".vgpr_count", "next_free_vgpr") else { return };
    let (descriptor, count) = (pair.descriptor, pair.declared.value);
    let settings = &descriptor.resolved;
    if count > pair.described.into()
        && let Some(allocated) = settings.allocated_vgprs().filter(|allocated| count > (*allocated).into())
    {
        // Then the descriptor is at fault, and `register-outside-allocation` says so.
        if descriptor.code.highest(RegisterFile::Vgpr).is_none_or(|highest| u64::from(highest.number) < allocated) {
            let rounding = rounding(pair.described, allocated);
            let finding = pair.report(
                format!("`.vgpr_count` is {count}, but the descriptor allocates {allocated}{rounding}"),
                report,
            );
            pair.fix_metadata(pair.described, finding);
            pair.fix_descriptor(count.try_into().unwrap_or(u64::MAX), finding);
        }
    } else if let Some(agprs) = kernel.integer(".agpr_count").filter(|agprs| agprs.value > 0)
        && let Some(offset) = settings.accepted("accum_offset").filter(|&offset| offset > 0).map(i128::from)
        && count + LEAST_ACCUM_OFFSET < offset + agprs.value
    {
        let end = offset + agprs.value;
        let finding = report.at(pair.declared.span(), format!("`.vgpr_count` is {count}, but the AGPRs end at {end}"));
        label_directive(descriptor, "accum_offset", finding).label(agprs.span(), "this many AGPRs follow");
        match settings.allocated_vgprs().map(i128::from) {
            Some(allocated) if end > allocated => fix_field(kernel, &agprs, (count - offset).max(0), finding),
            _ => pair.fix_metadata(end, finding),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{UNKNOWN, check};

    const COUNT: &str = ".vgpr_count: 8";
    const VGPRS: &str = "next_free_vgpr 8";

    #[test]
    fn the_count_may_reach_the_rounded_allocation() {
        check(&[(VGPRS, "next_free_vgpr 9"), (COUNT, ".vgpr_count: 16")], "");
        check(&[(VGPRS, "next_free_vgpr 9"), (COUNT, ".vgpr_count: 17")], "hint vgpr-count: allocates 16");
        check(&[(VGPRS, "next_free_vgpr 64")], "");
    }

    #[test]
    fn the_count_includes_the_agprs() {
        let room = (VGPRS, "next_free_vgpr 24");
        check(&[room, (COUNT, ".vgpr_count: 8\n    .agpr_count: 16")], "hint vgpr-count: the AGPRs end at 24");
        check(&[room, (COUNT, ".vgpr_count: 20\n    .agpr_count: 16")], "");
    }

    #[test]
    fn an_unknown_allocation_may_be_enough() {
        check(&[UNKNOWN, (VGPRS, "next_free_vgpr UNKNOWN"), (COUNT, ".vgpr_count: 200")], "");
    }
}
