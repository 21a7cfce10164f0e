//! The time that matrix instructions take, from `matrices.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::instructions::Candidates;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatrixPasses {
    pub on: Candidates,
    /// The rows of the result: M.
    pub rows: u32,
    /// The greatest K that this holds for.
    pub most_depth: Option<u32>,
    /// The type of A, as the mnemonic spells it.
    pub input: Option<String>,
    pub passes: u8,
    /// The passes when neither A nor B has a format of 8 bits.
    pub narrow_passes: Option<u8>,
}

#[derive(Deserialize)]
struct Table {
    passes: Vec<MatrixPasses>,
}

pub fn matrix_passes() -> &'static [MatrixPasses] {
    static TABLE: LazyLock<Table> = LazyLock::new(|| table!("matrices"));
    &TABLE.passes
}
