//! The symbol table, with all that was done to each symbol over time.

use std::sync::Arc;

use amdhsa_syntax::asm::Term;
use amdhsa_syntax::shared::SharedVec;
use amdhsa_syntax::text::Span;
use hashbrown::HashTable;

use super::history::{History, Time};
use super::names::NameKey;
use crate::target::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolKind {
    /// Only mentioned, as by `.globl`.
    #[default]
    Undefined,
    Label,
    /// Set by `.set`, `.equ` or `=`, or by `--defsym` or the assembler itself if it has no definition.
    Variable,
    /// Reserved by `.comm`, `.lcomm` or `.amdgpu_lds`.
    Common,
    /// The `.kd` symbol of a kernel descriptor.
    Descriptor,
}

#[derive(Clone, Debug, Default)]
pub struct Symbol {
    pub name: Arc<str>,
    pub kind: SymbolKind,
    /// Its name where it is first defined.
    pub definition: Option<Span>,
    /// True for `.globl` and `.weak`, false for `.local`.
    pub exported: Option<bool>,
    /// From `.type`.
    pub is_function: bool,
    /// From `.size`, if that is a constant.
    pub size: Option<u64>,
    /// Known only in a code object.
    pub address: Option<u64>,
    pub(super) key: NameKey,
    pub(super) assignments: History<Assignment>,
    pub(super) attributes: History<Attribute>,
}

#[derive(Clone, Debug)]
pub(super) struct Assignment {
    pub origin: Origin,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// From the command line, or the assembler itself.
    Given,
    Written {
        at: Span,
        kind: SymbolKind,
        is_certain: bool,
    },
    /// An arm of an undecidable condition has ended.
    Merged,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub value: Option<Term>,
    /// Whether it is defined at all depends on an undecidable condition.
    pub perhaps_undefined: bool,
    /// It cannot be defined again, as a label cannot.
    pub is_final: bool,
}

impl State {
    pub fn of(value: Term) -> State {
        State { value: Some(value), ..State::default() }
    }
}

/// From this LLVM on, `.set` cannot change what `.equiv` or `--defsym` has set.
pub(super) const FIRST_LLVM_WITH_FINAL_VALUES: u8 = 22;

/// What a directive says of a symbol, besides its value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Attribute {
    Exported(bool),
    ExportedByDefault(bool),
    Function,
    Size(Option<u64>),
}

/// One place that defines a symbol, and the value that it gives.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub at: Span,
    pub kind: SymbolKind,
    pub value: Option<i64>,
    pub time: Time,
    /// False under an undecidable condition.
    pub is_certain: bool,
}

impl Symbol {
    pub fn new(name: &str, kind: SymbolKind) -> Symbol {
        Symbol { name: name.into(), kind, key: NameKey::of(name), ..Symbol::default() }
    }

    pub fn is_defined(&self) -> bool {
        self.kind != SymbolKind::Undefined
    }

    /// Whether it is a variable that is set once.
    pub fn is_constant(&self) -> bool {
        self.kind == SymbolKind::Variable && self.assignments.entries().len() == 1
    }

    /// Whether it is a label, and nothing else in any arm of a condition.
    pub(crate) fn is_only_a_label(&self) -> bool {
        self.kind == SymbolKind::Label && self.assignments.entries().len() == 1
    }

    /// Whether the loader cannot see it.
    pub fn is_local(&self) -> bool {
        !self.exported.unwrap_or(!self.is_defined())
    }

    /// In the order in which the assembler meets them. A line in a `.rept` gives one for each round.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = Definition> {
        self.assignments.entries().iter().filter_map(|(time, assignment)| {
            let Origin::Written { at, kind, is_certain } = assignment.origin else { return None };
            let value = assignment.state.value.as_ref().and_then(Term::known);
            Some(Definition { at, kind, value, time: *time, is_certain })
        })
    }

    pub(super) fn assign(&mut self, time: Time, assignment: Assignment) {
        if self.assignments.entries().is_empty() {
            self.take_first_definition(assignment.origin);
        }
        self.assignments.push(time, assignment);
    }

    pub(super) fn describe(&mut self, time: Time, attribute: Attribute) {
        self.attributes.push(time, attribute);
        self.take_attribute(attribute);
    }

    /// Works out the public fields again, after the histories have been cut or joined.
    pub(super) fn summarise(&mut self) {
        (self.kind, self.definition) = (SymbolKind::Undefined, None);
        (self.exported, self.is_function, self.size) = (None, false, None);
        if let Some((_, first)) = self.assignments.entries().first() {
            self.take_first_definition(first.origin);
        }
        let attributes = std::mem::take(&mut self.attributes);
        attributes.entries().iter().for_each(|(_, attribute)| self.take_attribute(*attribute));
        self.attributes = attributes;
    }

    fn take_first_definition(&mut self, origin: Origin) {
        (self.kind, self.definition) = match origin {
            Origin::Written { at, kind, .. } => (kind, Some(at)),
            Origin::Given | Origin::Merged => (SymbolKind::Variable, None),
        };
    }

    fn take_attribute(&mut self, attribute: Attribute) {
        match attribute {
            Attribute::Exported(exported) => self.exported = Some(exported),
            Attribute::ExportedByDefault(exported) => self.exported = self.exported.or(Some(exported)),
            Attribute::Function => self.is_function = true,
            Attribute::Size(size) => self.size = size,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u32);

/// The assembler raises these as it meets registers.
pub(super) const REGISTER_COUNTS: [(SymbolId, &str); 2] =
    [(SymbolId(0), ".amdgcn.next_free_vgpr"), (SymbolId(1), ".amdgcn.next_free_sgpr")];

/// The values of [`REGISTER_COUNTS`], worked out when a statement needed them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Counted {
    pub values: [Option<i64>; 2],
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub struct Symbols {
    symbols: SharedVec<Symbol>,
    /// It holds no names, which keeps it small and lets it grow without a look at them.
    by_name: Arc<HashTable<(NameKey, SymbolId)>>,
    /// The statements that may have set anything, such as a call of a macro that is out of sight.
    pub(super) unknown_calls: Arc<History<()>>,
    pub(super) counted: Arc<History<Counted>>,
    pub(crate) target: Target,
    pub(crate) llvm: u8,
}

impl Symbols {
    pub(crate) fn new(target: Target, llvm: u8) -> Symbols {
        let (symbols, by_name, unknown_calls, counted) = Default::default();
        let mut table = Symbols { symbols, by_name, unknown_calls, counted, target, llvm };
        for (_, name) in REGISTER_COUNTS {
            table.predefine(name, 0);
        }
        table
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        Some(self.by_id(self.find(name)?)).filter(|symbol| Symbols::is_in_use(symbol))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| Symbols::is_in_use(symbol))
    }

    /// An edit can take away all that mentioned a symbol, but its number stays.
    fn is_in_use(symbol: &Symbol) -> bool {
        symbol.is_defined() || symbol.exported.is_some() || !symbol.attributes.entries().is_empty()
    }

    /// How many numbers have been given out.
    pub fn count(&self) -> usize {
        self.symbols.len()
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<SymbolId> {
        let key = NameKey::of(name);
        let found = self.by_name.find(key.spread(), |(other, id)| *other == key && *self.by_id(*id).name == *name);
        found.map(|(_, id)| *id)
    }

    #[inline]
    pub fn by_id(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }

    #[inline]
    pub(super) fn by_earlier_id(&self, id: SymbolId) -> Option<&Symbol> {
        self.symbols.get(id.0 as usize)
    }

    pub(super) fn by_id_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.0 as usize]
    }

    /// Takes what a code object's table says of a symbol over what its disassembly has said.
    pub(crate) fn add_stored(&mut self, stored: Symbol) {
        let id = self.intern(&stored.name);
        let read = std::mem::take(self.by_id_mut(id));
        *self.by_id_mut(id) = Symbol {
            is_function: stored.is_function || read.is_function,
            definition: read.definition,
            assignments: read.assignments,
            ..stored
        };
    }

    pub(super) fn intern(&mut self, name: &str) -> SymbolId {
        if let Some(id) = self.find(name) {
            return id;
        }
        let (id, symbol) = (SymbolId(self.symbols.len() as u32), Symbol::new(name, SymbolKind::Undefined));
        Arc::make_mut(&mut self.by_name).insert_unique(symbol.key.spread(), (symbol.key, id), |(key, _)| key.spread());
        self.symbols.push(symbol);
        id
    }

    pub(super) fn predefine(&mut self, name: &str, value: i64) {
        let id = self.intern(name);
        let is_final =
            self.llvm >= FIRST_LLVM_WITH_FINAL_VALUES && REGISTER_COUNTS.iter().all(|(count, _)| *count != id);
        let state = State { is_final, ..State::of(Term::Known(value)) };
        self.by_id_mut(id).assign(Time::default(), Assignment { origin: Origin::Given, state });
    }
}
