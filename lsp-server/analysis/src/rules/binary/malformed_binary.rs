//! A binary that breaks its format. `binary/tests.rs` has the tests.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "malformed-binary",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "An ELF file, offload bundle or note cannot be read: it is cut short, a table points outside the file, \
        or a note holds something that its format does not have. The runtime cannot load it either. \
        Build or copy the file again; a transfer in text mode and an interrupted download are the usual causes.",
    example: Example { replaces: "", bad: "", good: "" },
};
