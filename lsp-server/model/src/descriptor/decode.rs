//! Turns the 64 bytes of a descriptor back into directives.

use amdhsa_schemas::{Directive, NEWEST_LLVM, directives};

use super::{SGPR_BLOCK, Settings};
use crate::target::Target;

/// The directives that give these bytes. With an unknown processor, those that all processors share.
///
/// The bytes keep register counts only as blocks, so a count is the top of its block. SGPR limits
/// are finer than that, so the metadata's `sgpr_count` is used where it lies in the block.
pub fn decode(bytes: &[u8], target: Target, sgpr_count: Option<u64>) -> Vec<(&'static Directive, Option<u64>)> {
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
            "next_free_sgpr" => next_free_sgpr(&raw, blocks, sgpr_count),
            "accum_offset" => Some((blocks + 1) * 4),
            _ => Some(blocks * 4),
        });
    }
    values
}

fn next_free_sgpr(raw: &Settings, blocks: u64, sgpr_count: Option<u64>) -> Option<u64> {
    let hardware = &raw.target.processor?.hardware;
    let reserved = raw.reserved_sgprs()?;
    if hardware.sgpr_steps.is_empty() {
        // The field is unused: every wave has all SGPRs.
        return Some(sgpr_count.unwrap_or(hardware.addressable_sgprs.into()));
    }
    let top = (blocks + 1) * SGPR_BLOCK;
    // Hand-written metadata often leaves the reserved registers out of its count.
    let total = (sgpr_count.into_iter())
        .flat_map(|count| [0, 2, 4, 6].map(|left_out| count.saturating_add(left_out)))
        .find(|&total| total <= top && total + SGPR_BLOCK > top);
    Some(total.unwrap_or(top).saturating_sub(reserved))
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
        let settings = |sgprs| Settings::new(target, 22, decode(&bytes, target, sgprs));
        assert_eq!(settings(None).value("group_segment_fixed_size"), Some(1024));
        assert_eq!(settings(None).value("accum_offset"), Some(8));
        assert_eq!(settings(None).value("next_free_vgpr"), Some(24));
        assert_eq!(settings(None).kernarg_pointer(), Some(0));
        assert_eq!(settings(None).total_sgprs(), Some(104));
        assert_eq!(settings(Some(99)).total_sgprs(), Some(99));
        assert_eq!(settings(Some(20)).total_sgprs(), Some(104));
    }
}
