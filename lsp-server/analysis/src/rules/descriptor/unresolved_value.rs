//! A descriptor value that is no integer, or whose symbol is defined too late or never.

use amdhsa_schemas::{Directive, Feature};

use crate::Model;
use crate::asm::expression::is_float;
use crate::diagnostic::{Finding, Report, Severity, TextEdit, quoted};
use crate::model::expand::SymbolKind;
use crate::model::{Descriptor, Setting};
use crate::rules::{Check, Example, Rule};
use crate::text::Span;

pub(super) const RULE: Rule = Rule {
    name: "unresolved-value",
    severity: Severity::Error,
    check: Check::Descriptor(check),
    explanation: "A descriptor's value needs a symbol that is not defined above it. From LLVM 19 most directives \
        can wait for a later definition, but not `.amdhsa_kernarg_size`, the `.amdhsa_user_sgpr_` directives, \
        `.amdhsa_wavefront_size32` and `.amdhsa_shared_vgpr_count`. If your build passes the symbol, pass it here \
        too, with `--defsym`.\n\n\
        Where the assembler drops the value or leaves it to the linker, an undefined symbol is a warning.",
    example: Example {
        replaces: ".amdhsa_kernel scale\n  .amdhsa_kernarg_size 16",
        bad: ".amdhsa_kernel scale\n  .amdhsa_kernarg_size BYTES",
        good: ".set BYTES, 16\n.amdhsa_kernel scale\n  .amdhsa_kernarg_size BYTES",
    },
};

const FIRST_LLVM_TO_WAIT: u8 = 19;

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    let llvm = model.options().llvm_version();
    for setting in descriptor.settings.iter().filter(|setting| setting.value.is_none() || setting.deferred) {
        let is_taken = |directive: &Directive| {
            directive.since_llvm <= llvm && model.target().processor.is_none_or(|it| directive.is_available_on(it))
        };
        if !setting.directive().is_some_and(is_taken) {
            continue;
        }
        let written = model.sources().text(setting.value_span);
        let severity = || severity_without_value(descriptor, setting, written, llvm);
        if let Some(symbol) = &setting.undefined {
            report_undefined(model, setting, symbol, report).severity(severity());
        } else if setting.value.is_none() && is_address(model, written) {
            report
                .at(setting.value_span, format!("{} is an address, not a number", quoted(written)))
                .severity(severity());
        } else if setting.value.is_none() && is_float(written) && written.parse().is_ok_and(|it: f64| it != 0.0) {
            // The assembler takes the bits of the float, and cuts some counts to 32 of them before any check.
            let may_be_cut = match &*setting.name {
                ".amdhsa_next_free_vgpr" => llvm < FIRST_LLVM_TO_WAIT,
                name => name.ends_with("_count") || name == ".amdhsa_next_free_sgpr",
            };
            let finding = report.at(setting.value_span, format!("{} is not an integer", quoted(written)));
            finding.severity(if may_be_cut { Severity::Warning } else { Severity::Error });
        } else if is_too_late(descriptor, setting, llvm) {
            let name = &setting.name;
            let finding = report.at(
                setting.value_span,
                format!("LLVM {llvm} needs the value of `{name}` at this line, but a later line defines it"),
            );
            if let Some(definition) = definition_of(model, setting.value_span) {
                finding.label(definition, "move this above the descriptor");
            }
            if let Some(value) = setting.value {
                finding.fix(format!("Write {value} here"), [TextEdit::replace(setting.value_span, value.to_string())]);
            }
        }
    }
}

pub(super) fn is_too_late(descriptor: &Descriptor, setting: &Setting, llvm: u8) -> bool {
    setting.deferred && is_needed_at_once(descriptor, setting, llvm)
}

fn is_needed_at_once(descriptor: &Descriptor, setting: &Setting, llvm: u8) -> bool {
    setting.directive().is_some_and(|directive| {
        // The assembler takes a mask that it cannot work out for 0.
        let needs_mask = descriptor.resolved.target.may_use_xnack() == Some(true);
        let is_mask = directive.short_name() == "reserve_xnack_mask";
        llvm < FIRST_LLVM_TO_WAIT || directive.known_on_the_spot || (is_mask && needs_mask)
    })
}

fn is_address(model: &Model, written: &str) -> bool {
    written == "." || model.symbols().get(written).is_some_and(|symbol| symbol.kind == SymbolKind::Label)
}

/// A warning where the assembler drops the value, or leaves it to the linker.
fn severity_without_value(descriptor: &Descriptor, setting: &Setting, written: &str, llvm: u8) -> Severity {
    let may_pass = match setting.directive().map_or("", Directive::short_name) {
        // A symbol plus a constant becomes a relocation.
        "group_segment_fixed_size" | "private_segment_fixed_size" => !written.contains(|c| "*/%<>&|^~!,".contains(c)),
        "next_free_sgpr" | "reserve_vcc" | "reserve_flat_scratch" => (descriptor.resolved.possible_processors())
            .any(|processor| processor.hardware.sgpr_file.is_none() || processor.has(Feature::SgprInitBug)),
        name => name == "reserve_xnack_mask",
    };
    if may_pass && !is_needed_at_once(descriptor, setting, llvm) { Severity::Warning } else { Severity::Error }
}

fn report_undefined<'r>(model: &Model, setting: &Setting, symbol: &str, report: &'r mut Report) -> &'r mut Finding {
    let defined = model.symbols().iter().take(MOST_CANDIDATES).filter(|it| it.kind == SymbolKind::Variable);
    let meant = crate::spelling::nearest_within(symbol, (symbol.len() / 4).min(2), defined.map(|it| &*it.name));
    let advice = meant.map_or("define it, or pass `--defsym`".into(), |it| format!("did you mean {}?", quoted(it)));
    let finding = report.at(setting.value_span, format!("nothing defines {}; {advice}", quoted(symbol)));
    let written = model.sources().text(setting.value_span);
    if let Some(meant) = meant.filter(|_| written.matches(symbol).count() == 1) {
        let edit = TextEdit::replace(setting.value_span, written.replace(symbol, meant));
        finding.fix(format!("Change to {}", quoted(meant)), [edit]);
    }
    finding
}

/// Keeps the search for a near name short in a file of many symbols and many faults.
const MOST_CANDIDATES: usize = 2_000;

/// Where the symbol is defined, if the value is just its name.
fn definition_of(model: &Model, value: Span) -> Option<Span> {
    model.symbols().get(model.sources().text(value).trim())?.definition
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn only_some_directives_can_wait() {
        let text = r"
.amdhsa_kernel k
  .amdhsa_kernarg_size LATER
#                      ^^^^^ error: a later line defines it
  .amdhsa_next_free_vgpr LATER
.end_amdhsa_kernel
.set LATER, 8
";
        check_rule(&RULE, text);
        check_rule(&RULE, &text.replace(".end_", "#                        ^ error: LLVM 18\n# --llvm 18\n.end_"));
    }

    #[test]
    fn an_undefined_symbol_is_an_error_unless_the_assembler_can_do_without() {
        check_rule(
            &RULE,
            r"
# --mcpu gfx1030
.set NUM_VGPRS, 8
.amdhsa_kernel k
  .amdhsa_next_free_vgpr NUM_VGPR
#                        ^ error: did you mean `NUM_VGPRS`?
  .amdhsa_next_free_sgpr SCALARS
#                        ^ warning: pass `--defsym`
  .amdhsa_group_segment_fixed_size LDS + 4
#                                  ^ warning: nothing defines `LDS`
  .amdhsa_private_segment_fixed_size STACK * 4
#                                    ^ error: nothing defines `STACK`
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn labels_and_floats_are_no_integers() {
        check_rule(
            &RULE,
            r"
k:
.amdhsa_kernel k
  .amdhsa_next_free_vgpr k
#                        ^ error: `k` is an address
  .amdhsa_kernarg_size 16.0
#                      ^ error: not an integer
.end_amdhsa_kernel
",
        );
    }

    #[test]
    fn a_flag_or_a_missing_include_may_define_it() {
        let descriptor = ".amdhsa_kernel k\n.amdhsa_kernarg_size BYTES\n.end_amdhsa_kernel\n";
        check_rule(&RULE, &format!("# --defsym BYTES=8\n{descriptor}"));
        check_rule(&RULE, &format!(".include \"sizes.inc\"\n{descriptor}"));
    }
}
