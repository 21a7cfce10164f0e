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
    /// The one system under which the assembler takes it.
    pub only_under: Option<Os>,
    /// Whether `until_llvm` and `v2` hold only under HSA.
    #[serde(default)]
    pub lasts_outside_hsa: bool,
    /// What it means, in Markdown.
    pub doc: String,
}

/// The third part of a triple: the runtime or driver that loads the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Os {
    #[default]
    Amdhsa,
    Amdpal,
    Mesa3d,
    Unknown,
}

impl Os {
    pub const ALL: [Os; 4] = [Os::Amdhsa, Os::Amdpal, Os::Mesa3d, Os::Unknown];

    pub fn named(name: &str) -> Option<Os> {
        Os::ALL.into_iter().find(|os| os.name() == name || (name.is_empty() && *os == Os::Unknown))
    }

    pub fn name(self) -> &'static str {
        match self {
            Os::Amdhsa => "amdhsa",
            Os::Amdpal => "amdpal",
            Os::Mesa3d => "mesa3d",
            Os::Unknown => "unknown",
        }
    }

    /// The triple that builds for it usually pass.
    pub fn triple(self) -> &'static str {
        match self {
            Os::Amdhsa => "amdgcn-amd-amdhsa",
            Os::Amdpal => "amdgcn-amd-amdpal",
            Os::Mesa3d => "amdgcn-mesa-mesa3d",
            Os::Unknown => "amdgcn-unknown-unknown",
        }
    }
}

impl TopLevelDirective {
    /// Whether it has ended with code object V2, for a build under this system.
    pub fn is_v2_under(&self, os: Os) -> bool {
        self.v2 && (os == Os::Amdhsa || !self.lasts_outside_hsa)
    }
}

pub fn top_level_directives() -> &'static [TopLevelDirective] {
    static TABLE: LazyLock<Vec<TopLevelDirective>> = LazyLock::new(|| table!("top-level"));
    &TABLE
}

/// The directive with this name, or the one whose block this name closes.
pub fn top_level_directive(name: &str) -> Option<&'static TopLevelDirective> {
    top_level_directives().iter().find(|directive| directive.name == name || directive.end.as_deref() == Some(name))
}
