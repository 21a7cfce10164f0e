//! Rules that only a code object can break.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
