//! Which names a part of the file depends on. They are kept as hashes: a chance match costs only some work.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameKey(u32);

impl NameKey {
    pub fn of(name: &str) -> NameKey {
        NameKey(FxBuildHasher.hash_one(name) as u32)
    }

    /// Its place in a small table, which it may share with other names.
    #[inline]
    pub(crate) fn place_among(self, places: usize) -> usize {
        self.0 as usize % places
    }

    /// As a hash for a table, which takes bits from both ends.
    #[inline]
    pub(super) fn spread(self) -> u64 {
        u64::from(self.0) << u32::BITS | u64::from(self.0)
    }

    fn bit(self) -> u64 {
        1 << self.place_among(64)
    }
}

/// Notes what is looked up through a shared reference to the tables.
#[derive(Debug, Default)]
pub struct Reads {
    names: RefCell<FxHashSet<NameKey>>,
    /// Some of those, each at a place that its bits choose. Most names are noted over and over.
    recent: [Cell<Option<NameKey>>; 32],
    /// Whether a value has needed the processor while that was unknown.
    pub(super) missed_processor: Cell<bool>,
    /// The last name that had no value, until this is taken.
    pub(crate) unset: RefCell<Option<Arc<str>>>,
}

impl Reads {
    #[inline]
    pub fn note(&self, name: NameKey) {
        if self.recent[name.place_among(self.recent.len())].replace(Some(name)) != Some(name) {
            self.names.borrow_mut().insert(name);
        }
    }

    pub fn take(&self) -> Names {
        self.recent.iter().for_each(|name| name.set(None));
        self.names.borrow_mut().drain().collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// A bit for each name, which rules out most sets without a look at their memory.
    bits: u64,
    sorted: Option<Arc<[NameKey]>>,
}

impl Names {
    pub fn is_empty(&self) -> bool {
        self.bits == 0
    }

    pub fn contains(&self, name: NameKey) -> bool {
        self.bits & name.bit() != 0 && self.keys().binary_search(&name).is_ok()
    }

    pub fn meets(&self, few: &Names) -> bool {
        self.bits & few.bits != 0 && few.keys().iter().any(|name| self.contains(*name))
    }

    pub(crate) fn keys(&self) -> &[NameKey] {
        self.sorted.as_deref().unwrap_or_default()
    }
}

impl FromIterator<NameKey> for Names {
    fn from_iter<I: IntoIterator<Item = NameKey>>(names: I) -> Names {
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_unstable();
        let bits = names.iter().fold(0, |bits, name| bits | name.bit());
        Names { bits, sorted: (bits != 0).then(|| names.into()) }
    }
}
