//! Text that LLVM's YAML parser passes over without a word.

use super::Tree;
use crate::fault::{FaultKind, Faults};
use crate::text::line_around;

/// Reports any content from `end` on, where LLVM stops reading, and returns whether there is some.
pub(super) fn report_ignored(tree: &Tree, end: usize, report: &mut Faults) -> bool {
    let text = &*tree.source.text;
    let (mut at, mut marker) = (end, None);
    while at < text.len() {
        let line = line_around(text, at);
        let rest = text.get(at..line.end()).unwrap_or_default();
        let content = rest.trim();
        let start = at + rest.len() - rest.trim_start().len();
        if let Some(found) = ["...", "---"].into_iter().find(|found| content.starts_with(found) && start == line.start)
        {
            marker.get_or_insert(found);
            at = start + found.len();
            continue;
        }
        if !content.is_empty() && !content.starts_with('#') && !matches!(content, "..." | "---") {
            let why = match marker {
                Some(marker) => format!("the `{marker}` above ends the document"),
                None if content.starts_with('%') => "a line that starts with `%` ends the YAML".into(),
                None if start > line.start + line.indent() => "the document has ended before it".into(),
                None => "this line is not part of the document above it; check its indentation".into(),
            };
            let span = tree.source.span(start..start + content.len());
            // With nothing before it, the block is empty, which the assembler rejects.
            let kind = if tree.root().is_some() { FaultKind::IgnoredText } else { FaultKind::Yaml };
            report.add(kind, span, format!("the assembler ignores everything from here on: {why}"));
            return true;
        }
        at = line.next_start().max(at + 1);
    }
    false
}
