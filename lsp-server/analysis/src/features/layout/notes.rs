//! What is left for a person: a notice, and a `FIXME` comment on each line.
//!
//! The comments outlive the action, and the next layout reads them again. That on a load which was left wrong says
//! what the load was written for: `(it reads bytes 0 to 15, and expects `a` at 0, `c` at 8)`. While it reads those
//! bytes and the arguments lie elsewhere, the comment holds, and the load's offset tells nothing about the layout.

use std::collections::BTreeMap;
use std::ops::Range;

use super::plan::Plan;
use crate::asm::Role;
use crate::features::context::{Excerpt, in_main, whole_file};
use crate::features::kernels;
use crate::model::Kernel;
use crate::model::kernarg::bytes;
use crate::text::Span;
use crate::{FileId, Location, Model, TextEdit};

const MARK: &str = "; FIXME: ";
const SEPARATOR: &str = "; ";
/// Further places get their comment, but no part in the notice.
const MOST_IN_NOTICE: usize = 8;
/// Of the places that can get no comment, as in an include.
const MOST_UNCOMMENTED: usize = 64;
const LONGEST_MESSAGE: usize = 600;

pub(super) const PRELOAD: &str = "the preloaded SGPRs now hold other arguments";
pub(super) const SKIPPED: &str = "this load is not assembled with the present symbols, so it was left alone";
pub(super) const UNFOLLOWED: &str = "this load could not be followed, so check whether it reads an argument that moved";
pub(super) const CONSTANT: &str = "this constant may be an offset in the segment, but was left at";
/// Every note on a line starts with one of these, which tells our comments from a person's.
const OPENINGS: [&str; 12] = [
    "this load reads ",
    "this load needs the value ",
    "this load cannot move ",
    "this load now reads ",
    "this load was taken to ",
    SKIPPED,
    UNFOLLOWED,
    "the kernarg size needs ",
    "`.kernarg_segment_size` needs ",
    "`.kernarg_segment_align` needs ",
    PRELOAD,
    CONSTANT,
];

#[derive(Clone)]
pub(super) struct Note {
    pub at: Option<Location>,
    /// A clause that starts with its subject.
    pub message: String,
}

/// The comments that earlier layouts have left in the main file, by the start of their line.
pub(super) struct Earlier<'a> {
    model: &'a Model,
    lines: BTreeMap<usize, Comment>,
}

struct Comment {
    /// With the blank before it.
    at: Location,
    clauses: Vec<String>,
}

/// What an earlier comment says of a load.
pub(super) enum Verdict<'a> {
    /// The load was left wrong, and still is. This is the clause.
    StillWrong(&'a str),
    /// It was left wrong, but the new layout puts its arguments back where it looks for them.
    RightAgain,
}

impl Note {
    /// At the outermost call, if a macro holds the statement.
    pub fn on(model: &Model, statement: Span, message: String) -> Note {
        Note { at: Some(kernels::outside_macros(model, statement)), message }
    }
}

/// The end of a note on a load of `read` that stays as it is. `expected` are arguments with their old offsets.
pub(super) fn written_for(read: &Range<i128>, expected: &[(String, i128)]) -> String {
    let places: Vec<_> = expected.iter().map(|(name, offset)| format!("{name} at {offset}")).collect();
    let expects = if places.is_empty() { String::new() } else { format!(", and expects {}", places.join(", ")) };
    format!("(it reads {}{expects})", bytes(read.start, read.end))
}

impl<'a> Earlier<'a> {
    pub fn of(model: &'a Model) -> Earlier<'a> {
        let mut lines = BTreeMap::new();
        let finder = memchr::memmem::Finder::new(MARK);
        let has_mark = model.sources().pieces(FileId::MAIN, 0).any(|(_, text)| finder.find(text.as_bytes()).is_some());
        if has_mark && model.language().is_assembly() {
            let excerpt = Excerpt::covering(model, whole_file(model, FileId::MAIN));
            for comment in excerpt.statements_holding(MARK).filter_map(|it| it.with_role(Role::Comment).next_back()) {
                let mut marks = comment.text.match_indices(MARK).map(|(at, _)| comment.text.split_at(at));
                let Some((before, ours)) = marks.find(|(_, rest)| rest.strip_prefix(MARK).is_some_and(is_ours)) else {
                    continue;
                };
                let (start, line) =
                    (comment.start + before.len(), model.sources().line_at(FileId::MAIN, comment.start));
                let has_blank = line.text.get(..start - line.start).is_some_and(|before| before.ends_with(' '));
                let at = in_main(start - usize::from(has_blank)..comment.end());
                if let Some(text) = ours.strip_prefix(MARK).and_then(|text| text.trim_end().strip_suffix('.')) {
                    lines.insert(line.start, Comment { at, clauses: clauses(text) });
                }
            }
        }
        Earlier { model, lines }
    }

    pub fn verdict_on(&self, kernel: &Kernel<'_>, plan: &Plan, load: Span, read: &Range<i128>) -> Option<Verdict<'_>> {
        let start = format!("(it reads {}", bytes(read.start, read.end));
        let (clause, rest) = self.clauses_at(kernels::outside_macros(self.model, load)).find_map(|clause| {
            let (_, rest) = clause.rsplit_once(&start).filter(|(_, rest)| rest.starts_with([',', ')']))?;
            Some((clause, rest))
        })?;
        let is_there = |expected: &str| {
            let mut places = kernel.arguments.iter().zip(&plan.places);
            places.any(|(argument, place)| inert(&format!("{} at {}", argument.description(), place.start)) == expected)
        };
        let expected = rest.strip_prefix(", and expects ").and_then(|places| places.strip_suffix(')'));
        let is_restored = expected.is_some_and(|places| places.split(", ").all(is_there));
        Some(if is_restored { Verdict::RightAgain } else { Verdict::StillWrong(clause) })
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The clauses on the line where `at` starts.
    pub fn clauses_at(&self, at: Location) -> impl Iterator<Item = &str> {
        let line = self.lines.get(&self.model.sources().line_at(at.file, at.start).start);
        line.filter(|_| at.file == FileId::MAIN).into_iter().flat_map(|comment| &comment.clauses).map(String::as_str)
    }

    /// Brings the comments up to date: each of `notes` gets one, and the kernel's other comments go.
    /// A constant is no kernel's own, so its comment goes once its value has changed.
    pub fn edits(&self, kernel: &Kernel<'_>, notes: &[Note]) -> Vec<TextEdit> {
        let mut wanted = BTreeMap::<usize, Vec<&str>>::new();
        for (start, comment) in &self.lines {
            let is_outdated = match comment.clauses.first().filter(|clause| clause.starts_with(CONSTANT)) {
                Some(clause) => self.value_set_at(*start).is_none_or(|value| !clause.ends_with(&format!(" {value}"))),
                None => belongs_to(kernel, comment.at),
            };
            wanted.extend(is_outdated.then(|| (*start, Vec::new())));
        }
        for note in notes.iter().filter(|_| self.model.language().is_assembly()) {
            let Some(at) = note.at.filter(|at| at.file == FileId::MAIN) else { continue };
            wanted.entry(self.model.sources().line_at(at.file, at.start).start).or_default().push(&note.message);
        }
        wanted.into_iter().filter_map(|(start, messages)| self.edit(start, &messages)).collect()
    }

    fn edit(&self, line_start: usize, messages: &[&str]) -> Option<TextEdit> {
        let line = self.model.sources().line_at(FileId::MAIN, line_start);
        // A backslash joins the next line to this one, and an apostrophe hides what follows it.
        if line.text.ends_with(['\\', '\'']) {
            return None;
        }
        let at = self.lines.get(&line_start).map_or(in_main(line.end()..line.end()), |comment| comment.at);
        let text =
            if messages.is_empty() { String::new() } else { format!(" {MARK}{}.", inert(&messages.join(SEPARATOR))) };
        (self.model.sources().slice(at) != text).then_some(TextEdit { at, text })
    }

    fn value_set_at(&self, line_start: usize) -> Option<i64> {
        let at = in_main(line_start..line_start);
        let excerpt = Excerpt::covering(self.model, at);
        let name = excerpt.statements().at(line_start).with_role(Role::Assigned).next()?;
        self.model.evaluate(name.text, in_main(name.range()).start_position())
    }
}

/// Whether a comment stands in the kernel's code, descriptor or entry, or on a call that gives its entry.
fn belongs_to(kernel: &Kernel<'_>, comment: Location) -> bool {
    let (model, position) = (kernel.model, comment.start_position());
    let line = model.sources().line_at(comment.file, comment.start);
    let call = kernels::outside_macros(model, kernel.node.first_line_span());
    match model.kernel_at(position) {
        Some(other) => other.index == kernel.index,
        None if call.file == comment.file && (line.start..line.end()).contains(&call.start) => true,
        None => {
            let owner = model.descriptor_at(position).or_else(|| model.descriptor_of_code_at(position));
            owner.zip(kernel.descriptor).is_some_and(|(owner, own)| std::ptr::eq(owner, own))
        }
    }
}

fn is_ours(text: &str) -> bool {
    OPENINGS.iter().any(|opening| text.starts_with(opening))
}

/// A semicolon may also stand inside a clause.
fn clauses(text: &str) -> Vec<String> {
    let mut clauses: Vec<String> = Vec::new();
    for part in text.split(SEPARATOR) {
        match clauses.last_mut().filter(|_| !is_ours(part)) {
            Some(last) => last.extend([SEPARATOR, part]),
            None => clauses.push(part.to_owned()),
        }
    }
    clauses
}

/// The preprocessor sees comments and quotes even after a semicolon.
fn inert(text: &str) -> String {
    text.replace("/*", "/ *").replace("*/", "* /").replace(['"', '\'', '\\'], "?")
}

/// One note for each place, in the order of the text.
pub(super) fn merged(mut notes: Vec<Note>) -> Vec<Note> {
    notes.sort_by_key(|note| (note.at.is_none(), note.at));
    notes.dedup_by(|later, kept| {
        let is_same_place = later.at.is_some() && later.at == kept.at;
        if is_same_place && kept.message.len() < LONGEST_MESSAGE && !kept.message.contains(&later.message) {
            kept.message.extend([SEPARATOR, &later.message]);
        }
        is_same_place
    });
    notes
}

pub(super) fn notice(model: &Model, notes: &[Note]) -> Option<String> {
    let placed = |note: &Note| match note.at {
        Some(at) => format!("On {}, {}.", kernels::line_name(model, at), note.message),
        None => format!("Also, {}.", note.message),
    };
    let has_comment = |note: &Note| note.at.is_some_and(|at| at.file == FileId::MAIN);
    let (commented, others): (Vec<_>, Vec<_>) = notes.iter().partition(|note| has_comment(note));
    let mut sentences: Vec<_> = commented.iter().take(MOST_IN_NOTICE).copied().map(placed).collect();
    sentences.extend(commented.get(MOST_IN_NOTICE).map(|_| "The others have FIXME comments.".to_owned()));
    sentences.extend(others.iter().take(MOST_UNCOMMENTED).copied().map(placed));
    sentences
        .extend(others.get(MOST_UNCOMMENTED).map(|_| format!("There are {} more.", others.len() - MOST_UNCOMMENTED)));
    (!notes.is_empty()).then(|| format!("The arguments are laid out, but the code needs you. {}", sentences.join(" ")))
}
