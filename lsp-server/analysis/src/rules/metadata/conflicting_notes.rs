//! Metadata blocks that the runtime cannot join.

use amdhsa_schemas::Format;

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::edit::{self, Editor};
use crate::model::Block;
use crate::rules::{Check, Example, Rule};
use crate::yaml::Entry;

pub(super) const RULE: Rule = Rule {
    name: "conflicting-notes",
    severity: Severity::Warning,
    check: Check::File(check),
    explanation: "Each metadata block becomes a note of its own, and the runtime joins their kernels. It silently \
        drops a later note whose `amdhsa.version` differs from the first, or that has a second `amdhsa.printf`, and \
        with it every kernel of that note.",
    example: Example {
        replaces: ".end_amdgpu_metadata\n",
        bad: ".end_amdgpu_metadata\n.amdgpu_metadata\namdhsa.version: [ 1, 0 ]\namdhsa.kernels: []\n.end_amdgpu_metadata\n",
        good: ".end_amdgpu_metadata\n",
    },
};

/// Each block is compared with the first few, which under undecidable conditions may be rivals.
const MOST_COMPARED: usize = 16;

fn check(model: &Model, report: &mut Report) {
    let blocks = model.blocks().iter().filter(|it| it.format == Format::V3 && !it.condition.is_uncalled());
    let (mut versioned, mut printing) = (Vec::new(), Vec::new());
    for block in blocks {
        if let (Some(version), Some(own)) = (block.version(), entry(block, "amdhsa.version"))
            && let Some((first, other)) = first_beside(block, own, &mut versioned)
            && let Some((major, minor)) = first.version().filter(|first| *first != version)
        {
            let (own_major, own_minor) = version;
            let numbers = own.value.items().zip([major, minor]);
            let edits = edit::all(numbers.map(|(item, value)| Editor::new(model).replace(item, value)));
            let message = format!(
                "the runtime drops this metadata: its version is {own_major}.{own_minor}, but the first is {major}.{minor}"
            );
            report
                .at(own.value.span(), message)
                .label(other.value.span(), "the first version")
                .fix(format!("Change to {major}.{minor}"), edits);
        }
        if let Some(own) = entry(block, "amdhsa.printf")
            && let Some((_, other)) = first_beside(block, own, &mut printing)
        {
            report
                .at(own.key.span(), "the runtime drops this metadata: only one block may have `amdhsa.printf`")
                .label(other.key.span(), "the first list");
        }
    }
}

fn entry<'a>(block: &'a Block, key: &str) -> Option<Entry<'a>> {
    block.root()?.entry(key)
}

/// The first of `earlier` that is built together with `block`. If there is none, `block` joins them.
fn first_beside<'a>(
    block: &'a Block,
    entry: Entry<'a>,
    earlier: &mut Vec<(&'a Block, Entry<'a>)>,
) -> Option<(&'a Block, Entry<'a>)> {
    let first = earlier.iter().find(|(other, _)| other.condition.coexists_with(&block.condition)).copied();
    if first.is_none() && earlier.len() < MOST_COMPARED {
        earlier.push((block, entry));
    }
    first
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    fn block(lines: &str) -> String {
        format!(".amdgpu_metadata\n{lines}\n.end_amdgpu_metadata\n")
    }

    #[test]
    fn versions_must_agree_and_printf_comes_once() {
        let first = block("amdhsa.version: [1, 0]\namdhsa.printf: []");
        check_rule(&RULE, &(first.clone() + &block("amdhsa.version: [1, 0]")));
        check_rule(
            &RULE,
            &(first.clone() + &block("amdhsa.version: [1, 1]\n#               ^ warning: the first is 1.0")),
        );
        check_rule(&RULE, &(first + &block("amdhsa.printf: []\n#< warning: only one block")));
    }

    #[test]
    fn arms_of_a_condition_are_not_compared() {
        let [old, new] = ["amdhsa.version: [1, 0]", "amdhsa.version: [1, 2]"].map(block);
        check_rule(&RULE, &format!(".if OLD\n{old}.else\n{new}.endif\n"));
    }
}
