//! Loads from a part of the kernarg segment that no argument declares.

use super::loads::{Coverage, Load, declare};
use super::missing_hidden_arg;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::arguments::layout::bytes;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "load-of-undeclared-arg",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "No byte of this load lies in an argument of `.args`. HIP and OpenCL copy only declared arguments, \
        even from one packed buffer, so the code reads whatever was there before. Either the load's offset is wrong, \
        or an argument is missing from the list.",
    example: Example {
        replaces: "s_load_dword s6, s[0:1], 8",
        bad: "s_load_dword s6, s[0:1], 12",
        good: "s_load_dword s6, s[0:1], 8",
    },
};

/// For a load that touches no argument.
pub(super) fn report(kernel: &Kernel<'_>, declared: &Coverage, load: &Load, report: &mut Report) {
    let place = bytes(load.bytes.start, load.bytes.end);
    let finding = report.by(
        &RULE,
        load.span,
        format!("this loads {place} of the kernarg segment, where no argument is declared"),
    );
    let list = kernel.entry(".args").map_or_else(|| kernel.node.first_line_span(), |list| list.key.span());
    finding.label(list, "the kernel's arguments");
    finding
        .fix(format!("Declare {place} as an argument"), declare(kernel, &load.bytes, "by_value").unwrap_or_default());
    missing_hidden_arg::suggest(kernel, load, declared, finding);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample, sample_with};

    #[test]
    fn an_argument_in_the_middle_is_missing() {
        let moved = (".offset: 8", ".offset: 12");
        check_sample(&[moved], &[(&RULE, "s_load_dword s6, s[0:1], 8", "bytes 8 to 11")]);
        let added = (
            "      - { .name: count",
            "      - { .offset: 8, .size: 4, .value_kind: by_value }\n      - { .name: count",
        );
        check_fix(&RULE, &[moved], 0, false, &[moved, added]);
    }

    #[test]
    fn padding_may_be_loaded_with_an_argument() {
        check_sample(&[("s_load_dword s6,", "s_load_dwordx2 s[6:7],")], &[]);
    }

    #[test]
    fn an_argument_of_unknown_place_may_lie_there() {
        check_rule(&RULE, &sample_with(&[(".offset: 8", ".offset: AT")]));
    }
}
