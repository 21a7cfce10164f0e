//! Globals that are declared larger than their symbols.

use super::globals::globals;
use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::Block;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "global-size",
    severity: Severity::Warning,
    check: Check::Block(check),
    explanation: "The `.size` of a global is the size that its source declares. A sanitizer's redzone can make the \
        symbol larger, but never smaller: a runtime that trusts the metadata would reach past the variable. The \
        assembler does not compare the two.",
    example: Example {
        replaces: ".rodata\n…\namdhsa.kernels:",
        bad: ".comm table, 32\n.rodata\n…\namdhsa.globals: [ { .name: table, .size: 64 } ]\namdhsa.kernels:",
        good: ".comm table, 32\n.rodata\n…\namdhsa.globals: [ { .name: table, .size: 4 } ]\namdhsa.kernels:",
    },
};

fn check(model: &Model, block: &Block, report: &mut Report) {
    for global in globals(block).filter(|_| !block.condition.is_uncalled()) {
        let Some((node, declared)) = global.node.get(".size").and_then(|node| Some((node, node.integer()?))) else {
            continue;
        };
        let symbol = model.symbols().get(global.name).filter(|symbol| symbol.is_defined());
        let message =
            |fault: &str| format!("the global {} is declared with {declared} bytes, {fault}", quoted(global.name));
        if declared < 0 {
            report.at(node.span(), message("which is negative"));
        } else if let Some(size) = symbol.and_then(|symbol| symbol.size).filter(|size| declared > i128::from(*size)) {
            let finding = report.at(node.span(), message(&format!("but its symbol has only {size}")));
            finding.fix(format!("Change to {size}"), Editor::new(model).replace(node, size));
            if let Some(definition) = symbol.and_then(|symbol| symbol.definition) {
                finding.label(definition, "defined here");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn a_redzone_only_adds_to_the_symbol() {
        check_rule(
            &RULE,
            r"
table: .zero 32
.size table, 32
unsized: .long 0
.amdgpu_metadata
amdhsa.globals:
  - { .name: table, .size: 4 }
  - { .name: table, .size: 32 }
  - { .name: table, .size: 33 }
#                          ^^ warning: 33 bytes, but its symbol has only 32
  - { .name: unsized, .size: 4 }
.end_amdgpu_metadata
",
        );
    }
}
