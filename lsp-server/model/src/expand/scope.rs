//! The symbols as one statement sees them.

use std::sync::Arc;

use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::{limits, spelling};

use super::history::Time;
use super::names::{NameKey, Reads};
use super::symbols::{Assignment, Origin, REGISTER_COUNTS, State, Symbol, SymbolId, Symbols};

#[derive(Clone, Copy)]
pub struct SymbolsAt<'a> {
    symbols: &'a Symbols,
    time: Time,
    reads: Option<&'a Reads>,
}

impl Symbols {
    pub fn at(&self, time: Time) -> SymbolsAt<'_> {
        SymbolsAt { symbols: self, time, reads: None }
    }
}

impl<'a> SymbolsAt<'a> {
    /// Notes every name that is looked up, whether or not it is found.
    pub fn noting(self, reads: &'a Reads) -> SymbolsAt<'a> {
        SymbolsAt { reads: Some(reads), ..self }
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<(SymbolId, &'a Symbol)> {
        let found = self.symbols.find(name).map(|id| (id, self.symbols.by_id(id)));
        if let Some(reads) = self.reads {
            reads.note(found.map_or_else(|| NameKey::of(name), |(_, symbol)| symbol.key));
        }
        found
    }

    #[inline]
    pub(super) fn state(&self, symbol: &Symbol) -> State {
        let Some((set, assignment)) = symbol.assignments.at(self.time) else { return State::default() };
        let is_forgotten = self.is_forgotten(*set, assignment);
        if is_forgotten { State { value: Some(Term::Unknown), ..assignment.state } } else { assignment.state.clone() }
    }

    /// A symbol that is set to a plain number.
    #[inline]
    pub(crate) fn number(&self, name: &str) -> Option<(SymbolId, NameKey, i64)> {
        let (id, symbol) = self.find(name).filter(|(id, _)| REGISTER_COUNTS.iter().all(|(count, _)| count != id))?;
        Some((id, symbol.key, self.number_of(symbol.assignments.at(self.time)?)?))
    }

    /// As [`SymbolsAt::number`], for a symbol that it has given, perhaps from another copy of the table.
    /// `hint` may be any number, and speeds up the next call.
    #[inline]
    pub(crate) fn number_again(&self, id: SymbolId, key: NameKey, hint: &mut u32) -> Option<i64> {
        let symbol = self.symbols.by_earlier_id(id).filter(|symbol| symbol.key == key)?;
        self.reads.inspect(|reads| reads.note(key));
        self.number_of(symbol.assignments.at_near(self.time, hint)?)
    }

    #[inline]
    fn number_of(&self, (set, assignment): &(Time, Assignment)) -> Option<i64> {
        assignment.state.value.as_ref()?.known().filter(|_| !self.is_forgotten(*set, assignment))
    }

    /// Whether a call that is out of sight may have changed it since.
    #[inline]
    fn is_forgotten(&self, set: Time, assignment: &Assignment) -> bool {
        self.symbols.unknown_calls.at(self.time).is_some_and(|(call, ())| *call > set)
            && assignment.origin != Origin::Given
            && matches!(assignment.state.value, Some(Term::Known(_)))
    }

    /// The defined symbol for which an unset name is likely a slip.
    pub fn spelt_like(&self, name: &str) -> Option<&'a Symbol> {
        // `.set rounds, ROUNDS` takes a value from the command line.
        let is_set_from_it = |symbol| self.state(symbol).value.is_some_and(|term| term.first_missing() == Some(name));
        let mut meant = None;
        spelling::near_symbols(name, |near| {
            let found = || self.find(near).map(|(_, symbol)| symbol);
            meant = meant.or_else(|| found().filter(|symbol| symbol.is_defined() && !is_set_from_it(symbol)));
        });
        meant
    }

    pub(super) fn state_of(&self, name: &str) -> State {
        self.find(name).map(|(_, symbol)| self.state(symbol)).unwrap_or_default()
    }

    /// Gives the symbols that were missing from `term` the values that they went on to get.
    /// What remains is known, unknown, or the first symbol that is never defined.
    pub fn resolve(&self, term: &Term) -> Term {
        self.resolve_within(term, 0, &mut 0)
    }

    /// The value that a reference from an earlier line gets.
    pub(super) fn first_value_of(&self, symbol: &Symbol) -> Option<Term> {
        let (_, first) = symbol.assignments.entries().first().filter(|(set, _)| *set <= self.time)?;
        match first.origin {
            Origin::Written { is_certain: false, .. } => Some(Term::Unknown),
            _ => first.state.value.clone(),
        }
    }

    fn first_value(&self, name: &str) -> Option<Term> {
        self.first_value_of(self.find(name)?.1)
    }

    fn resolve_within(&self, term: &Term, depth: usize, steps: &mut usize) -> Term {
        const MOST_STEPS: usize = 256;
        *steps += 1;
        match term {
            Term::Known(_) | Term::Unknown => term.clone(),
            _ if depth > limits::NESTING || *steps > MOST_STEPS => Term::Unknown,
            Term::Missing(name) => match self.first_value(name) {
                Some(value) => self.resolve_within(&value, depth + 1, steps),
                None => term.clone(),
            },
            Term::Pending(pending) => {
                let operands = pending.operands.iter().take(MOST_STEPS + 1);
                let operands: Vec<Term> =
                    operands.map(|operand| self.resolve_within(operand, depth + 1, steps)).collect();
                match operands.iter().find(|operand| operand.is_deferred()) {
                    Some(missing) => missing.clone(),
                    None => Term::apply(pending.operator, &operands, || self.processor()),
                }
            }
        }
    }
}

impl Scope for SymbolsAt<'_> {
    fn value(&self, name: &str) -> Term {
        if let Some((.., number)) = self.number(name) {
            return Term::Known(number);
        }
        let found = self.find(name);
        if let Some(index) = REGISTER_COUNTS.iter().position(|(id, _)| Some(*id) == found.map(|(id, _)| id)) {
            let counted = self.symbols.counted.at(self.time).filter(|(time, _)| time.passage == self.time.passage);
            return counted.and_then(|(_, counted)| counted.values[index]).map_or(Term::Unknown, Term::Known);
        }
        match found.and_then(|(_, symbol)| self.state(symbol).value) {
            // A symbol that was set from later ones has a value as soon as they do.
            Some(value) if value.is_deferred() => {
                Some(self.resolve(&value)).filter(|term| !term.is_deferred()).unwrap_or(value)
            }
            Some(value) => value,
            None => match version_part(name) {
                Some(part) => self.processor().map_or(Term::Unknown, |it| Term::Known(it.version[part].into())),
                None => {
                    let name = Arc::<str>::from(name);
                    self.reads.inspect(|reads| drop(reads.unset.replace(Some(name.clone()))));
                    Term::Missing(name)
                }
            },
        }
    }

    fn processor(&self) -> Option<&'static Processor> {
        let processor = self.symbols.target.processor;
        if let Some(reads) = self.reads.filter(|_| processor.is_none()) {
            reads.missed_processor.set(true);
        }
        processor
    }

    fn llvm(&self) -> u8 {
        self.symbols.llvm
    }
}

/// Which part of the ISA version a predefined symbol holds.
pub(super) fn version_part(name: &str) -> Option<usize> {
    match name {
        ".amdgcn.gfx_generation_number" | ".option.machine_version_major" => Some(0),
        ".amdgcn.gfx_generation_minor" | ".option.machine_version_minor" => Some(1),
        ".amdgcn.gfx_generation_stepping" | ".option.machine_version_stepping" => Some(2),
        _ => None,
    }
}
