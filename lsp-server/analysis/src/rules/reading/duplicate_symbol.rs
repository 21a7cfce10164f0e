//! A second definition of a label or a macro.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "duplicate-symbol",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A label or a macro is defined once, and a label cannot be given a value. From LLVM 22, neither can \
        a symbol from `.equiv` or `--defsym`. The usual cause is a label in a macro that is called twice: put `\\@` in \
        its name.",
    example: Example {
        replaces: "  s_endpgm",
        bad: ".macro pause\n.Lwait: s_nop 0\n.endm\n  pause\n  pause\n  s_endpgm",
        good: ".macro pause\n.Lwait\\@: s_nop 0\n.endm\n  pause\n  pause\n  s_endpgm",
    },
};
