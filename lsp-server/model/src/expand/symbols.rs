//! The symbol table, with each symbol's value over time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::Span;
use rustc_hash::FxHashMap;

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
    state: State,
    /// The value that a reference from an earlier line gets, and when it was set.
    first: Option<(u32, Term)>,
    /// The value after each top-level statement that set it, by that statement's offset.
    history: Vec<(u32, Option<Term>)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub value: Option<Term>,
    /// Whether it is defined at all depends on an undecidable condition.
    pub perhaps_undefined: bool,
}

impl Symbol {
    pub fn new(name: &str, kind: SymbolKind) -> Symbol {
        Symbol { name: name.into(), kind, ..Symbol::default() }
    }

    pub fn is_defined(&self) -> bool {
        self.kind != SymbolKind::Undefined
    }

    /// Whether it is a variable that only one top-level statement sets.
    pub fn is_constant(&self) -> bool {
        self.history.len() == 1
    }

    /// Whether the loader cannot see it.
    pub fn is_local(&self) -> bool {
        !self.exported.unwrap_or(!self.is_defined())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SymbolId(u32);

pub(super) const NEXT_FREE_VGPR: SymbolId = SymbolId(0);
pub(super) const NEXT_FREE_SGPR: SymbolId = SymbolId(1);
pub(crate) const REGISTER_COUNT_PREFIX: &str = ".amdgcn.next_free_";

#[derive(Debug)]
pub struct Symbols {
    symbols: Vec<Symbol>,
    by_name: FxHashMap<Arc<str>, SymbolId>,
    /// The offset of the top-level statement being read.
    pub(super) time: u32,
    /// Earlier states, kept while an undecidable condition is open.
    pub(super) journal: Option<Vec<(SymbolId, State)>>,
    /// The variables that have been given a known value since values were last forgotten.
    known: Vec<SymbolId>,
    changes: usize,
    pub(crate) target: Target,
    pub(crate) llvm: u8,
    /// Whether anything has read `.amdgcn.next_free_vgpr` or `.amdgcn.next_free_sgpr`.
    register_counts_read: AtomicBool,
    /// Whether a value has needed the processor while that was unknown.
    processor_missed: AtomicBool,
}

impl Symbols {
    pub(crate) fn new(target: Target, llvm: u8) -> Symbols {
        let (register_counts_read, processor_missed) = Default::default();
        let (symbols, by_name) = Default::default();
        let mut table = Symbols {
            symbols,
            by_name,
            time: 0,
            journal: None,
            known: Vec::new(),
            changes: 0,
            target,
            llvm,
            register_counts_read,
            processor_missed,
        };
        for name in [".amdgcn.next_free_vgpr", ".amdgcn.next_free_sgpr"] {
            table.assign(name, None, Term::Known(0));
        }
        table
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.symbols.get(self.by_name.get(name)?.0 as usize)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Symbol> {
        self.symbols.iter()
    }

    pub(crate) fn register_counts_are_read(&self) -> bool {
        self.register_counts_read.load(Ordering::Relaxed)
    }

    pub(crate) fn missed_processor(&self) -> bool {
        self.processor_missed.load(Ordering::Relaxed)
    }

    pub(crate) fn insert(&mut self, symbol: Symbol) {
        let id = self.id(&symbol.name);
        *self.symbol(id) = symbol;
    }

    pub(super) fn id(&mut self, name: &str) -> SymbolId {
        if let Some(id) = self.by_name.get(name) {
            return *id;
        }
        let (id, symbol) = (SymbolId(self.symbols.len() as u32), Symbol::new(name, SymbolKind::Undefined));
        self.by_name.insert(symbol.name.clone(), id);
        self.symbols.push(symbol);
        id
    }

    pub(super) fn symbol(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.0 as usize]
    }

    pub(super) fn state(&self, id: SymbolId) -> &State {
        &self.symbols[id.0 as usize].state
    }

    pub(super) fn state_of(&self, name: &str) -> Option<&State> {
        self.get(name).map(|symbol| &symbol.state)
    }

    pub(super) fn assign(&mut self, name: &str, at: Option<Span>, value: Term) {
        let id = self.define(name, at, SymbolKind::Variable);
        let was_known = matches!(self.state(id).value, Some(Term::Known(_)));
        if !was_known && at.is_some() && value.known().is_some() {
            self.known.push(id);
        }
        self.set(id, value);
    }

    /// Makes the value of every variable unknown, but for those from the command line.
    pub(super) fn forget_values(&mut self) {
        for id in std::mem::take(&mut self.known).into_iter().chain([NEXT_FREE_VGPR, NEXT_FREE_SGPR]) {
            if self.state(id).value.is_some() {
                self.change(id, State { value: Some(Term::Unknown), ..self.state(id).clone() });
            }
        }
    }

    /// What the table counts for against the limit on symbols.
    pub(super) fn weight(&self) -> usize {
        self.symbols.len() + (self.changes + self.journal.as_ref().map_or(0, Vec::len)) / 8
    }

    /// The symbol of this name, which is added undefined if it is new.
    pub(super) fn mention(&mut self, name: &str) -> &mut Symbol {
        let id = self.id(name);
        self.symbol(id)
    }

    /// Defines a symbol whose value is an address.
    pub(super) fn place(&mut self, name: &str, at: Span, kind: SymbolKind) -> &mut Symbol {
        let id = self.define(name, Some(at), kind);
        self.set(id, Term::Unknown);
        self.symbol(id)
    }

    fn define(&mut self, name: &str, at: Option<Span>, kind: SymbolKind) -> SymbolId {
        let id = self.id(name);
        let symbol = self.symbol(id);
        if !symbol.is_defined() {
            (symbol.kind, symbol.definition) = (kind, at);
        }
        id
    }

    pub(super) fn set(&mut self, id: SymbolId, value: Term) {
        let (time, certain) = (self.time, self.journal.is_none());
        self.symbol(id).first.get_or_insert_with(|| (time, if certain { value.clone() } else { Term::Unknown }));
        self.change(id, State { value: Some(value), perhaps_undefined: false });
    }

    pub(super) fn change(&mut self, id: SymbolId, state: State) {
        let old = self.restore(id, state);
        if let Some(journal) = &mut self.journal {
            journal.push((id, old));
        }
    }

    /// Changes a state without noting it in the journal, and returns the old one.
    pub(super) fn restore(&mut self, id: SymbolId, state: State) -> State {
        let time = self.time;
        let symbol = &mut self.symbols[id.0 as usize];
        if symbol.kind == SymbolKind::Variable {
            self.changes += usize::from(symbol.history.pop_if(|(last, _)| *last == time).is_none());
            symbol.history.push((time, state.value.clone()));
        }
        std::mem::replace(&mut symbol.state, state)
    }

    /// The table as the top-level statement at `time` sees it.
    pub(super) fn at(&self, time: u32) -> SymbolsAt<'_> {
        SymbolsAt { symbols: self, time }
    }

    /// Gives the symbols that were missing from `term` the values that they went on to get.
    /// What remains is known, unknown, or the first symbol that is never defined.
    pub(super) fn resolve(&self, term: &Term) -> Term {
        self.at(u32::MAX).resolve(term, 0, &mut 0)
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

impl Scope for Symbols {
    fn value(&self, name: &str) -> Term {
        self.at(self.time).read(name, self.state_of(name).and_then(|state| state.value.as_ref()))
    }

    fn processor(&self) -> Option<&'static Processor> {
        self.processor_missed.fetch_or(self.target.processor.is_none(), Ordering::Relaxed);
        self.target.processor
    }

    fn llvm(&self) -> u8 {
        self.llvm
    }
}

pub(super) struct SymbolsAt<'a> {
    symbols: &'a Symbols,
    time: u32,
}

impl SymbolsAt<'_> {
    /// What an expression gets for `name`, whose stored value is `value`.
    fn read(&self, name: &str, value: Option<&Term>) -> Term {
        if name.starts_with(REGISTER_COUNT_PREFIX) {
            self.symbols.register_counts_read.store(true, Ordering::Relaxed);
        }
        if let Some(Term::Known(value)) = value {
            return Term::Known(*value);
        }
        match (value, version_part(name)) {
            // A symbol that was set from later ones has a value as soon as they do.
            (Some(value), _) if value.is_deferred() => {
                Some(self.resolve(value, 0, &mut 0)).filter(|term| !term.is_deferred()).unwrap_or_else(|| value.clone())
            }
            (Some(value), _) => value.clone(),
            (None, Some(part)) => self.processor().map_or(Term::Unknown, |it| Term::Known(it.version[part].into())),
            (None, None) => Term::Missing(name.into()),
        }
    }

    fn first_value(&self, name: &str) -> Option<&Term> {
        let (time, value) = self.symbols.get(name)?.first.as_ref()?;
        (*time <= self.time).then_some(value)
    }

    fn resolve(&self, term: &Term, depth: usize, steps: &mut usize) -> Term {
        const MOST_STEPS: usize = 256;
        *steps += 1;
        match term {
            Term::Known(_) | Term::Unknown => term.clone(),
            _ if depth > limits::NESTING || *steps > MOST_STEPS => Term::Unknown,
            Term::Missing(name) => match self.first_value(name) {
                Some(value) => self.resolve(value, depth + 1, steps),
                None => term.clone(),
            },
            Term::Pending(pending) => {
                let operands = pending.operands.iter().take(MOST_STEPS + 1);
                let operands: Vec<Term> = operands.map(|operand| self.resolve(operand, depth + 1, steps)).collect();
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
        let value = self.symbols.get(name).and_then(|symbol| {
            if symbol.kind != SymbolKind::Variable {
                return self.first_value(name);
            }
            let count = symbol.history.partition_point(|(time, _)| *time <= self.time);
            symbol.history.get(count.checked_sub(1)?)?.1.as_ref()
        });
        self.read(name, value)
    }

    fn processor(&self) -> Option<&'static Processor> {
        self.symbols.processor()
    }

    fn llvm(&self) -> u8 {
        self.symbols.llvm
    }
}
