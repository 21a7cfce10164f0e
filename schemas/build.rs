//! Turns each YAML table into JSON, which the program reads ten times as fast at start-up, and the instruction
//! tables into arrays.

#[path = "src/instructions/hash.rs"]
mod hash;
#[path = "build/instructions.rs"]
mod instructions;
#[path = "build/patterns.rs"]
mod patterns;
#[path = "build/text.rs"]
mod text;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const TABLES: &[&str] = &[
    "descriptions",
    "descriptor",
    "generic",
    "kernel-code",
    "matrices",
    "metadata",
    "metadata-pal",
    "metadata-v2",
    "operands",
    "pal-stages",
    "processors",
    "retarget",
    "top-level",
    "wait-states",
];

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    for name in TABLES {
        println!("cargo::rerun-if-changed={name}.yaml");
        let table: serde_yaml::Value = serde_yaml::from_str(&fs::read_to_string(format!("{name}.yaml"))?)
            .map_err(|error| format!("{name}.yaml: {error}"))?;
        fs::write(output.join(format!("{name}.json")), serde_json::to_string(&table)?)?;
    }
    instructions::compile(&output)
}
