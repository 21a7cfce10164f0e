//! A directive that the assembler does not know. Those outside descriptors are reported while the text is read.

use amdhsa_schemas::directives;

use crate::diagnostic::{Report, Severity, TextEdit, quoted};
use crate::edit::Editor;
use crate::model::{Descriptor, Setting};
use crate::rules::{Check, Example, Rule};
use crate::{Language, Model, spelling};

pub(in crate::rules) const RULE: Rule = Rule {
    name: "unknown-directive",
    severity: Severity::Error,
    check: Check::Descriptor(check),
    explanation: "The assembler rejects a directive that is misspelt, belongs to another assembler, or came with \
        a later LLVM. AMDGPU's directives, and those for sections and symbol types, must be in lower case.",
    example: Example {
        replaces: ".amdhsa_user_sgpr_kernarg_segment_ptr 1",
        bad: ".amdhsa_user_sgpr_kernarg_ptr 1",
        good: ".amdhsa_user_sgpr_kernarg_segment_ptr 1",
    },
};

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    let llvm = model.options().llvm_version();
    let settings = &descriptor.resolved;
    if model.language() == Language::CodeObject
        || (settings.is_whole() && settings.written().all(|(directive, _)| directive.since_llvm <= llvm))
    {
        return;
    }
    for setting in descriptor.settings.iter() {
        match setting.directive() {
            None => report_misspelt(model, descriptor, setting, report),
            Some(directive) if directive.since_llvm > llvm => {
                let (name, since) = (&directive.name, directive.since_llvm);
                report
                    .at(setting.name_span, format!("LLVM {llvm} does not know `{name}`, which came with LLVM {since}"))
                    .fix(format!("Remove `{name}`"), [Editor::new(model).remove_setting(setting)]);
            }
            Some(_) => {}
        }
    }
}

fn report_misspelt(model: &Model, descriptor: &Descriptor, setting: &Setting, report: &mut Report) {
    let unknown = format!("{} is not a descriptor directive", quoted(&setting.name));
    // A later processor may have directives of its own, so only a plain slip is one.
    let is_slip =
        || spelling::nearest_within(&setting.name, 2, directives().iter().map(|it| it.name.as_str())).is_some();
    if model.target().later.is_some() && setting.name.starts_with(".amdhsa_") && !is_slip() {
        return;
    }
    let Some(meant) = meant_by(&setting.name, descriptor) else {
        let removal = [Editor::new(model).remove_setting(setting)];
        report.at(setting.name_span, unknown).fix(format!("Remove {}", quoted(&setting.name)), removal);
        return;
    };
    let finding = report.at(setting.name_span, format!("{unknown}; did you mean `{meant}`?"));
    let (title, edit) = (format!("Change to `{meant}`"), [TextEdit::replace(setting.name_span, meant)]);
    finding.fix_safe_if(meant.eq_ignore_ascii_case(&setting.name), title, edit);
}

/// The directive, of those not yet written, that is spelt most alike or else has all the same words.
fn meant_by(word: &str, descriptor: &Descriptor) -> Option<&'static str> {
    let absent = || directives().iter().filter(|directive| !descriptor.resolved.is_written(directive.short_name()));
    let names = || absent().map(|directive| directive.name.as_str());
    let lower_case = word.to_ascii_lowercase();
    let (_, short) = lower_case.split_once('_')?;
    let has_all_words = |name: &&str| short.split('_').all(|part| name.split('_').any(|other| other == part));
    let by_words = || names().filter(has_all_words).min_by_key(|name| name.len());
    let by_v2_field = || absent().find(|it| it.v2_field.as_deref() == Some(short)).map(|it| it.name.as_str());
    (spelling::nearest_within(word, 2, names()))
        .or_else(by_v2_field)
        .or_else(by_words)
        .or_else(|| spelling::nearest_within(word, short.len() / 4, names()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn suggests_what_was_meant() {
        check_rule(
            &RULE,
            r"
.amdhsa_kernel k
  .amdhsa_next_free_vpgr 1
# ^ error: did you mean `.amdhsa_next_free_vgpr`?
  .AMDHSA_IEEE_MODE 1
# ^ error: did you mean `.amdhsa_ieee_mode`?
  .amdhsa_user_sgpr_kernarg_ptr 1
# ^ error: did you mean `.amdhsa_user_sgpr_kernarg_segment_ptr`?
  .amdhsa_kernarg_segment_byte_size 8
# ^ error: did you mean `.amdhsa_kernarg_size`?
  .amdhsa_colour 1
# ^^^^^^^^^^^^^^ error: is not a descriptor directive
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn an_older_assembler_knows_fewer() {
        let text = ".amdhsa_kernel k\n  .amdhsa_inst_pref_size 1\n.end_amdhsa_kernel\n";
        check_rule(&RULE, text);
        check_rule(&RULE, &text.replace("1\n", "1\n# ^ error: came with LLVM 21\n# --llvm 19\n"));
    }

    #[test]
    fn a_parameter_may_complete_a_name() {
        check_rule(
            &RULE,
            ".macro m axis\n.amdhsa_kernel k\n.amdhsa_system_sgpr_workgroup_id_\\axis 1\n.end_amdhsa_kernel\n.endm",
        );
    }
}
