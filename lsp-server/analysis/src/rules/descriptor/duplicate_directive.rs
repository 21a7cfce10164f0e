//! A directive that one descriptor has twice.

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "duplicate-directive",
    severity: Severity::Error,
    check: Check::Descriptor(check),
    explanation: "The assembler rejects a descriptor that has a directive twice, even with the same value.",
    example: Example {
        replaces: ".amdhsa_next_free_vgpr 8",
        bad: ".amdhsa_next_free_vgpr 8\n  .amdhsa_next_free_vgpr 8",
        good: ".amdhsa_next_free_vgpr 8",
    },
};

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    if descriptor.is_damaged || descriptor.resolved.written().count() == descriptor.settings.len() {
        return;
    }
    let sources = model.sources();
    for setting in descriptor.settings.iter() {
        let first = setting.directive().and_then(|directive| descriptor.setting(directive.short_name()));
        let Some(first) = first.filter(|first| !std::ptr::eq(*first, setting)) else { continue };
        let finding = report.at(setting.name_span, format!("this descriptor already has `{}`", setting.name));
        finding.label(first.name_span, "it is first set here");
        let removal = [Editor::new(model).remove_setting(setting)];
        if sources.text(first.value_span) == sources.text(setting.value_span) {
            finding.safe_fix("Remove the repeated directive", removal);
        } else {
            finding
                .fix("Keep the first value", removal)
                .fix("Keep this value", [Editor::new(model).remove_setting(first)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_rule, check_rule_in_broken_text};

    #[test]
    fn points_at_the_second() {
        check_rule(
            &RULE,
            r"
.amdhsa_kernel k
  .amdhsa_ieee_mode 1
  .amdhsa_dx10_clamp 1
  .amdhsa_ieee_mode 0
# ^^^^^^^^^^^^^^^^^ error: already has `.amdhsa_ieee_mode`
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn two_arms_of_a_condition_are_no_repeat() {
        check_rule_in_broken_text(
            &RULE,
            ".amdhsa_kernel k\n.if A\n.amdhsa_ieee_mode 1\n.else\n.amdhsa_ieee_mode 0\n.endif\n.end_amdhsa_kernel",
        );
    }
}
