//! Reads and checks AMDGPU kernel metadata. This crate knows neither LSP nor the disk.
//!
//! [`Analysis::new`] turns a text into a model, and runs the [`rules`] on it.

mod analysis;
pub mod asm;
pub mod binary;
pub mod convert;
pub mod diagnostic;
pub mod edit;
pub mod explain;
pub mod features;
pub mod generate;
pub mod inspect;
pub mod limits;
pub mod model;
mod options;
mod parallel;
pub mod rules;
pub mod source;
pub mod spelling;
pub mod upgrade;
pub mod yaml;

pub use analysis::{Analysis, CodeObjectInput, Language};
pub use diagnostic::{Diagnostic, Fix, Label, Severity, TextEdit};
pub use options::{Host, LLVM_VERSIONS, Options};
pub use source::{FileId, Location};
