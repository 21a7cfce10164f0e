//! `convert`: the same metadata in another form.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use amdhsa_analysis::Model;
use amdhsa_analysis::binary::OpenedObject;
use amdhsa_analysis::convert::{self, Form, Metadata};
use amdhsa_analysis::generate::host_header;
use amdhsa_analysis::text;
use anyhow::{anyhow, bail};

use super::input::Reader;
use super::target::TargetFlags;
use super::{Status, contents, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A source or a binary; - is standard input
    file: PathBuf,
    /// The form to write
    #[arg(long, value_enum, value_name = "FORM")]
    to: Output,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Take only the Nth note or block, counting from 1 [default: all]
    #[arg(long, value_name = "N")]
    note: Option<NonZeroUsize>,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    /// A document that every LLVM reads back unchanged
    Yaml,
    /// The same values as JSON
    Json,
    /// The body of the note, as llvm-mc writes it
    Msgpack,
    /// An .amdgpu_metadata block
    Asm,
    /// A header for C and C++, with a struct of each kernel's arguments
    C,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let destination = arguments.output.as_deref().filter(|&path| path != Path::new("-"));
    if arguments.to == Output::Msgpack && destination.is_none() && io::stdout().is_terminal() {
        bail!("MessagePack is binary; name a file with `-o`, or redirect the output");
    }
    let reader = Reader::new(arguments.target.settings(), None);
    let Some(bytes) = converted(&arguments, &reader)? else {
        report::complain("nothing is converted, since the input has errors");
        return Ok(Status::Faults);
    };
    match destination {
        Some(path) => reader.write_output(path, &bytes)?,
        None => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())?,
    }
    Ok(Status::Clean)
}

/// `None` if the input has errors.
fn converted(arguments: &Arguments, reader: &Reader) -> anyhow::Result<Option<Vec<u8>>> {
    let of_source = |model: &Model| {
        let metadata = Metadata::of_source(model);
        metadata.doubt.map(|doubt| contents::describe_doubt(model, doubt)).map_or(Ok(metadata), Err)
    };
    let of_object = |object: &OpenedObject<'_>| Ok(object.metadata());
    let input = reader.read(&arguments.file)?;
    let contents = contents::read(input, arguments.target.settings().mcpu.as_deref(), of_source, of_object);
    if contents.report()? {
        return Ok(None);
    }
    let all: Vec<Metadata> = contents.items.into_iter().collect::<Result<_, _>>().map_err(anyhow::Error::msg)?;
    let targets: std::collections::BTreeSet<_> = all.iter().filter_map(|it| it.target_id.as_deref()).collect();
    if targets.len() > 1 && arguments.note.is_none() {
        let names: Vec<_> = targets.iter().filter_map(|id| id.rsplit("--").next()).collect();
        bail!("there are code objects for {}; choose with `--mcpu` or `--note`", names.join(", "));
    }
    let mut documents = Vec::new();
    for metadata in all {
        let (current, remarks) = metadata.into_current().map_err(anyhow::Error::msg)?;
        remarks.iter().for_each(|remark| report::note(remark));
        documents.extend(current);
    }
    let chosen = match arguments.note.map(NonZeroUsize::get) {
        Some(number) => (documents.get(number - 1..number))
            .ok_or_else(|| anyhow!("there is no note {number}; the input has {}", documents.len()))?,
        None => &documents,
    };
    // A string from a binary that is not UTF-8 has no JSON, and is left to the writer.
    if serde_json::to_string(chosen).is_ok_and(|strings| !text::is_exact(&strings)) {
        bail!("a string in the metadata is not valid Unicode, so converting would change it; save the file as UTF-8");
    }
    let form = match arguments.to {
        Output::Yaml => Form::Yaml,
        Output::Json => Form::Json,
        Output::Msgpack => Form::MessagePack,
        Output::Asm => Form::Assembly,
        Output::C => return host_header(chosen, report::note).map(|it| Some(it.into())).map_err(anyhow::Error::msg),
    };
    convert::write(chosen, form).map(Some).map_err(anyhow::Error::msg)
}
