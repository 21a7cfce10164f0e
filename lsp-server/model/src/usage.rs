//! What a kernel asks of the hardware, each figure from the side that the runtime heeds.

use std::ops::RangeInclusive;

use amdhsa_schemas::{DESCRIPTOR_SGPR_BLOCK, Feature};

use crate::occupancy::{LaunchLds, MAX_WORKGROUP_SIZE, Occupancy, Usage};
use crate::{Descriptor, Kernel, Language};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    /// With the AGPRs.
    pub vgprs: RegisterCount,
    /// With the reserved ones.
    pub sgprs: RegisterCount,
}

/// Both figures are stored in a code object, so they are the same for it and for its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterCount {
    /// The metadata's count.
    pub declared: Option<u64>,
    /// The descriptor's count, in whole blocks. From gfx10 it has none for SGPRs.
    pub allocated: Option<u64>,
}

/// What the code needs, counted as [`Registers`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsedRegisters {
    pub vgprs: u64,
    pub sgprs: u64,
}

/// The least that a descriptor can allocate for its code and for the registers that are filled at entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeededRegisters {
    /// As `.amdhsa_next_free_vgpr` counts them.
    pub vgprs: u64,
    pub agprs: u64,
    /// Where AGPRs follow the VGPRs in one file.
    pub accum_offset: Option<u64>,
    /// Without the reserved ones.
    pub sgprs: u64,
}

impl Descriptor {
    /// `None` unless all of the code is known.
    pub fn needed_registers(&self) -> Option<NeededRegisters> {
        const ACCUM_BLOCK: u64 = 4;
        let (settings, used) = (&self.resolved, self.code.used?);
        let has_one_id = settings.target.has(Feature::PackedWorkitemId);
        let ids = if has_one_id { 1 } else { settings.value("system_vgpr_workitem_id")? + 1 };
        let (plain, agprs) = (u64::from(used.vgprs).max(ids), u64::from(used.agprs));
        let is_unified = settings.target.has(Feature::UnifiedVgprs) || settings.is_written("accum_offset");
        let accum_offset = Some(plain.next_multiple_of(ACCUM_BLOCK)).filter(|_| is_unified);
        let vgprs = accum_offset.filter(|_| agprs > 0).map_or(plain.max(agprs), |offset| offset + agprs);
        Some(NeededRegisters { vgprs, agprs, accum_offset, sgprs: u64::from(used.sgprs).max(settings.entry_sgprs()?) })
    }
}

impl Registers {
    /// Such as `4 VGPRs declared (2 used, 256 allocated)` and `16 SGPRs`.
    pub fn in_words(&self, used: Option<UsedRegisters>) -> impl Iterator<Item = String> {
        let (vgprs, sgprs) = used.map(|used| (used.vgprs, used.sgprs)).unzip();
        [self.vgprs.in_words("VGPRs", vgprs), self.sgprs.in_words("SGPRs", sgprs)].into_iter().flatten()
    }
}

impl RegisterCount {
    /// Only whole blocks are stored, within which the declared count is the finer.
    pub(crate) fn finest(self, block: u64) -> Option<u64> {
        let is_in_block = |count: &u64| self.allocated.is_none_or(|all| (*count).max(1).div_ceil(block) == all / block);
        self.declared.filter(is_in_block).or(self.allocated)
    }

    pub fn in_words(self, noun: &str, used: Option<u64>) -> Option<String> {
        let noun = if self.declared == Some(1) { noun.trim_end_matches('s') } else { noun };
        let (count, allocated) = match (self.declared, self.allocated) {
            (Some(declared), Some(allocated)) if declared != allocated => {
                (format!("{declared} {noun} declared"), Some(format!("{allocated} allocated")))
            }
            (Some(declared), _) => (format!("{declared} {noun}"), None),
            (None, allocated) => (format!("{} {noun} allocated", allocated?), None),
        };
        let others: Vec<_> = used.map(|used| format!("{used} used")).into_iter().chain(allocated).collect();
        Some(if others.is_empty() { count } else { format!("{count} ({})", others.join(", ")) })
    }
}

impl Kernel<'_> {
    pub fn registers(&self) -> Registers {
        let settings = self.descriptor.filter(|_| self.target().processor.is_some()).map(|it| &it.resolved);
        let count = |key, allocated| RegisterCount { declared: self.count(key), allocated };
        Registers {
            vgprs: count(".vgpr_count", settings.and_then(|it| it.allocated_vgprs())),
            sgprs: count(".sgpr_count", settings.and_then(|it| it.allocated_sgprs())),
        }
    }

    /// `None` unless all of the code is known.
    pub fn used_registers(&self) -> Option<UsedRegisters> {
        let descriptor = self.descriptor?;
        let needed = descriptor.needed_registers()?;
        Some(UsedRegisters { vgprs: needed.vgprs, sgprs: needed.sgprs + descriptor.resolved.most_reserved_sgprs()? })
    }

    /// `None` if the processor or a figure is unknown.
    pub fn occupancy(&self) -> Option<Occupancy> {
        Some(self.usage()?.occupancy())
    }

    /// Registers and wave size are the descriptor's, and LDS and work-group sizes the metadata's.
    /// Where one side does not tell, the other stands in.
    pub fn usage(&self) -> Option<Usage> {
        let target = self.target();
        let processor = target.processor?;
        let settings = self.descriptor.map(|descriptor| &descriptor.resolved);
        let described = |name| settings?.value(name);
        let declared_lanes = || self.count(".wavefront_size")?.try_into().ok().filter(|it| matches!(it, 32 | 64));
        let wavefront_size = match processor.hardware.wave32 {
            Some(_) => settings.and_then(|it| it.wavefront_size()).or_else(declared_lanes)?,
            None => 64,
        };
        // A code object keeps only whole blocks, within which the metadata's count is the finer.
        let blocks = |vgprs: u64| vgprs.max(1).div_ceil(processor.vgpr_file(wavefront_size).block.into());
        let vgprs = match (described("next_free_vgpr"), self.count(".vgpr_count")) {
            (Some(allocated), Some(declared)) if blocks(allocated) == blocks(declared) => declared,
            (allocated, declared) => allocated.or(declared)?,
        };
        let wgp_mode = described("workgroup_processor_mode").or(self.count(".workgroup_processor_mode"));
        let fixed_lds = self.count(".group_segment_fixed_size").or(described("group_segment_fixed_size"))?;
        let launch_lds = self.model.options().lds;
        Some(Usage {
            processor,
            wavefront_size,
            vgprs,
            sgprs: self.sgprs()?,
            lds_bytes: fixed_lds.saturating_add(launch_lds.unwrap_or(0).into()),
            launch_lds: match launch_lds {
                Some(bytes) => LaunchLds::Bytes(bytes),
                None if self.needs_lds_at_launch(fixed_lds) => LaunchLds::LeftOut,
                None => LaunchLds::Absent,
            },
            workgroup_sizes: self.workgroup_sizes(),
            wgp_mode: wgp_mode.map_or(target.cumode != Some(true), |mode| mode != 0),
        })
    }

    /// The work-items of `.reqd_workgroup_size`, if it fixes a size.
    pub fn required_workgroup_size(&self) -> Option<u64> {
        let sizes = self.triple(".reqd_workgroup_size")?.value;
        sizes.into_iter().try_fold(1, |all: u64, size| all.checked_mul(size.try_into().ok()?)).filter(|&all| all > 0)
    }

    /// An integer that is known and not negative.
    pub fn count(&self, key: &str) -> Option<u64> {
        self.integer(key)?.value.try_into().ok()
    }

    fn sgprs(&self) -> Option<u64> {
        let stored = self.registers().sgprs;
        let exact = self.descriptor.and_then(|descriptor| descriptor.resolved.total_sgprs());
        if stored.allocated.is_some() && self.model.language() != Language::CodeObject {
            return exact;
        }
        stored.finest(DESCRIPTOR_SGPR_BLOCK).or(exact)
    }

    fn needs_lds_at_launch(&self, fixed_lds: u64) -> bool {
        let mut kinds = self.arguments.iter().filter_map(|argument| argument.kind);
        (fixed_lds == 0 && self.code().is_some_and(|code| code.lds_access.is_some()))
            || kinds
                .any(|kind| matches!(kind.value.name.as_str(), "dynamic_shared_pointer" | "hidden_dynamic_lds_size"))
    }

    fn workgroup_sizes(&self) -> RangeInclusive<u64> {
        match self.required_workgroup_size() {
            Some(size) => size..=size,
            None => 1..=self.count(".max_flat_workgroup_size").filter(|&most| most > 0).unwrap_or(MAX_WORKGROUP_SIZE),
        }
    }
}
