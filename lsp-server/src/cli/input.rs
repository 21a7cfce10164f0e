//! Reads the files that a command was given, with the options that apply to them, and never writes over one.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use amdhsa_analysis::text;
use amdhsa_analysis::{Analysis, Options};
use anyhow::{Context, anyhow, bail};
use same_file::Handle;

use crate::config::{Configs, Settings};
use crate::disk::Disk;
use crate::files;

/// The argument that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub options: Options,
    /// For its includes.
    pub disk: Arc<Disk>,
}

/// Reads any number of inputs under one set of flags.
pub struct Reader {
    flags: Settings,
    /// The name that standard input goes by.
    stdin_name: PathBuf,
    configs: Configs,
    disk: Arc<Disk>,
    /// The arguments that have been read.
    named: Mutex<Vec<PathBuf>>,
}

impl Reader {
    pub fn new(flags: Settings, stdin_name: Option<PathBuf>) -> Reader {
        let stdin_name = stdin_name.unwrap_or_else(|| "<stdin>".into());
        Reader { flags, stdin_name, configs: Configs::default(), disk: Arc::default(), named: Mutex::default() }
    }

    pub fn read(&self, path: &Path) -> anyhow::Result<Input> {
        self.named.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        let (path, bytes) = match path == Path::new(STANDARD_INPUT) {
            true => (self.stdin_name.as_path(), files::read_stream(io::stdin().lock(), 0)),
            false => (path, files::read_on_all_cores(path)),
        };
        let bytes = bytes.map_err(|error| unreadable(path, &error))?;
        Ok(Input { path: path.to_owned(), bytes, options: self.options(path)?, disk: self.disk.clone() })
    }

    pub fn options(&self, path: &Path) -> anyhow::Result<Options> {
        Ok(self.configs.options(path, &self.flags, self.disk())?)
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    /// Refuses if `path` is, by any spelling or link, an input, an include or the configuration.
    pub fn write_output(&self, path: &Path, content: &[u8]) -> anyhow::Result<()> {
        // Opening a pipe could block, and it has no content to lose.
        let open = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
        if let Some(output) = open(path) {
            let named = self.named.lock().unwrap_or_else(PoisonError::into_inner).clone();
            for input in named.into_iter().chain(self.disk.paths()) {
                let handle = if input == Path::new(STANDARD_INPUT) { Handle::stdin().ok() } else { open(&input) };
                if handle.as_ref() == Some(&output) {
                    bail!(
                        "{} is an input of this command, so it is not written over; name another file",
                        path.display()
                    );
                }
            }
        }
        files::replace(path, content).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Input {
    /// For a file in which nothing is found: the reason, if that lies in its bytes.
    pub fn why_not_text(&self) -> Option<&'static str> {
        let head = self.bytes.get(..64).unwrap_or(&self.bytes);
        let is_zero_from = |first| head.iter().skip(first).step_by(2).all(|byte| *byte == 0);
        if !head.contains(&0) {
            None
        } else if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") || is_zero_from(0) != is_zero_from(1) {
            Some("it is saved as UTF-16, which the assembler does not read; save it as UTF-8")
        } else {
            Some("it is neither text nor a binary of a format that can be read")
        }
    }

    pub fn analyse(self) -> Analysis {
        Analysis::new(&self.path, text::decode(self.bytes), &self.options, &*self.disk)
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::NotFound => anyhow!("cannot read {}: no such file or folder", path.display()),
        _ => anyhow!("cannot read {}: {error}", path.display()),
    }
}
