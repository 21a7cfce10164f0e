//! The statements that define and describe symbols. Every change to the table goes through here.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::asm::Term;
use amdhsa_syntax::text::{Span, UNKNOWN};

use super::code::Content;
use super::history::Time;
use super::reader::{Reader, Statement};
use super::scope::SymbolsAt;
use super::symbols::{Assignment, Attribute, Origin, State, Symbol, SymbolId, SymbolKind};

impl Reader<'_> {
    /// The symbols as they are now. What is looked up here makes the passage depend on it.
    pub fn scope(&self) -> SymbolsAt<'_> {
        self.out.symbols.at(self.passage.now).noting(&self.reads)
    }

    /// A label or an assignment. After a label, the statement goes on.
    pub fn definition(&mut self, statement: &mut Statement<'_>, name: Range<usize>) {
        let (span, name) = (statement.source.span(name.clone()), statement.cursor.slice(&name));
        if statement.cursor.eat(b':') {
            return self.label(name, span);
        }
        if statement.cursor.eat(b'=') {
            self.assign(name, span, statement);
        }
        statement.cursor.next_statement();
    }

    fn label(&mut self, name: &str, at: Span) {
        if self.can_define(name) {
            let symbol = self.define(name, at, SymbolKind::Label, Term::Unknown);
            self.add_code(Content::Label { symbol, at });
        }
    }

    /// Whether a symbol of this name reaches the object under a name that is known.
    pub fn can_define(&mut self, name: &str) -> bool {
        if name.is_empty() || self.conditions.current.is_uncalled() {
            return false;
        }
        let is_unknown = !name.is_ascii() && name.contains(UNKNOWN);
        self.out.is_incomplete |= is_unknown;
        !is_unknown
    }

    pub fn assign(&mut self, name: &str, span: Span, statement: &mut Statement<'_>) {
        let mut value = self.expression(statement).unwrap_or(Term::Unknown);
        statement.cursor.skip_blanks();
        if !statement.cursor.at_statement_end() {
            value = Term::Unknown;
        }
        self.define(name, span, SymbolKind::Variable, value);
    }

    pub fn set_binding(&mut self, statement: &mut Statement<'_>, exported: bool) {
        loop {
            let name = statement.cursor.name();
            let name = statement.cursor.slice(&name);
            if self.can_define(name) {
                self.describe(name, Attribute::Exported(exported));
            }
            if !statement.cursor.eat(b',') {
                return;
            }
        }
    }

    pub fn describe_symbol(&mut self, directive: &str, statement: &mut Statement<'_>) {
        let range = statement.cursor.name();
        let name = statement.cursor.slice(&range);
        statement.cursor.eat(b',');
        if !self.can_define(name) {
            return;
        }
        if directive == ".type" {
            let kind = statement.cursor.rest_of_statement();
            let kind = statement.cursor.slice(&kind);
            if kind.contains("function") || kind == "STT_FUNC" {
                self.describe(name, Attribute::Function);
            }
            return;
        }
        let size = self.expression(statement).and_then(|size| u64::try_from(size.known()?).ok());
        if directive != ".size" {
            self.define(name, statement.source.span(range), SymbolKind::Common, Term::Unknown);
            self.describe(name, Attribute::ExportedByDefault(directive != ".lcomm"));
        }
        self.describe(name, Attribute::Size(size.filter(|_| self.conditions.current.is_certain())));
    }

    /// A statement that may call a macro from a file that we cannot see, and so may set anything.
    pub fn unknown_call(&mut self, at: Span) {
        self.add_code(Content::Unknown(at));
        let time = self.tick();
        Arc::make_mut(&mut self.out.symbols.unknown_calls).push(time, ());
        self.passage.effects.has_unknown_call = true;
    }

    /// The symbol of this name, with all that earlier statements have done to it and nothing that later ones have.
    pub fn symbol(&mut self, name: &str) -> &Symbol {
        let id = self.out.symbols.intern(name);
        let key = self.open_symbol(id).key;
        self.reads.note(key);
        self.out.symbols.by_id(id)
    }

    pub fn define(&mut self, name: &str, at: Span, kind: SymbolKind, value: Term) -> SymbolId {
        let id = self.out.symbols.intern(name);
        let origin = Origin::Written { at, kind, is_certain: self.conditions.journal.is_none() };
        self.change(id, Assignment { origin, state: State { value: Some(value), perhaps_undefined: false } });
        id
    }

    pub fn describe(&mut self, name: &str, attribute: Attribute) {
        let (id, time) = (self.out.symbols.intern(name), self.tick());
        self.open_symbol(id).describe(time, attribute);
    }

    /// Notes the old state, if an undecidable condition will have to take the change back.
    pub fn change(&mut self, id: SymbolId, assignment: Assignment) {
        if self.conditions.journal.is_some() {
            let old = self.state(id);
            self.conditions.journal.get_or_insert_default().push((id, old));
        }
        self.record_assignment(id, assignment);
    }

    pub fn record_assignment(&mut self, id: SymbolId, assignment: Assignment) {
        let time = self.tick();
        self.open_symbol(id).assign(time, assignment);
        self.spent.assignments += 1;
    }

    pub fn state(&self, id: SymbolId) -> State {
        let symbol = self.out.symbols.by_id(id);
        self.reads.note(symbol.key);
        self.scope().state(symbol)
    }

    /// The time of a new change.
    pub fn tick(&mut self) -> Time {
        self.passage.now.step += 1;
        self.passage.now
    }

    pub fn open_symbol(&mut self, id: SymbolId) -> &mut Symbol {
        if self.passage.writes.insert(id)
            && let Some(revision) = &mut self.revision
        {
            revision.reopen_symbol(&mut self.out.symbols, id);
        }
        self.out.symbols.by_id_mut(id)
    }
}
