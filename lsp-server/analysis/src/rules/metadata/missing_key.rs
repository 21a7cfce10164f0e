//! Required keys that a map lacks.

use amdhsa_schemas::{Key, Map};

use super::stray_keys::{Cause, Stray};
use super::usual_values;
use super::verifier::{self, Verifier};
use crate::diagnostic::{Finding, Report, Severity, listed, quoted};
use crate::rules::{Check, Example, Rule};
use crate::text::Span;
use crate::yaml::Node;

pub(super) const RULE: Rule = Rule {
    name: "missing-key",
    severity: Severity::Error,
    // This walk, and that of `wrong-type` over each kernel, serve all of the verifier's rules.
    check: Check::Block(verifier::check_block),
    explanation: "The root, a kernel, an argument or a global lacks a key that it must have. The assembler says only \
        \"invalid HSA metadata\". A misspelt key counts as missing. The fix takes what values it can from the \
        descriptor and the arguments; check the others.",
    example: Example { replaces: "    .symbol: scale.kd\n", bad: "", good: "    .symbol: scale.kd\n" },
};

pub(super) fn report(
    verifier: Verifier<'_>,
    node: Node<'_>,
    table: &Map,
    missing: &[&Key],
    at: Span,
    report: &mut Report,
) {
    let owner = match table.name.as_str() {
        "root" => "the metadata lacks".to_owned(),
        name if name.ends_with('s') => format!("the {name} lack"),
        name => format!("this {name} lacks"),
    };
    let plural = if missing.len() == 1 { "" } else { "s" };
    let names = listed(missing.iter().map(|key| key.name.as_str()), "and");
    let finding = report.by(&RULE, at, format!("{owner} the required key{plural} {names}"));

    let values = missing.iter().map(|key| Some((key.name.as_str(), usual_values::of(verifier, node, table, key)?)));
    let Some(pairs) = values.collect::<Option<Vec<_>>>() else { return };
    let earlier = table.keys.iter().take_while(|key| missing.first().is_some_and(|first| first.name != key.name));
    let after = earlier.map(|key| key.name.as_str()).filter(|key| node.entry(key).is_some()).last();
    let edit = verifier.editor().add_keys(node, after, &pairs);
    let title = if missing.len() > 2 { "Add the missing keys".to_owned() } else { format!("Add {names}") };
    // Only a kernel's names are beyond doubt, and then only where a descriptor bears them out.
    let is_confirmed = verifier.kernel.is_some_and(|kernel| kernel.descriptor.is_some()) && !at.is_expanded();
    finding.fix_safe_if(is_confirmed && matches!(pairs.as_slice(), [(".name" | ".symbol", _)]), title, edit);
}

/// Reports a required key at the text that was meant to be it.
pub(super) fn report_slip<'r>(stray: &Stray<'_>, meant: &Key, report: &'r mut Report) -> &'r mut Finding {
    let message = match stray.cause {
        Cause::Spelling => {
            format!("unknown key {}; did you mean the required key `{}`?", quoted(stray.entry.name()), meant.name)
        }
        _ => format!("{}; the required key `{}` is therefore missing", stray.fault(), meant.name),
    };
    report.by(&RULE, stray.span(), message)
}

pub(super) fn report_argument_as_kernel(node: Node<'_>, report: &mut Report) {
    let message = "this argument is indented like a kernel, so it lacks a kernel's required keys; indent it further";
    report.by(&RULE, node.first_line_span(), message);
}

pub(super) fn report_empty(verifier: Verifier<'_>, report: &mut Report) {
    let required = amdhsa_schemas::root(verifier.format()).keys.iter().filter(|key| key.required);
    let names = listed(required.map(|key| key.name.as_str()), "and");
    let at = verifier.block.begin.unwrap_or(verifier.block.span.start_point());
    report.by(&RULE, at, format!("the metadata is empty; it needs {names}"));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample};

    #[test]
    fn all_that_a_map_lacks_is_one_error_on_its_first_line() {
        check_rule(
            &RULE,
            r"
  amdhsa.globals:
# ^ error: the metadata lacks the required keys `amdhsa.version` and `amdhsa.kernels`
  - .name: table
#   ^^^^^^^^^^^^ error: this global lacks the required key `.size`
",
        );
    }

    #[test]
    fn a_slip_is_reported_once_where_it_stands() {
        for (slip, message) in [
            (".vgpr_cuont: 8", "did you mean the required key `.vgpr_count`?"),
            ("vgpr_count: 8", "did you mean"),
            ("NumVGPRs: 8", "did you mean"),
            (".vgpr_count:8", "needs a space after its colon; the required key `.vgpr_count`"),
            (".vgpr_count = 8", "is not followed by `:`"),
        ] {
            check_sample(&[(".vgpr_count: 8", slip)], &[(&RULE, slip.split(": ").next().unwrap(), message)]);
            check_fix(&RULE, &[(".vgpr_count: 8", slip)], 0, true, &[]);
        }
    }

    #[test]
    fn a_broken_line_is_one_mistake_whatever_it_hides() {
        check_sample(&[(".vgpr_count: 8", ".vg")], &[(&RULE, ".vg", "the required key `.vgpr_count`")]);
        let joined = (".name: scale", ".name:scale");
        check_sample(&[joined], &[(&RULE, ".name:scale", "becomes part of the key `.symbol` below")]);
        check_fix(&RULE, &[joined], 0, true, &[]);
        let argument = "{ .name: count, .offset: 8, .size: 4, .value_kind: by_value }";
        let changes = [("      - { .name: count", "  - { .name: count"), ("s_load_dword s6", ";")];
        check_sample(&changes, &[(&RULE, argument, "this argument is indented like a kernel")]);
    }

    #[test]
    fn a_map_with_an_unknown_key_may_lack_nothing() {
        let block = ".macro m key\n.amdgpu_metadata\namdhsa.version: [1, 0]\n\\key: []\n.end_amdgpu_metadata\n.endm\n";
        check_rule(&RULE, block);
    }

    #[test]
    fn an_empty_block() {
        check_rule(&RULE, ".amdgpu_metadata\n#< error: the metadata is empty\n---\n...\n.end_amdgpu_metadata\n");
    }

    #[test]
    fn v2_groups_may_be_absent_but_not_empty() {
        check_rule(
            &RULE,
            r"
Version: [1, 0]
Kernels:
  - { Name: a, SymbolName: a@kd, Attrs: }
  - Name: b
    SymbolName: b@kd
    CodeProps:
#   ^^^^^^^^^ error: the code properties lack the required keys `KernargSegmentSize`,
",
        );
    }

    #[test]
    fn values_come_from_the_descriptor_and_the_arguments() {
        let keys = "    .symbol: scale.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 22
    .vgpr_count: 8
    .max_flat_workgroup_size: 256
";
        check_fix(&RULE, &[(keys, "")], 0, false, &[]);
        check_fix(&RULE, &[("    .symbol: scale.kd\n", "")], 0, true, &[]);
        check_fix(
            &RULE,
            &[(".offset: 8, .size: 4, .value_kind: by_value", ".size: 4, .value_kind: by_value")],
            0,
            false,
            &[],
        );
        check_fix(&RULE, &[(".size: 8, .value_kind: global_buffer, ", "")], 0, false, &[]);
    }
}
