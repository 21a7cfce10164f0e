//! Descriptors whose kernel has no code.

use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};
use crate::text::has_unknown;

pub(super) const RULE: Rule = Rule {
    name: "missing-kernel-label",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "`.amdhsa_kernel NAME` points the descriptor at the label `NAME`, where the kernel's code starts. \
        Without that label the file assembles, but does not link, unless another object of the same link defines it.",
    example: Example { replaces: "scale:", bad: "scael:", good: "scale:" },
};

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    let name = &*descriptor.name;
    let is_in_sight = model.language().is_assembly() && model.knows_all_symbols() && !has_unknown(name);
    if !is_in_sight || descriptor.is_damaged || descriptor.condition.is_uncalled() {
        return;
    }
    if !model.symbols().get(name).is_some_and(|symbol| symbol.is_defined()) {
        let label = quoted(&format!("{name}:"));
        report.at(
            descriptor.name_span,
            format!("there is no label {label}, so this kernel has no code and does not link"),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_sample;

    #[test]
    fn the_label_may_stand_before_or_after() {
        check_sample(&[("scale:", "scael:")], &[(&RULE, "scale", "no label `scale:`")]);
        check_sample(
            &[("scale:", ""), (".amdgpu_metadata", ".text\n.p2align 8\nscale: s_endpgm\n.amdgpu_metadata")],
            &[],
        );
    }

    #[test]
    fn an_unread_include_may_hold_the_code() {
        let text = crate::rules::testing::sample_with(&[("scale:", ".include \"absent.inc\"")]);
        crate::rules::testing::check_rule(&RULE, &text);
    }
}
