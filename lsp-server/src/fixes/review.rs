//! What the judges of a file say about one version of its text.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_analysis::{Analysis, FileId, Host, Severity, TextEdit};

use super::history::{History, edit};
use super::{Fixer, automatic_fix, withdraw_unsafe};
use crate::files;

#[derive(Default)]
pub struct Review {
    /// The safe fixes that every judge offers.
    pub candidates: Vec<Candidate>,
    /// The places of those that only some offer.
    pub disputed: Vec<usize>,
    /// The rule, place and message of each diagnostic in the file.
    pub findings: Vec<(&'static str, usize, String)>,
    /// With their messages.
    errors: BTreeMap<Error, String>,
}

pub struct Candidate {
    pub rule: &'static str,
    pub offset: usize,
    pub message: String,
    pub edits: Vec<TextEdit>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Error {
    judge: usize,
    rule: &'static str,
    /// `None` for the file that is being fixed.
    file: Option<PathBuf>,
    offset: usize,
}

impl Review {
    pub fn of(fixer: &Fixer<'_>, text: &Arc<String>) -> io::Result<Review> {
        let (host, mut review) = (Overlay { fixer, text: text.clone() }, Review::default());
        for (judge, (path, options)) in fixer.judges.iter().enumerate() {
            let analysis = Analysis::new(path, host.read(path)?, options, &host);
            let offered = review.hear(judge, &analysis, fixer.identity);
            if judge == 0 {
                review.candidates = offered;
            } else {
                review.keep_agreed(&offered);
            }
        }
        review.disputed.sort_unstable();
        review.disputed.dedup();
        Ok(review)
    }

    /// Each with its place in the original, if it lies in the file that is being fixed.
    pub fn errors_not_in(&self, original: &Review, history: &History) -> Vec<(Option<usize>, &str)> {
        let if_new = |(error, message): (&Error, _)| {
            let origin = if error.file.is_none() { history.origin(error.offset) } else { error.offset..error.offset };
            let at = |offset| Error { offset, ..error.clone() };
            match original.errors.range(at(origin.start)..=at(origin.end)).next() {
                Some(_) => None,
                None => Some((error.file.is_none().then_some(origin.start), message)),
            }
        };
        self.errors.iter().map(|(error, message)| (error, message.as_str())).filter_map(if_new).collect()
    }

    /// Returns the fixes that this judge offers.
    fn hear(&mut self, judge: usize, analysis: &Analysis, identity: &Path) -> Vec<Candidate> {
        let sources = analysis.sources();
        let own: Vec<FileId> =
            sources.files().filter(|file| files::identity(sources.path(*file)) == identity).collect();
        let mut offered = Vec::new();
        for diagnostic in withdraw_unsafe(analysis, analysis.all_diagnostics()) {
            let (rule, offset, is_own) = (diagnostic.rule.name, diagnostic.at.start, own.contains(&diagnostic.at.file));
            if diagnostic.severity == Severity::Error {
                let file = (!is_own).then(|| sources.path(diagnostic.at.file).to_owned());
                self.errors.insert(Error { judge, rule, file, offset }, diagnostic.message.clone());
            }
            if !is_own {
                continue;
            }
            if let Some(fix) = automatic_fix(&diagnostic) {
                let edits = fix.edits.iter().map(|it| edit(it.at.range(), &it.text));
                offered.push(Candidate { rule, offset, message: diagnostic.message.clone(), edits: edits.collect() });
            }
            self.findings.push((rule, offset, diagnostic.message));
        }
        offered
    }

    fn keep_agreed(&mut self, offered: &[Candidate]) {
        let key = |fix: &Candidate| fix.edits.iter().map(|edit| (edit.at, edit.text.clone())).collect::<Vec<_>>();
        let edits_of = |fixes: &[Candidate]| fixes.iter().map(key).collect::<HashSet<_>>();
        let (ours, theirs) = (edits_of(&self.candidates), edits_of(offered));
        let only_ours = self.candidates.extract_if(.., |fix| !theirs.contains(&key(fix)));
        self.disputed.extend(only_ours.map(|fix| fix.offset));
        self.disputed.extend(offered.iter().filter(|fix| !ours.contains(&key(fix))).map(|fix| fix.offset));
    }
}

/// The world as it would be once the file had this text.
struct Overlay<'a> {
    fixer: &'a Fixer<'a>,
    text: Arc<String>,
}

impl Host for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        if files::identity(path) == self.fixer.identity { Ok(self.text.clone()) } else { self.fixer.host.read(path) }
    }

    fn lends_all_cores(&self) -> bool {
        self.fixer.host.lends_all_cores()
    }
}
