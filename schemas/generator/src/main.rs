//! Writes the instruction tables from what LLVM's assembler accepts. Run it through `scripts/generate-instructions`.

mod aliases;
mod classes;
mod forms;
mod llvm;
mod output;
mod samples;
mod tables;
mod traits;
mod witness;

use std::env;
use std::path::PathBuf;

fn main() {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [probe, folder] = &arguments[..] else { panic!("usage: amdhsa-table-generator PROBE FOLDER") };
    let tables = tables::find(probe);
    let descriptions = tables[0].candidates[0].assembler.descriptions();
    let classes = classes::find(&tables);
    let mut lines = output::Lines::default();
    for (index, table) in tables.iter().enumerate() {
        for candidate in &table.candidates {
            let context = witness::Context { table, classes: &classes[index], is_wave32: candidate.is_wave32() };
            lines.add(candidate.bit(index), forms::opcodes(candidate, &descriptions, &context));
        }
    }
    output::write(folder, &tables, &lines, &aliases::find(&tables, &descriptions));
}
