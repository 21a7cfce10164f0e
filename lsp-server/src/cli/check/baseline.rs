//! `--baseline`: the problems that an earlier run reported, which this one passes over.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde::Deserialize;

use crate::cli::input::unreadable;
use crate::cli::report::Problem;
use crate::files;

#[derive(Default)]
pub struct Baseline {
    fingerprints: HashSet<String>,
    /// The entries of release 0.1.0, which wrote no fingerprints, by the identity of their file.
    without: HashMap<PathBuf, Vec<Entry>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Record {
    Fingerprinted { fingerprint: String },
    Plain(Entry),
}

#[derive(Deserialize)]
struct Entry {
    file: PathBuf,
    line: Option<usize>,
    column: Option<usize>,
    rule: String,
    message: String,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Baseline> {
        let bytes = files::read(path).map_err(|error| unreadable(path, &error))?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let records: Vec<Record> = serde_json::from_slice(json).map_err(|error| {
            let path = path.display();
            let error = if error.is_data() { "it is no list of problems".to_owned() } else { error.to_string() };
            anyhow!(
                "{path} is not a baseline: {error}; make one with `amdhsa-lsp check --format json > {path}`, in UTF-8"
            )
        })?;
        let mut baseline = Baseline::default();
        for record in records {
            match record {
                Record::Fingerprinted { fingerprint } => drop(baseline.fingerprints.insert(fingerprint)),
                Record::Plain(entry) => baseline.without.entry(files::identity(&entry.file)).or_default().push(entry),
            }
        }
        Ok(baseline)
    }

    pub fn lacks_fingerprints(&self) -> bool {
        !self.without.is_empty()
    }

    /// Each entry without a fingerprint takes that of one problem of its file and rule: at its place, or else
    /// with its message.
    pub fn recognise<'a>(&mut self, problems: impl Iterator<Item = &'a Problem> + Clone) {
        let at_its_place = |entry: &Entry, problem: &Problem| entry.line.zip(entry.column) == problem.line_and_column();
        let with_its_message = |entry: &Entry, problem: &Problem| entry.message == problem.message;
        for agrees in [at_its_place, with_its_message] {
            for problem in problems.clone() {
                let Some(entries) = self.without.get_mut(&*problem.identity) else { continue };
                let found = entries.iter().position(|entry| entry.rule == problem.rule.name && agrees(entry, problem));
                if let Some(index) = found
                    && self.fingerprints.insert(problem.fingerprint.clone())
                {
                    entries.swap_remove(index);
                }
            }
        }
    }

    /// Past a limit anything may hide, so that is always reported.
    pub fn has(&self, problem: &Problem) -> bool {
        problem.rule.name != "limit-exceeded" && self.fingerprints.contains(&problem.fingerprint)
    }
}
