//! What instructions, modifiers and special registers do, from `descriptions.yaml`. All texts are Markdown.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::instructions::Candidates;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Descriptions {
    /// The first unit that can explain a mnemonic counts.
    pub units: Vec<UnitWords>,
    pub types: FxHashMap<String, TypeWords>,
    pub comparisons: FxHashMap<String, String>,
    pub exceptions: Vec<Exception>,
    pub groups: FxHashMap<String, Group>,
    /// By the words that start the name of a matrix instruction.
    pub matrices: FxHashMap<String, String>,
    /// A key is one or more words, with spaces between them.
    pub words: FxHashMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitWords {
    /// What its mnemonics start with, before an underscore.
    pub prefix: String,
    pub title: String,
    #[serde(default)]
    pub memory: String,
    /// The groups in which its stems and qualifiers are looked up, in order.
    pub groups: Vec<String>,
    /// What holds for each of its instructions that has an address.
    pub note: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct TypeWords {
    /// With its article.
    pub one: String,
    pub many: String,
    #[serde(default)]
    pub widened: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    pub mnemonics: Vec<String>,
    pub on: Candidates,
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub stems: FxHashMap<String, String>,
    /// Words that add a sentence to any stem.
    #[serde(default)]
    pub qualifiers: FxHashMap<String, String>,
}

pub fn descriptions() -> &'static Descriptions {
    static TABLE: LazyLock<Descriptions> = LazyLock::new(|| table!("descriptions"));
    &TABLE
}
