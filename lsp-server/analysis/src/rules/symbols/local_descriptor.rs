//! Kernels that the loader cannot see.

use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "local-descriptor",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "A descriptor's symbol is global only if the kernel's label is declared `.globl` or `.weak` before \
        `.amdhsa_kernel`. Otherwise the file assembles and links, but the loader does not find the kernel, and the \
        whole code object fails to load.",
    example: Example { replaces: ".globl scale\n", bad: "", good: ".globl scale\n" },
};

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    let (symbols, name) = (model.symbols(), &*descriptor.name);
    let symbol = symbols.get(&[name, ".kd"].concat()).filter(|symbol| symbol.is_defined() && symbol.is_local());
    if symbol.is_none() || !model.knows_all_symbols() || descriptor.condition.is_uncalled() {
        return;
    }
    let statement = format!(".globl {name}");
    let advice = match symbols.get(name) {
        _ if !model.language().is_assembly() => String::new(),
        Some(label) if !label.is_local() => format!("; {} must come before it", quoted(&statement)),
        _ => format!("; add {}", quoted(&statement)),
    };
    let message = format!("the descriptor of {} is local, so the loader cannot find it{advice}", quoted(name));
    let finding = report.at(descriptor.name_span, message);
    let label = symbols.get(name).and_then(|label| label.definition);
    if let Some(label) = label {
        finding.label(label, "the kernel's label");
    }
    // The name as it is written, which in a macro is the parameter.
    let written = format!(".globl {}", model.sources().text(descriptor.name_span));
    let is_bare = name.bytes().all(crate::asm::is_word_byte);
    let edit = label.into_iter().chain([descriptor.span]).find_map(|first_word| {
        let is_above = first_word.expansion() == descriptor.span.expansion()
            && model.locate(first_word).start <= model.locate(descriptor.span).start;
        Editor::new(model).add_statement_above(first_word, &written).filter(|_| is_above && is_bare)
    });
    finding.fix(format!("Add {}", quoted(&written)), edit);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample, sample_with};

    const LOCAL: (&str, &str) = (".globl scale\n", "");

    #[test]
    fn the_binding_counts_as_it_stands_at_the_descriptor() {
        check_sample(&[LOCAL], &[(&RULE, "scale", "add `.globl scale`")]);
        check_sample(
            &[LOCAL, (".amdgpu_metadata", ".globl scale\n.amdgpu_metadata")],
            &[(&RULE, "scale", "must come before")],
        );
        check_sample(&[(".globl", ".weak")], &[]);
        check_fix(&RULE, &[LOCAL], 0, false, &[LOCAL, ("scale:", ".globl scale\nscale:")]);
    }

    #[test]
    fn an_unread_include_may_export_it() {
        check_rule(&RULE, &sample_with(&[(".globl scale", ".include \"absent.inc\"")]));
    }
}
