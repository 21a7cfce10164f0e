//! Unknown keys that are very close to a known one.

use amdhsa_schemas::Key;

use super::verifier::Verifier;
use crate::diagnostic::{Finding, Report, Severity, quoted};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Entry;

pub(super) const RULE: Rule = Rule {
    name: "misspelt-key",
    severity: Severity::Warning,
    check: Check::File(super::pal::check),
    explanation: "The assembler accepts any key, and the runtime skips those that it does not know, so a misspelt \
        optional key silently does nothing. In code object V2 it is an error.",
    example: Example {
        replaces: ".address_space: global",
        bad: ".adress_space: global",
        good: ".address_space: global",
    },
};

pub(super) fn report<'r>(
    verifier: Verifier<'_>,
    entry: Entry<'_>,
    meant: &Key,
    report: &'r mut Report,
) -> &'r mut Finding {
    let fate = if verifier.is_v2() { "" } else { " is ignored" };
    report.by(
        &RULE,
        entry.key.span(),
        format!("unknown key {}{fate}; did you mean `{}`?", quoted(entry.name()), meant.name),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{analyse, check_fix, check_rule, check_sample, sample_with};

    #[test]
    fn a_slip_hides_the_absence_of_the_key() {
        check_sample(&[(".args:", ".arg:")], &[(&RULE, ".arg", "did you mean `.args`?")]);
        check_sample(&[("amdhsa.target", "amdhas.target")], &[(&RULE, "amdhas.target", "`amdhsa.target`")]);
    }

    #[test]
    fn a_key_that_bears_on_the_layout_is_not_renamed_unasked() {
        check_fix(&RULE, &[(".address_space", ".addressSpace")], 0, true, &[]);
        let unknown = (".address_space: global", ".adress_space: vram");
        assert!(!analyse(&sample_with(&[unknown])).diagnostics()[0].fixes[0].safe);
        check_fix(&RULE, &[(".args", "args")], 0, false, &[]);
    }

    #[test]
    fn vendor_keys_and_other_words_are_no_slips() {
        check_rule(&RULE, "amdpal.version: 1\namdhsa.kernels:\n- { x.name: a, .name: a, .colour: red, .time: 1 }\n");
    }

    #[test]
    fn v2_rejects_it() {
        check_rule(&RULE, "Version: [1, 0]\nKernels:\n  - Langauge: C\n#   ^^^^^^^^ error: did you mean `Language`?\n");
    }
}
