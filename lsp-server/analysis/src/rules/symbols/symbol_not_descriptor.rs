//! A `.symbol` that cannot name a kernel descriptor.

use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::{Field, Kernel};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Scalar;

pub(super) const RULE: Rule = Rule {
    name: "symbol-not-descriptor",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "`.symbol` names the kernel's descriptor, which is the name after `.amdhsa_kernel` with `.kd` added. \
        The assembler accepts any string, but the loader knows only symbols that end in `.kd` as kernels, and the \
        whole code object fails to load.",
    example: Example { replaces: ".symbol: scale.kd", bad: ".symbol: scale", good: ".symbol: scale.kd" },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(symbol) = string(kernel, ".symbol").filter(|symbol| !symbol.value.ends_with(".kd")) else { return };
    // `name@kd` is the spelling of code object V2.
    let stem = symbol.value.strip_suffix("@kd").unwrap_or(symbol.value);
    let kernel_name = kernel.descriptor.map_or(stem, |descriptor| &descriptor.name);
    let meant = format!("{kernel_name}.kd");
    let message = format!("{} names no kernel descriptor; did you mean {}?", quoted(symbol.value), quoted(&meant));
    let finding = report.at(symbol.span(), message);
    let edit = Editor::new(kernel.model).replace(symbol.entry.value, meant.as_str());
    if let Some(descriptor) = kernel.descriptor {
        finding.label(descriptor.name_span, "the descriptor");
    }
    let is_borne_out =
        kernel.descriptor.is_some() || (kernel.name() == Some(stem) && !kernel.model.knows_all_symbols());
    finding.fix_safe_if(is_borne_out && kernel_name == stem, format!("Change to {}", quoted(&meant)), edit);
}

/// The value of a key of a V3+ kernel, if it is a string.
pub(super) fn string<'a>(kernel: &Kernel<'a>, key: &str) -> Option<Field<'a, &'a str>> {
    kernel.text(key).filter(|field| !kernel.is_v2() && matches!(field.entry.value.scalar(), Some(Scalar::String(_))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample};

    #[test]
    fn the_suffix_is_the_one_mistake() {
        for (symbol, is_safe) in [("scale", true), ("scale@kd", true), ("scale.kb", false)] {
            check_sample(&[("scale.kd", symbol)], &[(&RULE, symbol, "did you mean `scale.kd`?")]);
            check_fix(&RULE, &[("scale.kd", symbol)], 0, is_safe, &[]);
        }
    }

    #[test]
    fn v2_and_unknown_names_pass() {
        check_rule(&RULE, "Version: [1, 0]\nKernels:\n- SymbolName: a@kd\n");
        check_rule(
            &RULE,
            ".macro m k\n.amdgpu_metadata\namdhsa.kernels:\n- .symbol: \\k\n.end_amdgpu_metadata\n.endm\n",
        );
    }
}
