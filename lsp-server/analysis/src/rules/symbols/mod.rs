//! Rules that hold the names in metadata against the object's symbols, and against one another.

mod duplicate_global;
mod duplicate_kernel;
mod global_not_exported;
mod global_size;
mod globals;
mod local_descriptor;
mod missing_kernel_label;
mod missing_kernel_metadata;
mod name_differs_from_symbol;
mod symbol_not_descriptor;
mod undefined_symbol;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &symbol_not_descriptor::RULE,
    &undefined_symbol::RULE,
    &name_differs_from_symbol::RULE,
    &missing_kernel_label::RULE,
    &local_descriptor::RULE,
    &missing_kernel_metadata::RULE,
    &duplicate_kernel::RULE,
    &global_not_exported::RULE,
    &global_size::RULE,
    &duplicate_global::RULE,
];
