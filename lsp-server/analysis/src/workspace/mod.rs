//! Many files at once: which include which, and answers that are merged from several analyses.
//!
//! A file is known here by its identity, a path that the caller makes equal for all its spellings.

mod across;
mod graph;
mod names;

pub use across::{Project, Renaming, Unit, definitions, references, rename};
pub use graph::IncludeGraph;
pub use names::{IncludeIndex, IncludeNames};
