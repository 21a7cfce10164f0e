//! Lists the kernel entries of the blocks, and links each to its descriptor.

use std::sync::Arc;

use amdhsa_syntax::fault::{FaultKind, Faults};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{Line, Span, line_around, lines_from};
use amdhsa_syntax::yaml::{self, Kind, Node, Style};

use crate::{Block, KernelEntry, Links, Model};

impl Model {
    pub(super) fn link(&mut self, report: &mut Faults) {
        self.links = Arc::new(Links::new(&self.assembly.descriptors));
        for (index, block) in self.blocks.iter().enumerate() {
            let Some(list) = block.kernel_list() else { continue };
            let mut items = list.items().peekable();
            while let Some(item) = items.next() {
                if self.links.entries.len() == limits::DEFINITIONS {
                    let message = format!("the file passes the limit of {} kernels", limits::DEFINITIONS);
                    report.add(FaultKind::Limit, item.first_line_span(), message);
                    self.assembly.is_incomplete = true;
                    return;
                }
                if item.kind() == Kind::Map {
                    let lines = self.lines_of_entry(block, list, item, items.peek().copied());
                    Arc::make_mut(&mut self.links).entries.push(KernelEntry::new(index, item.index(), lines));
                    let last = self.links.entries.len() - 1;
                    self.links.relink(last, block, &self.assembly.descriptors);
                }
            }
        }
    }

    /// From the line of an entry's first key up to the next entry or, for the last, over all that is indented under it.
    fn lines_of_entry(&self, block: &Block, list: Node<'_>, item: Node<'_>, next: Option<Node<'_>>) -> Option<Span> {
        let item = item.written_span();
        if list.style() == Style::Flow {
            return Some(item);
        }
        let (text, written) = (self.sources.text_around(item), item.range());
        let first = line_around(text, written.start);
        let up_to =
            |end: usize| self.sources.mapped(self.sources.file_of(item), item.expansion()).span(first.start..end);
        if let Some(next) = next.map(Node::written_span).filter(|next| next.shares_text_with(item)) {
            return Some(up_to(line_around(text, next.range().start).start.max(first.start)));
        }
        let block_end = Some(block.end.unwrap_or(block.span.end_point())).filter(|end| end.shares_text_with(item))?;
        let belongs = |line: &Line<'_>| {
            let is_content = yaml::has_content(*line) && !line.text.trim_start().starts_with([';', '/']);
            line.next_start() <= block_end.range().start
                && (line.start <= written.end || !is_content || line.indent() > first.indent())
        };
        Some(up_to(
            lines_from(text, written.end).take_while(belongs).last().map_or(written.end, |line| line.next_start()),
        ))
    }
}
