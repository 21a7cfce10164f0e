//! One file, read and checked. Data flows one way: `reading` builds the model, `checks` runs the rules
//! on it, and `output` turns their findings into diagnostics. `incremental` redoes a part after an edit.

mod checks;
mod descriptors;
mod incremental;
mod output;
mod reading;

use std::path::{Path, PathBuf};

use checks::Findings;
pub use reading::{CodeObjectInput, Language};

use crate::Options;
use crate::asm::{Assembly, Symbols};
use crate::model::target::Target;
use crate::model::{Block, Descriptor, Kernel, Links};
use crate::source::{FileId, Location, Sources, Span};

#[derive(Debug)]
pub struct Analysis {
    sources: Sources,
    options: Options,
    language: Language,
    is_relevant: bool,
    is_current: bool,
    target: Target,
    code_object_version: Option<u8>,
    assembly: Assembly,
    blocks: Vec<Block>,
    links: Links,
    findings: Findings,
}

impl Analysis {
    /// An analysis of nothing, which `reading` fills.
    fn empty(path: &Path, text: String, language: Language, options: &Options) -> Analysis {
        let target = Target::resolve(options.mcpu.as_deref(), &options.mattr, None);
        Analysis {
            sources: Sources::new(path, text),
            options: options.clone(),
            language,
            is_relevant: false,
            is_current: true,
            target,
            code_object_version: None,
            assembly: Assembly::new(target, options.llvm_version()),
            blocks: Vec::new(),
            links: Links::default(),
            findings: Findings::default(),
        }
    }

    /// False for other YAML and for other architectures' assembly, about which we say nothing.
    pub fn is_relevant(&self) -> bool {
        self.is_relevant
    }

    /// False after an edit that needs a new analysis. The text is then up to date, but not the model.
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

    /// Empty for YAML and JSON. A code object has only symbols and descriptors.
    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    pub fn symbols(&self) -> &Symbols {
        &self.assembly.symbols
    }

    /// Whether a symbol that is not in [`Analysis::symbols`] is surely undefined.
    pub fn knows_all_symbols(&self) -> bool {
        !matches!(self.language, Language::Yaml | Language::Json) && !self.assembly.is_incomplete
    }

    /// The value of an expression just after the statement at `offset` of the main file.
    pub fn evaluate(&self, expression: &str, offset: usize) -> Option<i64> {
        self.assembly.evaluate(expression, self.sources.first_read_offset(offset))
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

    pub fn kernel(&self, index: usize) -> Option<Kernel<'_>> {
        Kernel::new(self, index)
    }

    /// Every entry that is a map. On a large file, this takes milliseconds.
    pub fn kernels(&self) -> impl Iterator<Item = Kernel<'_>> {
        (0..self.links.entries.len()).filter_map(|index| self.kernel(index))
    }

    /// The first kernel whose entry is written at `offset` of the main file.
    pub fn kernel_at(&self, offset: usize) -> Option<Kernel<'_>> {
        self.kernel(self.entry_at(offset)?)
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        let offset = self.sources.first_read_offset(offset);
        self.blocks
            .iter()
            .find(|block| block.span.first_read_in_main().is_some_and(|it| it.start <= offset && offset <= it.end))
    }

    pub fn descriptor_at(&self, offset: usize) -> Option<&Descriptor> {
        self.descriptors().get(self.descriptor_index_at(offset)?)
    }

    /// The first descriptor whose code reaches the instruction at `offset`, or passes around it.
    pub fn descriptor_of_code_at(&self, offset: usize) -> Option<&Descriptor> {
        let offset = self.sources.first_read_offset(offset);
        let runs = &self.assembly.runs;
        let run = runs.get(runs.partition_point(|run| run.lines.start <= offset).checked_sub(1)?)?;
        self.descriptors().iter().find(|descriptor| descriptor.code.chunks.contains(&(run.chunk as u32)))
    }

    /// Whether `offset` lies among plain instructions that the assembler meets.
    pub(crate) fn is_in_run(&self, offset: usize) -> bool {
        self.run_at(offset).is_some()
    }

    fn run_at(&self, offset: usize) -> Option<usize> {
        let (offset, runs) = (self.sources.first_read_offset(offset), &self.assembly.runs);
        let index = runs.partition_point(|run| run.lines.end <= offset);
        runs.get(index).filter(|run| run.lines.start <= offset).map(|_| index)
    }

    fn entry_at(&self, offset: usize) -> Option<usize> {
        let is_at_end = offset == self.sources.len(FileId::MAIN);
        let offset = self.sources.first_read_offset(offset.saturating_sub(is_at_end.into()));
        self.links.entries.iter().position(|entry| entry.lines.contains(&offset))
    }

    fn descriptor_index_at(&self, offset: usize) -> Option<usize> {
        let offset = self.sources.first_read_offset(offset);
        self.descriptors()
            .iter()
            .position(|it| it.span.first_read_in_main().is_some_and(|it| it.start <= offset && offset <= it.end))
    }
}
