//! Hidden arguments that the metadata's version does not have.

use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "hidden-arg-version",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "Most hidden kinds came with code object V5, whose metadata version is 1.2. Before it, the printf \
        buffer and the hostcall buffer share one slot. Today's runtime fills in whatever is declared under any \
        version, so it is most likely `amdhsa.version` that is stale.",
    example: Example {
        replaces: "amdhsa.version: [ 1, 2 ]\n…\n.value_kind: by_value",
        bad: "amdhsa.version: [ 1, 1 ]\n…\n.value_kind: hidden_block_count_x",
        good: "amdhsa.version: [ 1, 2 ]\n…\n.value_kind: hidden_block_count_x",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let kinds = || kernel.arguments.iter().filter_map(|argument| argument.kind);
    let later = kinds().find(|kind| kind.value.since_code_object >= Some(5));
    let buffers =
        ["hidden_printf_buffer", "hidden_hostcall_buffer"].map(|name| kinds().find(|it| it.value.name == name));
    if later.is_none() && buffers.iter().any(Option::is_none) {
        return;
    }
    let Some((1, minor @ (0 | 1))) = kernel.block.version() else { return };
    let finding = match (later, buffers) {
        (Some(kind), _) => report
            .at(kind.span(), format!("`{}` came with metadata version 1.2, but this is 1.{minor}", kind.value.name)),
        (None, [Some(printf), Some(hostcall)]) => report
            .at(hostcall.span(), "before metadata version 1.2, the hostcall and printf buffers share one slot")
            .label(printf.span(), "the printf buffer"),
        _ => return,
    };
    if let Some(version) = kernel.block.early_value("amdhsa.version") {
        let edit = version.items().nth(1).and_then(|minor| Editor::new(kernel.model).replace(minor, 2u64));
        finding.label(version.span(), "the version").fix("Change the version to 1.2", edit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn one_hint_a_kernel_before_version_1_2() {
        let kernels = r"
amdhsa.kernels:
- .args:
  - .value_kind: hidden_block_count_x
#                ^ hint: came with metadata version 1.2, but this is 1.0
  - .value_kind: hidden_block_count_y
- .args:
  - .value_kind: hidden_printf_buffer
  - .value_kind: hidden_hostcall_buffer
#                ^ hint: share one slot
";
        check_rule(&RULE, &format!("amdhsa.version: [1, 0]{kernels}"));
        for version in ["[1, 2]", "[1, MINOR]"] {
            check_rule(&RULE, &format!("amdhsa.version: {version}{}", kernels.replace('^', "")));
        }
    }
}
