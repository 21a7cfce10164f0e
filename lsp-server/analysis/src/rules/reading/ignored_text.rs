//! Text that LLVM's YAML parser passes over without a word.

use crate::diagnostic::{Report, Severity};
use crate::rules::{Check, Example, Rule};
use crate::source::line_around;
use crate::yaml::Tree;

pub(crate) const RULE: Rule = Rule {
    name: "ignored-text",
    severity: Severity::Warning,
    check: Check::Elsewhere,
    explanation: "The assembler reads only the first YAML document of a block. It ends at `...`, at a second `---`, \
        at a line that starts with `%`, or at a line indented less than the first key. What follows reaches no code \
        object, and no message says so.",
    example: Example {
        replaces: "...\n",
        bad: "...\namdhsa.printf: [ \"1:0:done\" ]\n",
        good: "amdhsa.printf: [ \"1:0:done\" ]\n...\n",
    },
};

/// Reports any content from `end` on, where LLVM stops reading, and returns whether there is some.
pub(crate) fn check_rest(tree: &Tree, end: usize, report: &mut Report) -> bool {
    let text = tree.source.text.as_str();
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
            let rule = if tree.root().is_some() { &RULE } else { &super::yaml_syntax::RULE };
            report.by(rule, span, format!("the assembler ignores everything from here on: {why}"));
            return true;
        }
        at = line.next_start().max(at + 1);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[test]
    fn content_after_the_end_marker() {
        check_rule(&RULE, "amdhsa.version: [1, 2]\n...\n\n  amdhsa.kernels: []\n# ^ warning: the `...` above\n");
    }

    #[test]
    fn a_line_left_of_the_root() {
        check_rule(&RULE, "   amdhsa.version: [1, 2]\n  amdhsa.kernels: []\n# ^ warning: indentation\n");
    }

    #[test]
    fn markers_and_comments_are_not_content() {
        check_rule(&RULE, "amdhsa.version: [1, 2]\n... # done\n# really\n---\n...\n");
    }
}
