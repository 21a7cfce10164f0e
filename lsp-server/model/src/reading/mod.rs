//! Builds the model of a file.

mod code_object;
mod entries;
mod foresight;
mod incremental;
mod linking;
mod target;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use amdhsa_schemas::Format;
use amdhsa_syntax::fault::{FaultKind, Faults};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{FileId, MappedText, Span};
use amdhsa_syntax::yaml::{self, Input, standalone};
pub use code_object::CodeObjectInput;
use foresight::{ForeseenBlock, Foresight};
pub use incremental::Changes;

use crate::expand::block::CollectedBlock;
use crate::expand::{self, Assembly, Traced};
use crate::language::{has_amdgpu_directive, has_amdgpu_instruction};
use crate::listing::Memories;
use crate::routines::Routines;
use crate::{Block, Condition, Host, LAST_JUDGE_OF_V2, Language, Model, Options, Workers};

impl Model {
    /// Reads a text. `path` tells its language, and where its includes are.
    pub fn new(path: &Path, text: impl Into<Arc<String>>, options: &Options, host: &dyn Host) -> Model {
        let text = text.into();
        let whole = 0..text.len();
        Model::of_part(path, text, whole, options, host)
    }

    /// Reads some whole lines of assembly as if they were a file, such as one part of a bundle.
    pub fn of_part(path: &Path, text: Arc<String>, part: Range<usize>, options: &Options, host: &dyn Host) -> Model {
        Model::empty(path, text.clone(), Language::of(path, &text), options).read(part, host)
    }

    /// Reads assembly, and also returns every statement that takes effect, in order.
    pub fn traced(path: &Path, text: Arc<String>, options: &Options, host: &dyn Host) -> (Model, Vec<Traced>) {
        let mut model = Model::empty(path, text.clone(), Language::of(path, &text), options);
        model.assembly.trace = Some(Vec::new());
        let mut model = model.read(0..text.len(), host);
        let trace = model.assembly.trace.take().unwrap_or_default();
        (model, trace)
    }

    fn read(self, part: Range<usize>, host: &dyn Host) -> Model {
        let (mut model, mut report) = (self, Faults::default());
        if model.sources.len(FileId::MAIN) > limits::FILE_BYTES {
            let message = format!("this file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            report.add(FaultKind::Limit, Span::default(), message);
            (model.is_relevant, model.assembly.is_incomplete) = (true, true);
        } else if model.language.is_assembly() {
            model.read_assembly(part, host, &mut report);
        } else {
            model.read_documents(&mut report);
        }
        model.finish(report)
    }

    fn finish(mut self, mut report: Faults) -> Model {
        if self.is_relevant {
            self.link(&mut report);
            self.faults = Arc::new(report);
        }
        self
    }

    fn read_assembly(&mut self, part: Range<usize>, host: &dyn Host, report: &mut Faults) {
        let main = self.part_of_main(part);
        let (is_whole, has_processor) = (self.language != Language::AssemblyFragment, self.options.mcpu.is_some());
        let is_ours =
            |text: &str| has_amdgpu_directive(text) || (is_whole && has_amdgpu_instruction(text, has_processor));
        self.is_relevant = is_ours(&main.text);
        if !self.is_relevant && !main.text.contains("include") {
            return;
        }
        let (fresh, given) = (self.sources.clone(), self.target);
        self.read_statements(main.clone(), host, report);
        // The processor may have been asked for before the file named it.
        if self.target != given && self.assembly.missed_processor {
            (self.sources, *report) = (fresh, Faults::default());
            self.read_statements(main, host, report);
        }
        let includes_ours = |file| is_ours(&self.sources.mapped(file, Default::default()).text);
        self.is_relevant = self.is_relevant || self.sources.files().skip(1).any(includes_ours);
        let versions = self.assembly.directives.iter().filter(|it| it.directive.name == ".amdhsa_code_object_version");
        let last = versions.rev().find(|it| !it.condition.is_uncalled()).filter(|it| it.condition.is_certain());
        self.code_object_version = last.and_then(|it| it.value?.try_into().ok());
    }

    fn read_statements(&mut self, main: MappedText, host: &dyn Host, report: &mut Faults) {
        let (mut assembly, bytes) = (Assembly::new(self.target, self.options.llvm_version()), main.text.len());
        assembly.trace = self.assembly.trace.as_ref().map(|_| Vec::new());
        let workers = self.workers(host);
        let (collected, Foresight { block, lines }) = workers.meanwhile(
            || expand::read(&mut self.sources, &mut assembly, main.clone(), self.language, &self.options, host),
            |deadline| Foresight::of(&main, &self.options, deadline),
        );
        let count = collected.len();
        // Unless the processor has to come from the metadata, the code can be checked meanwhile.
        let early_target = Some(assembly.symbols.target).filter(|target| target.processor.is_some());
        let check_early =
            || early_target.map(|target| check_code(&mut assembly, bytes, lines.on(target), workers, host));
        let (blocks, routines) = workers.join(|| self.parse_blocks(collected, block, report), check_early);
        assembly.is_incomplete |= blocks.len() < count;
        (self.assembly, self.blocks) = (assembly, Arc::new(blocks));
        self.target = self.find_target();
        self.assembly.symbols.target = self.target;
        let routines = routines.filter(|_| early_target == Some(self.target));
        self.routines =
            routines.unwrap_or_else(|| check_code(&mut self.assembly, bytes, lines.on(self.target), workers, host));
    }

    fn parse_blocks(
        &self,
        collected: Vec<CollectedBlock>,
        mut foreseen: Option<ForeseenBlock>,
        report: &mut Faults,
    ) -> Vec<Block> {
        let (mut blocks, mut bytes) = (Vec::new(), 0);
        for CollectedBlock { format, input, span, begin, end, condition, unread } in collected {
            bytes += input.source.text.len();
            if bytes > limits::BLOCK_BYTES {
                report.add(FaultKind::Limit, begin, yaml::too_large());
                break;
            }
            let mut block = self.parse(&input, format, span, &mut foreseen, report);
            block.unread.extend(unread);
            blocks.push(Block { begin: Some(begin), end, condition, ..block });
        }
        blocks
    }

    fn read_documents(&mut self, report: &mut Faults) {
        let stem = self.sources.path(FileId::MAIN).file_stem().unwrap_or_default();
        let is_named = stem.to_string_lossy().ends_with(".amdhsa");
        let text = self.sources.mapped(FileId::MAIN, Default::default()).text;
        if !is_named && !standalone::may_hold_metadata(&text) {
            return;
        }
        for range in standalone::documents(&text).into_iter().take(limits::DEFINITIONS) {
            let mut block = self.parse_document(range.clone(), Format::V3, &mut Faults::default());
            let Some(format) = standalone::format_of(&block.tree).or(is_named.then_some(Format::V3)) else { continue };
            // Most documents are sound, and in the usual format.
            if format != Format::V3 || block.tree.has_faults {
                block = self.parse_document(range, format, report);
            }
            if self.language == Language::Json {
                block.tree.type_as_json();
            }
            Arc::make_mut(&mut self.blocks).push(block);
        }
        self.is_relevant = self.has_metadata();
        self.target = self.find_target();
    }

    fn parse_document(&self, range: Range<usize>, format: Format, report: &mut Faults) -> Block {
        let input = Input { source: self.part_of_main(range.clone()), ..Input::default() };
        self.parse(&input, format, Span::in_main(range), &mut None, report)
    }

    fn part_of_main(&self, range: Range<usize>) -> MappedText {
        self.sources.mapped(FileId::MAIN, Default::default()).part(range)
    }

    fn parse(
        &self,
        input: &Input,
        format: Format,
        span: Span,
        foreseen: &mut Option<ForeseenBlock>,
        report: &mut Faults,
    ) -> Block {
        let llvm = match (format, self.options.llvm_version()) {
            (Format::V2, llvm) => llvm.min(LAST_JUDGE_OF_V2),
            // A note has been through an assembler already, and its types are as stored.
            _ if self.language == Language::CodeObject => amdhsa_schemas::NEWEST_LLVM,
            (_, llvm) => llvm,
        };
        let yaml::Parsed { tree, unread } = ForeseenBlock::parse(foreseen, input, llvm, report);
        let gaps = input.gaps.iter().map(|gap| *gap..*gap);
        let unread = unread.into_iter().chain(gaps).map(|range| tree.source.span(range)).collect();
        Block { format, tree, llvm, span, begin: None, end: None, condition: Condition::default(), unread }
    }
}

/// Works out the settings of the descriptors on the target, and checks the code.
fn check_code(
    assembly: &mut Assembly,
    text_bytes: usize,
    memories: Memories,
    workers: Workers,
    host: &dyn Host,
) -> Routines {
    let (target, llvm) = (assembly.symbols.target, assembly.symbols.llvm);
    workers.for_each(Arc::make_mut(&mut assembly.descriptors).as_mut_slice(), |descriptor| {
        descriptor.resolve(target, llvm)
    });
    Routines::new(assembly, text_bytes, memories, workers, host)
}
