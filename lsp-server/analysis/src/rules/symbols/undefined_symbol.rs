//! Symbols that a kernel's entry names but the object does not define.

use super::symbol_not_descriptor::string;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::generate::descriptor_insertion;
use crate::model::{Descriptor, Field, Kernel};
use crate::rules::{Check, Example, Rule};
use crate::spelling::nearest;

pub(super) const RULE: Rule = Rule {
    name: "undefined-symbol",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The runtime looks up `.symbol` and `.device_enqueue_symbol` after loading, and if one is not found \
        the whole code object fails to load. The assembler does not check them. In a macro, `\\name.kd` is not \
        substituted, because the dot belongs to the name: write `\\name\\().kd`.",
    example: Example { replaces: ".symbol: scale.kd", bad: ".symbol: scael.kd", good: ".symbol: scale.kd" },
};

/// In a file with more descriptors, only the entry's `.name` is taken as a clue.
const MOST_CANDIDATES: usize = 64;

/// Whether a symbol that this kernel names is surely not defined.
pub(super) fn is_undefined(kernel: &Kernel<'_>, name: &str) -> bool {
    kernel.model.knows_all_symbols()
        && !kernel.block.condition.is_uncalled()
        && !kernel.model.symbols().get(name).is_some_and(|symbol| symbol.is_defined())
}

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let is_undefined = |name: &Field<'_, &str>| is_undefined(kernel, name.value);
    if let Some(handle) = string(kernel, ".device_enqueue_symbol").filter(is_undefined) {
        report.at(handle.span(), format!("the symbol {} is not defined", quoted(handle.value)));
    }
    let Some(symbol) = string(kernel, ".symbol").filter(is_undefined) else { return };
    let Some(stem) = symbol.value.strip_suffix(".kd") else { return };
    let finding = report.at(symbol.span(), format!("the descriptor {} is not defined", quoted(symbol.value)));
    let editor = Editor::new(kernel.model);
    if stem.contains('\\') {
        let meant = format!("{stem}\\().kd");
        finding.message += &format!("; a dot belongs to a macro parameter's name, so write {}", quoted(&meant));
        let span = symbol.entry.value.written_span();
        let dot = kernel.model.sources().text(span).rfind(".kd").map(|at| span.range().start + at);
        finding.fix(
            "End the parameter with `\\()`",
            dot.map(|at| crate::edit::Edit::replace(span.with_range(at..at), "\\()")),
        );
    } else if let Some(descriptor) = kernel.descriptor.or_else(|| likeliest(kernel, stem)) {
        let meant = format!("{}.kd", descriptor.name);
        finding.message += &format!("; did you mean {}?", quoted(&meant));
        finding.label(descriptor.name_span, "this descriptor is defined");
        finding.fix(format!("Change to {}", quoted(&meant)), editor.replace(symbol.entry.value, meant.as_str()));
    } else {
        finding.message += &format!("; there is no {}", quoted(&format!(".amdhsa_kernel {stem}")));
    }
    if kernel.descriptor.is_none() && !stem.contains('\\') {
        finding.fix("Write the descriptor from this entry", descriptor_insertion(kernel));
    }
}

fn likeliest<'a>(kernel: &Kernel<'a>, stem: &str) -> Option<&'a Descriptor> {
    let descriptors = Some(kernel.model.descriptors()).filter(|all| all.len() <= MOST_CANDIDATES)?;
    let mut built = descriptors.iter().filter(|descriptor| !descriptor.condition.is_uncalled());
    let is_lone_pair = descriptors.len() == 1 && kernel.model.links().entries.len() == 1;
    let name = nearest(stem, built.clone().map(|descriptor| &*descriptor.name));
    built.find(|descriptor| is_lone_pair || Some(&*descriptor.name) == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample, sample_with};

    #[test]
    fn a_renamed_entry_is_one_mistake() {
        let renamed = [(".name: scale", ".name: other"), ("scale.kd", "other.kd")];
        check_sample(&renamed, &[(&RULE, "other.kd", "did you mean `scale.kd`?")]);
        check_fix(&RULE, &renamed[1..], 0, false, &[]);
    }

    #[test]
    fn a_dot_after_a_macro_parameter() {
        let [begin, end] = [
            (".amdgpu_metadata", ".macro notes k\n.amdgpu_metadata"),
            (".end_amdgpu_metadata", ".end_amdgpu_metadata\n.endm\nnotes scale"),
        ];
        let slip = [begin, end, ("scale.kd", "\\k.kd")];
        check_sample(&slip, &[(&RULE, "\\k.kd", "write `\\k\\().kd`")]);
        check_fix(&RULE, &slip, 0, false, &[begin, end, ("scale.kd", "\\k\\().kd")]);
    }

    #[test]
    fn the_enqueue_handle() {
        let handle = ("    .args:", "    .device_enqueue_symbol: handle\n    .args:");
        check_sample(&[handle], &[(&RULE, "handle", "is not defined")]);
        check_sample(&[handle, (".rodata", ".comm handle, 16\n.rodata")], &[]);
    }

    #[test]
    fn what_is_out_of_sight_may_define_it() {
        check_rule(&RULE, &sample_with(&[("scale.kd", "other.kd"), (".text", ".include \"absent.inc\"")]));
        check_rule(&RULE, "amdhsa.kernels:\n- .symbol: other.kd\n");
    }
}
