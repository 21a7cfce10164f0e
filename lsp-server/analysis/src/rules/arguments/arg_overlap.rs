//! Arguments that share bytes.

use super::layout::{is_faulted, is_pointer, offer_move, offer_size, place_of};
use crate::diagnostic::{Report, Severity};
use crate::model::segment::bytes;
use crate::model::{ArgumentSlot, Kernel};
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
    let (mut furthest, mut last_pair): (Option<&ArgumentSlot>, _) = (None, None);
    for slot in kernel.slots_by_offset().iter().filter(|slot| slot.start < slot.end) {
        if let Some(other) = furthest.filter(|other| slot.start < other.end) {
            let (above, below) = if other.argument < slot.argument { (other, slot) } else { (slot, other) };
            // One argument that is too large, or astray, may overlap several.
            let is_echo = last_pair.is_some_and(|(first, second)| first == above.argument || second == below.argument);
            last_pair = Some((above.argument, below.argument));
            if !is_echo {
                report_pair(kernel, above, below, report);
            }
        }
        if furthest.is_none_or(|other| slot.end > other.end) {
            furthest = Some(slot);
        }
    }
}

fn report_pair(kernel: &Kernel<'_>, above: &ArgumentSlot, below: &ArgumentSlot, report: &mut Report) -> Option<()> {
    let (first, second) = (kernel.arguments.get(above.argument)?, kernel.arguments.get(below.argument)?);
    if is_faulted(first, report) || is_faulted(second, report) {
        return None;
    }
    let shared = bytes(above.start.max(below.start), above.end.min(below.end));
    let finding =
        report.at(place_of(second), format!("{} overlaps {} in {shared}", second.description(), first.description()));
    finding.label(place_of(first), format!("{} takes {}", first.description(), bytes(above.start, above.end)));
    offer_move(kernel, second, finding);
    let room = below.start - above.start;
    let can_shrink = room > 0 && !is_pointer(first) && !first.is_hidden();
    offer_size(kernel, Some(first).filter(|_| can_shrink)?, room, finding)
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
      - { .name: astray, .offset: 71, .size: 2 }
#                                 ^^ warning: `astray` overlaps `c` in byte 71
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
