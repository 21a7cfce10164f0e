//! Numbers that the assembler cuts to fit their field.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "truncated-value",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "The number does not fit its field, and the assembler drops its high bits without a word. A buffer's \
        `offset:4096` is encoded as 0, so the access goes to the wrong address. Add the excess to a register \
        instead.",
    example: Example { replaces: "  s_endpgm", bad: "  s_sleep 65537\n  s_endpgm", good: "  s_sleep 1\n  s_endpgm" },
};
