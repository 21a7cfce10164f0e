//! Applies the safe fixes of a file until none is left, for `check --fix` and the editor's "fix all".
//!
//! The result proves itself. A fix after which its finding is still there, or near which a new error
//! appears, is withheld, and the work starts again without it.

mod history;
mod review;
mod safety;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_analysis::{Host, Options, TextEdit};
use anyhow::bail;

use history::History;
use review::{Candidate, Review};
pub use safety::{automatic_fix, withdraw_unsafe};

/// One fix can uncover another.
const MOST_ROUNDS: usize = 100;
const MOST_ATTEMPTS: usize = 5;

/// A rule's name, and where its finding starts in the original text.
pub type Finding = (&'static str, usize);

pub struct Fixer<'a> {
    /// See [`crate::files::identity`].
    pub identity: &'a Path,
    /// The files through which it is judged: itself, or those that include it, or both. All must want a fix.
    pub judges: &'a [(PathBuf, Options)],
    pub host: &'a dyn Host,
}

#[derive(Default)]
pub struct Fixed {
    pub text: Arc<String>,
    /// How many fixes were applied.
    pub count: usize,
    /// What turns the text that was given into `text`, as if that were the main file.
    pub edits: Vec<TextEdit>,
    /// The fixes that were not applied: the place of each in the text that was given, and the reason.
    pub withheld: Vec<(usize, String)>,
}

enum Attempt {
    Proved(Fixed),
    /// The findings whose fixes are to blame, with the reason.
    Failed(Vec<(Finding, String)>),
}

impl Fixer<'_> {
    /// Leaves the findings in `spared` as they are.
    pub fn fix_all(&self, text: &Arc<String>, mut spared: BTreeSet<Finding>) -> anyhow::Result<Fixed> {
        let original = Review::of(self, text)?;
        let mut withheld: Vec<_> = original.disputed.iter().map(|offset| (*offset, DISPUTED.to_owned())).collect();
        for _ in 0..MOST_ATTEMPTS {
            match self.attempt(text, &original, &spared)? {
                Attempt::Proved(fixed) => return Ok(Fixed { withheld, ..fixed }),
                Attempt::Failed(blamed) => {
                    let new = blamed.into_iter().filter(|(finding, _)| spared.insert(*finding));
                    withheld.extend(new.map(|((_, offset), reason)| (offset, reason)));
                }
            }
        }
        bail!("its fixes keep bringing new errors")
    }

    fn attempt(&self, text: &Arc<String>, original: &Review, spared: &BTreeSet<Finding>) -> anyhow::Result<Attempt> {
        let mut history = History::new(text.clone());
        let mut applied = BTreeMap::<Finding, Vec<String>>::new();
        let (mut latest, mut count) = (None, 0);
        for _ in 0..MOST_ROUNDS {
            let review: &Review = latest.as_ref().unwrap_or(original);
            let findings_at = |rule, offset| {
                let origin = history.origin(offset);
                (rule, origin.start)..=(rule, origin.end)
            };
            let stayed = review.findings.iter().filter_map(|(rule, offset, message)| {
                let (finding, _) = applied.range(findings_at(*rule, *offset)).find(|(_, it)| it.contains(message))?;
                Some((*finding, "it would not remove the problem".to_owned()))
            });
            let stayed: Vec<_> = stayed.collect();
            if !stayed.is_empty() {
                return Ok(Attempt::Failed(stayed));
            }

            let is_wanted = |fix: &&Candidate| spared.range(findings_at(fix.rule, fix.offset)).next().is_none();
            let chosen = compatible(review.candidates.iter().filter(is_wanted));
            if chosen.is_empty() {
                let blamed = blame(review.errors_not_in(original, &history), &applied);
                let (text, edits) = history.finish();
                let fixed = Fixed { text, count, edits, withheld: Vec::new() };
                return Ok(if blamed.is_empty() { Attempt::Proved(fixed) } else { Attempt::Failed(blamed) });
            }
            for fix in &chosen {
                applied.entry((fix.rule, history.origin(fix.offset).start)).or_default().push(fix.message.clone());
            }
            count += chosen.len();
            history.apply(chosen.into_iter().flat_map(|fix| fix.edits.clone()).collect())?;
            latest = Some(Review::of(self, history.text())?);
        }
        bail!("fixes were still left after {MOST_ROUNDS} rounds")
    }
}

const DISPUTED: &str = "not every file that reads this text wants it";

/// As many fixes as do not touch one another.
fn compatible<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Vec<&'a Candidate> {
    let (mut chosen, mut ends_by_start) = (Vec::new(), BTreeMap::new());
    for fix in candidates {
        let touches_another = |TextEdit { at, .. }: &TextEdit| {
            ends_by_start.range(..=at.end).next_back().is_some_and(|(_, end)| *end >= at.start)
        };
        if !fix.edits.iter().any(touches_another) {
            ends_by_start.extend(fix.edits.iter().map(|edit| (edit.at.start, edit.at.end)));
            chosen.push(fix);
        }
    }
    chosen
}

/// Lays each new error at the door of the nearest fix or, if it lies in another file, of them all.
fn blame(errors: Vec<(Option<usize>, &str)>, applied: &BTreeMap<Finding, Vec<String>>) -> Vec<(Finding, String)> {
    let reason = |message: &str| format!("it would bring a new error: {message}");
    if let Some((_, message)) = errors.iter().find(|(offset, _)| offset.is_none()) {
        return applied.keys().map(|finding| (*finding, reason(message))).collect();
    }
    let by_offset: BTreeMap<usize, Finding> = applied.keys().map(|finding| (finding.1, *finding)).collect();
    let nearest = |offset: usize| {
        let around = by_offset.range(..=offset).next_back().into_iter().chain(by_offset.range(offset..).next());
        around.min_by_key(|(at, _)| at.abs_diff(offset)).map(|(_, finding)| *finding)
    };
    errors.into_iter().filter_map(|(offset, message)| Some((nearest(offset?)?, reason(message)))).collect()
}
