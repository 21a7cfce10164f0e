//! Arguments that are listed out of order.

use super::layout::place_of;
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::model::kernarg::LayoutFault;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "arg-order",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "The host passes its arguments in the order of `.args`, whatever their offsets, and hidden ones come \
        last. Any order works if the host agrees, but a list that is out of order is usually a slip.",
    example: Example {
        replaces: ".offset: 0, .size: 8\n…\n.offset: 8, .size: 4",
        bad: ".offset: 8, .size: 8\n…\n.offset: 0, .size: 4",
        good: ".offset: 0, .size: 8\n…\n.offset: 8, .size: 4",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for fault in kernel.layout_faults() {
        let LayoutFault::Order { argument } = *fault else { continue };
        let Some([.., above, below]) = kernel.arguments.get(..=argument) else { continue };
        let (first, second) = (above.description(), below.description());
        let message = if below.lies_before(above) {
            format!("{second} is listed after {first}, but lies before it")
        } else {
            format!("the host passes {second}, but it is listed after the hidden argument {first}")
        };
        report.at(place_of(below), message).label(place_of(above), "the argument above it");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn one_hint_a_kernel() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .name: a, .offset: 8, .size: 4 }
      - { .name: b, .offset: 4, .size: 4 }
#                            ^ hint: `b` is listed after `a`, but lies before it
      - { .name: c, .offset: 0, .size: 4 }
  - .args:
      - { .offset: 0, .size: 8, .value_kind: hidden_none }
      - { .offset: 8, .size: 4, .value_kind: by_value }
#                  ^ hint: after the hidden argument `hidden_none`
  - .args: [{ .offset: 0, .size: 0 }, { .offset: 0, .size: 4 }, { .offset: AT, .size: 4 }]
",
        );
    }
}
