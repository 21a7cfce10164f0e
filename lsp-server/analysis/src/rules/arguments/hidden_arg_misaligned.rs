//! Hidden arguments that are off their natural alignment.

use crate::diagnostic::{Report, Severity};
use crate::model::kernarg::LayoutFault;
use crate::model::{Argument, Kernel};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "hidden-arg-misaligned",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "A hidden argument's offset is not a multiple of its size. A scalar load ignores the two lowest bits of \
        its address and so misreads it, and a strict loader refuses the kernel. Compilers start the hidden arguments at \
        a multiple of 8, whatever the last explicit one is. The assembler accepts any offset.",
    example: Example {
        replaces: ".size: 4, .value_kind: by_value }",
        bad: ".size: 1, .value_kind: by_value }\n      - { .offset: 9, .size: 4, .value_kind: hidden_block_count_x }",
        good: ".size: 1, .value_kind: by_value }\n      - { .offset: 12, .size: 4, .value_kind: hidden_block_count_x }",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for fault in kernel.layout_faults() {
        if let LayoutFault::HiddenAlignment { argument, alignment, count } = *fault
            && let Some(argument @ Argument { offset: Some(offset), .. }) = kernel.arguments.get(argument)
        {
            let others =
                if count > 1 { format!("; {count} hidden arguments are misaligned in all") } else { String::new() };
            let message = format!(
                "{} is at offset {}, which is not a multiple of {alignment}{others}",
                argument.description(),
                offset.value
            );
            report.at(offset.span(), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn a_shifted_block_is_one_mistake() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .offset: 0, .size: 1, .value_kind: by_value }
      - { .offset: 1, .size: 4, .value_kind: hidden_block_count_x }
#                  ^ warning: not a multiple of 4; 2 hidden arguments
      - { .offset: 5, .size: 4, .value_kind: hidden_block_count_y }
  - .args:
      - { .offset: 8, .size: 4, .value_kind: hidden_block_count_x }
      - { .offset: AT, .size: 4, .value_kind: hidden_block_count_y }
",
        );
    }
}
