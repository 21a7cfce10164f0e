//! The values that the assembler takes for a directive, given the target and the other directives.
//!
//! This follows LLVM 22's `ParseDirectiveAMDHSAKernel`. What is unknown never narrows a limit.

use std::fmt;
use std::ops::RangeInclusive;

use amdhsa_schemas::{Directive, Feature, Processor};

use super::{FIRST_LLVM_WITH_WAVE32_DEFAULT, SGPRS_WITH_INIT_BUG, Settings, named};
use crate::target::Target;

/// The blocks of VGPRs that a descriptor can count.
const VGPR_BLOCKS: u64 = 64;
const ACCUM_STEP: u64 = 4;
/// It compares shared VGPRs with the rest only on gfx10, and there misreads the wave size.
const LAST_LLVM_WITH_EARLY_SHARED_VGPRS: u8 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub range: RangeInclusive<u64>,
    /// Values are multiples of this.
    pub step: u64,
    /// Why the range is narrower than the directive's field, as a clause.
    pub reason: Option<&'static str>,
    /// The directive whose value narrows it.
    pub set_by: Option<&'static str>,
}

impl Settings {
    /// `None` where the assembler takes any value that is not negative. For an unknown processor
    /// this is what some processor takes.
    pub fn limit_of(&self, directive: &Directive) -> Option<Limit> {
        match self.target.processor {
            Some(processor) => self.limit_on(processor, directive),
            None if directive.short_name() == "reserve_xnack_mask" => Some(Limit::up_to(1)),
            None => {
                let on = |processor| {
                    self.on(Target { processor: Some(processor), ..self.target }).limit_on(processor, directive)
                };
                let having = self.possible_processors().filter(|processor| directive.is_available_on(processor));
                let limits: Option<Vec<Limit>> = having.map(on).collect();
                limits?.into_iter().max_by_key(|limit| *limit.range.end())
            }
        }
    }

    pub fn range_of(&self, directive: &Directive) -> Option<RangeInclusive<u64>> {
        Some(self.limit_of(directive)?.range)
    }

    /// As `value`, but also `None` when the other directives rule the value out.
    pub fn accepted(&self, name: &str) -> Option<u64> {
        let directive = named(name)?;
        let is_allowed = |value| self.limit_of(directive).is_none_or(|limit| limit.allows(value));
        self.value_of(directive).filter(|&value| !self.is_written(name) || is_allowed(value))
    }

    fn limit_on(&self, processor: &Processor, directive: &Directive) -> Option<Limit> {
        let own = directive.max_on(Some(processor)).map(Limit::up_to);
        match directive.short_name() {
            "next_free_vgpr" => Some(self.vgpr_limit(processor)),
            "next_free_sgpr" => self.sgpr_limit(processor),
            "accum_offset" => Some(self.accum_offset_limit(own?)),
            "user_sgpr_count" => Some(self.user_sgpr_limit(own?)),
            "user_sgpr_kernarg_preload_length" => Some(self.preload_limit(processor)),
            "shared_vgpr_count" => Some(self.shared_vgpr_limit(processor, own?)),
            "reserve_xnack_mask" => Some(self.xnack_limit(processor)),
            _ => own,
        }
    }

    fn vgpr_limit(&self, processor: &Processor) -> Limit {
        let limit = Limit::up_to(VGPR_BLOCKS * self.vgpr_block(processor));
        match self.vgpr_block(processor) < processor.vgpr_file(32).block.into() {
            true => limit.because("waves have 64 lanes", "wavefront_size32"),
            false => limit,
        }
    }

    fn vgpr_block(&self, processor: &Processor) -> u64 {
        let is_heeded = self.llvm >= FIRST_LLVM_WITH_WAVE32_DEFAULT || self.is_written("wavefront_size32");
        processor.vgpr_file(self.wavefront_size().filter(|_| is_heeded).unwrap_or(32)).block.into()
    }

    fn sgpr_limit(&self, processor: &Processor) -> Option<Limit> {
        let addressable = u64::from(processor.hardware.addressable_sgprs);
        let with_reserved = match processor.major() {
            _ if processor.has(Feature::SgprInitBug) => SGPRS_WITH_INIT_BUG,
            ..=7 => addressable,
            8 | 9 => return Some(Limit::up_to(addressable)),
            _ => return None,
        };
        // Either one, if it is known only later, puts the whole sum off.
        self.value("reserve_vcc").and(self.value("reserve_flat_scratch"))?;
        let reserved = self.reserved_sgprs()?;
        let reason = (reserved > 0).then_some("the reserved SGPRs count too");
        Some(Limit { reason, ..Limit::up_to(with_reserved - reserved) })
    }

    fn accum_offset_limit(&self, own: Limit) -> Limit {
        let vgprs = self.value("next_free_vgpr").map_or(u64::MAX, |used| used.max(1).next_multiple_of(ACCUM_STEP));
        let limit = Limit { range: ACCUM_STEP..=*own.range.end(), step: ACCUM_STEP, ..own };
        limit.capped(vgprs, "the AGPRs start within the allocated registers", "next_free_vgpr")
    }

    fn user_sgpr_limit(&self, own: Limit) -> Limit {
        let most_preloaded = self.target.processor.map_or(0, |it| it.hardware.max_user_sgprs.into());
        let is_sound = self.value("user_sgpr_kernarg_preload_length") <= Some(most_preloaded);
        match self.enabled_user_sgprs().filter(|_| is_sound) {
            None | Some(0) => own,
            Some(enabled) => Limit {
                range: enabled..=*own.range.end(),
                reason: Some("it covers what the `.amdhsa_user_sgpr_` directives enable"),
                ..own
            },
        }
    }

    fn preload_limit(&self, processor: &Processor) -> Limit {
        let segment = self.value("kernarg_size").filter(|&size| size > 0);
        let skipped = self.value("user_sgpr_kernarg_preload_offset").unwrap_or(0);
        let left = segment.map_or(u64::MAX, |size| (size / 4).saturating_sub(skipped));
        let limit = Limit::up_to(processor.hardware.max_user_sgprs.into());
        limit.capped(left, "the preloaded dwords end within the kernarg segment", "kernarg_size")
    }

    fn shared_vgpr_limit(&self, processor: &Processor, own: Limit) -> Limit {
        let is_early = self.llvm <= LAST_LLVM_WITH_EARLY_SHARED_VGPRS;
        if is_early && processor.major() > 10 {
            return own;
        }
        if self.is_written("wavefront_size32") && self.wavefront_size() == Some(32) {
            return own.capped(0, "only waves of 64 lanes share VGPRs", "wavefront_size32");
        }
        if self.is_written("wavefront_size32") && is_early {
            return own.capped(0, "this LLVM takes any `.amdhsa_wavefront_size32` for 1 here", "wavefront_size32");
        }
        let blocks = self.value("next_free_vgpr").unwrap_or(0).max(1).div_ceil(self.vgpr_block(processor));
        let left = VGPR_BLOCKS.checked_sub(blocks).map_or(u64::MAX, |left| left / 2);
        own.capped(left, "shared VGPRs come on top of the others", "next_free_vgpr")
    }

    fn xnack_limit(&self, processor: &Processor) -> Limit {
        let (value, reason) = match (processor.has(Feature::Xnack), self.target.xnack) {
            (false, _) => (0, "the processor has no XNACK"),
            (true, Some(false)) => (0, "the target turns XNACK off"),
            (true, Some(true)) => (1, "the target turns XNACK on"),
            (true, None) => (1, "the target does not turn XNACK off with `-xnack`"),
        };
        Limit { range: value..=value, reason: Some(reason), ..Limit::up_to(1) }
    }
}

impl Limit {
    pub fn allows(&self, value: u64) -> bool {
        self.range.contains(&value) && value.is_multiple_of(self.step)
    }

    /// The least allowed value from `value` up or, with none, the greatest.
    pub fn nearest(&self, value: u64) -> u64 {
        value.min(*self.range.end()).max(*self.range.start()).next_multiple_of(self.step)
    }

    fn up_to(most: u64) -> Limit {
        Limit { range: 0..=most, step: 1, reason: None, set_by: None }
    }

    fn because(self, reason: &'static str, set_by: &'static str) -> Limit {
        Limit { reason: Some(reason), set_by: Some(set_by), ..self }
    }

    fn capped(self, most: u64, reason: &'static str, set_by: &'static str) -> Limit {
        match most < *self.range.end() {
            true => Limit { range: *self.range.start()..=most, ..self }.because(reason, set_by),
            false => self,
        }
    }
}

/// The allowed values in words, such as `0 or 1`.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self.range.start(), *self.range.end(), self.step) {
            (least, most, _) if least == most => write!(f, "{least}"),
            (least, most, step) if least + step == most => write!(f, "{least} or {most}"),
            (least, most, 1) => write!(f, "from {least} to {most}"),
            (least, most, step) => write!(f, "a multiple of {step} from {least} to {most}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::descriptor::{named, settings_for_test};

    fn limit(mcpu: &str, name: &str, written: &[(&str, u64)]) -> String {
        let limit = settings_for_test(mcpu, written).limit_of(named(name).unwrap());
        limit.map_or("any".to_owned(), |limit| limit.to_string())
    }

    #[test]
    fn other_directives_narrow_a_limit() {
        assert_eq!(limit("gfx1030", "next_free_vgpr", &[]), "from 0 to 512");
        assert_eq!(limit("gfx1030", "next_free_vgpr", &[("wavefront_size32", 0)]), "from 0 to 256");
        assert_eq!(limit("gfx942", "accum_offset", &[("next_free_vgpr", 13)]), "a multiple of 4 from 4 to 16");
        assert_eq!(limit("gfx700", "next_free_sgpr", &[("reserve_flat_scratch", 0)]), "from 0 to 102");
    }

    #[test]
    fn an_unknown_processor_has_the_widest_limit() {
        assert_eq!(limit("unknown", "next_free_vgpr", &[]), "from 0 to 1024");
        assert_eq!(limit("unknown", "next_free_vgpr", &[("accum_offset", 4)]), "from 0 to 512");
        assert_eq!(limit("unknown", "next_free_sgpr", &[]), "any");
        assert_eq!(limit("unknown", "reserve_xnack_mask", &[]), "0 or 1");
    }
}
