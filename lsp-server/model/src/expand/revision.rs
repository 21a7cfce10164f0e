//! Takes the tables back to the start of a passage, and tells what reading it again has changed.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::asm::Term;

use super::Assembly;
use super::history::{History, Time};
use super::macros::Definitions;
use super::symbols::{Assignment, Attribute, Counted, Origin, SymbolId, SymbolKind, Symbols};

/// What the later passages did to the tables, set aside while one passage is read again.
pub(super) struct Revision {
    passage: usize,
    symbols: Vec<RevisedSymbol>,
    reopened: BTreeSet<SymbolId>,
    pub macros: Vec<(Arc<str>, Definitions)>,
    unknown_calls: History<()>,
    counted: History<Counted>,
    last_count: Option<Counted>,
}

struct RevisedSymbol {
    id: SymbolId,
    before: Outlook,
    was_function: bool,
    assignments: History<Assignment>,
    attributes: History<Attribute>,
}

pub(super) struct Differences {
    /// Each with the passages that can see the difference.
    pub symbols: Vec<(SymbolId, Range<usize>)>,
    pub changes_functions: bool,
    pub changes_counts: bool,
}

impl Revision {
    pub fn open(table: &mut Symbols, passage: usize) -> Revision {
        let last_count = table.counted.at(Time::end_of(passage)).map(|(_, count)| *count);
        Revision {
            passage,
            symbols: Vec::new(),
            reopened: BTreeSet::new(),
            macros: Vec::new(),
            unknown_calls: Arc::make_mut(&mut table.unknown_calls).split_off(passage + 1),
            counted: Arc::make_mut(&mut table.counted).reopen(passage),
            last_count,
        }
    }

    pub fn passage(&self) -> usize {
        self.passage
    }

    /// Takes the symbol back to the start of the passage, unless that has been done.
    pub fn reopen_symbol(&mut self, table: &mut Symbols, id: SymbolId) {
        if !self.reopened.insert(id) {
            return;
        }
        let symbol = table.by_id_mut(id);
        let was_function = symbol.is_function;
        let (assignments, attributes) =
            (symbol.assignments.split_off(self.passage + 1), symbol.attributes.split_off(self.passage + 1));
        symbol.summarise();
        let before = Outlook::of(table, id);
        let symbol = table.by_id_mut(id);
        symbol.assignments.reopen(self.passage);
        symbol.attributes.reopen(self.passage);
        symbol.summarise();
        self.symbols.push(RevisedSymbol { id, before, was_function, assignments, attributes });
    }

    pub fn close(self, assembly: &mut Assembly) -> Differences {
        let table = &mut assembly.symbols;
        let changes_counts = self.last_count != table.counted.at(Time::END).map(|(_, count)| *count);
        let mut differences = Differences { symbols: Vec::new(), changes_functions: false, changes_counts };
        for revised in self.symbols {
            let outlook = Outlook::of(table, revised.id);
            let is_same_symbol = outlook.is_same_symbol(&revised.before);
            let reach = match revised.assignments.entries().first() {
                _ if !is_same_symbol => 0..usize::MAX,
                Some((next, Assignment { origin: Origin::Written { is_certain: true, .. }, .. })) => {
                    self.passage..next.passage as usize + 1
                }
                _ => self.passage..usize::MAX,
            };
            let is_same = is_same_symbol && outlook.has_same_state(&revised.before);
            let symbol = table.by_id_mut(revised.id);
            symbol.assignments.append(revised.assignments);
            symbol.attributes.append(revised.attributes);
            symbol.summarise();
            differences.symbols.extend((!is_same).then_some((revised.id, reach)));
            differences.changes_functions |= symbol.is_function != revised.was_function;
        }
        Arc::make_mut(&mut table.unknown_calls).append(self.unknown_calls);
        Arc::make_mut(&mut table.counted).append(self.counted);
        for (name, later) in self.macros {
            Arc::make_mut(&mut assembly.macro_table).entry(name).or_default().append(later);
        }
        differences
    }
}

/// All that a later passage can learn of a symbol, with the table cut off after one passage.
struct Outlook {
    value: Option<Term>,
    first_value: Option<Term>,
    perhaps_undefined: bool,
    is_final: bool,
    last_set_in: Option<u32>,
    attributes: (SymbolKind, Option<bool>, bool, Option<u64>),
}

impl Outlook {
    fn of(table: &Symbols, id: SymbolId) -> Outlook {
        let (scope, symbol) = (table.at(Time::END), table.by_id(id));
        let state = scope.state(symbol);
        Outlook {
            value: state.value,
            first_value: scope.first_value_of(symbol),
            perhaps_undefined: state.perhaps_undefined,
            is_final: state.is_final,
            last_set_in: symbol.assignments.at(Time::END).map(|(time, _)| time.passage),
            attributes: (symbol.kind, symbol.exported, symbol.is_function, symbol.size),
        }
    }

    fn is_same_symbol(&self, other: &Outlook) -> bool {
        is_same_value(&self.first_value, &other.first_value) && self.attributes == other.attributes
    }

    fn has_same_state(&self, other: &Outlook) -> bool {
        is_same_value(&self.value, &other.value)
            && (self.perhaps_undefined, self.is_final, self.last_set_in)
                == (other.perhaps_undefined, other.is_final, other.last_set_in)
    }
}

/// Expressions that wait for later symbols are not compared.
fn is_same_value(one: &Option<Term>, other: &Option<Term>) -> bool {
    match (one, other) {
        (None, None) | (Some(Term::Unknown), Some(Term::Unknown)) => true,
        (Some(Term::Known(one)), Some(Term::Known(other))) => one == other,
        (Some(Term::Missing(one)), Some(Term::Missing(other))) => one == other,
        _ => false,
    }
}
