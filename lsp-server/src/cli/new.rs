//! `new`: prints a whole kernel for a C-like signature.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use amdhsa_analysis::generate::{NewKernel, Signature, SignatureError};
use amdhsa_analysis::model::target::Target;
use amdhsa_analysis::text::line_around;
use amdhsa_schemas::{Value, value_kinds};
use anyhow::{anyhow, bail};
use unicode_width::UnicodeWidthStr;

use super::Status;
use super::report::printable;
use crate::config::{Configs, Settings, values};
use crate::disk::Disk;

const EXAMPLE: &str = "Example: amdhsa-lsp new 'saxpy(float a, const float* x, float* y, int n)' --mcpu gfx942";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Arguments {
    /// The kernel's name and parameters, as C, OpenCL or HIP declares them
    signature: String,
    /// The processor, such as gfx942 [default: the configuration's]
    #[arg(long, value_name = "CPU", value_parser = values::processor, overrides_with = "mcpu")]
    mcpu: Option<String>,
    /// Target features, such as -xnack,+wavefrontsize64
    #[arg(long, value_name = "FEATURES", value_parser = values::features, allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// The major version of the LLVM that you assemble with [default: 22]
    #[arg(long, value_name = "N", value_parser = values::llvm, overrides_with = "llvm")]
    llvm: Option<u8>,
    /// Add the hidden arguments that describe the grid, and any that are listed, as in --hidden=hostcall_buffer
    #[arg(long, value_name = "KINDS", num_args = 0.., require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = hidden_kind)]
    hidden: Option<Vec<&'static Value>>,
}

pub fn run(Arguments { signature: text, mcpu, mattr, llvm, hidden }: Arguments) -> anyhow::Result<Status> {
    let signature = Signature::parse(&text).map_err(|error| anyhow!(pointed_at(&text, &error)))?;
    let flags = Settings { mcpu, mattr, llvm, ..Settings::default() };
    let options = Configs::default().options(Path::new(&format!("{}.s", signature.name)), &flags, &Disk::default())?;
    if options.mcpu.is_none() {
        bail!("name the processor, as in `--mcpu gfx942`");
    }
    let target = Target::resolve(options.mcpu.as_deref(), &options.mattr, None);
    let mut kernel = NewKernel::new(&signature, target, options.llvm_version()).map_err(anyhow::Error::msg)?;
    if let Some(kinds) = &hidden {
        kernel = kernel.with_hidden(kinds).map_err(anyhow::Error::msg)?;
    }
    io::stdout().write_all(kernel.file().as_bytes())?;
    Ok(Status::Clean)
}

fn hidden_kind(text: &str) -> Result<&'static Value, String> {
    let short = |name: &'static str| name.strip_prefix("hidden_");
    let kinds = || value_kinds().iter().filter(|kind| kind.slot_v5.is_some());
    let found = kinds().find(|kind| kind.name == text || short(&kind.name) == Some(text));
    found.ok_or_else(|| values::unknown("hidden argument", text, kinds().filter_map(|kind| short(&kind.name))))
}

/// The message, the line at fault, and carets under the token.
fn pointed_at(text: &str, SignatureError { span, message }: &SignatureError) -> String {
    let line = line_around(text, span.start);
    let shown = |range: Range<usize>| printable(&text.get(range).unwrap_or_default().replace('\t', " ")).into_owned();
    let (indent, width) = (shown(line.start..span.start).width(), shown(span.start..span.end.min(line.end())).width());
    format!("{message}\n  {}\n  {}{}", shown(line.start..line.end()), " ".repeat(indent), "^".repeat(width.max(1)))
}
