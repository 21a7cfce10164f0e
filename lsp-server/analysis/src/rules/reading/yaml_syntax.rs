//! Text that LLVM's YAML parser refuses.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "yaml-syntax",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The assembler cannot read this as YAML. Its dialect has no aliases, and directives, symbols and \
        expressions mean nothing inside a block: only a macro's arguments are substituted.",
    example: Example { replaces: ".offset: 8, .size: 4", bad: ".offset: 8 .size: 4", good: ".offset: 8, .size: 4" },
};
