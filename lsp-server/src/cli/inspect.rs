//! `inspect`: each kernel's arguments, resources and occupancy.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use amdhsa_analysis::inspect::human::{self, Detail};
use amdhsa_analysis::inspect::{Inspection, KernelReport};
use anyhow::bail;

use super::Status;
use super::inspections::{self, Format};
use super::kernel_choice::KernelChoice;
use super::target::TargetFlags;

/// More kernels than this are shown one a line.
const MOST_IN_FULL: usize = 24;

#[derive(clap::Args)]
pub struct Arguments {
    /// Sources, binaries and folders; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show only the kernel of this name or, if there is none, those whose name contains it
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Show one line for each kernel [default above 24 kernels]
    #[arg(long, overrides_with = "full")]
    summary: bool,
    /// Show every kernel's tables
    #[arg(long)]
    full: bool,
    /// How to print
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    target: TargetFlags,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let (mut inspections, status) =
        inspections::read(&arguments.paths, &arguments.target, amdhsa_analysis::inspect::of_code_object)?;
    if inspections.is_empty() && status == Status::Clean {
        let folders: Vec<_> = arguments.paths.iter().map(|path| path.display().to_string()).collect();
        bail!("no AMDGPU metadata is in {}", folders.join(", "));
    }
    if let Some(name) = arguments.kernel.as_ref().filter(|_| !inspections.is_empty()) {
        select(&mut inspections, name)?;
    }
    print(&inspections, &arguments)?;
    Ok(status)
}

fn select(inspections: &mut Vec<Inspection>, wanted: &str) -> anyhow::Result<()> {
    fn names(kernel: &KernelReport) -> impl Iterator<Item = &str> + Clone {
        [Some(kernel.name()), kernel.demangled.as_deref()].into_iter().flatten()
    }
    let choice = KernelChoice::among(wanted, inspections.iter().flat_map(|it| &it.kernels).flat_map(names))?;
    inspections.retain_mut(|inspection| {
        inspection.kernels.retain(|kernel| names(kernel).any(|name| choice.takes(name)));
        !inspection.kernels.is_empty()
    });
    Ok(())
}

fn print(inspections: &[Inspection], arguments: &Arguments) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    match arguments.format {
        Format::Json => {
            serde_json::to_writer_pretty(&mut output, inspections)?;
            writeln!(output)?;
        }
        Format::Human => {
            let count: usize = inspections.iter().map(|inspection| inspection.kernels.len()).sum();
            let is_brief = arguments.summary || (count > MOST_IN_FULL && !arguments.full);
            if is_brief && arguments.paths.iter().any(|path| path.is_dir()) {
                write!(output, "{}", human::render_together(inspections))?;
            } else {
                for (index, inspection) in inspections.iter().enumerate() {
                    let text = human::render(inspection, if is_brief { Detail::Summary } else { Detail::Full });
                    write!(output, "{}{text}", if index == 0 { "" } else { "\n" })?;
                }
            }
            if is_brief && !arguments.summary {
                writeln!(output, "\n`--kernel NAME` or `--full` shows the arguments.")?;
            }
        }
    }
    output.flush()
}
