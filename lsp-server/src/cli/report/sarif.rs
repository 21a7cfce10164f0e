//! Diagnostics as a SARIF 2.1.0 log.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use amdhsa_analysis::rules::{self, Rule};
use amdhsa_analysis::{Fix, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::place::{Place, portable};
use super::{Problem, Summary};
use crate::files::from_current_folder;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(output: &mut impl Write, summary: &Summary<'_>) -> io::Result<()> {
    let failures = summary.failures.iter().map(|failure| json!({ "level": "error", "message": message(failure) }));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "amdhsa-lsp",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules::all().map(descriptor).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": summary.failures.is_empty(),
                "toolExecutionNotifications": failures.collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": summary.problems.iter().map(result).collect::<Value>(),
        }],
    });
    serde_json::to_writer_pretty(&mut *output, &log)?;
    writeln!(output)
}

fn descriptor(rule: &Rule) -> Value {
    let first_sentence = rule.explanation.split_inclusive(". ").next().unwrap_or_default().trim_end();
    let help = format!("{}\n\nRun `amdhsa-lsp explain {}` for an example.", rule.explanation, rule.name);
    json!({
        "id": rule.name,
        "shortDescription": { "text": first_sentence },
        "fullDescription": { "text": rule.explanation },
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "enabled": rule.is_on_by_default(), "level": level(rule.severity) },
    })
}

fn result(problem: &Problem) -> Value {
    let related = problem.labels.iter().enumerate().map(|(id, label)| {
        let place = physical(&label.at.file, Some(&label.at));
        json!({ "id": id, "physicalLocation": place, "message": message(&label.message) })
    });
    json!({
        "ruleId": problem.rule.name,
        "ruleIndex": rules::all().position(|rule| rule.name == problem.rule.name).map_or(-1, |at| at as i64),
        "level": level(problem.severity),
        "message": message(&problem.message),
        "locations": [{ "physicalLocation": physical(&problem.file, problem.at.as_ref()) }],
        "partialFingerprints": { "amdhsa/v1": problem.fingerprint },
        "relatedLocations": related.collect::<Value>(),
        "fixes": problem.fixes.iter().map(fix).collect::<Value>(),
    })
}

fn fix(fix: &Fix<Place>) -> Value {
    let mut by_file = BTreeMap::<&Path, Vec<Value>>::new();
    for edit in &fix.edits {
        let replacement = json!({ "deletedRegion": region(&edit.at), "insertedContent": { "text": edit.text } });
        by_file.entry(&edit.at.file).or_default().push(replacement);
    }
    let changes =
        by_file.iter().map(|(file, edits)| json!({ "artifactLocation": artifact(file), "replacements": edits }));
    json!({
        "description": message(&fix.title),
        "artifactChanges": changes.collect::<Value>(),
        "properties": { "safe": fix.safe },
    })
}

fn physical(file: &Path, place: Option<&Place>) -> Value {
    // Code scanning wants a line, and a binary has none, so its region is its very start in both kinds of unit.
    let start = || json!({ "startLine": 1, "startColumn": 1, "endColumn": 1, "byteOffset": 0, "byteLength": 0 });
    json!({ "artifactLocation": artifact(file), "region": place.map_or_else(start, region) })
}

fn artifact(file: &Path) -> Value {
    let relative = |()| utf8_percent_encode(&portable(file, None), ESCAPED_IN_URI).to_string();
    json!({ "uri": Url::from_file_path(from_current_folder(file)).map_or_else(relative, String::from) })
}

fn region(Place { start, end, .. }: &Place) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

/// Even in plain text, SARIF reads `[text](target)` as a link, and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text } })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "note",
    }
}
