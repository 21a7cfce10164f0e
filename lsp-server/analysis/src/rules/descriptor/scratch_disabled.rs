//! A kernel that asks for scratch memory, with scratch turned off.

use super::pair::{Pair, directive_edit, field_edit, fix_directive};
use crate::diagnostic::{Report, Severity};
use crate::edit;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "scratch-disabled",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "A private segment size alone sets up no scratch memory, and the assembler does not notice. The \
        descriptor also needs `.amdhsa_enable_private_segment 1` on gfx942, gfx950 and from gfx11, and \
        `.amdhsa_system_sgpr_private_segment_wavefront_offset 1` on the others.",
    example: Example {
        replaces: "  .amdhsa_kernarg_size 16\n…\n    .private_segment_fixed_size: 0",
        bad: "  .amdhsa_private_segment_fixed_size 64\n…\n    .private_segment_fixed_size: 64",
        good: "  .amdhsa_private_segment_fixed_size 64\n  .amdhsa_enable_private_segment 1\n…\n    \
            .private_segment_fixed_size: 64",
    },
};

const SIZE: &str = "private_segment_fixed_size";
const SWITCHES: [&str; 2] = ["enable_private_segment", "system_sgpr_private_segment_wavefront_offset"];

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(pair) = Pair::of(kernel, ".private_segment_fixed_size", SIZE) else { return };
    let (descriptor, size) = (pair.descriptor, pair.described);
    if size == 0 || pair.differs() || descriptor.resolved.has_scratch() != Some(false) {
        return;
    }
    let written = SWITCHES.into_iter().find(|switch| descriptor.resolved.is_written(switch));
    let message = format!("the kernel asks for {size} bytes of scratch, but its descriptor does not turn scratch on");
    let finding = report.at(descriptor.span_of(written.unwrap_or(SIZE)), message);
    finding.label(pair.declared.span(), "the metadata asks for it here");
    SWITCHES.into_iter().for_each(|switch| fix_directive(kernel, switch, 1, finding));
    finding.fix(
        "Ask for no scratch",
        edit::all([directive_edit(kernel, SIZE, 0), field_edit(kernel, &pair.declared, 0u64)]),
    );
}

#[cfg(test)]
mod tests {
    use super::super::testing::{END, NO_ACCUM_OFFSET, UNKNOWN, check};

    const DECLARED: (&str, &str) = ("private_segment_fixed_size: 0", "private_segment_fixed_size: 64");
    const DESCRIBED: (&str, &str) = (END, ".amdhsa_private_segment_fixed_size 64\nSWITCH\n.end_amdhsa_kernel");

    #[test]
    fn scratch_is_off_by_default() {
        check(&[DECLARED, DESCRIBED, ("SWITCH", "")], "warning scratch-disabled: 64 bytes of scratch");
    }

    #[test]
    fn each_processor_has_its_switch() {
        check(&[DECLARED, DESCRIBED, ("SWITCH", ".amdhsa_enable_private_segment 1")], "");
        let older = ("SWITCH", ".amdhsa_system_sgpr_private_segment_wavefront_offset 1");
        check(&[DECLARED, DESCRIBED, older, NO_ACCUM_OFFSET, ("gfx942", "gfx900")], "");
        check(&[DECLARED, DESCRIBED, older], "error unavailable-directive: gfx942 has no");
    }

    #[test]
    fn an_unknown_switch_may_be_on() {
        check(&[UNKNOWN, DECLARED, DESCRIBED, ("SWITCH", ".amdhsa_enable_private_segment UNKNOWN")], "");
    }
}
