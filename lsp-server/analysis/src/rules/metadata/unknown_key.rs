//! Keys that mean nothing where they stand.

use amdhsa_schemas::Map;

use super::slips::has_vendor_prefix;
use super::verifier::Verifier;
use crate::diagnostic::{Report, Severity, quoted};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Entry;

pub(super) const RULE: Rule = Rule {
    name: "unknown-key",
    severity: Severity::Hint,
    check: Check::Elsewhere,
    explanation: "The assembler copies this key into the code object, and the runtime skips it. It may be indented \
        into the wrong map. Give a key of your own a vendor prefix, as in `custom.config`. In code object V2 every \
        unknown key is an error, and so is a key of PAL's `.registers` that does not start with a number.",
    example: Example {
        replaces: "    .args:",
        bad: "    .tile: 128\n    .args:",
        good: "    custom.tile: 128\n    .args:",
    },
};

pub(super) fn check(verifier: Verifier<'_>, entry: Entry<'_>, table: &Map, report: &mut Report) {
    let name = entry.name();
    if table.is_partial || (has_vendor_prefix(name) && !verifier.is_v2()) {
        return;
    }
    let home = amdhsa_schemas::maps(verifier.format()).into_iter().rfind(|map| map.position(name).is_some());
    let message = match home {
        Some(home) => {
            format!("`{name}` is a key of the {}, not of the {}; check its indentation", home.name, table.name)
        }
        None => format!("unknown key {}{}", quoted(name), if verifier.is_v2() { "" } else { " is ignored" }),
    };
    let finding = report.by(&RULE, entry.key.span(), message);
    if verifier.is_v2() {
        finding.severity(Severity::Error);
    }
    if home.is_none() {
        finding.fix("Remove the key", verifier.editor().remove(entry));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{analyse, check_rule};

    #[test]
    fn only_keys_without_a_vendor_prefix() {
        check_rule(
            &RULE,
            r"
custom.config: { anything: 1 }
amdhsa.kernels:
  - .acme.tile: 1
    amdhsa.colour: red
#   ^^^^^^^^^^^^^ hint: unknown key `amdhsa.colour` is ignored
    .offset: 0
#   ^^^^^^^ hint: `.offset` is a key of the argument, not of the kernel
",
        );
    }

    #[test]
    fn a_flood_hides_no_error_and_ends_with_the_limit() {
        let keys: String = (0..2 * crate::limits::DIAGNOSTICS).map(|index| format!("key_{index}: 1\n")).collect();
        let found = analyse(&format!("{keys}amdhsa.kernel: []\n")).diagnostics();
        assert!(found.iter().any(|it| it.severity == Severity::Error && it.message.contains("`amdhsa.kernels`")));
        assert_eq!(found.last().unwrap().rule.name, "limit-exceeded");
    }

    #[test]
    fn v2_knows_no_vendors() {
        check_rule(&RULE, "Version: [1, 0]\ncustom.config: 1\n#< error: unknown key `custom.config`\nKernels: []\n");
    }

    #[test]
    fn an_unknown_argument_passes() {
        check_rule(&RULE, ".macro m k\n.amdgpu_metadata\n\\k: 1\n.end_amdgpu_metadata\n.endm\n");
    }
}
