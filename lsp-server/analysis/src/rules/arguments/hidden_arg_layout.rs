//! Hidden arguments that lie elsewhere than compiled code looks for them.

use super::layout::{offer_offset, place_of};
use crate::diagnostic::{Report, Severity};
use crate::model::kernarg::{HiddenBlock, LayoutFault};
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
    let kind_of = |index: usize| kernel.arguments.get(index)?.kind;
    for fault in kernel.layout_faults() {
        match *fault {
            LayoutFault::HiddenTwice { argument, first } => {
                let (Some(kind), Some(first)) = (kind_of(argument), kind_of(first)) else { continue };
                let message = format!("`{}` is declared twice", kind.value.name);
                report.at(kind.span(), message).label(first.span(), "first declared here");
            }
            LayoutFault::HiddenMisplaced { argument, meant, block } => {
                report_misplaced(kernel, argument, meant, &block, report);
            }
            _ => {}
        }
    }
}

fn report_misplaced(kernel: &Kernel<'_>, index: usize, meant: i128, block: &HiddenBlock, report: &mut Report) {
    let Some(argument @ Argument { kind: Some(kind), offset: Some(offset), .. }) = kernel.arguments.get(index) else {
        return;
    };
    let (name, layout) = (&kind.value.name, block.layout.name());
    let finding =
        report.at(offset.span(), format!("`{name}` is at offset {}, but {layout} puts it at {meant}", offset.value));
    if let Some(anchor) = kernel.arguments.iter().find(|other| block.distance_of(other) == Some(0)) {
        finding.label(place_of(anchor), format!("going by this, the hidden arguments start at {}", block.start));
    }
    if meant >= block.explicit_end {
        offer_offset(kernel, argument, meant, finding);
    }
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
