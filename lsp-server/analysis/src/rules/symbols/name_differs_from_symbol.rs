//! A kernel whose name is not that of its descriptor.

use super::symbol_not_descriptor::string;
use super::undefined_symbol;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::Kernel;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "name-differs-from-symbol",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "The host asks for a kernel by `.name`, and gets the code of `.symbol`. The two may differ, but when \
        they do, one of them is usually left over from a copied entry.",
    example: Example { replaces: ".name: scale", bad: ".name: shift", good: ".name: scale" },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let (Some(name), Some(symbol)) = (string(kernel, ".name"), string(kernel, ".symbol")) else { return };
    let Some(stem) = symbol.value.strip_suffix(".kd").filter(|stem| *stem != name.value) else { return };
    if undefined_symbol::is_undefined(kernel, symbol.value) {
        return;
    }
    let (editor, meant) = (Editor::new(kernel.model), format!("{}.kd", name.value));
    let finding = report
        .at(name.span(), format!("the kernel {} runs the code of {}", quoted(name.value), quoted(stem)))
        .label(symbol.span(), "its descriptor");
    if !kernel.model.knows_all_symbols() || !kernel.model.links().descriptors_named(name.value).is_empty() {
        finding
            .fix(format!("Change `.symbol` to {}", quoted(&meant)), editor.replace(symbol.entry.value, meant.as_str()));
    }
    finding.fix(format!("Change `.name` to {}", quoted(stem)), editor.replace(name.entry.value, stem));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn only_two_known_names_differ() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - { .name: a, .symbol: a.kd }
  - { .name: b, .symbol: a.kd }
#            ^ hint: the kernel `b` runs the code of `a`
  - { .name: c, .symbol: d }
  - { .symbol: e.kd }
",
        );
    }
}
