//! LLVM's YAML dialect: a parser that gives LLVM's verdict and a tree even for broken text, and a writer.

mod alignment;
mod comments;
mod decode;
mod draft;
mod error;
mod new_value;
mod parser;
mod recovery;
mod rest;
pub mod scalar;
mod scanner;
pub mod standalone;
mod tree;
mod words;
mod write;

use std::ops::Range;
use std::sync::Arc;

pub use draft::Draft;
pub use error::stray_text;
pub use new_value::NewValue;
pub use scalar::{Scalar, Tag};
pub use tree::{Entry, Kind, Node, Style, Tree};
pub use write::{Dialect, string};

use crate::fault::{FaultKind, Faults};
use crate::limits;
use crate::text::{MappedText, Span, line_around, line_start};
use crate::words::counted;
use error::{Problem, SyntaxError};
pub use recovery::has_content;
use recovery::{Repair, RepairKind};

/// The most bytes that recovery may parse again for one block.
const REPARSE_BUDGET: usize = limits::BLOCK_BYTES;

/// The text of one document, as it reaches the YAML parser.
#[derive(Debug, Default, PartialEq)]
pub struct Input {
    pub source: MappedText,
    /// In order.
    pub cuts: Vec<Cut>,
    /// Offsets at which lines may be missing, because a preprocessor condition is undecidable.
    pub gaps: Vec<usize>,
}

/// An assembler comment that was removed at offset `at`.
#[derive(Debug, PartialEq)]
pub struct Cut {
    pub at: usize,
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Parsed {
    pub tree: Tree,
    /// For each fault that needed a repair, the text that had a part in it.
    pub unread: Vec<Range<usize>>,
}

impl Tree {
    /// Parses a document by itself, as LLVM `llvm` would, and drops its faults.
    pub fn parse(text: &str, llvm: u8) -> Tree {
        let source = MappedText::written(Arc::new(text.to_owned()), Span::in_main(0..text.len()));
        parse(&Input { source, ..Input::default() }, llvm, &mut Faults::default()).tree
    }
}

pub fn parse(input: &Input, llvm: u8, report: &mut Faults) -> Parsed {
    let mut source = input.source.clone();
    let give_up = |source: MappedText| {
        let unread = std::iter::once(0..source.text.len()).collect();
        Parsed { tree: Tree { source: source.into(), llvm, has_faults: true, ..Tree::default() }, unread }
    };
    if source.text.len() > limits::BLOCK_BYTES {
        report.add(FaultKind::Limit, source.span(0..0), too_large());
        return give_up(source);
    }
    let attempts = repair_limit(source.text.len());
    let (mut repairs, mut unread) = (Vec::<Repair>::new(), Vec::new());
    let document = loop {
        let (fault, context) = match parser::parse(&source.text, llvm) {
            Ok(document) => break document,
            Err(stop) => *stop,
        };
        let (cause, repair) = recovery::diagnose(&fault, &context, &source.text);
        let cause = if fault.problem == Problem::TooDeep { &fault } else { &cause };
        if repairs.last().is_none_or(|last| !follows_from(last, cause, &source.text))
            || cause.problem == Problem::TooDeep
        {
            cause.report(&source, llvm, input.cut_after(cause.at.start), report);
        }
        if repairs.len() == attempts {
            let errors = counted(attempts, "syntax error");
            let message = format!("the limit of {errors} is reached, so this metadata is not checked further");
            report.add(FaultKind::Limit, source.span(cause.at.clone()), message);
            return give_up(source);
        }
        if cause.problem == Problem::TooDeep || !repair.apply(source.text.to_mut()) {
            return give_up(source);
        }
        // Lost lines also damage what ends just before them.
        let before = source.text.get(..repair.range.start).filter(|_| repair.kind == RepairKind::Lines);
        let start = before.map_or(repair.range.start, |before| before.trim_end().len().saturating_sub(1));
        unread.push(start.min(context.previous.start)..repair.range.end.max(context.read_until));
        repairs.push(repair);
    };

    let parser::Document { mut nodes, decoded, faults, end } = document;
    // It copies them all, which a little room is not worth.
    if nodes.capacity() > nodes.len() + nodes.len() / 2 {
        nodes.shrink_to_fit();
    }
    let gaps =
        input.gaps.iter().take(limits::DIAGNOSTICS).map(|at| Repair { range: *at..*at, kind: RepairKind::Lines });
    for repair in repairs.iter().cloned().chain(gaps) {
        repair.mark(&mut nodes, &source.text);
    }
    let is_repaired = |fault: &SyntaxError| repairs.iter().any(|repair| repair.range.start == fault.at.start);
    for fault in faults.iter().filter(|fault| !is_repaired(fault)) {
        fault.report(&source, llvm, None, report);
    }
    let mut tree =
        Tree { source: source.into(), nodes: nodes.into(), decoded: decoded.into(), llvm, ..Tree::default() };
    comments::report_cut_text(&tree, &input.cuts, report);
    if rest::report_ignored(&tree, end, report) {
        unread.push(0..tree.source.text.len());
    }
    tree.has_faults = !faults.is_empty() || !unread.is_empty();
    Parsed { tree, unread }
}

/// How many syntax errors are repaired in a text of this length.
pub fn repair_limit(length: usize) -> usize {
    limits::SYNTAX_ERRORS.min(REPARSE_BUDGET / length.max(1))
}

pub fn too_large() -> String {
    format!("the metadata is larger than the limit of {} MiB", limits::BLOCK_BYTES >> 20)
}

impl Input {
    /// The comment that was removed from the end of the line that holds `offset`.
    fn cut_after(&self, offset: usize) -> Option<&str> {
        let end = line_around(&self.source.text, offset).end();
        let index = self.cuts.binary_search_by_key(&end, |cut| cut.at).ok()?;
        self.cuts.get(index).map(|cut| cut.text.as_str())
    }
}

/// Whether `fault` is only an echo of the last repair: on its line, or on the next after lines were lost.
fn follows_from(last: &Repair, fault: &SyntaxError, text: &str) -> bool {
    let line = line_start(text, fault.at.start);
    let next = line_around(text, line);
    let lost_lines = matches!(last.kind, RepairKind::Lines | RepairKind::ItemStart | RepairKind::MovedDash { .. });
    let is_adjacent = text.get(last.range.end..line).is_some_and(|between| between.trim().is_empty());
    line == line_start(text, last.range.start)
        || (lost_lines && is_adjacent && has_content(next) && !next.text.trim_start().starts_with("- "))
}

#[cfg(test)]
mod tests;
