//! The wait states that must lie between two instructions, from `wait-states.yaml`.
//!
//! `s_nop N` is N + 1 states, and any other instruction is one.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::instructions::Candidates;

#[derive(Debug, Deserialize)]
pub struct WaitStateTable {
    pub pairs: Vec<WaitStates>,
    pub matrices: Vec<MatrixStates>,
}

pub fn wait_states() -> &'static WaitStateTable {
    static TABLE: LazyLock<WaitStateTable> = LazyLock::new(|| table!("wait-states"));
    &TABLE
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaitStates {
    pub after: Producer,
    pub before: Consumer,
    /// At most [`WaitStates::MOST`].
    pub states: u32,
    pub on: Candidates,
    #[serde(default)]
    pub family: Family,
    /// Only a vector instruction, such as `v_nop`, is a state.
    #[serde(default)]
    pub vector_only: bool,
}

/// The rule that reports a row. Those that shipping code breaks are apart, so that a team can turn off just them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    #[default]
    General,
    Mfma,
    Dpp,
    LdsLoad,
    Sgpr,
    PartialWrite,
    Permlane,
    Readlane,
    Vmem,
}

/// An instruction, and the register of it that is not ready at once. VALU means any vector arithmetic but an MFMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Producer {
    ValuWritesVgpr,
    ValuWritesAgpr,
    /// VCC is an SGPR here.
    ValuWritesSgpr,
    ValuWritesExec,
    SaluWritesM0,
    /// The data of a store of more than 8 bytes, unless it is a buffer's with an SGPR offset.
    WideStore,
    SetReg,
    Transcendental,
    /// SDWA or `op_sel` moves a result to part of a VGPR.
    PartialWrite,
    Dot,
    Wmma,
}

/// An instruction, and how it depends on the producer's register. Any instruction of the kind depends on EXEC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Consumer {
    VectorMemory,
    /// The lane of `v_readlane_b32` or `v_writelane_b32`.
    LaneSelect,
    /// The source of `v_readlane_b32` or `v_readfirstlane_b32`.
    LaneRead,
    /// Any of those three.
    LaneAccess,
    DivFmas,
    /// The first source, which DPP moves between lanes.
    Dpp,
    /// A VALU reads it, other than as a carry or a mask.
    ValuData,
    ValuOverwrite,
    /// A VALU that is not transcendental reads it.
    OrdinaryValu,
    /// A VALU or a memory instruction reads it, unless it is the same instruction and adds to it.
    OtherOperation,
    /// `s_getreg_b32` or `s_setreg_b32` of the same register.
    HardwareRegister,
    /// `s_sendmsg`, `s_movrel` and the `addtid` instructions.
    M0,
    /// A global or scratch load into LDS.
    LoadToLds,
    PermlaneSwap,
    Mfma,
    /// A or B of a WMMA.
    WmmaFactor,
}

/// The states after an MFMA, before another instruction may touch its registers.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct MatrixStates {
    pub on: Candidates,
    pub class: MatrixClass,
    pub passes: u32,
    /// Its result is read by a VALU, read by a memory instruction, or overwritten by either.
    pub read: u32,
    pub stored: u32,
    pub overwritten: u32,
    /// Another MFMA takes its result as A or B.
    pub factor: u32,
    /// Another of its class takes just those registers as C, or only some of them.
    pub same_addend: u32,
    pub overlapping_addend: u32,
    /// Its C is overwritten while it still reads it.
    pub addend_overwritten: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatrixClass {
    F64,
    F32,
    /// The matrix unit proper, which takes one instruction at a time.
    Xdl,
}

impl WaitStates {
    pub const MOST: usize = 5;
}

impl MatrixClass {
    /// `input` is the type of A, as the mnemonic spells it.
    pub fn may_take(self, input: &str) -> bool {
        match self {
            MatrixClass::F64 => input == "f64",
            MatrixClass::F32 => input == "f32",
            MatrixClass::Xdl => input != "f64",
        }
    }
}

impl MatrixStates {
    pub fn longest(&self) -> u32 {
        self.read.max(self.stored).max(self.factor).max(self.overlapping_addend).max(self.overwritten)
    }

    /// What holds on the processors of both rows.
    pub fn least_with(&self, other: &MatrixStates) -> MatrixStates {
        MatrixStates {
            on: self.on | other.on,
            class: if self.class == other.class { self.class } else { MatrixClass::Xdl },
            passes: self.passes.max(other.passes),
            read: self.read.min(other.read),
            stored: self.stored.min(other.stored),
            overwritten: self.overwritten.min(other.overwritten),
            factor: self.factor.min(other.factor),
            same_addend: self.same_addend.min(other.same_addend),
            overlapping_addend: self.overlapping_addend.min(other.overlapping_addend),
            addend_overwritten: self.addend_overwritten.min(other.addend_overwritten),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_processors_and_lies_within_the_window() {
        let table = wait_states();
        assert!(
            table.pairs.iter().all(|row| !row.on.is_empty() && (1..=WaitStates::MOST).contains(&(row.states as usize)))
        );
        assert!(table.matrices.iter().all(|row| !row.on.is_empty()));
    }
}
