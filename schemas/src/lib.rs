//! Facts about AMDGPU metadata keys, assembler directives and processors.
//!
//! Each table is a YAML file of this crate, embedded in the program and read on first use.

/// Reads the table of this name, as `build.rs` left it.
macro_rules! table {
    ($name:literal) => {
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json")))
            .expect("the tests read every embedded table")
    };
}

pub mod descriptions;
mod descriptor;
pub mod generic;
pub mod instructions;
mod json_schema;
mod kernel_code;
pub mod matrices;
mod metadata;
pub mod operands;
mod pal;
mod processors;
pub mod retarget;
mod top_level;
pub mod wait_states;

pub use descriptor::{BitField, DefaultValue, Directive, TrapRegister, directive, directive_by_short_name, directives};
pub use json_schema::{JSON_SCHEMA_DIALECT, json_schema};
pub use kernel_code::{KernelCodeField, kernel_code_field, kernel_code_fields};
pub use metadata::{
    Format, HiddenBlockSizes, Key, Map, Type, Value, hidden_block_sizes, map_at, maps, root, value_kind, value_kinds,
};
pub use pal::{ComputeRegisters, PalStage, pal_stages};
pub use processors::{
    DESCRIPTOR_SGPR_BLOCK, Feature, Hardware, LaterProcessor, Processor, ProcessorSet, SgprFile, VgprFile,
    later_processor, later_processors, processor, processor_by_machine, processors,
};
pub use top_level::{Os, TopLevelDirective, top_level_directive, top_level_directives};

/// The oldest LLVM that the tables describe. What is older still counts as from this version.
pub const OLDEST_LLVM: u8 = 14;
/// The newest LLVM that the tables describe.
pub const NEWEST_LLVM: u8 = 22;

fn oldest_llvm() -> u8 {
    OLDEST_LLVM
}

fn newest_llvm() -> u8 {
    NEWEST_LLVM
}
