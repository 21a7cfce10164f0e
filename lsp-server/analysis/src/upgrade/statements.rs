//! A source as it is written: its statements, each with the constructs around it, and its comments.
//!
//! The model shows what macros expand to. A rewrite needs the opposite: each directive once, where it
//! stands, in every arm of a condition.

use std::ops::Range;

use crate::asm::{self, Construct, Nesting, Role, Statements};

pub(super) const METADATA_BEGIN: &str = ".amd_amdgpu_hsa_metadata";
pub(super) const METADATA_END: &str = ".end_amd_amdgpu_hsa_metadata";

/// A label, or what follows the labels of a line.
#[derive(Debug, Clone)]
pub(super) struct Item<'a> {
    pub range: Range<usize>,
    /// The directive, instruction, field or label name.
    pub word: &'a str,
    pub operands: &'a str,
    pub is_label: bool,
    /// Inside `.macro`, `.irp` or `.irpc`, where a backslash starts a parameter.
    pub is_template: bool,
    pub is_conditional: bool,
}

/// A source with the assembler's comments overwritten by spaces, so that offsets hold for both.
pub(super) struct Uncommented {
    pub code: String,
    pub comments: Vec<Range<usize>>,
}

pub(super) fn uncomment(statements: Statements<'_>) -> Uncommented {
    let mut found = Uncommented { code: String::new(), comments: Vec::new() };
    for token in statements.flat_map(|statement| statement.tokens) {
        if token.role == Role::Comment {
            found.comments.push(token.range());
            let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
            found.code.extend(token.text.bytes().map(blank));
        } else {
            found.code.push_str(token.text);
        }
    }
    found
}

/// The items up to `.end`, with their words taken from `code`. The lines inside a metadata block are left out.
pub(super) fn items<'a>(statements: Statements<'_>, code: &'a str) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    // For each open construct, whether a backslash starts a parameter in it.
    let mut open: Vec<bool> = Vec::new();
    let slice = |range: Range<usize>| code.get(range).unwrap_or_default().trim_end();
    for statement in statements.filter(|statement| statement.with_role(Role::Metadata).next().is_none()) {
        let (is_template, is_conditional) = (open.last() == Some(&true), !open.is_empty());
        let item =
            |range, word, operands, is_label| Item { range, word, operands, is_label, is_template, is_conditional };
        let (operands, mut word_start) = (statement.operand_range(), None);
        for token in statement.code().take_while(|token| token.start < operands.start) {
            let start = *word_start.get_or_insert(token.start);
            if token.text == ":" {
                items.push(item(start..token.end(), slice(start..token.start), "", true));
                word_start = None;
            }
        }
        if let Some(start) = word_start {
            items.push(item(start..operands.end, slice(start..operands.start), slice(operands), false));
        }
        match statement.nesting() {
            Some(Nesting::Opens(Construct::Block) | Nesting::Closes(Construct::Block)) => {}
            Some(Nesting::Opens(_)) => open.push(is_template || has_parameters(&statement)),
            Some(Nesting::Closes(_)) => _ = open.pop(),
            _ if statement.is(".end") && !is_conditional => break,
            _ => {}
        }
    }
    items
}

fn has_parameters(statement: &asm::Statement<'_>) -> bool {
    [".macro", ".irp", ".irpc"].iter().any(|name| statement.is(name))
}
