//! Symbols that directives use before anything sets them. They are judged once the whole file is read.

use std::sync::Arc;

use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::Notes;
use amdhsa_syntax::fault::{Fault, FaultKind, Faults, TextEdit};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::Span;
use amdhsa_syntax::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Assembly;
use super::history::Time;
use super::operands::Operand;
use super::reader::{OpenStatement, Reader};
use super::rejection::foreign_character;
use super::symbols::{FIRST_LLVM_WITH_FINAL_VALUES, Symbol, SymbolKind};

/// Such a symbol never reaches the object, so nothing outside the source can define it.
pub(crate) const TEMPORARY_PREFIX: &str = ".L";

/// What a statement needs of a symbol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    Nothing,
    ValueNow,
    ValueAtEnd,
    /// The statement shows that the symbol may come from outside, as `.ifdef` and `.hidden` do.
    MayBeExternal,
    /// The statement gives it a value that divides by zero, which must not be its last.
    AnotherValue,
    /// The statement sets it from itself, before it has a value.
    StartingValue,
    /// It must be a label of this file.
    Address,
}

#[derive(Clone, Debug)]
pub(super) struct Use {
    name: Arc<str>,
    at: Span,
    need: Need,
    time: Time,
    is_certain: bool,
}

impl Reader<'_> {
    pub fn note_use(&mut self, name: &str, at: Span, need: Need) {
        let is_certain = self.conditions.current.is_certain();
        let is_judged = is_certain || need == Need::MayBeExternal || name.starts_with(TEMPORARY_PREFIX);
        if is_judged && !self.conditions.current.is_uncalled() {
            self.passage.uses.push(Use { name: name.into(), at, need, time: self.passage.now, is_certain });
            self.spent.assignments += 1;
        }
    }

    pub fn note_unset_symbols(&mut self, statement: &OpenStatement<'_>, operand: &Operand, notes: &Notes, need: Need) {
        for range in &notes.unset {
            let name = statement.cursor.slice(range);
            match foreign_character(name).filter(|_| statement.cursor.text.as_bytes().get(range.end) != Some(&b'"')) {
                Some(message) => drop(self.reject(statement, range.clone(), message)),
                None => self.note_use(name, statement.source.blame(range.clone()), need),
            }
        }
        // It waits through a symbol that was set from one that is not.
        if notes.unset.is_empty()
            && need == Need::ValueNow
            && let Term::Missing(name) = self.scope().resolve(&operand.term)
        {
            self.note_use(&name, statement.source.blame(operand.range.clone()).as_substituted(), Need::ValueNow);
        }
    }
}

impl Assembly {
    /// Returns whether they differ from the passage's former uses in more than their places.
    pub(super) fn store_uses(&mut self, passage: usize, uses: Vec<Use>) -> bool {
        let old = self.uses.get(&passage).map_or(&[][..], |old| old);
        let is_same = old.iter().map(|it| (&it.name, it.need)).eq(uses.iter().map(|it| (&it.name, it.need)));
        if !uses.is_empty() {
            Arc::make_mut(&mut self.uses).insert(passage, uses.into());
        } else if !is_same {
            Arc::make_mut(&mut self.uses).remove(&passage);
        }
        !is_same
    }

    pub(super) fn judge_uses(&mut self) {
        let uses = || self.uses.values().flat_map(|uses| uses.iter());
        let external = uses().filter(|it| it.need == Need::MayBeExternal).map(|it| &*it.name).collect();
        let mut judge = Judge { assembly: self, external, nearest: FxHashMap::default(), faults: Faults::default() };
        uses().for_each(|used| judge.judge(used));
        self.faults_of_uses = judge.faults.take().into();
    }
}

struct Judge<'a> {
    assembly: &'a Assembly,
    external: FxHashSet<&'a str>,
    nearest: FxHashMap<&'a str, Option<&'a Symbol>>,
    faults: Faults,
}

impl<'a> Judge<'a> {
    fn judge(&mut self, used: &'a Use) {
        let symbol = self.assembly.symbols.get(&used.name);
        match (used.need, symbol.filter(|symbol| symbol.is_defined())) {
            (Need::AnotherValue, Some(symbol)) => {
                if symbol.definitions().next_back().is_some_and(|last| last.time == used.time) {
                    self.faults.add(FaultKind::Statement, used.at, "this divides by zero");
                }
            }
            _ if self.assembly.is_incomplete => {}
            (Need::StartingValue, Some(symbol)) => {
                if symbol.definitions().all(|definition| definition.is_certain && definition.value.is_none()) {
                    let message = format!("{} is set from itself, and has no value to start from", quoted(&used.name));
                    self.faults.add(FaultKind::Statement, used.at, message);
                }
            }
            (Need::Address, None) => self.unset(used),
            (Need::ValueNow, Some(symbol)) => self.early_use(used, symbol),
            (Need::MayBeExternal, _) | (_, Some(_)) => {}
            _ if symbol.is_some_and(|symbol| symbol.exported.is_some()) => {}
            (_, None) => self.unset(used),
        }
    }

    fn early_use(&mut self, used: &Use, symbol: &Symbol) {
        let Some(first) = symbol.definitions().next().filter(|first| first.time > used.time) else { return };
        // A default under `.ifndef` leaves room for `--defsym` in every LLVM.
        let is_open = self.assembly.symbols.llvm < FIRST_LLVM_WITH_FINAL_VALUES || self.external.contains(&*used.name);
        let may_be_given = is_open && first.kind == SymbolKind::Variable;
        if used.is_certain && first.is_certain && !may_be_given {
            let message = format!("{} must have a value by this line, and is defined only later", quoted(&used.name));
            self.faults.add(FaultKind::Statement, used.at, message).label(first.at, "it is defined here");
        }
    }

    fn unset(&mut self, used: &'a Use) {
        let is_error =
            used.need == Need::Address || (used.name.starts_with(TEMPORARY_PREFIX) && used.need != Need::Nothing);
        let meant = if self.external.contains(&*used.name) { None } else { self.nearest(used) };
        if is_error || meant.is_some() {
            let kind = if is_error { FaultKind::UndefinedLabel } else { FaultKind::MisspeltSymbol };
            self.faults.push(undefined(kind, &used.name, used.at, meant));
        }
    }

    fn nearest(&mut self, used: &'a Use) -> Option<&'a Symbol> {
        if self.nearest.len() <= limits::UNSET_SYMBOLS && !self.nearest.contains_key(&*used.name) {
            self.nearest.insert(&used.name, self.assembly.final_scope().spelt_like(&used.name));
            if self.nearest.len() > limits::UNSET_SYMBOLS {
                let most = limits::UNSET_SYMBOLS;
                let message =
                    format!("past the limit of {most} symbols that nothing sets, their spelling is not checked");
                self.faults.add(FaultKind::Limit, used.at, message).is_tolerated = true;
            }
        }
        *self.nearest.get(&*used.name)?
    }
}

/// The fault for a name that nothing defines.
pub(crate) fn undefined(kind: FaultKind, name: &str, at: Span, meant: Option<&Symbol>) -> Fault {
    let advice = meant.map(|meant| format!("; did you mean {}?", quoted(&meant.name))).unwrap_or_default();
    let mut fault = Fault::new(kind, at, format!("nothing defines {}{advice}", quoted(name)));
    if let Some(meant) = meant {
        fault.fix(format!("Change to {}", quoted(&meant.name)), [TextEdit::replace(at, &*meant.name)]);
    }
    fault
}
