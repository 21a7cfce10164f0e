//! `inspect`: each kernel's arguments, resources and occupancy.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use amdhsa_analysis::convert::Metadata;
use amdhsa_analysis::inspect::human::{self, Detail};
use amdhsa_analysis::inspect::{self, Inspection, KernelReport};
use amdhsa_analysis::{Analysis, spelling};
use anyhow::bail;

use super::contents::{self, Contents};
use super::input::Input;
use super::target::TargetFlags;
use super::{Status, report};

/// More kernels than this are shown one a line.
const MOST_IN_FULL: usize = 24;

#[derive(clap::Args)]
pub struct Arguments {
    /// Sources or binaries; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Tables, for a terminal
    Human,
    /// One array, with an entry for each code object or source
    Json,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let (mut status, mut inspections) = (Status::Clean, Vec::new());
    for path in &arguments.files {
        match read(path, &arguments.target) {
            Ok(Contents { items, has_errors }) => {
                status = status.max(if has_errors { Status::Faults } else { Status::Clean });
                inspections.extend(items);
            }
            Err(error) => {
                report::complain(&format!("{error:#}"));
                status = Status::Failed;
            }
        }
    }
    if let Some(name) = arguments.kernel.as_ref().filter(|_| !inspections.is_empty()) {
        select(&mut inspections, name)?;
    }
    print(&inspections, &arguments)?;
    Ok(status)
}

fn read(path: &Path, target: &TargetFlags) -> anyhow::Result<Contents<Inspection>> {
    let of_source = |analysis: &Analysis| {
        let metadata = Metadata::of_source(analysis);
        if let Some(doubt) = metadata.doubt.filter(|_| analysis.blocks().iter().all(|block| !block.is_troubled())) {
            report::note(&contents::describe_doubt(analysis, doubt));
        }
        inspect::of_source(analysis, metadata)
    };
    contents::read(Input::read(path, target)?, target.settings().mcpu.as_deref(), of_source, inspect::of_code_object)
}

fn select(inspections: &mut Vec<Inspection>, wanted: &str) -> anyhow::Result<()> {
    fn names(kernel: &KernelReport) -> impl Iterator<Item = &str> {
        [Some(kernel.name()), kernel.demangled.as_deref()].into_iter().flatten()
    }
    let all_names = || inspections.iter().flat_map(|inspection| &inspection.kernels).flat_map(names);
    let is_exact = all_names().any(|name| name == wanted);
    if !all_names().any(|name| name.contains(wanted)) {
        let hint = spelling::nearest(wanted, all_names()).map(|name| format!("; did you mean `{name}`?"));
        bail!("no kernel is called `{wanted}`{}", hint.unwrap_or_default());
    }
    let fits = |name: &str| if is_exact { name == wanted } else { name.contains(wanted) };
    inspections.retain_mut(|inspection| {
        inspection.kernels.retain(|kernel| names(kernel).any(fits));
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
            for (index, inspection) in inspections.iter().enumerate() {
                let text = human::render(inspection, if is_brief { Detail::Summary } else { Detail::Full });
                write!(output, "{}{text}", if index == 0 { "" } else { "\n" })?;
            }
            if is_brief && !arguments.summary {
                writeln!(output, "\n`--kernel NAME` or `--full` shows the arguments.")?;
            }
        }
    }
    output.flush()
}
