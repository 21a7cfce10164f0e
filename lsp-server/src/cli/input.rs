//! Reads a file that a command was given, together with the options that apply to it.

use std::io;
use std::path::{Path, PathBuf};

use amdhsa_analysis::{Analysis, Options};
use anyhow::anyhow;

use super::target::TargetFlags;
use crate::config::{Configs, Settings};
use crate::files::{self, Disk};

/// The argument that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub options: Options,
}

/// Reads any number of inputs under one set of flags.
pub struct Reader {
    flags: Settings,
    /// The name that standard input goes by.
    stdin_name: PathBuf,
    configs: Configs,
}

impl Reader {
    pub fn new(flags: Settings, stdin_name: Option<PathBuf>) -> Reader {
        Reader { flags, stdin_name: stdin_name.unwrap_or_else(|| "<stdin>".into()), configs: Configs::default() }
    }

    pub fn read(&self, path: &Path) -> anyhow::Result<Input> {
        let (path, bytes) = match path == Path::new(STANDARD_INPUT) {
            true => (self.stdin_name.as_path(), files::read_stream(io::stdin().lock(), 0)),
            false => (path, files::read(path)),
        };
        let bytes = bytes.map_err(|error| unreadable(path, &error))?;
        Ok(Input { path: path.to_owned(), bytes, options: self.configs.options(path, &self.flags, &Disk)? })
    }
}

impl Input {
    pub fn read(path: &Path, target: &TargetFlags) -> anyhow::Result<Input> {
        Reader::new(target.settings(), None).read(path)
    }

    /// Whether the text that is analysed is the file byte for byte, so that it can be written back.
    pub fn is_exact(&self) -> bool {
        str::from_utf8(&self.bytes).is_ok()
    }

    pub fn analyse(self) -> Analysis {
        Analysis::new(&self.path, files::into_text(self.bytes), &self.options, &Disk)
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::NotFound => anyhow!("cannot read {}: no such file or folder", path.display()),
        _ => anyhow!("cannot read {}: {error}", path.display()),
    }
}
