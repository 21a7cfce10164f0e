//! Hidden arguments that lie elsewhere than compiled code looks for them.

use super::hidden_block::HiddenBlock;
use super::layout::{offer_offset, place_of};
use crate::diagnostic::{Report, Severity};
use crate::model::segment::HiddenLayout;
use crate::model::{Argument, Kernel};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "hidden-arg-layout",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "Compiled code, the device libraries included, finds each hidden argument at a fixed distance from \
        the first. The runtime fills them in where the metadata says, so code reads the wrong slot when those \
        distances differ, or when a kind is declared twice. `amdhsa-lsp explain` gives the slot of each kind.",
    example: Example {
        replaces: "      - { .name: count, .offset: 8, .size: 4, .value_kind: by_value }",
        bad: "      - { .offset: 8, .size: 4, .value_kind: hidden_block_count_x }\n      \
            - { .offset: 12, .size: 4, .value_kind: hidden_block_count_z }",
        good: "      - { .offset: 8, .size: 4, .value_kind: hidden_block_count_x }\n      \
            - { .offset: 12, .size: 4, .value_kind: hidden_block_count_y }",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let has_slot = |argument: &&Argument<'_>| argument.kind.is_some_and(|kind| kind.value.slot_v5.is_some());
    if kernel.arguments.iter().filter(has_slot).nth(1).is_none() {
        return;
    }
    let block = HiddenBlock::of(kernel);
    let misfit = |argument: &Argument<'_>| Some(argument.offset?.value - block.offset_of(argument.kind?.value)?);
    let (mut seen, mut last_misfit) = (Vec::<&Argument<'_>>::new(), None);
    let anchor = kernel.arguments.iter().find(|argument| misfit(argument) == Some(0));
    for argument in kernel.arguments.iter().filter(has_slot) {
        let Some(kind) = argument.kind else { continue };
        let name = &kind.value.name;
        if let Some(first) = seen.iter().filter_map(|it| it.kind).find(|it| std::ptr::eq(it.value, kind.value)) {
            report.at(kind.span(), format!("`{name}` is declared twice")).label(first.span(), "first declared here");
            continue;
        }
        seen.push(argument);
        let (Some(offset), Some(distance)) = (argument.offset, misfit(argument).filter(|it| *it != 0)) else {
            continue;
        };
        // A slot that is left out or added shifts all that follow by the same distance.
        if last_misfit.replace(distance) == Some(distance) || shares_a_slot(kernel, &block, argument) {
            continue;
        }
        let meant = offset.value - distance;
        let message = format!("`{name}` is at offset {}, but {} puts it at {meant}", offset.value, block.layout.name());
        let finding = report.at(offset.span(), message);
        if let Some(anchor) = anchor {
            finding.label(place_of(anchor), format!("going by this, the hidden arguments start at {}", block.start));
        }
        if meant >= block.explicit_end {
            offer_offset(kernel, argument, meant, finding);
        }
    }
}

/// Whether another kind has taken this one's slot, which is for `hidden-arg-version` to say.
fn shares_a_slot(kernel: &Kernel<'_>, block: &HiddenBlock, argument: &Argument<'_>) -> bool {
    let slot = |argument: &Argument<'_>| block.offset_of(argument.kind?.value);
    let is_rival =
        |other: &Argument<'_>| slot(other) == slot(argument) && other.offset.map(|it| it.value) == slot(other);
    block.layout == HiddenLayout::BeforeV5 && kernel.arguments.iter().any(is_rival)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    fn kernel(minor: u8, arguments: &[(&str, &str)], marks: &str) -> String {
        let item =
            |(offset, kind): &(&str, &str)| format!("  - {{ .offset: {offset}, .size: 8, .value_kind: {kind} }}\n");
        let items: String = arguments.iter().map(item).collect();
        format!(
            "amdhsa.version: [1, {minor}]\namdhsa.kernels:\n- .args:\n  - {{ .offset: 0, .size: 4 }}\n{items}{marks}"
        )
    }

    const OFFSET_X: &str = "hidden_global_offset_x";
    const HOSTCALL: &str = "hidden_hostcall_buffer";

    #[test]
    fn the_version_chooses_the_layout() {
        check_rule(&RULE, &kernel(1, &[("8", OFFSET_X), ("32", HOSTCALL)], ""));
        check_rule(&RULE, &kernel(2, &[("48", OFFSET_X), ("88", HOSTCALL)], ""));
        let mark =
            "#              ^^ warning: is at offset 72, but the layout of code object V5 and later puts it at 88\n";
        check_rule(&RULE, &kernel(2, &[("48", OFFSET_X), ("72", HOSTCALL)], mark));
    }

    #[test]
    fn a_stale_version_is_no_fault_of_the_layout() {
        check_rule(&RULE, &kernel(0, &[("8", "hidden_block_count_x"), ("48", OFFSET_X), ("88", HOSTCALL)], ""));
    }

    #[test]
    fn the_odd_one_out_is_reported() {
        let text = r"
amdhsa.version: [1, 0]
amdhsa.kernels:
- .args:
  - { .offset: 64, .size: 8, .value_kind: hidden_global_offset_x }
#              ^^ warning: puts it at 8
  - { .offset: 16, .size: 8, .value_kind: hidden_global_offset_y }
  - { .offset: 24, .size: 8, .value_kind: hidden_global_offset_z }
  - { .offset: 32, .size: 8, .value_kind: hidden_global_offset_z }
#                                         ^ warning: declared twice
  - { .offset: LATER, .size: 8, .value_kind: hidden_default_queue }
";
        check_rule(&RULE, text);
    }

    #[test]
    fn printf_beside_hostcall_is_left_to_the_hint() {
        check_rule(&RULE, &kernel(1, &[("8", OFFSET_X), ("32", "hidden_printf_buffer"), ("40", HOSTCALL)], ""));
    }
}
