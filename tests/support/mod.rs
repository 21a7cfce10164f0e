//! Runs the program, and the tools that it is compared with, in folders made for one test.

mod corpus;
pub mod lsp;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use amdhsa_analysis::TextEdit;
pub use corpus::{compile_folder, compiler_corpus};
use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_amdhsa-lsp");

/// A gfx942 kernel with nothing to report.
pub const KERNEL: &str = include_str!("kernel.s");

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Standard output, unconverted.
    pub bytes: Vec<u8>,
}

/// A temporary folder, in which commands run.
pub struct Project {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Project {
    pub fn new() -> Project {
        let folder = tempfile::Builder::new().prefix("amdhsa").tempdir().unwrap();
        // Where the temporary folder is behind a link, the program sees the real path as its own.
        let root = if cfg!(unix) { folder.path().canonicalize().unwrap() } else { folder.path().to_owned() };
        Project { root, _folder: folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
        finish(self.command(PROGRAM).args(arguments), input.as_ref())
    }

    /// The diagnostics of `check --format json`.
    pub fn check(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.run(&[&["check", "--format", "json"], arguments].concat());
        assert!(output.status < 2, "{}", output.stderr);
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// Runs another program, which must be installed.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Output {
        finish(self.command(program).args(arguments), b"")
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .env_remove("GITHUB_WORKSPACE");
        command
    }
}

/// Runs the program in the repository's root.
pub fn run(arguments: &[&str]) -> Output {
    finish(Command::new(PROGRAM).current_dir(repository()).env_remove("CLICOLOR_FORCE").args(arguments), b"")
}

/// The object that `llvm-mc` of that version makes, or what it printed when it refused.
pub fn assemble(llvm: u8, source: impl AsRef<[u8]>, flags: &[&str]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(format!("llvm-mc-{llvm}"));
    command.args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", "-"]).args(flags);
    let output = finish(&mut command, source.as_ref());
    if output.status == 0 { Ok(output.bytes) } else { Err(output.stderr) }
}

/// Runs a command to its end. One that a signal ends has the status 128.
pub fn finish(command: &mut Command, input: &[u8]) -> Output {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command may well end without reading.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Output {
        status: output.status.code().unwrap_or(128),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        bytes: output.stdout,
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

/// Fails when a generated file of the repository is stale. `UPDATE_GENERATED=1` rewrites it.
pub fn assert_generated(name: &str, text: &str) {
    let path = repository().join(name);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(stored == text, "{name} is stale: run the tests with UPDATE_GENERATED=1");
}

/// [`KERNEL`] with the first occurrence of each text replaced.
pub fn kernel_with(changes: &[(&str, &str)]) -> String {
    with_changes(KERNEL, changes)
}

pub fn with_changes(text: &str, changes: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old.as_ref()), "the text has no {:?}", old.as_ref());
        text.replacen(old.as_ref(), new.as_ref(), 1)
    })
}

/// Counted from 1.
pub fn line_of(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

pub fn applied(text: &str, edits: &[TextEdit]) -> String {
    TextEdit::apply_all(edits, text).expect("the edits overlap")
}
