//! More LDS than a work-group can have.

use super::pair::{directive_edit, field_edit, label_directive};
use crate::diagnostic::{Report, Severity};
use crate::edit;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};
use crate::text::Span;

pub(super) const RULE: Rule = Rule {
    name: "group-segment-limit",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "A work-group can have 64 KiB of LDS on most processors, 160 KiB on gfx950 and 320 KiB on \
        gfx1250. A kernel that asks for more assembles, and fails at launch.",
    example: Example {
        replaces: ".group_segment_fixed_size: 0",
        bad: ".group_segment_fixed_size: 131072",
        good: ".group_segment_fixed_size: 0",
    },
};

const SIZE: &str = "group_segment_fixed_size";

/// A size that no processor allows.
pub(super) struct Excess {
    size: i128,
    at: Span,
    limit: u32,
}

/// Of the metadata's size or else the descriptor's.
pub(super) fn excess(kernel: &Kernel<'_>) -> Option<Excess> {
    let declared = kernel.integer(".group_segment_fixed_size").map(|it| (it.value, it.span()));
    let described = kernel.descriptor.and_then(|it| Some((it.resolved.value(SIZE)?.into(), it.span_of(SIZE))));
    let sizes = || [declared, described].into_iter().flatten().filter(|(size, _)| *size > 0);
    let limit = sizes().next().and_then(|_| super::processors_of(kernel).map(|it| it.hardware.lds_bytes).max())?;
    sizes().find(|(size, _)| *size > limit.into()).map(|(size, at)| Excess { size, at, limit })
}

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(Excess { size, at, limit }) = excess(kernel) else { return };
    let declared = kernel.integer(".group_segment_fixed_size");
    let described = kernel.descriptor.and_then(|descriptor| Some((descriptor, descriptor.resolved.value(SIZE)?)));
    let processor = kernel.target().processor.map_or("any processor that suits this kernel", |it| &it.name);
    let finding = report.at(at, format!("{size} bytes of LDS are more than the {limit} of {processor}"));
    match (declared, described) {
        (Some(declared), Some((descriptor, _))) if at == declared.span() => label_directive(descriptor, SIZE, finding),
        (Some(declared), Some(_)) => finding.label(declared.span(), "the metadata's size"),
        _ => finding,
    };
    // The side that fits is the likeliest to be right.
    let values = [declared.and_then(|it| it.value.try_into().ok()), described.map(|(_, size)| size)];
    let fitting: u64 = values.into_iter().flatten().find(|size| *size <= limit.into()).unwrap_or(limit.into());
    let in_metadata = declared.filter(|it| it.value != fitting.into()).map(|it| field_edit(kernel, &it, fitting));
    let in_descriptor = described.filter(|(_, size)| *size != fitting).map(|_| directive_edit(kernel, SIZE, fitting));
    finding.fix(format!("Ask for {fitting} bytes"), edit::all(in_metadata.into_iter().chain(in_descriptor)));
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Changes, END, NO_ACCUM_OFFSET, NO_PROCESSOR, check};

    #[track_caller]
    fn check_size(size: u32, changes: &Changes<'_>, expected: &str) {
        let (declared, described) =
            (format!("group_segment_fixed_size: {size}"), format!(".amdhsa_group_segment_fixed_size {size}\n{END}"));
        check(&[&[("group_segment_fixed_size: 0", &*declared), (END, &described)], changes].concat(), expected);
    }

    #[test]
    fn the_limit_is_the_processors() {
        check_size(65536, &[], "");
        check_size(65537, &[], "warning group-segment-limit: more than the 65536 of gfx942");
        check_size(65537, &[("gfx942", "gfx950")], "");
    }

    #[test]
    fn one_side_over_the_limit_is_one_mistake() {
        check_size(70000, &[("size: 70000", "size: 7000")], "warning group-segment-limit: 70000 bytes");
        check_size(70000, &[("size 70000", "size 7000")], "warning group-segment-limit: 70000 bytes");
    }

    #[test]
    fn an_unknown_processor_may_have_the_most() {
        check_size(300_000, &[&NO_PROCESSOR[..], &[NO_ACCUM_OFFSET]].concat(), "");
        check_size(300_000, &NO_PROCESSOR, "warning group-segment-limit: the 163840 of any processor");
    }
}
