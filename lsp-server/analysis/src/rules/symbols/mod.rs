//! Rules for the names that tie metadata to symbols.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
