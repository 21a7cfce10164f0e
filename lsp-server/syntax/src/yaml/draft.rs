//! Parses a document that is being typed. A missing bracket or comma is supplied, where a check drops the text around it.

use std::sync::Arc;

use super::error::{Context, Problem, SyntaxError};
use super::scanner::TokenKind;
use super::{Tree, parser, recovery, repair_limit};
use crate::text::{MappedText, Span};

/// Each costs a parse, and a keystroke must not wait for many.
const MOST_REPAIRS: usize = 16;

#[derive(Debug)]
pub struct Draft {
    /// Of the text with what was supplied.
    pub tree: Tree,
    /// How many times text had to be dropped.
    pub losses: usize,
    /// The offsets in the tree's text of the bytes that were supplied, in order.
    supplied: Vec<usize>,
}

impl Draft {
    pub fn parse(mut text: String, llvm: u8) -> Option<Draft> {
        let (mut supplied, mut losses, mut last_closed) = (Vec::<usize>::new(), 0, None);
        for _ in 0..=repair_limit(text.len()).min(MOST_REPAIRS) {
            let (fault, context) = match parser::parse(&text, llvm) {
                Ok(parser::Document { nodes, decoded, .. }) => {
                    let span = Span::in_main(0..text.len());
                    let source = MappedText::written(Arc::new(text), span);
                    let tree = Tree {
                        source: source.into(),
                        nodes: nodes.into(),
                        decoded: decoded.into(),
                        llvm,
                        ..Tree::default()
                    };
                    return Some(Draft { tree, losses, supplied });
                }
                Err(stop) => *stop,
            };
            let (cause, repair) = recovery::diagnose(&fault, &context, &text);
            let missing = match cause.problem {
                Problem::MissingComma { after } => Some((after, ',')),
                // A bracket that is still open after it was closed has its end in a comment.
                Problem::UnclosedBracket if last_closed.replace(cause.at.start) != Some(cause.at.start) => {
                    closing_bracket(&text, &fault, &context, repair.range.end)
                }
                _ => None,
            };
            if let Some((at, character)) = missing.filter(|(at, _)| text.is_char_boundary(*at)) {
                text.insert(at, character);
                let index = supplied.partition_point(|earlier| *earlier < at);
                supplied.iter_mut().skip(index).for_each(|later| *later += 1);
                supplied.insert(index, at);
            } else if repair.apply(&mut text) {
                losses += 1;
            } else {
                break;
            }
        }
        None
    }

    /// Where a byte of the given text is in the tree's.
    pub fn parsed_offset(&self, given: usize) -> usize {
        self.supplied.iter().fold(given, |offset, supplied| offset + usize::from(*supplied <= offset))
    }

    /// Where an offset of the tree's text is in the given one.
    pub fn given_offset(&self, parsed: usize) -> usize {
        parsed - self.supplied.partition_point(|supplied| *supplied < parsed)
    }
}

/// What closes the innermost open bracket, whose content ends at `end`, and where it belongs.
fn closing_bracket(text: &str, fault: &SyntaxError, context: &Context, end: usize) -> Option<(usize, char)> {
    let closer = if text.as_bytes().get(context.flow?.opener)? == &b'[' { ']' } else { '}' };
    let at = match fault.problem {
        Problem::Unexpected(TokenKind::StreamEnd) => text.len(),
        Problem::Unexpected(TokenKind::FlowListEnd | TokenKind::FlowMapEnd) => fault.at.start.min(end),
        _ => end,
    };
    Some((at, closer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_commas_are_supplied() {
        let text = "a: [ { b: 1\nc: [ { d: 2 } { e: 3 ]\nf: 4";
        let draft = Draft::parse(text.to_owned(), amdhsa_schemas::NEWEST_LLVM).unwrap();
        assert_eq!(&*draft.tree.source.text, "a: [ { b: 1}]\nc: [ { d: 2 }, { e: 3 }]\nf: 4");
        let last = draft.tree.root().unwrap().get("f").unwrap().range().start;
        assert_eq!((draft.given_offset(last), draft.parsed_offset(text.len() - 1)), (text.len() - 1, last));
        assert_eq!(draft.losses, 0);
    }
}
