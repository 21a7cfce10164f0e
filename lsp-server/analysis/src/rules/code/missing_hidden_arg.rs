//! Code that uses a hidden argument which the metadata does not ask for.

use std::ops::Range;

use amdhsa_schemas::Value;

use super::loads::{Coverage, Load, has_time_for_fixes};
use crate::diagnostic::{Finding, Report, Severity, listed};
use crate::edit::{Edit, Editor};
use crate::model::kernarg::{HiddenBlock, bytes};
use crate::model::{Argument, Kernel};
use crate::rules::arguments::layout::declare;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "missing-hidden-arg",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "The runtime fills in only the hidden arguments that `.args` declares. This code uses the slot of one \
        that is absent or `hidden_none`, and so reads an unset value. Before code object V5, bytes 24 to 31 of the \
        hidden arguments are `hidden_hostcall_buffer` or `hidden_printf_buffer`. Of a wide load, only the dwords \
        that the code goes on to read count. Where a declared argument shares the dword, this is only a hint.",
    example: Example {
        replaces: "s_load_dword s6, s[0:1], 8\n…\n      - { .name: count, .offset: 8, .size: 4, .value_kind: by_value }",
        bad: "s_load_dwordx2 s[6:7], s[0:1], 8\n…\n      - { .offset: 8, .size: 4, .value_kind: hidden_block_count_x }",
        good: "s_load_dwordx2 s[6:7], s[0:1], 8\n…\n      - { .offset: 8, .size: 4, .value_kind: hidden_block_count_x }\n      \
            - { .offset: 12, .size: 4, .value_kind: hidden_block_count_y }",
    },
};

const PRINTF: &str = "hidden_printf_buffer";
const HOSTCALL: &str = "hidden_hostcall_buffer";

/// A kernel's hidden block, and the bytes that the runtime does fill.
pub(super) struct Slots {
    block: HiddenBlock,
    filled: Coverage,
}

/// A hidden argument that is used but not declared.
struct Need {
    kind: &'static Value,
    bytes: Range<i128>,
    /// Another kind that has the same slot.
    rival: Option<&'static str>,
    /// False if the dword also holds a declared argument, which may be all that the code wants.
    is_sure: bool,
}

impl Slots {
    /// `None` if the kind of an argument is unknown.
    pub fn of(kernel: &Kernel<'_>) -> Option<Slots> {
        if kernel.arguments.iter().any(|argument| argument.kind.is_none()) {
            return None;
        }
        let filled =
            kernel.slots_by_offset().iter().filter(|slot| !kernel.arguments.get(slot.argument).is_some_and(is_none));
        Some(Slots { block: HiddenBlock::of(kernel), filled: Coverage::of(filled) })
    }

    fn needs(&self, kernel: &Kernel<'_>, load: &Load) -> Vec<Need> {
        let mut needs: Vec<Need> = Vec::new();
        for part in load.used_parts().filter(|part| part.end > self.block.explicit_end) {
            for (kind, offset) in self.block.kinds_in(part.start, part.end) {
                let bytes = offset..offset + i128::from(kind.size.unwrap_or(0));
                match needs.iter_mut().find(|need| need.bytes == bytes) {
                    _ if self.filled.holds_any(&bytes) => {}
                    Some(need) if need.kind.name == PRINTF && kind.name == HOSTCALL => {
                        let prints = kernel.block.early_value("amdhsa.printf").is_some();
                        (need.kind, need.rival) =
                            if prints { (need.kind, Some(HOSTCALL)) } else { (kind, Some(PRINTF)) };
                    }
                    Some(_) => {}
                    None => needs.push(Need { kind, bytes, rival: None, is_sure: !self.filled.holds_any(&part) }),
                }
            }
        }
        needs
    }
}

/// For a kernel that declares hidden arguments. Returns whether the load has got a warning.
pub(super) fn check(kernel: &Kernel<'_>, slots: &Slots, load: &Load, report: &mut Report) -> bool {
    let mut needs = slots.needs(kernel, load);
    let is_sure = needs.iter().any(|need| need.is_sure);
    needs.retain(|need| need.is_sure == is_sure);
    let (Some(first), Some(last)) = (needs.first(), needs.last()) else { return false };
    let place = bytes(first.bytes.start - slots.block.start, last.bytes.end - slots.block.start);
    let message = if is_sure {
        format!("the code uses {place} of the hidden arguments, so `.args` needs {}", names(&needs))
    } else {
        format!(
            "this also loads {place} of the hidden arguments; if the code uses them, `.args` needs {}",
            names(&needs)
        )
    };
    let with_fixes = has_time_for_fixes(report);
    let finding =
        report.by(&RULE, load.span, message).severity(if is_sure { Severity::Warning } else { Severity::Hint });
    match placeholder(kernel, &first.bytes).and_then(|argument| argument.kind) {
        Some(kind) => finding.label(kind.span(), "the runtime leaves this slot unset"),
        None => {
            let list = kernel.entry(".args").map_or(load.span, |list| list.key.span());
            finding.label(list, format!("nothing is declared at offset {}", first.bytes.start))
        }
    };
    if with_fixes {
        offer_fixes(kernel, &needs, finding);
    }
    is_sure
}

/// For a kernel that declares none: adds to another rule's finding what would lie at the load's place.
pub(super) fn suggest(kernel: &Kernel<'_>, load: &Load, declared: &Coverage, finding: &mut Finding) {
    let slots =
        Slots::of(kernel).filter(|slots| kernel.is_layout_known() && slots.block.explicit_end == declared.end());
    let needs = slots.map(|slots| slots.needs(kernel, load)).unwrap_or_default();
    if !needs.is_empty() {
        finding.message += &format!("; if it is meant for a hidden argument, `.args` needs {}", names(&needs));
        offer_fixes(kernel, &needs, finding);
    }
}

fn names(needs: &[Need]) -> String {
    let rival =
        needs.iter().find_map(|need| need.rival).map(|rival| format!(" (or `{rival}`, which shares that slot)"));
    listed(needs.iter().map(|need| need.kind.name.as_str()), "and") + &rival.unwrap_or_default()
}

fn offer_fixes(kernel: &Kernel<'_>, needs: &[Need], finding: &mut Finding) {
    let is_known = |need: &Need| need.kind.since_llvm <= kernel.block.llvm;
    for need in needs.iter().filter(|need| is_known(need)) {
        for kind in [need.kind.name.as_str()].into_iter().chain(need.rival) {
            finding.fix(format!("Declare `{kind}`"), declare_hidden(kernel, &need.bytes, kind).unwrap_or_default());
        }
    }
}

fn declare_hidden(kernel: &Kernel<'_>, bytes: &Range<i128>, kind: &str) -> Option<Vec<Edit>> {
    let Some(placeholder) = placeholder(kernel, bytes) else { return declare(kernel, bytes, kind) };
    placeholder.slot().filter(|slot| (slot.start..slot.end) == *bytes)?;
    Some(vec![Editor::new(kernel.model).replace(placeholder.kind?.entry.value, kind)?])
}

/// The `hidden_none` that holds any of these bytes.
fn placeholder<'a>(kernel: &'a Kernel<'_>, bytes: &Range<i128>) -> Option<&'a Argument<'a>> {
    let slots = kernel.slots_by_offset();
    let slot = slots.get(slots.partition_point(|slot| slot.start < bytes.end).checked_sub(1)?)?;
    kernel.arguments.get(slot.argument).filter(|argument| slot.end > bytes.start && is_none(argument))
}

fn is_none(argument: &Argument<'_>) -> bool {
    argument.kind.is_some_and(|kind| kind.value.name == "hidden_none")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{analyse, apply, sample_with};

    /// The sample with this code, and with hidden arguments from offset 16 on.
    fn kernel(minor: u8, code: &str, hidden: &[(u64, u64, &str)]) -> String {
        let item = |&(slot, size, kind): &(u64, u64, &str)| {
            format!(
                "      - {{ .offset: {}, .size: {size}, .value_kind: hidden_{} }}\n",
                16 + slot,
                kind.trim_start_matches("hidden_")
            )
        };
        sample_with(&[
            ("  .amdhsa_kernarg_size 16\n", ""),
            ("segment_size: 16", "segment_size: 272"),
            ("[ 1, 2 ]", &format!("[ 1, {minor} ]")),
            ("s_load_dword s6, s[0:1], 8", code),
            ("...\n", &(hidden.iter().map(item).collect::<String>() + "...\n")),
        ])
    }

    fn messages(text: &str) -> Vec<String> {
        analyse(text).diagnostics().into_iter().map(|it| format!("{}: {}", it.severity.name(), it.message)).collect()
    }

    const OLD: [(u64, u64, &str); 5] = [
        (0, 8, "global_offset_x"),
        (8, 8, "global_offset_y"),
        (16, 8, "global_offset_z"),
        (24, 8, "none"),
        (32, 8, "default_queue"),
    ];

    #[test]
    fn the_hostcall_buffer_is_bytes_24_to_31() {
        let needs_hostcall = |code: &str, hidden: &[_]| {
            let found = messages(&kernel(1, code, hidden));
            assert!(found.len() <= 1, "{found:?}");
            found.iter().any(|it| it.starts_with("warning") && it.contains("needs `hidden_hostcall_buffer`"))
        };
        for hidden in [&OLD[..], &OLD[..3], &[]] {
            for (byte, is_needed) in [(23, false), (24, true), (31, true), (32, false)] {
                let load = format!("v_mov_b32 v1, 0\n  global_load_ubyte v2, v1, s[0:1] offset:16+{byte}");
                assert_eq!(needs_hostcall(&load, hidden), is_needed, "{byte}");
            }
        }
        let wide = "s_load_dwordx4 s[8:11], s[0:1], 16+16";
        assert!(needs_hostcall(wide, &OLD));
        assert!(needs_hostcall(&format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s11"), &OLD));
        assert!(!needs_hostcall(&format!("{wide}\n  s_waitcnt 0\n  v_mov_b32 v1, s9"), &OLD));
    }

    #[test]
    fn every_slot_of_both_layouts_is_named_and_can_be_declared() {
        for (minor, slot_of) in [(1, (|kind| kind.slot_v3) as fn(&Value) -> _), (2, |kind| kind.slot_v5)] {
            let kinds = amdhsa_schemas::value_kinds().iter().filter(|kind| minor == 2 || kind.name != PRINTF);
            let all: Vec<_> = kinds.filter_map(|kind| Some((slot_of(kind)?, kind.size?, kind.name.as_str()))).collect();
            for &(slot, size, name) in &all {
                let load = if size == 2 {
                    "v_mov_b32 v1, 0\n  global_load_ushort v2, v1, s[0:1] offset:"
                } else {
                    "s_load_dword s6, s[0:1], "
                };
                let code = format!("{load}16+{slot}");
                let mut others: Vec<_> = all.iter().copied().filter(|other| other.2 != name).collect();
                others.sort_unstable();
                let text = kernel(minor, &code, &others);
                let [found] = &analyse(&text).diagnostics()[..] else { panic!("{name}: {:?}", messages(&text)) };
                assert!(*found.rule == RULE && found.message.contains(&format!("needs `{name}`")), "{}", found.message);
                assert_eq!(messages(&apply(&text, &found.fixes[0])), [""; 0]);
            }
        }
    }

    #[test]
    fn a_placeholder_is_replaced() {
        let text = kernel(1, "s_load_dwordx2 s[6:7], s[0:1], 40", &OLD);
        assert_eq!(apply(&text, &analyse(&text).diagnostics()[0].fixes[0]), text.replace("hidden_none", HOSTCALL));
    }

    #[test]
    fn half_of_a_dword_is_only_a_hint() {
        let found = messages(&kernel(2, "s_load_dword s6, s[0:1], 16+12", &[(12, 2, "group_size_x")]));
        assert!(matches!(&found[..], [only] if only.starts_with("hint") && only.contains("`hidden_group_size_y`")));
    }

    #[test]
    fn an_argument_of_unknown_kind_may_be_the_one() {
        let text = kernel(1, "s_load_dwordx2 s[6:7], s[0:1], 40", &OLD).replace("hidden_none", "KIND");
        crate::rules::testing::check_rule(&RULE, &text);
    }
}
