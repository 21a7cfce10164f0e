//! Macros and repetitions: their definitions, and the reading of what they expand to.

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
use super::conditions::Truth;
use super::expand::{Counters, Substitution};
use super::reader::{Flow, Reader, Statement, Stop};
use crate::Condition;

/// More definitions of one name than this, each under another undecidable condition, are forgotten.
const MOST_RIVALS: usize = 8;

#[derive(Debug)]
pub(super) struct Macro {
    name: Arc<str>,
    name_span: Span,
    parameters: Vec<Parameter>,
    body: MappedText,
    condition: Condition,
    altmacro: bool,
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
        let parameters = self.argument_reader(statement).parameters();
        if parameters.len() == limits::MACRO_PARAMETERS && !statement.cursor.rest_of_statement().is_empty() {
            self.limit(name_span, format!("this macro passes the limit of {} parameters", limits::MACRO_PARAMETERS));
            return Err(Stop::End);
        }
        let (body, end) = self.body(statement, &[".macro"], &[".endm", ".endmacro"])?;
        let mut builder = MappedTextBuilder::default();
        builder.copy(statement.source, body);
        let span = statement.source.span(statement.start..end);
        self.out.macros.push(MacroDefinition { name: name.clone(), name_span, span });
        self.out.macro_names.insert(name.clone());
        let (condition, altmacro) = (self.conditions.current.clone(), self.altmacro);
        let rivals = self.macros.entry(name.clone()).or_default();
        rivals.retain(|rival| !rival.condition.implies(&condition));
        rivals.truncate(MOST_RIVALS - 1);
        rivals.push(Arc::new(Macro {
            name,
            name_span,
            parameters,
            body: builder.finish(),
            condition,
            altmacro,
            calls: 0.into(),
        }));
        Ok(())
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
            self.out.is_incomplete = true;
            return Err(if self.calls.is_empty() { Stop::End } else { Stop::Abandon });
        };
        Ok((start..found.start, found.end))
    }

    pub(super) fn call(&mut self, statement: &mut Statement<'_>) -> Flow {
        let (at, operands) = (statement.span(), statement.cursor);
        let current = &self.conditions.current;
        let rivals = self.macros.get(statement.word).map_or(&[][..], Vec::as_slice);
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
        let arguments = self.argument_reader(statement).bind(&definition.parameters, at);
        statement.cursor.next_statement();
        let earlier = self.calls.iter().rfind(|call| call.name.as_ref() == Some(&definition.name));
        if earlier.is_some_and(|call| self.conditions.is_undecided_since(call.open_conditions)) {
            // The condition that ends this recursion cannot be decided.
            self.chunk.summary.opaque();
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
        let whole = 0..definition.body.text.len();
        let text = self.expand((&definition.body, whole), (&definition.parameters, arguments), counters, kind, at)?;
        self.inside_call(at, Some(definition.name.clone()), |reader| reader.statements(&text, 0).map(drop))
    }

    fn expand(
        &mut self,
        (source, body): (&MappedText, Range<usize>),
        (parameters, arguments): (&[Parameter], &[Argument]),
        counters: Counters,
        kind: ExpansionKind,
        at: Span,
    ) -> Result<MappedText, Stop> {
        self.step()?;
        self.charge(body.len(), at)?;
        let mut builder = MappedTextBuilder::for_expansion(self.sources.add_expansion(kind, at));
        let (altmacro, llvm) = (self.altmacro, self.out.symbols.llvm);
        let room = limits::EXPANSION_BYTES.saturating_sub(self.bytes) + body.len();
        let work = Substitution { parameters, arguments, counters, altmacro, llvm }.apply(
            source,
            body.clone(),
            &mut builder,
            room,
        );
        self.charge(work.saturating_sub(body.len()), at)?;
        Ok(builder.finish())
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
            values = self.argument_reader(statement).list(directive == ".irpc", at);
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
        let all = (!values.is_empty()).then_some(self.calls_made);
        self.inside_call(at, None, |reader| {
            if count.is_none() {
                reader.open_condition(Truth::Undecidable(None), at, false)?;
            }
            let mut text = MappedText::default();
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
                reader.statements(&text, 0)?;
            }
            Ok(())
        })
    }

    /// Reads the main file's macros that describe kernels and are never called, with their arguments unknown.
    pub(super) fn read_uncalled_macros(&mut self) {
        let describes_kernel = |definition: &&Arc<Macro>| {
            definition.calls.load(Ordering::Relaxed) == 0
                && self.sources.locate(definition.name_span).file == FileId::MAIN
                && crate::language::has_amdgpu_directive(&definition.body.text)
        };
        let mut uncalled: Vec<_> = self.macros.values().flatten().filter(describes_kernel).cloned().collect();
        uncalled.sort_by_key(|definition| definition.name_span.range().start);
        let (is_incomplete, takes_defsyms) = (self.out.is_incomplete, self.out.takes_defsyms);
        for definition in uncalled {
            let at = definition.name_span;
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
        (self.out.is_incomplete, self.out.takes_defsyms) = (is_incomplete, takes_defsyms);
    }

    fn argument_reader<'a, 'text>(&'a self, statement: &'a mut Statement<'text>) -> ArgumentReader<'a, 'text> {
        ArgumentReader {
            cursor: &mut statement.cursor,
            source: statement.source,
            scope: &self.out.symbols,
            altmacro: self.altmacro,
        }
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
