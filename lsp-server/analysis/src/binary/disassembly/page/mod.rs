//! Writes the text, and notes where each part of the code object stands in it.

mod contents;
mod descriptors;
mod sections;

use std::collections::BTreeMap;
use std::ops::Range;

use amdhsa_schemas::{NEWEST_LLVM, Os};
use amdhsa_syntax::words::{printable, quoted};
use object::elf;
use rustc_hash::FxHashMap;

use super::Disassembly;
use super::descriptor::Described;
use super::names::is_spellable;
use super::notes::{self, Block};
use crate::CodeObjectInput;
use crate::binary::fault::Fault;
use crate::binary::note::Note;
use crate::binary::place::Places;
use crate::binary::stored::{Place, SectionRole, StoredSymbol, SymbolContents};
use crate::diagnostic::Report;
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::target::Target;
use crate::rules::binary::misaligned_kernel;
use crate::text::Span;

/// What is said of some instructions, besides the address that each is given.
pub(in crate::binary) type Comments = BTreeMap<Place, String>;

pub(in crate::binary) struct Page {
    pub input: CodeObjectInput,
    pub places: Places,
    pub report: Report,
    /// What assembling it does not give back.
    pub losses: Vec<String>,
}

struct Writer<'a> {
    from: &'a Disassembly<'a>,
    /// Without them the text is only for checking, and has no data either.
    comments: Option<&'a Comments>,
    /// By kernel.
    descriptors: FxHashMap<&'a str, &'a Described<'a>>,
    alignments: FxHashMap<&'a str, u64>,
    /// With a note missing, each of its kernels would be reported as having no metadata.
    has_all_notes: bool,
    lost_relocations: usize,
    page: Page,
}

impl Disassembly<'_> {
    /// `label` tells the code object from others in its file.
    pub fn page(&self, label: &str, notes: &[Note], faults: &[Fault], comments: Option<&Comments>) -> Page {
        let (input, places, losses) = Default::default();
        let functions = self.object.symbols.iter().flatten().filter(|symbol| symbol.is_function);
        let mut writer = Writer {
            from: self,
            comments,
            descriptors: self.descriptors.iter().map(|described| (described.kernel, described)).collect(),
            alignments: functions.map(|symbol| (symbol.name.as_str(), symbol.alignment)).collect(),
            has_all_notes: notes.len() == self.object.notes.len(),
            lost_relocations: self.references.lost,
            page: Page { input, places, report: Report::new(&misaligned_kernel::RULE), losses },
        };
        writer.page.input.text.reserve(self.pieces.iter().map(|piece| 14 * piece.shown_bytes()).sum());
        writer.heading(label);
        writer.sections();
        writer.symbols_without_a_section();
        writer.notes(notes);
        for fault in faults {
            let message = fault.within("").to_string();
            let span = writer.line("\n; ", &message);
            writer.page.report.by(fault.rule(), span, message);
        }
        writer.list_losses();
        writer.page
    }
}

impl Writer<'_> {
    fn heading(&mut self, label: &str) {
        let (object, target) = (self.from.object, self.from.target);
        let version = object.header.as_ref().and_then(|header| header.code_object_version());
        let input = &mut self.page.input;
        (input.target_id, input.code_object_version) = (target.id(), version);
        input.symbols = object.symbols.as_ref().map(|symbols| symbols.iter().map(symbol).collect());
        if !label.is_empty() {
            self.line("; ", label);
        }
        let lanes = self.from.candidate.map(|candidate| candidate.wave_size());
        if version == Some(2) {
            self.line("; To build it: ", &format!("{} --amdhsa-code-object-version=2", command(target, lanes)));
            self.line(".hsa_code_object_version ", "2, 1");
            if let Some([major, minor, stepping]) = object.header.as_ref().and_then(|header| header.isa_version) {
                self.line(".hsa_code_object_isa ", &format!("{major}, {minor}, {stepping}, \"AMD\", \"AMDGPU\""));
            }
            return;
        }
        if let Some(id) = target.id() {
            self.line("; To build it: ", &command(target, lanes));
            let has_note = object.header.as_ref().is_some_and(|header| header.has_isa_name);
            self.line(if has_note { ".amd_amdgpu_isa " } else { ".amdgcn_target " }, &format!("\"{id}\""));
        }
        if let Some(version) = version {
            self.line(".amdhsa_code_object_version ", &version.max(4).to_string());
        }
    }

    fn notes(&mut self, notes: &[Note]) {
        for note in notes {
            let Block { directive, format, yaml } = Block::of(note, self.from.kernels);
            if matches!(note, Note::Runtime2016(_)) {
                self.push("\n; The runtime metadata of 2016, under the keys of code object V2.");
            }
            self.line("\n.", directive);
            let range = self.push(&yaml);
            self.line(".end_", directive);
            self.page.input.notes.push((range.clone(), format));
            self.page.places.notes.push(range);
        }
        if self.comments.is_some() && self.has_all_notes && self.from.kernels.is_none() {
            let losses =
                notes.iter().zip(&self.from.object.notes).filter_map(|(note, stored)| notes::loss(note, stored));
            self.page.losses.extend(losses);
        }
    }

    fn list_losses(&mut self) {
        let (object, losses) = (self.from.object, &mut self.page.losses);
        match (self.page.input.code_object_version, self.from.target.processor) {
            _ if object.header.is_none() => {}
            (_, None) => {
                losses.push(format!("LLVM {NEWEST_LLVM} does not know its processor, so its code stays words"))
            }
            (Some(2), _) => losses.push("only LLVM 17 and older assemble code object V2".to_owned()),
            (Some(3), _) => losses.push(format!("it becomes code object V4, since LLVM {NEWEST_LLVM} cannot write V3")),
            _ => {}
        }
        let extras = object.sections.iter().filter(|section| section.role == SectionRole::Extra && section.size > 0);
        losses.extend(extras.map(|section| format!("the section {} is left out", quoted(&section.name))));
        let grouped = object.sections.iter().filter(|section| section.flags.contains(elf::SHF_GROUP)).count();
        let is_slot = |place: &&Place| object.sections[place.section].name == ".got" && self.from.kernels.is_none();
        let slots = object.relocations.keys().filter(is_slot).filter(|it| !self.from.references.slots.contains(it));
        let counted = [
            (slots.count(), "slots of `.got` whose use is not understood are left out, which breaks that code"),
            (object.other_notes, "notes that hold no metadata are left out"),
            (self.lost_relocations, "relocations that have no spelling are left out"),
            (grouped, "sections are no longer in their groups"),
        ];
        losses.extend(counted.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what} ({count})")));
        let unspellable = object.symbols.iter().flatten().filter(|symbol| !is_spellable(&symbol.name));
        losses.extend(unspellable.map(|it| format!("the symbol {} is renamed, having no spelling", quoted(&it.name))));
    }

    /// Appends `lead`, `text` and a line end, and returns the span of `text`.
    fn line(&mut self, lead: &str, text: &str) -> Span {
        self.push(lead);
        let range = self.push(&printable(text));
        self.push("\n");
        Span::in_main(range)
    }

    fn push(&mut self, text: &str) -> Range<usize> {
        let start = self.page.input.text.len();
        self.page.input.text.push_str(text);
        start..self.page.input.text.len()
    }
}

fn command(target: Target, lanes: Option<u32>) -> String {
    let is_hsa = target.os.unwrap_or_default() == Os::Amdhsa;
    let is_wide = lanes == Some(64) && target.default_wavefront_size() == Some(32);
    let named = target.name().filter(|_| is_hsa).unwrap_or_default();
    let features = named.split(':').skip(1).filter_map(|feature| feature.split_at_checked(feature.len() - 1));
    let mut features: Vec<_> = features.map(|(name, sign)| format!("{sign}{name}")).collect();
    features.extend(is_wide.then(|| "+wavefrontsize64".to_owned()));
    let features = if features.is_empty() { String::new() } else { format!(" -mattr={}", features.join(",")) };
    let (triple, processor) = (target.os.unwrap_or_default().triple(), target.processor_name().unwrap_or_default());
    format!("llvm-mc -triple={triple} -mcpu={processor}{features} -filetype=obj")
}

fn symbol(stored: &StoredSymbol) -> Symbol {
    let is_descriptor = matches!(stored.contents, SymbolContents::Descriptor { .. });
    let mut symbol = Symbol::new(&stored.name, if is_descriptor { SymbolKind::Descriptor } else { SymbolKind::Label });
    symbol.exported = Some(!stored.is_local);
    symbol.is_function = stored.is_function;
    symbol.size = Some(stored.size);
    symbol.address = Some(stored.address);
    symbol
}
