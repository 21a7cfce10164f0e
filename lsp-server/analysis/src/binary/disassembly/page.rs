//! Writes the text, and notes where each part of the code object stands in it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use amdhsa_schemas::{Directive, NEWEST_LLVM, Os};
use amdhsa_syntax::words::{printable, quoted};
use object::elf;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::descriptor::Described;
use super::names::{is_spellable, spelt};
use super::notes::{self, Block};
use super::pieces::{self, Kind, Piece};
use super::{Disassembly, data};
use crate::binary::fault::Fault;
use crate::binary::note::Note;
use crate::binary::place::Places;
use crate::binary::stored::{Home, Place, SectionRole, StoredSection, StoredSymbol, SymbolContents};
use crate::diagnostic::{Report, Severity};
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::target::Target;
use crate::model::{Descriptor, Setting};
use crate::rules::binary::misaligned_kernel;
use crate::rules::reading::limit_exceeded;
use crate::text::Span;
use crate::{CodeObjectInput, limits};

/// What is said of some instructions, besides the address that each is given.
pub(in crate::binary) type Comments = BTreeMap<Place, String>;

const COMMENT_COLUMN: usize = 60;
const NOP: [u8; 4] = 0xbf80_0000u32.to_le_bytes();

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
        if let Some(id) = target.id() {
            let lanes = self.from.candidate.map(|candidate| candidate.wave_size());
            self.line("; To build it: ", &command(target, lanes));
            self.line(".amdgcn_target ", &format!("\"{id}\""));
        }
        match version {
            Some(2) => drop(self.line(".hsa_code_object_version ", "2, 1")),
            Some(version) => drop(self.line(".amdhsa_code_object_version ", &version.max(4).to_string())),
            None => {}
        }
    }

    fn sections(&mut self) {
        let from = self.from;
        let (mut section, mut order) = (None, Vec::from_iter(0..from.pieces.len()));
        // A descriptor takes the binding of its kernel, so the code comes first.
        order.sort_by_key(|index| from.object.sections[from.pieces[*index].start.section].role != SectionRole::Code);
        for index in order {
            let (piece, code) = (&from.pieces[index], &from.code[index]);
            if section.replace(piece.start.section) != Some(piece.start.section) {
                self.section(&from.object.sections[piece.start.section]);
            }
            self.start(piece);
            let later = &from.descriptors[from.descriptors.partition_point(|it| it.start < piece.start)..];
            later.iter().take_while(|it| it.start == piece.start).for_each(|described| self.described(described));
            let text = &mut self.page.input.text;
            match piece.kind {
                Kind::Descriptor => {}
                Kind::Code => self.code(piece, code, from.pieces.get(index + 1)),
                Kind::Data if piece.bytes.is_empty() || self.comments.is_none() => {
                    text.extend((piece.size > 0).then(|| format!("  .zero {}\n", piece.size)));
                }
                Kind::Data => self.data(piece, piece.start.offset),
                Kind::Hidden | Kind::Oversized => self.hidden(piece),
            }
            for symbol in piece.ending.iter().filter(|symbol| !self.is_made_by_directive(symbol)).collect::<Vec<_>>() {
                let name = spelt(&symbol.name);
                self.line(".size ", &format!("{name}, .-{name}"));
            }
        }
        let has_no_piece = |it: &&Described<'_>| from.pieces.binary_search_by_key(&it.start, |it| it.start).is_err();
        from.descriptors.iter().filter(has_no_piece).for_each(|described| self.described(described));
        self.page.places.functions.push((self.page.input.text.len(), String::new()));
    }

    fn section(&mut self, section: &StoredSection) {
        const LETTERS: [(elf::SectionFlags, char); 3] =
            [(elf::SHF_ALLOC, 'a'), (elf::SHF_WRITE, 'w'), (elf::SHF_EXECINSTR, 'x')];
        let flags: String = LETTERS.iter().filter(|(flag, _)| section.flags.contains(*flag)).map(|it| it.1).collect();
        let kind = match section.kind {
            elf::SHT_NOBITS => "nobits",
            elf::SHT_INIT_ARRAY => "init_array",
            elf::SHT_FINI_ARRAY => "fini_array",
            _ => "progbits",
        };
        match (section.name.as_str(), flags.as_str()) {
            (".text", "ax") | (".rodata", "a") | (".data" | ".bss", "aw") => self.line("\n", &section.name),
            (name, flags) => self.line("\n.section ", &format!("{}, \"{flags}\", @{kind}", spelt(name))),
        };
        if section.alignment > 1 {
            self.line(".p2align ", &section.alignment.ilog2().to_string());
        }
    }

    /// The symbols and the label before a piece.
    fn start(&mut self, piece: &Piece<'_>) {
        if piece.start.offset > 0 && piece.starting.iter().any(|it| it.is_function || it.is_object || !it.is_local) {
            self.push("\n");
        }
        if let Some(power) = self.alignment(piece).filter(|_| piece.start.offset > 0) {
            self.line(".p2align ", &power.to_string());
        }
        if let Some(function) = piece.function.filter(|name| piece.starting.iter().any(|it| it.name == *name)) {
            let described = if piece.kernel.is_some() { "kernel" } else { "function" };
            self.page.places.functions.push((self.page.input.text.len(), format!("{described} {}", quoted(function))));
        }
        for symbol in piece.starting.iter().filter(|symbol| !self.is_made_by_directive(symbol)).collect::<Vec<_>>() {
            self.attributes(symbol);
            let name = spelt(&symbol.name);
            if symbol.size > 0 && pieces::end_of(self.from.object, symbol).is_none() {
                self.line(".size ", &format!("{name}, {}", symbol.size));
            }
            self.page.input.text.extend([&name, ":\n"]);
        }
        self.label_at(piece.start);
    }

    /// The power of two that a kernel, descriptor or variable needs, and has.
    fn alignment(&self, piece: &Piece<'_>) -> Option<u32> {
        let needed = piece.starting.iter().map(|symbol| match symbol.contents {
            SymbolContents::Descriptor { .. } => 6,
            _ if self.descriptors.contains_key(&*symbol.name) => 8,
            _ if symbol.is_object => symbol.size.max(1).ilog2().min(4),
            _ => 0,
        });
        let section = &self.from.object.sections[piece.start.section];
        let power = needed.max()?.min(piece.start.offset.trailing_zeros()).min(section.alignment.max(1).ilog2());
        Some(power).filter(|power| *power > 0)
    }

    fn is_made_by_directive(&self, symbol: &StoredSymbol) -> bool {
        let described = symbol.described().and_then(|kernel| self.descriptors.get(kernel));
        described.is_some_and(|described| described.is_exact && !described.is_header())
    }

    fn attributes(&mut self, symbol: &StoredSymbol) {
        // A descriptor takes the visibility that its kernel had, which then becomes protected.
        let described = self.descriptors.get(&*symbol.name).filter(|described| described.is_exact);
        let visibility = described.map_or(symbol.visibility, |described| described.symbol.visibility);
        let binding = (!symbol.is_local).then_some(if symbol.is_weak { ".weak" } else { ".globl" });
        let name = spelt(&symbol.name);
        for directive in binding.into_iter().chain(visibility) {
            self.page.input.text.extend([directive, " ", &name, "\n"]);
        }
        if matches!(symbol.contents, SymbolContents::KernelCode(_)) {
            self.line(".amdgpu_hsa_kernel ", &name);
        } else if symbol.is_function || symbol.is_object {
            self.line(".type ", &format!("{name},@{}", if symbol.is_function { "function" } else { "object" }));
        }
    }

    fn label_at(&mut self, place: Place) {
        if let Some(label) = self.from.references.labels.get(&place) {
            self.page.input.text.extend([label, ":\n"]);
        }
    }

    fn code(&mut self, piece: &Piece<'_>, code: &Code, next: Option<&Piece<'_>>) {
        let (from, range) = (self.from, piece.start..piece.end());
        let mut labels = from.references.labels.range(range.clone()).filter(|it| *it.0 > piece.start).peekable();
        let mut fields = from.references.fields.range(range.clone()).peekable();
        let mut comments = self.comments.map(|comments| comments.range(range).peekable());
        for (bytes, plain) in code.lines() {
            let (place, text) = (piece.start.at(bytes.start), &mut self.page.input.text);
            text.extend(labels.next_if(|(at, _)| **at == place).into_iter().flat_map(|(_, label)| [label, ":\n"]));
            let (start, own) = (text.len(), &piece.bytes[bytes.start - piece.start.offset..][..bytes.len()]);
            self.page.places.lines.push((start, place));
            let (mut inside, mut symbolic) = (0, None);
            while let Some((at, field)) = fields.next_if(|(at, _)| at.offset < bytes.end) {
                let within = at.offset - bytes.start..at.offset - bytes.start + field.size;
                // Without a specifier, the assembler takes a symbol in a literal as relative.
                let is_absolute = field.size == 4 && !field.expression.contains('@');
                symbolic = code.line_with(own, within, &field.expression).filter(|_| inside == 0 && !is_absolute);
                inside += 1;
            }
            if inside > 0 && symbolic.is_none() {
                self.lost_relocations += data::write(text, own, place, &from.references.fields);
                continue;
            }
            text.extend(["  ", symbolic.as_deref().unwrap_or(plain)]);
            if let Some(comments) = &mut comments {
                let comment = comments.next_if(|(at, _)| **at == place).map(|(_, comment)| comment.as_str());
                end_with_comment(text, start, from.object.address_of(place), comment);
            }
            text.push('\n');
        }
        // The alignment of what follows gives its padding back.
        let end = code.end.max(piece.start.offset);
        let (words, rest) = piece.bytes[end - piece.start.offset..].as_chunks();
        let power = next.filter(|next| next.start == piece.end()).and_then(|next| self.alignment(next));
        let is_aligning = power.is_some_and(|power| words.len() * NOP.len() < 1 << power) && piece.ending.is_empty();
        let is_relocated = from.references.fields.range(piece.start.at(end)..piece.end()).next().is_some();
        if is_relocated || !(is_aligning && rest.is_empty() && words.iter().all(|word| *word == NOP)) {
            self.data(piece, end);
        }
    }

    fn data(&mut self, piece: &Piece<'_>, from: usize) {
        let (bytes, fields) = (&piece.bytes[from - piece.start.offset..], &self.from.references.fields);
        self.lost_relocations += data::write(&mut self.page.input.text, bytes, piece.start.at(from), fields);
    }

    fn hidden(&mut self, piece: &Piece<'_>) {
        let at = self.line("  ", &format!(".space {} ; not shown: `disassemble` prints it", piece.size));
        if piece.kind == Kind::Oversized && piece.starting.iter().any(|it| Some(&*it.name) == piece.function) {
            let limit = limits::FUNCTION_BYTES >> 20;
            let message = format!("this code passes the limit of {limit} MiB for a function, so it is not checked");
            self.page.report.by(&limit_exceeded::RULE, at, message).severity(Severity::Warning);
        }
    }

    fn described(&mut self, described: &Described<'_>) {
            let start = self.page.input.text.len();
            // One that no directives give is written as data, below them.
            let lead = if described.is_exact { "" } else { "; " };
            let report_at = if described.is_header() { self.header(described, lead) } else { self.descriptor(described, lead) };
            self.page.places.descriptors.push((start..self.page.input.text.len(), described.kernel.to_owned()));
            let entry = match described.symbol.contents {
                SymbolContents::Descriptor { entry_alignment, .. } => {
                    misaligned_kernel::check_descriptor(described.symbol.alignment, report_at, &mut self.page.report);
                    entry_alignment.or(self.alignments.get(described.kernel).copied())
                }
                _ => Some(described.symbol.alignment),
            };
            entry.into_iter().for_each(|it| misaligned_kernel::check_entry(it, report_at, &mut self.page.report));
    }

    /// Returns the span of the kernel's name.
    fn descriptor(&mut self, described: &Described<'_>, lead: &str) -> Span {
        self.push(lead);
        let begin = Span::in_main(self.push(".amdhsa_kernel "));
        let name_span = self.line("", &spelt(described.kernel));
        let mut settings = Vec::new();
        for &(directive, value) in &described.values {
            self.page.input.text.extend([lead, "  "]);
            let name_span = Span::in_main(self.push(&directive.name));
            self.push(" ");
            let value_span = Span::in_main(self.push(&value.map_or("?".to_owned(), |value| value.to_string())));
            self.line("", how_stored(directive, self.from.target));
            let (name, value) = (directive.name.as_str().into(), value.map(u64::cast_signed));
            settings.push(Setting { name, name_span, value, value_span, ..Setting::default() });
        }
        let span = begin.to(self.line(lead, ".end_amdhsa_kernel"));
        if self.has_all_notes {
            self.page.input.descriptors.push(Descriptor::new(described.kernel, name_span, span, settings));
        }
        name_span
    }

    fn header(&mut self, described: &Described<'_>, lead: &str) -> Span {
        let begin = self.line(lead, ".amd_kernel_code_t");
        for field in amdhsa_schemas::kernel_code_fields() {
            let default = field.default_on(self.from.target.processor).cast_unsigned() & field.field.max();
            if let Some(value) = field.field.read(described.bytes).filter(|&value| value != 0 || default != 0) {
                self.line(lead, &format!("  {} = {value}", field.name));
            }
        }
        self.line(lead, ".end_amd_kernel_code_t");
        begin
    }

    fn symbols_without_a_section(&mut self) {
        for symbol in self.from.object.symbols.iter().flatten() {
            let (name, size, address) = (spelt(&symbol.name), symbol.size, symbol.address);
            let statement = match symbol.home {
                Home::Absolute if !symbol.is_local => format!(".set {name}, {address:#x}"),
                Home::Common => format!(".comm {name}, {size}, {address}"),
                Home::Lds => format!(".amdgpu_lds {name}, {size}, {address}"),
                _ => continue,
            };
            self.attributes(symbol);
            self.line("", &statement);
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
            let losses = notes.iter().zip(&self.from.object.notes).filter_map(|(note, stored)| notes::loss(note, stored));
            self.page.losses.extend(losses);
        }
    }

    fn list_losses(&mut self) {
        let (object, losses) = (self.from.object, &mut self.page.losses);
        match (self.page.input.code_object_version, self.from.target.processor) {
            _ if object.header.is_none() => {}
            (_, None) => losses.push(format!("LLVM {NEWEST_LLVM} does not know its processor, so its code stays words")),
            (Some(2), _) => losses.push("only LLVM 17 and older assemble code object V2".to_owned()),
            (Some(3), _) => losses.push(format!("it becomes code object V4, since LLVM {NEWEST_LLVM} cannot write V3")),
            _ => {}
        }
        let extras = object.sections.iter().filter(|section| section.role == SectionRole::Extra && section.size > 0);
        losses.extend(extras.map(|section| format!("the section {} is left out", quoted(&section.name))));
        let grouped = object.sections.iter().filter(|section| section.flags.contains(elf::SHF_GROUP)).count();
        let counted = [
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

/// The line begins at `start`.
#[inline]
fn end_with_comment(text: &mut String, start: usize, address: u64, comment: Option<&str>) {
    const SPACES: &str = "                                                            ";
    let padding = COMMENT_COLUMN.saturating_sub(text.len() - start).clamp(1, SPACES.len());
    let _ = write!(text, "{}; {address:#x}", &SPACES[..padding]);
    text.extend(comment.into_iter().flat_map(|comment| [" loads ", comment]));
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

/// A remark for the counts that a descriptor does not keep as they were written.
fn how_stored(directive: &Directive, target: Target) -> &'static str {
    match directive.short_name() {
        "next_free_sgpr" if target.processor.is_some_and(|it| it.hardware.sgpr_file.is_none()) => {
            "  ; not stored: every wave has all"
        }
        "next_free_sgpr" => "  ; the allocated block, less the reserved ones",
        "next_free_vgpr" => "  ; the allocated block",
        _ => "",
    }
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
