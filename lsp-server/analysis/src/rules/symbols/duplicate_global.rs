//! Globals that are listed twice.

use rustc_hash::FxHashMap;

use super::globals::globals;
use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "duplicate-global",
    severity: Severity::Warning,
    check: Check::File(check),
    explanation: "A variable has one declared size, so `amdhsa.globals` lists it once. The assembler accepts a second \
        entry, and a runtime could take either.",
    example: Example {
        replaces: ".rodata\n…\namdhsa.kernels:",
        bad: ".comm table, 32\n.rodata\n…\namdhsa.globals: [ { .name: table, .size: 4 }, { .name: table, .size: 8 } ]\namdhsa.kernels:",
        good: ".comm table, 32\n.rodata\n…\namdhsa.globals: [ { .name: table, .size: 4 } ]\namdhsa.kernels:",
    },
};

fn check(model: &Model, report: &mut Report) {
    let mut latest = FxHashMap::default();
    for block in model
        .blocks()
        .iter()
        .filter(|block| block.format != amdhsa_schemas::Format::Pal && !block.condition.is_uncalled())
    {
        for global in globals(block) {
            let at = global.name_node.span();
            if let Some((earlier, condition)) = latest.insert(global.name, (at, &block.condition))
                && block.condition.coexists_with(condition)
            {
                report
                    .at(at, format!("the global {} is listed twice", quoted(global.name)))
                    .label(earlier, "also listed here");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn twice_in_one_build() {
        check_rule(
            &RULE,
            "amdhsa.globals:\n- .name: a\n- .name: b\n- .name: a\n#        ^ warning: `a` is listed twice\n",
        );
        let block = ".amdgpu_metadata\namdhsa.globals: [{ .name: a }]\n.end_amdgpu_metadata\n";
        check_rule(&RULE, &format!(".if OLD\n{block}.else\n{block}.endif\n"));
    }
}
