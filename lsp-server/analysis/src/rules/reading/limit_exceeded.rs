//! Input beyond one of the bounds in `limits`.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "limit-exceeded",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "The file goes past a limit that guards time and memory, so part of it is not checked. The limits \
        lie far above real use, and the usual cause is a macro, repetition or include that never ends.",
    example: Example {
        replaces: "  s_endpgm",
        bad: ".macro finish\n  finish\n.endm\nfinish",
        good: ".macro finish\n  s_endpgm\n.endm\nfinish",
    },
};
