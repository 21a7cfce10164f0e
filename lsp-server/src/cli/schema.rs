//! `schema`: prints a JSON Schema, for editors and validators that know nothing of AMDGPU.

use std::io::{self, Write};

use amdhsa_schemas::{Format, json_schema};

use super::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// What the schema describes
    #[arg(value_enum, default_value_t)]
    document: Document,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Document {
    /// The metadata of code objects V3 to V6
    #[default]
    Metadata,
    /// The metadata of code object V2
    MetadataV2,
    /// The metadata of the PAL driver
    #[value(alias = "pal")]
    MetadataPal,
    /// The configuration file, .amdhsa-lsp.yaml
    #[value(alias = "configuration")]
    Config,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let schema = match arguments.document {
        Document::Metadata => json_schema(Format::V3),
        Document::MetadataV2 => json_schema(Format::V2),
        Document::MetadataPal => json_schema(Format::Pal),
        Document::Config => crate::config::json_schema(),
    };
    writeln!(io::stdout(), "{schema:#}")?;
    Ok(Status::Clean)
}
