//! Rules for a kernel's arguments.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
