//! The values in a V2 kernel's `amd_kernel_code_t`, from source or from a code object.

use amdhsa_schemas::{KernelCodeField, Processor, kernel_code_fields};

use crate::model::target::Target;

#[derive(Debug, Clone)]
pub struct HeaderFields {
    /// In the order of the table. A value that depends on an unknown symbol is `None`.
    values: Vec<Option<u64>>,
}

impl HeaderFields {
    /// What the assembler starts from (`initDefaultAMDKernelCodeT`, LLVM 16).
    pub fn defaults(target: &Target) -> Self {
        let default = |field: &KernelCodeField| Some(field.default_on(target.processor) as u64 & field.field.max());
        let mut code = Self { values: kernel_code_fields().iter().map(default).collect() };
        if target.wavefrontsize64 == Some(true) {
            code.set("wavefront_size", Some(6));
            code.set("enable_wavefront_size32", Some(0));
        }
        if target.cumode == Some(true) {
            code.set("enable_wgp_mode", Some(0));
        }
        code
    }

    pub fn decode(bytes: &[u8; 256]) -> Self {
        Self { values: kernel_code_fields().iter().map(|field| field.field.read(bytes)).collect() }
    }

    pub fn get(&self, name: &str) -> Option<u64> {
        self.values[position(name)?]
    }

    /// Drops the bits that do not fit the field, as the assembler does.
    pub fn set(&mut self, name: &str, value: Option<i64>) {
        if let Some(index) = position(name) {
            let mask = kernel_code_fields()[index].field.max();
            self.values[index] = value.map(|value| value as u64 & mask);
        }
    }

    pub fn wavefront_size(&self) -> u32 {
        if self.get("enable_wavefront_size32") == Some(1) { 32 } else { 64 }
    }

    /// The VGPRs in one step of `granulated_workitem_vgpr_count`.
    pub fn vgpr_block(&self, processor: Option<&Processor>) -> u64 {
        processor.map_or(4, |processor| processor.vgpr_file(self.wavefront_size()).block.into())
    }

    /// The stated count if the allocation covers it, or else the allocation.
    pub fn vgpr_count(&self, processor: Option<&Processor>) -> Option<u64> {
        let blocks = self.get("granulated_workitem_vgpr_count");
        let allocation = blocks.map(|blocks| (blocks + 1) * self.vgpr_block(processor));
        let fits = |count: &u64| *count > 0 && allocation.is_none_or(|limit| *count <= limit);
        self.get("workitem_vgpr_count").filter(fits).or(allocation)
    }

    /// The stated count, or else the allocation. Both include the reserved SGPRs.
    pub fn sgpr_count(&self) -> Option<u64> {
        let allocation = self.get("granulated_wavefront_sgpr_count").map(|blocks| (blocks + 1) * 8);
        self.get("wavefront_sgpr_count").filter(|&count| count > 0).or(allocation)
    }
}

fn position(name: &str) -> Option<usize> {
    kernel_code_fields().iter().position(|field| field.name == name || field.alias.as_deref() == Some(name))
}

/// The processor with a V2 ISA version. V2 gave each gfx9 with XNACK the next odd stepping.
pub fn processor_by_isa([major, minor, stepping]: [u32; 3]) -> Option<&'static Processor> {
    let stepping = match (major, minor, stepping) {
        (9, 0, 1 | 3 | 5 | 7 | 13) => stepping - 1,
        _ => stepping,
    };
    amdhsa_schemas::processor(&format!("gfx{major}{minor}{stepping:x}"))
}
