//! A required work-group size that the kernel's VGPRs leave no room for.

use amdhsa_schemas::{Feature, Processor};

use super::pair::{fix_directive, label_directive};
use crate::diagnostic::{Finding, Report, Severity};
use crate::model::occupancy::MAX_WORKGROUP_SIZE;
use crate::model::{Kernel, RegisterFile};
use crate::rules::{Check, Example, Rule};
use crate::text::Span;

pub(super) const RULE: Rule = Rule {
    name: "workgroup-does-not-fit",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "All waves of a work-group run at once on the four SIMDs of one compute unit, and each takes the \
        VGPRs that the descriptor allocates. If they do not fit, the kernel assembles and its launch ends in a \
        queue error. Use fewer VGPRs or a smaller work-group. gfx10 to gfx12.0 are not checked.",
    example: Example {
        replaces: "  .amdhsa_next_free_vgpr 8\n…\n    .max_flat_workgroup_size: 256",
        bad: "  .amdhsa_next_free_vgpr 256\n…\n    .max_flat_workgroup_size: 1024\n    .reqd_workgroup_size: [ 1024, 1, 1 ]",
        good: "  .amdhsa_next_free_vgpr 256\n…\n    .max_flat_workgroup_size: 512\n    .reqd_workgroup_size: [ 512, 1, 1 ]",
    },
};

const VGPRS: &str = "next_free_vgpr";
const SIMDS: u64 = 4;

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    if let (Some(entry), Some(size)) = (kernel.entry(".reqd_workgroup_size"), kernel.required_workgroup_size()) {
        report_overflow(kernel, size, entry.value.span(), report);
    }
}

/// Reports if a work-group of `size` does not fit, and returns the largest size that does.
pub(super) fn report_overflow<'r>(
    kernel: &Kernel<'_>,
    size: u64,
    at: Span,
    report: &'r mut Report,
) -> Option<(u64, &'r mut Finding)> {
    let descriptor = kernel.descriptor.filter(|_| size <= MAX_WORKGROUP_SIZE)?;
    let vgprs = descriptor.resolved.value(VGPRS)?;
    let fitting = |vgprs| super::processors_of(kernel).try_fold(0, |most, it| Some(capacity(it, vgprs)?.max(most)));
    let most = fitting(vgprs).filter(|most| (1..size).contains(most))?;
    let message = format!("with {vgprs} VGPRs a work-group can have {most} work-items, not {size}");
    let finding = label_directive(descriptor, VGPRS, report.at(at, message));

    let used = descriptor.code.highest(RegisterFile::Vgpr).map(|highest| u64::from(highest.number) + 1);
    let claimed = [kernel.count(".vgpr_count"), descriptor.resolved.value("accum_offset")];
    let needed = used.filter(|_| descriptor.code.highest(RegisterFile::Agpr).is_none());
    if let Some(needed) = needed.map(|used| claimed.into_iter().flatten().fold(used, u64::max))
        && fitting(needed) >= Some(size)
    {
        fix_directive(kernel, VGPRS, needed, finding);
    }
    Some((most, finding))
}

/// The work-items that one compute unit holds. `None` where a work-group may span two.
fn capacity(processor: &Processor, vgprs: u64) -> Option<u64> {
    let lanes = if processor.runs_waves_of(64) { 64 } else { 32 };
    let file = processor.vgpr_file(lanes);
    let waves = u64::from(file.total) / vgprs.max(1).checked_next_multiple_of(file.granule.into())?;
    (!processor.has(Feature::WgpMode)).then_some(SIMDS * u64::from(lanes) * waves)
}

#[cfg(test)]
mod tests {
    use super::super::testing::{NO_ACCUM_OFFSET, NO_PROCESSOR, UNKNOWN, check};

    const REQUIRED: (&str, &str) = ("size: 256", "size: 1024\n    .reqd_workgroup_size: [ 32, 32, 1 ]");
    const VGPRS: &str = "next_free_vgpr 8";

    #[test]
    fn the_register_file_sets_the_limit() {
        check(&[REQUIRED, (VGPRS, "next_free_vgpr 128")], "");
        check(&[REQUIRED, (VGPRS, "next_free_vgpr 129")], "warning workgroup-does-not-fit: 768 work-items, not 1024");
        let older = [REQUIRED, (VGPRS, "next_free_vgpr 65"), NO_ACCUM_OFFSET, ("gfx942", "gfx900")];
        check(&older, "warning workgroup-does-not-fit: 768 work-items");
    }

    #[test]
    fn an_unknown_or_rejected_count_or_processor_says_nothing() {
        check(&[UNKNOWN, REQUIRED, (VGPRS, "next_free_vgpr UNKNOWN")], "");
        check(&[REQUIRED, (VGPRS, "next_free_vgpr 513")], "error directive-range: 0 to 512");
        check(&[&NO_PROCESSOR[..], &[REQUIRED, (VGPRS, "next_free_vgpr 256"), NO_ACCUM_OFFSET]].concat(), "");
    }
}
