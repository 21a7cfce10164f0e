//! Address spaces that contradict an argument's kind.

use amdhsa_schemas::{Format, map_at};

use crate::diagnostic::{Finding, Report, Severity};
use crate::edit::Editor;
use crate::model::{Argument, Kernel};
use crate::rules::metadata::is_left_out;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "address-space-conflict",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "For the runtime, `.address_space: local` means that the host passes a size, which it turns into an \
        address in LDS. That destroys a buffer's pointer or a plain value, and a `dynamic_shared_pointer` without it \
        gets no LDS. The assembler does not compare the two keys.",
    example: Example {
        replaces: ".address_space: global",
        bad: ".address_space: local",
        good: ".address_space: global",
    },
};

const KEY: &str = ".address_space";
const ARGUMENT: [&str; 2] = ["amdhsa.kernels", ".args"];

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    for argument in &kernel.arguments {
        match argument.kind.map(|kind| kind.value.name.as_str()) {
            Some("global_buffer" | "by_value") => check_not_local(kernel, argument, report),
            Some("dynamic_shared_pointer") => check_local(kernel, argument, report),
            _ => None,
        };
    }
}

fn check_not_local(kernel: &Kernel<'_>, argument: &Argument<'_>, report: &mut Report) -> Option<()> {
    let (kind, space) = (argument.kind?, argument.text(KEY).filter(|space| space.value == "local")?);
    let message = format!(
        "with the address space `local`, the runtime takes the value of {} for a size in LDS",
        argument.description()
    );
    let finding = report.at(space.span(), message).label(kind.span(), "its kind is not `dynamic_shared_pointer`");
    let editor = Editor::new(kernel.model);
    let global = if kernel.is_v2() { "Global" } else { "global" };
    finding.fix(format!("Change to `{global}`"), editor.replace(space.entry.value, global));
    let shared = if kernel.is_v2() { "DynamicSharedPointer" } else { "dynamic_shared_pointer" };
    finding.fix(format!("Change the kind to `{shared}`"), editor.replace(kind.entry.value, shared));
    Some(())
}

fn check_local(kernel: &Kernel<'_>, argument: &Argument<'_>, report: &mut Report) -> Option<()> {
    let kind = argument.kind?;
    let message = || format!("{} gets no LDS unless its address space is `local`", argument.description());
    let finding: &mut Finding = if argument.entry(KEY).is_some() {
        let spaces = map_at(Format::V3, ARGUMENT)?.key(KEY)?;
        let space = argument.text(KEY).filter(|space| space.value != "local" && spaces.value(space.value).is_some())?;
        report.at(space.span(), message()).label(kind.span(), "its kind")
    } else {
        is_left_out(kernel.model, argument.node, &ARGUMENT, KEY).then(|| report.at(kind.span(), message()))?
    };
    let (key, local) = if kernel.is_v2() { ("AddrSpaceQual", "Local") } else { (KEY, "local") };
    finding.fix(format!("Set `{key}` to `{local}`"), Editor::new(kernel.model).set(argument.node, key, local));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule};

    #[test]
    fn local_goes_with_shared_pointers_alone() {
        check_rule(
            &RULE,
            r"
amdhsa.kernels:
  - .args:
      - { .address_space: local, .value_kind: by_value }
#                         ^^^^^ warning: for a size in LDS
      - { .address_space: global, .value_kind: dynamic_shared_pointer }
#                         ^^^^^^ warning: gets no LDS
      - { .value_kind: dynamic_shared_pointer }
#                      ^ warning: gets no LDS
      - { .address_space: local, .value_kind: dynamic_shared_pointer }
      - { .address_space: lcoal, .value_kind: dynamic_shared_pointer }
      - { .adress_space: local, .value_kind: dynamic_shared_pointer }
",
        );
    }

    #[test]
    fn the_key_is_added() {
        let shared = ("by_value", "dynamic_shared_pointer");
        check_fix(&RULE, &[shared], 0, false, &[("by_value", "dynamic_shared_pointer, .address_space: local")]);
    }
}
