//! Markdown, or its plain text for a client that would show the marks.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use tower_lsp::lsp_types::{MarkupContent, MarkupKind};

pub fn markup(markdown: String, takes_markdown: bool) -> MarkupContent {
    match takes_markdown {
        true => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
        false => MarkupContent { kind: MarkupKind::PlainText, value: plain(&markdown) },
    }
}

fn plain(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        text += match &event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => part,
            Event::SoftBreak => " ",
            Event::Start(Tag::Item) => "- ",
            Event::End(TagEnd::TableCell) => "  ",
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => "\n\n",
            Event::HardBreak | Event::End(TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => "\n",
            Event::End(TagEnd::List(_) | TagEnd::CodeBlock | TagEnd::Table) => "\n",
            _ => "",
        };
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_go_and_the_words_stay() {
        assert_eq!(
            plain("**`a_b`** is \\*x\\*\n\n- one\n- two\n\n```yaml\nk: 1\n```"),
            "a_b is *x*\n\n- one\n- two\n\nk: 1"
        );
    }
}
