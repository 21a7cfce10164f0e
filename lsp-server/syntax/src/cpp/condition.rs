//! Evaluates the expression of `#if`, once its macros are replaced.

use std::ops::Range;

use super::{Kind, Token};
use crate::limits;
use crate::text::has_unknown;

/// Binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Debug, PartialEq)]
pub enum ConditionError {
    /// What was expected, and the token that stands there, if any does.
    Expected(&'static str, Option<Range<usize>>),
    DivisionByZero(Range<usize>),
    TooDeep,
}

/// Whether the condition holds, if that can be known. A name counts as 0 if `names_are_zero`, else as unknown.
pub fn holds(tokens: &[Token<'_>], names_are_zero: bool) -> Result<Option<bool>, ConditionError> {
    let mut parser = Parser { tokens, names_are_zero, depth: 0, is_surely_evaluated: true };
    let value = parser.choice()?;
    if !parser.tokens.is_empty() {
        return Err(parser.expected("an operator"));
    }
    Ok(value.map(Value::is_true))
}

#[derive(Clone, Copy, PartialEq)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl Value {
    fn signed(bits: impl Into<i64>) -> Value {
        Value { bits: bits.into(), is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    fn widened(self, is_unsigned: bool) -> i128 {
        if is_unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }
}

type Parsed = Result<Option<Value>, ConditionError>;

struct Parser<'a, 'text> {
    tokens: &'a [Token<'text>],
    names_are_zero: bool,
    depth: usize,
    /// False in an operand that `&&`, `||` or `?` may pass over.
    is_surely_evaluated: bool,
}

impl Parser<'_, '_> {
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.is(text));
        if is_next {
            self.tokens.split_off_first();
        }
        is_next
    }

    fn expect(&mut self, text: &str, shown: &'static str) -> Result<(), ConditionError> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(shown)) }
    }

    fn expected(&self, what: &'static str) -> ConditionError {
        ConditionError::Expected(what, self.tokens.first().map(|token| token.range.clone()))
    }

    fn nested(&mut self, is_evaluated: bool, inner: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth >= limits::EXPRESSION_NESTING {
            return Err(ConditionError::TooDeep);
        }
        let outer = self.is_surely_evaluated;
        self.depth += 1;
        self.is_surely_evaluated &= is_evaluated;
        let value = inner(self);
        self.depth -= 1;
        self.is_surely_evaluated = outer;
        value
    }

    fn choice(&mut self) -> Parsed {
        let test = self.binary(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let test = test.map(Value::is_true);
        let first = self.nested(test == Some(true), Self::choice)?;
        self.expect(":", "`:`")?;
        let second = self.nested(test == Some(false), Self::choice)?;
        let is_unsigned = [first, second].iter().flatten().any(|value| value.is_unsigned);
        let chosen = test.and_then(|test| if test { first } else { second });
        Ok(chosen.map(|value| Value { is_unsigned, ..value }))
    }

    fn binary(&mut self, least_level: usize) -> Parsed {
        let mut left = self.operand()?;
        while let Some(operator) = self.tokens.first()
            && let Some(level) = LEVELS.iter().position(|level| level.contains(&&*operator.text))
            && level >= least_level
        {
            self.tokens.split_off_first();
            if operator.is("&&") || operator.is("||") {
                left = self.logical(left, operator.is("||"), level)?;
                continue;
            }
            let right = self.nested(true, |parser| parser.binary(level + 1))?;
            let is_division = operator.is("/") || operator.is("%");
            if is_division && self.is_surely_evaluated && right.is_some_and(|right| !right.is_true()) {
                return Err(ConditionError::DivisionByZero(operator.range.clone()));
            }
            left = left.zip(right).map(|(left, right)| apply(&operator.text, left, right));
        }
        Ok(left)
    }

    /// One operand whose truth is `deciding` settles the result, even if the other is unknown.
    fn logical(&mut self, left: Option<Value>, deciding: bool, level: usize) -> Parsed {
        let left = left.map(Value::is_true);
        let right = self.nested(left == Some(!deciding), |parser| parser.binary(level + 1))?.map(Value::is_true);
        let truth = if [left, right].contains(&Some(deciding)) { Some(deciding) } else { left.and(right) };
        Ok(truth.map(Value::signed))
    }

    fn operand(&mut self) -> Parsed {
        let missing = self.expected("a value");
        let Some(token) = self.tokens.split_off_first() else { return Err(missing) };
        match (token.kind, &*token.text) {
            (_, text) if has_unknown(text) => Ok(None),
            (Kind::Name, _) if self.eat("(") => self.unknown_call(),
            (Kind::Name, _) => Ok(self.names_are_zero.then_some(Value::signed(0))),
            (Kind::Number, text) => integer(text).map(Some).ok_or(missing),
            (Kind::Quoted, text) => match text.as_bytes() {
                [b'\'', character, b'\''] => Ok(Some(Value::signed(*character))),
                [b'\'', _, .., b'\''] => Ok(None),
                _ => Err(missing),
            },
            (_, "(") => {
                let value = self.nested(true, Self::choice)?;
                self.expect(")", "`)`").map(|()| value)
            }
            (_, prefix @ ("+" | "-" | "~" | "!")) => Ok(self.nested(true, Self::operand)?.map(|value| match prefix {
                "+" => value,
                "-" => Value { bits: value.bits.wrapping_neg(), ..value },
                "~" => Value { bits: !value.bits, ..value },
                _ => Value::signed(!value.is_true()),
            })),
            _ => Err(missing),
        }
    }

    /// One of clang's own tests, such as `__has_feature(…)`, or a macro from the command line.
    fn unknown_call(&mut self) -> Parsed {
        let mut depth = 1;
        while depth > 0 {
            let Some(token) = self.tokens.split_off_first() else { return Err(self.expected("`)`")) };
            depth = depth + usize::from(token.is("(")) - usize::from(token.is(")"));
        }
        Ok(None)
    }
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    let is_shift = operator == "<<" || operator == ">>";
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let distance = (right.bits as u64).min(64);
    let (left, right) = (left.widened(is_unsigned), right.widened(is_unsigned));
    let wide = match operator {
        "==" => return Value::signed(left == right),
        "!=" => return Value::signed(left != right),
        "<" => return Value::signed(left < right),
        ">" => return Value::signed(left > right),
        "<=" => return Value::signed(left <= right),
        ">=" => return Value::signed(left >= right),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "<<" => left << distance,
        ">>" => left >> distance.min(63),
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right).unwrap_or(0),
        _ => left.checked_rem(right).unwrap_or(0),
    };
    Value { bits: wide as i64, is_unsigned }
}

fn integer(text: &str) -> Option<Value> {
    let bits = super::integer(text)?;
    Some(Value { bits, is_unsigned: bits < 0 || text.contains(['u', 'U']) })
}
