//! Splits the parameters of a macro, and the arguments of a call (`AsmParser::parseMacroArguments`).

use std::ops::Range;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::{self, Scope};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{MappedText, Span, UNKNOWN};

#[derive(Debug)]
pub(super) struct Parameter {
    pub name: Box<str>,
    default: Option<Argument>,
    is_vararg: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Argument {
    pub text: String,
    /// Where a fault in the text is mended.
    pub at: Span,
}

impl Parameter {
    pub fn named(name: &str) -> Parameter {
        Parameter { name: name.into(), default: None, is_vararg: false }
    }
}

pub(super) struct ArgumentReader<'a, 'text> {
    pub cursor: &'a mut Cursor<'text>,
    pub source: &'a MappedText,
    pub scope: &'a dyn Scope,
    pub altmacro: bool,
}

impl ArgumentReader<'_, '_> {
    pub fn parameters(mut self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        while parameters.len() < limits::MACRO_PARAMETERS {
            self.cursor.eat(b',');
            self.cursor.skip_blanks();
            let mut parameter = Parameter::named(self.cursor.word());
            if parameter.name.is_empty() {
                break;
            }
            if self.cursor.eat(b':') {
                self.cursor.skip_blanks();
                parameter.is_vararg = self.cursor.word() == "vararg";
            }
            parameter.default = self.cursor.eat(b'=').then(|| self.argument());
            parameters.push(parameter);
        }
        parameters
    }

    /// One argument for each parameter. One that is left out is blamed on `call`.
    pub fn bind(mut self, parameters: &[Parameter], call: Span) -> Vec<Argument> {
        let mut given = vec![None; parameters.len()];
        for position in 0..parameters.len() {
            self.cursor.skip_blanks();
            if self.cursor.at_statement_end() {
                break;
            }
            let index =
                self.keyword().map_or(Some(position), |name| parameters.iter().position(|it| *it.name == *name));
            let is_vararg = parameters.get(position).is_some_and(|parameter| parameter.is_vararg);
            let argument = if is_vararg { self.rest() } else { self.argument() };
            if let Some(slot) = index.and_then(|index| given.get_mut(index)).filter(|_| !argument.text.is_empty()) {
                *slot = Some(argument);
            }
            self.cursor.eat(b',');
        }
        let omitted = || Argument { text: String::new(), at: call.as_substituted() };
        let pairs = given.into_iter().zip(parameters);
        pairs.map(|(given, parameter)| given.or_else(|| parameter.default.clone()).unwrap_or_else(omitted)).collect()
    }

    /// The values of an `.irp` or, `by_character`, of an `.irpc`.
    pub fn list(mut self, by_character: bool, call: Span) -> Vec<Argument> {
        let mut values = Vec::new();
        while values.len() < limits::DEFINITIONS {
            self.cursor.eat(b',');
            self.cursor.skip_blanks();
            if self.cursor.at_statement_end() {
                break;
            }
            values.push(self.argument());
        }
        if !by_character {
            return values;
        }
        let characters = values.iter().flat_map(|value| value.text.chars()).take(limits::DEFINITIONS);
        characters.map(|character| Argument { text: character.into(), at: call.as_substituted() }).collect()
    }

    fn keyword(&mut self) -> Option<Box<str>> {
        let mut ahead = *self.cursor;
        let name = ahead.word();
        ahead.skip_blanks();
        (!name.is_empty() && ahead.at_assignment()).then(|| {
            self.cursor.at = ahead.at + 1;
            name.into()
        })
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
                Some(expression::known(self.cursor, self.scope).map_or(UNKNOWN.into(), |value| value.to_string()))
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
        let (cursor, mut text, mut depth) = (&mut *self.cursor, String::new(), 0usize);
        loop {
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
                    depth = (depth + usize::from(byte == Some(b'('))).saturating_sub(usize::from(byte == Some(b')')));
                    cursor.at += 1;
                }
                _ => {}
            }
            text.push_str(cursor.since(start));
        }
    }
}

fn operator_length(cursor: &Cursor<'_>) -> usize {
    match cursor.rest() {
        [b'/', b'/', ..] => 0,
        [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
        [b'+' | b'-' | b'~' | b'/' | b'*' | b'=' | b'|' | b'^' | b'&' | b'!' | b'<' | b'>', ..] => 1,
        _ => 0,
    }
}
