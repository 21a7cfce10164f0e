//! An instruction that assembles, but was written for another generation or wave size.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(crate) const RULE: Rule = Rule {
    name: "outdated-instruction",
    severity: Severity::Hint,
    check: Check::Elsewhere,
    explanation: "The assembler still takes this spelling, but the processor has its own: gfx12 has a wait for each \
        counter in place of `s_waitcnt`, and a wave of 32 lanes has masks of 32 bits.",
    example: Example {
        replaces: "",
        bad: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1201\"\ns_waitcnt vmcnt(0)\n",
        good: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1201\"\ns_wait_loadcnt 0\n",
    },
};
