//! A text through several rounds of edits, and the way back from a place in it to the original.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_analysis::{FileId, Location, TextEdit};
use anyhow::Context;

pub struct History {
    text: Arc<String>,
    original_length: usize,
    /// Each in the order of the text.
    rounds: Vec<Vec<Change>>,
}

struct Change {
    before: Range<usize>,
    after: Range<usize>,
}

impl History {
    pub fn new(text: Arc<String>) -> History {
        History { original_length: text.len(), text, rounds: Vec::new() }
    }

    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    pub fn apply(&mut self, mut edits: Vec<TextEdit>) -> anyhow::Result<()> {
        self.text = TextEdit::apply_all(&edits, &self.text).context("a fix does not fit the text")?.into();
        edits.sort_by_key(|edit| edit.at);
        let mut changes = Vec::<Change>::new();
        for TextEdit { at, text } in edits {
            let start = changes.last().map_or(at.start, |last| last.after.end + (at.start - last.before.end));
            changes.push(Change { before: at.range(), after: start..start + text.len() });
        }
        self.rounds.push(changes);
        Ok(())
    }

    /// The stretch of the original that a place has come from: a point, unless an edit touches it.
    pub fn origin(&self, offset: usize) -> Range<usize> {
        let back =
            |range: Range<usize>, round: &Vec<Change>| before(round, range.start).start..before(round, range.end).end;
        self.rounds.iter().rev().fold(offset..offset, back)
    }

    /// The text, and the edits that lead to it from the original.
    pub fn finish(self) -> (Arc<String>, Vec<TextEdit>) {
        let edit = |before: &Range<usize>, after: &Range<usize>| {
            edit(before.clone(), self.text.get(after.clone()).unwrap_or_default())
        };
        let edits = match self.rounds.as_slice() {
            [] => Vec::new(),
            [only] => only.iter().map(|change| edit(&change.before, &change.after)).collect(),
            // A later round's offsets are not those of the original, so one edit spans them all.
            _ => {
                let (start, kept_tail) = self.untouched_ends();
                vec![edit(&(start..self.original_length - kept_tail), &(start..self.text.len() - kept_tail))]
            }
        };
        (self.text, edits)
    }

    /// How many bytes no round has changed at the start, and at the end.
    fn untouched_ends(&self) -> (usize, usize) {
        let (mut length, mut head, mut tail) = (self.original_length, usize::MAX, usize::MAX);
        for (first, last) in self.rounds.iter().filter_map(|round| round.first().zip(round.last())) {
            (head, tail) = (head.min(first.before.start), tail.min(length - last.before.end));
            length = last.after.end + (length - last.before.end);
        }
        (head, tail)
    }
}

pub fn edit(range: Range<usize>, text: &str) -> TextEdit {
    TextEdit { at: Location { file: FileId::MAIN, start: range.start, end: range.end }, text: text.to_owned() }
}

fn before(round: &[Change], offset: usize) -> Range<usize> {
    let earlier = round.partition_point(|change| change.after.start <= offset);
    match earlier.checked_sub(1).and_then(|index| round.get(index)) {
        Some(change) if offset <= change.after.end => change.before.clone(),
        Some(change) => {
            let point = change.before.end + (offset - change.after.end);
            point..point
        }
        None => offset..offset,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_rounds_lead_back_to_the_original() {
        let mut history = History::new(Arc::new("one two three four".into()));
        for round in [vec![edit(8..13, "THREE!"), edit(4..7, "2")], vec![edit(13..14, "")], vec![edit(1..1, "--")]] {
            history.apply(round).unwrap();
        }
        assert_eq!(**history.text(), "o--ne 2 THREE! our");
        assert_eq!([history.origin(10), history.origin(17)], [8..13, 17..17]);
        assert_eq!(history.finish().1, [edit(1..15, "--ne 2 THREE! ")]);
    }
}
