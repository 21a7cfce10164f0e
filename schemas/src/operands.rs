//! The names that operands and modifiers give to numbers, from `operands.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::ProcessorSet;
use crate::instructions::{Candidate, Candidates};

/// In a list of plain strings, a name stands for its position.
#[derive(Debug, Deserialize)]
pub struct OperandNames {
    pub waits: Vec<Wait>,
    pub dependency_counters: Vec<Name>,
    pub delay_dependencies: Vec<String>,
    pub delay_skips: Vec<String>,
    pub hardware_registers: Vec<Name>,
    pub messages: Vec<Name>,
    pub system_operations: Vec<Name>,
    pub stream_operations: Vec<Name>,
    pub versions: Vec<Name>,
    pub version_flags: Vec<Name>,
    pub index_modes: Vec<String>,
    pub interpolation_slots: Vec<String>,
    pub export_targets: Vec<NumberedName>,
    pub dpp_controls: Vec<NumberedName>,
    pub sdwa_selectors: Vec<String>,
    pub sdwa_unused: Vec<String>,
    pub matrix_formats: Vec<String>,
    pub matrix_scales: Vec<String>,
    pub matrix_scale_formats: Vec<String>,
    pub dimensions: Vec<Dimension>,
    pub data_formats: Vec<String>,
    pub number_formats: Vec<Name>,
    pub unified_formats: Vec<UnifiedFormats>,
    pub vector_policies: Vec<Name>,
    pub scalar_policies: Vec<Name>,
    pub scopes: Vec<String>,
    pub temporal_hints: Vec<Name>,
}

pub fn operand_names() -> &'static OperandNames {
    static TABLE: LazyLock<OperandNames> = LazyLock::new(|| table!("operands"));
    &TABLE
}

pub(crate) fn everywhere() -> Candidates {
    Candidates::ALL
}

/// A table writes candidates as a [`ProcessorSet`].
impl<'de> Deserialize<'de> for Candidates {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Candidates, D::Error> {
        let set = ProcessorSet::deserialize(deserializer)?;
        let since = |[major, minor]: [u8; 2]| Candidates::since(major, minor);
        let versions = set.from.map_or(Candidates::ALL, since) - set.before.map_or(Candidates::NONE, since);
        if set.with.is_none() && set.without.is_none() {
            return Ok(versions);
        }
        let members = versions.iter().filter(|candidate| set.contains(candidate.processor()));
        Ok(members.fold(Candidates::NONE, |all, candidate| all | candidate.alone()))
    }
}

#[derive(Debug, Deserialize)]
pub struct Name {
    pub name: String,
    pub value: i64,
    #[serde(default = "everywhere")]
    pub on: Candidates,
}

/// A name that may take a number, such as `mrt3` or `row_shl:3`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NumberedName {
    pub name: String,
    /// The value with the least number. Each higher number adds one.
    pub value: i64,
    /// The least and the greatest number.
    pub numbers: Option<(i64, i64)>,
    #[serde(default = "everywhere")]
    pub on: Candidates,
}

/// A value of an image instruction's `dim`, with the address components that it needs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    pub name: String,
    pub coordinates: u32,
    pub gradients: u32,
    #[serde(default)]
    pub multisampled: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnifiedFormats {
    pub on: Candidates,
    pub pairs: Vec<u8>,
}

/// An instruction that waits until some counters have fallen to the values in its immediate.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    pub mnemonic: String,
    pub on: Candidates,
    /// Whether a register, nearly always `null`, stands before the immediate.
    #[serde(default)]
    pub after_null: bool,
    pub fields: Vec<CounterField>,
}

#[derive(Debug, Deserialize)]
pub struct CounterField {
    pub counter: Counter,
    /// The first bit and the width of each run of bits, lowest first.
    runs: Vec<(u32, u32)>,
}

/// A count of a wave's operations that are still under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counter {
    Vmcnt,
    Expcnt,
    Lgkmcnt,
    Vscnt,
    Loadcnt,
    Storecnt,
    Dscnt,
    Kmcnt,
    Samplecnt,
    Bvhcnt,
    Xcnt,
    Asynccnt,
    Tensorcnt,
}

impl Counter {
    pub fn name(self) -> &'static str {
        match self {
            Counter::Vmcnt => "vmcnt",
            Counter::Expcnt => "expcnt",
            Counter::Lgkmcnt => "lgkmcnt",
            Counter::Vscnt => "vscnt",
            Counter::Loadcnt => "loadcnt",
            Counter::Storecnt => "storecnt",
            Counter::Dscnt => "dscnt",
            Counter::Kmcnt => "kmcnt",
            Counter::Samplecnt => "samplecnt",
            Counter::Bvhcnt => "bvhcnt",
            Counter::Xcnt => "xcnt",
            Counter::Asynccnt => "asynccnt",
            Counter::Tensorcnt => "tensorcnt",
        }
    }
}

impl Wait {
    pub fn all(candidate: Candidate) -> impl Iterator<Item = &'static Wait> {
        operand_names().waits.iter().filter(move |wait| candidate.is_in(wait.on))
    }

    pub fn named(mnemonic: &str, candidate: Candidate) -> Option<&'static Wait> {
        Wait::all(candidate).find(|wait| wait.mnemonic == mnemonic)
    }

    pub fn field(&self, counter: Counter) -> Option<&CounterField> {
        self.fields.iter().find(|field| field.counter == counter)
    }

    /// The immediate that waits for nothing.
    pub fn idle(&self) -> i64 {
        self.fields.iter().fold(0, |immediate, field| field.encode(immediate, field.maximum()))
    }

    /// Each counter that this immediate waits for, with its count.
    pub fn counts(&self, immediate: i64) -> impl Iterator<Item = (Counter, u32)> {
        let waiting = self.fields.iter().filter(move |field| field.decode(immediate) < field.maximum());
        waiting.map(move |field| (field.counter, field.decode(immediate)))
    }
}

impl CounterField {
    pub fn maximum(&self) -> u32 {
        (1 << self.runs.iter().map(|(_, width)| width).sum::<u32>()) - 1
    }

    pub fn decode(&self, immediate: i64) -> u32 {
        let run = |first: u32, width: u32| (immediate >> first) as u32 & ((1 << width) - 1);
        self.runs.iter().rev().fold(0, |count, &(first, width)| count << width | run(first, width))
    }

    /// The immediate with this field set to the low bits of `count`.
    pub fn encode(&self, mut immediate: i64, mut count: u32) -> i64 {
        for &(first, width) in &self.runs {
            let mask = (1 << width) - 1;
            immediate = immediate & !(mask << first) | (i64::from(count) & mask) << first;
            count >>= width;
        }
        immediate
    }
}
