//! Reads statements in order, and hands each to the part that knows it.

use std::sync::Arc;

use amdhsa_schemas::generic::generic_directive;
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::{FaultKind, Faults, TextEdit};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{MappedText, Sources, Span, mark_length};

use super::block::CollectedBlock;
use super::code::Excerpt;
use super::conditions::Conditions;
use super::include::Includes;
use super::macros::Call;
use super::names::Reads;
use super::passage::{OpenPassage, Passage};
use super::revision::Revision;
use super::sections::Sections;
use super::{Assembly, Traced, preprocess};
use crate::{Host, Language, Options};

pub(super) struct Reader<'a> {
    pub options: &'a Options,
    pub host: &'a dyn Host,
    pub sources: &'a mut Sources,
    pub out: &'a mut Assembly,
    pub blocks: Vec<CollectedBlock>,
    /// These three belong to the open passage.
    pub passage: OpenPassage,
    pub report: Faults,
    pub reads: Reads,
    /// Present while one passage is read again.
    pub revision: Option<Revision>,
    pub conditions: Conditions,
    pub sections: Sections,
    /// The macros and repetitions being expanded.
    pub calls: Vec<Call>,
    pub calls_made: u64,
    pub altmacro: bool,
    /// Descriptor directives that stand outside any descriptor have been reported.
    pub has_stray_directives: bool,
    pub has_met_error_directive: bool,
    pub includes: Includes,
    /// The preprocessor's output.
    pub preprocessed: Option<Arc<MappedText>>,
    pub spent: Spent,
}

/// What counts against the limits.
#[derive(Default)]
pub(super) struct Spent {
    /// Statements and bytes that expansion has produced.
    pub steps: usize,
    pub bytes: usize,
    pub assignments: usize,
    pub runs: usize,
    pub has_met_limit: bool,
    next_check: usize,
}

/// Why reading leaves a text early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    /// `.exitm`.
    ExitMacro,
    /// A limit ends the top-level statement.
    Abandon,
    /// `.end`, or a fault after which nothing can be read.
    End,
}

pub(super) type Progress = Result<(), Stop>;

/// A statement whose first word has been taken.
#[derive(Clone, Copy)]
pub(super) struct OpenStatement<'a> {
    pub source: &'a Arc<MappedText>,
    pub cursor: Cursor<'a>,
    pub word: &'a str,
    /// Where the word starts.
    pub start: usize,
    /// Up to this offset, the register counts are as its operands need them.
    pub counted_until: usize,
}

impl<'a> OpenStatement<'a> {
    pub fn before(source: &'a Arc<MappedText>, cursor: Cursor<'a>) -> OpenStatement<'a> {
        OpenStatement { source, cursor, word: "", start: cursor.at, counted_until: 0 }
    }

    /// The same statement, with its cursor at `offset`.
    pub fn at(&self, offset: usize) -> OpenStatement<'a> {
        OpenStatement { cursor: Cursor { at: offset, ..self.cursor }, ..*self }
    }

    pub fn span(&self) -> Span {
        self.source.span(self.start..self.start + self.word.len())
    }
}

/// Reads `main` into `out`, which is empty but for what is known beforehand.
pub(crate) fn read(
    sources: &mut Sources,
    out: &mut Assembly,
    main: MappedText,
    language: Language,
    options: &Options,
    host: &dyn Host,
) -> Vec<CollectedBlock> {
    out.is_incomplete = language == Language::AssemblyFragment;
    for (name, value) in &options.defsyms {
        out.symbols.predefine(name, *value);
    }
    let mut reader = Reader::new(sources, out, options, host);
    let mut main = Arc::new(main);
    if language == Language::PreprocessedAssembly {
        let mut preprocessed = preprocess::run(&mut reader, &main);
        main = Arc::new(std::mem::take(&mut preprocessed.text));
        (reader.preprocessed, reader.out.preprocessed) = (Some(main.clone()), Arc::new(preprocessed));
    }
    let reached_end = reader.file(&main).is_ok();
    // What follows belongs to no lines, and is never read again alone.
    reader.start_passage(&Arc::default(), 0);
    reader.close_all_conditions(reached_end);
    reader.read_uncalled_macros();
    reader.end_passage();
    reader.out.missed_processor = reader.reads.missed_processor.get();
    reader.out.needs_whole_pass |= reader.spent.has_met_limit || reader.report.has_dropped_any();
    reader.out.settle_all();
    reader.out.judge_uses();
    reader.blocks
}

impl<'a> Reader<'a> {
    pub fn new(
        sources: &'a mut Sources,
        out: &'a mut Assembly,
        options: &'a Options,
        host: &'a dyn Host,
    ) -> Reader<'a> {
        Reader {
            options,
            host,
            sources,
            out,
            blocks: Vec::new(),
            passage: OpenPassage::default(),
            report: Faults::default(),
            reads: Reads::default(),
            revision: None,
            conditions: Conditions::default(),
            sections: Sections::default(),
            calls: Vec::new(),
            calls_made: 0,
            altmacro: false,
            has_stray_directives: false,
            has_met_error_directive: false,
            includes: Includes::default(),
            preprocessed: None,
            spent: Spent::default(),
        }
    }

    /// A reader at the start of a passage that has been read before. It finds no includes.
    pub fn resume(
        sources: &'a mut Sources,
        out: &'a mut Assembly,
        options: &'a Options,
        index: usize,
        passage: &Passage,
    ) -> Reader<'a> {
        let entry = passage.entry.clone();
        out.is_incomplete = entry.is_incomplete;
        let mut reader = Reader {
            conditions: Conditions::under(entry.condition),
            sections: entry.sections,
            altmacro: entry.altmacro,
            has_stray_directives: entry.has_stray_directives,
            calls_made: passage.calls_before,
            ..Reader::new(sources, out, options, &[])
        };
        reader.open_passage(index, passage.input.clone());
        reader
    }

    pub fn file(&mut self, source: &Arc<MappedText>) -> Progress {
        let has_passages = self.calls.is_empty() && self.revision.is_none();
        if has_passages {
            self.start_passage(source, 0);
        }
        let mark = mark_length(&source.text);
        if mark > 0 {
            self.passage.is_fixed = true;
            let span = source.span(0..mark);
            let message = "the assembler does not accept a byte order mark; save the file as UTF-8 without one";
            self.report
                .add(FaultKind::Statement, span, message)
                .safe_fix("Remove the mark", [TextEdit::replace(span, "")]);
        }
        let last = self.statements(source, Cursor::new(&source.text, mark))?;
        // A block has its own words for what hides its end.
        let is_block = self.opens_block(Cursor::new(&source.text, last).first_word());
        if let Some(at) = Cursor::new(&source.text, last).unclosed_mark().filter(|_| !is_block) {
            let message = "this is never closed, so it hides the rest of the file";
            self.report.add(FaultKind::Statement, source.span(at..at + 1), message);
            (self.out.is_incomplete, self.passage.is_fixed) = (true, true);
        }
        Ok(())
    }

    /// Reads to the end of the cursor's text, and returns where the last statement starts.
    pub fn statements(&mut self, source: &Arc<MappedText>, cursor: Cursor<'_>) -> Result<usize, Stop> {
        let mut statement = OpenStatement::before(source, cursor);
        let (mut count, mut before) = (0usize, cursor.at);
        while statement.cursor.byte().is_some() {
            before = statement.cursor.at;
            count += 1;
            if count.is_multiple_of(1024) {
                self.check_size(source.span(before..before))?;
            }
            if self.calls.is_empty() {
                self.statement_of_file(&mut statement)?;
            } else {
                self.step()?;
                self.statement(&mut statement, usize::MAX)?;
            }
        }
        Ok(before)
    }

    fn statement_of_file(&mut self, statement: &mut OpenStatement<'_>) -> Progress {
        self.cut_if_due(statement.source, statement.cursor);
        let (before, start, open_conditions) = (self.passage.now, statement.cursor.at, self.conditions.depth());
        let flow = self.statement(statement, self.passage.limit);
        if self.revision.is_none() {
            self.passage.input.extend_to(statement.cursor.at);
        }
        if self.passage.now.passage == before.passage && self.passage.now != before {
            self.passage.changes.push((statement.source.span(start..start + 1), self.passage.now));
        }
        if flow == Err(Stop::Abandon) && self.includes.depth == 0 {
            self.close_conditions_to(open_conditions);
            return Ok(());
        }
        flow
    }

    /// Reads one statement, and moves past it. Instructions below it, up to the offset `limit`, may go with it.
    #[inline]
    fn statement(&mut self, statement: &mut OpenStatement<'_>, limit: usize) -> Progress {
        let cursor = &mut statement.cursor;
        cursor.skip_blanks();
        statement.start = cursor.at;
        statement.word = cursor.word();
        if statement.word.is_empty() {
            return self.wordless_statement(statement);
        }
        self.passage.statements += 1;
        let is_directive = statement.word.starts_with('.');
        let directive = if is_directive { generic_directive(statement.word) } else { None };
        if let Some(directive) = directive.filter(|directive| directive.action.is_conditional()) {
            return self.conditional(directive, statement);
        }
        if self.conditions.is_skipping() {
            statement.cursor.next_statement();
            return Ok(());
        }
        if matches!(statement.cursor.byte(), Some(b'@' | b'?')) {
            statement.cursor.at = statement.start;
            statement.cursor.name();
            statement.word = statement.cursor.since(statement.start);
        }
        statement.cursor.skip_blanks();
        let time = self.passage.now;
        if statement.cursor.byte() == Some(b':') || statement.cursor.at_assignment() {
            self.definition(statement, statement.start..statement.start + statement.word.len());
        } else if self.is_macro(statement.word) {
            return self.call(statement);
        } else if is_directive {
            return self.directive(directive, statement);
        } else {
            self.instruction(statement, if self.out.trace.is_some() { 0 } else { limit });
        }
        self.trace(statement, time);
        Ok(())
    }

    fn wordless_statement(&mut self, statement: &mut OpenStatement<'_>) -> Progress {
        let cursor = &mut statement.cursor;
        match cursor.byte() {
            Some(b'#') => {
                let marker = preprocess::marker_at(cursor);
                cursor.next_line();
                if let Some(marker) = marker {
                    self.passage.statements += 1;
                    self.passage.is_fixed = true;
                    return self.preprocessor_condition(marker, statement.span());
                }
            }
            _ if cursor.at_statement_end() || self.conditions.is_skipping() => cursor.next_statement(),
            _ => {
                let (mut ahead, time) = (*cursor, self.passage.now);
                let name = super::literals::name(&mut ahead);
                ahead.skip_blanks();
                self.passage.statements += 1;
                match name {
                    Ok(name) if ahead.byte() == Some(b':') || ahead.at_assignment() => {
                        statement.cursor = ahead;
                        self.definition(statement, name);
                        self.trace(statement, time);
                    }
                    _ => {
                        self.expected(statement, "a label, a directive or an instruction", None);
                        statement.cursor.next_statement();
                    }
                }
            }
        }
        Ok(())
    }

    /// The cursor has moved past the statement, which was met at `time`.
    #[inline]
    pub fn trace(&mut self, statement: &OpenStatement<'_>, time: super::Time) {
        if let Some(trace) = &mut self.out.trace {
            let text = Excerpt::new(statement.source, statement.start..statement.cursor.at);
            trace.push(Traced { statement: text, time, condition: self.conditions.current.clone() });
        }
    }

    #[inline]
    pub fn step(&mut self) -> Progress {
        self.spent.steps += 1;
        if self.spent.steps >= self.spent.next_check {
            self.spent.next_check = (self.spent.steps + 1024).min(limits::EXPANSION_STEPS);
            let call = self.calls.first().map(|call| call.at).or(self.includes.outermost).unwrap_or_default();
            self.check_size(call)?;
            if self.spent.steps > limits::EXPANSION_STEPS {
                return Err(
                    self.limit(call, format!("this expands past the limit of {} statements", limits::EXPANSION_STEPS))
                );
            }
        }
        Ok(())
    }

    /// Accounts for text that is produced, or read once more.
    pub fn charge(&mut self, bytes: usize, at: Span) -> Progress {
        self.spent.bytes = self.spent.bytes.saturating_add(bytes);
        if self.spent.bytes > limits::EXPANSION_BYTES {
            let at = self.calls.first().map_or(at, |call| call.at);
            return Err(self.limit(at, format!("this expands past the limit of {} MiB", limits::EXPANSION_BYTES >> 20)));
        }
        Ok(())
    }

    fn check_size(&mut self, at: Span) -> Progress {
        let out = &self.out;
        let blocks =
            out.descriptors.len() + self.passage.descriptors.len() + out.kernel_codes.len() + out.directives.len();
        let definitions = blocks + out.macros.len() + self.passage.macros.len() + out.includes.len();
        let symbols = out.symbols.count() + out.passages.len() * 4 + (self.spent.assignments + self.spent.runs) / 4;
        let message = if definitions > limits::DEFINITIONS {
            format!("the file passes the limit of {} blocks, descriptors, macros and includes", limits::DEFINITIONS)
        } else if symbols > limits::SYMBOLS {
            format!("the file passes the limit of {} symbols, labels, conditions and assignments", limits::SYMBOLS)
        } else {
            return if self.host.is_cancelled() { Err(Stop::End) } else { Ok(()) };
        };
        self.limit(at, message);
        Err(Stop::End)
    }

    /// Reports the first limit that is met. Those after it mostly follow from it.
    pub fn limit(&mut self, at: Span, message: String) -> Stop {
        self.out.is_incomplete = true;
        if !std::mem::replace(&mut self.spent.has_met_limit, true) {
            self.report.add(FaultKind::Limit, at, message);
        }
        self.unknown_call(at);
        Stop::Abandon
    }
}
