//! How many waves of a kernel fit on one SIMD, and what keeps out more.

use std::ops::RangeInclusive;

use amdhsa_schemas::{Feature, Processor};
use amdhsa_syntax::words::counted;

/// The most work-items in a work-group, on every processor.
pub const MAX_WORKGROUP_SIZE: u64 = 1024;
const BARRIERS_PER_COMPUTE_UNIT: u64 = 16;

/// What a kernel asks of the hardware.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub processor: &'static Processor,
    pub wavefront_size: u32,
    /// With the AGPRs, as `.vgpr_count` counts them.
    pub vgprs: u64,
    /// With the reserved ones.
    pub sgprs: u64,
    /// The fixed size, and what a launch is known to add.
    pub lds_bytes: u64,
    pub launch_lds: LaunchLds,
    /// The work-items that a launch may put in one work-group.
    pub workgroup_sizes: RangeInclusive<u64>,
    /// Whether work-groups span a work-group processor, where there is one.
    pub wgp_mode: bool,
}

/// The LDS that a launch adds to the fixed size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchLds {
    /// Nothing suggests that there is any.
    Absent,
    /// The kernel needs some, and no setting says how much.
    LeftOut,
    Bytes(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Occupancy {
    pub waves_per_simd: u32,
    pub max_waves: u32,
    pub limited_by: Resource,
    /// VGPRs, SGPRs, LDS and work-group size, in that order.
    pub resources: [ResourceUse; 4],
    /// What would fit more waves, such as `at most 64 VGPRs for 8 waves`.
    pub next_step: Option<String>,
    pub launch_lds: LaunchLds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceUse {
    pub resource: Resource,
    pub used: u64,
    /// `used`, rounded up to what is handed out, for LDS.
    pub rounded: Option<u64>,
    /// The waves that would fit if only this resource counted.
    pub waves: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// Nothing: every wave slot can be filled.
    Hardware,
    Vgprs,
    Sgprs,
    Lds,
    WorkgroupSize,
}

impl Usage {
    /// The occupancy for a favourable work-group size. It is LLVM 22's, except that LDS comes in granules.
    pub fn occupancy(&self) -> Occupancy {
        let max_waves = self.processor.hardware.max_waves;
        let resources = [
            (Resource::Vgprs, self.vgprs),
            (Resource::Sgprs, self.sgprs),
            (Resource::Lds, self.lds_bytes),
            (Resource::WorkgroupSize, *self.workgroup_sizes.end()),
        ]
        .map(|(resource, used)| ResourceUse {
            resource,
            used,
            rounded: (resource == Resource::Lds).then(|| self.rounded_lds(used)),
            waves: self.waves(resource, used),
        });
        let waves_per_simd = resources.iter().map(|it| it.waves).fold(max_waves, u32::min);
        // The LDS figure includes the limit on work-groups, so it limits only if it is lower.
        let is_group_limit = resources[3].waves == waves_per_simd;
        let limiting: Vec<&ResourceUse> = (resources.iter())
            .filter(|it| it.waves == waves_per_simd && waves_per_simd < max_waves)
            .filter(|it| !(it.resource == Resource::Lds && is_group_limit))
            .collect();
        // Where work-groups set the limit, the compiler pads the register counts up to the same limit.
        let cause = limiting.iter().min_by_key(|it| matches!(it.resource, Resource::Vgprs | Resource::Sgprs));
        Occupancy {
            waves_per_simd,
            max_waves,
            limited_by: cause.map_or(Resource::Hardware, |it| it.resource),
            // LDS of unknown size may keep out the very waves that a step would promise.
            next_step: self.next_step(&resources, &limiting).filter(|_| self.launch_lds != LaunchLds::LeftOut),
            launch_lds: self.launch_lds,
            resources,
        }
    }

    fn waves(&self, resource: Resource, used: u64) -> u32 {
        let hardware = &self.processor.hardware;
        let waves = match resource {
            Resource::Hardware => u64::MAX,
            Resource::Vgprs => {
                let file = self.processor.vgpr_file(self.wavefront_size);
                u64::from(file.total / file.granule) / used.div_ceil(file.granule.into()).max(1)
            }
            Resource::Sgprs => {
                let steps = hardware.sgpr_file.as_ref().map_or(&[][..], |file| &file.steps);
                let fitting = steps.iter().find(|&&(sgprs, _)| used <= sgprs.into());
                let beyond = steps.last().map_or(u32::MAX, |&(_, waves)| waves - 1);
                fitting.map_or(beyond, |&(_, waves)| waves).into()
            }
            // A fixed size beyond the limit has its own warning, but a launch's has only this figure.
            Resource::Lds if used > hardware.lds_bytes.into() && matches!(self.launch_lds, LaunchLds::Bytes(1..)) => {
                return 0;
            }
            Resource::Lds => self.waves_in_workgroups(used),
            Resource::WorkgroupSize => self.waves_in_workgroups(0),
        };
        u32::try_from(waves).unwrap_or(u32::MAX).clamp(1, hardware.max_waves)
    }

    fn rounded_lds(&self, bytes: u64) -> u64 {
        bytes.checked_next_multiple_of(self.processor.hardware.lds_granule.into()).unwrap_or(bytes)
    }

    /// Waves come in whole work-groups, and each of those takes LDS and, unless it is a single
    /// wave, a barrier. The SIMDs of one compute unit or work-group processor share both.
    fn waves_in_workgroups(&self, lds_bytes: u64) -> u64 {
        let hardware = &self.processor.hardware;
        let (simds, compute_units) = match (self.processor.has(Feature::WgpMode), self.wgp_mode) {
            (true, true) => (4, 2),
            (true, false) => (2, 1),
            (false, _) => (4, 1),
        };
        let slots = simds * u64::from(hardware.max_waves);
        let groups_in_lds = compute_units * u64::from(hardware.lds_bytes) / self.rounded_lds(lds_bytes).max(1);
        let waves_of = |size: &u64| (*size).clamp(1, MAX_WORKGROUP_SIZE).div_ceil(self.wavefront_size.max(1).into());
        let groups_of = |waves: u64| {
            let barriers = compute_units * BARRIERS_PER_COMPUTE_UNIT;
            (slots / waves).min(groups_in_lds).min(if waves == 1 { slots } else { barriers })
        };
        let smallest = waves_of(self.workgroup_sizes.start());
        let largest = waves_of(self.workgroup_sizes.end());
        // Like LLVM 22's `getOccupancyWithWorkGroupSizes`, try the largest groups first, and then
        // the smallest, grown into the slots that they leave.
        let mut waves = largest * groups_of(largest);
        let small_groups = groups_of(smallest);
        if waves < smallest * small_groups {
            waves = small_groups * largest.min(slots / small_groups);
        }
        waves.div_ceil(simds)
    }

    /// Every limiting resource must shrink before one more wave fits.
    fn next_step(&self, resources: &[ResourceUse], limiting: &[&ResourceUse]) -> Option<String> {
        let present = limiting.first()?.waves;
        let mut reached = (resources.iter().map(|it| it.waves))
            .filter(|&waves| waves > present)
            .fold(self.processor.hardware.max_waves, u32::min);
        let mut steps = Vec::new();
        for &&ResourceUse { resource, used, .. } in limiting {
            let is_fixed = resource == Resource::Sgprs && self.processor.has(Feature::SgprInitBug);
            if is_fixed || resource == Resource::WorkgroupSize {
                return None;
            }
            let most = largest_below(used, |amount| self.waves(resource, amount) > present);
            reached = reached.min(self.waves(resource, most));
            let unit = if resource == Resource::Lds { " bytes of" } else { "" };
            steps.push(format!("{most}{unit} {}", resource.label()));
        }
        Some(format!("at most {} for {}", steps.join(" and "), counted(reached, "wave")))
    }
}

impl Occupancy {
    /// What the figure leaves out, as a clause.
    pub fn caveat(&self) -> Option<&'static str> {
        (self.launch_lds == LaunchLds::LeftOut).then_some("leaves out the LDS that the launch adds")
    }

    /// Such as `5 of 8 waves per SIMD, limited by VGPRs`.
    pub fn headline(&self) -> String {
        let waves = format!("{} of {} waves per SIMD", self.waves_per_simd, self.max_waves);
        match self.limited_by {
            Resource::Hardware => waves,
            resource => format!("{waves}, limited by {}", resource.label()),
        }
    }

    /// What goes after the headline: the next step, or why there is none.
    pub fn remark(&self) -> Option<&str> {
        self.next_step.as_deref().or(self.caveat())
    }

    /// Such as `LDS 1000 bytes (1024 allocated)`.
    pub fn lds_in_words(&self) -> String {
        let [_, _, ResourceUse { used, rounded, .. }, _] = self.resources;
        let at_launch = match self.launch_lds {
            LaunchLds::Bytes(bytes @ 1..) => Some(format!("{bytes} of them at launch")),
            _ => None,
        };
        let allocated = rounded.filter(|rounded| *rounded != used).map(|rounded| format!("{rounded} allocated"));
        let details: Vec<_> = at_launch.into_iter().chain(allocated).collect();
        match details.is_empty() {
            true => format!("LDS {used} bytes"),
            false => format!("LDS {used} bytes ({})", details.join(", ")),
        }
    }
}

/// The largest amount below `limit` that `fits`, given that all smaller ones do too.
fn largest_below(limit: u64, fits: impl Fn(u64) -> bool) -> u64 {
    let (mut fitting, mut too_large) = (0, limit);
    while too_large - fitting > 1 {
        let middle = fitting.midpoint(too_large);
        *(if fits(middle) { &mut fitting } else { &mut too_large }) = middle;
    }
    fitting
}

impl Resource {
    /// The name in JSON output.
    pub fn id(self) -> &'static str {
        match self {
            Resource::Hardware => "hardware",
            Resource::Vgprs => "vgprs",
            Resource::Sgprs => "sgprs",
            Resource::Lds => "lds",
            Resource::WorkgroupSize => "workgroup_size",
        }
    }

    /// The name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Resource::Hardware => "hardware",
            Resource::Vgprs => "VGPRs",
            Resource::Sgprs => "SGPRs",
            Resource::Lds => "LDS",
            Resource::WorkgroupSize => "work-group size",
        }
    }

    /// What `ResourceUse::used` counts.
    pub fn unit(self) -> &'static str {
        match self {
            Resource::Hardware => "waves",
            Resource::Vgprs | Resource::Sgprs => "registers",
            Resource::Lds => "bytes",
            Resource::WorkgroupSize => "work-items",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn light(mcpu: &str) -> Usage {
        Usage {
            processor: amdhsa_schemas::processor(mcpu).unwrap(),
            wavefront_size: 64,
            vgprs: 8,
            sgprs: 16,
            lds_bytes: 0,
            launch_lds: LaunchLds::Absent,
            workgroup_sizes: 1..=256,
            wgp_mode: true,
        }
    }

    fn summary(usage: Usage) -> String {
        let Occupancy { waves_per_simd, limited_by, next_step, .. } = usage.occupancy();
        format!("{waves_per_simd} {} {}", limited_by.id(), next_step.unwrap_or_default())
    }

    #[test]
    fn names_the_limit_and_the_next_step() {
        assert_eq!(summary(light("gfx942")), "8 hardware ");
        assert_eq!(summary(Usage { vgprs: 130, ..light("gfx942") }), "3 vgprs at most 128 VGPRs for 4 waves");
        assert_eq!(
            summary(Usage { lds_bytes: 40_000, ..light("gfx942") }),
            "1 lds at most 32768 bytes of LDS for 2 waves"
        );
        assert_eq!(summary(Usage { workgroup_sizes: 1024..=1024, ..light("gfx900") }), "8 workgroup_size ");
    }

    #[test]
    fn a_step_names_every_resource_that_must_shrink() {
        assert_eq!(
            summary(Usage { vgprs: 32, sgprs: 96, ..light("gfx900") }),
            "8 vgprs at most 28 VGPRs and 88 SGPRs for 9 waves"
        );
    }

    #[test]
    fn absurd_figures_give_one_wave() {
        let most = u64::MAX;
        let usage = Usage { vgprs: most, lds_bytes: most, workgroup_sizes: most..=0, ..light("gfx900") };
        assert_eq!(usage.occupancy().waves_per_simd, 1);
    }

    #[test]
    fn lds_is_handed_out_in_granules() {
        let with = |mcpu, lds_bytes| summary(Usage { lds_bytes, workgroup_sizes: 256..=256, ..light(mcpu) });
        assert_eq!(with("gfx942", 21_845), "2 lds at most 21504 bytes of LDS for 3 waves");
        assert_eq!(with("gfx942", 21_504), "3 lds at most 16384 bytes of LDS for 4 waves");
        assert_eq!(with("gfx950", 32_768), "4 lds at most 32000 bytes of LDS for 5 waves");
        assert_eq!(with("gfx1010", 26_112), "5 lds at most 21504 bytes of LDS for 6 waves");
        for mcpu in ["gfx1030", "gfx1100", "gfx1151", "gfx1201"] {
            assert_eq!(with(mcpu, 26_112), "4 lds at most 25600 bytes of LDS for 5 waves");
        }
    }

    #[test]
    fn unknown_lds_gives_no_advice_and_too_much_gives_no_wave() {
        assert_eq!(summary(Usage { vgprs: 130, launch_lds: LaunchLds::LeftOut, ..light("gfx942") }), "3 vgprs ");
        let too_much = Usage { lds_bytes: 70_000, launch_lds: LaunchLds::Bytes(70_000), ..light("gfx942") };
        assert_eq!(summary(too_much), "0 lds at most 65536 bytes of LDS for 1 wave");
    }
}
