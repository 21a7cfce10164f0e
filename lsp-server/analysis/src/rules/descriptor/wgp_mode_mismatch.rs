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
        out unless the build has `+cumode`. The metadata's value only feeds occupancy queries. Before gfx10, \
        and on gfx1250, there is no such mode and the key means nothing.",
    example: Example {
        replaces: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n…\n  .amdhsa_accum_offset 8\n…\n\
            amdhsa.target: amdgcn-amd-amdhsa--gfx942\n…\n    .wavefront_size: 64",
        bad: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\n…\n  .amdhsa_workgroup_processor_mode 1\n…\n\
            amdhsa.target: amdgcn-amd-amdhsa--gfx1030\n…\n    .wavefront_size: 32\n    \
            .workgroup_processor_mode: 0",
        good: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\n…\n  .amdhsa_workgroup_processor_mode 1\n…\n\
            amdhsa.target: amdgcn-amd-amdhsa--gfx1030\n…\n    .wavefront_size: 32\n    \
            .workgroup_processor_mode: 1",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    if let Some(pair) = Pair::of(kernel, ".workgroup_processor_mode", "workgroup_processor_mode").filter(Pair::differs)
        && super::processors_of(kernel).any(|processor| processor.has(Feature::WgpMode))
    {
        let (declared, described) = (pair.declared.value, pair.described);
        let finding = pair.report(format!("the metadata says mode {declared}, and the descriptor {described}"), report);
        pair.fix_metadata(described, finding);
        pair.fix_descriptor(declared.try_into().unwrap_or(u64::MAX), finding);
    }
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
    fn the_key_means_nothing_without_the_mode() {
        check(&[("size: 64", "size: 64\n    .workgroup_processor_mode: 1")], "");
    }

    #[test]
    fn an_unknown_processor_has_no_default() {
        check(&[&NO_PROCESSOR[..], &[NO_ACCUM_OFFSET, CU_MODE]].concat(), "");
    }
}
