//! Rules that are reported while a code object is read. A source can break `misaligned-kernel` too.

pub(crate) mod malformed_binary;
pub(crate) mod misaligned_kernel;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&malformed_binary::RULE, &misaligned_kernel::RULE];
