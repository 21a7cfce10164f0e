//! A kernel that has arguments, and no way to reach them.

use super::pair::directive_edit;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "kernarg-pointer-disabled",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The metadata declares arguments, but the descriptor gives the kernel no kernarg pointer, no \
        dispatch pointer and no preloaded arguments. It assembles, and its loads go through whatever the \
        registers hold. Turning the pointer on moves the SGPRs that follow it up by two.",
    example: Example {
        replaces: ".amdhsa_user_sgpr_kernarg_segment_ptr 1",
        bad: ".amdhsa_user_sgpr_kernarg_segment_ptr 0",
        good: ".amdhsa_user_sgpr_kernarg_segment_ptr 1",
    },
};

const POINTER: &str = "user_sgpr_kernarg_segment_ptr";

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let (Some(descriptor), Some(arguments)) = (kernel.descriptor, kernel.entry(".args")) else { return };
    let settings = &descriptor.resolved;
    let ways = [POINTER, "user_sgpr_dispatch_ptr", "user_sgpr_kernarg_preload_length"];
    if ways.iter().any(|way| settings.is_on(way) != Some(false))
        || kernel.slots_by_offset().iter().all(|slot| slot.start == slot.end)
    {
        return;
    }
    let needed = settings.enabled_user_sgprs().map(|enabled| enabled + 2);
    let needed =
        needed.filter(|_| settings.is_written("user_sgpr_count") && needed > settings.value("user_sgpr_count"));
    let count = needed.and_then(|needed| directive_edit(kernel, "user_sgpr_count", needed));
    report
        .at(descriptor.span_of(POINTER), format!("the kernel has arguments, but `.amdhsa_{POINTER}` is not on"))
        .label(arguments.key.span(), "the arguments")
        .fix("Turn the kernarg pointer on", directive_edit(kernel, POINTER, 1).into_iter().chain(count));
}

#[cfg(test)]
mod tests {
    use super::super::testing::{UNKNOWN, check};

    const POINTER: &str = ".amdhsa_user_sgpr_kernarg_segment_ptr 1";

    #[test]
    fn the_pointer_is_off_by_default() {
        check(&[(POINTER, "")], "warning kernarg-pointer-disabled: is not on");
    }

    #[test]
    fn the_dispatch_packet_or_a_preload_will_do() {
        check(&[(POINTER, ".amdhsa_user_sgpr_dispatch_ptr 1")], "");
        check(&[(POINTER, ".amdhsa_user_sgpr_kernarg_preload_length 3")], "");
    }

    #[test]
    fn an_unknown_or_misspelt_pointer_may_be_on() {
        check(&[UNKNOWN, ("segment_ptr 1", "segment_ptr UNKNOWN")], "");
        check(&[("segment_ptr 1", "segment_prt 1")], "error unknown-directive: did you mean");
    }
}
