//! One file, read: its texts, what the assembler meets in them, and its metadata.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::listing::{Listing, stores_words};
use crate::routines::Routines;
use amdhsa_isa::Candidates;
use amdhsa_syntax::asm::{Cursor, expression};
use amdhsa_syntax::fault::{Fault, Faults};
use amdhsa_syntax::text::{FileId, Location, Position, Sources, Span};

use crate::Options;
use crate::expand::{Assembly, Content, Encounter, Run, Symbols, SymbolsAt, Time, Traced};
use crate::target::Target;
use crate::{Block, CodeFacts, Descriptor, Host, Language, Links, Workers};

/// A copy takes microseconds, and shares nearly all its memory with the original.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) sources: Sources,
    pub(crate) options: Arc<Options>,
    pub(crate) language: Language,
    pub(crate) is_relevant: bool,
    pub(crate) is_current: bool,
    pub(crate) target: Target,
    pub(crate) code_object_version: Option<u8>,
    pub(crate) assembly: Assembly,
    pub(crate) blocks: Arc<Vec<Block>>,
    pub(crate) links: Arc<Links>,
    pub(crate) routines: Routines,
    /// Those of the metadata, and of the file as a whole.
    pub(crate) faults: Arc<Faults>,
}

impl Model {
    /// A model of nothing, which `reading` fills.
    pub(crate) fn empty(path: &Path, text: Arc<String>, language: Language, options: &Options) -> Model {
        let target = options.target(None);
        Model {
            sources: Sources::new(path, text),
            options: Arc::new(options.clone()),
            language,
            is_relevant: false,
            is_current: true,
            target,
            code_object_version: None,
            assembly: Assembly::new(target, options.llvm_version()),
            blocks: Arc::default(),
            links: Arc::default(),
            routines: Routines::default(),
            faults: Arc::default(),
        }
    }

    /// False for other YAML and for other architectures' assembly, about which we say nothing.
    pub fn is_relevant(&self) -> bool {
        self.is_relevant
    }

    /// Whether it is assembly in which the assembler meets no AMDGPU directive, and so may be a part of another file.
    pub fn is_bare_code(&self) -> bool {
        self.language.is_assembly() && self.assembly.directives.is_empty() && self.descriptors().is_empty()
    }

    /// False after an edit that needs a new model. The text is then up to date, but not the model.
    pub fn is_current(&self) -> bool {
        self.is_current
    }

    pub fn has_metadata(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Whether strings pass for integers and booleans nowhere, as in `llvm-readelf`.
    pub fn is_strict(&self) -> bool {
        self.options.strict || self.language == Language::CodeObject
    }

    /// What reading found wrong.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.assembly.faults().chain(self.faults.iter()).chain(self.routines.faults())
    }

    /// What following the code has found in functions, shaders and kernels that have no descriptor.
    pub fn function_facts(&self) -> impl Iterator<Item = &CodeFacts> {
        self.routines.functions()
    }

    pub fn workers(&self, host: &dyn Host) -> Workers {
        Workers::new(self.sources.len(FileId::MAIN), host)
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn locate(&self, span: Span) -> Location {
        self.sources.locate(span)
    }

    /// Every path at which an include was looked for, found or not.
    pub fn looked_for(&self) -> &[PathBuf] {
        &self.assembly.looked_for
    }

    /// From the flags, then the file's target directive, then `amdhsa.target`.
    pub fn target(&self) -> Target {
        self.target
    }

    /// From the ELF header, or the last `.amdhsa_code_object_version`.
    pub fn code_object_version(&self) -> Option<u8> {
        self.code_object_version
    }

    /// Empty for YAML and JSON.
    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    pub fn symbols(&self) -> &Symbols {
        &self.assembly.symbols
    }

    /// Whether a symbol that is not in [`Model::symbols`] is surely undefined.
    pub fn knows_all_symbols(&self) -> bool {
        !matches!(self.language, Language::Yaml | Language::Json) && !self.assembly.is_incomplete
    }

    /// The time just after the statement at `position`, when the assembler first reads it.
    pub fn time_at(&self, position: Position) -> Time {
        self.assembly.time_at(&self.sources, position)
    }

    /// The symbols just after the statement at `position`.
    pub fn scope_at(&self, position: Position) -> SymbolsAt<'_> {
        self.symbols().at(self.time_at(position))
    }

    /// The value of a whole expression just after the statement at `position`. A symbol that only a later line
    /// sets counts too.
    pub fn evaluate(&self, expression: &str, position: Position) -> Option<i64> {
        let mut cursor = Cursor::new(expression, 0);
        let term = expression::parse(&mut cursor, &self.scope_at(position)).ok()?;
        cursor.skip_blanks();
        self.assembly.final_scope().resolve(&term).known().filter(|_| cursor.at_statement_end())
    }

    /// A nearby offset, not past `position`, at which a line and a statement start.
    pub fn statement_boundary(&self, position: Position) -> usize {
        self.assembly.statement_boundary(&self.sources, position)
    }

    /// Each time that the assembler meets `position` among instructions, data or labels: many times in a macro
    /// or a repetition, and never in skipped text.
    pub fn encounters(&self, position: Position) -> impl Iterator<Item = Encounter<'_>> {
        self.assembly.encounters(&self.sources, position)
    }

    /// The code before the statement at `position` and from it on, for about `reach` bytes each way.
    pub fn runs_around(&self, position: Position, reach: usize) -> Option<(Vec<&Run>, Vec<&Run>)> {
        let met = self.encounters(position).next().map(|met| met.id);
        Some(self.assembly.runs_around(met.or_else(|| self.assembly.run_near(&self.sources, position))?, reach))
    }

    /// Whether a condition surely keeps the assembler from `position`.
    pub fn is_skipped(&self, position: Position) -> bool {
        self.assembly.is_skipped(&self.sources, position)
    }

    /// What the macro call or repetition on the line of `position` leads to. A very long expansion is cut short.
    pub fn expansion_at(&self, position: Position) -> Vec<Traced> {
        self.assembly.expansion_at(&self.sources, &self.options, position)
    }

    /// Whether the assembler, run with no further flags, passes over this text.
    pub fn may_be_unread(&self, span: Span) -> bool {
        self.assembly.may_be_unread(&self.sources, span)
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn descriptors(&self) -> &[Descriptor] {
        &self.assembly.descriptors
    }

    pub fn links(&self) -> &Links {
        &self.links
    }

    pub fn block_at(&self, position: Position) -> Option<&Block> {
        self.blocks.iter().find(|block| self.locate(block.span).holds(position))
    }

    pub fn descriptor_at(&self, position: Position) -> Option<&Descriptor> {
        self.descriptors().iter().find(|descriptor| self.locate(descriptor.span).holds(position))
    }

    /// The first descriptor of the kernel under whose label `position` lies. Text in a macro counts where the
    /// assembler first meets it.
    pub fn descriptor_of_code_at(&self, position: Position) -> Option<&Descriptor> {
        self.descriptors().get(*self.routines.descriptors(self.routine_at(position)?).first()?)
    }

    /// Reads the code of the kernel or function under whose label `position` lies. It takes as long as checking it.
    pub fn listing_at(&self, position: Position) -> Option<Listing<'_>> {
        self.routines.listing(self.routine_at(position)?, &self.assembly)
    }

    /// As [`Model::listing_at`], for each kernel or function that has `.long` words in `within`.
    pub fn listings_with_words(&self, within: Location) -> impl Iterator<Item = Listing<'_>> {
        let routine = |offset| self.routine_at(Position { file: within.file, offset });
        let routines = routine(within.start).unwrap_or(0)..=routine(within.end).unwrap_or(0);
        let has_words = move |run: &Run| {
            let Content::Data(statements) = &run.content else { return false };
            let at = self.locate(statements.span());
            let is_inside = at.file == within.file && at.start <= within.end && within.start <= at.end;
            is_inside && run.section.is_code() && statements.each().any(|mut it| stores_words(it.word()))
        };
        let routines = routines.filter(move |index| self.routines.runs(*index, &self.assembly).any(has_words));
        routines.filter_map(|index| self.routines.listing(index, &self.assembly))
    }

    /// As [`Model::listing_at`], for the descriptor with this index.
    pub fn listing_of(&self, descriptor: usize) -> Option<Listing<'_>> {
        self.routines.listing(self.routines.of_descriptor(descriptor)?, &self.assembly)
    }

    /// The processors and wave sizes that accept every descriptor and instruction that any does. It is empty if
    /// the lines contradict one another.
    pub fn fitting_candidates(&self) -> Candidates {
        self.routines.fitting()
    }

    /// Those that the code around `position` is most likely for. The set is never empty.
    pub fn candidates_at(&self, position: Position) -> Candidates {
        let ruled_in = self.routine_at(position).map_or(Candidates::ALL, |routine| self.routines.fitting_of(routine));
        let wave_size = self.target.wavefrontsize64.map(|is_64| if is_64 { 64 } else { 32 });
        let allowed = Candidates::of(self.target.processor, wave_size);
        if allowed.intersects(ruled_in) { allowed & ruled_in } else { allowed }
    }

    fn routine_at(&self, position: Position) -> Option<usize> {
        let met = self.encounters(position).next().map(|met| met.id.next());
        Some(self.routines.before(met.or_else(|| self.assembly.run_near(&self.sources, position))?))
    }

    pub(crate) fn entry_at(&self, position: Position) -> Option<usize> {
        let is_at_end = position.offset == self.sources.len(position.file);
        let point =
            self.sources.first_read(Position { offset: position.offset.saturating_sub(is_at_end.into()), ..position });
        let holds = |lines: Span| lines.shares_text_with(point) && lines.range().contains(&point.range().start);
        self.links.entries.iter().position(|entry| entry.lines.is_some_and(holds))
    }
}
