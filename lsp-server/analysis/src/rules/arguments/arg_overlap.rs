//! Arguments that share bytes.

use super::layout::{offer_move, offer_size, place_of};
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::model::kernarg::{LayoutFault, bytes};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "arg-overlap",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "Two arguments share bytes of the kernarg segment, so the later one overwrites the other. The \
        assembler accepts this. Move the later argument past the earlier one, or use the editor's action that lays \
        out all arguments.",
    example: Example { replaces: ".offset: 8, .size: 4", bad: ".offset: 4, .size: 4", good: ".offset: 8, .size: 4" },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for fault in kernel.layout_faults() {
        let LayoutFault::Overlap { above, below } = *fault else { continue };
        let [Some(first), Some(second)] = [above, below].map(|slot| kernel.arguments.get(slot.argument)) else {
            continue;
        };
        let shared = bytes(above.start.max(below.start), above.end.min(below.end));
        let message = format!("{} overlaps {} in {shared}", second.description(), first.description());
        let finding = report.at(place_of(second), message);
        finding.label(place_of(first), format!("{} takes {}", first.description(), bytes(above.start, above.end)));
        offer_move(kernel, second, finding);
        if below.start > above.start && !first.is_pointer() && !first.is_hidden() {
            offer_size(kernel, first, below.start - above.start, finding);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample};

    #[test]
    fn one_warning_for_each_mistake() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .name: large, .offset: 0, .size: 64 }
      - { .name: a, .offset: 8, .size: 8 }
#                            ^ warning: `a` overlaps `large` in bytes 8 to 15
      - { .name: b, .offset: 16, .size: 8 }
      - { .name: c, .offset: 64, .size: 8 }
      - { .name: d, .offset: 72, .size: 8 }
      - { .name: remote, .offset: 71, .size: 2 }
#                                 ^^ warning: `remote` overlaps `c` in byte 71
",
        );
    }

    #[test]
    fn neighbours_empty_and_unknown_arguments_share_nothing() {
        let items =
            "{ .offset: 0, .size: 8 }, { .offset: 4, .size: 0 }, { .offset: 8, .size: 4 }, { .offset: AT, .size: 4 }";
        check_rule(&RULE, &format!("amdhsa.kernels:\n- .args: [{items}]\n"));
    }

    #[test]
    fn the_load_of_the_moved_argument_is_not_reported_as_well() {
        check_sample(&[(".offset: 8", ".offset: 4")], &[(&RULE, "4", "`count` overlaps `data`")]);
        check_fix(&RULE, &[(".offset: 8", ".offset: 4")], 0, false, &[]);
    }
}
