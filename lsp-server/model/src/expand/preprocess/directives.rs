//! Carries out the preprocessor's directives, other than conditions.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::cpp::{Kind, Token};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{Span, UNKNOWN, has_unknown};

use super::definitions::{Definition, Macro};
use super::lines::{Lines, Purpose};
use super::preprocessor::Preprocessor;
use crate::expand::reader::Progress;

pub(super) struct Directive<'a, 'text> {
    pub name: &'a str,
    /// From `#` to the end of the name.
    pub at: Span,
    pub operands: &'a [Token<'text>],
}

impl Preprocessor<'_, '_> {
    pub(super) fn directive(&mut self, directive: &Directive<'_, '_>, lines: &mut Lines<'_>) -> Progress {
        match directive.name {
            "define" | "undef" => {
                let Some(name) = self.macro_name(directive, lines) else { return Ok(()) };
                let definition =
                    match directive.operands.get(1..).filter(|_| directive.name == "define").map(Macro::parse) {
                        None => Definition::Undefined,
                        Some(Ok(parsed)) => Definition::Macro(Arc::new(parsed)),
                        Some(Err(flaw)) => {
                            lines.flaws.push(flaw);
                            Definition::Unknown
                        }
                    };
                lines.spent += size_of_val(directive.operands);
                return self.define(&name.text, definition, directive.at);
            }
            "include" | "import" => return self.include(directive, lines),
            // Where these would look, and what they would bring, is not followed.
            "include_next" | "embed" => return self.read_header(&UNKNOWN.to_string(), directive.at, lines),
            "error" if self.is_surely_reached() => self.fail(directive.at, &spelling(directive.operands)),
            "pragma" => return self.pragma(directive, lines),
            "line" => {
                let operands = self.expanded(directive.operands, Purpose::Operands, lines, directive.at)?;
                match operands.first().map(|number| (number, number.text.parse())) {
                    Some((_, Ok(number))) => lines.place.counted = (lines.at, number),
                    Some((token, _)) if has_unknown(&token.text) => {}
                    _ => self
                        .fault(directive.at, "the C preprocessor takes this for `#line`, which needs a number".into()),
                }
                if let Some(name) = operands.get(1).and_then(unquoted) {
                    lines.place.name = name.to_owned();
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn macro_name<'a, 'text>(
        &mut self,
        directive: &Directive<'a, 'text>,
        lines: &Lines<'_>,
    ) -> Option<&'a Token<'text>> {
        let first = directive.operands.first();
        let name = first.filter(|name| name.kind == Kind::Name && !name.is("defined"));
        if name.is_none() {
            let at = first.map_or(directive.at, |token| lines.source.span(token.range.clone()));
            self.fault(at, format!("`#{}` needs the name of a macro", directive.name));
        }
        name
    }

    fn define(&mut self, name: &str, definition: Definition, at: Span) -> Progress {
        if self.definitions.count >= limits::SYMBOLS {
            return Err(self.limit(at, format!("the file passes the limit of {} definitions", limits::SYMBOLS)));
        }
        self.definitions.set(name, self.out.offset(), definition);
        if let Some(changed) = self.open.iter_mut().rev().find_map(|open| open.changed.as_mut()) {
            changed.push(name.to_owned());
        }
        Ok(())
    }

    fn include(&mut self, directive: &Directive<'_, '_>, lines: &mut Lines<'_>) -> Progress {
        if let Some((name, range)) = header_name(directive.operands) {
            return self.read_header(&name, lines.source.span(range.start + 1..range.end - 1), lines);
        }
        let operands = self.expanded(directive.operands, Purpose::Operands, lines, directive.at)?;
        if let Some((name, range)) = header_name(&operands) {
            return self.read_header(&name, lines.source.span(range).as_substituted(), lines);
        }
        // A lone name may be a macro from the command line.
        if !matches!(operands.as_slice(), [only] if only.kind == Kind::Name) {
            self.fault(
                directive.at,
                "the C preprocessor takes this for an include, and expects `\"file\"` or `<file>`".into(),
            );
        }
        self.read_header(&UNKNOWN.to_string(), directive.at, lines)
    }

    fn pragma(&mut self, directive: &Directive<'_, '_>, lines: &Lines<'_>) -> Progress {
        let name = directive.operands.get(2).and_then(unquoted);
        match (directive.operands.first().map(|word| &*word.text), name) {
            (Some("once"), _) => drop(self.read_once.insert(lines.source.text.clone())),
            (Some("push_macro"), Some(name)) => {
                let definition = self.definitions.at(name, self.out.offset()).cloned();
                self.pushed.entry(name.to_owned()).or_default().push(definition.unwrap_or(Definition::Undefined));
            }
            (Some("pop_macro"), Some(name)) => {
                if let Some(definition) = self.pushed.get_mut(name).and_then(Vec::pop) {
                    return self.define(name, definition, directive.at);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The name in `"name"` or `<name>`, and where that stands with its marks.
pub(super) fn header_name(tokens: &[Token<'_>]) -> Option<(String, Range<usize>)> {
    let (first, rest) = tokens.split_first()?;
    if !first.is("<") {
        return Some((unquoted(first)?.to_owned(), first.range.clone()));
    }
    let close = rest.iter().position(|token| token.is(">"))?;
    Some((spelling(rest.get(..close)?), first.range.start..rest.get(close)?.range.end.max(first.range.end)))
}

fn unquoted<'a>(token: &'a Token<'_>) -> Option<&'a str> {
    token.text.strip_prefix('"')?.strip_suffix('"')
}

fn spelling(tokens: &[Token<'_>]) -> String {
    let spaced = tokens.iter().flat_map(|token| [if token.has_gap { " " } else { "" }, &token.text]);
    spaced.collect::<String>().trim_start().to_owned()
}
