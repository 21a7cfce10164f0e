//! Loads from a part of the kernarg segment that no argument declares.

use std::ops::Range;

use super::loads::{Coverage, Load, has_time_for_fixes};
use super::{missing_hidden_arg, shifted};
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::model::kernarg::{bytes, lowest_bit, round_up};
use crate::rules::arguments::layout::declare;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "load-of-undeclared-arg",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "The code loads bytes that lie in no argument of `.args`: the whole load, or a dword of a wide load \
        that it goes on to read and that is not alignment padding. HIP and OpenCL copy only declared arguments, even \
        from one packed buffer, so the code reads whatever was there before. Either the load's offset is wrong, or \
        an argument is missing from the list.",
    example: Example {
        replaces: "s_load_dword s6, s[0:1], 8",
        bad: "s_load_dword s6, s[0:1], 12",
        good: "s_load_dword s6, s[0:1], 8",
    },
};

/// The bytes of a load that the code wants and no argument supplies.
pub(super) fn undeclared_bytes(kernel: &Kernel<'_>, declared: &Coverage, load: &Load) -> Option<Range<i128>> {
    if !declared.holds_any(&load.bytes) {
        return Some(load.bytes.clone());
    }
    let is_undeclared = |part: &Range<i128>| !declared.holds_any(part) && !is_padding(kernel, part);
    // Far beyond the last argument, a load is not merely rounded up to a width that exists.
    let is_far = |part: &Range<i128>| {
        part.start >= round_up(declared.end(), 16) && !kernel.arguments.last().is_some_and(|it| it.is_hidden())
    };
    let read = load.read_parts().filter(is_undeclared);
    let mut parts = read.chain(load.used_parts().filter(is_far)).peekable();
    let mut run = parts.next()?;
    while let Some(next) = parts.next_if(|next| next.start == run.end) {
        run.end = next.end;
    }
    Some(run)
}

/// Whether alignment explains the gap around these bytes. A 64-bit instruction may read such a gap.
fn is_padding(kernel: &Kernel<'_>, part: &Range<i128>) -> bool {
    let slots = kernel.slots_by_offset();
    let (before, after) = slots.split_at(slots.partition_point(|slot| slot.start < part.start));
    let end = before.last().map_or(0, |slot| slot.end);
    // A vector or a struct may be aligned to its whole size.
    match after.first() {
        Some(next) => next.start <= round_up(end, lowest_bit(next.end - next.start).max(8)),
        None => part.end <= round_up(end, 8),
    }
}

pub(super) fn report(kernel: &Kernel<'_>, declared: &Coverage, load: &Load, wanted: &Range<i128>, report: &mut Report) {
    let place = bytes(wanted.start, wanted.end);
    let verb = if *wanted == load.bytes { "this loads" } else { "from this load the code takes" };
    let with_fixes = has_time_for_fixes(report);
    let finding =
        report.by(&RULE, load.span, format!("{verb} {place} of the kernarg segment, where no argument is declared"));
    let list = kernel.entry(".args").map_or_else(|| kernel.node.first_line_span(), |list| list.key.span());
    finding.label(list, "the kernel's arguments");
    if with_fixes {
        shifted::offer_nearby(kernel, &load.written, finding);
        finding.fix(format!("Declare {place} as an argument"), declare(kernel, wanted, "by_value").unwrap_or_default());
        missing_hidden_arg::suggest(kernel, load, declared, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample, sample_with};

    #[test]
    fn an_argument_in_the_middle_is_missing() {
        let moved = (".offset: 8", ".offset: 12");
        check_sample(&[moved], &[(&RULE, "s_load_dword s6, s[0:1], 8", "bytes 8 to 11")]);
        let added = (
            "      - { .name: count",
            "      - { .offset: 8, .size: 4, .value_kind: by_value }\n      - { .name: count",
        );
        check_fix(&RULE, &[moved], 0, false, &[moved, ("s[0:1], 8", "s[0:1], 12")]);
        check_fix(&RULE, &[moved], 1, false, &[moved, added]);
    }

    #[test]
    fn padding_may_be_loaded_with_an_argument() {
        check_sample(&[("s_load_dword s6,", "s_load_dwordx2 s[6:7],")], &[]);
    }

    #[test]
    fn a_wide_load_counts_by_the_dwords_that_are_read() {
        let sizes = [("kernarg_size 16", "kernarg_size 72"), ("segment_size: 16", "segment_size: 72")];
        let check = |code: &str, count: &str, expected: &[(&Rule, &str, &str)]| {
            check_sample(&[sizes[0], sizes[1], ("s_load_dword s6, s[0:1], 8", code), (".offset: 8", count)], expected);
        };
        let wide = "s_load_dwordx4 s[8:11], s[0:1], 8";
        check(&format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s11"), ".offset: 20", &[]);
        check(
            &format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s9"),
            ".offset: 20",
            &[(&RULE, wide, "takes bytes 12 to 15")],
        );
        check(&format!("{wide}\n  s_waitcnt 0\n  s_mov_b64 s[2:3], s[8:9]"), ".offset: 8", &[]);
        check(
            &format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s10"),
            ".offset: 8",
            &[(&RULE, wide, "needs `hidden_block_count_x`")],
        );
    }

    #[test]
    fn an_argument_of_unknown_place_may_lie_there() {
        check_rule(&RULE, &sample_with(&[(".offset: 8", ".offset: AT")]));
    }
}
