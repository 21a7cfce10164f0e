//! Text that LLVM's YAML parser passes over without a word.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "ignored-text",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "The assembler reads only the first YAML document of a block. It ends at `...`, at a second `---`, \
        at a line that starts with `%`, or at a line indented less than the first key. What follows reaches no code \
        object, and no message says so.",
    example: Example {
        replaces: "...\n",
        bad: "...\namdhsa.printf: [ \"1:0:done\" ]\n",
        good: "amdhsa.printf: [ \"1:0:done\" ]\n...\n",
    },
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn content_after_the_end_marker() {
        check_rule(&RULE, "amdhsa.version: [1, 2]\n...\n\n  amdhsa.kernels: []\n# ^ warning: the `...` above\n");
    }

    #[test]
    fn a_line_left_of_the_root() {
        check_rule(&RULE, "   amdhsa.version: [1, 2]\n  amdhsa.kernels: []\n# ^ warning: indentation\n");
    }

    #[test]
    fn markers_and_comments_are_not_content() {
        check_rule(&RULE, "amdhsa.version: [1, 2]\n... # done\n# really\n---\n...\n");
    }
}
