//! Applies the safe fixes of a file until none is left, for `check --fix` and the editor's "fix all".

use std::collections::BTreeMap;
use std::path::Path;

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Fix, Host, Options, TextEdit};
use anyhow::bail;

/// One fix can uncover another, and a round sees only so many diagnostics.
const MOST_ROUNDS: usize = 100;

pub struct Fixed {
    pub text: String,
    /// How many fixes were applied.
    pub count: usize,
}

pub fn fix_all(path: &Path, text: String, options: &Options, host: &impl Host) -> anyhow::Result<Fixed> {
    let mut fixed = Fixed { text, count: 0 };
    for _ in 0..MOST_ROUNDS {
        let diagnostics = Analysis::new(path, fixed.text.clone(), options, host).diagnostics();
        let (edits, count) = compatible_edits(&diagnostics);
        if count == 0 {
            return Ok(fixed);
        }
        match apply(&fixed.text, &edits) {
            Some(text) if text != fixed.text => fixed = Fixed { text, count: fixed.count + count },
            _ => bail!("a fix does not fit the text"),
        }
    }
    bail!("fixes were still left after {MOST_ROUNDS} rounds")
}

/// The fix that may be applied unasked. One in an include is not, since other files share that text.
pub fn automatic_fix(diagnostic: &Diagnostic) -> Option<&Fix> {
    diagnostic.fixes.iter().find(|fix| fix.safe && fix.edits.iter().all(|edit| edit.at.file == FileId::MAIN))
}

/// The edits, in text order, of as many fixes as do not touch one another, and the number of those fixes.
fn compatible_edits(diagnostics: &[Diagnostic]) -> (Vec<&TextEdit>, usize) {
    let (mut edits, mut count) = (Vec::new(), 0);
    let mut ends_by_start = BTreeMap::new();
    for fix in diagnostics.iter().filter_map(automatic_fix) {
        let touches_another = |edit: &TextEdit| {
            ends_by_start.range(..=edit.at.end).next_back().is_some_and(|(_, end)| *end >= edit.at.start)
        };
        if !fix.edits.iter().any(touches_another) {
            ends_by_start.extend(fix.edits.iter().map(|edit| (edit.at.start, edit.at.end)));
            edits.extend(&fix.edits);
            count += 1;
        }
    }
    edits.sort_by_key(|edit| (edit.at.start, edit.at.end));
    (edits, count)
}

fn apply(text: &str, edits: &[&TextEdit]) -> Option<String> {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.extend([text.get(copied..edit.at.start)?, &edit.text]);
        copied = edit.at.end;
    }
    Some(result + text.get(copied..)?)
}
