//! Completion: keys and values in metadata, and AMDGPU directives in assembly.

mod directives;
mod keys;
mod snippet;
mod templates;
mod values;

use std::ops::Range;

use snippet::Snippet;

use super::context::{self, Place, Region, Subject, in_main};
use super::{Completion, CompletionKind};
use crate::{Language, Model};

/// After these, an editor should ask without being told to.
pub const TRIGGER_CHARACTERS: [&str; 2] = [".", "\""];

/// What can be typed at `offset`, the likeliest first. The editor narrows it down by what is typed,
/// but for names from the file, of which a large one has too many.
pub fn completions(model: &Model, offset: usize) -> Vec<Completion> {
    if model.language() == Language::CodeObject {
        return Vec::new();
    }
    let offset = context::clamp(model, offset);
    let region = Region::at(model, offset);
    let mut offers = match region {
        Region::Metadata(format) => Place::at(model, format, offset).and_then(in_metadata).unwrap_or_default(),
        _ => Vec::new(),
    };
    if model.language().is_assembly() {
        offers.extend(directives::offers(model, region, offset).unwrap_or_default());
    }
    offers
}

fn in_metadata(place: Place<'_>) -> Option<Vec<Completion>> {
    Some(match place.subject()? {
        Subject::Key(table) => keys::offers(&place, table),
        Subject::Value { key, table, map } => values::offers(&place, key, table, map),
    })
}

impl Completion {
    fn new(label: &str, kind: CompletionKind, replaces: Range<usize>, snippet: Snippet) -> Completion {
        Completion {
            label: label.to_owned(),
            kind,
            detail: None,
            documentation: None,
            replaces: in_main(replaces),
            filter: label.to_owned(),
            snippet: snippet.snippet,
            text: snippet.plain,
            suggests_next: false,
        }
    }

    fn detailed(self, detail: impl Into<String>) -> Completion {
        Completion { detail: Some(detail.into()), ..self }
    }

    fn documented(self, markdown: String) -> Completion {
        Completion { documentation: Some(markdown), ..self }
    }
}

#[cfg(test)]
mod tests;
