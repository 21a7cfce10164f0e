//! Rules for kernel descriptors and targets.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
