//! A descriptor value beyond what its field, the processor or the other directives allow.

use amdhsa_schemas::Directive;

use super::judge;
use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::descriptor::Limit;
use crate::model::{Descriptor, Model};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "directive-range",
    severity: Severity::Error,
    check: Check::Descriptor(judge::check),
    explanation: "The assembler rejects a value that is negative, too large for its field or the processor, or at \
        odds with another directive. In assembly a true comparison is -1, so `A > B` needs `& 1`.\n\n\
        A value that needs a symbol from a later line goes unchecked into the descriptor, cut to the width of \
        its field. That is a warning.",
    example: Example {
        replaces: ".amdhsa_accum_offset 8",
        bad: ".amdhsa_accum_offset 6",
        good: ".amdhsa_accum_offset 8",
    },
};

pub(super) fn report(
    model: &Model,
    descriptor: &Descriptor,
    directive: &Directive,
    limit: Option<&Limit>,
    severity: Severity,
    report: &mut Report,
) {
    let Some((setting, value)) = descriptor.setting(directive.short_name()).and_then(|it| Some((it, it.value?))) else {
        return;
    };
    let mut message = format!("`{}` is {value}, but must be ", directive.name);
    message += &limit.map_or("0 or more".to_owned(), Limit::to_string);
    let is_flag = limit.is_some_and(|limit| limit.range == (0..=1));
    if let Some(reason) = limit.and_then(|limit| limit.reason) {
        message += &format!(", since {reason}");
    } else if let Some(processor) = descriptor.resolved.target.processor.filter(|_| directive.encoded && value > 0) {
        message += &format!(" on {}", processor.name);
    } else if is_flag && value == -1 {
        message += "; a true comparison is -1";
    }
    if severity == Severity::Warning {
        message += "; the assembler does not check what depends on a later symbol";
    }
    let finding = report.by(&RULE, setting.value_span, message).severity(severity);
    let cause = limit.and_then(|limit| descriptor.setting(limit.set_by?));
    if let Some(cause) = cause {
        finding.label(cause.value_span, "this sets the limit");
    }
    let wanted = u64::try_from(value).unwrap_or(is_flag.into());
    let nearest = limit.map_or(wanted, |limit| limit.nearest(wanted));
    finding.fix(format!("Change to {nearest}"), Editor::new(model).replace_setting(setting, nearest));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn gives_the_range_and_its_reason() {
        check_rule(
            &RULE,
            r"
# --mcpu gfx942
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_accum_offset 12
#                      ^^ error: is 12, but must be 4 or 8, since the AGPRs start within
  .amdhsa_next_free_sgpr 103
#                        ^^^ error: from 0 to 102 on gfx942
  .amdhsa_ieee_mode 2 > 1
#                   ^^^^^ error: a true comparison is -1
  .amdhsa_dx10_clamp 1
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn a_later_symbol_escapes_the_assembler() {
        check_rule(
            &RULE,
            r"
# --mcpu gfx900
.amdhsa_kernel k
  .amdhsa_next_free_sgpr 8
  .amdhsa_next_free_vgpr REGS
#                        ^^^^ warning: is 300, but must be from 0 to 256
.end_amdhsa_kernel
.set REGS, 300
",
        );
        let flag = ".amdhsa_kernel k\n  .amdhsa_ieee_mode FLAG\n#                   ^ warning: is -1\n";
        let counts = ".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n";
        check_rule(&RULE, &format!("{flag}{counts}.end_amdhsa_kernel\n.set FLAG, 2 > 1\n"));
    }

    #[test]
    fn an_unknown_value_narrows_no_limit() {
        check_rule(
            &RULE,
            r"
# --mcpu gfx942
.macro descriptor vgprs
.amdhsa_kernel k
  .amdhsa_next_free_vgpr \vgprs
  .amdhsa_accum_offset 256
.end_amdhsa_kernel
.endm
",
        );
    }
}
