//! Includes that cannot be read.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "missing-include",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "An included file is neither beside the file that names it nor in an include folder. Whatever it \
        may define counts as unknown, so fewer faults are found. Name its folder with `-I`, or under `include-dirs` \
        in `.amdhsa-lsp.yaml`.",
    example: Example { replaces: ".text", bad: ".include \"elsewhere.inc\"\n.text", good: ".text" },
};
