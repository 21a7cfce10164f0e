//! The preprocessed text as it grows, with each part mapped to where it is written.
//!
//! clang prints one space for each gap. Only YAML can tell, so outside metadata blocks gaps stay as they are written,
//! and a run of lines with no macro is one segment of the map.

use std::borrow::Cow;
use std::ops::Range;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::cpp::needs_gap;
use amdhsa_syntax::text::{MappedText, MappedTextBuilder, line_start};

use super::expander::{Item, Origin};
use super::plain::BLOCK_SUFFIX;

#[derive(Default)]
pub(super) struct Output {
    pub builder: MappedTextBuilder,
    /// The offset of the whole preprocessed text at which `builder` starts.
    pub base: usize,
    pub is_in_block: bool,
    /// The offsets at which `is_in_block` changed.
    pub block_edges: Vec<usize>,
}

impl Output {
    pub fn offset(&self) -> usize {
        self.base + self.builder.text().len()
    }

    pub fn copy_line(&mut self, source: &MappedText, range: Range<usize>) {
        let line = self.builder.text().len();
        self.builder.copy(source, range);
        self.note_block_edge(line);
    }

    /// Prints the logical line that starts at `start` of `source`, whose first item stems from the token at `first`.
    pub fn line(&mut self, source: &MappedText, start: usize, first: usize, items: &[Item<'_>]) {
        let Some(leader) = items.first() else { return };
        let line = self.builder.text().len();
        self.indent(source, start..first, leader);
        let mut before = None;
        for run in items.chunk_by(|left, right| left.origin == Origin::Body && left.token.range == right.token.range) {
            self.run(source, before, run);
            before = run.last();
        }
        self.note_block_edge(line);
    }

    fn indent(&mut self, source: &MappedText, gap: Range<usize>, leader: &Item<'_>) {
        let written = source.text.get(gap.clone()).unwrap_or_default();
        let least = usize::from(leader.token.has_gap);
        if written.len() >= least && written.bytes().all(|byte| byte == b' ' || (byte == b'\t' && !self.is_in_block)) {
            return self.builder.copy(source, gap);
        }
        let column = gap.end - line_start(&source.text, gap.end);
        self.builder.substitute(&" ".repeat(column.max(least)), source.span(gap), None);
    }

    /// Prints items that have one place in the source.
    fn run(&mut self, source: &MappedText, before: Option<&Item<'_>>, run: &[Item<'_>]) {
        let Some(first) = run.first() else { return };
        if let Some(before) = before.filter(|before| is_spaced(before, first)) {
            self.gap(source, before, first);
        }
        let range = first.token.range.clone();
        if first.origin == Origin::Written && matches!(first.token.text, Cow::Borrowed(_)) {
            return self.builder.copy(source, range);
        }
        let mut text = first.token.text.to_string();
        for (before, item) in run.iter().zip(run.iter().skip(1)) {
            text.push_str(if is_spaced(before, item) { " " } else { "" });
            text.push_str(&item.token.text);
        }
        self.builder.substitute(&text, source.span(range), None);
    }

    fn gap(&mut self, source: &MappedText, before: &Item<'_>, after: &Item<'_>) {
        let range = before.token.range.end..after.token.range.start;
        let is_beside_written = before.origin == Origin::Written || after.origin == Origin::Written;
        let is_kept = source.text.get(range.clone()).is_some_and(|written| match written {
            "" => false,
            " " => true,
            _ if self.is_in_block => before.token.is(":") && written.bytes().all(|byte| byte == b' '),
            _ => written.bytes().all(|byte| byte == b' ' || byte == b'\t'),
        });
        if is_kept && is_beside_written {
            self.builder.copy(source, range);
        } else {
            self.builder.substitute(" ", source.span(range.end..range.end), None);
        }
    }

    fn note_block_edge(&mut self, line: usize) {
        let mut cursor = Cursor::new(self.builder.text(), line);
        let mut word = cursor.first_word();
        while cursor.eat(b':') {
            word = cursor.first_word();
        }
        let Some(block) = amdhsa_schemas::top_level_directive(word).filter(|_| word.ends_with(BLOCK_SUFFIX)) else {
            return;
        };
        let opens = block.name == word && block.end.is_some();
        if std::mem::replace(&mut self.is_in_block, opens) != opens {
            self.block_edges.push(self.offset());
        }
    }
}

fn is_spaced(before: &Item<'_>, after: &Item<'_>) -> bool {
    after.token.has_gap || needs_gap(&before.token, &after.token)
}
