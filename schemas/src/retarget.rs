//! How one generation says what another says differently, from `retarget.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::instructions::Candidates;
use crate::operands::{Counter, everywhere};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retargeting {
    pub false_aliases: Vec<String>,
    pub synonyms: Vec<Synonyms>,
    pub sequences: Vec<Sequence>,
    pub counters: Vec<Covering>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Synonyms {
    pub names: Vec<String>,
    /// Whether the names agree only where they have a carry among their operands.
    #[serde(default)]
    pub needs_carry: bool,
    pub caveat: Option<String>,
}

/// Lines that stand for one instruction.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    pub from: Vec<String>,
    /// The processors for which the instruction was written.
    #[serde(default = "everywhere")]
    pub on: Candidates,
    /// The place of an operand, and the value that it must have.
    pub when: Option<(usize, i64)>,
    #[serde(default)]
    pub drops_modifiers: bool,
    /// Whether the lines may run backwards, should one overwrite what the next reads.
    #[serde(default)]
    pub either_order: bool,
    pub to: Vec<String>,
    pub caveat: Option<String>,
}

/// The counters that together wait for as much as another.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Covering {
    pub counter: Counter,
    /// These keep the count.
    #[serde(default)]
    pub same: Vec<Counter>,
    /// These wait for 0, whatever the count.
    #[serde(default)]
    pub only_zero: Vec<Counter>,
    /// These wait for 0 if the count is 0, and otherwise not at all.
    #[serde(default)]
    pub if_zero: Vec<Counter>,
    /// These wait for 0 in code that uses images, if the processor has them.
    #[serde(default)]
    pub for_images: Vec<Counter>,
}

pub fn retargeting() -> &'static Retargeting {
    static TABLE: LazyLock<Retargeting> = LazyLock::new(|| table!("retarget"));
    &TABLE
}
