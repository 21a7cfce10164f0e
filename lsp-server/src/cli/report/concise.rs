//! Diagnostics one a line, as compilers print them, and their count for each rule.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{Problem, printable};

pub fn write(output: &mut impl Write, problems: &[Problem]) -> io::Result<()> {
    problems.iter().try_for_each(|problem| {
        let place = problem.line_and_column().map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let (file, severity, rule) = (problem.file.display(), problem.severity.name(), problem.rule.name);
        writeln!(output, "{}", printable(&format!("{file}{place}: {severity}: {} [{rule}]", problem.message)))
    })
}

/// The commonest first.
pub fn write_statistics(output: &mut impl Write, problems: &[Problem]) -> io::Result<()> {
    let mut counts = BTreeMap::new();
    for problem in problems {
        *counts.entry((problem.severity, problem.rule.name)).or_insert(0_usize) += 1;
    }
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let width = rows.first().map_or(0, |(_, count)| count.to_string().len());
    rows.iter()
        .try_for_each(|((severity, rule), count)| writeln!(output, "{count:width$}  {:7}  {rule}", severity.name()))
}
