//! The rules: one file each, with its explanation, example, fixes and tests.

mod arguments;
pub(crate) mod binary;
mod code;
pub(crate) mod descriptor;
mod flow;
mod instructions;
mod metadata;
pub(crate) mod reading;
mod symbols;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use arguments::is_about_layout;

pub(crate) use crate::diagnostic::Check;
pub use crate::diagnostic::{Example, Rule, SAMPLE};

/// Every rule, in the order in which they run.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    let families = [
        reading::RULES,
        metadata::RULES,
        symbols::RULES,
        arguments::RULES,
        descriptor::RULES,
        instructions::RULES,
        code::RULES,
        flow::RULES,
        binary::RULES,
    ];
    families.into_iter().flatten().copied()
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
