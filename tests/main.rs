//! Tests of the whole program, one module a topic.

mod check;
mod check_fix;
mod check_formats;
mod cli;
mod configuration;
mod descriptor_fixes;
mod descriptor_limits;
mod formats;
mod generate;
mod occupancy;
mod protocol;
mod reference;
mod support;
