//! A descriptor and an entry that disagree on work-group processor mode.

use amdhsa_schemas::Feature;

use super::pair::Pair;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "wgp-mode-mismatch",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "The hardware follows the descriptor's `.amdhsa_workgroup_processor_mode`, which is 1 when left \
        out unless the build has `+cumode`. The metadata's value only feeds occupancy queries. Processors before \
        gfx10, and gfx1250, have no such mode.",
    example: Example {
        replaces: ".vgpr_count: 8",
        bad: ".vgpr_count: 8\n    .workgroup_processor_mode: 1",
        good: ".vgpr_count: 8",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(pair) = Pair::of(kernel, ".workgroup_processor_mode", "workgroup_processor_mode").filter(Pair::differs)
    else {
        return;
    };
    let (declared, described) = (pair.declared.value, pair.described);
    let finding = match kernel.target().processor.filter(|processor| !processor.has(Feature::WgpMode)) {
        Some(processor) => {
            report.at(pair.declared.span(), format!("{} has no work-group processor mode", processor.name))
        }
        None => pair.report(format!("the metadata says mode {declared}, and the descriptor {described}"), report),
    };
    pair.fix_metadata(described, finding);
    pair.fix_descriptor(declared.try_into().unwrap_or(u64::MAX), finding);
}

#[cfg(test)]
mod tests {
    use super::super::testing::{NO_ACCUM_OFFSET, NO_PROCESSOR, check};

    const CU_MODE: (&str, &str) = ("size: 64", "size: 32\n    .workgroup_processor_mode: 0");
    const RDNA: (&str, &str) = ("gfx942", "gfx1100");

    #[test]
    fn the_default_follows_the_features() {
        check(&[RDNA, NO_ACCUM_OFFSET, CU_MODE], "hint wgp-mode-mismatch: says mode 0, and the descriptor 1");
        check(&[RDNA, NO_ACCUM_OFFSET, CU_MODE, (".text", "# --mattr +cumode\n.text")], "");
    }

    #[test]
    fn an_unknown_processor_has_no_default() {
        check(&[&NO_PROCESSOR[..], &[NO_ACCUM_OFFSET, CU_MODE]].concat(), "");
    }
}
