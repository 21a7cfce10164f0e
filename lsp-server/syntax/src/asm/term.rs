//! The value of an expression: known, unknown, or waiting for a symbol that is defined later.

use std::sync::Arc;

use amdhsa_schemas::{Feature, Processor};

use crate::limits;

#[derive(Clone, Debug)]
pub enum Term {
    Known(i64),
    Unknown,
    /// A symbol that nothing has set so far.
    Missing(Arc<str>),
    Pending(Arc<Pending>),
}

#[derive(Debug)]
pub struct Pending {
    pub operator: Operator,
    pub operands: Vec<Term>,
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Negate,
    Complement,
    LogicalNot,
    LogicalOr,
    LogicalAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Or,
    OrNot,
    Xor,
    And,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Max,
    AlignTo,
    TotalVgprs,
    ExtraSgprs,
    /// A function of LLVM's whose value no check needs.
    Opaque,
}

impl Term {
    pub fn known(&self) -> Option<i64> {
        match self {
            Term::Known(value) => Some(*value),
            _ => None,
        }
    }

    pub fn is_deferred(&self) -> bool {
        matches!(self, Term::Missing(_) | Term::Pending(_))
    }

    /// The first of the symbols that it waits for.
    pub fn first_missing(&self) -> Option<&str> {
        match self {
            Term::Missing(name) => Some(name),
            Term::Pending(pending) => pending.operands.iter().find_map(Term::first_missing),
            _ => None,
        }
    }

    pub fn apply(
        operator: Operator,
        operands: &[Term],
        processor: impl FnOnce() -> Option<&'static Processor>,
    ) -> Term {
        let value = match (operator, operands) {
            (Operator::LogicalAnd, [Term::Known(0), _] | [_, Term::Known(0)]) => Some(0),
            (Operator::LogicalOr, [Term::Known(left), _]) if *left != 0 => Some(1),
            (Operator::LogicalOr, [_, Term::Known(right)]) if *right != 0 => Some(1),
            _ if operands.iter().any(|operand| matches!(operand, Term::Unknown)) => None,
            _ if operands.iter().any(Term::is_deferred) => return Term::pending(operator, operands),
            (Operator::Max, _) => operands.iter().filter_map(Term::known).max(),
            (Operator::Or, _) => operands.iter().filter_map(Term::known).reduce(|left, right| left | right),
            (Operator::Negate, [Term::Known(value)]) => Some(value.wrapping_neg()),
            (Operator::Complement, [Term::Known(value)]) => Some(!value),
            (Operator::LogicalNot, [Term::Known(value)]) => Some(i64::from(*value == 0)),
            (Operator::TotalVgprs, [Term::Known(agprs), Term::Known(vgprs)]) => {
                total_vgprs(*agprs, *vgprs, processor())
            }
            (Operator::ExtraSgprs, [Term::Known(vcc), Term::Known(flat), Term::Known(xnack)]) => {
                extra_sgprs(*vcc != 0, *flat != 0, *xnack != 0, processor())
            }
            (_, [Term::Known(left), Term::Known(right)]) => operator.binary(*left, *right),
            _ => None,
        };
        value.map_or(Term::Unknown, Term::Known)
    }

    fn pending(operator: Operator, operands: &[Term]) -> Term {
        let depth_of = |term: &Term| if let Term::Pending(pending) = term { pending.depth } else { 0 };
        let depth = 1 + operands.iter().map(depth_of).max().unwrap_or(0);
        if depth > limits::NESTING {
            return Term::Unknown;
        }
        Term::Pending(Arc::new(Pending { operator, operands: operands.to_vec(), depth }))
    }
}

impl Operator {
    pub fn function(name: &str) -> Option<Operator> {
        Some(match name {
            "max" => Operator::Max,
            "or" => Operator::Or,
            "alignto" => Operator::AlignTo,
            "totalnumvgprs" => Operator::TotalVgprs,
            "extrasgprs" => Operator::ExtraSgprs,
            "occupancy" | "instprefsize" | "min" => Operator::Opaque,
            _ => return None,
        })
    }

    /// As `MCExpr::evaluateAsRelocatableImpl`: a true comparison is -1, and `>>` is a logical shift.
    #[inline]
    pub fn binary(self, left: i64, right: i64) -> Option<i64> {
        let truth = |holds: bool| -i64::from(holds);
        Some(match self {
            Operator::LogicalOr => i64::from(left != 0 || right != 0),
            Operator::LogicalAnd => i64::from(left != 0 && right != 0),
            Operator::Equal => truth(left == right),
            Operator::NotEqual => truth(left != right),
            Operator::Less => truth(left < right),
            Operator::LessOrEqual => truth(left <= right),
            Operator::Greater => truth(left > right),
            Operator::GreaterOrEqual => truth(left >= right),
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Or => left | right,
            Operator::OrNot => left | !right,
            Operator::Xor => left ^ right,
            Operator::And => left & right,
            Operator::Multiply => left.wrapping_mul(right),
            Operator::Divide => left.checked_div(right)?,
            Operator::Remainder => left.checked_rem(right)?,
            Operator::ShiftLeft => left.checked_shl(u32::try_from(right).ok()?)?,
            Operator::ShiftRight => (left as u64).checked_shr(u32::try_from(right).ok()?)? as i64,
            Operator::AlignTo => (left as u64).checked_next_multiple_of(right as u64)? as i64,
            _ => return None,
        })
    }
}

fn total_vgprs(agprs: i64, vgprs: i64, processor: Option<&Processor>) -> Option<i64> {
    if agprs != 0 && processor?.has(Feature::UnifiedVgprs) {
        return Operator::AlignTo.binary(vgprs, 4)?.checked_add(agprs);
    }
    Some(agprs.max(vgprs))
}

fn extra_sgprs(vcc: bool, flat_scratch: bool, xnack: bool, processor: Option<&Processor>) -> Option<i64> {
    Some(processor?.reserved_sgprs(vcc, flat_scratch, xnack).into())
}
