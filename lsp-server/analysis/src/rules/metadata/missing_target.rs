//! Metadata of a version that should name its target.

use amdhsa_schemas::Format;

use super::is_left_out;
use crate::Analysis;
use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Block;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "missing-target",
    severity: Severity::Hint,
    check: Check::Block(check),
    explanation: "LLVM's manual requires `amdhsa.target` from metadata version 1.1 on. Neither the assembler nor the \
        runtime reads it, but it tells people and tools which processor the file is for.",
    example: Example {
        replaces: "amdhsa.target: amdgcn-amd-amdhsa--gfx942\n",
        bad: "",
        good: "amdhsa.target: amdgcn-amd-amdhsa--gfx942\n",
    },
};

fn check(analysis: &Analysis, block: &Block, report: &mut Report) {
    let (Some(root), Some(Format::V3), Some((1, minor @ 1..=2))) = (block.root(), block.format, block.version()) else {
        return;
    };
    let Some(version) = root
        .entry("amdhsa.version")
        .filter(|_| is_left_out(analysis, root, &[], "amdhsa.target") && !block.is_troubled())
    else {
        return;
    };
    let finding = report.at(version.key.span(), format!("metadata of version 1.{minor} should have `amdhsa.target`"));
    if let Some(id) = analysis.target().id() {
        let edit =
            Editor::new(analysis).add_keys(root, Some("amdhsa.version"), &[("amdhsa.target", id.as_str().into())]);
        // A processor that only a flag names may be one of several that the file is built for.
        let is_named =
            analysis.assembly().directives.iter().any(|it| it.condition.is_certain() && it.string() == Some(&id));
        let title = format!("Add `amdhsa.target: {id}`");
        if is_named {
            finding.safe_fix(title, edit)
        } else {
            finding.fix(title, edit)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn from_version_1_1() {
        check_rule(&RULE, "amdhsa.version: [1, 1]\n#< hint: version 1.1 should have `amdhsa.target`\n");
        check_rule(&RULE, "amdhsa.version: [1, 0]\n");
        check_rule(
            &RULE,
            ".macro m k\n.amdgpu_metadata\namdhsa.version: [1, 2]\n\\k: 1\n.end_amdgpu_metadata\n.endm\n",
        );
    }
}
