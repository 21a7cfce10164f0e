//! Entries of `amdhsa.printf` that the runtime cannot take apart.

use rustc_hash::FxHashMap;

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::{Block, PrintfEntry};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Scalar;

pub(super) const RULE: Rule = Rule {
    name: "printf-format",
    severity: Severity::Warning,
    check: Check::Block(check),
    explanation: "An entry of `amdhsa.printf` is `ID:N:SIZE:…:FORMAT`: a decimal ID of its own, the number of \
        arguments, the size of each in bytes, and the format. The assembler accepts any string. The runtime skips an \
        entry with too few fields, fails to load one with a field that is not a number, and mixes up two with one ID.",
    example: Example {
        replaces: "amdhsa.kernels:",
        bad: "amdhsa.printf: [ \"1:2:4:%d of %d\" ]\namdhsa.kernels:",
        good: "amdhsa.printf: [ \"1:2:4:4:%d of %d\" ]\namdhsa.kernels:",
    },
};

fn check(_: &Model, block: &Block, report: &mut Report) {
    let key = if block.kernels_key() == Some("Kernels") { "Printf" } else { "amdhsa.printf" };
    let mut first_uses = FxHashMap::default();
    for item in block.root().and_then(|root| root.get(key)).into_iter().flat_map(|list| list.items()) {
        let Some(Scalar::String(text)) = item.scalar() else { continue };
        match PrintfEntry::parse(text) {
            Err(fault) => drop(report.at(item.span(), format!("{fault}; a printf entry is `ID:N:SIZE:…:FORMAT`"))),
            Ok(PrintfEntry { hash: Some(_), .. }) => {}
            Ok(PrintfEntry { id, .. }) => {
                let first = *first_uses.entry(id).or_insert(item);
                if first.index() != item.index() {
                    report
                        .at(item.span(), format!("two printf entries have the ID {id}"))
                        .label(first.span(), "first used here");
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn each_field_is_checked() {
        check_rule(
            &RULE,
            r"
amdhsa.printf:
  - '1:2:4:8:a\72b %d %f'
  - '2:0:'
  - 'hello'
#   ^^^^^^^ warning: the ID is missing
  - '0x3:0:a'
#   ^ warning: the ID is `0x3`, not a decimal number
  - '4:2:4:%d %d'
#   ^ warning: the size of argument 2 of 2 is missing
  - '1:0:again'
#   ^ warning: two printf entries have the ID 1
  - '0:0:5d41402a,hashed'
  - '0:0:7d793037,hashed too'
",
        );
    }

    #[test]
    fn an_unknown_argument_passes() {
        check_rule(&RULE, ".macro m p\n.amdgpu_metadata\namdhsa.printf: [\\p]\n.end_amdgpu_metadata\n.endm\n");
    }
}
