//! `check`: finds the files, checks them in parallel, and reports in a stable order.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use amdhsa_analysis::{FileId, Severity, binary};
use anyhow::bail;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

use super::input::{Input, Reader, STANDARD_INPUT};
use super::report::{self, Format, Problem, Summary};
use super::target::TargetFlags;
use super::walk::{self, Candidate};
use super::{Status, fix};
use crate::config::Settings;
use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Apply the fixes that cannot change a layout or a size
    #[arg(long)]
    fix: bool,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Verify types as strictly as llvm-readelf does
    #[arg(long)]
    strict: bool,
    /// Do not mention named files that hold no metadata
    #[arg(long, short)]
    quiet: bool,
    /// Treat standard input as this file, for its name, configuration and includes
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
}

/// What checking one file gave.
#[derive(Default)]
struct Outcome {
    problems: Vec<Problem>,
    /// It is AMDGPU code or metadata.
    relevant: bool,
    includes: Vec<PathBuf>,
    note: Option<String>,
    failure: Option<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    if arguments.fix && arguments.paths.iter().any(|path| path == Path::new(STANDARD_INPUT)) {
        bail!("--fix rewrites files, so it cannot take standard input");
    }
    let flags = Settings { strict: arguments.strict.then_some(true), ..arguments.target.settings() };
    let reader = Reader::new(flags, arguments.stdin_filename);
    let (candidates, mut failures) = walk::candidates(&arguments.paths);
    if candidates.len() > 1 {
        rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES).build_global()?;
    }
    // Every file is fixed before any is checked, since one may include another.
    let fixed = if arguments.fix { fix_files(&candidates, &reader) } else { 0 };
    let is_alone = candidates.len() == 1;
    let mut outcomes = for_each("Checking", &candidates, |candidate| check_file(candidate, &reader, is_alone));
    judge_includes_through_their_users(&candidates, &mut outcomes);

    let files = outcomes.iter().filter(|outcome| outcome.relevant).count();
    let mut problems = Vec::new();
    for outcome in outcomes {
        if let Some(note) = outcome.note.filter(|_| !arguments.quiet) {
            report::note(&note);
        }
        failures.extend(outcome.failure);
        problems.extend(outcome.problems);
    }
    // Files share includes, and a broken configuration.
    report::drop_repeats(&mut problems);
    let mut seen = HashSet::new();
    failures.retain(|failure| seen.insert(failure.clone()));

    let summary = Summary { problems: &problems, failures: &failures, files, fixed };
    match report::print(arguments.format, &summary).map_err(anyhow::Error::from) {
        Err(error) if !super::is_closed_pipe(&error) => Err(error),
        _ => Ok(status(&summary, arguments.deny_warnings)),
    }
}

fn status(summary: &Summary<'_>, deny_warnings: bool) -> Status {
    if !summary.failures.is_empty() {
        Status::Failed
    } else if summary.count(Severity::Error) > 0 || (deny_warnings && summary.count(Severity::Warning) > 0) {
        Status::Faults
    } else {
        Status::Clean
    }
}

fn fix_files(candidates: &[Candidate], reader: &Reader) -> usize {
    let results = for_each("Fixing", candidates, |candidate| {
        // A pipe can be read only once, and what cannot be read is reported by the check that follows.
        let is_wanted = candidate.path.is_file() && candidate.is_worth_reading();
        let input = is_wanted.then(|| reader.read(&candidate.path).ok()).flatten();
        input.map_or(Ok(0), |input| fix::rewrite(&input))
    });
    results.into_iter().filter_map(|result| result.map_err(|error| report::note(&format!("{error:#}"))).ok()).sum()
}

/// Runs `work` on every core, with a progress bar once it has taken long enough to want one.
fn for_each<T: Send>(verb: &'static str, candidates: &[Candidate], work: impl Fn(&Candidate) -> T + Sync) -> Vec<T> {
    const QUIET_START: Duration = Duration::from_millis(300);
    if let [only] = candidates {
        return vec![work(only)];
    }
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} files");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::hidden().with_style(style).with_message(verb);
    bar.set_length(candidates.len() as u64);
    let (start, on_terminal) = (Instant::now(), io::stderr().is_terminal());
    // Sizes differ widely, so that a thread must be free to take any one file.
    let results = candidates.par_iter().with_max_len(1).map(|candidate| {
        let result = work(candidate);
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

fn check_file(candidate: &Candidate, reader: &Reader, is_alone: bool) -> Outcome {
    if !candidate.is_worth_reading() {
        return Outcome::default();
    }
    let outcome = reader.read(&candidate.path).and_then(|input| match binary::is_binary(&input.bytes) {
        true => Ok(check_binary(&input)),
        false => check_source(candidate, input, is_alone),
    });
    let outcome = outcome.unwrap_or_else(|error| Outcome { failure: Some(format!("{error:#}")), ..Outcome::default() });
    Outcome { note: outcome.note.filter(|_| candidate.named), ..outcome }
}

fn check_source(candidate: &Candidate, input: Input, is_alone: bool) -> anyhow::Result<Outcome> {
    let is_text = !input.bytes.iter().take(64).any(|byte| *byte == 0);
    let note = format!("{} holds no AMDGPU metadata", input.path.display());
    let analysis = input.analyse();
    if !is_text && !analysis.is_relevant() && (candidate.named || files::has_extension(&candidate.path, &["s"])) {
        let path = analysis.sources().path(FileId::MAIN).display();
        bail!("cannot read {path}: it is neither a code object nor UTF-8 text; the assembler does not read UTF-16");
    }
    let sources = analysis.sources();
    let outcome = Outcome {
        problems: report::problems(&analysis, analysis.diagnostics()),
        relevant: analysis.is_relevant(),
        includes: sources.files().skip(1).map(|file| sources.path(file).to_owned()).collect(),
        note: (!analysis.has_metadata()).then_some(note),
        failure: None,
    };
    if is_alone {
        // The process is about to end, which frees the memory far sooner.
        std::mem::forget(analysis);
    }
    Ok(outcome)
}

fn check_binary(input: &Input) -> Outcome {
    let binary = binary::Binary::read(&input.bytes);
    if let Some(reason) = binary.absence() {
        return Outcome { note: Some(format!("{}: {reason}", input.path.display())), ..Outcome::default() };
    }
    let problems = binary.check(&input.path, &input.options).into_iter();
    let problems = problems.map(|problem| Problem::in_binary(&input.path, problem)).collect();
    Outcome { problems, relevant: true, ..Outcome::default() }
}

/// An `.inc` file is often a fragment, which makes sense only in the files that include it.
fn judge_includes_through_their_users(candidates: &[Candidate], outcomes: &mut [Outcome]) {
    let is_fragment = |candidate: &Candidate| files::has_extension(&candidate.path, &["inc"]);
    if !candidates.iter().any(is_fragment) {
        return;
    }
    let users = candidates.iter().zip(&*outcomes).filter(|(candidate, _)| !is_fragment(candidate));
    let written: HashSet<&PathBuf> = users.flat_map(|(_, outcome)| &outcome.includes).collect();
    let included: HashSet<PathBuf> = written.into_iter().map(|path| files::identity(path)).collect();
    for (candidate, outcome) in candidates.iter().zip(outcomes) {
        if is_fragment(candidate) && included.contains(&files::identity(&candidate.path)) {
            outcome.problems.clear();
            outcome.note = None;
        }
    }
}
