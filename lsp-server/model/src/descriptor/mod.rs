//! What a kernel descriptor's directives amount to on a target: values with their defaults, and
//! the registers that they allocate.

mod decode;
mod entry;
mod limit;
mod written;

use std::sync::LazyLock;

use amdhsa_schemas::{
    DESCRIPTOR_SGPR_BLOCK, DefaultValue, Directive, Feature, Processor, directive_by_short_name, directives, processors,
};

pub use decode::decode;
pub use entry::{EntryRegister, Register};
pub use limit::Limit;
pub use written::{Descriptor, Setting};

use crate::target::Target;

/// What every wave is given on processors with [`Feature::SgprInitBug`].
pub const SGPRS_WITH_INIT_BUG: u64 = 96;
/// Before it, a descriptor that names no wave size runs 64 lanes, yet counts its VGPRs as for 32.
pub const FIRST_LLVM_WITH_WAVE32_DEFAULT: u8 = 19;

/// The settings of one descriptor. Directives are named without `.amdhsa_`, and every answer is
/// `None` when it depends on something unknown or on a value that the assembler rejects.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub target: Target,
    llvm: u8,
    /// By `Directive::index`.
    slots: Box<[Slot]>,
    is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slot {
    LeftOut,
    Unknown,
    /// As bytes, which need no padding: a file can have thousands of descriptors.
    Known([u8; 8]),
}

impl Settings {
    /// `written` holds each directive of the descriptor, with `None` for an unknown value.
    pub fn new(target: Target, llvm: u8, written: impl IntoIterator<Item = (&'static Directive, Option<u64>)>) -> Self {
        let mut slots: Box<[Slot]> = vec![Slot::LeftOut; directives().len()].into();
        for (directive, value) in written {
            let slot = &mut slots[directive.index];
            // The assembler rejects a directive that is repeated.
            *slot = value.filter(|_| *slot == Slot::LeftOut).map_or(Slot::Unknown, |it| Slot::Known(it.to_ne_bytes()));
        }
        Settings { target, llvm, slots, is_whole: true }
    }

    /// For a descriptor with lines that were not understood: what seems left out is then unknown.
    pub fn partial(self) -> Self {
        Settings { is_whole: false, ..self }
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Each directive that is written, and its value if that is known and not negative.
    pub fn written(&self) -> impl Iterator<Item = (&'static Directive, Option<u64>)> {
        directives().iter().zip(&self.slots).filter_map(|(directive, slot)| match slot {
            Slot::LeftOut => None,
            Slot::Unknown => Some((directive, None)),
            Slot::Known(value) => Some((directive, Some(u64::from_ne_bytes(*value)))),
        })
    }

    /// The same directives for another target.
    pub fn on(&self, target: Target) -> Self {
        Settings { target, ..self.clone() }
    }

    /// The value as written or, if it is left out, the default.
    pub fn value(&self, name: &str) -> Option<u64> {
        self.value_of(named(name)?)
    }

    pub fn is_on(&self, name: &str) -> Option<bool> {
        Some(self.value(name)? != 0)
    }

    pub fn is_written(&self, name: &str) -> bool {
        named(name).is_some_and(|directive| self.slots[directive.index] != Slot::LeftOut)
    }

    /// As `value`, for a directive from the table.
    pub fn value_of(&self, directive: &Directive) -> Option<u64> {
        match self.slots[directive.index] {
            Slot::LeftOut => self.default_of(directive).filter(|_| self.is_whole || !self.has(directive)),
            Slot::Unknown => None,
            Slot::Known(value) => {
                let value = u64::from_ne_bytes(value);
                let max = directive.max_on(self.target.processor).unwrap_or(u32::MAX.into());
                (self.has(directive) && value <= max).then_some(value)
            }
        }
    }

    /// The value that a directive has when it is left out; 0 where the processor lacks it.
    pub fn default_of(&self, directive: &Directive) -> Option<u64> {
        if !self.has(directive) {
            return Some(0);
        }
        let target = &self.target;
        let is_on = match directive.default {
            DefaultValue::Required => return None,
            DefaultValue::Fixed(value) => return Some(value),
            DefaultValue::EnabledUserSgprs => return self.enabled_user_sgprs(),
            DefaultValue::Zero => false,
            DefaultValue::OneSinceLlvm(since) => self.llvm >= since,
            DefaultValue::Wave32 => {
                target.default_wavefront_size()? == 32 && self.llvm >= FIRST_LLVM_WITH_WAVE32_DEFAULT
            }
            DefaultValue::WgpMode => target.processor.map(|_| target.cumode != Some(true))?,
            DefaultValue::TgSplit => target.tgsplit == Some(true),
            DefaultValue::Xnack => target.may_use_xnack()?,
        };
        Some(is_on.into())
    }

    /// The lanes of a wave as the hardware will run it.
    pub fn wavefront_size(&self) -> Option<u32> {
        Some(if self.is_on("wavefront_size32")? { 32 } else { 64 })
    }

    /// Whether scratch memory is turned on, by whichever directive the processor has for it.
    pub fn has_scratch(&self) -> Option<bool> {
        Some(self.is_on("enable_private_segment")? || self.is_on("system_sgpr_private_segment_wavefront_offset")?)
    }

    /// The user SGPRs that the `user_sgpr_` directives fill, preloaded arguments included.
    pub fn enabled_user_sgprs(&self) -> Option<u64> {
        user_sgpr_directives().map(|directive| self.user_sgprs_of(directive)).sum()
    }

    /// The first of the SGPRs that a `user_sgpr_` directive fills, if it is on.
    pub fn first_user_sgpr(&self, name: &str) -> Option<u64> {
        if !self.is_on(name)? {
            return None;
        }
        user_sgpr_directives()
            .take_while(|directive| directive.short_name() != name)
            .map(|directive| self.user_sgprs_of(directive))
            .sum()
    }

    /// The SGPR in which the kernarg pointer starts, if the kernel is given one.
    pub fn kernarg_pointer(&self) -> Option<u64> {
        self.first_user_sgpr("user_sgpr_kernarg_segment_ptr")
    }

    /// The VGPRs that the descriptor encodes: `next_free_vgpr` rounded up to a whole block.
    /// For an unknown processor this is the most that any would give.
    pub fn allocated_vgprs(&self) -> Option<u64> {
        let used = self.value("next_free_vgpr")?.max(1);
        let block = match self.target.processor {
            Some(processor) => processor.vgpr_file(self.wavefront_size()?).block,
            None => (self.possible_processors()).map(|processor| processor.vgpr_file(32).block).max()?,
        };
        Some(used.next_multiple_of(block.into()))
    }

    /// The SGPRs beyond `next_free_sgpr` that hold VCC, the XNACK mask and flat scratch.
    pub fn reserved_sgprs(&self) -> Option<u64> {
        let processor = self.target.processor?;
        // gfx6 has no directive to turn the reservation off.
        let flat_scratch = self.is_on("reserve_flat_scratch")? || processor.major() == 6;
        let xnack = self.target.may_use_xnack()?;
        let [without_vcc, with_vcc] = [false, true].map(|vcc| processor.reserved_sgprs(vcc, flat_scratch, xnack));
        let reserved = if without_vcc == with_vcc || self.is_on("reserve_vcc")? { with_vcc } else { without_vcc };
        Some(reserved.into())
    }

    /// As `reserved_sgprs`, or for an unknown processor the most that any would reserve.
    pub fn most_reserved_sgprs(&self) -> Option<u64> {
        let on = |processor| self.on(Target { processor: Some(processor), ..self.target }).reserved_sgprs();
        self.possible_processors().try_fold(0, |most, processor| Some(on(processor)?.max(most)))
    }

    /// False from gfx10, where every wave has all SGPRs, and wherever the processor may be such a one.
    pub fn is_sgpr_count_heeded(&self) -> bool {
        self.possible_processors().rev().all(|processor| processor.hardware.sgpr_file.is_some())
    }

    /// The SGPRs that a wave needs, reserved ones included, before any rounding.
    pub fn total_sgprs(&self) -> Option<u64> {
        if self.target.has(Feature::SgprInitBug) {
            return Some(SGPRS_WITH_INIT_BUG);
        }
        Some(self.value("next_free_sgpr")? + self.reserved_sgprs()?)
    }

    /// The SGPRs that the descriptor encodes: `total_sgprs` rounded up to a whole block. `None` from gfx10.
    pub fn allocated_sgprs(&self) -> Option<u64> {
        let total = self.total_sgprs().filter(|_| self.is_sgpr_count_heeded())?;
        Some(total.max(1).next_multiple_of(DESCRIPTOR_SGPR_BLOCK))
    }

    /// The SGPRs that the hardware hands out, in granules that may be larger than the descriptor's blocks.
    /// For an unknown processor this is the most that any would give. `None` from gfx10.
    pub fn granted_sgprs(&self) -> Option<u64> {
        let total = self.total_sgprs().or_else(|| Some(self.value("next_free_sgpr")? + self.most_reserved_sgprs()?))?;
        let granules = self.possible_processors().map(|it| Some(it.hardware.sgpr_file.as_ref()?.granule));
        let granule = granules.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        Some(total.max(1).next_multiple_of(granule.into()))
    }

    /// The target's processor or, if that is unknown, those that have every directive written here.
    pub fn possible_processors(&self) -> impl DoubleEndedIterator<Item = &'static Processor> + use<> {
        let candidates = self.target.processor.map_or(processors(), std::slice::from_ref);
        let sets = self.written().map(|(it, _)| it.processors).filter(|set| *set != Default::default());
        let sets: Vec<_> = if self.target.processor.is_some() { Vec::new() } else { sets.collect() };
        candidates.iter().filter(move |processor| sets.iter().all(|set| set.contains(processor)))
    }

    fn has(&self, directive: &Directive) -> bool {
        (self.target.processor).is_none_or(|processor| directive.is_available_on(processor))
    }

    fn user_sgprs_of(&self, directive: &Directive) -> Option<u64> {
        Some(self.value_of(directive)? * u64::from(directive.user_sgprs))
    }
}

fn named(name: &str) -> Option<&'static Directive> {
    let directive = directive_by_short_name(name);
    debug_assert!(directive.is_some(), "no directive is called {name}");
    directive
}

fn user_sgpr_directives() -> impl Iterator<Item = &'static Directive> {
    static USER: LazyLock<Vec<&Directive>> =
        LazyLock::new(|| directives().iter().filter(|directive| directive.user_sgprs > 0).collect());
    USER.iter().copied()
}

#[cfg(test)]
pub(crate) fn settings_for_test(mcpu: &str, written: &[(&str, u64)]) -> Settings {
    let written = written.iter().map(|&(name, value)| (named(name).unwrap(), Some(value)));
    Settings::new(Target::resolve(Some(mcpu), &[], None), 22, written)
}

#[cfg(test)]
mod tests {
    use super::settings_for_test as settings;

    #[test]
    fn defaults_follow_the_processor() {
        assert_eq!(settings("gfx1100", &[]).wavefront_size(), Some(32));
        assert_eq!(settings("gfx942", &[]).wavefront_size(), Some(64));
        assert_eq!(settings("unknown", &[]).wavefront_size(), None);
        assert_eq!(settings("gfx942", &[]).value("ieee_mode"), Some(1));
        assert_eq!(settings("gfx1200", &[]).value("ieee_mode"), Some(0));
        assert_eq!(settings("gfx942:xnack-", &[]).value("reserve_xnack_mask"), Some(0));
    }

    #[test]
    fn a_rejected_value_is_unknown() {
        assert_eq!(settings("gfx942", &[("wavefront_size32", 1)]).wavefront_size(), None);
        assert_eq!(settings("gfx942", &[("reserve_vcc", 2)]).value("reserve_vcc"), None);
    }

    #[test]
    fn the_kernarg_pointer_follows_earlier_user_sgprs() {
        let written = [
            ("user_sgpr_kernarg_segment_ptr", 1),
            ("user_sgpr_private_segment_buffer", 1),
            ("user_sgpr_dispatch_id", 1),
        ];
        assert_eq!(settings("unknown", &written).kernarg_pointer(), Some(4));
        assert_eq!(settings("gfx900", &written).value("user_sgpr_count"), Some(8));
        assert_eq!(settings("gfx900", &[]).kernarg_pointer(), None);
    }

    #[test]
    fn vgprs_round_up_to_a_block() {
        let allocated = |mcpu, written: &[_]| settings(mcpu, written).allocated_vgprs();
        let used = ("next_free_vgpr", 17);
        assert_eq!(allocated("gfx900", &[used]), Some(20));
        assert_eq!(allocated("gfx942", &[used]), Some(24));
        assert_eq!(allocated("unknown", &[used]), Some(32));
        assert_eq!(allocated("unknown", &[used, ("ieee_mode", 0)]), Some(24));
    }
}
