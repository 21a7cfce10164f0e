//! The AMDGPU directives that stand outside any block, from `top-level.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{newest_llvm, oldest_llvm};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TopLevelDirective {
    pub name: String,
    /// Its operands, for a signature line.
    #[serde(default)]
    pub operands: String,
    /// The directive that closes the block it opens.
    pub end: Option<String>,
    #[serde(default = "oldest_llvm")]
    pub since_llvm: u8,
    /// The last LLVM that knows it.
    #[serde(default = "newest_llvm")]
    pub until_llvm: u8,
    /// The numbers that it takes, if they are few, each with the first LLVM that takes it.
    #[serde(default)]
    pub values: Vec<(i64, u8)>,
    /// Whether it belongs to code object V2.
    #[serde(default)]
    pub v2: bool,
    /// What it means, in Markdown.
    pub doc: String,
}

pub fn top_level_directives() -> &'static [TopLevelDirective] {
    static TABLE: LazyLock<Vec<TopLevelDirective>> = LazyLock::new(|| table!("top-level"));
    &TABLE
}

/// The directive with this name, or the one whose block this name closes.
pub fn top_level_directive(name: &str) -> Option<&'static TopLevelDirective> {
    top_level_directives().iter().find(|directive| directive.name == name || directive.end.as_deref() == Some(name))
}
