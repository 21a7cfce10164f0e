//! Parses expressions, folding what is known as it goes.

use std::ops::Range;

use amdhsa_schemas::Processor;

use super::cursor::Cursor;
use super::term::{Operator, Term};
use crate::cpp::integer;
use crate::fault::{FaultKind, Faults};
use crate::limits;
use crate::text::{MappedText, has_unknown};

pub trait Scope {
    fn value(&self, name: &str) -> Term;
    fn processor(&self) -> Option<&'static Processor>;
    fn llvm(&self) -> u8;
    /// The value of `.`.
    fn address(&self) -> Term {
        Term::Unknown
    }
}

/// For text that should hold only numbers.
pub struct NoSymbols;

impl Scope for NoSymbols {
    fn value(&self, _: &str) -> Term {
        Term::Unknown
    }

    fn processor(&self) -> Option<&'static Processor> {
        None
    }

    fn llvm(&self) -> u8 {
        amdhsa_schemas::NEWEST_LLVM
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionError {
    Expected(&'static str, usize),
    TooDeep(usize),
    /// One of LLVM's AMDGPU functions, under an LLVM that lacks them.
    FunctionTooNew(Range<usize>),
}

const FIRST_LLVM_WITH_FUNCTIONS: u8 = 19;

/// What may follow `@`. Up to this LLVM, those of other processors may too.
const RELOCATIONS: [&str; 9] =
    ["abs32@lo", "abs32@hi", "abs64", "rel32@lo", "rel32@hi", "rel64", "gotpcrel", "gotpcrel32@lo", "gotpcrel32@hi"];
const LAST_LLVM_WITH_ALL_RELOCATIONS: u8 = 20;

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
                report.add(FaultKind::Statement, source.span(name.clone()), function_too_new())
            }
        };
    }
}

pub fn too_deep() -> String {
    format!("this expression nests deeper than the limit of {} levels", limits::EXPRESSION_NESTING)
}

pub fn function_too_new() -> String {
    format!("functions in expressions need LLVM {FIRST_LLVM_WITH_FUNCTIONS} or later")
}

/// Reads as much as forms an expression, and leaves the cursor at its end.
pub fn parse(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Result<Term, ExpressionError> {
    Parser { cursor, scope, depth: 0, notes: None }.binary(1)
}

/// What an expression holds that its value does not show.
#[derive(Debug, Default)]
pub struct Notes {
    /// The symbols that nothing has set so far.
    pub unset: Vec<Range<usize>>,
    /// The operator of the first such division.
    pub division_by_zero: Option<usize>,
    /// The `@` of a relocation.
    pub relocation: Option<usize>,
}

pub fn parse_with_notes(
    cursor: &mut Cursor<'_>,
    scope: &dyn Scope,
    notes: &mut Notes,
) -> Result<Term, ExpressionError> {
    Parser { cursor, scope, depth: 0, notes: Some(notes) }.binary(1)
}

/// The value of the expression at the cursor, if it is well formed and known now.
pub fn known(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Option<i64> {
    parse(cursor, scope).ok()?.known()
}

struct Parser<'a, 'text> {
    cursor: &'a mut Cursor<'text>,
    scope: &'a dyn Scope,
    depth: usize,
    notes: Option<&'a mut Notes>,
}

impl Parser<'_, '_> {
    fn binary(&mut self, least_precedence: u8) -> Result<Term, ExpressionError> {
        let mut left = self.operand()?;
        loop {
            let end = self.cursor.at;
            self.cursor.skip_blanks();
            if self.cursor.byte() == Some(b'@') {
                left = self.relocation()?;
                continue;
            }
            let Some((operator, length, precedence)) =
                self.operator().filter(|(.., precedence)| *precedence >= least_precedence)
            else {
                self.cursor.at = end;
                return Ok(left);
            };
            let at = self.cursor.at;
            self.cursor.at += length;
            let right = self.binary(precedence + 1)?;
            if let (Operator::Divide | Operator::Remainder, Term::Known(0), Some(notes)) =
                (operator, &right, &mut self.notes)
            {
                notes.division_by_zero.get_or_insert(at);
            }
            left = match (&left, &right) {
                (Term::Known(left), Term::Known(right)) => {
                    operator.binary(*left, *right).map_or(Term::Unknown, Term::Known)
                }
                _ => self.apply(operator, &[left, right]),
            };
        }
    }

    /// The cursor is at the `@`.
    #[cold]
    fn relocation(&mut self) -> Result<Term, ExpressionError> {
        let at = self.cursor.at;
        self.cursor.at += 1;
        let name = self.cursor.name();
        let name = self.cursor.slice(&name);
        let is_known = RELOCATIONS.iter().any(|known| known.eq_ignore_ascii_case(name))
            || has_unknown(name)
            || (!name.is_empty() && self.scope.llvm() <= LAST_LLVM_WITH_ALL_RELOCATIONS);
        if let Some(notes) = &mut self.notes {
            notes.relocation = Some(at);
        }
        if is_known {
            Ok(Term::Unknown)
        } else {
            Err(ExpressionError::Expected("a relocation such as `abs32@lo`", at + 1))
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
            Some(b'.')
                if self.cursor.rest().get(1).is_some_and(u8::is_ascii_digit) && is_float({ *self.cursor }.word()) =>
            {
                self.cursor.skip_word();
                Ok(Term::Unknown)
            }
            Some(byte @ (b'(' | b'[' | b'+' | b'-' | b'~' | b'!')) => self.nested(|parser| parser.prefixed(byte)),
            Some(b'\'') => {
                self.cursor.skip_hidden();
                match self.cursor.since(start).as_bytes() {
                    [_, character, b'\''] => Ok(Term::Known(i64::from(*character))),
                    [_, b'\\', _, b'\''] => Ok(Term::Unknown),
                    _ => Err(ExpressionError::Expected("one character between apostrophes", start)),
                }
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
            b'[' => {
                let term = self.binary(1)?;
                return if self.cursor.eat(b']') {
                    Ok(term)
                } else {
                    Err(ExpressionError::Expected("`]`", self.cursor.at))
                };
            }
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
        let range = self.cursor.symbol();
        let name = self.cursor.slice(&range);
        if name.is_empty() || name == "$" {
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
        if name == "." {
            return Ok(self.scope.address());
        } else if has_unknown(name) {
            return Ok(Term::Unknown);
        }
        let term = self.scope.value(name);
        if let (Term::Missing(missing), Some(notes)) = (&term, &mut self.notes)
            && **missing == *name
        {
            notes.unset.push(range);
        }
        Ok(term)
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

/// A float counts as its bits. References to numbered labels are well formed, but unknown.
fn number(word: &str) -> Option<Term> {
    if let [digit @ b'0'..=b'9'] = word.as_bytes() {
        return Some(Term::Known((digit - b'0').into()));
    }
    if let Some(value) = integer(word) {
        return Some(Term::Known(value));
    }
    if let Some(value) = word.parse::<f64>().ok().filter(|_| is_float(word)) {
        return Some(Term::Known(value.to_bits() as i64));
    }
    let is_label = word.strip_suffix(['f', 'b']).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    (is_label || is_float(word) || has_unknown(word)).then_some(Term::Unknown)
}

/// The sign of an exponent ends a word, so `1e` counts.
pub fn is_float(word: &str) -> bool {
    let (digits, radix, marks) = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(digits) => (digits, 16, ['p', 'P']),
        None => (word, 10, ['e', 'E']),
    };
    let (mantissa, exponent) = digits.split_once(marks).unwrap_or((digits, ""));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    whole.len() < digits.len()
        && whole.chars().chain(fraction.chars()).all(|digit| digit.is_digit(radix))
        && exponent.bytes().all(|digit| digit.is_ascii_digit())
}
