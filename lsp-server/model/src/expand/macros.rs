//! Macros and repetitions: their definitions, and the reading of what they expand to.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use amdhsa_schemas::generic::{Action, GenericDirective, OperandKind, action_of};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{ExpansionKind, FileId, MappedText, MappedTextBuilder, Span, UNKNOWN, has_unknown};
use amdhsa_syntax::words::quoted;

use super::MacroDefinition;
use super::arguments::{Argument, ArgumentReader, Flaw, Parameter};
use super::code::Content;
use super::conditions::Truth;
use super::history::{History, Time};
use super::names::NameKey;
use super::reader::{OpenStatement, Progress, Reader, Stop};
use super::substitution::{Counters, Substitution};
use crate::Condition;
use rustc_hash::FxBuildHasher;

/// What a name stands for over time. It has several macros when arms of an undecidable condition each define one.
pub(super) type Definitions = History<Arc<[Arc<Macro>]>>;

#[derive(Debug)]
pub(super) struct Macro {
    name: Arc<str>,
    name_span: Span,
    parameters: Vec<Parameter>,
    body: MappedText,
    condition: Condition,
    altmacro: bool,
    describes_kernel: bool,
    /// Whether its body holds `\+`, so that each call bears on the next.
    counts_own_calls: bool,
    calls: AtomicU64,
}

/// A macro or repetition that is being read.
#[derive(Debug)]
pub(super) struct Call {
    pub at: Span,
    name: Option<Arc<str>>,
    open_conditions: usize,
    /// An `.exitm` stood under an undecidable condition, so the rest may not be reached.
    may_have_exited: bool,
}

impl Reader<'_> {
    pub(super) fn define_macro(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Progress {
        let range = self.operand(OperandKind::Name, statement, Some(directive)).map(|name| name.range);
        let name = Arc::<str>::from(range.as_ref().map_or("", |range| statement.cursor.slice(range)));
        let name_span = range.clone().map_or(statement.span(), |range| statement.source.span(range));
        let parameters = match range {
            Some(_) => self.read_arguments(statement, |reader| reader.parameters()),
            None => Vec::new(),
        };
        if parameters.len() == limits::MACRO_PARAMETERS && !statement.cursor.rest_of_statement().is_empty() {
            self.limit(name_span, format!("this macro passes the limit of {} parameters", limits::MACRO_PARAMETERS));
            return Err(Stop::End);
        }
        // Any name that is not known may then be a macro.
        self.out.is_incomplete |= name.is_empty() || has_unknown(&name);
        let (body, end) = self.body(statement, Action::EndMacro)?;
        let span = statement.source.span(statement.start..end);
        self.passage.macros.push(MacroDefinition { name: name.clone(), name_span, span });
        let (body, condition) = (statement.source.part(body), self.conditions.current.clone());
        let definition = Macro {
            name: name.clone(),
            name_span,
            parameters,
            describes_kernel: crate::language::has_amdgpu_directive(&body.text),
            counts_own_calls: body.text.contains("\\+"),
            body,
            condition: condition.clone(),
            altmacro: self.altmacro,
            calls: 0.into(),
        };
        self.passage.effects.numbers_calls |= definition.body.text.contains("\\@");
        self.note_kernel_macro(&definition);
        self.reads.note(NameKey::of(&name));
        let earlier =
            self.macros_named(&name).iter().rfind(|it| condition.implies(&it.condition)).map(|it| it.name_span);
        if let Some(earlier) = earlier.filter(|_| !name.is_empty() && !has_unknown(&name)) {
            let message = format!("the macro {} is already defined; `.purgem` forgets it", quoted(&name));
            self.report.add(FaultKind::DuplicateSymbol, name_span, message).label(earlier, "it is defined here");
        }
        let others = self.macros_named(&name).iter().filter(|other| !other.condition.implies(&condition));
        let alternatives: Arc<[_]> = others.cloned().chain([Arc::new(definition)]).collect();
        if alternatives.len() > limits::MACRO_ALTERNATIVES {
            let most = limits::MACRO_ALTERNATIVES;
            let message = format!("this macro passes the limit of {most} definitions under undecidable conditions");
            return Err(self.limit(name_span, message));
        }
        self.set_macros(name, alternatives);
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        let Some(operand) = self.operands(directive, statement).0.pop() else { return };
        let name = statement.cursor.slice(&operand.range);
        if !self.is_macro(name) && self.is_surely_reached() {
            self.reject(statement, operand.range, format!("{} is no macro at this line", quoted(name)));
        }
        self.passage.is_fixed = true;
        self.set_macros(name.into(), Arc::default());
    }

    fn set_macros(&mut self, name: Arc<str>, alternatives: Arc<[Arc<Macro>]>) {
        self.reopen_macro(&name);
        let time = self.tick();
        self.out.macro_sieve |= sieve_bit(&name);
        Arc::make_mut(&mut self.out.macro_table).entry(name).or_default().push(time, alternatives);
    }

    /// While a passage is read again, takes a name back to the passage's start, unless that has been done.
    pub(super) fn reopen_macro(&mut self, name: &Arc<str>) {
        let Some(revision) = self.revision.as_mut().filter(|it| it.macros.iter().all(|(done, _)| done != name)) else {
            return;
        };
        let later =
            Arc::make_mut(&mut self.out.macro_table).entry(name.clone()).or_default().reopen(revision.passage());
        revision.macros.push((name.clone(), later));
    }

    #[inline(always)]
    fn macros_named(&self, name: &str) -> &[Arc<Macro>] {
        let table = Some(&self.out.macro_table).filter(|_| self.out.macro_sieve & sieve_bit(name) != 0);
        let found = table.and_then(|table| table.get(name)?.at(self.passage.now));
        found.map_or(&[], |(_, alternatives)| alternatives)
    }

    /// Which names are macros changes only with a whole pass, so this is not noted as a read.
    #[inline]
    pub(super) fn is_macro(&self, name: &str) -> bool {
        !self.macros_named(name).is_empty()
    }

    pub(super) fn calls_kernel_macro(&self, name: &str) -> bool {
        self.macros_named(name).iter().any(|definition| definition.describes_kernel)
    }

    fn note_kernel_macro(&mut self, definition: &Macro) {
        if definition.describes_kernel {
            let hash = &mut self.passage.effects.kernel_macros;
            *hash = FxBuildHasher.hash_one((*hash, &definition.name));
        }
    }

    /// Moves past a body and its closing directive. Returns the body, and where that directive ends.
    pub(super) fn body(
        &mut self,
        statement: &mut OpenStatement<'_>,
        closer: Action,
    ) -> Result<(Range<usize>, usize), Stop> {
        statement.cursor.next_statement();
        let start = statement.cursor.at;
        let Some(found) = find_closer(&mut statement.cursor, closer) else {
            let closer = if closer == Action::EndMacro { ".endm" } else { ".endr" };
            self.report.add(
                FaultKind::Statement,
                statement.span(),
                format!("{} has no `{closer}`", quoted(statement.word)),
            );
            (self.out.is_incomplete, self.out.needs_whole_pass) = (true, true);
            return Err(if self.calls.is_empty() { Stop::End } else { Stop::Abandon });
        };
        let end = statement.cursor.at;
        self.end_of_operands(&mut OpenStatement { start: found, ..*statement }, None);
        statement.cursor.next_statement();
        Ok((start..found, end))
    }

    pub(super) fn call(&mut self, statement: &mut OpenStatement<'_>) -> Progress {
        let (at, operands) = (statement.span(), statement.cursor);
        self.reads.note(NameKey::of(statement.word));
        let (current, alternatives) = (&self.conditions.current, self.macros_named(statement.word));
        if let Some(sure) = alternatives
            .iter()
            .rfind(|alternative| alternatives.len() == 1 || current.implies(&alternative.condition))
            .cloned()
        {
            return self.call_one(&sure, statement, at);
        }
        let possible: Vec<_> =
            alternatives.iter().filter(|alternative| !alternative.condition.excludes(current)).cloned().collect();
        statement.cursor.next_statement();
        self.open_condition(Truth::Known(false), at, false)?;
        for definition in possible {
            self.next_arm(Truth::Undecidable(None), at);
            self.call_one(&definition, &mut OpenStatement { cursor: operands, ..*statement }, at)?;
        }
        self.close_condition(at);
        Ok(())
    }

    fn call_one(&mut self, definition: &Macro, statement: &mut OpenStatement<'_>, at: Span) -> Progress {
        let name = statement.start..statement.start + statement.word.len();
        let arguments = self.read_arguments(statement, |reader| reader.bind(&definition.parameters, name, at));
        statement.cursor.next_statement();
        let earlier = self.calls.iter().rfind(|call| call.name.as_ref() == Some(&definition.name));
        if earlier.is_some_and(|call| self.conditions.is_undecided_since(call.open_conditions)) {
            // The condition that ends this recursion cannot be decided.
            self.add_code(Content::Unknown(at));
            return Ok(());
        }
        if self.calls.len() >= limits::MACRO_DEPTH {
            return Err(
                self.limit(at, format!("macros nest deeper than the assembler's limit of {}", limits::MACRO_DEPTH))
            );
        }
        self.read_macro(definition, &arguments, ExpansionKind::Macro, at)
    }

    fn read_macro(&mut self, definition: &Macro, arguments: &[Argument], kind: ExpansionKind, at: Span) -> Progress {
        let counters = Counters { all: Some(self.calls_made), own: definition.calls.fetch_add(1, Ordering::Relaxed) };
        self.calls_made += 1;
        self.passage.is_fixed |= definition.counts_own_calls;
        self.note_kernel_macro(definition);
        let whole = 0..definition.body.text.len();
        let text = self.expand((&definition.body, whole), (&definition.parameters, arguments), counters, kind, at)?;
        self.inside_call(at, Some(definition.name.clone()), |reader| reader.expanded(&text))
    }

    pub(super) fn expand(
        &mut self,
        (source, body): (&MappedText, Range<usize>),
        (parameters, arguments): (&[Parameter], &[Argument]),
        counters: Counters,
        kind: ExpansionKind,
        at: Span,
    ) -> Result<Arc<MappedText>, Stop> {
        self.step()?;
        self.charge(body.len(), at)?;
        let mut builder = MappedTextBuilder::for_expansion(self.sources.add_expansion(kind, at));
        let (altmacro, llvm) = (self.altmacro, self.out.symbols.llvm);
        let room = limits::EXPANSION_BYTES.saturating_sub(self.spent.bytes) + body.len();
        let work = Substitution { parameters, arguments, counters, altmacro, llvm }.apply(
            source,
            body.clone(),
            &mut builder,
            room,
        );
        self.charge(work.saturating_sub(body.len()), at)?;
        Ok(Arc::new(builder.finish()))
    }

    pub(super) fn expanded(&mut self, text: &Arc<MappedText>) -> Progress {
        self.statements(text, Cursor::new(&text.text, 0)).map(drop)
    }

    pub(super) fn inside_call(
        &mut self,
        at: Span,
        name: Option<Arc<str>>,
        read: impl FnOnce(&mut Self) -> Progress,
    ) -> Progress {
        let open_conditions = self.conditions.depth();
        self.calls.push(Call { at, name, open_conditions, may_have_exited: false });
        let flow = read(self);
        self.calls.pop();
        if flow == Err(Stop::ExitMacro) {
            self.close_conditions_to(open_conditions);
            return Ok(());
        }
        // The assembler would skip the end of the expansion too.
        if flow.is_ok() && self.conditions.is_skipping() && self.conditions.depth() > open_conditions {
            self.report_open_condition(open_conditions);
            self.close_conditions_to(open_conditions);
        }
        while self.conditions.has_unwritten_since(open_conditions) {
            self.close_condition(at);
        }
        flow
    }

    pub(super) fn exit_macro(&mut self) -> Progress {
        match self.calls.last_mut() {
            Some(call) if self.conditions.is_undecided_since(call.open_conditions) => call.may_have_exited = true,
            _ => return Err(Stop::ExitMacro),
        }
        Ok(())
    }

    pub(super) fn continue_after_possible_exit(&mut self, at: Span) -> Progress {
        match self.calls.last() {
            Some(call) if call.may_have_exited && call.open_conditions == self.conditions.depth() => {
                self.open_condition(Truth::Undecidable(None), at, false)
            }
            _ => Ok(()),
        }
    }

    /// Reads the main file's macros that describe kernels and are never called, with their arguments unknown.
    pub(super) fn read_uncalled_macros(&mut self) {
        let describes_kernel = |definition: &&Arc<Macro>| {
            definition.calls.load(Ordering::Relaxed) == 0
                && self.sources.locate(definition.name_span).file == FileId::MAIN
                && definition.describes_kernel
        };
        let defined = self.out.macro_table.values().filter_map(|definitions| definitions.at(Time::END));
        let mut uncalled: Vec<_> =
            defined.flat_map(|(_, alternatives)| alternatives.iter()).filter(describes_kernel).cloned().collect();
        uncalled.sort_by_key(|definition| definition.name_span.range().start);
        let is_incomplete = self.out.is_incomplete;
        for definition in uncalled {
            let at = definition.name_span;
            self.reads.note(NameKey::of(&definition.name));
            let unknown = |_| Argument { text: UNKNOWN.into(), at };
            let arguments: Vec<_> = definition.parameters.iter().map(unknown).collect();
            // Its caller is free to turn the mode on, which the body shows by needing it.
            self.altmacro = definition.altmacro
                || definition.parameters.iter().any(|it| !definition.body.text.contains(&format!("\\{}", it.name)));
            let flow = self.open_condition(Truth::Uncalled, at, false);
            let flow = flow.and_then(|()| self.read_macro(&definition, &arguments, ExpansionKind::UncalledMacro, at));
            self.close_conditions_to(0);
            if flow.is_err() {
                break;
            }
        }
        (self.out.is_incomplete, self.passage.effects.takes_defsyms) = (is_incomplete, false);
    }

    pub(super) fn read_arguments<T>(
        &mut self,
        statement: &mut OpenStatement<'_>,
        read: impl FnOnce(&mut ArgumentReader<'_, '_>) -> T,
    ) -> T {
        if self.altmacro {
            self.count_registers_in(statement.cursor);
        }
        let (scope, altmacro, source) = (self.scope(), self.altmacro, statement.source);
        let mut reader = ArgumentReader { cursor: &mut statement.cursor, source, scope: &scope, altmacro, flaw: None };
        let result = read(&mut reader);
        match reader.flaw {
            Some(Flaw::Expected(what, at)) => self.expected(&statement.at(at), what, None),
            Some(Flaw::Other(range, message)) => drop(self.reject(statement, range, message)),
            None => {}
        }
        result
    }
}

/// Far quicker than a hash, and the first word of every statement is asked about.
#[inline]
fn sieve_bit(name: &str) -> u128 {
    1 << ((7 * name.len() + name.bytes().last().map_or(0, usize::from)) % 128)
}

/// Finds the directive that closes a body, and moves past its name. Returns where its line starts.
fn find_closer(cursor: &mut Cursor<'_>, closer: Action) -> Option<usize> {
    let opens =
        |action: Action| if closer == Action::EndMacro { action == Action::Macro } else { action.opens_repetition() };
    let mut depth = 0usize;
    while cursor.byte().is_some() {
        let (start, word) = (cursor.at, cursor.first_word());
        // Here the assembler minds case.
        match action_of(word) {
            Action::None => {}
            _ if word.bytes().any(|byte| byte.is_ascii_uppercase()) => {}
            action if action == closer && depth == 0 => return Some(start),
            action => depth = depth + usize::from(opens(action)) - usize::from(action == closer),
        }
        cursor.next_statement();
    }
    None
}
