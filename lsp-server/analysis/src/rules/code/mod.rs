//! Rules that compare a kernel's instructions with what it declares.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
