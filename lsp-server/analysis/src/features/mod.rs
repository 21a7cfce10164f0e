//! What an editor asks for, as functions from an analysis and a position in one of its files to plain data.
//!
//! Completion, signature help, hover, definition, references and highlights read the text through `context`, and so
//! also answer for an analysis that is out of date. The rest want a current one.

mod actions;
mod colours;
mod completion;
mod context;
mod data;
mod flow;
mod folding;
mod hover;
mod kernels;
mod layout;
mod loads;
pub mod markdown;
mod navigation;
mod occupancy;
mod outline;
mod processor;
mod register_hints;
mod respelling;
mod signature;
mod symbols;
mod words;

pub use actions::actions;
pub use colours::colours;
pub use completion::{TRIGGER_CHARACTERS, completions, matches_typed};
pub use data::*;
pub use folding::folds;
pub use hover::hover;
pub use loads::inlay_hints;
pub use navigation::{definitions, highlights, prepare_rename, references, rename};
pub use occupancy::{kernel_view, kernel_views, lenses, occupancy_summary};
pub use outline::{outline, workspace_symbols};
pub use processor::set_processor;
pub use register_hints::register_hints;
pub use signature::{SIGNATURE_TRIGGERS, signature_help};
pub use words::word_hints;

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
