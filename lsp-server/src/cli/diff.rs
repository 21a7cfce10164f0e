//! `diff`: what has changed between two builds, kernel by kernel.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use amdhsa_analysis::diff::{self, Build, Difference};
use amdhsa_analysis::inspect;
use anyhow::bail;

use super::Status;
use super::input::STANDARD_INPUT;
use super::inspections::{self, Format};
use super::target::TargetFlags;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 no difference; 1 some; 2 an input has errors, or cannot be read.")]
pub struct Arguments {
    /// A source, a binary or a folder; - is standard input
    old: PathBuf,
    /// What to compare it with
    new: PathBuf,
    /// How to print
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    target: TargetFlags,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    if [&arguments.old, &arguments.new].iter().all(|path| *path == Path::new(STANDARD_INPUT)) {
        bail!("only one of the two can be standard input");
    }
    let read = |path: &PathBuf| {
        let (inspections, status) =
            inspections::read(std::slice::from_ref(path), &arguments.target, inspect::of_whole_code_object)?;
        anyhow::Ok((Build { root: path.display().to_string(), inspections }, status))
    };
    let ((old, old_status), (new, new_status)) = (read(&arguments.old)?, read(&arguments.new)?);
    // The kernels of a file that cannot be read would pass for added or removed.
    if old_status.max(new_status) != Status::Clean {
        bail!("nothing is compared, since an input has errors or cannot be read");
    }
    if old.inspections.is_empty() && new.inspections.is_empty() {
        bail!("no AMDGPU metadata is in {} or {}", old.root, new.root);
    }
    let differences = diff::compare(&old, &new);
    match print(&differences, arguments.format).map_err(anyhow::Error::from) {
        Err(error) if !super::is_closed_pipe(&error) => Err(error),
        _ => Ok(if differences.is_empty() { Status::Clean } else { Status::Faults }),
    }
}

fn print(differences: &[Difference<'_>], format: Format) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    match format {
        Format::Human => output.write_all(diff::render(differences).as_bytes())?,
        Format::Json => {
            serde_json::to_writer_pretty(&mut output, differences)?;
            writeln!(output)?;
        }
    }
    output.flush()
}
