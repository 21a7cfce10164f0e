//! Checks the files, in parallel, and knows which of them include which.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use amdhsa_analysis::workspace::IncludeGraph;
use amdhsa_analysis::{Language, binary};
use anyhow::bail;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

use super::baseline::Baseline;
use super::fix;
use crate::cli::input::{Input, Reader};
use crate::cli::report::{self, Problem};
use crate::cli::walk::Candidate;
use crate::files;

pub struct Run<'a> {
    candidates: &'a [Candidate],
    reader: &'a Reader,
    /// Whether problems need their fingerprints, which take time.
    with_fingerprints: bool,
    /// Whether fixes are still to come, which need the memory of the first check.
    will_fix: bool,
    /// One for each candidate.
    outcomes: Vec<Outcome>,
    /// The users are indexes of candidates.
    graph: IncludeGraph<usize>,
}

/// What checking one file gave.
#[derive(Default)]
pub struct Outcome {
    pub problems: Vec<Problem>,
    /// It is AMDGPU code or metadata.
    pub relevant: bool,
    pub note: Option<String>,
    pub failure: Option<String>,
    /// Their identities.
    includes: Vec<PathBuf>,
    is_bare_code: bool,
    /// It was not read on its own, but only as part of the files that include it.
    is_judged_by_users: bool,
}

impl<'a> Run<'a> {
    pub fn check(candidates: &'a [Candidate], reader: &'a Reader, with_fingerprints: bool, will_fix: bool) -> Run<'a> {
        let outcomes = candidates.iter().map(|_| Outcome::default()).collect();
        let mut run = Run { candidates, reader, with_fingerprints, will_fix, outcomes, graph: IncludeGraph::default() };
        // An `.inc` file is often a fragment, which makes sense only in the files that include it.
        let is_fragment = |index: &usize| Language::of(run.path(*index), "") == Language::AssemblyFragment;
        let (fragments, wholes): (Vec<_>, Vec<_>) = (0..candidates.len()).partition(is_fragment);
        run.check_some(&wholes);
        let (used, unused): (Vec<_>, Vec<_>) = fragments.into_iter().partition(|index| !run.users(*index).is_empty());
        let is_part = |index: &usize| run.outcomes[*index].is_bare_code && run.has_whole_user(*index);
        let parts: Vec<_> = wholes.into_iter().filter(is_part).collect();
        for index in used.into_iter().chain(parts) {
            run.outcomes[index] = Outcome { relevant: true, is_judged_by_users: true, ..Outcome::default() };
        }
        run.check_some(&unused);
        run
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> + Clone {
        self.outcomes.iter().flat_map(|outcome| &outcome.problems)
    }

    /// Applies the safe fixes of the problems that would be shown, checks again, and returns how many there were.
    pub fn fix(&mut self, baseline: &Baseline) -> usize {
        let (mut due, mut spared) = (BTreeSet::new(), HashMap::<usize, BTreeSet<_>>::new());
        let by_identity = self.by_identity();
        for problem in self.problems() {
            let Some(index) = by_identity.get(&*problem.identity).copied() else { continue };
            if baseline.has(problem) {
                spared.entry(index).or_default().insert((problem.rule.name, problem.offset));
            } else if problem.fixable {
                due.insert(index);
            }
        }
        let rewrite = |index: usize| {
            let judges = self.judges(index).into_iter().map(|judge| self.path(judge)).collect();
            let spared = spared.get(&index).cloned().unwrap_or_default();
            fix::rewrite(&fix::Task { path: self.path(index), judges, spared }, self.reader)
        };
        // A fix is proved against the other files as they stand, so includes take turns, and go first.
        let (shared, others): (Vec<_>, Vec<_>) = due.iter().partition(|index| !self.users(**index).is_empty());
        let mut counts: Vec<usize> = shared.iter().copied().map(rewrite).collect();
        counts.extend(for_each("Fixing", &others, rewrite));

        let changed = shared.iter().chain(&others).zip(&counts).filter(|(_, count)| **count > 0);
        let stale: BTreeSet<usize> = changed.flat_map(|(index, _)| self.judges(*index)).collect();
        self.will_fix = false;
        self.check_some(&Vec::from_iter(stale));
        counts.iter().sum()
    }

    pub fn finish(mut self) -> Vec<Outcome> {
        let mut fixable = self.outcomes.iter_mut().flat_map(|it| &mut it.problems).filter(|it| it.fixable).peekable();
        if fixable.peek().is_some() {
            // An include is fixed only if it is itself among the files.
            let checked: BTreeSet<_> = self.candidates.iter().map(Candidate::identity).collect();
            fixable.for_each(|problem| problem.fixable = checked.contains(&*problem.identity));
        }
        self.outcomes
    }

    fn check_some(&mut self, indexes: &[usize]) {
        let outcomes = for_each("Checking", indexes, |index| self.check_file(&self.candidates[index]));
        for (index, outcome) in indexes.iter().zip(outcomes) {
            self.graph.record(*index, outcome.includes.iter().cloned());
            self.outcomes[*index] = outcome;
        }
    }

    fn path(&self, index: usize) -> &'a Path {
        &self.candidates[index].path
    }

    /// Of several links to one file, the first.
    fn by_identity(&self) -> HashMap<&'a Path, usize> {
        self.candidates.iter().enumerate().rev().map(|(index, candidate)| (candidate.identity(), index)).collect()
    }

    fn users(&self, index: usize) -> Vec<usize> {
        self.graph.users(self.candidates[index].identity()).copied().filter(|user| *user != index).collect()
    }

    fn has_whole_user(&self, index: usize) -> bool {
        self.users(index).into_iter().any(|user| !self.outcomes[user].is_bare_code)
    }

    fn judges(&self, index: usize) -> Vec<usize> {
        let itself = Some(index).filter(|_| !self.outcomes[index].is_judged_by_users);
        itself.into_iter().chain(self.users(index)).collect()
    }

    fn check_file(&self, candidate: &Candidate) -> Outcome {
        if !candidate.is_worth_reading() {
            return Outcome::default();
        }
        let outcome = self.reader.read(&candidate.path).and_then(|input| match binary::is_binary(&input.bytes) {
            true => Ok(check_binary(&input)),
            false => self.check_source(candidate, input),
        });
        let failed = |error| Outcome { failure: Some(format!("{error:#}")), ..Outcome::default() };
        let outcome = outcome.unwrap_or_else(failed);
        Outcome { note: outcome.note.filter(|_| candidate.named), ..outcome }
    }

    fn check_source(&self, candidate: &Candidate, input: Input) -> anyhow::Result<Outcome> {
        let (path, why_not_text) = (input.path.clone(), input.why_not_text());
        let analysis = input.analyse();
        if let Some(reason) = why_not_text.filter(|_| !analysis.is_relevant() && candidate.must_be_text()) {
            bail!("cannot read {}: {reason}", path.display());
        }
        let sources = analysis.sources();
        let includes = sources.files().skip(1).filter(|_| analysis.is_relevant());
        let mut problems = report::problems(&analysis, analysis.diagnostics());
        if self.with_fingerprints {
            report::fingerprint(&mut problems, Some(&analysis));
        }
        let outcome = Outcome {
            problems,
            relevant: analysis.is_relevant(),
            includes: includes.map(|file| files::identity(sources.path(file))).collect(),
            is_bare_code: analysis.is_bare_code(),
            note: (!analysis.is_relevant()).then(|| format!("{} holds no AMDGPU metadata", path.display())),
            ..Outcome::default()
        };
        if self.candidates.len() == 1 && !self.will_fix {
            // The process is about to end, which frees the memory far sooner.
            std::mem::forget(analysis);
        }
        Ok(outcome)
    }
}

fn check_binary(input: &Input) -> Outcome {
    let binary = binary::Binary::read(&input.bytes);
    if let Some(reason) = binary.absence() {
        return Outcome { note: Some(format!("{}: {reason}", input.path.display())), ..Outcome::default() };
    }
    let problems = binary.check(&input.path, &input.options).into_iter();
    let mut problems: Vec<_> = problems.map(|problem| Problem::in_binary(&input.path, problem)).collect();
    report::fingerprint(&mut problems, None);
    Outcome { problems, relevant: true, ..Outcome::default() }
}

/// Runs `work` on every core, with a progress bar once it has taken long enough to want one.
fn for_each<T: Send>(verb: &'static str, indexes: &[usize], work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    const QUIET_START: Duration = Duration::from_millis(300);
    if indexes.len() <= 1 {
        return indexes.iter().copied().map(work).collect();
    }
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} files");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::hidden().with_style(style).with_message(verb);
    bar.set_length(indexes.len() as u64);
    let (start, on_terminal) = (Instant::now(), io::stderr().is_terminal());
    // Sizes differ widely, so that a thread must be free to take any one file.
    let results = indexes.par_iter().with_max_len(1).map(|index| {
        let result = work(*index);
        if on_terminal && bar.is_hidden() && start.elapsed() > QUIET_START {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
        result
    });
    let results = results.collect();
    bar.finish_and_clear();
    results
}
