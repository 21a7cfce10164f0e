//! Metadata of code object V4 or later without `amdhsa.target`.

use amdhsa_schemas::Format;

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Block;
use crate::rules::metadata::is_left_out;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "missing-target",
    severity: Severity::Hint,
    check: Check::Block(check),
    explanation: "LLVM's manual requires `amdhsa.target` from metadata version 1.1, though neither the assembler \
        nor the runtime reads it. It also tells this checker the processor.",
    example: Example {
        replaces: "amdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:",
        bad: "amdhsa.kernels:",
        good: "amdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:",
    },
};

const KEY: &str = "amdhsa.target";

fn check(model: &Model, block: &Block, report: &mut Report) {
    if let (Format::V3, Some((1, minor @ (1 | 2)))) = (block.format, block.version())
        && let Some(root) = block.root().filter(|root| is_left_out(model, *root, &[], KEY))
        && let Some(version) = root.entry("amdhsa.version")
    {
        let finding = report.at(version.key.span(), format!("metadata of version 1.{minor} should have `{KEY}`"));
        if let Some(id) = model.target().id() {
            let edit = Editor::new(model).add_keys(root, Some("amdhsa.version"), &[(KEY, id.as_str().into())]);
            finding.fix(format!("Add `{KEY}: {id}`"), edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    const ON: (&str, &str) = (".text", "# --hint missing-target\n.text");
    const NO_TARGET: (&str, &str) = ("amdhsa.target", "#");

    #[test]
    fn it_is_wanted_from_version_1_1() {
        check(&[NO_TARGET], "");
        check(&[ON, NO_TARGET], "hint missing-target: version 1.2");
        check(&[ON, NO_TARGET, ("[ 1, 2 ]", "[ 1, 0 ]")], "");
    }

    #[test]
    fn an_unknown_version_may_not_want_it() {
        let block = ".amdgpu_metadata\namdhsa.version: [ 1, \\minor ]\namdhsa.kernels: []\n.end_amdgpu_metadata";
        crate::rules::testing::check_rule(
            &super::RULE,
            &format!("# --hint missing-target\n.macro notes minor\n{block}\n.endm\n"),
        );
    }
}
