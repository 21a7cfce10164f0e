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
        `--llvm 22`, or in the output of clang 22, this is not reported. With an older `--llvm` it is an error.",
    example: Example { replaces: ".name: count", bad: ".name: N", good: ".name: !str N" },
};

pub(super) fn check(verifier: Verifier<'_>, Value { node, .. }: Value<'_>, report: &mut Report) {
    let Some(text) = node.text().filter(|text| boolean(text, LAST_LLVM_WITH_WORD_BOOLEANS).is_some()) else { return };
    let is_assembler_open =
        verifier.model.options().llvm.is_none() && verifier.model.language() != Language::CodeObject;
    if is_assembler_open && node.tag() != Tag::String && !verifier.is_v2() && !is_from_later_clang(verifier) {
        let message = format!(
            "LLVM {LAST_LLVM_WITH_WORD_BOOLEANS} and older read `{text}` as a boolean and reject it; write `!str {text}`"
        );
        report
            .by(&RULE, node.span(), message)
            .safe_fix(format!("Change to `!str {text}`"), verifier.editor().replace(node, text));
    }
}

/// Clang names itself in `.ident` just above its block, and from 22 on writes such names bare.
fn is_from_later_clang(verifier: Verifier<'_>) -> bool {
    const REACH: usize = 8 << 10;
    let version = || {
        let begin = verifier.block.begin?;
        let (text, end) = (verifier.model.sources().text_around(begin), begin.range().start);
        let above = text.get(text.floor_char_boundary(end.saturating_sub(REACH))..end)?;
        let (_, rest) = above.split_once(".ident")?.1.lines().next()?.split_once("clang version ")?;
        rest.split('.').next()?.parse::<u8>().ok()
    };
    version().is_some_and(|version| version > LAST_LLVM_WITH_WORD_BOOLEANS)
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

    #[test]
    fn the_output_of_clang_22_is_for_llvm_22() {
        let file = |version: u8, mark: &str| {
            let block = format!(".amdgpu_metadata\namdhsa.kernels:\n- .name: n\n{mark}.end_amdgpu_metadata\n");
            format!(".ident \"AMD clang version {version}.0.0\"\n{block}")
        };
        check_rule(&RULE, &file(22, ""));
        check_rule(&RULE, &file(21, "#        ^ warning: reject it\n"));
    }
}
