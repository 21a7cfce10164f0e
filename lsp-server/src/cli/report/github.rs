//! Diagnostics as workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};
use std::path::Path;

use amdhsa_analysis::Severity;

use super::place::portable;
use super::{Problem, Summary, printable};
use crate::files;

pub fn write(output: &mut impl Write, summary: &Summary<'_>) -> io::Result<()> {
    // GitHub finds a file from the root of the checkout, whatever folder the step runs in.
    let root = std::env::var_os("GITHUB_WORKSPACE").filter(|root| !root.is_empty());
    let root = root.map(|root| files::identity(Path::new(&root)));
    summary.problems.iter().try_for_each(|problem| writeln!(output, "{}", annotation(problem, root.as_deref())))?;
    summary.failures.iter().try_for_each(|failure| writeln!(output, "::error title=amdhsa-lsp::{}", data(failure)))
}

fn annotation(problem: &Problem, root: Option<&Path>) -> String {
    let command = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "notice",
    };
    let file = portable(&problem.file, root);
    let mut properties = format!("title={},file={}", problem.rule.name, property(&file));
    // The log shows the message alone, so it repeats the place.
    let mut message = file;
    if let Some(at) = &problem.at {
        properties += &format!(",line={},endLine={}", at.start.line, at.end.line);
        // GitHub takes columns only within one line.
        if at.start.line == at.end.line {
            properties += &format!(",col={},endColumn={}", at.start.column, at.end.column);
        }
        message += &format!(":{}:{}", at.start.line, at.start.column);
    }
    message += &format!(": {}", problem.message);
    for label in &problem.labels {
        message += &format!("\n{}:{}: {}", portable(&label.at.file, root), label.at.start.line, label.message);
    }
    format!("::{command} {properties}::{}", data(&message))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
