//! Diagnostics for a person at a terminal, in the manner of rustc.
//!
//! `annotate-snippets` wants all the text between two marks, which can be megabytes here. Fed excerpts, it
//! heads a report with the first label's place, and counts columns from where a long line was cut.

use std::io::{self, Write};
use std::path::Path;

use amdhsa_analysis::Severity;
use amdhsa_analysis::words::counted;
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::place::{Excerpt, Place};
use super::{Problem, Summary, printable};

const BOLD: Style = Style::new().bold();
const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
/// Columns of an excerpt, which fit most terminals beside the gutter.
const WIDTH: usize = 110;

/// `output` takes the colours out where they are not wanted.
pub fn write(output: &mut impl Write, problems: &[Problem]) -> io::Result<()> {
    problems.iter().try_for_each(|problem| output.write_all((lines(problem).join("\n") + "\n\n").as_bytes()))
}

pub fn complain(message: &str) {
    say("error", colour(Severity::Error), message);
}

pub fn note(message: &str) {
    say("note", colour(Severity::Hint), message);
}

fn say(level: &str, style: Style, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    // With standard error gone, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{style}{level}{style:#}: {}", lines.join("\n"));
}

fn colour(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Hint => AnsiColor::BrightCyan,
    };
    colour.on_default().bold()
}

/// An underlined place.
struct Mark<'a> {
    at: &'a Place,
    underline: &'static str,
    style: Style,
    label: &'a str,
}

fn lines(problem: &Problem) -> Vec<String> {
    let (style, severity, rule) = (colour(problem.severity), problem.severity.name(), problem.rule.name);
    let title = format!("{style}{severity}[{rule}]{style:#}{BOLD}: {}{BOLD:#}", printable(&problem.message));
    let Some(at) = &problem.at else {
        return vec![title, format!(" {GUTTER}-->{GUTTER:#} {}", shown(&problem.file))];
    };
    let mut marks = vec![Mark { at, underline: "^", style, label: "" }];
    marks.extend(problem.labels.iter().map(|it| Mark {
        at: &it.at,
        underline: "-",
        style: GUTTER,
        label: &it.message,
    }));
    // Those of the problem's own file in their order, then the others as they came.
    marks.sort_by_key(|mark| if mark.at.file == at.file { mark.at.start.line } else { usize::MAX });

    let digits = marks.iter().map(|mark| mark.at.start.line.to_string().len()).max().unwrap_or(1);
    let margin = |sign: &str| format!("{:digits$}{GUTTER}{sign}{GUTTER:#}", "");
    let origin =
        |sign, at: &Place| format!("{} {}:{}:{}", margin(sign), shown(&at.file), at.start.line, at.start.column);
    let mut lines = vec![title, origin("-->", at), margin(" |")];
    let mut previous: Option<(&Place, String)> = None;
    for Mark { at, underline, style, label } in marks {
        let (text, indent, length) = fitted(&at.excerpt);
        match &previous {
            Some((before, _)) if before.file != at.file => {
                lines.extend([margin(" |"), origin(":::", at), margin(" |")])
            }
            Some((before, _)) if before.start.line.abs_diff(at.start.line) > 1 => {
                lines.push(format!("{GUTTER}...{GUTTER:#}"))
            }
            _ => {}
        }
        if !previous.is_some_and(|(it, shown)| it.file == at.file && it.start.line == at.start.line && shown == text) {
            lines.push(format!("{GUTTER}{:digits$} |{GUTTER:#} {text}", at.start.line));
        }
        let caption = format!("{} {}", underline.repeat(length.max(1)), printable(label));
        lines.push(format!("{} {:indent$}{style}{}{style:#}", margin(" |"), "", caption.trim_end()));
        previous = Some((at, text));
    }
    lines.extend(problem.fixes.first().map(|_| margin(" |")));
    lines.extend(
        problem.fixes.iter().map(|fix| format!("{} {BOLD}help{BOLD:#}: {}", margin(" ="), printable(&fix.title))),
    );
    lines
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// The excerpt cut to [`WIDTH`], the columns before its marked part, and the columns of that part.
fn fitted(Excerpt { before, marked, after }: &Excerpt) -> (String, usize, usize) {
    let [mut before, mut marked, mut after] = [before, marked, after].map(|part| part.replace('\t', "    "));
    let room = WIDTH.saturating_sub(marked.width() + after.width()).max(WIDTH / 2);
    if before.width() > room {
        let cut =
            before.char_indices().map(|(at, _)| at).find(|at| before.get(*at..).is_some_and(|it| it.width() < room));
        before.replace_range(..cut.unwrap_or(0), "…");
    }
    let mut ellipsis = "";
    while before.width() + marked.width() + after.width() > WIDTH && after.pop().or_else(|| marked.pop()).is_some() {
        ellipsis = "…";
    }
    (format!("{before}{marked}{after}{ellipsis}"), before.width(), marked.width())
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
    if summary.in_baseline > 0 {
        line += &format!(" The baseline hides {}.", counted(summary.in_baseline, "problem"));
    }
    match (summary.fixed, summary.problems.iter().filter(|problem| problem.fixable).count()) {
        (Some(0), _) | (None, 0) => line,
        (Some(fixed), _) => format!("{line} Fixed {}.", counted(fixed, "problem")),
        (None, fixable) => format!("{line} {fixable} can be fixed with --fix."),
    }
}
