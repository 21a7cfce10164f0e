//! Values that the assembler lets through, but that mean nothing.

use amdhsa_schemas::Type;

use super::verifier::{Value, Verifier};
use super::{unknown_value, wrong_type};
use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "ignored-value",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The assembler does not check this value, and the runtime ignores it: a `.kind` other than `normal`, \
        `init` or `fini`, a `.uniform_work_group_size` other than 0 or 1, or a value of the wrong type under a key \
        that the chosen LLVM does not verify.",
    example: Example {
        replaces: "    .args:",
        bad: "    .kind: inti\n    .args:",
        good: "    .kind: init\n    .args:",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    if let Some(uniform) = kernel.integer(".uniform_work_group_size").filter(|it| !matches!(it.value, 0 | 1)) {
        let message = format!("`.uniform_work_group_size` is 0 or 1, and the runtime takes {} for 0", uniform.value);
        let finding = report.at(uniform.span(), message);
        for value in [1u64, 0] {
            finding.fix(format!("Change to {value}"), Editor::new(kernel.model).replace(uniform.entry.value, value));
        }
    }
}

/// Judges the value of a key that this LLVM does not verify.
pub(super) fn check_unverified(verifier: Verifier<'_>, value: Value<'_>, report: &mut Report) {
    let Value { key, node, .. } = value;
    // Nothing reads a deprecated key, and `target-mismatch` judges the one free string.
    if key.deprecated || (key.ty == Type::String && key.values.is_empty()) {
        return;
    }
    if !key.values.is_empty() && node.text().is_some_and(|text| key.value(text).is_none()) {
        let finding = report.by(&RULE, value.span(), "");
        unknown_value::describe(verifier, value, finding);
        // The mended value would change when the kernel runs.
        finding.fixes.iter_mut().for_each(|fix| fix.safe = false);
    } else if !verifier.accepts(value) {
        let finding = report.by(&RULE, value.span(), "");
        wrong_type::describe(verifier, value, finding);
        if !key.unchecked {
            finding.message += &format!("; LLVM {} and later reject it", key.since_llvm);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn values_that_no_one_checks() {
        check_rule(
            &RULE,
            r"
# --llvm 19
amdhsa.kernels:
  - .kind: start
#          ^^^^^ warning: it must be `normal`, `init` or `fini`
    .uniform_work_group_size: 2
#                             ^ warning: takes 2 for 0
    .agpr_count: many
#                ^^^^ warning: must be an integer
    .cluster_dims: [2]
#                  ^^^ warning: LLVM 22 and later reject it
  - { .kind: fini, .uniform_work_group_size: 1, .args: [{ .value_type: fp32 }] }
",
        );
    }

    #[test]
    fn an_unknown_argument_passes() {
        check_rule(&RULE, ".macro m k\n.amdgpu_metadata\namdhsa.kernels:\n- .kind: \\k\n.end_amdgpu_metadata\n.endm\n");
    }
}
