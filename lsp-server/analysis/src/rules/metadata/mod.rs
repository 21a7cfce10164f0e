//! Rules for the keys and values of metadata.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
