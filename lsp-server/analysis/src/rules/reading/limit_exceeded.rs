//! Input beyond one of the bounds in `limits`.

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "limit-exceeded",
    severity: Severity::Error,
    check: Check::Descriptor(check_code),
    explanation: "The file goes past a limit that guards time and memory, so part of it is not checked. The limits \
        lie far above real use, and the usual cause is a macro, repetition or include that never ends.",
    example: Example {
        replaces: "  s_endpgm",
        bad: ".macro finish\n  finish\n.endm\nfinish",
        good: ".macro finish\n  s_endpgm\n.endm\nfinish",
    },
};

/// The other limits are reported while the text is read. Past this one, the assembler's verdict is still known.
fn check_code(_: &Model, descriptor: &Descriptor, report: &mut Report) {
    if descriptor.code.is_given_up {
        let message =
            "this kernel's code passes the limit on steps for following it, so its loads and registers are not checked";
        report.at(descriptor.name_span, message).severity(Severity::Warning);
    }
}
