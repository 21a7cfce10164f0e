//! What an editor asks for, as functions from an analysis and an offset of its main file to plain data.

mod data;
pub mod markdown;

pub use data::*;
