//! Scratch accesses in a kernel that asks for no scratch memory.

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "scratch-without-size",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "The code reads or writes scratch memory, but the private segment has no bytes and the kernel has no \
        dynamic stack, so the runtime sets none up. The access faults, or meets another wave's data. Give the size for \
        one work-item in the descriptor and in the metadata, and turn scratch on. The assembler does not notice.",
    example: Example {
        replaces: "  s_endpgm\n…\n.end_amdhsa_kernel\n…\n    .private_segment_fixed_size: 0",
        bad: "  scratch_store_dword off, v0, off\n  s_endpgm\n…\n.end_amdhsa_kernel\n…\n    .private_segment_fixed_size: 0",
        good: "  scratch_store_dword off, v0, off\n  s_endpgm\n…\n  .amdhsa_private_segment_fixed_size 4\n  \
            .amdhsa_enable_private_segment 1\n.end_amdhsa_kernel\n…\n    .private_segment_fixed_size: 4",
    },
};

const SIZE: &str = "private_segment_fixed_size";

fn check(_: &Model, descriptor: &Descriptor, report: &mut Report) {
    let settings = &descriptor.resolved;
    if let Some(access) = descriptor.code.scratch_access.filter(|_| !descriptor.condition.is_uncalled())
        && settings.value(SIZE) == Some(0)
        && settings.is_on("uses_dynamic_stack") == Some(false)
    {
        let left_out = if settings.is_written(SIZE) { "is" } else { "is left out, which means" };
        report
            .at(access, "this accesses scratch memory, but the private segment has 0 bytes")
            .label(descriptor.span_of(SIZE), format!("`.amdhsa_{SIZE}` {left_out} 0"));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::flow::testing::{check, kernel};
    use crate::rules::testing::check_rule;

    #[test]
    fn the_scratch_buffer_counts_too() {
        check(&RULE, "gfx1100", "!scratch_load_b32 v1, off, off", &["0 bytes"]);
        let text =
            kernel("gfx900", "s_add_u32 s0, s0, s7 | buffer_load_dword v1, off, s[0:3], 0\n# ^ warning: 0 bytes");
        check_rule(&RULE, &text.replace("kernarg_segment_ptr", "private_segment_buffer"));
    }

    #[test]
    fn a_stack_or_an_unknown_size_may_provide_it() {
        for directive in [".amdhsa_uses_dynamic_stack 1", ".amdhsa_private_segment_fixed_size BYTES"] {
            let text = kernel("gfx1100", "scratch_load_b32 v1, off, off");
            check_rule(&RULE, &text.replace(".end_amdhsa", &format!("{directive}\n.end_amdhsa")));
        }
    }
}
