//! SGPR counts that leave out the preloaded arguments.

use super::pair::{directive_edit, field_edit, fix_field};
use crate::Language;
use crate::diagnostic::{Report, Severity};
use crate::edit;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "preloaded-sgprs-not-counted",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The hardware fills every user SGPR, whether or not the code names it, so the counts must cover \
        all preloaded arguments. Up to LLVM 19 the assembler allocates only `.amdhsa_next_free_sgpr`, and the \
        preload runs into the reserved registers or out of the wave's own. Later ones mend the descriptor, but \
        not `.sgpr_count`.\n\n\
        Where the allocation is rounded up far enough, this is a hint.",
    example: Example {
        replaces: ".amdhsa_next_free_sgpr 16\n…\n.sgpr_count: 22",
        bad: ".amdhsa_user_sgpr_kernarg_preload_length 4\n  .amdhsa_user_sgpr_count 12\n  .amdhsa_next_free_sgpr 8\n…\n\
            .sgpr_count: 14",
        good: ".amdhsa_user_sgpr_kernarg_preload_length 4\n  .amdhsa_user_sgpr_count 12\n  .amdhsa_next_free_sgpr 12\n…\n\
            .sgpr_count: 18",
    },
};

const PRELOAD: &str = "user_sgpr_kernarg_preload_length";

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(descriptor) = kernel.descriptor.filter(|it| it.resolved.is_on(PRELOAD) == Some(true)) else { return };
    let settings = &descriptor.resolved;
    let [Some(_), Some(filled), Some(next_free)] =
        [PRELOAD, "user_sgpr_count", "next_free_sgpr"].map(|name| settings.accepted(name))
    else {
        return;
    };
    let reserved = settings.reserved_sgprs();
    let room = settings.most_reserved_sgprs().unwrap_or(0);
    let is_overrun = settings.is_sgpr_count_heeded()
        && (next_free + room).next_multiple_of(amdhsa_schemas::DESCRIPTOR_SGPR_BLOCK) < filled + room;
    let total = filled + reserved.unwrap_or(0);
    let count = kernel.integer(".sgpr_count").filter(|count| count.value < filled.into());

    // A code object keeps no exact count.
    if is_overrun || (next_free < filled && kernel.model.language() != Language::CodeObject) {
        let message = format!("{filled} user SGPRs are filled at entry, but `.amdhsa_next_free_sgpr` is {next_free}");
        let finding = report.at(descriptor.span_of("next_free_sgpr"), message);
        finding.severity(if is_overrun { Severity::Warning } else { Severity::Hint });
        finding.label(descriptor.span_of(PRELOAD), "the preloaded arguments");
        if let Some(count) = count {
            finding.label(count.span(), "this leaves them out too");
        }
        let in_metadata = count.map(|count| field_edit(kernel, &count, total));
        let edits = edit::all([directive_edit(kernel, "next_free_sgpr", filled)].into_iter().chain(in_metadata));
        finding.fix(format!("Count all {filled} user SGPRs"), edits);
    } else if let Some(count) = count {
        let message = format!("{filled} user SGPRs are filled at entry, but `.sgpr_count` is {}", count.value);
        let finding = report.at(count.span(), message).severity(Severity::Hint);
        fix_field(kernel, &count, total, finding.label(descriptor.span_of(PRELOAD), "the preloaded arguments"));
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{NO_PROCESSOR, UNKNOWN, check};

    const PRELOAD: (&str, &str) =
        (".amdhsa_kernarg_size 16", ".amdhsa_user_sgpr_kernarg_preload_length 4\n.amdhsa_user_sgpr_count 12");
    const SGPRS: &str = "next_free_sgpr 16";

    #[test]
    fn a_short_allocation_is_a_warning() {
        let changes = [PRELOAD, (SGPRS, "next_free_sgpr 10"), ("sgpr_count: 22", "sgpr_count: 11")];
        check(&changes, "warning preloaded-sgprs-not-counted: 12 user SGPRs");
        check(&[&changes[..], &NO_PROCESSOR].concat(), "warning preloaded-sgprs-not-counted: is 10");
    }

    #[test]
    fn a_stale_count_is_a_hint() {
        check(&[PRELOAD, (SGPRS, "next_free_sgpr 11")], "hint preloaded-sgprs-not-counted: is 11");
        check(&[PRELOAD, ("sgpr_count: 22", "sgpr_count: 11")], "hint preloaded-sgprs-not-counted: `.sgpr_count`");
    }

    #[test]
    fn a_count_that_is_enough_or_unknown_passes() {
        check(&[PRELOAD, (SGPRS, "next_free_sgpr 12")], "");
        check(&[UNKNOWN, PRELOAD, (SGPRS, "next_free_sgpr UNKNOWN")], "");
    }
}
