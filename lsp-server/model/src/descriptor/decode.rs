//! Turns the 64 bytes of a descriptor back into directives.

use amdhsa_schemas::{DESCRIPTOR_SGPR_BLOCK, Directive, NEWEST_LLVM, directives};

use super::{Settings, named};
use crate::target::Target;

const BARRIER_BLOCK: u64 = 4;

/// The directives that give these bytes. With an unknown processor, those that all processors share.
///
/// The bytes keep register counts only as blocks, so a count is the top of its block.
pub fn decode(bytes: &[u8], target: Target) -> Vec<(&'static Directive, Option<u64>)> {
    let processor = target.processor;
    let mut values: Vec<_> = (directives().iter())
        .filter(|directive| match processor {
            Some(processor) => directive.is_available_on(processor),
            None => directive.processors == Default::default(),
        })
        .filter_map(|directive| match directive.field_on(processor) {
            Some(field) => Some((directive, field.read(bytes))),
            None => (directive.short_name() != "reserve_xnack_mask").then_some((directive, Some(0))),
        })
        .collect();

    let raw = Settings::new(target, NEWEST_LLVM, values.iter().copied());
    for (directive, value) in values.iter_mut().filter(|(directive, _)| directive.encoded) {
        *value = value.and_then(|blocks| match directive.short_name() {
            "next_free_vgpr" => {
                let block = processor?.vgpr_file(raw.wavefront_size()?).block;
                Some((blocks + 1) * u64::from(block))
            }
            "next_free_sgpr" => next_free_sgpr(&raw, blocks),
            "accum_offset" => Some((blocks + 1) * 4),
            _ => Some(blocks * BARRIER_BLOCK),
        });
    }
    values
}

impl Settings {
    /// The directives as [`decode`] would give them back once they are assembled, without those that leave no
    /// trace in the bytes. So they are the same for a source and for its code object.
    pub fn stored(&self) -> Vec<(&'static Directive, Option<u64>)> {
        let Some(processor) = self.target.processor else { return Vec::new() };
        let is_stored = |directive: &&Directive| {
            let is_unused = directive.short_name() == "next_free_sgpr" && processor.hardware.sgpr_file.is_none();
            directive.is_available_on(processor) && directive.field_on(Some(processor)).is_some() && !is_unused
        };
        let unreserved = ["reserve_vcc", "reserve_flat_scratch"].map(|name| Some((named(name)?, Some(0))));
        let unreserved = unreserved.into_iter().flatten().filter(|(it, _)| it.is_available_on(processor));
        let always_reserved = Settings::new(self.target, self.llvm, unreserved).reserved_sgprs();
        let value = |directive: &Directive| match directive.short_name() {
            "next_free_vgpr" => self.allocated_vgprs(),
            "next_free_sgpr" => Some(self.allocated_sgprs()?.saturating_sub(always_reserved?)),
            "named_barrier_count" => Some(self.value_of(directive)?.next_multiple_of(BARRIER_BLOCK)),
            _ => self.value_of(directive),
        };
        directives().iter().filter(is_stored).map(|directive| (directive, value(directive))).collect()
    }
}

fn next_free_sgpr(raw: &Settings, blocks: u64) -> Option<u64> {
    let hardware = &raw.target.processor?.hardware;
    if hardware.sgpr_file.is_none() {
        // The field is unused: every wave has all SGPRs.
        return Some(hardware.addressable_sgprs.into());
    }
    Some(((blocks + 1) * DESCRIPTOR_SGPR_BLOCK).saturating_sub(raw.reserved_sgprs()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_come_back_as_the_top_of_their_block() {
        let mut bytes = [0; 64];
        bytes[1] = 4;
        bytes[44] = 1;
        bytes[48..50].copy_from_slice(&(2u16 | 12 << 6).to_le_bytes());
        bytes[56] = 8;
        let target = Target::resolve(Some("gfx942"), &[], None);
        let settings = Settings::new(target, 22, decode(&bytes, target));
        assert_eq!(settings.value("group_segment_fixed_size"), Some(1024));
        assert_eq!(settings.value("accum_offset"), Some(8));
        assert_eq!(settings.value("next_free_vgpr"), Some(24));
        assert_eq!(settings.kernarg_pointer(), Some(0));
        assert_eq!(settings.total_sgprs(), Some(104));
    }
}
