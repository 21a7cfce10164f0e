//! Arguments that reach beyond the kernarg segment.

use super::layout::{is_faulted, offer_move, place_of, room_for};
use crate::diagnostic::{Report, Severity};
use crate::model::segment::bytes;
use crate::model::{Argument, Kernel};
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
    for argument in &kernel.arguments {
        for field in [argument.offset, argument.size].into_iter().flatten().filter(|field| field.value < 0) {
            if !is_faulted(argument, report) {
                let message = format!("the `{}` of {} is negative", field.entry.name(), argument.description());
                report.at(field.span(), message);
            }
        }
    }
    let Some(segment) = kernel.integer(".kernarg_segment_size") else { return };
    if segment.value < 0 {
        report.at(segment.span(), "the size of the kernarg segment is negative");
        return;
    }
    let is_outside = |argument: &&Argument<'_>| argument.slot().is_some_and(|slot| slot.end > segment.value);
    let outside: Vec<_> = kernel.arguments.iter().filter(is_outside).filter(|it| !is_faulted(it, report)).collect();
    let Some((first, slot)) = outside.first().and_then(|first| Some((first, first.slot()?))) else { return };

    let others = match outside.len() - 1 {
        0 => String::new(),
        1 => "; one more argument lies outside it too".into(),
        more => format!("; {more} more arguments lie outside it too"),
    };
    let taken = bytes(slot.start, slot.end);
    let message =
        format!("{} takes {taken}, but the kernarg segment has {} bytes{others}", first.description(), segment.value);
    let finding = report.at(place_of(first), message).label(segment.span(), "the size of the segment");
    let end = outside.iter().filter_map(|argument| argument.slot()).map(|slot| slot.end).max().unwrap_or(slot.end);
    finding.fix("Enlarge the kernarg segment", room_for(kernel, end).unwrap_or_default());
    if outside.len() == 1 {
        offer_move(kernel, first, finding);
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
