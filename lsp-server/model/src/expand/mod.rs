//! The assembler's pass: it evaluates symbols, conditions, macros and includes, and yields the blocks,
//! descriptors and code that the assembler would meet.

mod amdgpu;
mod arguments;
mod assignments;
pub(crate) mod block;
mod code;
mod conditions;
mod descriptor;
mod directives;
mod edits;
mod history;
mod include;
mod literals;
mod macros;
mod names;
mod operands;
mod passage;
mod places;
mod preprocess;
mod ranges;
mod reader;
mod register_counts;
mod rejection;
mod repetitions;
mod replay;
mod revision;
mod scope;
mod section_operands;
mod sections;
mod sizes;
mod substitution;
mod symbols;
mod top_level;
mod truth;
mod uses;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use amdhsa_syntax::fault::{Fault, FaultKind};
use amdhsa_syntax::shared::SharedVec;
use amdhsa_syntax::text::{ExpansionKind, FileId, Position, Sources, Span};
pub use code::{Content, Excerpt, Run};
pub(crate) use code::{is_mnemonic, next_statement_with_a_word};
pub use history::Time;
pub use names::{NameKey, Names, Reads};
pub use places::{Encounter, RunId};
pub(crate) use reader::read;
pub(crate) use replay::Replayed;
use rustc_hash::FxHashMap;
pub use scope::SymbolsAt;
pub use sections::SectionId;
pub use symbols::{Definition, Symbol, SymbolId, SymbolKind, Symbols};
pub use top_level::TopLevelStatement;
pub(crate) use uses::{TEMPORARY_PREFIX, undefined};

use crate::target::Target;
use crate::{Descriptor, Options};

/// What the assembler meets in a file, besides its metadata. A copy shares nearly all with the original.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub symbols: Symbols,
    pub descriptors: Arc<Vec<Descriptor>>,
    /// The `.amd_kernel_code_t` blocks of code object V2, each named after the label above it.
    pub kernel_codes: Arc<Vec<Descriptor>>,
    pub directives: Arc<Vec<TopLevelStatement>>,
    pub macros: Arc<Vec<MacroDefinition>>,
    pub includes: Arc<Vec<Include>>,
    /// Part of the program is out of sight, as when an include is missing or the file is itself
    /// one. Nothing can then be called undefined.
    pub is_incomplete: bool,
    /// A condition needs a symbol that nothing sets, so the build must pass some.
    pub takes_defsyms: bool,
    pub(crate) looked_for: Arc<Vec<PathBuf>>,
    /// A value needed the processor before the file named it.
    pub(crate) missed_processor: bool,
    /// Filled only if it is `Some` before the pass.
    pub(crate) trace: Option<Vec<Traced>>,
    pub(crate) passages: SharedVec<passage::Passage>,
    visits: Arc<places::Visits>,
    /// By passage.
    faults: BTreeMap<usize, Arc<[Fault]>>,
    waiting: Arc<BTreeMap<usize, descriptor::Waiting>>,
    uses: Arc<BTreeMap<usize, Arc<[uses::Use]>>>,
    faults_of_uses: Arc<[Fault]>,
    macro_table: Arc<FxHashMap<Arc<str>, macros::Definitions>>,
    /// A bit for each name in that table, which other names share.
    macro_sieve: u128,
    sections: sections::SectionNames,
    optional_arms: Arc<places::OptionalArms>,
    preprocessed: Arc<preprocess::Preprocessed>,
    /// These files have no passages of their own.
    included_by_calls: BTreeSet<FileId>,
    undecidable_conditions: u32,
    numbers_calls: bool,
    /// A limit or a missing end makes every passage bear on the others.
    needs_whole_pass: bool,
}

#[derive(Clone, Debug)]
pub struct MacroDefinition {
    pub name: Arc<str>,
    pub name_span: Span,
    /// From `.macro` to `.endm`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Include {
    /// The file's name, without its quotes.
    pub span: Span,
    pub file: Option<FileId>,
}

/// A statement that takes effect, after all substitution. Conditions, macros, repetitions and includes leave only
/// what they lead to.
#[derive(Clone, Debug)]
pub struct Traced {
    /// One statement, with its comment and line ending. A block or a descriptor counts as one.
    pub statement: Excerpt,
    /// The time before it.
    pub time: Time,
    pub condition: crate::Condition,
}

impl Assembly {
    pub(crate) fn new(target: Target, llvm: u8) -> Assembly {
        Assembly {
            symbols: Symbols::new(target, llvm),
            descriptors: Arc::default(),
            kernel_codes: Arc::default(),
            directives: Arc::default(),
            macros: Arc::default(),
            includes: Arc::default(),
            is_incomplete: false,
            takes_defsyms: false,
            looked_for: Arc::default(),
            missed_processor: false,
            trace: None,
            passages: SharedVec::default(),
            visits: Arc::default(),
            faults: BTreeMap::new(),
            waiting: Arc::default(),
            uses: Arc::default(),
            faults_of_uses: Arc::default(),
            macro_table: Arc::default(),
            macro_sieve: 0,
            sections: sections::SectionNames::default(),
            optional_arms: Arc::default(),
            preprocessed: Arc::default(),
            included_by_calls: BTreeSet::new(),
            undecidable_conditions: 0,
            numbers_calls: false,
            needs_whole_pass: false,
        }
    }

    /// The symbols at the end of the file.
    pub fn final_scope(&self) -> SymbolsAt<'_> {
        self.symbols.at(self.final_time())
    }

    /// The last passage is left out: it holds the macros that nothing calls, which set nothing.
    fn final_time(&self) -> Time {
        Time::end_of(self.passages.len().saturating_sub(2))
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.values().chain([&self.faults_of_uses]).flat_map(|faults| faults.iter())
    }

    /// For a disassembly, whose directives were not written by anyone.
    pub(crate) fn keep_only_code(&mut self) {
        (self.kernel_codes, self.directives, self.faults_of_uses) = Default::default();
        for faults in self.faults.values_mut() {
            *faults = faults.iter().filter(|fault| fault.kind == FaultKind::Limit).cloned().collect();
        }
    }

    fn store_faults(&mut self, passage: usize, faults: Vec<Fault>) {
        if faults.is_empty() {
            self.faults.remove(&passage);
        } else {
            self.faults.insert(passage, faults.into());
        }
    }

    /// Whether the assembler, run with no further flags, passes over this text.
    pub(crate) fn may_be_unread(&self, sources: &Sources, span: Span) -> bool {
        let is_optional = |span: Span| self.optional_arms.hold(sources, span);
        is_optional(span)
            || sources.expansions(span).any(|it| it.kind == ExpansionKind::UncalledMacro || is_optional(it.call))
    }

    /// What the macro call or repetition on the line of `position` leads to, the first time that it is read.
    pub(crate) fn expansion_at(&self, sources: &Sources, options: &Options, position: Position) -> Vec<Traced> {
        let mut passages = self.passages_at(sources, position);
        let Some(passage) = passages.find(|index| !self.passages[*index].entry.is_skipping) else { return Vec::new() };
        let (line, mut sources) = (sources.line_at(position.file, position.offset), sources.clone());
        let mut trace = self.trace_passage(&mut sources, options, passage);
        let is_here = |call: Span| {
            let at = sources.locate(call);
            at.file == position.file && (line.start..=line.end()).contains(&at.start)
        };
        // What the C preprocessor makes of a line stays on that line.
        let stems_from_here = |span: Span| is_here(span) || sources.expansions(span).any(|it| is_here(it.call));
        trace.retain(|traced| stems_from_here(traced.statement.span()));
        trace
    }
}
