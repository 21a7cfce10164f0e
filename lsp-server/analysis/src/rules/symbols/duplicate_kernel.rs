//! Entries that share a name.

use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::Condition;
use crate::rules::{Check, Example, Rule};
use crate::{Model, limits};

pub(super) const RULE: Rule = Rule {
    name: "duplicate-kernel",
    severity: Severity::Warning,
    check: Check::Links(check),
    explanation: "The host asks for a kernel by its `.name`. Of two entries with one name the runtime keeps the last, \
        and the other cannot be launched. The assembler accepts both.",
    example: Example {
        replaces: "amdhsa.kernels:\n",
        bad: "amdhsa.kernels:\n  - { .name: scale, .symbol: scale.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,\n      \
            .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,\n      \
            .sgpr_count: 22, .vgpr_count: 8, .max_flat_workgroup_size: 256,\n      \
            .args: [ { .offset: 0, .size: 16, .value_kind: by_value } ] }\n",
        good: "amdhsa.kernels:\n",
    },
};

/// Each entry is compared with the first few of its name, which under undecidable conditions may be rivals.
const MOST_COMPARED: usize = 16;

fn check(model: &Model, report: &mut Report) {
    let links = model.links();
    let condition = |index: usize| -> Option<&Condition> {
        Some(&model.blocks().get(links.entries.get(index)?.block)?.condition).filter(|it| !it.is_uncalled())
    };
    let pairs = links.repeated_names().flat_map(|name| {
        let namesakes = links.kernels_named(name);
        namesakes.iter().enumerate().filter_map(move |(position, &later)| {
            let (own, mut earlier) = (condition(later)?, namesakes.iter().take(position.min(MOST_COMPARED)));
            Some((*earlier.find(|first| condition(**first).is_some_and(|it| it.coexists_with(own)))?, later))
        })
    });
    for (first, later) in pairs.take(limits::DIAGNOSTICS + 1) {
        report_pair(model, first, later, report);
    }
}

fn report_pair(model: &Model, first: usize, later: usize, report: &mut Report) -> Option<()> {
    let (first, later) = (model.kernel(first)?, model.kernel(later)?);
    let (first_name, name) = (first.text(".name")?, later.text(".name")?);
    let finding = report
        .at(name.span(), format!("two kernels are named {}, and only the last can be launched", quoted(name.value)));
    finding.label(first_name.span(), "the first of this name");
    let own =
        later.text(".symbol")?.value.strip_suffix(".kd").filter(|own| model.links().kernels_named(own).is_empty())?;
    finding.fix(format!("Change to {}", quoted(own)), Editor::new(model).replace(name.entry.value, own));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    fn block(name: &str) -> String {
        format!(".amdgpu_metadata\namdhsa.kernels:\n- .name: {name}\n.end_amdgpu_metadata\n")
    }

    #[test]
    fn in_one_list_or_in_two_blocks() {
        check_rule(&RULE, "amdhsa.kernels:\n- .name: a\n- .name: b\n- .name: a\n#        ^ warning: are named `a`\n");
        check_rule(&RULE, &(block("a") + &block("a\n#        ^ warning: are named `a`")));
    }

    #[test]
    fn arms_and_uncalled_macros_are_not_compared() {
        let block = block("a");
        check_rule(&RULE, &format!(".if OLD\n{block}.else\n{block}.endif\n.macro unused\n{block}.endm\n"));
    }
}
