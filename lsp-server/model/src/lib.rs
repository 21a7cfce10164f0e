//! One model of kernels for every format, which is all that rules and features read. It knows no rules.
//!
//! [`Model::new`] reads a text: `expand` does what the assembler would, and `flow` follows the code.

mod block;
pub mod code_facts;
mod condition;
pub mod descriptor;
mod effects;
mod entry_alignment;
pub mod expand;
pub mod flow;
mod kernel;
mod language;
mod links;
pub mod listing;
mod model;
pub mod occupancy;
mod options;
pub mod origin;
mod os;
pub mod pal;
mod parallel;
mod printf;
mod reading;
mod routines;
pub mod target;
mod usage;

pub use amdhsa_isa::RegisterFile;
pub use block::{Block, LAST_JUDGE_OF_V2, MOST_KEYS_SEARCHED};
pub use code_facts::{CodeFacts, KernargLoad, RegisterUse, WorkItemRead};
pub use condition::Condition;
pub use descriptor::{Descriptor, Setting};
pub use expand::TopLevelStatement;
pub use kernel::{Argument, ArgumentSlot, Field, Kernel, kernarg};
pub use language::Language;
pub use links::{KernelEntry, Links};
pub use model::Model;
pub use options::{Host, LLVM_VERSIONS, Options, Severity};
pub use parallel::Workers;
pub use printf::PrintfEntry;
pub use reading::{Changes, CodeObjectInput};
pub use usage::{NeededRegisters, RegisterCount, Registers, UsedRegisters};
