//! Diagnostics as one JSON array, with an entry on each line.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::Problem;
use super::place::Place;

pub fn write(output: &mut impl Write, problems: &[Problem]) -> io::Result<()> {
    output.write_all(b"[")?;
    for (index, problem) in problems.iter().enumerate() {
        output.write_all(if index == 0 { b"\n  " } else { b",\n  " })?;
        serde_json::to_writer(&mut *output, &entry(problem))?;
    }
    output.write_all(if problems.is_empty() { b"]\n" } else { b"\n]\n" })
}

fn entry(problem: &Problem) -> Value {
    let related = problem.labels.iter().map(|label| at(&label.at, json!({ "message": label.message })));
    let fixes = problem.fixes.iter().map(|fix| {
        let edits: Value = fix.edits.iter().map(|edit| at(&edit.at, json!({ "text": edit.text }))).collect();
        json!({ "title": fix.title, "safe": fix.safe, "edits": edits })
    });
    let details = json!({
        "severity": problem.severity.name(),
        "rule": problem.rule.name,
        "message": problem.message,
        "related": related.collect::<Value>(),
        "fixes": fixes.collect::<Value>(),
        "fingerprint": problem.fingerprint,
    });
    placed(&problem.file, problem.at.as_ref(), details)
}

fn at(place: &Place, details: Value) -> Value {
    placed(&place.file, Some(place), details)
}

fn placed(file: &Path, place: Option<&Place>, details: Value) -> Value {
    let mut entry = json!({
        "file": file.to_string_lossy(),
        "line": place.map(|place| place.start.line),
        "column": place.map(|place| place.start.column),
        "end_line": place.map(|place| place.end.line),
        "end_column": place.map(|place| place.end.column),
    });
    if let (Some(entry), Value::Object(details)) = (entry.as_object_mut(), details) {
        entry.extend(details);
    }
    entry
}
