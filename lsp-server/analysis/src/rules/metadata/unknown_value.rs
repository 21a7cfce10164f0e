//! Strings outside the enumeration of their key.

use super::lookalikes;
use super::slips::{self, Guess};
use super::verifier::{Value, Verifier};
use crate::diagnostic::{Finding, Report, Severity, listed, quoted};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "unknown-value",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "This key takes one of a fixed set of strings, spelt exactly so, and the assembler rejects any \
        other. A few hidden value kinds need a recent LLVM. `amdhsa-lsp explain .value_kind` lists them all. \
        In PAL's metadata, which nothing verifies, this is a warning.",
    example: Example {
        replaces: ".value_kind: global_buffer",
        bad: ".value_kind: global_bufer",
        good: ".value_kind: global_buffer",
    },
};

pub(super) fn report(verifier: Verifier<'_>, value: Value<'_>, report: &mut Report) {
    describe(verifier, value, report.by(&RULE, value.span(), "").severity(verifier.severity()));
}

/// Gives a finding the message and the fixes for a scalar that its key does not list.
pub(super) fn describe(verifier: Verifier<'_>, Value { key, node, .. }: Value<'_>, finding: &mut Finding) {
    let (text, llvm) = (node.text().unwrap_or_default(), verifier.block.llvm);
    if let Some(later) = key.value(text) {
        finding.message =
            format!("`{text}` needs LLVM {} or later, and the assembler is LLVM {llvm}", later.since_llvm);
        return;
    }
    if let Some(character) = lookalikes::describe(text) {
        finding.message = format!("unknown value {} for `{}`: it holds {character}", quoted(text), key.name);
        return lookalikes::offer_fix(verifier.model.sources(), node.written_span(), finding);
    }
    let ordinary = || key.values.iter().filter(|value| !value.is_hidden()).map(|value| value.name.as_str());
    let allowed = match key.values.iter().find(|value| value.is_hidden()) {
        Some(hidden) => format!("{}, or a hidden kind such as `{}`", listed(ordinary(), "or"), hidden.name),
        None => listed(ordinary(), "or"),
    };
    let guess = slips::value(text, key, llvm);
    let question = guess.map_or("it".to_owned(), |guess| format!("did you mean `{}`? It", guess.meant.name));
    finding.message = format!("unknown value {} for `{}`; {question} must be {allowed}", quoted(text), key.name);

    let change = |name: &str| (format!("Change to `{name}`"), verifier.editor().replace(node, name));
    if let Some(Guess { meant, is_sure }) = guess {
        let (title, edit) = change(&meant.name);
        finding.fix_safe_if(is_sure, title, edit);
    } else {
        for (title, edit) in ordinary().map(change) {
            finding.fix(title, edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample};

    #[test]
    fn says_what_was_found_meant_and_allowed() {
        let message = "unknown value `globl` for `.address_space`; did you mean `global`? It must be `global`, \
            `constant`, `local`, `generic`, `private` or `region`";
        check_sample(&[(": global }", ": globl }")], &[(&RULE, "globl", message)]);
        check_sample(&[("by_value", "7")], &[(&RULE, "7", "it must be `by_value`, `global_buffer`")]);
    }

    #[test]
    fn only_a_sure_guess_is_safe() {
        for (slip, is_safe) in [("global_bufer", true), ("GlobalBuffer", true), ("buffer", false), ("global", false)] {
            check_fix(&RULE, &[("global_buffer", slip)], 0, is_safe, &[]);
        }
        check_fix(&RULE, &[("by_value", "hidden_block_count_w")], 0, false, &[("by_value", "hidden_block_count_x")]);
    }

    #[test]
    fn later_kinds_need_a_later_llvm() {
        let text = "amdhsa.kernels:\n- .args:\n  - .value_kind: hidden_heap_v1\n";
        check_rule(&RULE, &format!("# --llvm 15\n{text}"));
        check_rule(&RULE, &format!("# --llvm 14\n{text}#                ^ error: needs LLVM 15\n"));
    }

    #[test]
    fn an_unknown_argument_passes() {
        check_rule(
            &RULE,
            ".macro m l\n.amdgpu_metadata\namdhsa.kernels:\n- .language: \\l\n.end_amdgpu_metadata\n.endm\n",
        );
    }
}
