//! One file, read: its texts, what the assembler meets in them, and its metadata.

use std::path::{Path, PathBuf};

use amdhsa_syntax::fault::Faults;
use amdhsa_syntax::text::{FileId, Location, Sources, Span};

use crate::Options;
use crate::expand::{Assembly, Symbols};
use crate::target::Target;
use crate::{Block, Descriptor, Host, Language, Links, Workers};

#[derive(Debug)]
pub struct Model {
    pub(crate) sources: Sources,
    pub(crate) options: Options,
    pub(crate) language: Language,
    pub(crate) is_relevant: bool,
    pub(crate) is_current: bool,
    pub(crate) target: Target,
    pub(crate) code_object_version: Option<u8>,
    pub(crate) assembly: Assembly,
    pub(crate) blocks: Vec<Block>,
    pub(crate) links: Links,
    pub(crate) faults: Faults,
}

impl Model {
    /// An model of nothing, which `reading` fills.
    pub(crate) fn empty(path: &Path, text: String, language: Language, options: &Options) -> Model {
        let target = Target::resolve(options.mcpu.as_deref(), &options.mattr, None);
        Model {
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
            faults: Faults::default(),
        }
    }

    /// False for other YAML and for other architectures' assembly, about which we say nothing.
    pub fn is_relevant(&self) -> bool {
        self.is_relevant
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
    pub fn faults(&self) -> &Faults {
        &self.faults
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

    /// Empty for YAML and JSON. A code object has only symbols and descriptors.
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
    pub fn is_in_run(&self, offset: usize) -> bool {
        self.run_at(offset).is_some()
    }

    pub(crate) fn run_at(&self, offset: usize) -> Option<usize> {
        let (offset, runs) = (self.sources.first_read_offset(offset), &self.assembly.runs);
        let index = runs.partition_point(|run| run.lines.end <= offset);
        runs.get(index).filter(|run| run.lines.start <= offset).map(|_| index)
    }

    pub(crate) fn entry_at(&self, offset: usize) -> Option<usize> {
        let is_at_end = offset == self.sources.len(FileId::MAIN);
        let offset = self.sources.first_read_offset(offset.saturating_sub(is_at_end.into()));
        self.links.entries.iter().position(|entry| entry.lines.contains(&offset))
    }

    pub(crate) fn descriptor_index_at(&self, offset: usize) -> Option<usize> {
        let offset = self.sources.first_read_offset(offset);
        self.descriptors()
            .iter()
            .position(|it| it.span.first_read_in_main().is_some_and(|it| it.start <= offset && offset <= it.end))
    }
}
