//! Completion: keys and values in metadata, and directives, instructions and operands in assembly.

mod blocks;
mod code;
mod directives;
mod keys;
mod names;
mod snippet;
mod starters;
mod templates;
mod values;

pub use names::matches_typed;
use snippet::Snippet;

use super::context::{Excerpt, Place, Spot, Subject};
use super::{Completion, CompletionKind};
use crate::text::Position;
use crate::{Language, Location, Model};

/// After these, an editor should ask without being told to.
pub const TRIGGER_CHARACTERS: [&str; 2] = [".", "\""];

/// What can be typed at a cursor, the likeliest first. The editor narrows it down by what is typed,
/// but for names from the file, of which a large one has too many.
pub fn completions(model: &Model, position: Position) -> Vec<Completion> {
    if model.language() == Language::CodeObject {
        return Vec::new();
    }
    let excerpt = Excerpt::around(model, position);
    let spot = excerpt.spot(position);
    let mut offers = Place::while_typing(&spot).and_then(|place| in_metadata(&place)).unwrap_or_default();
    if model.language().is_assembly() && !spot.statement.is_comment_at(spot.offset()) {
        offers.extend(starters::offers(&spot).unwrap_or_default());
        offers.extend(directives::offers(&spot).unwrap_or_default());
        offers.extend(code::offers(&spot).unwrap_or_default());
    }
    offers
}

fn in_metadata(place: &Place<'_>) -> Option<Vec<Completion>> {
    Some(match place.subject()? {
        Subject::Key(map) => keys::offers(place, map),
        Subject::Value(key, map) => values::offers(place, key, map),
    })
}

impl Completion {
    fn new(label: &str, kind: CompletionKind, replaces: Location, snippet: Snippet) -> Completion {
        Completion {
            label: label.to_owned(),
            kind,
            detail: None,
            documentation: None,
            replaces,
            filter: label.to_owned(),
            snippet: snippet.snippet,
            text: snippet.plain,
            suggests_next: false,
        }
    }

    /// A word in place of the one at the cursor.
    fn word(spot: &Spot<'_>, text: &str, kind: CompletionKind) -> Completion {
        Completion::new(text, kind, spot.replaced(), Snippet::of(text))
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
