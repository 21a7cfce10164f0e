//! `disassemble`: a code object as a source that assembles to it again.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use amdhsa_analysis::binary::{self, Binary, CodeObject};
use amdhsa_analysis::demangle;
use amdhsa_analysis::model::target::Target;
use anyhow::{Context, anyhow, bail};

use super::input::Reader;
use super::kernel_choice::KernelChoice;
use super::report::{self, Problem};
use super::{Status, contents};
use crate::config::{Settings, values};

/// So many code objects are named when one must be chosen.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A code object, or a bundle, archive or program that holds some; - is standard input
    file: PathBuf,
    /// Only the kernel of this name or, if there is none, those whose name contains it
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Take the code object for this processor
    #[arg(long, value_name = "CPU", value_parser = values::processor, overrides_with = "mcpu")]
    mcpu: Option<String>,
    /// Take the Nth code object of the file, counting from 1
    #[arg(long, value_name = "N")]
    object: Option<NonZeroUsize>,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let reader = Reader::new(Settings::default(), None);
    let input = reader.read(&arguments.file)?;
    if !binary::is_binary(&input.bytes) {
        bail!("{} is not a code object, nor a file that holds one", input.path.display());
    }
    let binary = Binary::read(&input.bytes);
    let damage: Vec<_> =
        binary.damage(&input.options).into_iter().map(|it| Problem::in_binary(&input.path, it)).collect();
    report::print_problems(&damage)?;
    let mut objects: Vec<_> = binary.code_objects().collect();
    if objects.is_empty() {
        objects.extend(binary.other_code_objects());
    }
    if objects.is_empty() {
        return match binary.absence() {
            Some(reason) => Err(anyhow!("{}: {reason}", input.path.display())),
            None => Ok(Status::Faults),
        };
    }
    let in_file = || input.path.display().to_string();
    let (object, kernels) = choose(objects, &arguments).with_context(in_file)?;
    let source = object.disassemble(kernels.as_ref()).map_err(anyhow::Error::msg).with_context(in_file)?;
    source.losses.iter().for_each(|loss| report::note(loss));
    match arguments.output.as_deref().filter(|&path| path != Path::new("-")) {
        Some(path) => reader.write_output(path, source.text.as_bytes())?,
        None => io::stdout().write_all(source.text.as_bytes()).and_then(|()| io::stdout().flush())?,
    }
    Ok(if damage.is_empty() && source.is_sound { Status::Clean } else { Status::Faults })
}

fn choose<'a>(
    objects: Vec<CodeObject<'a>>,
    arguments: &Arguments,
) -> anyhow::Result<(CodeObject<'a>, Option<BTreeSet<String>>)> {
    let (count, wanted) = (objects.len(), Target::resolve(arguments.mcpu.as_deref(), &[], None));
    let mut objects: Vec<_> = (1..).zip(objects).collect();
    if let Some(number) = arguments.object {
        objects.retain(|(own, _)| *own == number.get());
        if objects.is_empty() {
            bail!("there is no code object {number}; the file has {count}");
        }
    }
    objects.retain(|(_, object)| contents::fits(object.target(), wanted));
    if objects.is_empty() {
        bail!("there is no code object for {}", arguments.mcpu.as_deref().unwrap_or_default());
    }
    let names = |kernel: &str| [Some(kernel.to_owned()), demangle(kernel)].into_iter().flatten();
    let choice = arguments.kernel.as_deref().map(|wanted| {
        let all: Vec<String> = objects.iter().flat_map(|(_, object)| object.kernels()).flat_map(names).collect();
        KernelChoice::among(wanted, all.iter().map(String::as_str))
    });
    let choice = choice.transpose()?;
    let chosen = |object: &CodeObject<'_>| {
        let is_chosen = |choice: &KernelChoice<'_>, kernel: &str| names(kernel).any(|name| choice.takes(&name));
        choice.as_ref().map(|it| object.kernels().filter(|kernel| is_chosen(it, kernel)).map(String::from).collect())
    };
    objects.retain(|(_, object)| chosen(object).is_none_or(|kernels: BTreeSet<_>| !kernels.is_empty()));
    if let [(_, only)] = objects[..] {
        return Ok((only, chosen(&only)));
    }
    let listed = objects.iter().take(MOST_LISTED).map(|(number, object)| {
        format!("{number} ({})", object.target().name().as_deref().unwrap_or("processor not known"))
    });
    let (listed, more) = (listed.collect::<Vec<_>>().join(", "), if objects.len() > MOST_LISTED { ", …" } else { "" });
    bail!("choose with `--mcpu`, `--kernel` or `--object` among the code objects {listed}{more}")
}
