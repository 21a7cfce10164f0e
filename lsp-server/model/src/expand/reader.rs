//! Reads statements in order, and hands each to the part that knows it.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::{self, ExpressionError};
use amdhsa_syntax::fault::{FaultKind, Faults, TextEdit};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{FileId, MappedText, Sources, Span, UNKNOWN};
use rustc_hash::FxHashMap;

use super::block::CollectedBlock;
use super::conditions::Conditions;
use super::descriptor::Deferred;
use super::include::Includes;
use super::macros::{Call, Macro};
use super::runs::OpenChunk;
use super::{Assembly, SymbolKind, preprocess};
use crate::{Host, Language, Options};

pub(super) struct Reader<'a> {
    pub options: &'a Options,
    pub host: &'a dyn Host,
    pub sources: &'a mut Sources,
    pub report: &'a mut Faults,
    pub out: Assembly,
    pub blocks: Vec<CollectedBlock>,
    pub conditions: Conditions,
    /// A name has several macros when arms of an undecidable condition each define one.
    pub macros: FxHashMap<Arc<str>, Vec<Arc<Macro>>>,
    /// The macros and repetitions being expanded.
    pub calls: Vec<Call>,
    pub calls_made: u64,
    pub altmacro: bool,
    pub includes: Includes,
    pub chunk: OpenChunk,
    pub deferred: Vec<Deferred>,
    /// Descriptor directives that stand outside any descriptor have been reported.
    pub is_astray: bool,
    pub last_label: Option<(Arc<str>, Span)>,
    /// Statements and bytes that expansion has produced.
    pub steps: usize,
    pub bytes: usize,
    pub op_count: usize,
    is_preprocessed: bool,
    has_met_limit: bool,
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

pub(super) type Flow = Result<(), Stop>;

/// A statement whose first word has been taken.
pub(super) struct Statement<'a> {
    pub source: &'a MappedText,
    pub cursor: Cursor<'a>,
    pub word: &'a str,
    /// Where the word starts.
    pub start: usize,
}

impl Statement<'_> {
    pub fn span(&self) -> Span {
        self.source.span(self.start..self.start + self.word.len())
    }
}

/// Reads the main file of `sources`. `out` is empty, but for what is known beforehand.
pub(crate) fn read(
    sources: &mut Sources,
    language: Language,
    out: Assembly,
    (options, host): (&Options, &dyn Host),
    report: &mut Faults,
) -> (Assembly, Vec<CollectedBlock>) {
    let mut reader = Reader {
        options,
        host,
        sources,
        report,
        out,
        blocks: Vec::new(),
        conditions: Conditions::default(),
        macros: FxHashMap::default(),
        calls: Vec::new(),
        calls_made: 0,
        altmacro: false,
        includes: Includes::default(),
        chunk: OpenChunk::default(),
        deferred: Vec::new(),
        is_astray: false,
        last_label: None,
        steps: 0,
        bytes: 0,
        op_count: 0,
        is_preprocessed: language == Language::PreprocessedAssembly,
        has_met_limit: false,
    };
    reader.out.is_incomplete = language == Language::AssemblyFragment;
    for (name, value) in &options.defsyms {
        reader.out.symbols.assign(name, None, Term::Known(*value));
    }
    let mut main = reader.sources.mapped(FileId::MAIN, Default::default());
    if reader.is_preprocessed {
        main = preprocess::run(&mut reader, &main).text;
    }
    let reached_end = reader.file(&main).is_ok();
    reader.end_run();
    reader.close_all_conditions(reached_end);
    reader.settle_deferred();
    reader.out.symbols.time = u32::MAX;
    reader.read_uncalled_macros();
    reader.cut_chunk(None);
    (reader.out, reader.blocks)
}

impl Reader<'_> {
    pub fn file(&mut self, source: &MappedText) -> Flow {
        let mark = source.text.len() - source.text.strip_prefix('\u{feff}').unwrap_or(&source.text).len();
        if mark > 0 {
            let span = source.span(0..mark);
            let message = "the assembler does not accept a byte order mark; save the file as UTF-8 without one";
            self.report
                .add(FaultKind::Statement, span, message)
                .safe_fix("Remove the mark", [TextEdit::replace(span, "")]);
        }
        let last = self.statements(source, mark)?;
        // A block has its own words for what hides its end.
        let is_block = Cursor::new(&source.text, last).first_word().contains("amd");
        if let Some(at) = Cursor::new(&source.text, last).unclosed_mark().filter(|_| !is_block) {
            let message = "this is never closed, so it hides the rest of the file";
            self.report.add(FaultKind::Statement, source.span(at..at + 1), message);
            self.out.is_incomplete = true;
        }
        Ok(())
    }

    /// Returns where the last one starts.
    pub fn statements(&mut self, source: &MappedText, start: usize) -> Result<usize, Stop> {
        let is_top_level = self.calls.is_empty() && self.includes.depth == 0;
        let mut statement = Statement { source, cursor: Cursor::new(&source.text, start), word: "", start };
        let (mut count, mut before) = (0usize, start);
        while statement.cursor.at < source.text.len() {
            before = statement.cursor.at;
            count += 1;
            if count.is_multiple_of(1024) {
                self.check_size(source.span(before..before))?;
            }
            if !is_top_level {
                self.step()?;
                self.statement(&mut statement, None)?;
                continue;
            }
            self.set_time(source, before);
            let open_conditions = self.conditions.depth();
            match self.statement(&mut statement, (!self.is_preprocessed).then_some(before)) {
                Err(Stop::Abandon) => self.close_conditions_to(open_conditions),
                other => other?,
            }
        }
        Ok(before)
    }

    fn set_time(&mut self, source: &MappedText, offset: usize) {
        let written = self.is_preprocessed.then(|| source.span(offset..offset));
        if written.is_none_or(|span| !span.is_expanded()) {
            self.out.symbols.time = written.map_or(offset, |span| span.range().start) as u32;
        }
    }

    /// Reads one statement, and moves past it. `literal_start` is given when it is written in the main file.
    #[inline]
    fn statement(&mut self, statement: &mut Statement<'_>, literal_start: Option<usize>) -> Flow {
        let cursor = &mut statement.cursor;
        cursor.skip_blanks();
        statement.start = cursor.at;
        statement.word = cursor.word();
        if statement.word.is_empty() {
            return self.wordless_statement(statement);
        }
        let is_directive = statement.word.starts_with('.');
        if is_directive && let Some(flow) = self.conditional(statement) {
            statement.cursor.next_statement();
            return flow;
        }
        if self.conditions.is_skipping() {
            statement.cursor.next_statement();
            return Ok(());
        }
        statement.cursor.skip_blanks();
        let is_definition = statement.cursor.byte() == Some(b':') || statement.cursor.at_assignment();
        let is_call = !is_definition && !self.macros.is_empty() && self.macros.contains_key(statement.word);
        if !(is_definition || is_call || is_directive) {
            self.instruction(statement, literal_start);
            return Ok(());
        }
        self.end_run();
        if is_definition {
            self.definition(statement, statement.start..statement.start + statement.word.len());
            Ok(())
        } else if is_call {
            self.call(statement)
        } else {
            self.directive(statement)
        }
    }

    fn wordless_statement(&mut self, statement: &mut Statement<'_>) -> Flow {
        let cursor = &mut statement.cursor;
        match cursor.byte() {
            Some(b'#') => {
                let marker = preprocess::marker_at(cursor);
                cursor.next_line();
                if let Some(marker) = marker {
                    return self.preprocessor_condition(marker, statement.span());
                }
            }
            Some(b'"') if !self.conditions.is_skipping() => {
                self.end_run();
                let name = cursor.name();
                cursor.skip_blanks();
                self.definition(statement, name);
            }
            _ => cursor.next_statement(),
        }
        Ok(())
    }

    /// A label or an assignment. After a label, the statement goes on.
    fn definition(&mut self, statement: &mut Statement<'_>, name: Range<usize>) {
        let (span, name) = (statement.source.span(name.clone()), statement.cursor.slice(&name));
        if statement.cursor.eat(b':') {
            return self.label(name, span);
        }
        if statement.cursor.eat(b'=') {
            self.assign(name, span, statement);
        }
        statement.cursor.next_statement();
    }

    fn label(&mut self, name: &str, span: Span) {
        if !self.can_define(name) {
            return;
        }
        let name = self.out.symbols.place(name, span, SymbolKind::Label).name.clone();
        self.last_label = Some((name.clone(), span));
        self.cut_chunk(Some(name));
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

    fn assign(&mut self, name: &str, span: Span, statement: &mut Statement<'_>) {
        let mut value = self.expression(statement).unwrap_or(Term::Unknown);
        statement.cursor.skip_blanks();
        if !statement.cursor.at_statement_end() {
            value = Term::Unknown;
        }
        self.out.symbols.assign(name, Some(span), value);
    }

    /// A malformed expression is not ours to judge, unless it passes a limit.
    pub fn expression(&mut self, statement: &mut Statement<'_>) -> Option<Term> {
        let parsed = expression::parse(&mut statement.cursor, &self.out.symbols);
        if let Err(error @ ExpressionError::TooDeep(_)) = &parsed {
            error.report(statement.source, self.report);
        }
        parsed.ok()
    }

    fn directive(&mut self, statement: &mut Statement<'_>) -> Flow {
        let lower_case =
            statement.word.bytes().any(|byte| byte.is_ascii_uppercase()).then(|| statement.word.to_ascii_lowercase());
        match lower_case.as_deref().unwrap_or(statement.word) {
            ".macro" => return self.define_macro(statement),
            name @ (".rept" | ".rep" | ".irp" | ".irpc") => return self.repeat(name, statement),
            ".include" => return self.include(statement),
            ".exitm" if !self.calls.is_empty() => self.exit_macro()?,
            ".end" if self.conditions.current.is_certain() => return Err(Stop::End),
            ".purgem" => drop(self.macros.remove(statement.cursor.word())),
            ".altmacro" => self.altmacro = true,
            ".noaltmacro" => self.altmacro = false,
            ".set" | ".equ" | ".equiv" => {
                let name = statement.cursor.name();
                if statement.cursor.eat(b',') {
                    self.assign(statement.cursor.slice(&name), statement.source.span(name.clone()), statement);
                }
            }
            ".globl" | ".global" | ".weak" => self.set_binding(statement, true),
            ".local" => self.set_binding(statement, false),
            name @ (".type" | ".size" | ".comm" | ".common" | ".lcomm" | ".amdgpu_lds") => {
                self.describe_symbol(name, statement)
            }
            // Among instructions, these are encodings that we cannot read.
            ".long" | ".int" | ".4byte" | ".quad" | ".8byte" | ".byte" | ".short" | ".word" | ".incbin" => {
                self.chunk.summary.opaque()
            }
            name if name.contains("amd") || name.starts_with(".hsa_") => return self.amdgpu_directive(name, statement),
            _ if self.out.is_incomplete && !is_standard(statement.word) => self.unknown_call(),
            _ => {}
        }
        statement.cursor.next_statement();
        Ok(())
    }

    fn set_binding(&mut self, statement: &mut Statement<'_>, exported: bool) {
        loop {
            let name = statement.cursor.name();
            let name = statement.cursor.slice(&name);
            if self.can_define(name) {
                self.out.symbols.mention(name).exported = Some(exported);
            }
            if !statement.cursor.eat(b',') {
                return;
            }
        }
    }

    fn describe_symbol(&mut self, directive: &str, statement: &mut Statement<'_>) {
        let range = statement.cursor.name();
        let name = statement.cursor.slice(&range);
        statement.cursor.eat(b',');
        if !self.can_define(name) {
            return;
        }
        if directive == ".type" {
            let kind = statement.cursor.rest_of_statement();
            let kind = statement.cursor.slice(&kind);
            self.out.symbols.mention(name).is_function |= kind.contains("function") || kind == "STT_FUNC";
            return;
        }
        let size = self.expression(statement).and_then(|size| u64::try_from(size.known()?).ok());
        if directive != ".size" {
            let symbol = self.out.symbols.place(name, statement.source.span(range), SymbolKind::Common);
            symbol.exported.get_or_insert(directive != ".lcomm");
        }
        self.out.symbols.mention(name).size = size.filter(|_| self.conditions.current.is_certain());
    }

    /// A statement that may call a macro from a file that we cannot see, and so may set anything.
    pub fn unknown_call(&mut self) {
        self.chunk.summary.opaque();
        self.out.symbols.forget_values();
    }

    #[inline]
    pub fn step(&mut self) -> Flow {
        self.steps += 1;
        if self.steps.is_multiple_of(1024) || self.steps > limits::EXPANSION_STEPS {
            let call = self.calls.first().map(|call| call.at).or(self.includes.outermost).unwrap_or_default();
            self.check_size(call)?;
            if self.steps > limits::EXPANSION_STEPS {
                return Err(
                    self.limit(call, format!("this expands past the limit of {} statements", limits::EXPANSION_STEPS))
                );
            }
        }
        Ok(())
    }

    /// Accounts for text that is produced, or read once more.
    pub fn charge(&mut self, bytes: usize, at: Span) -> Flow {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > limits::EXPANSION_BYTES {
            let at = self.calls.first().map_or(at, |call| call.at);
            return Err(self.limit(at, format!("this expands past the limit of {} MiB", limits::EXPANSION_BYTES >> 20)));
        }
        Ok(())
    }

    fn check_size(&mut self, at: Span) -> Flow {
        let out = &self.out;
        let blocks = out.descriptors.len() + out.kernel_codes.len() + out.directives.len();
        let definitions = blocks + out.macros.len() + out.includes.len();
        let ops = self.op_count + self.chunk.summary.op_count();
        let symbols = out.symbols.weight() + out.doubtful.len() + out.code.chunks.len() + ops;
        let message = if definitions > limits::DEFINITIONS {
            format!("the file passes the limit of {} blocks, descriptors, macros and includes", limits::DEFINITIONS)
        } else if symbols > limits::SYMBOLS {
            format!("the file passes the limit of {} symbols, branches and scalar loads", limits::SYMBOLS)
        } else {
            return if self.host.is_cancelled() { Err(Stop::End) } else { Ok(()) };
        };
        self.limit(at, message);
        Err(Stop::End)
    }

    /// Reports the first limit that is met. Those after it mostly follow from it.
    pub fn limit(&mut self, at: Span, message: String) -> Stop {
        self.out.is_incomplete = true;
        if !std::mem::replace(&mut self.has_met_limit, true) {
            self.report.add(FaultKind::Limit, at, message);
        }
        self.unknown_call();
        Stop::Abandon
    }
}

/// Whether a directive that changes nothing that we follow is the assembler's own, and so no macro.
fn is_standard(directive: &str) -> bool {
    const PREFIXES: [&str; 22] = [
        ".text",
        ".rodata",
        ".data",
        ".bss",
        ".section",
        ".pushsection",
        ".popsection",
        ".previous",
        ".p2align",
        ".align",
        ".balign",
        ".protected",
        ".hidden",
        ".loc",
        ".file",
        ".cfi_",
        ".ident",
        ".asci",
        ".fill",
        ".zero",
        ".err",
        ".warning",
    ];
    PREFIXES.iter().any(|prefix| directive.starts_with(prefix))
}
