//! The flags that say how a source is built, spelt as LLVM's tools spell them.

use std::ffi::OsString;
use std::path::PathBuf;

use amdhsa_analysis::model::target::Triple;

use crate::config::{Settings, values};

#[derive(clap::Args)]
#[command(next_help_heading = "Target")]
pub struct TargetFlags {
    /// The triple, such as amdgcn-amd-amdpal [default: the file's own target, else amdgcn-amd-amdhsa]
    #[arg(long, value_parser = values::triple, overrides_with = "triple")]
    triple: Option<Triple>,
    /// The processor, such as gfx942 [default: the file's own target]
    #[arg(long, value_name = "CPU", value_parser = values::processor, overrides_with = "mcpu")]
    mcpu: Option<String>,
    /// Target features, such as +xnack,-cumode
    #[arg(long, value_name = "FEATURES", value_parser = values::features, allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// Search this folder for includes
    #[arg(short = 'I', value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    include_dirs: Vec<PathBuf>,
    /// Set an assembler symbol
    #[arg(long = "defsym", value_name = "NAME=VALUE", value_parser = defsym)]
    defsyms: Vec<(String, i64)>,
    /// Define a preprocessor macro, for .S files
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
    /// The major version of the LLVM that you assemble with [default: 22]
    #[arg(long, value_name = "N", value_parser = values::llvm, overrides_with = "llvm")]
    llvm: Option<u8>,
    /// The LDS that a launch adds to each work-group, for occupancy
    #[arg(long, value_name = "BYTES", value_parser = values::bytes, overrides_with = "lds")]
    lds: Option<u32>,
}

impl TargetFlags {
    pub fn settings(&self) -> Settings {
        Settings {
            triple: self.triple.clone(),
            lds: self.lds,
            mcpu: self.mcpu.clone(),
            mattr: self.mattr.clone(),
            llvm: self.llvm,
            include_dirs: self.include_dirs.clone(),
            defsyms: self.defsyms.clone(),
            defines: self.defines.clone(),
            ..Settings::default()
        }
    }
}

/// Lets flags be pasted from an `llvm-mc` command, where `-mcpu=gfx942` has one dash.
pub fn with_llvm_spellings(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut flags_ended = false;
    arguments.map(move |argument| {
        flags_ended |= argument == "--";
        let text = argument.to_str().unwrap_or_default();
        let is_llvm_flag = matches!(text.split('=').next(), Some("-triple" | "-mcpu" | "-mattr" | "-defsym"));
        if is_llvm_flag && !flags_ended { format!("-{text}").into() } else { argument }
    })
}

fn defsym(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((values::symbol(name)?, values::integer(value)?))
}

fn define(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok((values::symbol(name)?, value.to_owned()))
}
