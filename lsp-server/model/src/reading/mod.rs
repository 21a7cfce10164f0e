//! Builds the model of a file.

mod descriptors;
mod incremental;

pub use incremental::Changes;

use std::ops::Range;
use std::path::Path;

use amdhsa_schemas::Format;
use amdhsa_syntax::fault::{FaultKind, Faults};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{FileId, MappedTextBuilder, Span, line_around, lines_from};
use amdhsa_syntax::yaml::{self, Input, Kind, Node, Style, standalone};

use crate::expand::block::CollectedBlock;
use crate::expand::{self, Assembly, Symbol};
use crate::language::has_amdgpu_directive;
use crate::parallel::Workers;
use crate::target::Target;
use crate::{Block, Condition, Descriptor, KernelEntry, LAST_JUDGE_OF_V2, Links};
use crate::{Host, Language, Model, Options};

/// A code object, shown as text so that its parts have spans.
#[derive(Debug, Default)]
pub struct CodeObjectInput {
    pub text: String,
    /// The YAML document of each note.
    pub notes: Vec<(Range<usize>, Format)>,
    pub descriptors: Vec<Descriptor>,
    /// `None` if there is no symbol table, as for a bare note.
    pub symbols: Option<Vec<Symbol>>,
    pub target_id: Option<String>,
    pub code_object_version: Option<u8>,
}

impl Model {
    /// Reads a text. `path` tells its language, and where its includes are.
    pub fn new(path: &Path, text: String, options: &Options, host: &dyn Host) -> Model {
        let language = Language::of(path, &text);
        let (mut model, mut report) = (Model::empty(path, text, language, options), Faults::default());
        if model.sources.len(FileId::MAIN) > limits::FILE_BYTES {
            let message = format!("this file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            report.add(FaultKind::Limit, Span::default(), message);
            (model.is_relevant, model.assembly.is_incomplete) = (true, true);
        } else if language.is_assembly() {
            model.read_assembly(host, &mut report);
        } else {
            model.read_documents(&mut report);
        }
        model.finish(report)
    }

    pub fn of_code_object(path: &Path, input: CodeObjectInput, options: &Options) -> Model {
        let (mut model, mut report) =
            (Model::empty(path, input.text, Language::CodeObject, options), Faults::default());
        for (range, format) in input.notes {
            let block = model.parse_document(range, Some(format), &mut report);
            model.blocks.push(block);
        }
        model.is_relevant = true;
        model.code_object_version = input.code_object_version;
        model.assembly.descriptors = input.descriptors;
        model.assembly.is_incomplete = input.symbols.is_none();
        input.symbols.into_iter().flatten().for_each(|symbol| model.assembly.symbols.insert(symbol));
        model.target = match input.target_id {
            Some(id) => Target::resolve(None, &[], Some(&id)),
            None => model.find_target(),
        };
        model.assembly.symbols.target = model.target;
        let all = 0..model.descriptors().len();
        descriptors::resolve(&mut model.assembly, all, &model.sources, Workers::ONE, &[]);
        model.finish(report)
    }

    fn finish(mut self, mut report: Faults) -> Model {
        if self.is_relevant {
            self.link(&mut report);
            self.faults = report;
        }
        self
    }

    fn read_assembly(&mut self, host: &dyn Host, report: &mut Faults) {
        let text_of = |model: &Model, file| model.sources.mapped(file, Default::default()).text;
        let main = text_of(self, FileId::MAIN);
        self.is_relevant = has_amdgpu_directive(&main);
        if !self.is_relevant && !main.contains("include") {
            return;
        }
        let (unread, given) = (self.sources.clone(), self.target);
        let counts_registers =
            memchr::memmem::find(main.as_bytes(), expand::REGISTER_COUNT_PREFIX.as_bytes()).is_some();
        self.read_statements(counts_registers, host, report);
        // The processor may have been asked for before the file named it, and the counts by an include.
        let (symbols, missed_counts) = (self.symbols(), !counts_registers && self.symbols().register_counts_are_read());
        if missed_counts || (self.target != given && symbols.missed_processor()) {
            (self.sources, *report) = (unread, Faults::default());
            self.read_statements(counts_registers || missed_counts, host, report);
        }
        self.is_relevant =
            self.is_relevant || self.sources.files().skip(1).any(|file| has_amdgpu_directive(&text_of(self, file)));
        let versions = self.assembly.directives.iter().filter(|it| it.directive.name == ".amdhsa_code_object_version");
        let last = versions.rev().find(|it| !it.condition.is_uncalled()).filter(|it| it.condition.is_certain());
        self.code_object_version = last.and_then(|it| it.value?.try_into().ok());
    }

    fn read_statements(&mut self, counts_registers: bool, host: &dyn Host, report: &mut Faults) {
        let mut assembly = Assembly::new(self.target, self.options.llvm_version());
        assembly.counts_registers = counts_registers;
        let (mut assembly, collected) =
            expand::read(&mut self.sources, self.language, assembly, (&self.options, host), report);
        let (workers, count, all) = (self.workers(host), collected.len(), 0..assembly.descriptors.len());
        // Unless the processor has to come from the metadata, the code can be followed meanwhile.
        let early_target = Some(assembly.symbols.target).filter(|target| target.processor.is_some());
        let resolve_early =
            || early_target.map(|_| descriptors::resolve(&mut assembly, all.clone(), &self.sources, workers, host));
        let (blocks, _) = workers.join(|| self.parse_blocks(collected, report), resolve_early);
        assembly.is_incomplete |= blocks.len() < count;
        (self.assembly, self.blocks) = (assembly, blocks);
        self.target = self.find_target();
        self.assembly.symbols.target = self.target;
        if early_target != Some(self.target) {
            descriptors::resolve(&mut self.assembly, all, &self.sources, workers, host);
        }
    }

    fn parse_blocks(&self, collected: Vec<CollectedBlock>, report: &mut Faults) -> Vec<Block> {
        let (mut blocks, mut bytes) = (Vec::new(), 0);
        for CollectedBlock { format, input, span, begin, end, condition, troubled } in collected {
            bytes += input.source.text.len();
            if bytes > limits::BLOCK_BYTES {
                report.add(FaultKind::Limit, begin, yaml::too_large());
                break;
            }
            let mut block = self.parse(&input, format, span, report);
            block.troubled.extend(troubled);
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
            let mut block = self.parse_document(range.clone(), Some(Format::V3), &mut Faults::default());
            let Some(format) = standalone::format_of(&block.tree).or(is_named.then_some(Format::V3)) else { continue };
            // Most documents are sound, and in the usual format.
            if format == Format::V2 || block.tree.has_faults {
                block = self.parse_document(range, Some(format), report);
            }
            if self.language == Language::Json {
                block.tree.type_as_json();
            }
            self.blocks.push(block);
        }
        self.is_relevant = self.has_metadata();
        self.target = self.find_target();
    }

    fn parse_document(&self, range: Range<usize>, format: Option<Format>, report: &mut Faults) -> Block {
        let mut source = self.sources.mapped(FileId::MAIN, Default::default());
        if range.len() < source.text.len() {
            let mut part = MappedTextBuilder::default();
            part.copy(&source, range.clone());
            source = part.finish();
        }
        self.parse(&Input { source, ..Input::default() }, format, Span::in_main(range), report)
    }

    fn parse(&self, input: &Input, format: Option<Format>, span: Span, report: &mut Faults) -> Block {
        let llvm = match (format, self.options.llvm_version()) {
            (Some(Format::V2), llvm) => llvm.min(LAST_JUDGE_OF_V2),
            // A note has been through an assembler already, and its types are as stored.
            _ if self.language == Language::CodeObject => amdhsa_schemas::NEWEST_LLVM,
            (_, llvm) => llvm,
        };
        let yaml::Parsed { tree, troubled } = yaml::parse(input, llvm, report);
        let gaps = input.gaps.iter().map(|gap| *gap..*gap);
        let troubled = troubled.into_iter().chain(gaps).map(|range| tree.source.span(range)).collect();
        Block { format, tree, llvm, span, begin: None, end: None, condition: Condition::default(), troubled }
    }

    /// Of targets under undecidable conditions, one counts only if all agree.
    fn find_target(&self) -> Target {
        let directives = self.assembly.directives.iter().filter_map(|it| Some((it.target_id()?, &it.condition)));
        let keys = self
            .blocks
            .iter()
            .filter_map(|it| Some((it.root()?.get("amdhsa.target")?.text()?.to_owned(), &it.condition)));
        let resolve = |id: Option<&str>| Target::resolve(self.options.mcpu.as_deref(), &self.options.mattr, id);
        let choose = |named: Vec<(String, &Condition)>| {
            let mut named = named.iter().filter(|(_, condition)| !condition.is_uncalled());
            let (first, _) = named.clone().find(|(_, condition)| condition.is_certain()).or(named.clone().next())?;
            let is_sure =
                named.clone().any(|(_, condition)| condition.is_certain()) || named.all(|(id, _)| id == first);
            Some(resolve(is_sure.then_some(first)))
        };
        choose(directives.collect()).or_else(|| choose(keys.collect())).unwrap_or_else(|| resolve(None))
    }

    fn link(&mut self, report: &mut Faults) {
        self.links = Links::new(&self.assembly.descriptors);
        for (index, block) in self.blocks.iter().enumerate() {
            let Some(list) = block.kernel_list() else { continue };
            let mut items = list.items().peekable();
            while let Some(item) = items.next() {
                if self.links.entries.len() == limits::DEFINITIONS {
                    let message = format!("the file passes the limit of {} kernels", limits::DEFINITIONS);
                    report.add(FaultKind::Limit, item.first_line_span(), message);
                    self.assembly.is_incomplete = true;
                    return;
                }
                if item.kind() == Kind::Map {
                    let lines = self.lines_of_entry(block, list, item, items.peek().copied()).unwrap_or_default();
                    self.links.entries.push(KernelEntry::new(index, item.index(), lines));
                    self.links.relink(self.links.entries.len() - 1, block, &self.assembly.descriptors);
                }
            }
        }
    }

    /// From the line of an entry's first key up to the next entry or, for the last, over all that is indented under it.
    fn lines_of_entry(
        &self,
        block: &Block,
        list: Node<'_>,
        item: Node<'_>,
        next: Option<Node<'_>>,
    ) -> Option<Range<usize>> {
        let written = item.written_span().first_read_in_main()?;
        if list.style() == Style::Flow {
            return Some(written);
        }
        let text = self.sources.text_around(Span::default());
        let first = line_around(text, written.start);
        if let Some(next) = next.and_then(|next| next.written_span().first_read_in_main()) {
            return Some(first.start..line_around(text, next.start).start);
        }
        let block_end = block.end.unwrap_or(block.span.end_point()).first_read_in_main()?.start;
        let belongs = |line: &amdhsa_syntax::text::Line<'_>| {
            let is_content = yaml::has_content(*line) && !line.text.trim_start().starts_with([';', '/']);
            line.next_start() <= block_end
                && (line.start <= written.end || !is_content || line.indent() > first.indent())
        };
        Some(
            first.start
                ..lines_from(text, written.end)
                    .take_while(belongs)
                    .last()
                    .map_or(written.end, |line| line.next_start()),
        )
    }
}
