//! Globals whose symbols the runtime cannot look up.

use super::globals::globals;
use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::Block;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "global-not-exported",
    severity: Severity::Warning,
    check: Check::Block(check),
    explanation: "`amdhsa.globals` lists only variables that this code object defines and that are not local, since a \
        runtime finds each by its symbol. The assembler does not check the names.",
    example: Example {
        replaces: ".rodata\n…\namdhsa.kernels:",
        bad: ".rodata\ntable: .long 0\n…\namdhsa.globals: [ { .name: table, .size: 4 } ]\namdhsa.kernels:",
        good: ".rodata\n.globl table\ntable: .long 0\n…\namdhsa.globals: [ { .name: table, .size: 4 } ]\namdhsa.kernels:",
    },
};

fn check(model: &Model, block: &Block, report: &mut Report) {
    if !model.knows_all_symbols() || block.condition.is_uncalled() {
        return;
    }
    for global in globals(block) {
        let (at, name) = (global.name_node.span(), global.name);
        match model.symbols().get(name).filter(|symbol| symbol.is_defined()) {
            None => drop(report.at(at, format!("the global {} is not defined in this code object", quoted(name)))),
            Some(symbol) if symbol.is_local() => {
                let finding = report.at(at, format!("the global {} is a local symbol", quoted(name)));
                if let Some(definition) = symbol.definition {
                    let statement = format!(".globl {name}");
                    // An explicit `.local` would clash with it.
                    let edit = Editor::new(model)
                        .add_statement_above(definition, &statement)
                        .filter(|_| symbol.exported.is_none());
                    finding.label(definition, "defined here").fix(format!("Add {}", quoted(&statement)), edit);
                }
            }
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn undefined_and_local_symbols() {
        let text = r"
.globl shared, declared
shared: .long 0
own: .long 0
.comm common, 4
.amdgpu_metadata
amdhsa.globals:
  - .name: shared
  - .name: common
  - .name: own
#          ^^^ warning: is a local symbol
  - .name: declared
#          ^^^^^^^^ warning: is not defined
.end_amdgpu_metadata
";
        check_rule(&RULE, text);
        check_rule(&RULE, &format!(".include \"absent.inc\"{}", text.replace('^', "")));
    }
}
