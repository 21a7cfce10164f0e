//! Writes new text: a kernel from a signature, the missing half of one, and a struct for the host.

mod descriptor;
mod entry;
mod kernel;
mod parameter;
mod prologue;
mod signature;
mod tokens;
mod types;

pub use kernel::NewKernel;
pub use signature::{Signature, SignatureError};
