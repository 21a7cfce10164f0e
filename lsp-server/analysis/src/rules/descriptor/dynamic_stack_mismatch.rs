//! An entry that claims a dynamic stack which the descriptor does not.

use super::pair::{fix_directive, fix_field, label_directive};
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "dynamic-stack-mismatch",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The runtime enlarges the stack only if the descriptor has `.amdhsa_uses_dynamic_stack 1`; it does \
        not read the metadata's flag. Without it, recursion and indirect calls overrun the fixed size. The \
        assembler does not compare them.",
    example: Example {
        replaces: ".vgpr_count: 8",
        bad: ".vgpr_count: 8\n    .uses_dynamic_stack: true",
        good: ".vgpr_count: 8\n    .uses_dynamic_stack: false",
    },
};

const FLAG: &str = "uses_dynamic_stack";

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    if let Some(declared) = kernel.boolean(".uses_dynamic_stack").filter(|declared| declared.value)
        && let Some(descriptor) = kernel.descriptor.filter(|it| it.resolved.is_on(FLAG) == Some(false))
    {
        let finding =
            report.at(declared.span(), "the metadata says that the stack is dynamic, but the descriptor does not");
        fix_directive(kernel, FLAG, 1, label_directive(descriptor, FLAG, finding));
        fix_field(kernel, &declared, false, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{END, UNKNOWN, check};

    const DECLARED: (&str, &str) = (".vgpr_count: 8", ".vgpr_count: 8\n    .uses_dynamic_stack: true");
    const DESCRIBED: (&str, &str) = (END, ".amdhsa_uses_dynamic_stack 1\n.end_amdhsa_kernel");

    #[test]
    fn only_the_descriptor_counts() {
        check(&[DECLARED], "warning dynamic-stack-mismatch: the descriptor does not");
        check(&[DESCRIBED], "");
        check(&[DECLARED, DESCRIBED], "");
    }

    #[test]
    fn an_unknown_flag_may_be_on() {
        check(&[UNKNOWN, DECLARED, DESCRIBED, ("stack 1", "stack UNKNOWN")], "");
    }
}
