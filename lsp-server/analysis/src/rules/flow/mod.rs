//! Rules about code that assembles and computes the wrong thing: waits, wait states, unset registers and paths.

mod barrier_before_wait;
mod dpp_wait_states;
mod hazards;
mod lds_load_wait_states;
mod mfma_wait_states;
mod missing_endpgm;
mod missing_wait_states;
mod partial_write_wait_states;
mod permlane_wait_states;
mod place;
mod readlane_wait_states;
mod sgpr_wait_states;
#[cfg(test)]
pub(super) mod testing;
mod unset_register;
mod use_before_wait;
mod vmem_wait_states;
mod waits;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &use_before_wait::RULE,
    &barrier_before_wait::RULE,
    &missing_wait_states::RULE,
    &mfma_wait_states::RULE,
    &dpp_wait_states::RULE,
    &sgpr_wait_states::RULE,
    &partial_write_wait_states::RULE,
    &lds_load_wait_states::RULE,
    &permlane_wait_states::RULE,
    &vmem_wait_states::RULE,
    &readlane_wait_states::RULE,
    &unset_register::RULE,
    &missing_endpgm::RULE,
];
