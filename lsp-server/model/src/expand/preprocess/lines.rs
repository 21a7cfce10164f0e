//! Takes a text apart into directives and other lines, and writes the latter out with their macros replaced.

use std::ops::Range;

use amdhsa_syntax::cpp::{DIRECTIVES, Lexer, Token};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{MappedText, next_line_start};

use super::definitions::{Definitions, Flaw};
use super::expander::{Expander, Halt, Item, Origin};
use super::output::Output;
use super::place::Place;
use super::plain::end_of_plain_lines;

/// What a token counts for against the limit on expansion, besides its text.
const TOKEN_WEIGHT: usize = 8;

/// A logical line.
pub(super) struct Line<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Without the line ending.
    pub range: Range<usize>,
}

impl Line<'_> {
    pub fn directive(&self) -> Option<&str> {
        self.tokens.first().filter(|hash| hash.is("#"))?;
        Some(self.tokens.get(1).map_or("", |name| &*name.text))
            .filter(|name| name.is_empty() || DIRECTIVES.contains(name))
    }

    /// Whether `items` are its own tokens, and the assembler takes all that is between them for gaps too.
    fn is_unchanged(&self, items: &[Item<'_>], text: &str) -> bool {
        let written = text.get(self.range.clone()).unwrap_or_default();
        items.len() == self.tokens.len()
            && items.iter().all(|item| item.origin == Origin::Written)
            && !written.bytes().any(|byte| byte.is_ascii_control() && byte != b'\t')
    }
}

/// Lines that end inside a call.
pub(super) struct OpenCall<'a> {
    line: Line<'a>,
    pub name: Range<usize>,
    depth: usize,
    /// An undecidable condition stands among its arguments.
    pub is_unknown: bool,
}

pub(super) struct Lines<'a> {
    pub source: &'a MappedText,
    pub at: usize,
    pub place: Place,
    pub open_call: Option<OpenCall<'a>>,
    /// Whether a call may go on after the end of the text.
    pub has_sequel: bool,
    /// The work done, and the faults found, since the caller last took them.
    pub spent: usize,
    pub flaws: Vec<Flaw>,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a MappedText, place: Place) -> Lines<'a> {
        Lines { source, at: 0, place, open_call: None, has_sequel: false, spent: 0, flaws: Vec::new() }
    }

    /// Moves over plain lines, which are copied if `is_reading`, and takes the line after them.
    pub fn next(&mut self, definitions: &Definitions, out: &mut Output, is_reading: bool) -> Option<Line<'a>> {
        let text = &*self.source.text;
        if self.open_call.is_none() {
            let end = end_of_plain_lines(text, self.at, definitions, out.offset(), out.is_in_block);
            if is_reading {
                out.builder.copy(self.source, self.at..end);
            }
            self.at = end;
        }
        if self.at >= text.len() {
            return None;
        }
        let mut lexer = Lexer::new(text, self.at);
        let tokens = lexer.by_ref().take(limits::LINE_TOKENS + 1).collect();
        if let Some(at) = lexer.open_comment {
            self.flaws.push((at..at + 2, "this is never closed, so it hides the rest of the file".into()));
        }
        let range = self.at..lexer.at;
        self.at = next_line_start(text, lexer.at);
        Some(Line { tokens, range })
    }

    /// Writes a line that is no directive, or keeps it until its last call is closed.
    pub fn write(&mut self, mut line: Line<'a>, definitions: &Definitions, out: &mut Output) -> Result<(), Halt> {
        let mut is_unknown = false;
        if let Some(mut call) = self.open_call.take() {
            let may_be_closed = call.extend(line);
            if !may_be_closed && call.line.tokens.len() <= limits::LINE_TOKENS {
                self.open_call = Some(call);
                return Ok(());
            }
            (line, is_unknown) = (call.line, call.is_unknown);
            self.spent += line.tokens.len() * TOKEN_WEIGHT;
        }
        let counter = self.place.counter;
        match self.expand(&line.tokens, definitions, out.offset(), Purpose::Line) {
            Ok((_, first)) if is_unknown => {
                out.line(self.source, line.range.start, first, &[Item::unknown(first..line.range.end)])
            }
            Ok((items, _)) if !out.is_in_block && line.is_unchanged(&items, &self.source.text) => {
                out.copy_line(self.source, line.range.clone())
            }
            Ok((items, first)) => out.line(self.source, line.range.start, first, &items),
            Err(Halt::Unfinished(name, depth)) => {
                self.place.counter = counter;
                self.open_call = Some(OpenCall { line, name, depth, is_unknown });
                return Ok(());
            }
            Err(halt) => return Err(halt),
        }
        out.builder.copy(self.source, line.range.end..self.at);
        Ok(())
    }

    /// Returns the result, and where the token starts that gave its first.
    pub fn expand<'out>(
        &mut self,
        tokens: &[Token<'out>],
        definitions: &'out Definitions,
        offset: usize,
        purpose: Purpose,
    ) -> Result<(Vec<Item<'out>>, usize), Halt>
    where
        'a: 'out,
    {
        if tokens.len() > limits::LINE_TOKENS {
            return Err(Halt::TooLong);
        }
        let text = &*self.source.text;
        let ends_before_call = purpose == Purpose::Line
            && !tokens.is_empty()
            && Lexer::new(text, self.at).next_in_text().map_or(self.has_sequel, |next| next.is("("));
        let mut expander = Expander::new(definitions, offset, text, &mut self.place);
        expander.is_condition = purpose == Purpose::Condition;
        let items = expander.expand(tokens.iter().cloned().map(Item::written).collect(), ends_before_call);
        self.spent += expander.bytes_made + expander.tokens_made * TOKEN_WEIGHT;
        let items = items?;
        self.flaws.append(&mut expander.flaws);
        Ok((items, expander.start))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Line,
    Condition,
    /// Of any other directive.
    Operands,
}

impl<'a> OpenCall<'a> {
    /// Adds a line. Returns whether the parentheses that were open close in it.
    fn extend(&mut self, mut line: Line<'a>) -> bool {
        let mut is_closed = false;
        for token in &line.tokens {
            self.depth = (self.depth + usize::from(token.is("("))).saturating_sub(usize::from(token.is(")")));
            is_closed |= self.depth == 0;
        }
        if let Some(first) = line.tokens.first_mut() {
            first.has_gap = true;
        }
        self.line.tokens.append(&mut line.tokens);
        self.line.range.end = line.range.end;
        is_closed
    }
}
