//! Rules for the keys and values of metadata. `verifier` walks the tables for most of them.

mod boolean_name;
mod code_object_v2;
mod conflicting_notes;
mod ignored_value;
mod junk_key;
mod lookalikes;
mod missing_key;
mod misspelt_key;
mod pal;
mod printf_format;
mod reqd_workgroup_size;
mod slips;
mod stray_keys;
mod unknown_key;
mod unknown_value;
mod unknown_version;
mod usual_values;
mod verifier;
mod workgroup_size_range;
mod wrong_type;

pub(super) use stray_keys::{is_left_out, may_be_cut_short};

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &code_object_v2::RULE,
    &missing_key::RULE,
    &wrong_type::RULE,
    &unknown_value::RULE,
    &misspelt_key::RULE,
    &junk_key::RULE,
    &unknown_key::RULE,
    &boolean_name::RULE,
    &ignored_value::RULE,
    &unknown_version::RULE,
    &printf_format::RULE,
    &conflicting_notes::RULE,
    &workgroup_size_range::RULE,
    &reqd_workgroup_size::RULE,
];
