//! Vector memory instructions that read an SGPR which a VALU has just written.

use crate::diagnostic::Severity;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "vmem-wait-states",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "On gfx8 and gfx9, the ISA requires five wait states between a VALU write to an SGPR, such as \
        `v_readfirstlane_b32`, and a vector memory instruction that takes it as an address, a resource or an offset. \
        The assembler does not notice. Some shipping kernels have fewer, so this has a name of its own.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  s_waitcnt lgkmcnt(0)\n  v_readfirstlane_b32 s4, v0\n  global_load_dword v1, v0, s[4:5]\n  s_endpgm",
        good: "  s_waitcnt lgkmcnt(0)\n  v_readfirstlane_b32 s4, v0\n  s_nop 4\n  global_load_dword v1, v0, s[4:5]\n  s_endpgm",
    },
};

#[cfg(test)]
mod tests {
    use super::super::testing::check;
    use super::RULE;

    #[test]
    fn a_scalar_write_ends_the_hazard() {
        let load = "global_load_dword v1, v0, s[4:5]";
        check(&RULE, "gfx900", &format!("v_readfirstlane_b32 s4, v0 | !{load}"), &["5 wait states"]);
        check(&RULE, "gfx900", &format!("v_readfirstlane_b32 s4, v0 | s_add_u32 s4, s4, 4 | {load}"), &[]);
    }
}
