//! Rules that only a code object can break.

pub(crate) mod malformed_binary;
pub(crate) mod misaligned_kernel;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&malformed_binary::RULE, &misaligned_kernel::RULE];
