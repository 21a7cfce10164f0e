//! Applies the safe fixes of a file until none is left, for `check --fix` and the editor's "fix all".

use std::collections::BTreeMap;
use std::path::Path;

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Fix, Host, Location, Options, TextEdit};
use anyhow::bail;

/// One fix can uncover another, and a round sees only so many diagnostics.
const MOST_ROUNDS: usize = 100;

pub struct Fixed {
    pub text: String,
    /// How many fixes were applied.
    pub count: usize,
    /// What turns the text that was given into `text`.
    pub edits: Vec<TextEdit>,
}

pub fn fix_all(path: &Path, text: String, options: &Options, host: &impl Host) -> anyhow::Result<Fixed> {
    let mut fixed = Fixed { text, count: 0, edits: Vec::new() };
    for _ in 0..MOST_ROUNDS {
        let diagnostics = Analysis::new(path, fixed.text.clone(), options, host).diagnostics();
        let (edits, count) = compatible_edits(&diagnostics);
        if count == 0 {
            return Ok(fixed);
        }
        match apply(&fixed.text, &edits) {
            Some(text) if text != fixed.text => {
                fixed = Fixed { edits: joined(&fixed, &edits, &text), text, count: fixed.count + count };
            }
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

/// A later round's offsets are not those of the original, so two rounds become one edit that spans both.
fn joined(before: &Fixed, round: &[&TextEdit], text: &str) -> Vec<TextEdit> {
    let (Some(first), Some(last)) = (before.edits.first(), before.edits.last()) else {
        return round.iter().copied().cloned().collect();
    };
    let (added, removed) =
        before.edits.iter().fold((0, 0), |sum, it| (sum.0 + it.text.len(), sum.1 + it.at.range().len()));
    let original_length = before.text.len() + removed - added;
    let start = round.iter().map(|edit| edit.at.start).fold(first.at.start, usize::min);
    let kept_tail =
        round.iter().map(|edit| before.text.len() - edit.at.end).fold(original_length - last.at.end, usize::min);
    let at = Location { file: FileId::MAIN, start, end: original_length - kept_tail };
    vec![TextEdit { at, text: text.get(start..text.len() - kept_tail).unwrap_or_default().to_owned() }]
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

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(start: usize, end: usize, text: &str) -> TextEdit {
        TextEdit { at: Location { file: FileId::MAIN, start, end }, text: text.to_owned() }
    }

    #[test]
    fn the_edits_of_several_rounds_lead_from_the_original_to_the_result() {
        let original = "one two three four";
        let mut fixed = Fixed { text: original.to_owned(), count: 0, edits: Vec::new() };
        for round in [vec![edit(4, 7, "2"), edit(8, 13, "THREE!")], vec![edit(13, 14, "")], vec![edit(1, 1, "--")]] {
            let round: Vec<_> = round.iter().collect();
            let text = apply(&fixed.text, &round).unwrap();
            fixed = Fixed { edits: joined(&fixed, &round, &text), text, count: 0 };
            assert_eq!(apply(original, &fixed.edits.iter().collect::<Vec<_>>()).unwrap(), fixed.text);
        }
        assert_eq!(fixed.edits, [edit(1, 15, "--ne 2 THREE! ")]);
    }
}
