//! The hardware stages of a PAL pipeline, from `pal-stages.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

/// Where a stage's settings lie in a pipeline's `.registers`, which hold them before PAL 3.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PalStage {
    /// Its key in `.hardware_stages`.
    pub name: String,
    /// The register that counts its VGPRs and SGPRs, in the bits of a kernel descriptor's RSRC1.
    pub rsrc1: u32,
    /// The register and the bit that choose waves of 32 lanes.
    pub wave32: Option<(u32, u8)>,
    pub compute: Option<ComputeRegisters>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComputeRegisters {
    /// The register that counts LDS, in the bits of `granulated_lds_size`.
    pub rsrc2: u32,
    /// The registers whose low halves give the size of a work-group in X, Y and Z.
    pub threads: [u32; 3],
}

/// In the order in which data passes through them.
pub fn pal_stages() -> &'static [PalStage] {
    static TABLE: LazyLock<Vec<PalStage>> = LazyLock::new(|| table!("pal-stages"));
    &TABLE
}
