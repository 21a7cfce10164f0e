//! Metadata versions that the runtime does not know.

use amdhsa_schemas::Format;

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::edit::{self, Editor};
use crate::model::Block;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "unknown-version",
    severity: Severity::Warning,
    check: Check::Block(check),
    explanation: "`amdhsa.version` is the version of the metadata, not of the code object: `[1, 0]` for V3, `[1, 1]` \
        for V4, and `[1, 2]` for V5 and V6. The assembler accepts any two numbers, but with others the runtime may \
        not read the arguments.",
    example: Example {
        replaces: "amdhsa.version: [ 1, 2 ]",
        bad: "amdhsa.version: [ 5, 0 ]",
        good: "amdhsa.version: [ 1, 2 ]",
    },
};

fn check(model: &Model, block: &Block, report: &mut Report) {
    let entry = block.root().and_then(|root| root.entry("amdhsa.version")).filter(|_| block.format == Format::V3);
    let (Some(entry), Some(version @ (major, minor))) = (entry, block.version()) else { return };
    if matches!(version, (1, 0..=2)) {
        return;
    }
    let meant: u64 = if model.code_object_version() == Some(4) { 1 } else { 2 };
    let numbers = entry.value.items().zip([1, meant]);
    report
        .at(
            entry.value.span(),
            format!("the runtime knows the metadata versions 1.0, 1.1 and 1.2, but not {major}.{minor}"),
        )
        .fix(
            format!("Change to 1.{meant}"),
            edit::all(numbers.map(|(item, value)| Editor::new(model).replace(item, value))),
        );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn only_three_versions_exist() {
        check_rule(&RULE, "amdhsa.version: [1, 3]\n#               ^^^^^^ warning: not 1.3\n");
        check_rule(&RULE, "amdhsa.version: [1, 0]\n");
        check_rule(&RULE, ".macro m n\n.amdgpu_metadata\namdhsa.version: [1, \\n]\n.end_amdgpu_metadata\n.endm\n");
    }
}
