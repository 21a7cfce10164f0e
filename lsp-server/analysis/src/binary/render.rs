//! Writes a code object as the text that is analysed, and that an editor shows.

use std::ops::Range;

use amdhsa_schemas::{DefaultValue, Directive, Format};
use rustc_hash::FxHashMap;

use super::code_object::{CodeObject, Note};
use super::fault::Fault;
use super::place::Places;
use super::stored::{StoredSymbol, SymbolContents};
use crate::convert::document::to_yaml;
use crate::convert::is_pal;
use crate::diagnostic::Report;
use crate::model::descriptor::decode;
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::target::Target;
use crate::model::{Descriptor, Setting};
use crate::rules::binary::misaligned_kernel;
use crate::text::Span;
use crate::yaml::Dialect;
use crate::{CodeObjectInput, limits};
use amdhsa_syntax::words::printable;

pub(super) fn render(object: CodeObject<'_>, notes: &[Note], mut faults: Vec<Fault>) -> Page {
    let header = object.stored.header.as_ref();
    let symbols = object.stored.symbols.as_deref().unwrap_or_default();
    let mut page = Page {
        input: CodeObjectInput::default(),
        places: Places::default(),
        report: Report::new(&misaligned_kernel::RULE),
    };
    page.input.target_id = header.and_then(|header| header.target().id());
    page.input.code_object_version = header.and_then(|header| header.code_object_version());
    page.input.symbols = object.stored.symbols.as_ref().map(|symbols| symbols.iter().map(symbol).collect());
    page.heading(&object.label());
    notes.iter().for_each(|note| page.note(note));
    // With a note missing, each of its kernels would be reported as having no metadata.
    if notes.len() == object.stored.notes.len()
        && let Err(fault) = page.descriptors(symbols, object.target())
    {
        faults.push(fault);
    }
    for fault in faults {
        let message = fault.within("").to_string();
        let span = page.comment("\n# ", &message);
        page.report.by(fault.rule(), span, message);
    }
    page
}

pub(super) struct Page {
    pub input: CodeObjectInput,
    pub places: Places,
    pub report: Report,
}

impl Page {
    fn heading(&mut self, label: &str) {
        let version = self.input.code_object_version.map(|version| format!("code object V{version}"));
        let facts = [Some(label.to_owned()).filter(|label| !label.is_empty()), self.input.target_id.clone(), version];
        for fact in facts.into_iter().flatten() {
            self.comment("# ", &fact);
        }
    }

    fn note(&mut self, note: &Note) {
        if matches!(note, Note::Runtime2016(_)) {
            self.comment("# ", "The runtime metadata of 2016, under the keys of code object V2.");
        }
        let text = &mut self.input.text;
        let start = text.len();
        match note {
            Note::Current(document) => text.push_str(&to_yaml(document, Dialect::V3)),
            Note::Runtime2016(document) => text.push_str(&to_yaml(document, Dialect::V2)),
            Note::V2(yaml) => text.extend([yaml.as_str(), if yaml.ends_with('\n') { "" } else { "\n" }]),
        }
        let format = match note {
            Note::Current(document) if is_pal(document) => Format::Pal,
            Note::Current(_) => Format::V3,
            Note::V2(_) | Note::Runtime2016(_) => Format::V2,
        };
        self.input.notes.push((start..text.len(), format));
        self.places.notes.push(start..text.len());
    }

    fn descriptors(&mut self, symbols: &[StoredSymbol], target: Target) -> Result<(), Fault> {
        let functions = symbols.iter().filter(|symbol| symbol.is_function);
        let functions: FxHashMap<_, _> = functions.map(|symbol| (symbol.name.as_str(), symbol.alignment)).collect();
        for symbol in symbols {
            if self.places.descriptors.len() > limits::DEFINITIONS || self.input.text.len() > limits::FILE_BYTES / 2 {
                self.input.descriptors.clear();
                return Err(Fault::OverLimit("the code object is beyond the limit on kernel descriptors".into()));
            }
            let start = self.input.text.len();
            let name = symbol.name.strip_suffix(".kd").unwrap_or(&symbol.name);
            match &symbol.contents {
                SymbolContents::Other => continue,
                SymbolContents::KernelCode(bytes) => {
                    let at = self.comment("\n# .amdgpu_hsa_kernel ", name);
                    self.kernel_code(bytes.as_slice());
                    misaligned_kernel::check_entry(symbol.alignment, at, &mut self.report);
                }
                SymbolContents::Descriptor { bytes, entry_alignment } => {
                    let at = self.descriptor(name, bytes, target);
                    misaligned_kernel::check_descriptor(symbol.alignment, at, &mut self.report);
                    if let Some(alignment) = entry_alignment.or(functions.get(name).copied()) {
                        misaligned_kernel::check_entry(alignment, at, &mut self.report);
                    }
                }
            }
            self.places.descriptors.push((start..self.input.text.len(), name.to_owned()));
        }
        Ok(())
    }

    /// Returns the span of the kernel's name.
    fn descriptor(&mut self, name: &str, bytes: &[u8], target: Target) -> Span {
        let name_span = self.comment("\n# .amdhsa_kernel ", name);
        let mut settings = Vec::new();
        for (directive, value) in decode(bytes, target) {
            if value == Some(0) && directive.default == DefaultValue::Zero {
                continue;
            }
            self.push("#   ");
            let name_span = Span::in_main(self.push(&directive.name));
            self.push(" ");
            let value_span = Span::in_main(self.push(&value.map_or("?".to_owned(), |value| value.to_string())));
            self.comment("", how_stored(directive, target));
            let (name, value) = (directive.name.as_str().into(), value.map(u64::cast_signed));
            settings.push(Setting { name, name_span, value, value_span, ..Setting::default() });
        }
        let span = name_span.to(self.comment("# ", ".end_amdhsa_kernel"));
        self.input.descriptors.push(Descriptor::new(name, name_span, span, settings));
        name_span
    }

    fn kernel_code(&mut self, bytes: &[u8]) {
        self.comment("# ", ".amd_kernel_code_t");
        for field in amdhsa_schemas::kernel_code_fields() {
            if let Some(value) = field.field.read(bytes).filter(|&value| value != 0) {
                self.comment("#   ", &format!("{} = {value}", field.name));
            }
        }
        self.comment("# ", ".end_amd_kernel_code_t");
    }

    /// Appends `lead`, `text` and a line end, and returns the span of `text`.
    fn comment(&mut self, lead: &str, text: &str) -> Span {
        self.push(lead);
        let range = self.push(&printable(text));
        self.push("\n");
        Span::in_main(range)
    }

    fn push(&mut self, text: &str) -> Range<usize> {
        let start = self.input.text.len();
        self.input.text.push_str(text);
        start..self.input.text.len()
    }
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
