//! `check`: finds the files, checks them in parallel, and reports in a stable order.

mod baseline;
mod fix;
mod run;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use amdhsa_analysis::Severity;
use anyhow::bail;

use super::Status;
use super::input::{Reader, STANDARD_INPUT};
use super::report::{self, Format, Summary};
use super::target::TargetFlags;
use super::walk;
use crate::config::{Settings, values};
use baseline::Baseline;
use run::Run;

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
    /// Report only what this file, an earlier output of --format json, does not list
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Print a count for each rule, in place of the diagnostics
    #[arg(long)]
    statistics: bool,
    /// Set a rule to off, hint, warning or error
    #[arg(long = "rule", value_name = "NAME=LEVEL", value_parser = rule_level, value_delimiter = ',')]
    rules: Vec<(String, Option<Severity>)>,
    /// Verify types as strictly as llvm-readelf does
    #[arg(long)]
    strict: bool,
    /// Do not mention named files that hold no AMDGPU code or metadata
    #[arg(long, short)]
    quiet: bool,
    /// Treat standard input as this file, for its name, configuration and includes
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    if arguments.fix && arguments.paths.iter().any(|path| path == Path::new(STANDARD_INPUT)) {
        bail!("--fix rewrites files, so it cannot take standard input");
    }
    let mut baseline = arguments.baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    let flags =
        Settings { strict: arguments.strict.then_some(true), rules: arguments.rules, ..arguments.target.settings() };
    let reader = Reader::new(flags, arguments.stdin_filename);
    let (candidates, mut failures) = walk::candidates(&arguments.paths);
    super::threads::start(&candidates)?;
    let with_fingerprints = arguments.baseline.is_some() || matches!(arguments.format, Format::Json | Format::Sarif);
    let mut run = Run::check(&candidates, &reader, with_fingerprints, arguments.fix);
    if baseline.lacks_fingerprints() {
        report::note("the baseline has no fingerprints, so it goes by places and messages; record it again");
        baseline.recognise(run.problems());
    }
    let fixed = arguments.fix.then(|| run.fix(&baseline));
    let outcomes = run.finish();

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
    let in_baseline = problems.extract_if(.., |problem| baseline.has(problem)).count();
    let mut seen = HashSet::new();
    failures.retain(|failure| seen.insert(failure.clone()));

    let summary = Summary { problems: &problems, failures: &failures, files, fixed, in_baseline };
    match report::print(arguments.format, arguments.statistics, &summary).map_err(anyhow::Error::from) {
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

fn rule_level(text: &str) -> Result<(String, Option<Severity>), String> {
    let (name, level) = text.split_once('=').ok_or("expected NAME=LEVEL, as in arg-overlap=error")?;
    Ok((values::rule(name)?, values::level(level)?))
}
