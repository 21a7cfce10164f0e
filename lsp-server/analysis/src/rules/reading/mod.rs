//! Rules that are reported while the text is read.

pub(crate) mod assembler_syntax;
pub(crate) mod block_structure;
pub(crate) mod comment_cuts_text;
pub(crate) mod duplicate_key;
pub(crate) mod ignored_text;
pub(crate) mod limit_exceeded;
pub(crate) mod missing_include;
pub(crate) mod yaml_syntax;

use super::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &block_structure::RULE,
    &assembler_syntax::RULE,
    &missing_include::RULE,
    &yaml_syntax::RULE,
    &duplicate_key::RULE,
    &comment_cuts_text::RULE,
    &ignored_text::RULE,
    &limit_exceeded::RULE,
];
