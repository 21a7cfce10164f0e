//! Splits the parameters of a macro, and the arguments of a call (`AsmParser::parseMacroArguments`).

use std::ops::Range;

use amdhsa_syntax::asm::expression::{self, ExpressionError, Scope};
use amdhsa_syntax::asm::{Cursor, is_word_byte};
use amdhsa_syntax::text::{MappedText, Span, UNKNOWN, scan};
use amdhsa_syntax::words::quoted;
use amdhsa_syntax::{limits, spelling};

use super::literals;

#[derive(Debug)]
pub(super) struct Parameter {
    pub name: Box<str>,
    default: Option<Argument>,
    is_vararg: bool,
    is_required: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Argument {
    pub text: String,
    /// Where a fault in the text is mended.
    pub at: Span,
}

impl Parameter {
    pub fn named(name: &str) -> Parameter {
        Parameter { name: name.into(), default: None, is_vararg: false, is_required: false }
    }
}

pub(super) struct ArgumentReader<'a, 'text> {
    pub cursor: &'a mut Cursor<'text>,
    pub source: &'a MappedText,
    pub scope: &'a dyn Scope,
    pub altmacro: bool,
    /// The first, after which the assembler reads no further.
    pub flaw: Option<Flaw>,
}

pub(super) enum Flaw {
    /// What should stand at an offset.
    Expected(&'static str, usize),
    Other(Range<usize>, String),
}

impl ArgumentReader<'_, '_> {
    pub fn parameters(&mut self) -> Vec<Parameter> {
        let mut parameters = Vec::<Parameter>::new();
        while parameters.len() < limits::MACRO_PARAMETERS {
            self.cursor.eat(b',');
            self.cursor.skip_blanks();
            if self.cursor.at_statement_end() {
                break;
            }
            let Ok(range) = literals::name(self.cursor) else {
                self.expected("the name of a parameter");
                break;
            };
            let mut parameter = Parameter::named(self.cursor.slice(&range));
            if parameters.iter().any(|earlier| earlier.name == parameter.name) {
                self.reject(range, format!("two parameters are named {}", quoted(&parameter.name)));
            } else if parameters.last().is_some_and(|last| last.is_vararg) {
                self.reject(range, "no parameter can follow one that is `:vararg`".into());
            }
            if self.cursor.eat(b':') {
                self.cursor.skip_blanks();
                match { *self.cursor }.word() {
                    "vararg" => parameter.is_vararg = true,
                    "req" => parameter.is_required = true,
                    _ => self.expected("`req` or `vararg`"),
                }
                self.cursor.skip_word();
            }
            parameter.default = self.cursor.eat(b'=').then(|| self.argument());
            parameters.push(parameter);
        }
        parameters
    }

    /// One argument for each parameter. One that is left out is blamed on `call`, the span of the macro's `name`.
    pub fn bind(&mut self, parameters: &[Parameter], name: Range<usize>, call: Span) -> Vec<Argument> {
        let (mut given, mut has_keywords) = (vec![None; parameters.len()], false);
        let mut comma = None;
        for position in 0.. {
            self.cursor.skip_blanks();
            let start = self.cursor.at;
            let is_over = self.cursor.at_statement_end();
            if is_over && (comma.is_none() || parameters.is_empty() || (position < parameters.len() && !has_keywords)) {
                break;
            }
            let token = if is_over { comma.map(|at| at..at + 1) } else { None };
            if position >= parameters.len() && !(parameters.is_empty() && self.cursor.byte() == Some(b',')) {
                let extra = token.unwrap_or_else(|| self.cursor.rest_of_statement());
                self.reject(extra, too_many(self.cursor.slice(&name), parameters, comma.is_none()));
                break;
            }
            let keyword = self.keyword();
            let index = keyword.clone().map_or(Some(position), |keyword| self.index_of(keyword, parameters));
            let is_vararg = parameters.get(position).is_some_and(|parameter| parameter.is_vararg);
            self.cursor.skip_blanks();
            let value_start = self.cursor.at;
            let argument = if is_vararg { self.rest() } else { self.argument() };
            if has_keywords && keyword.is_none() {
                let range = token.unwrap_or(start..self.cursor.at.max(start + 1));
                self.reject(range, "after an argument that names its parameter, every argument must".into());
            }
            has_keywords |= keyword.is_some();
            if let Some(slot) = index.and_then(|index| given.get_mut(index)).filter(|_| self.cursor.at > value_start) {
                *slot = Some(argument);
            }
            comma = self.cursor.eat(b',').then(|| self.cursor.at - 1);
        }
        let pairs = given.into_iter().zip(parameters);
        pairs.map(|(given, parameter)| self.or_default(given, parameter, &name, call)).collect()
    }

    fn or_default(
        &mut self,
        given: Option<Argument>,
        parameter: &Parameter,
        name: &Range<usize>,
        call: Span,
    ) -> Argument {
        if given.is_none() && parameter.is_required {
            let message = format!("{} needs a value for {}", quoted(self.cursor.slice(name)), quoted(&parameter.name));
            self.reject(name.clone(), message);
        }
        // After a flaw, what is missing from the body is no fault of its own.
        let omitted = || Argument { text: self.flaw.iter().map(|_| UNKNOWN).collect(), at: call.as_substituted() };
        given.or_else(|| parameter.default.clone()).unwrap_or_else(omitted)
    }

    fn index_of(&mut self, keyword: Range<usize>, parameters: &[Parameter]) -> Option<usize> {
        let name = self.cursor.slice(&keyword);
        let index = parameters.iter().position(|parameter| *parameter.name == *name);
        if index.is_none() && self.flaw.is_none() {
            let meant = spelling::nearest(name, parameters.iter().map(|parameter| &*parameter.name));
            let advice = meant.map(|meant| format!("; did you mean {}?", quoted(meant))).unwrap_or_default();
            self.reject(keyword, format!("this macro has no parameter {}{advice}", quoted(name)));
        }
        index
    }

    /// The values of an `.irp`, or one more than the limit.
    pub fn list(&mut self) -> Vec<Argument> {
        let mut values = Vec::new();
        self.cursor.skip_blanks();
        while !self.cursor.at_statement_end() && values.len() <= limits::REPEATED_VALUES {
            values.push(self.argument());
            self.cursor.eat(b',');
            self.cursor.skip_blanks();
        }
        values
    }

    /// The values of an `.irpc`, or one more than the limit.
    pub fn characters(&mut self, call: Span) -> Vec<Argument> {
        self.cursor.skip_blanks();
        if self.cursor.at_statement_end() {
            self.expected("a word or a string");
        }
        let text = self.argument().text;
        self.cursor.eat(b',');
        self.cursor.skip_blanks();
        if !self.cursor.at_statement_end() {
            self.expected("the end of the line, since `.irpc` takes one word or string");
        }
        let characters = text.chars().take(limits::REPEATED_VALUES + 1);
        characters.map(|character| Argument { text: character.into(), at: call.as_substituted() }).collect()
    }

    fn expected(&mut self, what: &'static str) {
        self.flaw.get_or_insert(Flaw::Expected(what, self.cursor.at));
    }

    fn reject(&mut self, range: Range<usize>, message: String) {
        self.flaw.get_or_insert(Flaw::Other(range, message));
    }

    fn keyword(&mut self) -> Option<Range<usize>> {
        let mut ahead = *self.cursor;
        let name = ahead.word();
        let range = self.cursor.at..ahead.at;
        ahead.skip_blanks();
        if !ahead.at_assignment() || !literals::is_name(name) {
            return None;
        }
        self.cursor.at = ahead.at + 1;
        Some(range)
    }

    fn rest(&mut self) -> Argument {
        let range = self.cursor.rest_of_statement();
        self.finish(self.cursor.slice(&range).to_owned(), range)
    }

    fn argument(&mut self) -> Argument {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        let special = match self.cursor.byte() {
            Some(b'%') if self.altmacro => {
                self.cursor.at += 1;
                let parsed = expression::parse(self.cursor, self.scope);
                if let Err(ExpressionError::Expected(what, at)) = parsed {
                    self.flaw.get_or_insert(Flaw::Expected(what, at));
                }
                Some(parsed.ok().and_then(|term| term.known()).map_or(UNKNOWN.into(), |value| value.to_string()))
            }
            Some(b'<') if self.altmacro => self.bracketed(),
            _ => None,
        };
        let text = special.unwrap_or_else(|| self.tokens());
        self.finish(text, start..start + self.cursor.since(start).trim_end().len())
    }

    fn finish(&self, text: String, range: Range<usize>) -> Argument {
        Argument { text, at: self.source.blame(range).as_substituted() }
    }

    /// `<text>`, in which `!` escapes the next character.
    fn bracketed(&mut self) -> Option<String> {
        let mut text = String::new();
        let mut characters = self.cursor.text.get(self.cursor.at + 1..)?.chars();
        loop {
            match characters.next()? {
                '>' => break,
                '\n' | '\r' => return None,
                '!' => text.push(characters.next()?),
                other => text.push(other),
            }
        }
        self.cursor.at = self.cursor.text.len() - characters.as_str().len();
        Some(text)
    }

    /// Outside parentheses a comma ends an argument, and so does a space with no operator beside it.
    fn tokens(&mut self) -> String {
        let (cursor, mut depth) = (&mut *self.cursor, 0usize);
        let first = cursor.at;
        // Most are words and simple operators up to a comma or the line's end, and stand as they are written.
        let end = scan::end_of_word(cursor.text.as_bytes(), first, *b"_.+-*%[]:()");
        let (plain, after) = cursor.rest().split_at(end - first);
        if matches!(after, [b',' | b'\n', ..]) && plain.iter().copied().fold(0, depth_after) == 0 {
            cursor.at = end;
            return cursor.since(first).to_owned();
        }
        let mut text = String::new();
        loop {
            if cursor.at_assignment() {
                let message = "an argument cannot hold `=`, unless it is in double quotes";
                self.flaw.get_or_insert(Flaw::Other(cursor.at..cursor.at + 1, message.into()));
            }
            if depth == 0 {
                let before = cursor.at;
                cursor.skip_blanks();
                if let length @ 1.. = operator_length(cursor) {
                    cursor.at += length;
                    text.push_str(cursor.since(cursor.at - length));
                    cursor.skip_blanks();
                    continue;
                }
                if cursor.at > before || cursor.byte() == Some(b',') {
                    return text;
                }
            }
            if cursor.at_statement_end() {
                if depth > 0 {
                    self.flaw.get_or_insert(Flaw::Other(first..cursor.at, "this argument lacks a `)`".into()));
                    return UNKNOWN.into();
                }
                return text;
            }
            let start = cursor.at;
            match cursor.byte() {
                Some(b'"') => {
                    let inner = cursor.name();
                    text.push_str(cursor.slice(&inner));
                    continue;
                }
                _ if cursor.at_hidden() => drop(cursor.skip_hidden()),
                byte if cursor.word().is_empty() => {
                    depth = byte.map_or(depth, |byte| depth_after(depth, byte));
                    cursor.at += operator_length(cursor).max(1);
                }
                _ => {}
            }
            text.push_str(cursor.since(start));
        }
    }
}

fn depth_after(depth: usize, byte: u8) -> usize {
    match byte {
        b'(' => depth + 1,
        b')' => depth.saturating_sub(1),
        _ => depth,
    }
}

fn too_many(name: &str, parameters: &[Parameter], follows_space: bool) -> String {
    let count = match parameters.len() {
        0 => return format!("{} takes no arguments", quoted(name)),
        1 => "1 argument".to_owned(),
        count => format!("{count} arguments"),
    };
    format!(
        "{} takes {count}{}",
        quoted(name),
        if follows_space { "; a space parts arguments as a comma does" } else { "" }
    )
}

fn operator_length(cursor: &Cursor<'_>) -> usize {
    match cursor.rest() {
        [b'/', b'/', ..] => 0,
        [b'.', next, ..] if !is_word_byte(*next) => 1,
        [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
        [b'+' | b'-' | b'~' | b'/' | b'*' | b'=' | b'|' | b'^' | b'&' | b'!' | b'<' | b'>', ..] => 1,
        _ => 0,
    }
}
