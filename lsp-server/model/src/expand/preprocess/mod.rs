//! The C preprocessor, for `.S` files, as clang runs it on assembly.

mod conditions;
mod definitions;
mod directives;
mod expander;
mod lines;
mod markers;
mod output;
mod place;
mod plain;
mod preprocessor;
mod substitution;
#[cfg(test)]
mod tests;

use amdhsa_syntax::cpp::Lexer;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::MappedText;
use definitions::Definitions;
use lines::Lines;
pub(super) use markers::{Marker, marker_at};
use output::Output;
use place::Place;
pub(super) use preprocessor::run;

/// What the assembler is given to read.
#[derive(Debug, Default)]
pub(crate) struct Preprocessed {
    pub text: MappedText,
    /// The offsets in `text` at which a directive stood or the file changed, in ascending order.
    pub boundaries: Vec<usize>,
    definitions: Definitions,
    /// The offsets at which a metadata block starts or ends.
    block_edges: Vec<usize>,
    /// From this offset on there is no fault, and no use of `__LINE__` or its kin, that an edit could change.
    settled_from: usize,
}

impl Preprocessed {
    /// Preprocesses whole written lines with the definitions that held at `offset` of the text. `None` if the change may
    /// reach further: they hold a directive or a fault, or leave a comment, a continued line or a macro call open.
    pub fn again(&self, offset: usize, source: &MappedText) -> Option<MappedText> {
        let may_join_line_above = Lexer::new(&source.text, 0).next_in_text().is_some_and(|first| first.is("("));
        if offset < self.settled_from || may_join_line_above {
            return None;
        }
        let is_in_block = self.block_edges.partition_point(|edge| *edge <= offset) % 2 == 1;
        let mut out = Output { base: offset, is_in_block, ..Output::default() };
        let mut lines = Lines { has_sequel: true, ..Lines::new(source, Place::default()) };
        while let Some(line) = lines.next(&self.definitions, &mut out, true) {
            let is_open = line.range.end == source.text.len();
            if is_open || line.directive().is_some() || lines.spent > limits::EXPANSION_BYTES {
                return None;
            }
            lines.write(line, &self.definitions, &mut out).ok()?;
        }
        let is_closed = lines.open_call.is_none() && lines.flaws.is_empty() && !lines.place.is_used;
        is_closed.then(|| out.builder.finish())
    }
}
