//! Comments: YAML's own, and text that the assembler takes for one.

use super::{Cut, Scalar, Style, Tree};
use crate::fault::{FaultKind, Faults, TextEdit};
use crate::text::{line_around, lines_from};
use crate::words::quoted;

impl Tree {
    /// The offset of the `#` that starts each comment.
    pub fn comments(&self) -> impl Iterator<Item = usize> {
        let is_in_scalar = |at: usize| self.scalar_before(at).is_some_and(|scalar| at < scalar.range().end);
        lines_from(&self.source.text, 0).filter_map(move |line| {
            line.text.match_indices('#').map(|(column, _)| line.start + column).find(|at| !is_in_scalar(*at))
        })
    }
}

pub(super) fn report_cut_text(tree: &Tree, cuts: &[Cut], report: &mut Faults) {
    for cut in cuts {
        let Some(node) = tree.scalar_before(cut.at).filter(|node| matches!(node.style(), Style::Plain | Style::Block))
        else {
            continue;
        };
        let (Some(Scalar::String(kept)), range) = (node.scalar(), node.range()) else { continue };
        let gap = tree.source.text.get(range.end.min(cut.at)..cut.at).unwrap_or_default();
        let lost = cut.text.trim_start_matches([';', '/']);
        let line = line_around(&tree.source.text, cut.at).text;
        let is_printf =
            kept.starts_with(|first: char| first.is_ascii_digit()) && kept.contains(':') && lost.contains(['%', '\\']);
        // A comment that someone meant has a space on at least one side.
        let is_joined =
            gap.is_empty() && lost.starts_with(|first: char| !first.is_whitespace()) && !is_enumerated(line);
        if gap.trim_matches([' ', '\t']).is_empty() && (is_joined || is_printf) {
            let message = format!(
                "the assembler takes {} for a comment, so the text is only {}",
                quoted(&cut.text),
                quoted(kept)
            );
            let finding = report.add(FaultKind::CommentCutsText, cut.span, message);
            if node.style() == Style::Plain && !kept.contains('\n') {
                let whole = format!("{kept}{gap}{}", cut.text.trim_end()).replace('\\', "\\\\").replace('"', "\\\"");
                finding.fix(
                    "Put the text in double quotes",
                    [TextEdit::replace(node.written_span().to(cut.span), format!("\"{whole}\""))],
                );
            }
        }
    }
}

/// Whether the line gives a key of a kernel or an argument one of its listed values, which is then whole.
fn is_enumerated(line: &str) -> bool {
    let (key, value) = line.trim_start_matches([' ', '-']).split_once(':').unwrap_or_default();
    let paths: [&[&str]; 2] = [&["amdhsa.kernels"], &["amdhsa.kernels", ".args"]];
    let mut maps = paths.iter().filter_map(|path| amdhsa_schemas::map_at(Default::default(), path.iter().copied()));
    maps.any(|map| map.key(key).is_some_and(|key| key.value(value.trim()).is_some()))
}
