//! Every instruction of every processor, from the generated tables in `instructions/`.
//!
//! A [`Name`] as written means a [`Mnemonic`] on some [`Candidates`]. A mnemonic has [`Opcode`]s, one for each list of
//! operands, in the order in which the assembler tries them. An opcode has a [`Slot`] for each operand and modifier.
//! `build.rs` turns the tables into arrays of plain bytes and numbers, so they cost nothing until they are read.

mod candidates;
mod class;
mod flags;
mod hash;
mod name;
mod opcode;
mod pattern;
mod role;
mod tables;

pub use candidates::{Candidate, Candidates, features};
pub use class::{Class, Kinds, NumberType, SourceSyntax};
pub use flags::{Flags, Implicit, Suffixes, Unit};
pub use name::{Name, PerMnemonic};
pub use opcode::{Access, Mnemonic, Opcode, Slot};
pub use pattern::{Field, Pattern, code};
pub use role::{Modifier, Role};
