//! Writes new text: a kernel from a signature, the missing half of one, and a struct for the host.

mod actions;
mod descriptor;
mod entry;
mod host_member;
mod host_struct;
mod kernel;
mod parameter;
mod prologue;
mod signature;
mod tokens;
mod types;

pub use actions::{descriptor_for_entry, entry_for_descriptor, host_struct_comment, new_kernel};
pub(crate) use actions::{descriptor_insertion, entry_insertion};
pub use host_struct::host_header;
pub use kernel::NewKernel;
pub use signature::{Signature, SignatureError};
