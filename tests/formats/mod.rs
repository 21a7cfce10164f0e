//! Binaries, `inspect`, `convert` and `upgrade`, as users run them.

mod binaries;
mod convert;
mod corpus;
mod diff;
mod disassemble;
mod inspect;
mod pal;
mod round_trip;
mod triples;
mod upgrade;

use serde_json::Value;

use crate::support::{Output, Project};

/// A gfx900 kernel of code object V2.
const V2_KERNEL: &str = include_str!("v2.s");
const V2_FLAG: &str = "--amdhsa-code-object-version=2";

#[track_caller]
fn succeeded(output: Output) -> Output {
    assert_eq!(output.status, 0, "{}", output.stderr);
    output
}

#[track_caller]
fn assert_refused(output: &Output, status: i32, reason: &str) {
    assert!(output.status == status && output.stderr.contains(reason) && output.bytes.is_empty(), "{output:#?}");
}

#[track_caller]
fn inspect(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let output = succeeded(project.run(&[&["inspect", "--format", "json"], arguments].concat()));
    serde_json::from_str(&output.stdout).unwrap()
}

/// Runs a tool's command line, which has no quoted words.
#[track_caller]
fn tool(project: &Project, line: &str) -> Output {
    let words: Vec<&str> = line.split_whitespace().collect();
    succeeded(project.tool(words[0], &words[1..]))
}

/// The body of the first MessagePack note in an object.
fn note(object: &[u8]) -> &[u8] {
    const TYPE_AND_NAME: &[u8] = b"\x20\0\0\0AMDGPU\0\0";
    let at = object.windows(TYPE_AND_NAME.len()).position(|window| window == TYPE_AND_NAME).unwrap();
    let size = u32::from_le_bytes(object[at - 4..at].try_into().unwrap());
    &object[at + TYPE_AND_NAME.len()..][..size as usize]
}
