//! Prints diagnostics, in each of the formats, from a form that no longer needs the analysis.

mod concise;
mod fingerprint;
mod github;
mod human;
mod json;
mod place;
mod sarif;

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_analysis::rules::Rule;
use amdhsa_analysis::text;
use amdhsa_analysis::{Analysis, Diagnostic, FileId, Fix, Label, Severity, TextEdit, binary};

pub use fingerprint::fingerprint;
pub use human::{complain, note};
use place::{Place, Places};

use crate::{files, fixes};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts, for a terminal
    Human,
    /// One line for each diagnostic, as a compiler prints it
    Concise,
    /// One array, with an entry for each diagnostic
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// A diagnostic with its lines and columns worked out.
pub struct Problem {
    pub rule: &'static Rule,
    severity: Severity,
    pub message: String,
    file: PathBuf,
    /// See [`files::identity`].
    pub identity: Arc<Path>,
    file_id: FileId,
    pub offset: usize,
    /// `None` in a binary.
    at: Option<Place>,
    labels: Vec<Label<Place>>,
    fixes: Vec<Fix<Place>>,
    /// `--fix` would mend it.
    pub fixable: bool,
    /// Empty until [`fingerprint`] gives it one.
    pub fingerprint: String,
}

impl Problem {
    pub fn in_binary(file: &Path, binary::Problem { rule, severity, message }: binary::Problem) -> Problem {
        Problem {
            rule,
            severity,
            message,
            file: files::without_dots(file),
            identity: files::identity(file).into(),
            file_id: FileId::MAIN,
            offset: 0,
            at: None,
            labels: Vec::new(),
            fixes: Vec::new(),
            fixable: false,
            fingerprint: String::new(),
        }
    }

    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.at.as_ref().map(|at| (at.start.line, at.start.column))
    }
}

/// The result of a whole run.
pub struct Summary<'a> {
    pub problems: &'a [Problem],
    /// Why some files could not be checked.
    pub failures: &'a [String],
    pub files: usize,
    /// `None` without `--fix`.
    pub fixed: Option<usize>,
    /// How many problems are left out, since the baseline has them.
    pub in_baseline: usize,
}

impl Summary<'_> {
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }
}

/// Only the chosen format goes to standard output, so that a program can read it.
pub fn print(format: Format, with_statistics: bool, summary: &Summary<'_>) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    let is_for_people = matches!(format, Format::Human | Format::Concise);
    let printed = match format {
        _ if with_statistics && is_for_people => concise::write_statistics(&mut output, summary.problems),
        Format::Concise => concise::write(&mut output, summary.problems),
        Format::Human => human::write(&mut anstream::stdout(), summary.problems),
        Format::Json => json::write(&mut output, summary.problems),
        Format::Sarif => sarif::write(&mut output, summary),
        Format::Github => github::write(&mut output, summary),
    };
    let printed = printed.and_then(|()| output.flush());
    summary.failures.iter().for_each(|failure| complain(failure));
    printed?;
    if with_statistics && !is_for_people {
        concise::write_statistics(&mut io::stderr(), summary.problems)?;
    }
    match format {
        Format::Human => writeln!(output, "{}", human::closing_line(summary)).and_then(|()| output.flush()),
        _ => writeln!(io::stderr(), "{}", human::closing_line(summary)),
    }
}

/// Prints on standard error.
pub fn print_problems(problems: &[Problem]) -> io::Result<()> {
    human::write(&mut anstream::stderr(), problems)
}

/// For a command that refuses input with errors.
pub fn errors(analysis: &Analysis) -> Vec<Problem> {
    let mut errors = analysis.diagnostics();
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    problems(analysis, errors)
}

pub fn problems(analysis: &Analysis, diagnostics: Vec<Diagnostic>) -> Vec<Problem> {
    let diagnostics = fixes::withdraw_unsafe(analysis, diagnostics);
    let locations = diagnostics.iter().flat_map(|diagnostic| {
        let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.at);
        diagnostic.labels.iter().map(|label| label.at).chain(edits).chain([diagnostic.at])
    });
    let places = Places::new(analysis.sources(), locations);
    let label = |label: Label| Label { at: places.quoted(label.at), message: label.message };
    let edit = |edit: TextEdit| TextEdit { at: places.bare(edit.at), text: edit.text };
    let fix = |fix: Fix| Fix {
        title: fix.title,
        safe: fix.safe,
        respells: fix.respells,
        retargets: fix.retargets,
        edits: fix.edits.into_iter().map(edit).collect(),
    };
    let problem = |diagnostic: Diagnostic| {
        let at = places.quoted(diagnostic.at);
        Problem {
            fixable: fixes::automatic_fix(&diagnostic).is_some(),
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            message: text::readable(&diagnostic.message).into_owned(),
            identity: places.identity(diagnostic.at.file),
            file_id: diagnostic.at.file,
            offset: diagnostic.at.start,
            fingerprint: String::new(),
            file: at.file.to_path_buf(),
            at: Some(at),
            labels: diagnostic.labels.into_iter().map(label).collect(),
            fixes: diagnostic.fixes.into_iter().map(fix).collect(),
        }
    };
    diagnostics.into_iter().map(problem).collect()
}

/// Keeps the first report of each fault, by whatever path its file was reached.
pub fn drop_repeats(problems: &mut Vec<Problem>) {
    let mut seen = HashSet::new();
    problems.retain(|problem| {
        let Some(at) = &problem.at else { return true };
        seen.insert((
            problem.identity.clone(),
            at.start,
            at.end,
            problem.rule.name,
            problem.severity,
            problem.message.clone(),
        ))
    });
}

/// Text that cannot move a terminal's cursor, change its colours or reorder what it shows.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let escaped = |character| match is_unprintable(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(escaped).collect()
}

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
