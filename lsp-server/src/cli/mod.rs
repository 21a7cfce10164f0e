//! The command line: the list of commands, and how a command's end becomes an exit status.

mod check;
mod contents;
mod convert;
mod diff;
mod disassemble;
mod explain;
mod input;
mod inspect;
mod inspections;
mod kernel_choice;
mod new;
mod report;
mod schema;
mod target;
mod threads;
mod upgrade;
mod walk;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const STATUSES: &str = "Exit status: 0 no errors; 1 errors; 2 bad usage, or a file that cannot be read.";

/// Checks and explains AMDGPU assembly, its metadata and its code objects. With no command, serves LSP to an editor.
#[derive(Parser)]
#[command(name = "amdhsa-lsp", version, after_help = STATUSES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Serve LSP on standard input and output, even on a terminal
    #[arg(long)]
    stdio: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Check sources, code objects and folders
    Check(check::Arguments),
    /// Show each kernel's arguments, resources and occupancy
    Inspect(inspect::Arguments),
    /// Print a code object as a source that assembles to it again
    Disassemble(disassemble::Arguments),
    /// Compare two sources, binaries or folders, kernel by kernel
    Diff(diff::Arguments),
    /// Write the metadata as YAML, JSON, MessagePack or an assembly block
    Convert(convert::Arguments),
    /// Rewrite a code object V2 source as V5
    Upgrade(upgrade::Arguments),
    /// Print a whole kernel for a C-like signature
    New(new::Arguments),
    /// Document a rule, key, value, directive or processor
    Explain(explain::Arguments),
    /// Print the JSON Schema of the metadata, or of the configuration file
    Schema(schema::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    /// The input has errors or, for `diff`, differences.
    Faults = 1,
    /// The work could not be done: bad usage, or a file that cannot be read.
    Failed = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

pub fn run() -> Status {
    match dispatch(Arguments::parse_from(target::with_llvm_spellings(std::env::args_os()))) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Clean,
        Err(error) => {
            report::complain(&format!("{error:#}"));
            Status::Failed
        }
    }
}

fn dispatch(arguments: Arguments) -> anyhow::Result<Status> {
    crate::memory::keep_pages();
    if !matches!(arguments.command, Some(Command::Check(_))) {
        threads::read_tables_meanwhile();
    }
    match arguments.command {
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Inspect(arguments)) => inspect::run(arguments),
        Some(Command::Disassemble(arguments)) => disassemble::run(arguments),
        Some(Command::Diff(arguments)) => diff::run(arguments),
        Some(Command::Convert(arguments)) => convert::run(arguments),
        Some(Command::Upgrade(arguments)) => upgrade::run(arguments),
        Some(Command::New(arguments)) => new::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Schema(arguments)) => schema::run(arguments),
        Some(Command::Completions { shell }) => print_completions(shell),
        None if arguments.stdio || !io::stdin().is_terminal() => {
            Ok(if crate::lsp::serve()? { Status::Clean } else { Status::Faults })
        }
        None => Ok(Arguments::command().print_help().map(|()| Status::Clean)?),
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    // The generator panics when it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "amdhsa-lsp", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Clean)
}

/// Whether the reader of our output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let through_json = || cause.downcast_ref().and_then(serde_json::Error::io_error_kind);
        cause.downcast_ref().map(io::Error::kind).or_else(through_json) == Some(io::ErrorKind::BrokenPipe)
    })
}
