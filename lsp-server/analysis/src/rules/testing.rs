//! Runs rules on small texts.
//!
//! A line such as `#   ^^^ warning: message` marks a diagnostic on the nearest line above that is no
//! mark: one caret its start, several its whole span. The message need only be a part of the real one.
//! A line such as `# --mcpu gfx942 --llvm 19` gives flags. Both are comments, so the text stays valid.

use std::path::Path;

use super::Rule;
use super::reading::{assembler_syntax, block_structure, yaml_syntax};
use crate::text::line_around;
use crate::{Diagnostic, Host, Options};

pub(crate) use crate::Analysis;

/// Assembly if the text has a directive, and otherwise YAML.
pub(crate) fn analyse(text: &str) -> Analysis {
    let is_assembly = [".amdgpu_", ".amdhsa_", ".amdgcn_", ".amd_"].iter().any(|directive| text.contains(directive));
    let name = if is_assembly { "test.s" } else { "test.amdhsa.yaml" };
    analyse_as(name, text, &options_in(text), &[])
}

pub(crate) fn analyse_as(name: &str, text: &str, options: &Options, includes: &dyn Host) -> Analysis {
    Analysis::new(Path::new(name), text.to_owned(), options, includes)
}

pub(crate) fn options_in(text: &str) -> Options {
    let mut options = Options::default();
    let mut words =
        text.lines().filter(|line| line.starts_with("# --")).flat_map(|line| line.split_whitespace().skip(1));
    while let Some(flag) = words.next() {
        match flag {
            "--triple" => options.triple = crate::model::target::Triple::parse(words.next().unwrap()),
            "--lds" => options.lds = Some(words.next().unwrap().parse().unwrap()),
            "--mcpu" => options.mcpu = words.next().map(String::from),
            "--mattr" => options.mattr.extend(words.next().map(String::from)),
            "--llvm" => options.llvm = Some(words.next().unwrap().parse().unwrap()),
            "--hint" => drop(options.rules.insert(words.next().unwrap().into(), Some(crate::Severity::Hint))),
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

/// Requires that `rule` reports what is marked, and nothing else. Other rules may report what they like, but for
/// those of syntax: a rule that says nothing about text that cannot be read has shown nothing.
#[track_caller]
pub(crate) fn check_rule(rule: &Rule, text: &str) {
    let mut diagnostics = analyse(text).diagnostics();
    diagnostics.retain(|diagnostic| diagnostic.rule == rule || is_syntax_error(diagnostic));
    check_marks(text, &diagnostics);
}

/// As [`check_rule`], for a text that is meant to have a syntax error.
#[track_caller]
pub(crate) fn check_rule_in_broken_text(rule: &Rule, text: &str) {
    let mut diagnostics = analyse(text).diagnostics();
    assert!(diagnostics.iter().any(is_syntax_error), "the text has no syntax error");
    diagnostics.retain(|diagnostic| diagnostic.rule == rule);
    check_marks(text, &diagnostics);
}

fn is_syntax_error(diagnostic: &Diagnostic) -> bool {
    [&assembler_syntax::RULE, &block_structure::RULE, &yaml_syntax::RULE].contains(&diagnostic.rule)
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

/// [`super::SAMPLE`] with the first occurrence of each text replaced.
#[track_caller]
pub(crate) fn sample_with(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(super::SAMPLE.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the sample has no {old:?}");
        text.replacen(old, new, 1)
    })
}

/// Requires that all rules together report just this of the changed sample: for each diagnostic its
/// rule, the text that it marks, and a part of its message.
#[track_caller]
pub(crate) fn check_sample(changes: &[(&str, &str)], expected: &[(&Rule, &str, &str)]) {
    let text = sample_with(changes);
    let diagnostics = analyse(&text).diagnostics();
    let agree = diagnostics.len() == expected.len()
        && diagnostics.iter().zip(expected).all(|(found, (rule, marked, message))| {
            found.rule == *rule && text[found.at.range()] == **marked && found.message.contains(message)
        });
    assert!(agree, "{changes:?} gives:\n{}", render(&text, &diagnostics));
}

/// Applies a fix of `rule` to the sample as changed by `before`. Requires that it is as safe as stated, that
/// it gives the sample as changed by `after`, and that the rule then reports nothing; with CRLF too.
#[track_caller]
pub(crate) fn check_fix(rule: &Rule, before: &[(&str, &str)], fix: usize, is_safe: bool, after: &[(&str, &str)]) {
    for ending in ["\n", "\r\n"] {
        let text = sample_with(before).replace('\n', ending);
        let diagnostics = analyse(&text).diagnostics();
        let offered = diagnostics.iter().find(|found| found.rule == rule).and_then(|found| found.fixes.get(fix));
        let Some(offered) = offered else { panic!("no such fix for:\n{}", render(&text, &diagnostics)) };
        let fixed = apply(&text, offered);
        assert!(fixed == sample_with(after).replace('\n', ending), "`{}` gives:\n{fixed}", offered.title);
        assert_eq!(offered.safe, is_safe, "whether `{}` is safe for {before:?}", offered.title);
        check_rule(rule, &fixed);
    }
}

pub(crate) fn apply(text: &str, fix: &crate::Fix) -> String {
    crate::TextEdit::apply_all(&fix.edits, text).expect("the edits overlap")
}
