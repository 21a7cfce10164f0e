//! Rules for a kernel's arguments and their layout. The model finds the faults of a layout, and these word them.

mod address_space_conflict;
mod arg_order;
mod arg_outside_segment;
mod arg_overlap;
mod bad_alignment;
mod hidden_arg_layout;
mod hidden_arg_misaligned;
mod hidden_arg_size;
mod hidden_arg_version;
pub(super) mod layout;
pub(super) mod missing_args;
mod pointer_misaligned;
mod pointer_size;
mod pointer_under_aligned;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &missing_args::RULE,
    &pointer_size::RULE,
    &hidden_arg_size::RULE,
    &hidden_arg_layout::RULE,
    &arg_overlap::RULE,
    &arg_outside_segment::RULE,
    &pointer_misaligned::RULE,
    &pointer_under_aligned::RULE,
    &hidden_arg_misaligned::RULE,
    &arg_order::RULE,
    &hidden_arg_version::RULE,
    &address_space_conflict::RULE,
    &bad_alignment::RULE,
];

/// Whether laying out the arguments anew mends what a rule reports.
pub(crate) fn is_about_layout(rule: &Rule) -> bool {
    let rules = [
        &hidden_arg_layout::RULE,
        &arg_overlap::RULE,
        &arg_outside_segment::RULE,
        &pointer_misaligned::RULE,
        &pointer_under_aligned::RULE,
        &hidden_arg_misaligned::RULE,
        &arg_order::RULE,
    ];
    rules.contains(&rule)
}
