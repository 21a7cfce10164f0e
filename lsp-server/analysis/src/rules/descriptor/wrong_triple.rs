//! A directive that the assembler does not take under the triple of the build.

use amdhsa_schemas::Os;

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "wrong-triple",
    severity: Severity::Error,
    check: Check::File(check),
    explanation: "The assembler takes `.amdhsa_kernel`, `.amdgpu_metadata` and `.amdhsa_code_object_version` only \
        if its triple ends in `amdhsa`, and `.amd_amdgpu_pal_metadata` only if it ends in `amdpal`. The triple \
        comes from `--triple`, or else from the file's target.",
    example: Example { replaces: ".text", bad: ".amd_amdgpu_pal_metadata 0x2e12, 0\n.text", good: ".text" },
};

fn check(model: &Model, report: &mut Report) {
    let (os, is_flagged) = (model.os(), model.options().triple.is_some());
    // Where the file's own target is at odds with its kernels, `invalid-target` blames the target.
    if !model.language().is_assembly() || (os != Os::Amdhsa && !is_flagged && super::needs_hsa(model)) {
        return;
    }
    let kernel_directive = amdhsa_schemas::top_level_directive(".amdhsa_kernel");
    let descriptors =
        model.descriptors().iter().filter_map(|it| Some((kernel_directive?, it.name_span, &it.condition)));
    let others = model.assembly().directives.iter().map(|it| (it.directive, it.name_span, &it.condition));
    let mut needs = others.chain(descriptors).filter_map(|(directive, at, condition)| {
        let needed = directive.only_under.filter(|needed| *needed != os && condition.is_certain())?;
        Some((&directive.name, needed, at))
    });
    // One wrong triple is one mistake.
    if let Some((name, needed, at)) = needs.next() {
        let source =
            if is_flagged { model.options().origins.name("triple") + " names" } else { "the file is for".to_owned() };
        report.at(at, format!("`{name}` needs a triple such as `{}`, but {source} `{}`", needed.triple(), os.name()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    const BLOCK: &str = ".amdgpu_metadata\n#MARK\n.end_amdgpu_metadata\n";

    #[test]
    fn hsa_directives_need_hsa() {
        let marked = BLOCK.replace("MARK", "< error: but `--triple` names `mesa3d`");
        check_rule(&RULE, &format!("# --triple amdgcn-mesa-mesa3d\n{marked}"));
        check_rule(&RULE, &format!("# --triple amdgcn-amd-amdhsa\n{BLOCK}"));
        check_rule(
            &RULE,
            "# --triple amdgcn--amdpal\n.amdhsa_kernel k\n#              ^ error: `amdpal`\n.end_amdhsa_kernel\n",
        );
    }

    #[test]
    fn old_pal_metadata_means_pal_unless_something_says_otherwise() {
        let line = ".amd_amdgpu_pal_metadata 1, 2\n";
        check_rule(&RULE, line);
        check_rule(&RULE, &format!("{line}#< error: the file is for `amdhsa`\n{BLOCK}"));
    }

    #[test]
    fn a_file_may_serve_several_systems() {
        check_rule(&RULE, &format!("# --triple amdgcn--amdpal\n.if HSA\n{BLOCK}.endif\n"));
    }
}
