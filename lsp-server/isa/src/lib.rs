//! AMDGPU instructions: reading, matching, checking, decoding, printing and describing them.
//!
//! This crate knows one statement at a time, and nothing of files, macros or rules. A line is judged for a set of
//! [`Candidates`] at once, since most sources name no processor.

mod checks;
mod constant;
mod decode;
pub mod describe;
mod effects;
mod fault;
mod instruction;
mod keywords;
pub mod kinds;
mod matrix;
pub mod named;
mod read;
mod register;
mod register_set;
pub mod retarget;
mod signature;
mod synonyms;
#[cfg(test)]
mod testing;
mod trial;
mod wording;

pub use amdhsa_schemas::instructions::{
    Access, Candidate, Candidates, Flags, Implicit, Kinds, Mnemonic, Modifier, Name, Opcode, PerMnemonic, Role, Slot,
    Suffixes, Unit, features,
};
pub use constant::Constant;
pub use decode::{Decoded, LONGEST_INSTRUCTION, Repeats, decode, likely_size};
pub use fault::{Fault, FaultKind, Fix, Verdict};
pub use instruction::{Instruction, Operand, SourceModifiers, Value};
pub use keywords::modifier_of;
pub use matrix::Matrix;
pub use read::{Place, Reading, place, read, read_register, register_named};
pub use register::{Half, Register, RegisterFile, SPECIAL_REGISTERS};
pub use register_set::{Places, RegisterSet};
pub use signature::{Parameter, Signature, names, signatures};
