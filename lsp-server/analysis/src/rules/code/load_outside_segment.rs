//! Loads from beyond the kernarg segment.

use super::loads::{self, Coverage, Load, has_time_for_fixes};
use super::{missing_hidden_arg, shifted};
use crate::diagnostic::{Report, Severity};
use crate::model::kernarg::{bytes, round_up};
use crate::model::{Field, Kernel};
use crate::rules::arguments::layout::declare;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "load-outside-segment",
    severity: Severity::Warning,
    check: Check::Kernel(loads::check),
    explanation: "The code loads through the kernarg pointer from beyond `.kernarg_segment_size`, where the runtime has \
        put nothing. Usually an argument was added to the code and the host, but not to the metadata. A wide load may \
        overhang the end, up to a multiple of 16 bytes, as long as nothing reads the excess.",
    example: Example {
        replaces: "s_load_dword s6, s[0:1], 8",
        bad: "s_load_dword s6, s[0:1], 16",
        good: "s_load_dword s6, s[0:1], 8",
    },
};

/// Returns whether the load is outside.
pub(super) fn check(
    kernel: &Kernel<'_>,
    segment: Field<'_, i128>,
    declared: &Coverage,
    load: &Load,
    report: &mut Report,
) -> bool {
    let (size, loaded) = (segment.value, &load.bytes);
    let is_wholly_wrong = loaded.start < 0 || loaded.start >= size || loaded.end > round_up(size, 16);
    let first_read = load.read_parts().find(|part| part.start >= size);
    if !is_wholly_wrong && first_read.is_none() {
        return false;
    }
    // The segment is too short for its arguments, which is reported.
    if loaded.end <= round_up(declared.end(), 16) && declared.holds_any(&(size.max(loaded.start)..loaded.end)) {
        return true;
    }
    let excess = loaded.start.max(round_up(size, 4)).min(loaded.end)..loaded.end;
    let place = bytes(loaded.start, loaded.end);
    let message = match first_read.filter(|_| !is_wholly_wrong) {
        Some(part) => format!(
            "this loads {place}, and the code reads {}, but the kernarg segment has {size} bytes",
            bytes(part.start, part.end)
        ),
        None => format!("this loads {place}, but the kernarg segment has {size} bytes"),
    };
    let with_fixes = has_time_for_fixes(report);
    let finding = report.by(&RULE, load.span, message).label(segment.span(), "the size of the segment");
    if !with_fixes {
        return true;
    }
    shifted::offer_nearby(kernel, &load.written, finding);
    if !excess.is_empty() && !declared.holds_any(&excess) && !kernel.arguments.iter().any(|it| it.is_hidden()) {
        let title = format!("Declare {} as an argument", bytes(excess.start, excess.end));
        finding.fix(title, declare(kernel, &excess, "by_value").unwrap_or_default());
    }
    missing_hidden_arg::suggest(kernel, load, declared, finding);
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_sample};

    const LOAD: &str = "s_load_dword s6, s[0:1], 8";
    const SHORT: [(&str, &str); 2] = [("kernarg_size 16", "kernarg_size 12"), ("segment_size: 16", "segment_size: 12")];

    #[test]
    fn loads_of_the_same_bytes_are_one_mistake() {
        let twice = "s_load_dword s6, s[0:1], 40\n  s_load_dword s7, s[0:1], 40";
        check_sample(
            &[(LOAD, twice)],
            &[(&RULE, "s_load_dword s6, s[0:1], 40", "bytes 40 to 43, but the kernarg segment has 16")],
        );
    }

    #[test]
    fn an_overhang_matters_only_if_it_is_read() {
        let wide = "s_load_dwordx4 s[8:11], s[0:1], 0";
        check_sample(&[SHORT[0], SHORT[1], (LOAD, &format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s10"))], &[]);
        let read = format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s11");
        check_sample(&[SHORT[0], SHORT[1], (LOAD, &read)], &[(&RULE, wide, "the code reads bytes 12 to 15")]);
    }

    #[test]
    fn only_the_kernarg_pointer_with_a_known_offset_counts() {
        for load in [
            "s_load_dword s6, s[0:1], s2",
            "s_waitcnt 0\n  s_load_dword s6, s[4:5], 64",
            ".if WIDE\n  s_load_dword s6, s[0:1], 64\n.endif",
        ] {
            check_sample(&[(LOAD, load)], &[]);
        }
    }

    #[test]
    fn the_fix_declares_the_bytes_and_grows_both_sizes() {
        let far = (LOAD, "s_load_dword s6, s[0:1], 16");
        let added = ("...\n", "      - { .offset: 16, .size: 4, .value_kind: by_value }\n...\n");
        check_fix(
            &RULE,
            &[far],
            1,
            false,
            &[far, added, ("kernarg_size 16", "kernarg_size 20"), ("_size: 16", "_size: 20")],
        );
    }
}
