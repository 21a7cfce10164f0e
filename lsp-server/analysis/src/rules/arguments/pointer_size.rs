//! Pointer arguments of another size than a pointer has.

use super::layout::offer_size;
use crate::diagnostic::{Report, Severity};
use crate::model::kernarg::LayoutFault;
use crate::model::{Argument, Kernel};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "pointer-size",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The `.size` of a buffer, image, sampler, pipe or queue is that of its pointer, 8 bytes, and not that \
        of the data or of an element. A `dynamic_shared_pointer` has 4 or 8. The assembler accepts any size, and the \
        kernel then receives a wrong pointer.",
    example: Example {
        replaces: ".size: 8, .value_kind: global_buffer",
        bad: ".size: 4, .value_kind: global_buffer",
        good: ".size: 8, .value_kind: global_buffer",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for fault in kernel.layout_faults() {
        if let LayoutFault::Size { argument, meant } = *fault
            && let Some(argument @ Argument { kind: Some(kind), size: Some(size), .. }) = kernel.arguments.get(argument)
            && argument.is_pointer()
        {
            let allowed = kind.value.size.map_or("4 or 8".to_owned(), |size| size.to_string());
            let name = argument.description();
            let message = format!("{name} is a pointer, which has {allowed} bytes, but its size is {}", size.value);
            offer_size(kernel, argument, meant, report.at(size.span(), message).label(kind.span(), "its kind"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_rule, check_sample};

    #[test]
    fn each_kind_has_its_sizes() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .size: 4, .value_kind: dynamic_shared_pointer }
      - { .size: 2, .value_kind: dynamic_shared_pointer }
#                ^ warning: argument 2 is a pointer, which has 4 or 8 bytes, but its size is 2
      - { .size: 4, .value_kind: image }
#                ^ warning: which has 8 bytes
      - { .size: 3, .value_kind: by_value }
      - { .size: SIZE, .value_kind: queue }
",
        );
    }

    #[test]
    fn the_size_of_the_data_is_one_mistake() {
        check_sample(&[(".size: 8", ".size: 4096")], &[(&RULE, "4096", "`data` is a pointer")]);
    }
}
