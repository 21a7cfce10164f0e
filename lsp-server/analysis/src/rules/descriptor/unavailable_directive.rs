//! A directive that the processor does not have.

use amdhsa_schemas::{Directive, Processor, directives, processors};

use crate::Model;
use crate::diagnostic::{Report, Severity, TextEdit};
use crate::edit::Editor;
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "unavailable-directive",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The directive sets something that this processor does not have. The assembler rejects it even \
        with the value 0. It is often left over from a port to another processor.",
    example: Example {
        replaces: ".amdhsa_accum_offset 8",
        bad: ".amdhsa_accum_offset 8\n  .amdhsa_wavefront_size32 0",
        good: ".amdhsa_accum_offset 8",
    },
};

pub(super) fn report(model: &Model, descriptor: &Descriptor, directive: &Directive, report: &mut Report) {
    let Some(setting) = descriptor.setting(directive.short_name()) else { return };
    let (name, having) = (&directive.name, directive.processors.description());
    let processor = model.target().processor;
    let rival = processor.is_none().then(|| rival_of(descriptor, directive)).flatten();
    let message = match (processor, rival) {
        (Some(processor), _) => format!("{} has no `{name}`, which is for {having}", processor.name),
        (None, Some(rival)) => format!("no processor has both `{name}`, which is for {having}, and `{}`", rival.name),
        (None, None) => format!("no processor that suits the rest of this descriptor has `{name}`"),
    };
    let finding = report.by(&RULE, setting.name_span, message);
    if let Some((rival, written)) = rival.and_then(|rival| Some((rival, descriptor.setting(rival.short_name())?))) {
        finding.label(written.name_span, format!("this is for {}", rival.processors.description()));
    }
    super::label_processor(model, finding);
    let twin = processor.and_then(|processor| twin_of(directive, processor));
    if let Some(twin) = twin.filter(|twin| !descriptor.resolved.is_written(twin.short_name())) {
        finding.fix(format!("Change to `{}`", twin.name), [TextEdit::replace(setting.name_span, &twin.name)]);
    }
    finding.fix(format!("Remove `{name}`"), [Editor::new(model).remove_setting(setting)]);
}

/// Another directive of the descriptor that no processor has together with this one.
fn rival_of(descriptor: &Descriptor, directive: &Directive) -> Option<&'static Directive> {
    let having = || processors().iter().filter(|processor| directive.is_available_on(processor));
    let mut written = descriptor.resolved.written().map(|(other, _)| other);
    written.find(|other| !having().any(|processor| other.is_available_on(processor)))
}

/// The directive that does the same on this processor.
fn twin_of(directive: &Directive, processor: &Processor) -> Option<&'static Directive> {
    let meaning = directive.v2_field.as_ref()?;
    directives().iter().find(|twin| twin.v2_field.as_ref() == Some(meaning) && twin.is_available_on(processor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn says_which_processors_have_it() {
        check_rule(
            &RULE,
            r"
# --mcpu gfx1012
.amdhsa_kernel k
  .amdhsa_wavefront_size32 0
  .amdhsa_accum_offset 4
# ^^^^^^^^^^^^^^^^^^^^ error: gfx1012 has no `.amdhsa_accum_offset`, which is for gfx90a,
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn an_unknown_processor_has_either_but_not_both() {
        check_rule(&RULE, ".amdhsa_kernel k\n.amdhsa_accum_offset 4\n.end_amdhsa_kernel");
        check_rule(
            &RULE,
            r"
.amdhsa_kernel k
  .amdhsa_accum_offset 4
# ^^^^^^^^^^^^^^^^^^^^ error: no processor has both
  .amdhsa_wavefront_size32 0
.end_amdhsa_kernel
",
        );
    }
}
