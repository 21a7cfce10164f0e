//! Rules that hold a kernel's instructions against its metadata and its descriptor.

mod load_of_undeclared_arg;
mod load_outside_segment;
mod loads;
mod missing_hidden_arg;
mod packet_as_address;
mod register_outside_allocation;
mod scratch_without_size;
mod shifted;
mod split_address;
mod store_to_const_arg;
mod unused_registers;
mod workitem_id_disabled;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &load_outside_segment::RULE,
    &load_of_undeclared_arg::RULE,
    &missing_hidden_arg::RULE,
    &split_address::RULE,
    &packet_as_address::RULE,
    &store_to_const_arg::RULE,
    &scratch_without_size::RULE,
    &register_outside_allocation::RULE,
    &unused_registers::RULE,
    &workitem_id_disabled::RULE,
];
