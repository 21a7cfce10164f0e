//! A directive with which the source fails its own build.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "error-directive",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The assembler reaches an `.error`, `.err`, `.abort` or `#error`, and the build fails with its \
        text. Under a condition that the file does not decide, it is not reported. If your build passes symbols that \
        avoid it, give them with `--defsym` or `-D`.",
    example: Example {
        replaces: ".text",
        bad: ".set TILE, 48\n.if TILE % 32\n  .error \"TILE must be a multiple of 32\"\n.endif\n.text",
        good: ".set TILE, 64\n.if TILE % 32\n  .error \"TILE must be a multiple of 32\"\n.endif\n.text",
    },
};
