//! The small steps of which every symbolic operand is made: numbers, names and punctuation.

use std::ops::{Range, RangeInclusive};

use amdhsa_schemas::instructions::Candidates;
use amdhsa_schemas::operands::Name;
use amdhsa_syntax::asm::expression::{self, ExpressionError, Scope};
use amdhsa_syntax::asm::{Cursor, Term};
use amdhsa_syntax::spelling::nearest;
use amdhsa_syntax::text::has_unknown;
use amdhsa_syntax::words::{listed, quoted};

use crate::fault::{Fault, FaultKind};
use crate::trial::{Outcome, Rejected, Trial};

pub(super) struct Reader<'a> {
    pub cursor: Cursor<'a>,
    pub scope: &'a dyn Scope,
    pub trial: &'a Trial,
    /// That of a wrong value: `Operand` or `Modifier`.
    pub kind: FaultKind,
    /// Whether a stand-in took the place of some value.
    pub met_unknown: bool,
    /// The first expression that waits for a symbol.
    pub unset: Option<Box<Fault>>,
}

pub(super) struct Number {
    pub value: Option<i64>,
    pub range: Range<usize>,
}

pub(super) struct Word<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

impl<'a> Reader<'a> {
    /// The next word, which may be empty, without taking it.
    #[inline]
    pub fn peek(&self) -> Word<'a> {
        let mut ahead = self.cursor;
        ahead.skip_blanks();
        let start = ahead.at;
        Word { text: ahead.word(), range: start..ahead.at }
    }

    #[inline]
    pub fn word(&mut self) -> Word<'a> {
        let word = self.peek();
        self.cursor.at = word.range.end;
        word
    }

    /// Takes a word, which must be next.
    pub fn required_word(&mut self, what: &str) -> Outcome<Word<'a>> {
        if self.peek().text.is_empty() { Err(self.expected(&what)) } else { Ok(self.word()) }
    }

    /// Takes a name and the mark after it, if both are next.
    #[inline]
    pub fn word_before(&mut self, mark: u8) -> Option<Word<'a>> {
        let word = self.peek();
        let mut ahead = Cursor::new(self.cursor.text, word.range.end);
        if word.text.bytes().next().is_none_or(|first| first.is_ascii_digit()) || !ahead.eat(mark) {
            return None;
        }
        self.cursor = ahead;
        Some(word)
    }

    /// Takes this keyword and the mark after it, if both are next.
    pub fn keyword(&mut self, keyword: &str, mark: u8) -> bool {
        self.peek().text == keyword && self.word_before(mark).is_some()
    }

    /// Unlike `Cursor::eat`, this stays before any blanks if the mark is not next.
    #[inline]
    pub fn eat(&mut self, mark: u8) -> bool {
        let mut ahead = self.cursor;
        let found = ahead.eat(mark);
        if found {
            self.cursor = ahead;
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Outcome {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format_args!("`{}`", char::from(mark)))) }
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.skip_blanks();
        ahead.at_statement_end()
    }

    /// Blames the next token, or the last one if the statement ends here.
    #[cold]
    pub fn expected(&self, what: &dyn std::fmt::Display) -> Rejected {
        self.trial.reject(|| {
            let (text, mut range) = (self.cursor.text, self.peek().range);
            if self.at_end() {
                let last = text.floor_char_boundary(self.cursor.at.saturating_sub(1))..self.cursor.at;
                return Fault::new(FaultKind::Syntax, last, format!("expected {what} after this"));
            }
            range.end = range.end.max(text.ceil_char_boundary(range.start + 1));
            let found = quoted(self.cursor.slice(&range));
            Fault::new(FaultKind::Syntax, range, format!("expected {what}, not {found}"))
        })
    }

    #[cold]
    pub fn invalid(&self, range: &Range<usize>, message: impl FnOnce() -> String) -> Rejected {
        self.trial.reject(|| Fault::new(self.kind, range.clone(), message()))
    }

    /// An expression that must have a value where it stands.
    #[inline]
    pub fn number(&mut self) -> Outcome<Number> {
        self.number_or_name(&[])
    }

    /// As `number`, where one of these names might have been meant instead of a symbol.
    #[inline]
    pub fn number_or_name(&mut self, names: &[Name]) -> Outcome<Number> {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        // Most are one digit in brackets, and the general parser would take longer than all the rest.
        if let [digit @ b'0'..=b'9', b')' | b']' | b',', ..] = self.cursor.rest() {
            self.cursor.at += 1;
            return Ok(Number { value: Some((digit - b'0').into()), range: start..start + 1 });
        }
        let term = expression::parse(&mut self.cursor, self.scope);
        let range = start..self.cursor.at;
        match term {
            Ok(Term::Known(value)) => Ok(Number { value: Some(value), range }),
            Ok(Term::Unknown) => {
                // The assembler takes the bits of a float for the number.
                let text = self.cursor.slice(&range);
                let float = text.parse::<f64>().ok().filter(|_| text.ends_with(|last: char| last.is_ascii_digit()));
                self.met_unknown |= float.is_none();
                Ok(Number { value: float.map(|float| float.to_bits() as i64), range })
            }
            Ok(Term::Missing(symbol)) if nearest(&symbol, self.available(names)).is_some() => {
                Err(self.unknown_name(&Word { text: self.cursor.slice(&range), range }, self.available(names)))
            }
            Ok(term) => {
                self.unset.get_or_insert(Box::new(Fault::unset(self.cursor.text, range.clone(), &term)));
                self.met_unknown = true;
                Ok(Number { value: None, range })
            }
            Err(ExpressionError::Expected(what, at)) => {
                self.cursor.at = at;
                Err(self.expected(&what))
            }
            Err(ExpressionError::TooDeep(at)) => {
                Err(self.trial.reject(|| Fault::new(FaultKind::Limit, at..at + 1, expression::too_deep())))
            }
            Err(ExpressionError::FunctionTooNew(name)) => Err(self.invalid(&name, expression::function_too_new)),
        }
    }

    /// A number within bounds. The lower bound stands in for an unknown one.
    #[inline]
    pub fn number_in(&mut self, bounds: RangeInclusive<i64>, what: &str) -> Outcome<i64> {
        let number = self.number()?;
        self.within(&number, bounds, what)
    }

    #[inline]
    pub fn within(&self, number: &Number, bounds: RangeInclusive<i64>, what: &str) -> Outcome<i64> {
        let (least, most) = (*bounds.start(), *bounds.end());
        match number.value {
            Some(value) if !bounds.contains(&value) => Err(self.invalid(&number.range, || match most - least {
                0 => format!("{what} must be {least}, not {value}"),
                1 => format!("{what} must be {least} or {most}, not {value}"),
                _ => format!("{what} must be from {least} to {most}, not {value}"),
            })),
            value => Ok(value.unwrap_or(least)),
        }
    }

    /// `[a,b,…]` with `count` numbers of `bits` bits each, packed with the first lowest.
    pub fn lanes(&mut self, count: u32, bits: u32) -> Outcome<i64> {
        self.expect(b'[')?;
        let mut packed = 0;
        for index in 0..count {
            if index > 0 && !self.eat(b',') {
                return Err(self.expected(&format_args!("`,` and the rest of the {count} lanes")));
            }
            packed |= self.number_in(0..=(1 << bits) - 1, "a lane")? << (index * bits);
        }
        self.expect(b']')?;
        Ok(packed)
    }

    /// Takes one of these names, and returns its position.
    pub fn one_of<'n>(&mut self, names: impl Iterator<Item = &'n str> + Clone) -> Outcome<i64> {
        let word = self.peek();
        if word.text.is_empty() {
            return Err(self.expected(&listed(names, "or")));
        }
        self.cursor.at = word.range.end;
        match names.clone().position(|name| name == word.text) {
            Some(position) => Ok(position as i64),
            None => self.unlisted(&word, names),
        }
    }

    /// One of these names, or its position as a number.
    pub fn choice(&mut self, names: &[String]) -> Outcome<i64> {
        if self.peek().text.bytes().next().is_some_and(|first| !first.is_ascii_digit()) {
            return self.one_of(each(names));
        }
        self.number_in(0..=names.len() as i64 - 1, "this value")
    }

    /// The outcome for a word that is none of these names: a fault, unless its text is not known.
    pub fn unlisted<'n>(&mut self, word: &Word<'_>, names: impl Iterator<Item = &'n str> + Clone) -> Outcome<i64> {
        if !has_unknown(word.text) {
            return Err(self.unknown_name(word, names));
        }
        self.met_unknown = true;
        Ok(0)
    }

    /// The value of a name. It is `None` if no processor has the name, and a fault if only others do.
    #[inline]
    pub fn look_up(&self, word: &Word<'_>, names: &[Name]) -> Outcome<Option<i64>> {
        let mut elsewhere = Candidates::NONE;
        for name in names.iter().filter(|name| name.name == word.text) {
            if self.trial.is(name.on) {
                return Ok(Some(name.value));
            }
            elsewhere |= name.on;
        }
        if elsewhere.is_empty() { Ok(None) } else { Err(self.only_on(word, elsewhere)) }
    }

    /// One of these names, or an expression. Also says whether it was a name.
    pub fn name_or_number(&mut self, names: &[Name]) -> Outcome<(Number, bool)> {
        let word = self.peek();
        match self.look_up(&word, names)? {
            Some(value) => Ok((Number { value: Some(value), range: self.word().range }, true)),
            None => Ok((self.number_or_name(names)?, false)),
        }
    }

    #[cold]
    pub fn only_on(&self, word: &Word<'_>, elsewhere: Candidates) -> Rejected {
        self.trial.reject(|| {
            let (here, there) = (self.trial.processors(), elsewhere.description());
            let message = format!("{} does not exist on {here}; it is for {there}", quoted(word.text));
            Fault::new(self.kind, word.range.clone(), message)
        })
    }

    #[cold]
    pub fn unknown_name<'n>(&self, word: &Word<'_>, names: impl Iterator<Item = &'n str> + Clone) -> Rejected {
        const MOST_LISTED: usize = 12;
        self.trial.reject(|| {
            let fault = |message| Fault::new(self.kind, word.range.clone(), message);
            let found = quoted(word.text);
            match nearest(word.text, names.clone()) {
                Some(name) => fault(format!("unknown name {found}; did you mean `{name}`?")).with_replacement(name),
                None if names.clone().count() <= MOST_LISTED => {
                    fault(format!("expected {}, not {found}", listed(names, "or")))
                }
                None => fault(format!("unknown name {found}; expected one such as {}", listed(names.take(3), "or"))),
            }
        })
    }

    /// For a message: the names that the candidate on trial has.
    pub fn available<'n>(&self, names: &'n [Name]) -> impl Iterator<Item = &'n str> + Clone + use<'n> {
        available(names, self.trial.candidate().alone())
    }

    #[cold]
    pub fn repeated(&self, word: &Word<'_>) -> Rejected {
        self.invalid(&word.range, || format!("{} is given twice", quoted(word.text)))
    }
}

pub(super) fn available(names: &[Name], candidates: Candidates) -> impl Iterator<Item = &str> + Clone {
    names.iter().filter(move |name| name.on.intersects(candidates)).map(|name| name.name.as_str())
}

pub(super) fn each(names: &[String]) -> impl Iterator<Item = &str> + Clone {
    names.iter().map(String::as_str)
}

/// The name that the disassembler gives a value.
pub(super) fn name_of(names: &[Name], value: i64, candidates: Candidates) -> Option<&str> {
    let found = names.iter().find(|name| name.value == value && name.on.intersects(candidates));
    found.map(|name| name.name.as_str())
}

pub(super) fn name_at(names: &[String], position: i64) -> Option<&str> {
    names.get(usize::try_from(position).ok()?).map(String::as_str)
}
