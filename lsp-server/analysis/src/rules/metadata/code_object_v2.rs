//! The directives of code object V2, which ended with LLVM 17.

use amdhsa_schemas::Os;

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::{Condition, TopLevelStatement};
use crate::rules::{Check, Example, Rule};
use crate::text::Span;

pub(super) const RULE: Rule = Rule {
    name: "code-object-v2",
    severity: Severity::Warning,
    check: Check::File(check),
    explanation: "The file is written for code object V2, which only LLVM 17 and older assemble, and only with \
        `--amdhsa-code-object-version=2`. It is checked as LLVM 16 checks it. With `--llvm 18` or later this is an \
        error, and so is a mix of V2 directives and later ones. `amdhsa-lsp upgrade` rewrites the file for V5.\n\n\
        `.amd_kernel_code_t`, `.amdgpu_hsa_kernel` and `.amd_amdgpu_isa` live on under PAL and Mesa. If the file \
        names no target, say so with `--triple`.",
    example: Example {
        replaces: "",
        bad: ".amd_amdgpu_hsa_metadata\nVersion: [ 1, 0 ]\n.end_amd_amdgpu_hsa_metadata\n",
        good: ".amdgpu_metadata\namdhsa.version: [ 1, 0 ]\namdhsa.kernels: []\n.end_amdgpu_metadata\n",
    },
};

/// So many directives under undecidable conditions are compared with the others.
const MOST_COMPARED: usize = 64;

fn check(model: &Model, report: &mut Report) {
    let (assembly, os) = (model.assembly(), model.os());
    let old = || assembly.directives.iter().filter(|it| it.directive.is_v2_under(os) && !it.condition.is_uncalled());
    let Some(first) = old().find(|it| it.condition.is_certain()).or_else(|| old().next()) else { return };
    let mixed = |old: &'_ TopLevelStatement| {
        later_directives(model).find(|(.., condition)| condition.coexists_with(&old.condition))
    };
    let mix = old().take(MOST_COMPARED).find_map(|old| Some((old, mixed(old)?)));
    let (llvm, last) = (model.options().llvm, first.directive.until_llvm);
    let is_too_new = llvm.is_some_and(|llvm| llvm > last);

    match mix {
        // A V2 kernel with one later directive in it.
        Some((old, (name, at, _)))
            if !is_too_new && model.descriptors().is_empty() && !assembly.kernel_codes.is_empty() =>
        {
            let message = format!("`{name}` needs code object V3 or later, but this file is written for V2");
            report.at(at, message).severity(Severity::Error).label(old.name_span, "a directive of V2");
        }
        Some((old, (name, at, _))) => {
            let message =
                format!("`{}` belongs to code object V2, and cannot be mixed with `{name}`", old.directive.name);
            report.at(old.name_span, message).severity(Severity::Error).label(at, "a directive of V3 and later");
        }
        // The file chooses between the generations by a symbol.
        None if later_directives(model).next().is_some() => {}
        None => {
            let mut message =
                format!("`{}` belongs to code object V2, which ended with LLVM {last}", first.directive.name);
            if os == Os::Amdhsa {
                message += "; `amdhsa-lsp upgrade` rewrites the file";
            }
            let is_assumed = model.target().os.is_none();
            if is_assumed && old().all(|it| it.directive.lasts_outside_hsa) {
                message += ", or pass `--triple` if it is for Mesa or PAL";
            }
            report.at(first.name_span, message).severity(if is_too_new { Severity::Error } else { Severity::Warning });
        }
    }
}

/// The directives that V2 does not have.
fn later_directives(model: &Model) -> impl Iterator<Item = (&str, Span, &Condition)> {
    let descriptors = model.descriptors().iter().map(|it| (".amdhsa_kernel", it.name_span, &it.condition));
    let others = model.assembly().directives.iter().map(|it| (it.directive.name.as_str(), it.name_span, &it.condition));
    let others = others.filter(|(name, ..)| matches!(*name, ".amdgpu_metadata" | ".amdhsa_code_object_version"));
    descriptors.chain(others).filter(|(.., condition)| !condition.is_uncalled())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    const HEADER: &str = "k:\n.amd_kernel_code_t\n.end_amd_kernel_code_t\n";
    const BLOCK: &str = ".amdgpu_metadata\n.end_amdgpu_metadata\n";

    #[test]
    fn one_warning_or_with_a_later_llvm_one_error() {
        check_rule(&RULE, &format!(".hsa_code_object_version 2,1\n#< warning: ended with LLVM 17\n{HEADER}"));
        check_rule(
            &RULE,
            &format!("# --llvm 18\n.hsa_code_object_version 2,1\n#< error: ended with LLVM 17\n{HEADER}"),
        );
    }

    #[test]
    fn in_a_mix_the_odd_one_out_is_the_error() {
        check_rule(&RULE, &format!(".hsa_code_object_version 2,1\n#< error: cannot be mixed\n{BLOCK}"));
        check_rule(&RULE, &format!("{HEADER}.amdhsa_code_object_version 5\n#< error: written for V2\n"));
    }

    #[test]
    fn a_file_may_serve_both_generations() {
        check_rule(&RULE, &format!(".if VERSION == 2\n{HEADER}.else\n{BLOCK}.endif\n"));
    }

    #[test]
    fn pal_and_mesa_keep_some_of_the_directives() {
        check_rule(&RULE, &format!("# --triple amdgcn-mesa-mesa3d --llvm 22\n.amdgpu_hsa_kernel k\n{HEADER}"));
        check_rule(&RULE, &format!("{HEADER}.amd_amdgpu_isa \"amdgcn-unknown-amdpal--gfx1100\"\n"));
        check_rule(
            &RULE,
            &format!("# --triple amdgcn--amdpal --llvm 22\n.hsa_code_object_version 2,1\n#< error: ended\n{HEADER}"),
        );
        check_rule(&RULE, ".amdgpu_hsa_kernel k\n#< warning: pass `--triple`\n");
    }
}
