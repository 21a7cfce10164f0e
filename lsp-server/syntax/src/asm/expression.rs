//! Parses expressions, folding what is known as it goes.

use std::ops::Range;

use amdhsa_schemas::Processor;

use super::cursor::Cursor;
use super::term::{Operator, Term};
use crate::cpp::integer;
use crate::fault::{FaultKind, Faults};
use crate::limits;
use crate::text::{MappedText, UNKNOWN};

pub trait Scope {
    fn value(&self, name: &str) -> Term;
    fn processor(&self) -> Option<&'static Processor>;
    fn llvm(&self) -> u8;
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionError {
    Expected(&'static str, usize),
    TooDeep(usize),
    /// One of LLVM's AMDGPU functions, under an LLVM that lacks them.
    FunctionTooNew(Range<usize>),
}

pub const FIRST_LLVM_WITH_FUNCTIONS: u8 = 19;

impl ExpressionError {
    pub fn report(&self, source: &MappedText, report: &mut Faults) {
        let token = |start: usize| start..start + Cursor::new(&source.text, start).word().len();
        match self {
            ExpressionError::TooDeep(at) => report.add(FaultKind::Limit, source.span(*at..at + 1), too_deep()),
            ExpressionError::Expected(what, at) => report.add(
                FaultKind::Statement,
                source.blame(token(*at)),
                format!("expected {what} in this expression"),
            ),
            ExpressionError::FunctionTooNew(name) => {
                let message = format!("functions in expressions need LLVM {FIRST_LLVM_WITH_FUNCTIONS} or later");
                report.add(FaultKind::Statement, source.span(name.clone()), message)
            }
        };
    }
}

pub fn too_deep() -> String {
    format!("this expression nests deeper than the limit of {} levels", limits::EXPRESSION_NESTING)
}

/// Reads as much as forms an expression, and leaves the cursor at its end.
pub fn parse(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Result<Term, ExpressionError> {
    Parser { cursor, scope, depth: 0 }.binary(1)
}

/// The value of the expression at the cursor, if it is well formed and known now.
pub fn known(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Option<i64> {
    parse(cursor, scope).ok()?.known()
}

struct Parser<'a, 'text> {
    cursor: &'a mut Cursor<'text>,
    scope: &'a dyn Scope,
    depth: usize,
}

impl Parser<'_, '_> {
    fn binary(&mut self, least_precedence: u8) -> Result<Term, ExpressionError> {
        let mut left = self.operand()?;
        loop {
            let end = self.cursor.at;
            self.cursor.skip_blanks();
            let Some((operator, length, precedence)) =
                self.operator().filter(|(.., precedence)| *precedence >= least_precedence)
            else {
                self.cursor.at = end;
                return Ok(left);
            };
            self.cursor.at += length;
            let right = self.binary(precedence + 1)?;
            left = match (&left, &right) {
                (Term::Known(left), Term::Known(right)) => {
                    operator.binary(*left, *right).map_or(Term::Unknown, Term::Known)
                }
                _ => self.apply(operator, &[left, right]),
            };
        }
    }

    fn apply(&self, operator: Operator, operands: &[Term]) -> Term {
        Term::apply(operator, operands, || self.scope.processor())
    }

    /// The next binary operator, its length and its precedence. The assembler's differ from C's.
    fn operator(&self) -> Option<(Operator, usize, u8)> {
        if matches!(self.cursor.byte(), Some(b']' | b':' | b',' | b')' | b'\n')) {
            return None;
        }
        Some(match self.cursor.rest() {
            [b'|', b'|', ..] => (Operator::LogicalOr, 2, 1),
            [b'&', b'&', ..] => (Operator::LogicalAnd, 2, 2),
            [b'=', b'=', ..] => (Operator::Equal, 2, 3),
            [b'!', b'=', ..] | [b'<', b'>', ..] => (Operator::NotEqual, 2, 3),
            [b'<', b'<', ..] => (Operator::ShiftLeft, 2, 6),
            [b'>', b'>', ..] => (Operator::ShiftRight, 2, 6),
            [b'<', b'=', ..] => (Operator::LessOrEqual, 2, 3),
            [b'>', b'=', ..] => (Operator::GreaterOrEqual, 2, 3),
            [b'<', ..] => (Operator::Less, 1, 3),
            [b'>', ..] => (Operator::Greater, 1, 3),
            [b'+', ..] => (Operator::Add, 1, 4),
            [b'-', ..] => (Operator::Subtract, 1, 4),
            [b'|', ..] => (Operator::Or, 1, 5),
            [b'!', ..] => (Operator::OrNot, 1, 5),
            [b'^', ..] => (Operator::Xor, 1, 5),
            [b'&', ..] => (Operator::And, 1, 5),
            [b'*', ..] => (Operator::Multiply, 1, 6),
            [b'/', b'/', ..] => return None,
            [b'/', ..] => (Operator::Divide, 1, 6),
            [b'%', ..] => (Operator::Remainder, 1, 6),
            _ => return None,
        })
    }

    fn operand(&mut self) -> Result<Term, ExpressionError> {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        match self.cursor.byte() {
            Some(b'0'..=b'9') => {
                let word = self.cursor.word();
                number(word).ok_or(ExpressionError::Expected("a number", start))
            }
            Some(byte @ (b'(' | b'+' | b'-' | b'~' | b'!')) => self.nested(|parser| parser.prefixed(byte)),
            Some(b'\'') => {
                self.cursor.skip_hidden();
                Ok(match self.cursor.since(start).as_bytes() {
                    [_, character, b'\''] => Term::Known(i64::from(*character)),
                    _ => Term::Unknown,
                })
            }
            _ => self.symbol_or_call(),
        }
    }

    fn nested(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<Term, ExpressionError>,
    ) -> Result<Term, ExpressionError> {
        if self.depth >= limits::EXPRESSION_NESTING {
            return Err(ExpressionError::TooDeep(self.cursor.at));
        }
        self.depth += 1;
        self.cursor.at += 1;
        let term = inner(self);
        self.depth -= 1;
        term
    }

    fn prefixed(&mut self, prefix: u8) -> Result<Term, ExpressionError> {
        let operator = match prefix {
            b'(' => return self.binary(1).and_then(|term| self.close(term)),
            b'+' => return self.operand(),
            b'-' => Operator::Negate,
            b'~' => Operator::Complement,
            _ => Operator::LogicalNot,
        };
        let operand = self.operand()?;
        Ok(self.apply(operator, &[operand]))
    }

    fn close(&mut self, term: Term) -> Result<Term, ExpressionError> {
        if self.cursor.eat(b')') { Ok(term) } else { Err(ExpressionError::Expected("`)`", self.cursor.at)) }
    }

    fn symbol_or_call(&mut self) -> Result<Term, ExpressionError> {
        let range = self.cursor.name();
        let name = self.cursor.slice(&range);
        if name.is_empty() {
            return Err(ExpressionError::Expected("a value", range.start));
        }
        let mut ahead = *self.cursor;
        ahead.skip_blanks();
        if ahead.byte() == Some(b'(')
            && let Some(function) = Operator::function(name)
        {
            if self.scope.llvm() < FIRST_LLVM_WITH_FUNCTIONS {
                return Err(ExpressionError::FunctionTooNew(range));
            }
            *self.cursor = ahead;
            return self.nested(|parser| parser.call(function));
        }
        let is_unknown =
            name == "." || (name.bytes().any(|byte| byte == b'@' || !byte.is_ascii()) && name.contains(['@', UNKNOWN]));
        Ok(if is_unknown { Term::Unknown } else { self.scope.value(name) })
    }

    fn call(&mut self, function: Operator) -> Result<Term, ExpressionError> {
        let mut operands = vec![self.binary(1)?];
        while self.cursor.eat(b',') {
            operands.push(self.binary(1)?);
        }
        let term = self.apply(function, &operands);
        self.close(term)
    }
}

/// Floats and references to numbered labels are well formed, but unknown.
fn number(word: &str) -> Option<Term> {
    if let [digit @ b'0'..=b'9'] = word.as_bytes() {
        return Some(Term::Known((digit - b'0').into()));
    }
    if let Some(value) = integer(word) {
        return Some(Term::Known(value));
    }
    let is_label = word.strip_suffix(['f', 'b']).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    (is_label || word.contains(['.', 'e', 'E', UNKNOWN])).then_some(Term::Unknown)
}
