//! Addresses that are made of halves of two arguments.

use rustc_hash::FxHashSet;

use super::loads::is_layout_sound;
use super::shifted::{self, argument_at, bytes_of};
use crate::diagnostic::{Report, Severity};
use crate::model::Kernel;
use crate::model::code_facts::{Address, Segment};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "split-address",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The code accesses memory through two dwords of the kernarg segment of which only one belongs to a \
        pointer argument, or which belong to two. The access will most likely fault. Usually the load's offset is four \
        bytes out, because padding or an argument was miscounted.",
    example: Example {
        replaces: "s[0:1], 0\n…\n  s_endpgm",
        bad: "s[0:1], 4\n…\n  s_waitcnt lgkmcnt(0)\n  global_load_dword v1, v0, s[4:5]\n  s_endpgm",
        good: "s[0:1], 0\n…\n  s_waitcnt lgkmcnt(0)\n  global_load_dword v1, v0, s[4:5]\n  s_endpgm",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let mut reported = FxHashSet::default();
    for address in kernel.code().iter().flat_map(|code| &code.addresses) {
        let Some(low) =
            address.low.filter(|low| low.segment == Segment::Kernarg && address.high.segment == low.segment)
        else {
            continue;
        };
        // A word to which something was added may be an offset, and that something the pointer.
        let is_sure = address.high.offset == low.offset + 4 || (low.is_exact && address.high.is_exact);
        if is_sure && reported.insert((low.offset, address.high.offset)) {
            check_halves(kernel, address, low.offset.into(), report);
        }
    }
}

fn check_halves(kernel: &Kernel<'_>, address: &Address, low: i128, report: &mut Report) -> Option<()> {
    let high = i128::from(address.high.offset);
    let (first, second) = (argument_at(kernel, low)?, argument_at(kernel, high)?);
    let pointer =
        [first, second].into_iter().find(|it| it.is_pointer() && it.size.is_some_and(|size| size.value == 8))?;
    if first.index == second.index || !is_layout_sound(kernel) {
        return None;
    }
    let load = kernel.code()?.loads.iter().find(|load| bytes_of(load).contains(&low) && bytes_of(load).contains(&high));
    let which = if load.is_some() { "the address that this loads" } else { "this address" };
    let message = format!("{which} is half {} and half {}", first.description(), second.description());
    let finding = report.at(load.map_or(address.span, |load| load.span), message);
    let start = pointer.offset?;
    finding.label(start.span(), format!("{} starts at byte {}", pointer.description(), start.value));
    if let Some(load) = load {
        finding.label(address.span, "the access through it");
        if load.bytes == 8 {
            shifted::offer(kernel, load, start.value - low, pointer, finding);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample, sample_with};

    const SHIFTED: (&str, &str) = ("s[0:1], 0", "s[0:1], 4");
    const LOAD: &str = "s_load_dwordx2 s[4:5], s[0:1], 4";

    fn access(code: &str) -> String {
        format!("s_waitcnt lgkmcnt(0)\n  {code}\n  s_endpgm")
    }

    #[test]
    fn the_halves_are_followed_through_sums_and_copies() {
        let code = access(
            "s_add_u32 s4, s4, s2\n  s_addc_u32 s5, s5, 0\n  v_mov_b64 v[2:3], s[4:5]\n  flat_load_dword v1, v[2:3]",
        );
        let used = ("s_endpgm", code.as_str());
        check_sample(&[SHIFTED, used], &[(&RULE, LOAD, "half `data` and half `count`")]);
        check_fix(&RULE, &[SHIFTED, used], 0, false, &[used]);
    }

    #[test]
    fn two_plain_values_may_make_a_pointer() {
        let code = access("global_load_dword v1, v0, s[4:5]");
        check_sample(&[SHIFTED, ("s_endpgm", &code), ("global_buffer, .address_space: global", "by_value")], &[]);
        check_rule(&RULE, &sample_with(&[SHIFTED, ("s_endpgm", &code), (".offset: 8", ".offset: AT")]));
    }
}
