//! An `amdhsa.target` that is malformed, or names another processor.

use amdhsa_schemas::Format;

use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::edit::Editor;
use crate::model::Block;
use crate::model::target::{Target, TargetId};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Kind;

pub(super) const RULE: Rule = Rule {
    name: "target-mismatch",
    severity: Severity::Hint,
    check: Check::Block(check),
    explanation: "Neither the assembler nor the runtime reads `amdhsa.target`, so it goes stale when a kernel is \
        ported. It misleads people and tools. It should be the target ID that the file is built for.",
    example: Example {
        replaces: "amdhsa.target: amdgcn-amd-amdhsa--gfx942",
        bad: "amdhsa.target: amdgcn-amd-amdhsa--gfx90a",
        good: "amdhsa.target: amdgcn-amd-amdhsa--gfx942",
    },
};

fn check(model: &Model, block: &Block, report: &mut Report) {
    let root = block.root().filter(|_| block.format == Format::V3);
    let entry = root.and_then(|root| root.entry("amdhsa.target"));
    let Some(entry) = entry.filter(|entry| entry.has_colon() && entry.value.kind() != Kind::Unknown) else { return };
    let text = entry.value.text().unwrap_or_default();
    // Then `invalid-target` has judged the same string.
    if model.assembly().directives.iter().take(super::FIRST_DIRECTIVES).any(|it| it.string() == Some(text)) {
        return;
    }
    let built = Some(model.target()).filter(|_| block.condition.is_certain());
    let id = TargetId::parse(text).filter(TargetId::is_amdhsa);
    let message =
        match (id.as_ref().map(|id| (id, id.target().processor_name())), built.and_then(|it| it.processor_name())) {
            (None, _) => "this is not a target ID, such as `amdgcn-amd-amdhsa--gfx942`".to_owned(),
            (Some((id, None)), _) => format!("{} is no known processor", quoted(id.processor)),
            (Some((_, Some(named))), Some(built)) if named != built => {
                format!("this names {named}, but the code is for {built}")
            }
            _ => return,
        };
    let finding = report.at(entry.value_span(), message);
    let directive = super::target_directive(model);
    if directive.is_some() {
        super::label_processor(model, finding);
    }
    let meant = built.and_then(|built| built.id()).or_else(|| Target::named_in(text).id());
    if let Some(meant) = meant {
        let (title, edit) = (format!("Change to `{meant}`"), Editor::new(model).replace(entry.value, &*meant));
        finding.fix_safe_if(directive.is_some(), title, edit);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{NO_PROCESSOR, check};

    const TARGET: &str = "amdhsa.target: amdgcn-amd-amdhsa--gfx942";

    #[test]
    fn it_must_name_the_processor() {
        check(
            &[(TARGET, "amdhsa.target: amdgcn-amd-amdhsa--gfx90a")],
            "hint target-mismatch: names gfx90a, but the code is for gfx942",
        );
        check(&[(TARGET, "amdhsa.target: gfx942")], "hint target-mismatch: not a target ID");
        check(&[(TARGET, "amdhsa.target: amdgcn-amd-amdhsa--gfx9420")], "hint target-mismatch: no known processor");
    }

    #[test]
    fn features_and_spellings_may_differ() {
        check(&[(TARGET, "amdhsa.target: amdgpu9.42-amd-amdhsa-unknown-gfx942:xnack-")], "");
    }

    #[test]
    fn alone_it_is_believed() {
        check(&[NO_PROCESSOR[0], ("gfx942", "gfx90a")], "");
    }

    #[test]
    fn a_wrong_flag_is_one_mistake() {
        check(&[(".text", "# --mcpu gfx90a\n.text")], "error invalid-target: `--mcpu`");
    }
}
