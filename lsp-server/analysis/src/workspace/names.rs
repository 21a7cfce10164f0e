//! Which files may include another, judged by names alone.
//!
//! This spares an analysis of every source in a folder. It errs towards too many, by counting
//! comments and skipped arms, and only an analysis can confirm a user.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use memchr::memmem;

/// The files that one text names after `.include` or `#include`, without their folders.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IncludeNames {
    names: BTreeSet<String>,
    /// A macro supplies the name of one, which could then be any file.
    has_computed: bool,
}

impl IncludeNames {
    pub fn of(text: &str) -> IncludeNames {
        const LONGEST_PATH: usize = 4096;
        let mut found = IncludeNames::default();
        for at in ["include", "INCLUDE"].iter().flat_map(|word| memmem::find_iter(text.as_bytes(), word)) {
            let (before, after) = (&text[..at], &text[at + "include".len()..]);
            if !before.ends_with('.') && !before.trim_end_matches([' ', '\t']).ends_with('#') {
                continue;
            }
            let after = after[..after.floor_char_boundary(LONGEST_PATH)].trim_start_matches([' ', '\t']);
            let path = after.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>', '\n', '\r']).next());
            match path.and_then(|path| path.rsplit('/').next()).filter(|name| !name.contains('\\')) {
                Some(name) => drop(found.names.insert(name.to_lowercase())),
                None => found.has_computed = true,
            }
        }
        found
    }

    pub fn has(&self, file: &Path) -> bool {
        self.names.contains(&name_of(file))
    }
}

/// The names in each source of some folders.
#[derive(Default)]
pub struct IncludeIndex {
    by_name: BTreeMap<String, Vec<PathBuf>>,
    /// Those whose includes cannot be followed by name: they are computed, or are not in the index, as a `.h` is not.
    open_ended: Vec<PathBuf>,
}

impl FromIterator<(PathBuf, IncludeNames)> for IncludeIndex {
    fn from_iter<Files: IntoIterator<Item = (PathBuf, IncludeNames)>>(files: Files) -> IncludeIndex {
        let (files, mut index) = (Vec::from_iter(files), IncludeIndex::default());
        let indexed: BTreeSet<String> = files.iter().map(|(path, _)| name_of(path)).collect();
        for (path, IncludeNames { names, has_computed }) in files {
            if has_computed || !names.is_subset(&indexed) {
                index.open_ended.push(path.clone());
            }
            names.into_iter().for_each(|name| index.by_name.entry(name).or_default().push(path.clone()));
        }
        index
    }
}

impl IncludeIndex {
    /// The files that name this one, themselves or through others.
    pub fn naming(&self, file: &Path) -> Vec<PathBuf> {
        self.reaching(file, Vec::new())
    }

    /// The files that name this one, and those whose includes could lead anywhere.
    pub fn possible_users(&self, file: &Path) -> Vec<PathBuf> {
        self.reaching(file, self.open_ended.iter().map(PathBuf::as_path).collect())
    }

    fn reaching<'a>(&'a self, file: &'a Path, mut unvisited: Vec<&'a Path>) -> Vec<PathBuf> {
        let (mut found, mut names) = (BTreeSet::new(), BTreeSet::new());
        unvisited.push(file);
        while let Some(next) = unvisited.pop() {
            found.insert(next);
            let name = name_of(next);
            if names.insert(name.clone()) {
                unvisited.extend(self.by_name.get(&name).into_iter().flatten().map(PathBuf::as_path));
            }
        }
        found.into_iter().filter(|user| *user != file).map(Path::to_owned).collect()
    }
}

/// In lower case, since some file systems ignore it.
fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_are_found_through_other_includes_and_cycles() {
        let files = [
            ("a.s", ".include \"sub/mid.inc\"\n"),
            ("b.S", " # include <leaf.inc>\n"),
            ("computed.s", ".include \"\\name\"\n"),
            ("header.S", "#include \"other.h\"\n"),
            ("none.s", "; these include leaf.inc\n"),
            ("sub/leaf.inc", ".include \"mid.inc\"\n"),
            ("sub/mid.inc", ".INCLUDE \"leaf.inc\"\n"),
        ];
        let index: IncludeIndex = files.into_iter().map(|(path, text)| (path.into(), IncludeNames::of(text))).collect();
        let leaf = Path::new("sub/leaf.inc");
        assert_eq!(index.naming(leaf), ["a.s", "b.S", "sub/mid.inc"].map(Path::new));
        assert_eq!(index.possible_users(leaf), ["a.s", "b.S", "computed.s", "header.S", "sub/mid.inc"].map(Path::new));
    }
}
