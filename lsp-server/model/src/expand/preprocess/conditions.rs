//! `#if` and its kin. The arms of an undecidable one are all kept, between markers.

use amdhsa_syntax::cpp::condition::{self, ConditionError};
use amdhsa_syntax::cpp::{Kind, Lexer, Token};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{Span, has_unknown, next_line_start};

use super::definitions::{Definition, parenthesised};
use super::directives::{Directive, header_name};
use super::lines::{Lines, Purpose};
use super::markers::Marker;
use super::preprocessor::Preprocessor;
use crate::expand::conditions::Truth;
use crate::expand::reader::{Progress, Stop};

/// How many lines below an `#ifndef` to look for the `#define` that gives its macro a default.
const DEFAULT_REACH: usize = 8;

#[derive(Default)]
pub(super) struct Open {
    pub at: Span,
    pub is_reading: bool,
    /// No later arm can be taken.
    is_settled: bool,
    has_else: bool,
    /// The names that the current arm has changed, once an arm was undecidable.
    pub changed: Option<Vec<String>>,
}

impl Preprocessor<'_, '_> {
    /// `outer` counts the conditions that other files have opened.
    pub(super) fn condition(&mut self, directive: &Directive<'_, '_>, lines: &mut Lines<'_>, outer: usize) -> Progress {
        let (name, at) = (directive.name, directive.at);
        if name.starts_with("if") {
            if self.open.len() >= limits::CONDITION_DEPTH {
                return Err(
                    self.limit(at, format!("conditions nest deeper than the limit of {}", limits::CONDITION_DEPTH))
                );
            }
            self.open.push(Open { at, is_settled: !self.is_reading(), ..Open::default() });
        }
        let Some(open) = self.open.get_mut(outer..).and_then(<[Open]>::last_mut) else {
            self.fault(at, "the C preprocessor takes this for a directive, and finds no `#if` before it".into());
            return Ok(());
        };
        let follows_else = std::mem::replace(&mut open.has_else, name == "else") && name != "endif";
        let (is_settled, was_undecided) = (open.is_settled, open.changed.is_some());
        for changed in open.changed.as_mut().map(std::mem::take).unwrap_or_default() {
            self.definitions.set(&changed, self.out.offset(), Definition::Unknown);
        }
        if follows_else {
            self.fault(at, format!("`#{name}` comes after the `#else` of its condition"));
        }
        let truth = match name {
            _ if is_settled => Truth::Known(false),
            "endif" => Truth::Known(false),
            "else" => Truth::Known(true),
            _ => self.truth(directive, lines)?,
        };
        let Some(open) = self.open.last_mut() else { return Ok(()) };
        open.is_reading = truth != Truth::Known(false);
        open.is_settled |= truth == Truth::Known(true);
        let marker = match truth {
            Truth::Undecidable(default) if !was_undecided => Some(Marker::If(default)),
            _ if name == "endif" => self.open.pop().and(was_undecided.then_some(Marker::EndIf)),
            _ => (was_undecided && open.is_reading).then_some(Marker::Else(truth)),
        };
        if let Some(marker) = marker {
            self.mark(marker, at, lines);
        }
        Ok(())
    }

    fn mark(&mut self, marker: Marker, at: Span, lines: &mut Lines<'_>) {
        if let (Marker::If(_), Some(open)) = (marker, self.open.last_mut()) {
            open.changed = Some(Vec::new());
        }
        if let Some(call) = &mut lines.open_call {
            call.is_unknown = true;
        }
        self.out.builder.substitute(&marker.line(), at, None);
    }

    fn truth(&mut self, directive: &Directive<'_, '_>, lines: &mut Lines<'_>) -> Result<Truth, Stop> {
        let made = |kind, text: &'static str| Token { kind, text: text.into(), range: 0..0, has_gap: true };
        let mut tokens = directive.operands.to_vec();
        if directive.name.ends_with("def") {
            let Some(name) = self.macro_name(directive, lines) else { return Ok(Truth::Known(false)) };
            tokens = vec![made(Kind::Name, "defined"), name.clone()];
            if directive.name.ends_with("ndef") {
                tokens.insert(0, made(Kind::Punctuator, "!"));
            }
        }
        if self.gives_default(&tokens, lines) {
            return Ok(Truth::Known(true));
        }
        // The name of a header is not expanded if it is written out, but a macro may supply it.
        let tokens = self.test_includes(&tokens, directive.at)?;
        let tokens = self.expanded(&tokens, Purpose::Condition, lines, directive.at)?;
        let tokens = self.test_includes(&tokens, directive.at)?;
        let (range, message) = match condition::holds(&tokens, false) {
            Ok(Some(holds)) => return Ok(Truth::Known(holds)),
            Ok(None) => return Ok(Truth::Undecidable(condition::holds(&tokens, true).ok().flatten())),
            Err(ConditionError::TooDeep) => {
                return Err(self.limit(directive.at, amdhsa_syntax::asm::expression::too_deep()));
            }
            Err(_) if tokens.iter().any(|token| has_unknown(&token.text)) => return Ok(Truth::Undecidable(None)),
            Err(ConditionError::DivisionByZero(range)) => (Some(range), "this divides by zero".to_owned()),
            Err(ConditionError::Expected(what, range)) => {
                (range, format!("the C preprocessor takes this for a condition, and expects {what} here"))
            }
        };
        let end = directive.operands.last().map(|last| last.range.end..last.range.end);
        self.fault(range.or(end).map_or(directive.at, |range| lines.source.span(range)), message);
        Ok(Truth::Undecidable(None))
    }

    /// Whether this tests that a name is no macro, and the next directive defines it, as a default or a guard does.
    fn gives_default(&self, condition: &[Token<'_>], lines: &Lines<'_>) -> bool {
        let mut words = condition.iter().map(|token| &*token.text).filter(|word| !matches!(*word, "(" | ")"));
        let (Some("!"), Some("defined"), Some(name), None) = (words.next(), words.next(), words.next(), words.next())
        else {
            return false;
        };
        let (text, mut at) = (&*lines.source.text, lines.at);
        for _ in 0..DEFAULT_REACH {
            let mut lexer = Lexer::new(text, at);
            if lexer.next().is_some_and(|hash| hash.is("#")) {
                let defines = lexer.take(2).map(|token| token.text).eq(["define", name]);
                return defines && self.definitions.at(name, self.out.offset()).is_none();
            }
            lexer.by_ref().for_each(drop);
            at = next_line_start(text, lexer.at);
        }
        false
    }

    /// Replaces each `__has_include(header)`. One that is not found stays a name, since the build may name more folders.
    fn test_includes<'a>(&mut self, mut tokens: &[Token<'a>], at: Span) -> Result<Vec<Token<'a>>, Stop> {
        let mut out = Vec::new();
        while let Some(token) = tokens.split_off_first() {
            if !(token.is("__has_include") && tokens.first().is_some_and(|open| open.is("("))) {
                out.push(token.clone());
                continue;
            }
            // A group is searched once, even if it is unclosed or names no header.
            let group = tokens;
            let operand = parenthesised(&mut tokens);
            match operand.and_then(header_name) {
                Some((name, _)) if self.has_header(&name, at)? => {
                    out.push(Token { kind: Kind::Number, text: "1".into(), ..token.clone() })
                }
                Some(_) => out.push(token.clone()),
                None => {
                    let (kept, rest) = group.split_at(operand.map_or(group.len(), |inside| inside.len() + 2));
                    out.push(token.clone());
                    out.extend_from_slice(kept);
                    tokens = rest;
                }
            }
        }
        Ok(out)
    }
}
