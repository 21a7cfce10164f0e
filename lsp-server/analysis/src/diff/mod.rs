//! Compares two builds, kernel by kernel. `pairing` finds which kernels correspond, and `changes` what differs.

mod arguments;
mod changes;
mod output;
mod pairing;

pub use output::render;
use rmpv::Value;

use crate::inspect::{Inspection, KernelReport};

/// A source, a binary or a folder.
pub struct Build {
    /// What all its paths start with, which does not count when files are matched.
    pub root: String,
    pub inspections: Vec<Inspection>,
}

/// A kernel, and where it is.
#[derive(Clone, Copy)]
struct Side<'a> {
    inspection: &'a Inspection,
    kernel: &'a KernelReport,
    /// From the root of its build.
    path: &'a str,
}

/// A kernel that is not the same in both builds.
pub struct Difference<'a> {
    pair: Pair<'a>,
    /// The worst first.
    changes: Vec<Change>,
}

#[derive(Clone, Copy)]
enum Pair<'a> {
    Removed(Side<'a>),
    Added(Side<'a>),
    Both(Side<'a>, Side<'a>),
}

struct Change {
    impact: Impact,
    /// The argument that it concerns, as a message names it.
    argument: Option<String>,
    /// A metadata key, a descriptor directive, or a figure of our own.
    what: String,
    /// `None` where that side lacks it.
    old: Option<Value>,
    new: Option<Value>,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Impact {
    /// A host that launches the old kernel rightly may not launch the new one so.
    Breaking,
    /// Fewer waves, or more spills or scratch.
    Worse,
    Changed,
    Better,
}

/// The kernels that differ, the worst first. What is unknown on either side is not a difference.
pub fn compare<'a>(old: &'a Build, new: &'a Build) -> Vec<Difference<'a>> {
    let difference = |pair| match pair {
        Pair::Both(old, new) => {
            let changes = changes::between(old, new);
            (!changes.is_empty()).then_some(Difference { pair, changes })
        }
        _ => Some(Difference { pair, changes: Vec::new() }),
    };
    let mut differences: Vec<_> = pairing::pairs(old, new).into_iter().filter_map(difference).collect();
    differences.sort_by_key(|it| (it.impact(), matches!(it.pair, Pair::Both(..))));
    differences
}

impl Difference<'_> {
    fn impact(&self) -> Impact {
        match self.pair {
            Pair::Removed(_) => Impact::Breaking,
            Pair::Added(_) => Impact::Changed,
            Pair::Both(..) => self.changes.first().map_or(Impact::Changed, |worst| worst.impact),
        }
    }
}
