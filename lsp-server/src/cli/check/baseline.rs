//! `--baseline`: the problems that an earlier run reported, which this one passes over.

use std::collections::HashSet;
use std::path::Path;

use anyhow::anyhow;
use serde::Deserialize;

use crate::cli::input::unreadable;
use crate::cli::report::Problem;
use crate::files;

#[derive(Default)]
pub struct Baseline(HashSet<String>);

#[derive(Deserialize)]
struct Entry {
    fingerprint: String,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Baseline> {
        let bytes = files::read(path).map_err(|error| unreadable(path, &error))?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let entries: Vec<Entry> = serde_json::from_slice(json).map_err(|error| {
            let path = path.display();
            anyhow!(
                "{path} is not a baseline: {error}; make one with `amdhsa-lsp check --format json > {path}`, in UTF-8"
            )
        })?;
        Ok(Baseline(entries.into_iter().map(|entry| entry.fingerprint).collect()))
    }

    /// Past a limit anything may hide, so that is always reported.
    pub fn has(&self, problem: &Problem) -> bool {
        problem.rule.name != "limit-exceeded" && self.0.contains(&problem.fingerprint)
    }
}
