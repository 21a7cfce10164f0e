//! Turns the paths that a command was given into the files to read.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use amdhsa_analysis::binary;

use crate::cli::input::STANDARD_INPUT;
use crate::files;

pub struct Candidate {
    pub path: PathBuf,
    /// The user named it, rather than a folder that holds it.
    pub named: bool,
    identity: OnceLock<PathBuf>,
}

/// The files in the order of `paths`, and by name within a folder, and the folders that could not be listed.
pub fn candidates(paths: &[PathBuf]) -> (Vec<Candidate>, Vec<String>) {
    let (mut found, mut failures) = (Vec::new(), Vec::new());
    for path in paths {
        if path == Path::new(STANDARD_INPUT) || !path.is_dir() {
            found.push(Candidate { path: path.clone(), named: true, identity: OnceLock::new() });
            continue;
        }
        for entry in files::walk(path) {
            match entry {
                Ok(path) => found.push(Candidate { path, named: false, identity: OnceLock::new() }),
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
    /// See [`files::identity`].
    pub fn identity(&self) -> &Path {
        self.identity.get_or_init(|| files::identity(&self.path))
    }

    /// Whether it is a failure if this is neither text nor a known binary. A hook names every YAML file, ours or not.
    pub fn must_be_text(&self) -> bool {
        let has_extension = |extensions| files::has_extension(&self.path, extensions);
        has_extension(&["s"]) || (self.named && !has_extension(&["yaml", "yml", "json"]))
    }

    /// In a folder, sources go by their extension and binaries by their first bytes.
    pub fn is_worth_reading(&self) -> bool {
        let is_binary = || match File::open(&self.path).and_then(files::head) {
            Ok(head) => binary::is_binary(&head),
            Err(_) => files::has_extension(&self.path, &["co", "hsaco"]),
        };
        self.named || files::has_source_name(&self.path) || is_binary()
    }
}
