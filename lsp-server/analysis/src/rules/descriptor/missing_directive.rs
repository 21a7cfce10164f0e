//! A descriptor without a directive that the assembler requires.

use amdhsa_schemas::Directive;

use crate::Model;
use crate::diagnostic::{Report, Severity, listed};
use crate::edit::Editor;
use crate::model::{Descriptor, RegisterFile};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "missing-directive",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The assembler rejects a descriptor without `.amdhsa_next_free_vgpr` and `.amdhsa_next_free_sgpr`. \
        Where VGPRs and AGPRs share one file, as on gfx90a and gfx942, it also needs `.amdhsa_accum_offset`.",
    example: Example {
        replaces: "  .amdhsa_accum_offset 8\n.end_amdhsa_kernel",
        bad: ".end_amdhsa_kernel",
        good: "  .amdhsa_accum_offset 8\n.end_amdhsa_kernel",
    },
};

pub(super) fn report(model: &Model, descriptor: &Descriptor, missing: &[&Directive], report: &mut Report) {
    if missing.is_empty() {
        return;
    }
    let names = listed(missing.iter().map(|directive| directive.name.as_str()), "and");
    let processor = model.target().processor.filter(|_| missing.iter().all(|it| it.processors != Default::default()));
    let needer = processor.map_or("the assembler", |processor| &processor.name);
    let values: Vec<_> = missing.iter().map(|it| (it.short_name(), needed_by_code(descriptor, it))).collect();
    report
        .by(&RULE, descriptor.name_span, format!("this descriptor lacks {names}, which {needer} requires"))
        .fix(format!("Add {names}"), Editor::new(model).add_directives(descriptor, &values));
}

/// A value that covers the registers that the kernel is given, and those that it names.
fn needed_by_code(descriptor: &Descriptor, directive: &Directive) -> u64 {
    let settings = &descriptor.resolved;
    let used = |file| descriptor.code.highest(file).map_or(0, |highest| u64::from(highest.number) + 1);
    let vgprs = used(RegisterFile::Vgpr).max(settings.value("system_vgpr_workitem_id").unwrap_or(0) + 1);
    let agprs = used(RegisterFile::Agpr);
    let first_agpr = match (settings.value("accum_offset"), settings.value("next_free_vgpr")) {
        (Some(offset), _) => offset,
        (None, Some(all)) if agprs == 0 => all.clamp(1, 256).next_multiple_of(4),
        (None, _) => vgprs.next_multiple_of(4),
    };
    match directive.short_name() {
        "next_free_sgpr" => used(RegisterFile::Sgpr).max(settings.entry_sgprs().unwrap_or(0)),
        "next_free_vgpr" => vgprs.max(first_agpr + agprs),
        _ => first_agpr,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn names_all_that_is_missing_at_once() {
        check_rule(
            &RULE,
            r"
# --mcpu gfx942
.amdhsa_kernel k
#              ^ error: lacks `.amdhsa_next_free_sgpr` and `.amdhsa_accum_offset`
  .amdhsa_next_free_vgpr 4
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn an_unknown_processor_may_need_no_accum_offset() {
        let counts = ".amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 4";
        check_rule(&RULE, &format!(".amdhsa_kernel k\n{counts}\n.end_amdhsa_kernel"));
        let mark = "#              ^ error: `.amdhsa_accum_offset`";
        check_rule(&RULE, &format!(".amdhsa_kernel k\n{mark}\n{counts}\n.amdhsa_tg_split 0\n.end_amdhsa_kernel"));
    }

    #[test]
    fn a_misspelt_directive_is_not_missing_too() {
        check_rule(&RULE, ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 4\n.amdhsa_next_fre_sgpr 4\n.end_amdhsa_kernel");
    }
}
