//! What each register holds when a kernel starts.

use std::fmt;
use std::ops::Range;

use amdhsa_schemas::{Directive, Feature, TrapRegister, directive, directives};

use super::{Settings, user_sgpr_directives};

#[derive(Clone, Debug, PartialEq)]
pub struct EntryRegister {
    pub register: Register,
    pub holds: String,
    /// The directive that turns it on.
    pub directive: &'static Directive,
    /// The bytes of the kernarg segment that it holds, if it is preloaded.
    pub preloaded: Option<Range<u64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Register {
    Sgprs(Range<u64>),
    Vgpr(u64),
    /// A trap handler's SGPR.
    Ttmp(u64),
}

impl Settings {
    /// The registers that are set at entry, in order. The list of SGPRs stops where an unknown
    /// value leaves the rest in doubt. For an unknown processor, it assumes one before gfx12.
    pub fn entry_registers(&self) -> Vec<EntryRegister> {
        let mut registers = Vec::new();
        if self.add_user_sgprs(&mut registers).is_some() {
            self.add_system_sgprs(&mut registers);
        }
        self.add_workitem_ids(&mut registers);
        registers
    }

    /// The SGPRs that the hardware fills: user SGPRs, then system SGPRs.
    pub fn entry_sgprs(&self) -> Option<u64> {
        self.add_system_sgprs(&mut Vec::new())
    }

    fn add_user_sgprs(&self, registers: &mut Vec<EntryRegister>) -> Option<()> {
        let mut next = 0;
        for directive in user_sgpr_directives() {
            let count = self.user_sgprs_of(directive)?;
            if count > 0 {
                let mut entry = EntryRegister::new(Register::Sgprs(next..next + count), directive);
                if directive.short_name() == "user_sgpr_kernarg_preload_length" {
                    let offset = self.value("user_sgpr_kernarg_preload_offset");
                    entry.preloaded = offset.map(|offset| 4 * offset..4 * (offset + count));
                }
                registers.push(entry);
            }
            next += count;
        }
        Some(())
    }

    /// Returns the SGPR after the last one filled.
    fn add_system_sgprs(&self, registers: &mut Vec<EntryRegister>) -> Option<u64> {
        let mut next = self.value("user_sgpr_count").filter(|_| self.target.later.is_none())?;
        let system = directives().iter().filter(|it| it.user_sgprs == 0 && it.holds.is_some());
        for directive in system {
            if self.value_of(directive)? == 0 {
                continue;
            }
            let mut entry = EntryRegister::new(Register::Sgprs(next..next + 1), directive);
            match directive.trap_register.filter(|_| self.target.has(Feature::ArchitectedSgprs)) {
                Some(TrapRegister { ttmp, bits }) => {
                    entry.register = Register::Ttmp(ttmp);
                    entry.holds.extend(bits.map(|(first, last)| format!(", in bits {first} to {last}")));
                }
                None => next += 1,
            }
            registers.push(entry);
        }
        Some(next)
    }

    fn add_workitem_ids(&self, registers: &mut Vec<EntryRegister>) -> Option<()> {
        let directive = directive(".amdhsa_system_vgpr_workitem_id")?;
        let last = self.value_of(directive).unwrap_or(0);
        let packs = || (self.possible_processors()).map(|it| it.has(Feature::PackedWorkitemId));
        let packed = match self.target.processor {
            Some(processor) => Some(processor.has(Feature::PackedWorkitemId)),
            None => packs().next().filter(|&first| packs().all(|packs| packs == first)),
        };
        for (index, axis) in (0..=last).zip(["X", "Y", "Z"]) {
            let bits = format!("bits {} to {}", 10 * index, 10 * index + 9);
            let (vgpr, note) = match packed {
                Some(true) if last > 0 => (0, format!(", in {bits}")),
                None if index > 0 => (index, format!(" (or {bits} of v0, where ids are packed)")),
                _ => (index, String::new()),
            };
            registers.push(EntryRegister {
                holds: format!("work-item id {axis}{note}"),
                ..EntryRegister::new(Register::Vgpr(vgpr), directive)
            });
        }
        Some(())
    }
}

impl EntryRegister {
    fn new(register: Register, directive: &'static Directive) -> Self {
        let holds = directive.holds.clone().unwrap_or_default();
        EntryRegister { register, holds, directive, preloaded: None }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Register::Sgprs(range) if range.end == range.start + 1 => format!("s{}", range.start),
            Register::Sgprs(range) => format!("s[{}:{}]", range.start, range.end - 1),
            Register::Vgpr(index) => format!("v{index}"),
            Register::Ttmp(index) => format!("ttmp{index}"),
        };
        f.pad(&text)
    }
}

#[cfg(test)]
mod tests {
    use crate::descriptor::settings_for_test;

    fn entry(mcpu: &str, written: &[(&str, u64)]) -> Vec<String> {
        let registers = settings_for_test(mcpu, written).entry_registers();
        registers.iter().map(|it| format!("{} {}", it.register, it.holds)).collect()
    }

    #[test]
    fn system_sgprs_follow_the_user_sgpr_count() {
        let written = [
            ("user_sgpr_kernarg_segment_ptr", 1),
            ("user_sgpr_kernarg_preload_length", 3),
            ("user_sgpr_count", 8),
            ("system_vgpr_workitem_id", 1),
        ];
        let expected = [
            "s[0:1] kernarg segment pointer",
            "s[2:4] preloaded arguments",
            "s8 work-group id X",
            "v0 work-item id X, in bits 0 to 9",
            "v0 work-item id Y, in bits 10 to 19",
        ];
        assert_eq!(entry("gfx942", &written), expected);
    }

    #[test]
    fn ids_move_between_generations() {
        let written = [("system_vgpr_workitem_id", 1)];
        assert_eq!(entry("gfx900", &written), ["s0 work-group id X", "v0 work-item id X", "v1 work-item id Y"]);
        assert_eq!(entry("gfx1200", &[]), ["ttmp9 work-group id X", "v0 work-item id X"]);
        let z = entry("gfx1200", &[("system_sgpr_workgroup_id_z", 1)]);
        assert_eq!(z[1], "ttmp7 work-group id Z, in bits 16 to 31");
    }
}
