//! Branches to a label that is too far away.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "branch-out-of-range",
    severity: Severity::Error,
    check: Check::Elsewhere,
    explanation: "A branch counts words in 16 bits, so it reaches 128 KiB either way. The assembler rejects a longer one \
        when it writes the object. Jump through a register pair with `s_getpc_b64`, an addition and \
        `s_setpc_b64`.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  s_branch .Lfar\n  .fill 40000, 4, 0xbf800000\n.Lfar:\n  s_endpgm",
        good: "  s_branch .Lfar\n  .fill 30000, 4, 0xbf800000\n.Lfar:\n  s_endpgm",
    },
};
