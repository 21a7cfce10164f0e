//! Turns the paths that `check` was given into the files to check.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use amdhsa_analysis::binary;

use super::input::STANDARD_INPUT;
use crate::files;

pub struct Candidate {
    pub path: PathBuf,
    /// The user named it, rather than a folder that holds it.
    pub named: bool,
}

/// The files in the order of `paths`, and by name within a folder, and the folders that could not be listed.
pub fn candidates(paths: &[PathBuf]) -> (Vec<Candidate>, Vec<String>) {
    let (mut found, mut failures) = (Vec::new(), Vec::new());
    for path in paths {
        if path == Path::new(STANDARD_INPUT) || !path.is_dir() {
            found.push(Candidate { path: path.clone(), named: true });
            continue;
        }
        for entry in files::walk(path) {
            match entry {
                Ok(path) => found.push(Candidate { path, named: false }),
                Err(error) => failures.push(format!("cannot read {error}")),
            }
        }
    }
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        found.retain(|candidate| seen.insert(files::absolute(&candidate.path)));
    }
    (found, failures)
}

impl Candidate {
    /// In a folder, sources go by their extension and binaries by their first bytes.
    pub fn is_worth_reading(&self) -> bool {
        let is_binary = || match File::open(&self.path).and_then(files::head) {
            Ok(head) => binary::is_binary(&head),
            Err(_) => files::has_extension(&self.path, &["co", "hsaco"]),
        };
        self.named || files::has_source_name(&self.path) || is_binary()
    }
}
