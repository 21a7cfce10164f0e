//! Macros and repetitions: their definitions, and the reading of what they expand to.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{ExpansionKind, FileId, MappedText, MappedTextBuilder, Span, UNKNOWN};
use amdhsa_syntax::words::quoted;

use super::MacroDefinition;
use super::arguments::{Argument, ArgumentReader, Parameter};
use super::code::Content;
use super::conditions::Truth;
use super::history::{History, Time};
use super::names::NameKey;
use super::reader::{Flow, Reader, Statement, Stop};
use super::substitution::{Counters, Substitution};
use crate::Condition;
use rustc_hash::FxBuildHasher;

/// More definitions of one name than this, each under another undecidable condition, are forgotten.
const MOST_RIVALS: usize = 8;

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
    pub(super) fn define_macro(&mut self, statement: &mut Statement<'_>) -> Flow {
        let range = statement.cursor.name();
        let (name, name_span) = (Arc::<str>::from(statement.cursor.slice(&range)), statement.source.span(range));
        let parameters = self.read_arguments(statement, |reader| reader.parameters());
        if parameters.len() == limits::MACRO_PARAMETERS && !statement.cursor.rest_of_statement().is_empty() {
            self.limit(name_span, format!("this macro passes the limit of {} parameters", limits::MACRO_PARAMETERS));
            return Err(Stop::End);
        }
        let (body, end) = self.body(statement, &[".macro"], &[".endm", ".endmacro"])?;
        let mut builder = MappedTextBuilder::default();
        builder.copy(statement.source, body);
        let span = statement.source.span(statement.start..end);
        self.passage.macros.push(MacroDefinition { name: name.clone(), name_span, span });
        let (body, condition) = (builder.finish(), self.conditions.current.clone());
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
        let rivals = self.macros_named(&name).iter().filter(|rival| !rival.condition.implies(&condition));
        let rivals = rivals.take(MOST_RIVALS - 1).cloned().chain([Arc::new(definition)]).collect();
        self.set_macros(name, rivals);
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, name: &str) {
        self.passage.is_fixed = true;
        self.set_macros(name.into(), Arc::default());
    }

    fn set_macros(&mut self, name: Arc<str>, rivals: Arc<[Arc<Macro>]>) {
        self.reopen_macro(&name);
        let time = self.tick();
        Arc::make_mut(&mut self.out.macro_table).entry(name).or_default().push(time, rivals);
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

    #[inline]
    fn macros_named(&self, name: &str) -> &[Arc<Macro>] {
        let table = Some(&self.out.macro_table).filter(|table| !table.is_empty());
        let found = table.and_then(|table| table.get(name)?.at(self.passage.now));
        found.map_or(&[], |(_, rivals)| rivals)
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
    fn body(
        &mut self,
        statement: &mut Statement<'_>,
        openers: &[&str],
        closers: &[&str],
    ) -> Result<(Range<usize>, usize), Stop> {
        statement.cursor.next_statement();
        let start = statement.cursor.at;
        let Some(found) = find_closer(&mut statement.cursor, openers, closers) else {
            let message =
                format!("{} has no `{}`", quoted(statement.word), closers.first().copied().unwrap_or_default());
            self.report.add(FaultKind::Statement, statement.span(), message);
            (self.out.is_incomplete, self.out.needs_whole_pass) = (true, true);
            return Err(if self.calls.is_empty() { Stop::End } else { Stop::Abandon });
        };
        Ok((start..found.start, found.end))
    }

    pub(super) fn call(&mut self, statement: &mut Statement<'_>) -> Flow {
        let (at, operands) = (statement.span(), statement.cursor);
        self.reads.note(NameKey::of(statement.word));
        let (current, rivals) = (&self.conditions.current, self.macros_named(statement.word));
        if let Some(sure) = rivals.iter().rfind(|rival| rivals.len() == 1 || current.implies(&rival.condition)).cloned()
        {
            return self.call_one(&sure, statement, at);
        }
        let possible: Vec<_> = rivals.iter().filter(|rival| !rival.condition.excludes(current)).cloned().collect();
        statement.cursor.next_statement();
        self.open_condition(Truth::Known(false), at, false)?;
        for definition in possible {
            self.next_arm(Truth::Undecidable(None), at);
            self.call_one(&definition, &mut Statement { cursor: operands, ..*statement }, at)?;
        }
        self.close_condition(at);
        Ok(())
    }

    fn call_one(&mut self, definition: &Macro, statement: &mut Statement<'_>, at: Span) -> Flow {
        let arguments = self.read_arguments(statement, |reader| reader.bind(&definition.parameters, at));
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

    fn read_macro(&mut self, definition: &Macro, arguments: &[Argument], kind: ExpansionKind, at: Span) -> Flow {
        let counters = Counters { all: Some(self.calls_made), own: definition.calls.fetch_add(1, Ordering::Relaxed) };
        self.calls_made += 1;
        self.passage.is_fixed |= definition.counts_own_calls;
        self.note_kernel_macro(definition);
        let whole = 0..definition.body.text.len();
        let text = self.expand((&definition.body, whole), (&definition.parameters, arguments), counters, kind, at)?;
        self.inside_call(at, Some(definition.name.clone()), |reader| reader.expanded(&text))
    }

    fn expand(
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

    fn expanded(&mut self, text: &Arc<MappedText>) -> Flow {
        self.statements(text, Cursor::new(&text.text, 0)).map(drop)
    }

    fn inside_call(&mut self, at: Span, name: Option<Arc<str>>, read: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let open_conditions = self.conditions.depth();
        self.calls.push(Call { at, name, open_conditions, may_have_exited: false });
        let flow = read(self);
        self.calls.pop();
        if flow == Err(Stop::ExitMacro) {
            self.close_conditions_to(open_conditions);
            return Ok(());
        }
        while self.conditions.has_unwritten_since(open_conditions) {
            self.close_condition(at);
        }
        flow
    }

    pub(super) fn exit_macro(&mut self) -> Flow {
        match self.calls.last_mut() {
            Some(call) if self.conditions.is_undecided_since(call.open_conditions) => call.may_have_exited = true,
            _ => return Err(Stop::ExitMacro),
        }
        Ok(())
    }

    pub(super) fn continue_after_possible_exit(&mut self, at: Span) -> Flow {
        match self.calls.last() {
            Some(call) if call.may_have_exited && call.open_conditions == self.conditions.depth() => {
                self.open_condition(Truth::Undecidable(None), at, false)
            }
            _ => Ok(()),
        }
    }

    /// `.rept`, `.irp` and `.irpc`.
    pub(super) fn repeat(&mut self, directive: &str, statement: &mut Statement<'_>) -> Flow {
        let (at, source) = (statement.span(), statement.source);
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        let count = if directive.starts_with(".irp") {
            let name = statement.cursor.word();
            parameters.push(Parameter::named(name));
            values = self.read_arguments(statement, |reader| reader.list(directive == ".irpc", at));
            Some(values.len()).filter(|_| !values.iter().any(|value| value.text.contains(UNKNOWN)))
        } else {
            self.expression(statement).and_then(|count| count.known()).map(|count| usize::try_from(count).unwrap_or(0))
        };
        let (body, _) = self.body(statement, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"])?;
        if self.calls.len() >= limits::INCLUDE_DEPTH {
            return Err(self.limit(at, format!("repetitions nest deeper than the limit of {}", limits::INCLUDE_DEPTH)));
        }
        let rounds = count.unwrap_or(values.len().max(1));
        self.charge(rounds.saturating_mul(body.len().max(1)), at)?;
        let varies = !values.is_empty() || statement.cursor.slice(&body).contains("\\+");
        self.passage.effects.numbers_calls |= statement.cursor.slice(&body).contains("\\@");
        let all = (!values.is_empty()).then_some(self.calls_made);
        self.inside_call(at, None, |reader| {
            if count.is_none() {
                reader.open_condition(Truth::Undecidable(None), at, false)?;
            }
            let mut text = Arc::default();
            for round in 0..rounds {
                if round == 0 || varies {
                    let (value, counters) =
                        (values.get(round..=round).unwrap_or_default(), Counters { all, own: round as u64 });
                    text = reader.expand(
                        (source, body.clone()),
                        (&parameters, value),
                        counters,
                        ExpansionKind::Repetition,
                        at,
                    )?;
                }
                reader.expanded(&text)?;
            }
            Ok(())
        })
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
            defined.flat_map(|(_, rivals)| rivals.iter()).filter(describes_kernel).cloned().collect();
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

    fn read_arguments<T>(
        &mut self,
        statement: &mut Statement<'_>,
        read: impl FnOnce(ArgumentReader<'_, '_>) -> T,
    ) -> T {
        if self.altmacro {
            self.count_registers_in(statement.cursor);
        }
        let (scope, altmacro) = (self.scope(), self.altmacro);
        read(ArgumentReader { cursor: &mut statement.cursor, source: statement.source, scope: &scope, altmacro })
    }
}

/// Finds the directive that closes a body, and moves past its line. The range runs from that line's start.
fn find_closer(cursor: &mut Cursor<'_>, openers: &[&str], closers: &[&str]) -> Option<Range<usize>> {
    let mut depth = 0usize;
    while cursor.byte().is_some() {
        let start = cursor.at;
        let (word, end) = (cursor.first_word(), cursor.at);
        cursor.next_statement();
        if openers.contains(&word) {
            depth += 1;
        } else if closers.contains(&word) {
            let Some(outer) = depth.checked_sub(1) else { return Some(start..end) };
            depth = outer;
        }
    }
    None
}
