//! The hardware stages of PAL's pipelines, and what each asks of the hardware.
//!
//! A named key of a stage wins over the pipeline's `.registers`, which say the same before PAL 3.

use amdhsa_schemas::{BitField, DESCRIPTOR_SGPR_BLOCK, Format, PalStage, directive_by_short_name, pal_stages};
use amdhsa_syntax::yaml::{Kind, Node, scalar};
use rustc_hash::FxHashMap;

use crate::occupancy::{LaunchLds, MAX_WORKGROUP_SIZE, Occupancy, Usage};
use crate::{Block, Model, RegisterCount, Registers};

/// A figure is `None` if it is neither written nor implied.
pub struct Stage<'a> {
    /// Such as `.cs`.
    pub name: &'static str,
    /// Its key in `.hardware_stages` or, with none, that of its first register.
    pub key: Node<'a>,
    /// The symbol at which it starts.
    pub entry_point: Option<&'a str>,
    pub registers: Registers,
    pub agprs: Option<u64>,
    pub lds_bytes: Option<u64>,
    pub scratch_bytes: Option<u64>,
    pub wavefront_size: Option<u32>,
    pub workgroup_size: Option<[u64; 3]>,
    pub occupancy: Option<Occupancy>,
}

/// One stage's part of a pipeline.
struct Reader<'a, 'r> {
    model: &'a Model,
    stage: &'static PalStage,
    keys: Option<Node<'a>>,
    /// The key and the value of each register.
    registers: &'r FxHashMap<u32, (Node<'a>, Option<u32>)>,
}

impl Model {
    pub fn stages(&self) -> impl Iterator<Item = Stage<'_>> {
        let is_built = |block: &&Block| block.format == Format::Pal && !block.condition.is_uncalled();
        let lists = self.blocks().iter().filter(is_built).filter_map(|block| block.root()?.get("amdpal.pipelines"));
        lists.flat_map(Node::items).flat_map(|pipeline| stages_of(self, pipeline))
    }
}

/// The number with which a key of `.registers` starts, as in `0x2e12 (COMPUTE_PGM_RSRC1)`.
pub fn register_number(key: &str) -> Option<u64> {
    let word = key.split(|character: char| !character.is_ascii_alphanumeric()).next()?;
    // The assembler takes the digits that it can, and ignores the rest.
    let longest = word.len().min(u64::BITS as usize + 2);
    (1..=longest).rev().find_map(|length| scalar::integer(word.get(..length)?)?.try_into().ok())
}

fn stages_of<'a>(model: &'a Model, pipeline: Node<'a>) -> Vec<Stage<'a>> {
    let written = pipeline.get(".registers").into_iter().flat_map(Node::entries);
    let registers = written.filter_map(|entry| {
        let value = entry.value.integer().and_then(|value| value.try_into().ok());
        Some((register_number(entry.name())?.try_into().ok()?, (entry.key, value)))
    });
    let (registers, listed): (FxHashMap<u32, _>, _) = (registers.collect(), pipeline.get(".hardware_stages"));
    let read = |stage: &'static PalStage| {
        let entry = listed.and_then(|listed| listed.entry(&stage.name)).filter(|it| it.value.kind() == Kind::Map);
        let key = entry.map(|entry| entry.key).or(registers.get(&stage.rsrc1).map(|(key, _)| *key))?;
        Some(Reader { model, stage, keys: entry.map(|entry| entry.value), registers: &registers }.read(key))
    };
    pal_stages().iter().filter_map(read).collect()
}

impl<'a> Reader<'a, '_> {
    fn read(&self, key: Node<'a>) -> Stage<'a> {
        let text = |key| self.keys?.get(key)?.text();
        let mut stage = Stage {
            name: &self.stage.name,
            key,
            entry_point: text(".entry_point_symbol").or(text(".entry_point")),
            registers: Registers {
                vgprs: RegisterCount { declared: self.count(".vgpr_count"), allocated: self.allocated_vgprs() },
                sgprs: RegisterCount { declared: self.count(".sgpr_count"), allocated: self.allocated_sgprs() },
            },
            agprs: self.count(".agpr_count"),
            lds_bytes: self.lds_bytes(),
            scratch_bytes: self.count(".scratch_memory_size"),
            wavefront_size: self.wavefront_size(),
            workgroup_size: self.workgroup_size(),
            occupancy: None,
        };
        stage.occupancy = self.usage(&stage).map(|usage| usage.occupancy());
        stage
    }

    fn usage(&self, stage: &Stage<'_>) -> Option<Usage> {
        let (target, wavefront_size) = (self.model.target(), stage.wavefront_size?);
        let (processor, launch_lds) = (target.processor?, self.model.options().lds);
        let workgroup_sizes = match stage.workgroup_size {
            Some(sizes) => {
                let size = sizes.into_iter().fold(1, u64::saturating_mul);
                size..=size
            }
            None if self.stage.compute.is_some() => 1..=MAX_WORKGROUP_SIZE,
            // As the compiler does, take each wave of a graphics stage for a group of its own.
            None => 1..=wavefront_size.into(),
        };
        let fixed_lds = if self.has(".lds_size") { stage.lds_bytes? } else { stage.lds_bytes.unwrap_or(0) };
        let in_register = || self.stage.compute.as_ref().and(self.rsrc1("workgroup_processor_mode"));
        let wgp_mode = self.keys.and_then(|keys| keys.get(".wgp_mode")?.boolean()).map(u64::from);
        let wgp_mode = wgp_mode.or(self.count(".wgp_mode")).or_else(in_register);
        Some(Usage {
            processor,
            wavefront_size,
            vgprs: stage.registers.vgprs.finest(processor.vgpr_file(wavefront_size).block.into())?,
            sgprs: stage.registers.sgprs.finest(DESCRIPTOR_SGPR_BLOCK).or(processor
                .hardware
                .sgpr_file
                .is_none()
                .then_some(0))?,
            lds_bytes: fixed_lds.saturating_add(launch_lds.unwrap_or(0).into()),
            launch_lds: launch_lds.map_or(LaunchLds::Absent, LaunchLds::Bytes),
            workgroup_sizes,
            wgp_mode: wgp_mode.map_or(target.cumode != Some(true), |mode| mode != 0),
        })
    }

    fn wavefront_size(&self) -> Option<u32> {
        if self.has(".wavefront_size") {
            return self.count(".wavefront_size")?.try_into().ok().filter(|lanes| matches!(lanes, 32 | 64));
        }
        let target = self.model.target();
        match (self.stage.wave32, self.registers.contains_key(&self.stage.rsrc1)) {
            (Some((register, bit)), true) if target.processor?.wave_sizes().count() > 1 => {
                let value = self.registers.get(&register).map_or(Some(0), |(_, value)| *value)?;
                Some(if value >> bit & 1 == 1 { 32 } else { 64 })
            }
            _ => target.default_wavefront_size(),
        }
    }

    fn allocated_vgprs(&self) -> Option<u64> {
        let block = self.model.target().processor?.vgpr_file(self.wavefront_size()?).block;
        Some((self.rsrc1("next_free_vgpr")? + 1) * u64::from(block))
    }

    fn allocated_sgprs(&self) -> Option<u64> {
        let blocks = self.model.target().processor?.hardware.sgpr_file.as_ref().and(self.rsrc1("next_free_sgpr"))?;
        Some((blocks + 1) * DESCRIPTOR_SGPR_BLOCK)
    }

    fn lds_bytes(&self) -> Option<u64> {
        if self.has(".lds_size") {
            return self.count(".lds_size");
        }
        let hardware = &self.model.target().processor?.hardware;
        let field = amdhsa_schemas::kernel_code_field("granulated_lds_size")?.field;
        let blocks = self.bits(self.stage.compute.as_ref()?.rsrc2, field)?;
        Some(blocks * u64::from(hardware.lds_block.unwrap_or(hardware.lds_granule)))
    }

    fn workgroup_size(&self) -> Option<[u64; 3]> {
        const LOW_HALF: BitField = BitField { byte: 0, shift: 0, width: 16 };
        let sizes: Option<Vec<u64>> = match self.keys.and_then(|keys| keys.get(".threadgroup_dimensions")) {
            Some(list) => list.items().map(|size| size.integer()?.try_into().ok()).collect(),
            None => self.stage.compute.as_ref()?.threads.iter().map(|it| self.bits(*it, LOW_HALF)).collect(),
        };
        sizes.filter(|sizes| !sizes.contains(&0))?.try_into().ok()
    }

    fn has(&self, key: &str) -> bool {
        self.keys.is_some_and(|keys| keys.get(key).is_some())
    }

    fn count(&self, key: &str) -> Option<u64> {
        self.keys?.get(key)?.integer()?.try_into().ok()
    }

    /// The bits that a descriptor directive has in RSRC1.
    fn rsrc1(&self, directive: &str) -> Option<u64> {
        self.bits(self.stage.rsrc1, directive_by_short_name(directive)?.field_on(None)?)
    }

    /// `field` is that of a structure which holds the register as one word.
    fn bits(&self, register: u32, field: BitField) -> Option<u64> {
        let (_, value) = self.registers.get(&register)?;
        BitField { byte: 0, ..field }.read(&(*value)?.to_le_bytes())
    }
}
