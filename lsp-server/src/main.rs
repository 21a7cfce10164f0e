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
    cli::run().into()
}
