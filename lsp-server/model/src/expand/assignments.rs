//! The statements that define and describe symbols. Every change to the table goes through here.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_schemas::generic::{Action, GenericDirective, OperandKind};
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::Notes;
use amdhsa_syntax::cpp::integer;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::text::{Span, has_unknown};
use amdhsa_syntax::words::quoted;

use super::code::Content;
use super::history::Time;
use super::literals::is_name;
use super::operands::{Operand, is_function_type};
use super::reader::{OpenStatement, Reader};
use super::rejection::foreign_character;
use super::scope::SymbolsAt;
use super::symbols::{
    Assignment, Attribute, FIRST_LLVM_WITH_FINAL_VALUES, Origin, State, Symbol, SymbolId, SymbolKind,
};
use super::uses::{Need, TEMPORARY_PREFIX};

impl Reader<'_> {
    /// The symbols as they are now. What is looked up here makes the passage depend on it.
    pub fn scope(&self) -> SymbolsAt<'_> {
        self.out.symbols.at(self.passage.now).noting(&self.reads)
    }

    /// A label or an assignment. After a label, the statement goes on.
    pub fn definition(&mut self, statement: &mut OpenStatement<'_>, name: Range<usize>) {
        let (word, is_label) = (statement.cursor.slice(&name), statement.cursor.byte() == Some(b':'));
        let is_numbered = is_label && integer(word).is_some();
        let is_quoted = name.start > statement.start;
        if !(is_quoted || is_numbered || is_name(word) || (word == "." && !is_label) || has_unknown(word)) {
            let message = foreign_character(word).unwrap_or_else(|| format!("{} cannot be a name", quoted(word)));
            self.reject(statement, name.clone(), message);
        }
        statement.cursor.at += 1;
        if !is_label {
            self.assign(name, statement, None);
            return statement.cursor.next_statement();
        }
        if self.can_define(word) {
            let at = statement.source.span(name.clone());
            self.refuse_second_definition(statement, name, false);
            let state = State { is_final: !is_numbered, ..State::of(Term::Unknown) };
            let symbol = self.define(word, at, SymbolKind::Label, state);
            self.add_code(Content::Label { symbol, at });
        }
    }

    /// With `must_be_new`, even a variable cannot be defined again.
    #[inline]
    fn refuse_second_definition(&mut self, statement: &OpenStatement<'_>, range: Range<usize>, must_be_new: bool) {
        let (name, scope) = (statement.cursor.slice(&range), self.scope());
        let Some((_, symbol)) = scope.find(name) else { return };
        let Some((_, Assignment { state, .. })) = symbol.assignments.at(self.passage.now) else { return };
        let is_defined = state.value.is_some() && !state.perhaps_undefined;
        if !is_defined || !(state.is_final || must_be_new) || self.conditions.current.is_uncalled() {
            return;
        }
        let at = statement.source.blame(range.clone());
        let earlier = self.symbol(name).definitions().next_back().map(|definition| definition.at);
        let is_same_line =
            earlier.is_some_and(|it| self.sources.locate(it) == self.sources.locate(statement.source.span(range)));
        let how = match earlier {
            None => " by `--defsym`",
            Some(_) if is_same_line => {
                " by this same line, which is assembled more than once; in a macro, `\\@` makes a name unique"
            }
            Some(_) => "",
        };
        let fault =
            self.report.add(FaultKind::DuplicateSymbol, at, format!("{} is already defined{how}", quoted(name)));
        if let Some(earlier) = earlier.filter(|_| !is_same_line) {
            fault.label(earlier, "it is defined here");
        }
    }

    pub fn is_label(&self, name: &str) -> bool {
        let scope = self.scope();
        let last = scope.find(name).and_then(|(_, symbol)| symbol.assignments.at(self.passage.now));
        last.is_some_and(|(_, last)| matches!(last.origin, Origin::Written { kind: SymbolKind::Label, .. }))
    }

    /// Whether a symbol of this name reaches the object under a name that is known.
    pub fn can_define(&mut self, name: &str) -> bool {
        if name.is_empty() || self.conditions.current.is_uncalled() {
            return false;
        }
        let is_unknown = has_unknown(name);
        self.out.is_incomplete |= is_unknown;
        !is_unknown
    }

    /// `.set` and its kin.
    pub fn set(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        let Some(name) = self.operand(OperandKind::Name, statement, Some(directive)) else { return };
        if statement.cursor.eat(b',') {
            return self.assign(name.range, statement, Some(directive));
        }
        self.expected(statement, "`,`", Some(directive));
        let at = statement.source.span(name.range.clone());
        self.define(statement.cursor.slice(&name.range), at, SymbolKind::Variable, State::of(Term::Unknown));
    }

    fn assign(&mut self, range: Range<usize>, statement: &mut OpenStatement<'_>, directive: Option<&GenericDirective>) {
        let (name, at) = (statement.cursor.slice(&range), statement.source.span(range.clone()));
        let read = self.expression(statement, Need::Nothing, directive);
        let read = read.filter(|_| self.end_of_operands(statement, directive));
        let (value, notes) = read.map_or((Term::Unknown, Notes::default()), |(operand, notes)| (operand.term, notes));
        let is_strict = self.out.symbols.llvm >= FIRST_LLVM_WITH_FINAL_VALUES;
        if let Some(mark) = notes.relocation.filter(|_| is_strict) {
            self.reject(statement, mark..mark + 1, "a symbol cannot stand for a relocation; write it where it is used");
        }
        let itself = notes.unset.iter().find(|unset| statement.cursor.slice(unset) == name);
        if let Some(itself) = itself.filter(|_| is_strict && !name.starts_with(TEMPORARY_PREFIX)) {
            self.note_use(name, statement.source.blame(itself.clone()), Need::StartingValue);
        }
        let is_once = directive.is_some_and(|directive| directive.action == Action::AssignOnce);
        if !has_unknown(name) {
            self.refuse_second_definition(statement, range, is_once);
        }
        self.define(name, at, SymbolKind::Variable, State { is_final: is_once && is_strict, ..State::of(value) });
        if let Some(operator) = notes.division_by_zero.filter(|_| !name.starts_with(TEMPORARY_PREFIX)) {
            self.note_use(name, statement.source.blame(operator..operator + 1), Need::AnotherValue);
        }
    }

    /// `.globl` and the others that take a list of names.
    pub fn set_binding(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        for operand in self.operands(directive, statement).0 {
            let name = statement.cursor.slice(&operand.range);
            if directive.action == Action::Declare {
                self.note_use(name, statement.span(), Need::MayBeExternal);
            } else if self.can_define(name) {
                self.describe(name, Attribute::Exported(directive.action == Action::Export));
            }
        }
    }

    pub fn set_type(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        if let [name, kind] = self.operands(directive, statement).0.as_slice()
            && self.can_define(statement.cursor.slice(&name.range))
            && is_function_type(statement.cursor.slice(&kind.range))
        {
            self.describe(statement.cursor.slice(&name.range), Attribute::Function);
        }
    }

    /// `.comm` and its kin.
    pub fn reserve(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        let (operands, _) = self.operands(directive, statement);
        let Some(range) = operands.first().map(|name| name.range.clone()) else { return };
        let (name, is_local) = (statement.cursor.slice(&range), directive.action == Action::LocalCommon);
        if self.can_define(name) {
            self.refuse_second_definition(statement, range.clone(), false);
            let state = State { is_final: is_local, ..State::of(Term::Unknown) };
            self.define(name, statement.source.span(range), SymbolKind::Common, state);
            self.describe(name, Attribute::ExportedByDefault(!is_local));
            self.describe_size(name, operands.get(1));
        }
    }

    pub fn describe_size(&mut self, name: &str, size: Option<&Operand>) {
        let size = size.and_then(|size| u64::try_from(size.term.known()?).ok());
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

    pub fn define(&mut self, name: &str, at: Span, kind: SymbolKind, state: State) -> SymbolId {
        let id = self.out.symbols.intern(name);
        let origin = Origin::Written { at, kind, is_certain: self.conditions.journal.is_none() };
        self.change(id, Assignment { origin, state });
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
