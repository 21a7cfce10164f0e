//! Arguments that reach beyond the kernarg segment.

use super::layout::{offer_move, place_of, room_for};
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::model::kernarg::{LayoutFault, bytes};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "arg-outside-segment",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The runtime allocates and copies only `.kernarg_segment_size` bytes, so an argument that ends beyond \
        them is cut off without an error. The assembler accepts this, and a negative offset or size too.",
    example: Example {
        replaces: ".kernarg_segment_size: 16",
        bad: ".kernarg_segment_size: 8",
        good: ".kernarg_segment_size: 16",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for fault in kernel.layout_faults() {
        match (*fault, kernel.integer(".kernarg_segment_size")) {
            (LayoutFault::Negative { argument }, _) => {
                let Some(argument) = kernel.arguments.get(argument) else { continue };
                let Some(field) = argument.negative_field() else { continue };
                let message = format!("the `{}` of {} is negative", field.entry.name(), argument.description());
                report.at(field.span(), message);
            }
            (LayoutFault::NegativeSegment, Some(segment)) => {
                report.at(segment.span(), "the size of the kernarg segment is negative");
            }
            (LayoutFault::Outside { first, count, end }, Some(segment)) => {
                let Some(argument) = kernel.arguments.get(first.argument) else { continue };
                let others = match count - 1 {
                    0 => String::new(),
                    1 => "; one more argument lies outside it too".into(),
                    more => format!("; {more} more arguments lie outside it too"),
                };
                let (name, taken) = (argument.description(), bytes(first.start, first.end));
                let message =
                    format!("{name} takes {taken}, but the kernarg segment has {} bytes{others}", segment.value);
                let finding = report.at(place_of(argument), message).label(segment.span(), "the size of the segment");
                finding.fix("Enlarge the kernarg segment", room_for(kernel, end).unwrap_or_default());
                if count == 1 {
                    offer_move(kernel, argument, finding);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample};

    #[test]
    fn a_short_segment_is_one_mistake() {
        let short = (".kernarg_segment_size: 16", ".kernarg_segment_size: 4");
        check_sample(
            &[short],
            &[(&RULE, "0", "`data` takes bytes 0 to 7, but the kernarg segment has 4 bytes; one more")],
        );
        check_fix(&RULE, &[short], 0, false, &[]);
    }

    #[test]
    fn either_the_segment_grows_in_both_places_or_the_argument_moves() {
        let far = (".offset: 8", ".offset: 16");
        check_fix(&RULE, &[far], 0, false, &[far, ("kernarg_size 16", "kernarg_size 20"), ("_size: 16", "_size: 20")]);
        check_fix(&RULE, &[far], 1, false, &[]);
    }

    #[test]
    fn edges_negatives_and_unknowns() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .kernarg_segment_size: 8
    .args:
      - { .offset: 4, .size: 4 }
      - { .offset: 8, .size: 0 }
      - { .offset: -4, .size: 4 }
#                  ^^ warning: the `.offset` of argument 3 is negative
      - { .offset: 0xffffffffffffffff, .size: 0xffffffffffffffff }
#                  ^ warning: takes bytes 18446744073709551615 to
  - { .kernarg_segment_size: SIZE, .args: [{ .offset: 8, .size: 8 }] }
",
        );
    }
}
