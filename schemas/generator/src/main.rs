//! Writes the instruction tables from what LLVM's assembler accepts. Run it through `scripts/generate-instructions`.

mod aliases;
mod classes;
mod forms;
mod layouts;
mod llvm;
mod output;
mod samples;
mod tables;
mod traits;
mod values;
mod witness;

use std::env;
use std::path::PathBuf;

fn main() {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [probe, folder] = &arguments[..] else { panic!("usage: amdhsa-table-generator PROBE FOLDER") };
    let tables = tables::find(probe);
    let descriptions = tables[0].candidates[0].assembler.descriptions();
    let classes = classes::find(&tables);
    let (mut lines, mut finder) = (output::Lines::default(), layouts::Finder::default());
    for (index, table) in tables.iter().enumerate() {
        for candidate in &table.candidates {
            let context = witness::Context { table, classes: &classes[index], is_wave32: candidate.is_wave32() };
            let opcodes = forms::opcodes(candidate, &descriptions, &context);
            let patterns = finder.patterns(&candidate.assembler, &opcodes, &descriptions, &context);
            for (opcode, pattern) in opcodes.into_iter().zip(patterns) {
                lines.add(candidate.bit(index), opcode, pattern);
            }
        }
    }
    output::write(folder, &tables, &lines, &aliases::find(&tables, &descriptions));
}
