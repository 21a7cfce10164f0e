//! Goes through a file and its headers. Only this file speaks to the reader of assembly.

use amdhsa_syntax::cpp::Token;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{MappedText, SharedText, Span, mark_length};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Preprocessed;
use super::conditions::Open;
use super::definitions::{Definition, Definitions};
use super::directives::Directive;
use super::expander::{Halt, Item, unclosed_call};
use super::lines::{Line, Lines, Purpose};
use super::output::Output;
use super::place::Place;
use crate::expand::directives::stop_message;
use crate::expand::reader::{Progress, Reader, Stop};

pub(super) struct Preprocessor<'a, 'reader> {
    reader: &'a mut Reader<'reader>,
    pub definitions: Definitions,
    pub out: Output,
    pub open: Vec<Open>,
    /// The texts of the headers that say `#pragma once`.
    pub read_once: FxHashSet<SharedText>,
    /// What `#pragma push_macro` has saved.
    pub pushed: FxHashMap<String, Vec<Definition>>,
    boundaries: Vec<usize>,
    settled_from: usize,
}

pub(in crate::expand) fn run(reader: &mut Reader<'_>, main: &MappedText) -> Preprocessed {
    let symbols = &reader.out.symbols;
    let mut preprocessor = Preprocessor {
        definitions: Definitions::predefined(&symbols.target, symbols.llvm, &reader.options.defines),
        reader,
        out: Output::default(),
        open: Vec::new(),
        read_once: FxHashSet::default(),
        pushed: FxHashMap::default(),
        boundaries: Vec::new(),
        settled_from: 0,
    };
    if preprocessor.file(main, Some(0)).is_err() {
        preprocessor.reader.out.is_incomplete = true;
        return Preprocessed { settled_from: usize::MAX, ..Preprocessed::default() };
    }
    let Preprocessor { out, mut boundaries, definitions, settled_from, .. } = preprocessor;
    boundaries.dedup();
    Preprocessed { text: out.builder.finish(), boundaries, definitions, block_edges: out.block_edges, settled_from }
}

impl Preprocessor<'_, '_> {
    /// Takes and returns the value of `__COUNTER__`.
    fn file(&mut self, source: &MappedText, counter: Option<u64>) -> Result<Option<u64>, Stop> {
        let path = self.reader.sources.path(self.reader.sources.locate(source.span(0..0)).file);
        let name = path.display().to_string().replace('\\', "\\\\");
        let mut lines = Lines::new(source, Place { name, counter, ..Place::default() });
        lines.at = mark_length(&source.text);
        let outer = self.open.len();
        while let Some(line) = {
            let is_reading = self.is_reading();
            lines.next(&self.definitions, &mut self.out, is_reading)
        } {
            let (at, counter) = (source.span(line.range.clone()), lines.place.counter);
            self.line(line, &mut lines, outer, at)?;
            if std::mem::take(&mut lines.place.is_used) {
                self.settled_from = self.out.offset() + 1;
                if lines.place.counter != counter && !self.is_surely_reached() {
                    lines.place.counter = None;
                }
            }
            for (range, message) in std::mem::take(&mut lines.flaws) {
                self.fault(source.span(range), message);
            }
            self.reader.charge(std::mem::take(&mut lines.spent), at)?;
        }
        if let Some(call) = &lines.open_call {
            self.fault(source.span(call.name.clone()), unclosed_call());
            return Err(Stop::End);
        }
        if let Some(open) = self.open.get(outer..).and_then(<[Open]>::last) {
            self.fault(open.at, "the C preprocessor takes this for a condition, and finds no `#endif`".into());
            return Err(Stop::End);
        }
        Ok(lines.place.counter)
    }

    fn line<'a>(&mut self, line: Line<'a>, lines: &mut Lines<'a>, outer: usize, at: Span) -> Progress {
        if line.tokens.len() > limits::LINE_TOKENS {
            return Err(self.halt(Halt::TooLong, at));
        }
        let Some(name) = line.directive() else {
            if self.is_reading() {
                lines.write(line, &self.definitions, &mut self.out).map_err(|halt| self.halt(halt, at))?;
            }
            return Ok(());
        };
        let (head, operands) = line.tokens.split_at(line.tokens.len().min(2));
        let spans = head.iter().map(|token| lines.source.span(token.range.clone()));
        let directive = Directive { name, at: spans.reduce(Span::to).unwrap_or(at), operands };
        self.boundaries.push(self.out.offset());
        if name.starts_with("if") || name.starts_with("el") || name == "endif" {
            self.condition(&directive, lines, outer)?;
        } else if self.is_reading() {
            self.directive(&directive, lines)?;
        }
        self.boundaries.push(self.out.offset());
        Ok(())
    }

    pub fn is_reading(&self) -> bool {
        self.open.last().is_none_or(|open| open.is_reading)
    }

    pub fn is_surely_reached(&self) -> bool {
        self.open.iter().all(|open| open.changed.is_none())
    }

    /// The operands of a directive with their macros replaced.
    pub fn expanded(
        &mut self,
        tokens: &[Token<'_>],
        purpose: Purpose,
        lines: &mut Lines<'_>,
        at: Span,
    ) -> Result<Vec<Token<'static>>, Stop> {
        let owned = |Item { token, .. }| Token { text: token.text.into_owned().into(), ..token };
        let expanded = lines.expand(tokens, &self.definitions, self.out.offset(), purpose);
        match expanded.map(|(items, _)| items.into_iter().map(owned).collect()) {
            Ok(tokens) => Ok(tokens),
            Err(Halt::Unfinished(name, _)) => {
                lines.flaws.push((name.clone(), unclosed_call()));
                Ok(vec![Item::unknown(name).token])
            }
            Err(halt) => Err(self.halt(halt, at)),
        }
    }

    pub fn read_header(&mut self, name: &str, at: Span, lines: &mut Lines<'_>) -> Progress {
        let Some(header) = self.reader.enter_include(name, at)? else {
            self.definitions.header_missing_at.get_or_insert(self.out.offset());
            return Ok(());
        };
        if !self.read_once.contains(&header.text) {
            lines.place.counter = self.file(&header, lines.place.counter)?;
        }
        self.reader.includes.depth -= 1;
        if self.out.offset() > 0 && !self.out.builder.text().ends_with(['\n', '\r']) {
            self.out.builder.substitute("\n", at, None);
        }
        Ok(())
    }

    pub fn has_header(&mut self, name: &str, at: Span) -> Result<bool, Stop> {
        self.reader.has_include(name, at)
    }

    pub fn fault(&mut self, at: Span, message: String) {
        self.settled_from = self.out.offset() + 1;
        self.reader.report.add(FaultKind::Statement, at, message);
    }

    /// `#error`.
    pub fn fail(&mut self, at: Span, text: &str) {
        self.reader.report.add(FaultKind::ErrorDirective, at, stop_message(text));
    }

    pub fn limit(&mut self, at: Span, message: String) -> Stop {
        self.reader.limit(at, message)
    }

    fn halt(&mut self, halt: Halt, at: Span) -> Stop {
        let message = match halt {
            Halt::TooDeep => format!("macros nest deeper than the limit of {}", limits::PREPROCESSOR_DEPTH),
            _ => format!(
                "this line expands past the limit of {} tokens or {} MiB",
                limits::LINE_TOKENS,
                limits::EXPANSION_BYTES >> 20
            ),
        };
        self.limit(at, message)
    }
}
