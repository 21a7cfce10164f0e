//! Rules that hold a kernel's instructions against its metadata and its descriptor.

mod load_of_undeclared_arg;
mod load_outside_segment;
mod loads;
mod missing_hidden_arg;
mod register_outside_allocation;
mod workitem_id_disabled;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &load_outside_segment::RULE,
    &load_of_undeclared_arg::RULE,
    &missing_hidden_arg::RULE,
    &register_outside_allocation::RULE,
    &workitem_id_disabled::RULE,
];
