//! Runs rules on small texts.
//!
//! A line such as `#   ^^^ warning: message` marks a diagnostic on the nearest line above that is no
//! mark: one caret its start, several its whole span. The message need only be a part of the real one.
//! A line such as `# --mcpu gfx942 --llvm 19` gives flags. Both are comments, so the text stays valid.

use std::path::Path;

use super::Rule;
use crate::source::line_around;
use crate::{Analysis, Diagnostic, Options};

/// Assembly if the text has a directive, and otherwise YAML.
pub(crate) fn analyse(text: &str) -> Analysis {
    let is_assembly = [".amdgpu_", ".amdhsa_", ".amdgcn_", ".amd_"].iter().any(|directive| text.contains(directive));
    let name = if is_assembly { "test.s" } else { "test.amdhsa.yaml" };
    Analysis::new(Path::new(name), text.to_owned(), &options_in(text), &[])
}

pub(crate) fn options_in(text: &str) -> Options {
    let mut options = Options::default();
    let mut words =
        text.lines().filter(|line| line.starts_with("# --")).flat_map(|line| line.split_whitespace().skip(1));
    while let Some(flag) = words.next() {
        match flag {
            "--mcpu" => options.mcpu = words.next().map(String::from),
            "--mattr" => options.mattr.extend(words.next().map(String::from)),
            "--llvm" => options.llvm = Some(words.next().unwrap().parse().unwrap()),
            "--strict" => options.strict = true,
            "--defsym" => {
                let (name, value) = words.next().unwrap().split_once('=').unwrap();
                options.defsyms.push((name.into(), value.parse().unwrap()));
            }
            _ => panic!("unknown flag {flag}"),
        }
    }
    options
}

/// Requires that `rule` reports what is marked, and nothing else.
#[track_caller]
pub(crate) fn check_rule(rule: &Rule, text: &str) {
    let mut diagnostics = analyse(text).diagnostics();
    diagnostics.retain(|diagnostic| diagnostic.rule == rule);
    check_marks(text, &diagnostics);
}

/// Requires that all rules together report what is marked, and nothing else.
#[track_caller]
pub(crate) fn check_all(text: &str) {
    check_marks(text, &analyse(text).diagnostics());
}

#[track_caller]
pub(crate) fn check_marks(text: &str, diagnostics: &[Diagnostic]) {
    let (mut marks, mut marked_line, mut offset) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        match line.strip_prefix('#').map(str::trim).filter(|mark| mark.starts_with(['^', '<'])) {
            Some(mark) => {
                // `#< error: ...` marks column 0, where the `#` stands.
                let (carets, expected) = mark.split_once(' ').unwrap();
                let start = marked_line + line.find('^').filter(|_| carets != "<").unwrap_or(0);
                marks.push((
                    start,
                    (carets.len() > 1).then_some(start + carets.len()),
                    expected.split_once(": ").unwrap(),
                ));
            }
            None => marked_line = offset,
        }
        offset += line.len();
    }
    marks.sort_by_key(|(start, ..)| *start);
    let agree = marks.len() == diagnostics.len()
        && marks.iter().zip(diagnostics).all(|((start, end, (severity, message)), found)| {
            (*start, *severity) == (found.at.start, found.severity.name())
                && end.is_none_or(|end| end == found.at.end)
                && found.message.contains(message)
        });
    assert!(agree, "the marks differ from what was found:\n{}", render(text, diagnostics));
}

pub(crate) fn render(text: &str, diagnostics: &[Diagnostic]) -> String {
    let show = |found: &Diagnostic| {
        let line = line_around(text, found.at.start);
        let carets = "^".repeat(found.at.end.min(line.end()).saturating_sub(found.at.start).max(1));
        let indent = " ".repeat(found.at.start.saturating_sub(line.start));
        format!("{}\n{indent}{carets} {}: {} [{}]\n", line.text, found.severity.name(), found.message, found.rule.name)
    };
    diagnostics.iter().map(show).collect()
}
