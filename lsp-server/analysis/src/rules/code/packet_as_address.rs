//! Addresses that are made of bytes of the dispatch packet which hold none.

use rustc_hash::FxHashSet;

use super::shifted::bytes_of;
use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::Descriptor;
use crate::model::code_facts::Segment;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "packet-as-address",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "The code loads two dwords from the dispatch packet that hold no pointer, and accesses memory through \
        them. The load was most likely meant for an argument: turning the dispatch pointer on moves the kernarg pointer \
        up by two SGPRs, and the assembler does not notice.",
    example: Example {
        replaces: "  s_endpgm\n…\n.end_amdhsa_kernel",
        bad: "  s_waitcnt lgkmcnt(0)\n  global_load_dword v1, v0, s[4:5]\n  s_endpgm\n…\n  .amdhsa_user_sgpr_dispatch_ptr 1\n.end_amdhsa_kernel",
        good: "  s_waitcnt lgkmcnt(0)\n  global_load_dword v1, v0, s[4:5]\n  s_endpgm\n…\n  .amdhsa_user_sgpr_dispatch_ptr 0\n.end_amdhsa_kernel",
    },
};

const DIRECTIVE: &str = "user_sgpr_dispatch_ptr";

fn check(_: &Model, descriptor: &Descriptor, report: &mut Report) {
    let (code, mut reported) = (&descriptor.code, FxHashSet::default());
    for address in
        code.addresses.iter().filter(|it| it.high.segment == Segment::Dispatch && !descriptor.condition.is_uncalled())
    {
        let start = address.high.offset - 4;
        let is_pair = address.low.is_some_and(|low| low.segment == Segment::Dispatch && low.offset == start);
        if !is_pair || Segment::ADDRESSES_IN_PACKET.contains(&start) || !reported.insert(start) {
            continue;
        }
        let load = code.packet_loads.iter().find(|load| bytes_of(load).contains(&start.into()));
        let mut message =
            format!("bytes {start} to {} of the dispatch packet hold no pointer, but serve as one", start + 7);
        if let Some(first) = descriptor.resolved.kernarg_pointer() {
            message += &format!("; the kernarg pointer is in `s[{first}:{}]`", first + 1);
        }
        let finding = report.at(load.map_or(address.span, |load| load.span), message);
        finding.label(address.span, "the access through them");
        finding.label(descriptor.span_of(DIRECTIVE), "this puts the dispatch pointer before the kernarg pointer");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_sample;

    const PACKET: (&str, &str) = (".end_amdhsa_kernel", ".amdhsa_user_sgpr_dispatch_ptr 1\n.end_amdhsa_kernel");
    const ACCESS: (&str, &str) = ("s_endpgm", "s_waitcnt lgkmcnt(0)\n  s_load_dword s8, s[4:5], 0\n  s_endpgm");

    #[test]
    fn the_packet_has_three_addresses() {
        check_sample(
            &[PACKET, ACCESS],
            &[(&RULE, "s_load_dwordx2 s[4:5], s[0:1], 0", "the kernarg pointer is in `s[2:3]`")],
        );
        for offset in ["32", "40", "56", "AT"] {
            check_sample(&[PACKET, ACCESS, ("s[0:1], 0", &format!("s[0:1], {offset}"))], &[]);
        }
    }
}
