//! The processors and their hardware limits, from `processors.yaml`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::{NEWEST_LLVM, newest_llvm, oldest_llvm};

/// A descriptor counts SGPRs in blocks of this many, on every processor that heeds the count.
pub const DESCRIPTOR_SGPR_BLOCK: u64 = 8;
const VCC_SGPRS: u32 = 2;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Processor {
    pub name: String,
    /// The ISA version: major, minor, stepping.
    pub version: [u8; 3],
    /// `EF_AMDGPU_MACH`, the low byte of an ELF header's `e_flags`.
    pub machine: u8,
    /// Other names that `-mcpu` takes.
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default = "oldest_llvm")]
    pub since_llvm: u8,
    /// The last LLVM that knows it.
    #[serde(default = "newest_llvm")]
    pub until_llvm: u8,
    /// Features beyond those of its `hardware`. Ask `has` for both.
    #[serde(default)]
    features: Vec<Feature>,
    pub hardware: Hardware,
    /// Products that have it.
    #[serde(default)]
    products: String,
}

/// What the processors of one design share.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hardware {
    pub architecture: String,
    #[serde(default)]
    features: Vec<Feature>,
    /// The most waves that one SIMD holds.
    pub max_waves: u32,
    /// The VGPRs as a wave of 64 lanes sees them.
    pub wave64: VgprFile,
    /// The VGPRs as a wave of 32 lanes sees them, from gfx10.
    pub wave32: Option<VgprFile>,
    /// The SGPRs that a kernel can name.
    pub addressable_sgprs: u32,
    /// `None` from gfx10, where every wave has all SGPRs.
    pub sgpr_file: Option<SgprFile>,
    /// The most user SGPRs that the hardware preloads.
    pub max_user_sgprs: u32,
    /// The most bytes of LDS that a work-group can have.
    pub lds_bytes: u32,
    /// LDS is handed out in multiples of this many bytes.
    pub lds_granule: u32,
    /// The bytes in which a dispatch counts LDS, where that is less than the granule.
    pub lds_block: Option<u32>,
    /// The bytes that one step of a scalar load's offset stands for.
    #[serde(default = "one")]
    pub scalar_offset_unit: u32,
}

/// The SGPRs that the waves of one SIMD share.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SgprFile {
    /// The hardware hands out registers in multiples of this.
    pub granule: u32,
    /// The SGPRs that are reserved for the XNACK mask and VCC together.
    with_xnack: Option<u32>,
    /// The SGPRs that are reserved for flat scratch and those two.
    with_flat_scratch: u32,
    /// Pairs of SGPRs a wave and the waves that then fit, by rising SGPRs. A wave that needs more
    /// than the last step gets one wave less.
    pub steps: Vec<(u32, u32)>,
}

/// A processor that is newer than [`NEWEST_LLVM`]. Nothing may be said that needs its limits or instructions.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaterProcessor {
    pub name: String,
    /// As [`Processor::machine`].
    pub machine: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VgprFile {
    /// The registers that the waves of one SIMD share.
    pub total: u32,
    /// The hardware hands out registers in multiples of this.
    pub granule: u32,
    /// The descriptor counts registers in blocks of this.
    pub block: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// Its target ID can say `xnack+` or `xnack-`.
    Xnack,
    /// Its target ID can say `sramecc+` or `sramecc-`.
    Sramecc,
    /// It has accumulation registers.
    Agprs,
    /// AGPRs follow the VGPRs in one file, from `.amdhsa_accum_offset`.
    UnifiedVgprs,
    /// The hardware sets up scratch itself.
    ArchitectedFlatScratch,
    /// Work-group ids arrive in trap registers, not in SGPRs.
    ArchitectedSgprs,
    /// Arguments can be preloaded into SGPRs.
    KernargPreload,
    /// All three work-item ids arrive in `v0`.
    PackedWorkitemId,
    /// Every wave is given exactly 96 SGPRs, to avoid a hardware fault.
    SgprInitBug,
    /// A wave of 32 lanes needs 16 user and system SGPRs enabled, to avoid a hardware fault.
    UserSgprInitBug,
    /// A kernel starts by turning on the replay mode in the `MODE` register.
    ReplayMode,
    /// A work-group can span the two compute units of a work-group processor.
    WgpMode,
    /// It runs only waves of 32 lanes.
    Wave32Only,
    /// It stands for a family of processors, and needs code object V6.
    Generic,
}

/// The processors that meet every given condition; with none, all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProcessorSet {
    /// The least major and minor ISA version.
    pub from: Option<[u8; 2]>,
    /// The first major and minor ISA version that is left out.
    pub before: Option<[u8; 2]>,
    pub with: Option<Feature>,
    pub without: Option<Feature>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Table {
    processors: Vec<Processor>,
    later_processors: Vec<LaterProcessor>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| table!("processors"));

fn one() -> u32 {
    1
}

/// Every processor up to [`NEWEST_LLVM`], oldest first.
pub fn processors() -> &'static [Processor] {
    &TABLE.processors
}

pub fn later_processors() -> &'static [LaterProcessor] {
    &TABLE.later_processors
}

pub fn later_processor(name: &str) -> Option<&'static LaterProcessor> {
    later_processors().iter().find(|processor| processor.name == name)
}

/// The processor with this name or alias.
pub fn processor(name: &str) -> Option<&'static Processor> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Processor>> = LazyLock::new(|| {
        let names = |it: &'static Processor| it.aliases.iter().chain([&it.name]).map(move |name| (name.as_str(), it));
        processors().iter().flat_map(names).collect()
    });
    BY_NAME.get(name).copied()
}

/// The processor that the low byte of an ELF header's `e_flags` stands for.
pub fn processor_by_machine(machine: u8) -> Option<&'static Processor> {
    processors().iter().find(|processor| processor.machine == machine)
}

impl Processor {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature) || self.hardware.features.contains(&feature)
    }

    /// The major ISA version: 9 for gfx942.
    pub fn major(&self) -> u8 {
        self.version[0]
    }

    pub fn is_known_to(&self, llvm: u8) -> bool {
        (self.since_llvm..=self.until_llvm).contains(&llvm)
    }

    /// Why this LLVM does not know it, if that is so.
    pub fn absence_from(&self, llvm: u8) -> Option<String> {
        let Processor { name, since_llvm, until_llvm, .. } = self;
        let why = match llvm {
            _ if llvm < *since_llvm => format!("came with LLVM {since_llvm}"),
            _ if llvm > *until_llvm => {
                format!("ended with LLVM {until_llvm}; pass `--llvm {until_llvm}` if you use that")
            }
            _ => return None,
        };
        Some(format!("LLVM {llvm} does not know {name}, which {why}"))
    }

    /// The SGPRs beyond a kernel's own that hold VCC, the XNACK mask and flat scratch.
    /// They lie in that order, so each takes the room of those before it (`getNumExtraSGPRs`).
    pub fn reserved_sgprs(&self, vcc: bool, flat_scratch: bool, xnack: bool) -> u32 {
        let for_vcc = if vcc { VCC_SGPRS } else { 0 };
        match &self.hardware.sgpr_file {
            Some(file) if flat_scratch || self.has(Feature::ArchitectedFlatScratch) => file.with_flat_scratch,
            Some(file) if xnack => file.with_xnack.unwrap_or(for_vcc),
            _ => for_vcc,
        }
    }

    /// The sizes of wave that it runs, in rising order.
    pub fn wave_sizes(&self) -> impl Iterator<Item = u32> {
        [32, 64].into_iter().filter(|lanes| self.runs_waves_of(*lanes))
    }

    pub fn runs_waves_of(&self, lanes: u32) -> bool {
        match lanes {
            32 => self.hardware.wave32.is_some(),
            _ => lanes == 64 && !self.has(Feature::Wave32Only),
        }
    }

    /// The VGPRs as a wave of this many lanes sees them.
    pub fn vgpr_file(&self, wavefront_size: u32) -> VgprFile {
        let wave32 = self.hardware.wave32.filter(|_| wavefront_size == 32);
        wave32.unwrap_or(self.hardware.wave64)
    }

    /// The architecture and some products, for a list to pick from.
    pub fn description(&self) -> String {
        match self.products.as_str() {
            "" => self.hardware.architecture.clone(),
            products => format!("{}: {products}", self.hardware.architecture),
        }
    }
}

impl LaterProcessor {
    pub fn absence_from(&self, llvm: u8) -> String {
        format!("LLVM {llvm} does not know {}, which came after LLVM {NEWEST_LLVM}", self.name)
    }
}

impl PartialEq for Processor {
    fn eq(&self, other: &Self) -> bool {
        self.machine == other.machine
    }
}

impl Eq for Processor {}

impl ProcessorSet {
    pub fn contains(&self, processor: &Processor) -> bool {
        let version = [processor.version[0], processor.version[1]];
        self.from.is_none_or(|from| version >= from)
            && self.before.is_none_or(|before| version < before)
            && self.with.is_none_or(|feature| processor.has(feature))
            && self.without.is_none_or(|feature| !processor.has(feature))
    }

    /// The set in words, such as `gfx10 to gfx11` or `gfx90a, gfx942, gfx950`.
    pub fn description(&self) -> String {
        let all: Vec<&Processor> = processors().iter().filter(|processor| processor.is_known_to(NEWEST_LLVM)).collect();
        let runs: Vec<String> = all
            .split(|processor| !self.contains(processor))
            .filter_map(|run| {
                let (first, last) = (run.first()?, run.last()?);
                let names = || run.iter().map(|processor| processor.name.as_str());
                Some(match (all.first() == Some(first), all.last() == Some(last)) {
                    (true, true) => "all processors".to_owned(),
                    (false, true) => format!("{} and later", first.name),
                    _ if run.len() <= 4 => names().collect::<Vec<_>>().join(", "),
                    _ => format!("{} to {}", first.name, last.name),
                })
            })
            .collect();
        runs.join(", ")
    }
}
