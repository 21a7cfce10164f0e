//! Texts, and the one reading of each of their two languages. Nothing here knows a rule.

pub mod asm;
pub mod cpp;
pub mod fault;
pub mod limits;
pub mod shared;
pub mod spelling;
pub mod text;
pub mod words;
pub mod yaml;
