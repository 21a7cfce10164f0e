//! Tests of the whole program, one module a topic.

mod check;
mod check_baseline;
mod check_fix;
mod check_formats;
mod cli;
mod configuration;
mod descriptor_fixes;
mod descriptor_limits;
mod directives;
mod editing;
mod flow;
mod formats;
mod generate;
mod llvm_cases;
mod occupancy;
mod protocol;
mod real_kernels;
mod reference;
mod rename;
mod rule_examples;
mod snippets;
mod support;
mod typing_slips;
mod wait_states;
