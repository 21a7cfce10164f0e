//! Two descriptors with one name.

use crate::diagnostic::{Report, Severity, quoted};
use crate::rules::{Check, Example, Rule};
use crate::{Language, Model};

pub(super) const RULE: Rule = Rule {
    name: "duplicate-descriptor",
    severity: Severity::Error,
    check: Check::File(check),
    explanation: "A descriptor defines the symbol `NAME.kd`, so the assembler rejects a second one of the same \
        name. It is usually a copy that still needs renaming.",
    example: Example {
        replaces: ".end_amdhsa_kernel",
        bad: ".end_amdhsa_kernel\n.amdhsa_kernel scale\n  .amdhsa_next_free_vgpr 4\n  .amdhsa_next_free_sgpr 8\n  \
            .amdhsa_accum_offset 4\n.end_amdhsa_kernel",
        good: ".end_amdhsa_kernel",
    },
};

/// Of a name's descriptors, each is compared with this many of the first.
const MOST_COMPARED: usize = 16;

fn check(model: &Model, report: &mut Report) {
    if model.language() == Language::CodeObject {
        return;
    }
    let descriptors = model.descriptors();
    for (index, descriptor) in descriptors.iter().enumerate() {
        let namesakes = model.links().descriptors_named(&descriptor.name).iter().take(MOST_COMPARED);
        let mut earlier = namesakes.take_while(|other| **other < index).filter_map(|other| descriptors.get(*other));
        if let Some(first) = earlier.find(|first| first.condition.coexists_with(&descriptor.condition)) {
            report
                .at(descriptor.name_span, format!("{} already has a descriptor", quoted(&descriptor.name)))
                .label(first.name_span, "the first one");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    const DESCRIPTOR: &str = ".amdhsa_kernel k\n.end_amdhsa_kernel\n";

    #[test]
    fn points_at_the_second() {
        let mark = "#              ^ error: `k` already has a descriptor";
        check_rule(&RULE, &format!("{DESCRIPTOR}.amdhsa_kernel k\n{mark}\n.end_amdhsa_kernel\n"));
    }

    #[test]
    fn conditions_may_keep_them_apart() {
        check_rule(&RULE, &format!(".if A\n{DESCRIPTOR}.else\n{DESCRIPTOR}.endif\n"));
        check_rule(&RULE, &format!(".if A\n{DESCRIPTOR}.endif\n.if B\n{DESCRIPTOR}.endif\n"));
    }
}
