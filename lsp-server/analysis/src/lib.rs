//! Reads and checks AMDGPU kernel metadata. This crate knows neither LSP nor the disk.
//!
//! [`Analysis::new`] turns a text into a model, and runs the [`rules`] on it.

mod analysis;
pub mod binary;
pub mod convert;
mod demangle;
pub mod diagnostic;
pub mod diff;
pub mod edit;
pub mod explain;
pub mod features;
pub mod generate;
pub mod inspect;
pub mod proof;
pub mod rules;
pub mod upgrade;
pub mod workspace;

pub use amdhsa_model::{self as model, CodeObjectInput, Host, LLVM_VERSIONS, Language, Model, Options};
pub use amdhsa_syntax::text::{FileId, Location, Position};
pub use amdhsa_syntax::{asm, limits, spelling, text, words, yaml};
pub use analysis::Analysis;
pub use demangle::demangle;
pub use diagnostic::{Diagnostic, Fix, Label, Severity, TextEdit};
