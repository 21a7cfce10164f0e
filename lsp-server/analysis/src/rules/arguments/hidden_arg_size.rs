//! Hidden arguments of another size than the runtime writes.

use super::layout::offer_size;
use crate::diagnostic::{Report, Severity};
use crate::model::kernarg::LayoutFault;
use crate::model::{Argument, Kernel};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "hidden-arg-size",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The runtime writes each hidden argument at its own width, whatever `.size` says. Declared too \
        small, it overwrites its neighbour; too large, it leaves bytes unset. The assembler accepts any size.",
    example: Example {
        replaces: "...\n",
        bad: "      - { .offset: 12, .size: 4, .value_kind: hidden_grid_dims }\n...\n",
        good: "      - { .offset: 12, .size: 2, .value_kind: hidden_grid_dims }\n...\n",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for fault in kernel.layout_faults() {
        if let LayoutFault::Size { argument, meant } = *fault
            && let Some(argument @ Argument { kind: Some(kind), size: Some(size), .. }) = kernel.arguments.get(argument)
            && argument.is_hidden()
        {
            let message =
                format!("the runtime writes {meant} bytes for `{}`, but its size is {}", kind.value.name, size.value);
            offer_size(kernel, argument, meant, report.at(size.span(), message).label(kind.span(), "its kind"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn every_kind_but_none_has_a_width() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .size: 4, .value_kind: hidden_global_offset_x }
#                ^ warning: writes 8 bytes for `hidden_global_offset_x`, but its size is 4
      - { .size: 2, .value_kind: hidden_group_size_x }
      - { .size: 24, .value_kind: hidden_none }
      - { .size: SIZE, .value_kind: hidden_queue_ptr }
",
        );
    }
}
