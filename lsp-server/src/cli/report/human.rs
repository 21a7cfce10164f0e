//! Diagnostics for a person at a terminal, in the manner of rustc.

use std::io::{self, Write};

use amdhsa_analysis::Severity;
use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::place::Place;
use super::{Problem, Summary, printable};

/// `output` takes the colours out where they are not wanted.
pub fn write(output: &mut impl Write, problems: &[Problem]) -> io::Result<()> {
    let renderer = Renderer::styled();
    problems.iter().try_for_each(|problem| output.write_all((renderer.render(&[group(problem)]) + "\n\n").as_bytes()))
}

pub fn complain(message: &str) {
    say(Level::ERROR, message);
}

pub fn note(message: &str) {
    say(Level::NOTE, message);
}

fn say(level: Level<'_>, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    let title = Group::with_title(level.primary_title(lines.join("\n")));
    // With standard error gone, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[title]));
}

fn group(problem: &Problem) -> Group<'_> {
    let level = match problem.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let group = Group::with_title(level.primary_title(printable(&problem.message)).id(problem.rule.name));
    let path = Origin::path(printable(&problem.file.to_string_lossy()).into_owned());
    let Some(at) = &problem.at else { return group.element(path) };
    let help = problem.fixes.iter().map(|fix| Level::HELP.message(printable(&fix.title)));
    group.element(path.line(at.start.line).char_column(at.start.column)).elements(excerpts(problem, at)).elements(help)
}

/// One excerpt for each line that is marked: those of the problem's own file in their order, then the others.
fn excerpts<'a>(problem: &'a Problem, at: &'a Place) -> Vec<Element<'a>> {
    let labels = problem.labels.iter().map(|label| {
        (&label.at, AnnotationKind::Context.span(label.at.excerpt.marked.clone()).label(printable(&label.message)))
    });
    let mut marks: Vec<(&Place, Annotation<'_>)> = labels.collect();
    marks.insert(0, (at, AnnotationKind::Primary.span(at.excerpt.marked.clone())));
    marks.sort_by_key(|(place, _)| if place.file == at.file { place.start.line } else { usize::MAX });

    let line_of = |place: &'a Place| (&place.file, place.start.line, &place.excerpt.text);
    let mut elements = Vec::new();
    for on_line in marks.chunk_by(|(first, _), (second, _)| line_of(first) == line_of(second)) {
        let Some((place, _)) = on_line.first() else { continue };
        if place.file != at.file {
            let path = Origin::path(printable(&place.file.to_string_lossy()).into_owned());
            elements.push(path.line(place.start.line).char_column(place.start.column).into());
        }
        let snippet = Snippet::source(&place.excerpt.text).line_start(place.start.line);
        elements.push(snippet.annotations(on_line.iter().map(|(_, mark)| mark.clone())).into());
    }
    elements
}

pub fn closing_line(summary: &Summary<'_>) -> String {
    let counts =
        [Severity::Error, Severity::Warning, Severity::Hint].map(|severity| (severity, summary.count(severity)));
    let counts =
        counts.iter().filter(|(_, count)| *count > 0).map(|(severity, count)| counted(*count, severity.name()));
    let found = counts.collect::<Vec<_>>().join(", ");
    let mut line = match (summary.files, found.as_str()) {
        (0, "") if summary.failures.is_empty() => "Found no AMDGPU metadata to check.".to_owned(),
        (0, "") => "Checked no files.".to_owned(),
        (files, "") => format!("Checked {}: no problems.", counted(files, "file")),
        (files, _) => format!("Checked {}: {found}.", counted(files, "file")),
    };
    if summary.files > 0 && !summary.failures.is_empty() {
        line += " Others could not be checked.";
    }
    if summary.fixed > 0 {
        line += &format!(" Fixed {}.", counted(summary.fixed, "problem"));
    }
    match summary.problems.iter().filter(|problem| problem.fixable).count() {
        0 => line,
        fixable => format!("{line} {fixable} can be fixed with --fix."),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
