//! Which analyses have read which files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct IncludeGraph<User>(BTreeMap<PathBuf, BTreeSet<User>>);

impl<User> Default for IncludeGraph<User> {
    fn default() -> Self {
        IncludeGraph(BTreeMap::new())
    }
}

impl<User: Ord + Clone> IncludeGraph<User> {
    /// `includes` are all that it has read, at any depth.
    pub fn record(&mut self, user: User, includes: impl Iterator<Item = PathBuf>) {
        for include in includes {
            self.0.entry(include).or_default().insert(user.clone());
        }
    }

    pub fn users(&self, include: &Path) -> impl Iterator<Item = &User> {
        self.0.get(include).into_iter().flatten()
    }
}
