//! What the caller tells an analysis: how the file is built, and how to reach its includes.

use std::collections::BTreeMap;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_schemas::{NEWEST_LLVM, OLDEST_LLVM};

use crate::origin::Origins;
use crate::target::{Target, Triple};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The assembler would reject the file.
    Error,
    /// It assembles, but can misbehave, or part of it is ignored.
    Warning,
    /// Harmless, stale or unusual.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "hint",
        }
    }
}

/// The assemblers that can be imitated. The last is the default.
pub const LLVM_VERSIONS: RangeInclusive<u8> = OLDEST_LLVM..=NEWEST_LLVM;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub triple: Option<Triple>,
    pub mcpu: Option<String>,
    /// Features such as `+xnack`.
    pub mattr: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    /// Assembler symbols. Of two with one name, the later wins.
    pub defsyms: Vec<(String, i64)>,
    /// C preprocessor macros, for `.S` files. Of two with one name, the later wins.
    pub defines: Vec<(String, String)>,
    pub llvm: Option<u8>,
    /// The bytes of LDS that a launch adds to each work-group.
    pub lds: Option<u32>,
    /// Verify as `llvm-readelf` does, with no conversion from strings.
    pub strict: bool,
    /// Severities by rule name. `None` turns the rule off.
    pub rules: BTreeMap<String, Option<Severity>>,
    pub origins: Origins,
}

impl Options {
    /// Joins the flags and a file's own target ID. The flags win.
    pub fn target(&self, id: Option<&str>) -> Target {
        let target = Target::resolve(self.mcpu.as_deref(), &self.mattr, id);
        Target { os: self.triple.as_ref().map(|triple| triple.os).or(target.os), ..target }
    }

    /// The assembler that judges V3+ sources.
    pub fn llvm_version(&self) -> u8 {
        self.llvm.unwrap_or(NEWEST_LLVM)
    }
}

/// The analysis's only way to the world outside.
pub trait Host: Sync {
    /// Reads an included file. `NotFound` moves the search on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Arc<String>>;

    /// Whether a large file may be spread over all cores. Memory that other threads allocate is
    /// slow to be used again, so a program that lives long says no.
    fn lends_all_cores(&self) -> bool {
        true
    }

    /// Once this is true the analysis ends early, and its result must be thrown away.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// A fixed set of files in memory, each a path and a text.
impl<const N: usize> Host for [(&str, &str); N] {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        let file = self.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| Arc::new(text.to_string())).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
