//! Names that older assemblers take for booleans.

use super::verifier::{Value, Verifier};
use crate::Language;
use crate::diagnostic::{Report, Severity};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Tag;
use crate::yaml::scalar::{LAST_LLVM_WITH_WORD_BOOLEANS, boolean};

pub(super) const RULE: Rule = Rule {
    name: "boolean-name",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "LLVM 21 and older read `y`, `n`, `yes`, `no`, `on` and `off`, in lower case, capitalised or in upper \
        case, as booleans, even in quotes, and reject them as names. `!str N` is a string for every LLVM. With \
        `--llvm 22` this is not reported, and with an older one it is an error.",
    example: Example { replaces: ".name: count", bad: ".name: N", good: ".name: !str N" },
};

pub(super) fn check(verifier: Verifier<'_>, Value { node, .. }: Value<'_>, report: &mut Report) {
    let Some(text) = node.text().filter(|text| boolean(text, LAST_LLVM_WITH_WORD_BOOLEANS).is_some()) else { return };
    let is_assembler_open =
        verifier.analysis.options().llvm.is_none() && verifier.analysis.language() != Language::CodeObject;
    if is_assembler_open && node.tag() != Tag::String && !verifier.is_v2() {
        let message = format!(
            "LLVM {LAST_LLVM_WITH_WORD_BOOLEANS} and older read `{text}` as a boolean and reject it; write `!str {text}`"
        );
        report
            .by(&RULE, node.span(), message)
            .safe_fix(format!("Change to `!str {text}`"), verifier.editor().replace(node, text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn only_while_the_assembler_is_not_named() {
        let text = "amdhsa.kernels:\n- .args: [{ .name: !str N }, { .name: 'y' }]\n";
        check_rule(&RULE, &format!("{text}#                                     ^^^ warning: write `!str y`\n"));
        check_rule(&RULE, &format!("# --llvm 22\n{text}"));
        check_rule(&RULE, &format!("# --llvm 21\n{text}"));
    }
}
