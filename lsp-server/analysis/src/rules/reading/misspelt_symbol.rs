//! A symbol that nothing sets, spelt almost as one that is set.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "misspelt-symbol",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "Nothing sets this symbol, and its name is one slip away from that of a symbol that is set. The \
        assembler takes it for a symbol of another object, or fails where it needs the value. If the build passes it, \
        give it with `--defsym`.",
    example: Example {
        replaces: ".text",
        bad: ".set TILE_SIZE, 64\n.set LAST, TILE_SZIE - 1\n.text",
        good: ".set TILE_SIZE, 64\n.set LAST, TILE_SIZE - 1\n.text",
    },
};
