//! The `amdhsa-lsp` program: the command line, the language server, and all input and output.

mod cli;
mod config;
mod disk;
mod files;
mod fixes;
mod lsp;
mod memory;

use std::process::ExitCode;

/// For threads that analyse: what a main thread has on Linux, whatever the platform's default.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    std::thread::spawn(read_tables);
    cli::run().into()
}

/// The tables can be read while the first file is.
fn read_tables() {
    amdhsa_schemas::top_level_directives();
    amdhsa_schemas::generic::generic_directives();
    amdhsa_schemas::directives();
    amdhsa_schemas::processors();
    amdhsa_schemas::root(amdhsa_schemas::Format::V3);
    amdhsa_schemas::operands::operand_names();
    amdhsa_schemas::wait_states::wait_states();
}
