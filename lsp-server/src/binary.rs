//! Stands in for the analysis crate's binary reader until that is wired to the core.

use amdhsa_analysis::{Analysis, Options, Severity, rules::Rule};
use std::path::Path;

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

pub struct Binary;

pub struct Problem {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
}

impl Binary {
    pub fn read(_: &[u8]) -> Binary {
        Binary
    }
    pub fn absence(&self) -> Option<&'static str> {
        Some("binaries cannot be read yet")
    }
    pub fn check(&self, _: &Path, _: &Options) -> Vec<Problem> {
        Vec::new()
    }
    pub fn view(&self, _: usize, _: &Path, _: &Options) -> Result<Analysis, String> {
        Err("binaries cannot be read yet".into())
    }
    pub fn labels(&self) -> Vec<String> {
        Vec::new()
    }
}
