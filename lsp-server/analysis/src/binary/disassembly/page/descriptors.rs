//! Writes a descriptor or a V2 header, and gives the analysis its settings.

use amdhsa_schemas::Directive;

use super::Writer;
use crate::binary::disassembly::descriptor::Described;
use crate::binary::disassembly::names::spelt;
use crate::binary::stored::SymbolContents;
use crate::model::target::Target;
use crate::model::{Descriptor, Setting};
use crate::rules::binary::misaligned_kernel;
use crate::text::Span;

impl Writer<'_> {
    pub(super) fn described(&mut self, described: &Described<'_>) {
        let start = self.page.input.text.len();
        // One that no directives give is written as data, below them.
        let lead = if described.is_exact { "" } else { "; " };
        let report_at =
            if described.is_header() { self.header(described, lead) } else { self.descriptor(described, lead) };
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
            settings.push(Setting::new(&directive.name, name_span, value.map(u64::cast_signed), value_span));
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
