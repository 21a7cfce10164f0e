//! Turns byte ranges into lines, columns and excerpts, in one pass over each file.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_analysis::text::{self, LineColumn, LineCounter, Sources};
use amdhsa_analysis::{FileId, Location};

use crate::files::{self, from_current_folder};

/// The most bytes of a line that are quoted on either side of a place's start.
const CONTEXT: usize = 200;

#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Path>,
    pub start: LineColumn,
    pub end: LineColumn,
    pub excerpt: Excerpt,
}

/// The line where a place starts or, of a very long one, the part around it.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

pub struct Places<'a> {
    files: BTreeMap<FileId, File<'a>>,
}

struct File<'a> {
    path: Arc<Path>,
    identity: Arc<Path>,
    text: Cow<'a, str>,
    positions: BTreeMap<usize, LineColumn>,
}

impl<'a> Places<'a> {
    pub fn new(sources: &'a Sources, wanted: impl Iterator<Item = Location>) -> Places<'a> {
        let mut offsets = BTreeMap::<FileId, BTreeSet<usize>>::new();
        for location in wanted {
            offsets.entry(location.file).or_default().extend([location.start, location.end]);
        }
        let file = |(file, offsets): (_, BTreeSet<usize>)| {
            let text = sources.whole(file);
            let path = shown_path(sources.path(file), file).into();
            let mut counter = LineCounter::new(&text);
            let positions = offsets.into_iter().map(|offset| (offset, counter.at(offset))).collect();
            (file, File { path, identity: files::identity(sources.path(file)).into(), positions, text })
        };
        Places { files: offsets.into_iter().map(file).collect() }
    }

    pub fn identity(&self, file: FileId) -> Arc<Path> {
        self.files.get(&file).map_or_else(|| Path::new("").into(), |file| file.identity.clone())
    }

    pub fn quoted(&self, location: Location) -> Place {
        let excerpt = self.files.get(&location.file).and_then(|file| excerpt(&file.text, location.range()));
        Place { excerpt: excerpt.unwrap_or_default(), ..self.bare(location) }
    }

    pub fn bare(&self, location: Location) -> Place {
        let file = self.files.get(&location.file);
        let position = |offset| file.and_then(|file| file.positions.get(&offset).copied()).unwrap_or(LineColumn::FIRST);
        Place {
            file: file.map_or_else(|| Path::new("").into(), |file| file.path.clone()),
            start: position(location.start),
            end: position(location.end),
            excerpt: Excerpt::default(),
        }
    }
}

/// An include that was found through the configuration has an absolute path, which is longer than need be.
fn shown_path(path: &Path, file: FileId) -> PathBuf {
    let path = files::without_dots(path);
    if file == FileId::MAIN { path } else { from_current_folder(&path).to_owned() }
}

/// The path with `/` between its parts, as CI services want it: from `root` if it lies there, or else from the
/// current folder.
pub fn portable(path: &Path, root: Option<&Path>) -> String {
    let below = |root| {
        let mut spellings = [files::absolute(path), files::identity(path)].into_iter();
        spellings.find_map(|whole| Some(whole.strip_prefix(root).ok()?.to_owned()))
    };
    let path = root.and_then(below).unwrap_or_else(|| from_current_folder(path).to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn excerpt(text: &str, range: Range<usize>) -> Option<Excerpt> {
    let first = text::mark_length(text);
    let start = text.floor_char_boundary(range.start).max(first);
    let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(first);
    let until = text.floor_char_boundary(start.saturating_add(CONTEXT));
    let (before, after) = (text.get(from..start)?, text.get(start..until)?);
    let (cut_before, before) = match before.rsplit_once(['\n', '\r']) {
        Some((_, line)) => ("", line),
        None => (if from > first { "…" } else { "" }, before),
    };
    let (after, cut_after) = match after.split_once(['\n', '\r']) {
        Some((line, _)) => (line, ""),
        None => (after, if until < text.len() { "…" } else { "" }),
    };
    let (marked, after) = after.split_at(after.floor_char_boundary(range.end.saturating_sub(start)));
    Some(Excerpt {
        before: cut_before.to_owned() + &shown(before),
        marked: shown(marked),
        after: shown(after) + cut_after,
    })
}

fn shown(source: &str) -> String {
    text::readable(source).replace(|character| character != '\t' && super::is_unprintable(character), "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_quoted_in_part() {
        let text = format!("{0}word{0}", "é".repeat(10_000));
        let Excerpt { before, marked, after } = excerpt(&text, 20_000..20_004).unwrap();
        let kept = "é".repeat(CONTEXT / 2);
        assert_eq!([before, marked], [format!("…{kept}"), "word".to_owned()]);
        assert!(after.ends_with("é…") && after.len() <= CONTEXT, "{after}");
    }
}
