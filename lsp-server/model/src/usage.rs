//! What a kernel asks of the hardware, each figure from the side that the runtime heeds.

use std::ops::RangeInclusive;

use crate::Kernel;
use crate::occupancy::{MAX_WORKGROUP_SIZE, Occupancy, Usage};

impl Kernel<'_> {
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
        Some(Usage {
            processor,
            wavefront_size,
            vgprs,
            sgprs: settings.and_then(|it| it.total_sgprs()).or(self.count(".sgpr_count"))?,
            lds_bytes: self.count(".group_segment_fixed_size").or(described("group_segment_fixed_size"))?,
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

    fn workgroup_sizes(&self) -> RangeInclusive<u64> {
        match self.required_workgroup_size() {
            Some(size) => size..=size,
            None => 1..=self.count(".max_flat_workgroup_size").filter(|&most| most > 0).unwrap_or(MAX_WORKGROUP_SIZE),
        }
    }
}
