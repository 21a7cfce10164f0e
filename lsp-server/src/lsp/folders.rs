//! What is known of the sources in the workspace folders, open or not. A file is read when first asked about.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use amdhsa_analysis::Language;
use amdhsa_analysis::text;
use amdhsa_analysis::workspace::{IncludeIndex, IncludeNames};

use crate::disk::Stamp;
use crate::files;

#[derive(Clone, Default)]
pub struct FolderIndex(Arc<Mutex<BTreeMap<PathBuf, (Stamp, IncludeNames)>>>);

impl FolderIndex {
    /// What each assembly file in the folders names in its includes. For a file outside them, its neighbours count.
    pub fn includes(&self, folders: &[PathBuf], around: &[PathBuf]) -> IncludeIndex {
        let outside = around.iter().filter(|file| !folders.iter().any(|folder| file.starts_with(folder)));
        let neighbours = outside.filter_map(|file| file.parent()?.read_dir().ok()).flatten().flatten();
        let paths = sources(folders).chain(neighbours.map(|entry| entry.path()));

        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut before = std::mem::take(&mut *known);
        for path in paths.filter(|path| files::has_source_name(path) && Language::of(path, "").is_assembly()) {
            let Some(stamp) = Stamp::of(&path) else { continue };
            let read = || IncludeNames::of(&text::decode(files::read_regular(&path).unwrap_or_default()));
            let entry = before.remove(&path).filter(|(old, _)| *old == stamp).unwrap_or_else(|| (stamp, read()));
            known.insert(path, entry);
        }
        known.iter().map(|(path, (_, names))| (path.clone(), names.clone())).collect()
    }

    /// For each include, the nearest few sources that name it, themselves or through others.
    pub fn likeliest_users(&self, includes: &[PathBuf], folders: &[PathBuf], most: usize) -> Vec<PathBuf> {
        if includes.is_empty() {
            return Vec::new();
        }
        let index = self.includes(folders, includes);
        let of = |include: &PathBuf| {
            let mut users = index.naming(include);
            users.retain(|user| Language::of(user, "") != Language::AssemblyFragment);
            users.sort_by_key(|user| Reverse(files::shared_depth(user, include)));
            users.into_iter().take(most)
        };
        includes.iter().flat_map(of).collect()
    }
}

pub fn sources(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    folders.iter().flat_map(|folder| files::walk(folder)).flatten().filter(|path| files::has_source_name(path))
}
