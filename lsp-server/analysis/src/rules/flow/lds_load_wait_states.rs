//! Global loads into LDS just after the write to M0 that gives their place.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "lds-load-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx942 and gfx950, the ISA requires one wait state between a scalar write to M0 and a global or \
        scratch load into LDS, which takes its LDS address from there. The assembler does not notice. Some \
        shipping kernels have fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  s_waitcnt lgkmcnt(0)\n  s_mov_b32 m0, 0\n  global_load_lds_dword v0, s[4:5]\n  s_endpgm",
        good: "  s_waitcnt lgkmcnt(0)\n  s_mov_b32 m0, 0\n  s_nop 0\n  global_load_lds_dword v0, s[4:5]\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn a_buffer_load_needs_none() {
        check(&RULE, "gfx942", "s_mov_b32 m0, 0 | !global_load_lds_dword v0, s[4:5]", &["a load into LDS"]);
        check(&RULE, "gfx942", "s_mov_b32 m0, 0 | buffer_load_dword v0, s[4:7], 0 offen lds", &[]);
    }
}
