//! Definitions, references and rename across all the files that share an include.
//!
//! Each analysis answers for itself. Where its answer reaches into a file, the other users of that
//! file are asked at the same place, and so on until no new file turns up.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use amdhsa_syntax::words::quoted;

use super::IncludeNames;
use crate::{FileId, Language, Location, Model, Position, features};

/// The sources of a workspace.
pub trait Project {
    type Unit: Unit;

    /// It may list too many.
    fn possible_users(&self, file: &Path) -> Vec<PathBuf>;

    fn analyse(&self, source: &Path) -> Option<Self::Unit>;
}

/// One source with its includes. It is dropped once it has answered, so only a few are in memory.
pub trait Unit {
    /// A location in a form that outlives the unit.
    type Place;

    fn model(&self) -> &Model;

    fn identity(&self, file: FileId) -> &Path;

    fn place(&self, at: Location) -> Self::Place;
}

type PlaceIn<P> = <<P as Project>::Unit as Unit>::Place;

pub struct Renaming<Place> {
    pub edits: Vec<(Place, String)>,
    /// Files that have the old name and seem to include a changed file, but whose analysis does not reach it.
    pub unreached: Vec<PathBuf>,
}

/// A name that an include takes from its user has a definition in each user.
pub fn definitions<P: Project>(project: &P, start: &P::Unit, cursor: Position) -> Vec<PlaceIn<P>> {
    let own = features::definitions(start.model(), cursor);
    if cursor.file == FileId::MAIN || own.iter().any(|at| at.file != FileId::MAIN) {
        return own.into_iter().map(|at| start.place(at)).collect();
    }
    let mut found = BTreeMap::new();
    let Ok(_) = spread::<_, Infallible>(project, start, cursor, |unit, cursor| {
        let places = features::definitions(unit.model(), cursor).into_iter();
        found.extend(places.map(|at| (key(unit, at), unit.place(at))));
        Ok(Vec::new())
    });
    found.into_values().collect()
}

/// Each with whether it is a definition.
pub fn references<P: Project>(project: &P, start: &P::Unit, cursor: Position) -> Vec<(PlaceIn<P>, bool)> {
    let mut found = BTreeMap::new();
    let Ok(_) = spread::<_, Infallible>(project, start, cursor, |unit, cursor| {
        let references = features::references(unit.model(), cursor);
        found.extend(references.iter().map(|it| (key(unit, it.at), (unit.place(it.at), it.is_definition))));
        Ok(references.into_iter().map(|it| it.at).collect())
    });
    found.into_values().collect()
}

/// Each analysis proves its own edits. Those proofs hold together only if all who read a file edit it alike.
pub fn rename<P: Project>(
    project: &P,
    start: &P::Unit,
    cursor: Position,
    new_name: &str,
) -> Result<Renaming<PlaceIn<P>>, String> {
    let old_name = start.model().sources().slice(features::prepare_rename(start.model(), cursor)?).into_owned();
    let (mut edits, mut agreed) = (BTreeMap::new(), BTreeMap::new());
    let mut unreached = spread(project, start, cursor, |unit, cursor| {
        let source = name_of(unit.identity(FileId::MAIN));
        let in_source = |why| if std::ptr::eq(unit, start) { why } else { format!("in {source}, {why}") };
        let own = features::rename(unit.model(), cursor, new_name).map_err(in_source)?;
        for file in unit.model().sources().files().map(|file| unit.identity(file)) {
            let in_file = own.iter().filter(|edit| unit.identity(edit.at.file) == file);
            let wanted: BTreeSet<_> = in_file.map(|edit| (edit.at.start, edit.at.end, edit.text.clone())).collect();
            let (first, theirs) = agreed.entry(file.to_owned()).or_insert_with(|| (source.clone(), wanted.clone()));
            if *theirs != wanted {
                return Err(format!("{first} and {source} read this name differently in {}", name_of(file)));
            }
        }
        edits.extend(own.iter().map(|edit| (key(unit, edit.at), (unit.place(edit.at), edit.text.clone()))));
        Ok(own.into_iter().map(|edit| edit.at).collect())
    })?;
    unreached.retain(|source| project.analyse(source).is_some_and(|unit| main_text(&unit).contains(&old_name)));
    Ok(Renaming { edits: edits.into_values().collect(), unreached: unreached.into_iter().collect() })
}

/// `ask` returns the places whose files' users must be asked too. This returns the sources that name
/// one of those files, but could not be asked.
fn spread<P: Project, E>(
    project: &P,
    start: &P::Unit,
    cursor: Position,
    mut ask: impl FnMut(&P::Unit, Position) -> Result<Vec<Location>, E>,
) -> Result<BTreeSet<PathBuf>, E> {
    let mut progress = Progress::default();
    progress.reach(start.identity(cursor.file), cursor.offset);
    progress.record(start, &ask(start, cursor)?);
    let mut unreached = BTreeSet::new();
    while let Some((file, offset)) = progress.queue.pop_front() {
        let mut sources = project.possible_users(&file);
        sources.push(file.clone());
        // A fragment is asked on its own only if no whole source has read it.
        sources.sort_by_key(|source| is_fragment(source));
        for source in sources {
            if progress.covers(&source) {
                continue;
            }
            let Some(unit) = project.analyse(&source) else { continue };
            let (model, mut files) = (unit.model(), unit.model().sources().files());
            match files.find(|id| unit.identity(*id) == file).filter(|_| model.is_relevant()) {
                Some(id) => progress.record(&unit, &ask(&unit, Position { file: id, offset })?),
                None if names_in_vain(&unit, &file) => drop(unreached.insert(source)),
                None => {}
            }
        }
    }
    unreached.retain(|source| !progress.covers(source));
    Ok(unreached)
}

#[derive(Default)]
struct Progress {
    /// The files whose users have yet to be asked, each with a place of the name.
    queue: VecDeque<(PathBuf, usize)>,
    reached: BTreeSet<PathBuf>,
    asked: BTreeSet<PathBuf>,
    /// All that those have read.
    read: BTreeSet<PathBuf>,
}

impl Progress {
    fn record(&mut self, unit: &impl Unit, places: &[Location]) {
        self.asked.insert(unit.identity(FileId::MAIN).to_owned());
        self.read.extend(unit.model().sources().files().map(|file| unit.identity(file).to_owned()));
        places.iter().for_each(|at| self.reach(unit.identity(at.file), at.start));
    }

    fn reach(&mut self, file: &Path, offset: usize) {
        if !self.reached.contains(file) {
            self.reached.insert(file.to_owned());
            self.queue.push_back((file.to_owned(), offset));
        }
    }

    fn covers(&self, source: &Path) -> bool {
        self.asked.contains(source) || (is_fragment(source) && self.read.contains(source))
    }
}

/// Whether it includes a file of this name, and that is not plainly another file.
fn names_in_vain(unit: &impl Unit, file: &Path) -> bool {
    let mut read = unit.model().sources().files().map(|id| unit.identity(id));
    let has_namesake = read.any(|other| other != file && other.file_name() == file.file_name());
    !has_namesake && IncludeNames::of(&main_text(unit)).has(file)
}

fn main_text(unit: &impl Unit) -> std::borrow::Cow<'_, str> {
    unit.model().sources().whole(FileId::MAIN)
}

fn key(unit: &impl Unit, at: Location) -> (PathBuf, usize) {
    (unit.identity(at.file).to_owned(), at.start)
}

fn is_fragment(source: &Path) -> bool {
    Language::of(source, "") == Language::AssemblyFragment
}

fn name_of(file: &Path) -> String {
    quoted(&file.file_name().unwrap_or_default().to_string_lossy())
}
